//! Which routes are repaired.

use serde::{Deserialize, Serialize};

use crate::pattern::compile;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RepairConfig {
    pub model_pattern: String,
    /// Empty means every provider.
    pub providers: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct RepairRoute {
    pub provider: String,
    pub model: String,
}

impl RepairConfig {
    pub fn covers(&self, route: &RepairRoute) -> bool {
        self.covers_provider(&route.provider) && self.covers_model(&route.model)
    }

    pub(crate) fn covers_provider(&self, provider: &str) -> bool {
        self.providers.is_empty()
            || self.providers.iter().any(|name| name.trim().eq_ignore_ascii_case(provider))
    }

    pub(crate) fn covers_model(&self, model: &str) -> bool {
        compile(&self.model_pattern).is_ok_and(|pattern| pattern.find(model).is_some())
    }

    /// The pattern that matches what this one does, and `model`.
    pub(crate) fn pattern_with(&self, model: &str) -> String {
        format!("{}|^{}$", self.model_pattern, escape(model))
    }
}

fn escape(literal: &str) -> String {
    let mut escaped = String::new();
    for c in literal.chars() {
        if r"\^$.*+?()[]{}|".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    const DEFAULT: &str = r"^(muse-spark|gpt-5\.6-luna)";

    fn config(pattern: &str, providers: &[&str]) -> RepairConfig {
        RepairConfig {
            model_pattern: pattern.into(),
            providers: providers.iter().map(|&p| p.into()).collect(),
        }
    }

    #[test]
    fn a_pattern_means_what_it_does_in_javascript() {
        for (pattern, model, covered) in [
            (DEFAULT, "muse-spark-1.3", true),
            (DEFAULT, "gpt-5.6-luna", true),
            (DEFAULT, "gpt-5x6-luna", false),
            (DEFAULT, "meta/muse-spark", false),
            (DEFAULT, "Muse-Spark", false),
            ("luna", "gpt-5.6-luna-high", true),
            ("", "anything", true),
            ("^(?!gpt)", "gpt-5", false),
            ("(?<=/)muse", "meta/muse-spark", true),
            (r"^(\w)\1", "aa-1", true),
            (r"^\d$", "٣", false),
            ("(?!)", "anything", false),
        ] {
            assert_eq!(config(pattern, &[]).covers_model(model), covered, "{pattern} on {model}");
        }
    }

    #[test]
    fn both_keys_must_match() {
        let covers = |providers: &[&str], provider: &str, model: &str| {
            config(DEFAULT, providers).covers(&RepairRoute { provider: provider.into(), model: model.into() })
        };
        assert!(covers(&[], "any", "muse-spark"));
        assert!(covers(&["other", " OpenCode "], "opencode", "muse-spark"));
        assert!(!covers(&["opencode"], "opencode-go", "muse-spark"));
        assert!(!covers(&["opencode"], "opencode", "gpt-5.6-sol"));
    }

    #[test]
    fn a_widened_pattern_adds_exactly_one_model() {
        let model = "c++/glm-4.5[1m] (beta)";
        let widened = config(&config(DEFAULT, &[]).pattern_with(model), &[]);
        assert!(widened.covers_model(model) && widened.covers_model("muse-spark"));
        assert!(
            !widened.covers_model(&model.replace('.', "x")) && !widened.covers_model(&format!("{model}2"))
        );
    }
}
