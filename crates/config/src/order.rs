//! Pairs of keys in which a warning must stay below its limit.

use serde_json::{Map, Value};
use tiller_text::{Words, say};

use crate::{Feature, Key, sol_keys};

pub(crate) struct Misordered {
    pub low: &'static Key,
    pub high: &'static Key,
    warning: u64,
    limit: u64,
}

pub(crate) fn misordered(feature: &Feature, values: &Map<String, Value>) -> Vec<Misordered> {
    let number = |name: &str| Some((feature.key(name)?, values.get(name)?.as_u64()?));
    let check = |&(low, high): &(&str, &str)| {
        let ((low, warning), (high, limit)) = (number(low)?, number(high)?);
        (warning >= limit).then_some(Misordered { low, high, warning, limit })
    };
    sol_keys::ORDERED.iter().filter_map(check).collect()
}

impl Misordered {
    pub fn why(&self) -> Words {
        let Self { warning, limit, .. } = self;
        Words::from_fn(|lang| {
            let (low, high) = (self.low.label.get(lang), self.high.label.get(lang));
            say!(
                lang,
                "“{low}” ({warning}) must be below “{high}” ({limit}).",
                "“{low}”（{warning}）必须小于“{high}”（{limit}）。"
            )
        })
    }

    /// The limit is what protects the person, so it is kept and the warning gives way.
    pub fn warning_instead(&self) -> Value {
        let default = self.low.kind.default_value();
        default.as_u64().map_or(default, |warning| warning.min(self.limit - 1).into())
    }
}
