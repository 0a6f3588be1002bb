//! Layers a row's config: defaults, then the profile's patch, then Settings.
//! A bad value is reported by key and never costs the others.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::typed::{fold, nearest};
use crate::{Feature, FeatureId, Key, Lang, PatternCheck, Words, read_value, sol_keys};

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
}

impl ConfigProblem {
    pub fn message(&self, lang: Lang) -> String {
        let (key, why) = (&self.key, self.why.get(lang));
        match (lang, self.source) {
            (Lang::En, ConfigSource::Patch) => format!("Ignored {key} in the profile's patch. {why}"),
            (Lang::En, ConfigSource::Settings) => format!("Ignored {key} in the saved settings. {why}"),
            (Lang::Zh, ConfigSource::Patch) => format!("已忽略配置补丁中的 {key}。{why}"),
            (Lang::Zh, ConfigSource::Settings) => format!("已忽略已保存设置中的 {key}。{why}"),
        }
    }
}

pub fn resolve(layers: &ConfigLayers, check_pattern: PatternCheck) -> ResolvedConfig {
    let feature = layers.feature.feature();
    let mut config = ResolvedConfig {
        values: feature.keys.iter().map(|key| (key.name.into(), key.kind.default_value())).collect(),
        customized: Vec::new(),
        problems: Vec::new(),
    };
    config.apply(ConfigSource::Patch, &layers.patch, layers, check_pattern);
    config.apply(ConfigSource::Settings, &layers.settings, layers, check_pattern);
    if feature.id == FeatureId::Sol {
        config.keep_in_order(sol_keys::ORDERED, layers);
    }
    config
}

impl ResolvedConfig {
    fn apply(&mut self, source: ConfigSource, layer: &Value, layers: &ConfigLayers, check: PatternCheck) {
        let feature = layers.feature.feature();
        let mut report = |key: &str, why| self.problems.push(ConfigProblem { source, key: key.into(), why });
        let entries = match layer {
            Value::Null => return,
            Value::Object(entries) => entries,
            _ => return report("config", Words::new("Write key: value lines.", "请写成“键: 值”的形式。")),
        };
        for (written, raw) in entries {
            let Some(key) = find_key(feature, written) else {
                report(written, unknown_key(feature, written));
                continue;
            };
            // Settings writes the exact spelling, so that one wins over a looser one beside it.
            let outranked = written != key.name && entries.contains_key(key.name);
            let left_blank = raw.is_null() && !key.kind.default_value().is_null();
            if outranked || left_blank {
                continue;
            }
            let value = read_value(key.kind, raw, check).map_err(|why| report(written, why)).ok();
            if let Some(value) = value.or_else(|| layers.previous.get(key.name).cloned()) {
                self.values.insert(key.name.into(), value);
            }
            if source == ConfigSource::Settings {
                self.customized.push(key.name.into());
            }
        }
    }

    fn keep_in_order(&mut self, (low, high): (&str, &str), layers: &ConfigLayers) {
        if self.values[low].as_u64() < self.values[high].as_u64() {
            return;
        }
        for key in layers.feature.feature().keys.iter().filter(|key| [low, high].contains(&key.name)) {
            let kept = layers.previous.get(key.name).cloned().unwrap_or_else(|| key.kind.default_value());
            if self.values.insert(key.name.into(), kept.clone()) != Some(kept) {
                let in_settings = self.customized.iter().any(|name| name == key.name);
                self.problems.push(ConfigProblem {
                    source: if in_settings { ConfigSource::Settings } else { ConfigSource::Patch },
                    key: key.name.into(),
                    why: Words::new(
                        format!("{low} must be below {high}."),
                        format!("{low} 必须小于 {high}。"),
                    ),
                });
            }
        }
    }
}

/// `max_depth`, `max-depth` and `MaxDepth` all mean `maxDepth`.
fn find_key(feature: &Feature, written: &str) -> Option<&'static Key> {
    let bare = fold(written).replace(['_', '-', ' '], "");
    feature.keys.iter().find(|key| key.name.eq_ignore_ascii_case(&bare))
}

fn unknown_key(feature: &Feature, written: &str) -> Words {
    let near = nearest(written, feature.keys.iter().map(|key| key.name)).unwrap_or_default();
    match crate::FEATURES.iter().find(|other| find_key(other, written).is_some()) {
        Some(Feature { row, .. }) => Words::new(
            format!("It belongs to the row {row}. The nearest key here is {near}."),
            format!("它属于 {row} 行。本行最接近的键是 {near}。"),
        ),
        None => Words::new(
            format!("There is no such key. Did you mean {near}?"),
            format!("没有这个键。是否想写 {near}？"),
        ),
    }
}
