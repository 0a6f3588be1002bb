//! Whether one change in Settings may be saved.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tiller_text::{Words, say};

use crate::flaw::flaw;
use crate::order::misordered;
use crate::resolve::layered;
use crate::{ConfigLayers, TextCheck, read_value};

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ConfigEdit {
    pub layers: ConfigLayers,
    pub key: String,
    /// As typed. None is Reset.
    pub text: Option<String>,
    /// The host keeps Settings in the patch, so Reset takes the key out of that.
    pub saves_to_patch: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum EditVerdict {
    Accepted {
        #[cfg_attr(feature = "ts", tsify(type = "unknown"))]
        value: Value,
    },
    Refused {
        why: Words,
    },
}

pub fn judge_edit(edit: ConfigEdit, check: TextCheck) -> EditVerdict {
    value_after(edit, check)
        .map_or_else(|why| EditVerdict::Refused { why }, |value| EditVerdict::Accepted { value })
}

fn value_after(edit: ConfigEdit, check: TextCheck) -> Result<Value, Words> {
    let ConfigEdit { mut layers, key, text, saves_to_patch } = edit;
    let feature = layers.feature.feature();
    let key = feature
        .key(&key)
        .ok_or_else(|| Words::from_fn(|lang| say!(lang, "There is no such setting.", "没有这项设置。")))?;
    let saved = if saves_to_patch { &mut layers.patch } else { &mut layers.settings };
    if let Some(saved) = saved.as_object_mut() {
        saved.remove(key.name);
    }
    let mut values = layered(&layers, check).values;
    if let Some(text) = text {
        let value = read_value(key, &text.into(), check)?;
        flaw(key, &value, check).map_or(Ok(()), Err)?;
        values.insert(key.name.into(), value);
    }
    match misordered(feature, &values).iter().find(|pair| [pair.low.name, pair.high.name].contains(&key.name))
    {
        Some(pair) => Err(pair.why()),
        None => Ok(values[key.name].take()),
    }
}
