//! Layers a row's config: defaults, then the profile's patch, then Settings.
//! A bad value is reported by key and never costs the others.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tiller_text::typed::nearest;
use tiller_text::{Lang, Words, say};

use crate::flaw::flaw;
use crate::order::misordered;
use crate::{Feature, FeatureId, TextCheck, read_value};

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct ConfigLayers {
    pub feature: FeatureId,
    #[cfg_attr(feature = "ts", tsify(type = "unknown"))]
    pub patch: Value,
    #[cfg_attr(feature = "ts", tsify(type = "unknown"))]
    pub settings: Value,
    /// The values in force until now, which a bad edit leaves in place.
    #[cfg_attr(feature = "ts", tsify(type = "Record<string, unknown>"))]
    pub previous: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct ResolvedConfig {
    /// Every key of the feature, each valid.
    #[cfg_attr(feature = "ts", tsify(type = "Record<string, unknown>"))]
    pub values: Map<String, Value>,
    /// The keys that Settings overrides.
    pub customized: Vec<String>,
    pub problems: Vec<ConfigProblem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum ConfigSource {
    Default,
    Patch,
    Settings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct ConfigProblem {
    pub source: ConfigSource,
    /// As it was written.
    pub key: String,
    pub why: Words,
    /// The value is in force all the same, since the rest of it may work.
    pub kept: bool,
}

impl ConfigProblem {
    /// Names both the label and the key, since the reader may be in Settings or in a config file.
    pub fn message(&self, feature: FeatureId, lang: Lang) -> String {
        let (key, why) = (&self.key, self.why.get(lang));
        let label = feature
            .feature()
            .key(key)
            .map(|key| [key.label, say!(": ", "：")].map(|it| it.get(lang)).concat());
        let source = match self.source {
            ConfigSource::Default => say!(lang, "the defaults", "默认值"),
            ConfigSource::Patch => say!(lang, "the profile's patch", "配置补丁"),
            ConfigSource::Settings => say!(lang, "the saved settings", "已保存设置"),
        };
        label.unwrap_or_default()
            + &match self.kept {
                false => say!(lang, "Ignored {key} in {source}. {why}", "已忽略{source}中的 {key}。{why}"),
                true => say!(lang, "Check {key} in {source}. {why}", "请检查{source}中的 {key}。{why}"),
            }
    }
}

pub fn resolve(layers: &ConfigLayers, check: TextCheck) -> ResolvedConfig {
    let feature = layers.feature.feature();
    let mut config = layered(layers, check);
    for pair in misordered(feature, &config.values) {
        let key = pair.low.name;
        let is_in = |layer: &Value| {
            let mut written = layer.as_object().into_iter().flat_map(Map::keys);
            written.any(|written| feature.key(written).is_some_and(|found| found.name == key))
        };
        let source = match (is_in(&layers.settings), is_in(&layers.patch)) {
            (true, _) => ConfigSource::Settings,
            (_, true) => ConfigSource::Patch,
            _ => ConfigSource::Default,
        };
        config.values.insert(key.into(), pair.warning_instead());
        config.problems.push(ConfigProblem { source, key: key.into(), why: pair.why(), kept: false });
    }
    config
}

/// Without the checks between keys.
pub(crate) fn layered(layers: &ConfigLayers, check: TextCheck) -> ResolvedConfig {
    let keys = layers.feature.feature().keys;
    let mut config = ResolvedConfig {
        values: keys.iter().map(|key| (key.name.into(), key.kind.default_value())).collect(),
        customized: Vec::new(),
        problems: Vec::new(),
    };
    config.apply(ConfigSource::Patch, &layers.patch, layers, check);
    config.apply(ConfigSource::Settings, &layers.settings, layers, check);
    config
}

impl ResolvedConfig {
    fn apply(&mut self, source: ConfigSource, layer: &Value, layers: &ConfigLayers, check: TextCheck) {
        let feature = layers.feature.feature();
        let mut report =
            |key: &str, why, kept| self.problems.push(ConfigProblem { source, key: key.into(), why, kept });
        let entries = match layer {
            Value::Null => return,
            Value::Object(entries) => entries,
            _ => {
                return report(
                    "config",
                    Words::from_fn(|lang| say!(lang, "Write key: value lines.", "请写成“键: 值”的形式。")),
                    false,
                );
            }
        };
        for (written, raw) in entries {
            let Some(key) = feature.key(written) else {
                report(written, unknown_key(feature, written), false);
                continue;
            };
            // Settings writes the exact spelling, so that one wins over a looser one beside it.
            let outranked = written != key.name && entries.contains_key(key.name);
            let left_blank = raw.is_null() && !key.kind.default_value().is_null();
            if outranked || left_blank {
                continue;
            }
            let value = read_value(key, raw, check).map_err(|why| report(written, why, false)).ok();
            if let Some(why) = value.as_ref().and_then(|value| flaw(key, value, check)) {
                report(written, why, true);
            }
            if let Some(value) = value.or_else(|| layers.previous.get(key.name).cloned()) {
                self.values.insert(key.name.into(), value);
            }
            if source == ConfigSource::Settings {
                self.customized.push(key.name.into());
            }
        }
    }
}

fn unknown_key(feature: &Feature, written: &str) -> Words {
    let near = nearest(written, feature.keys.iter().map(|key| key.name)).unwrap_or_default();
    match crate::FEATURES.iter().find(|other| other.key(written).is_some()) {
        Some(Feature { row, .. }) => Words::from_fn(|lang| {
            say!(
                lang,
                "It belongs to the row {row}. The nearest key here is {near}.",
                "它属于 {row} 行。本行最接近的键是 {near}。"
            )
        }),
        None => Words::from_fn(|lang| {
            say!(lang, "There is no such key. Did you mean {near}?", "没有这个键。是否想写 {near}？")
        }),
    }
}
