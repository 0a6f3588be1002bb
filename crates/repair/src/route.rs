//! Which routes are repaired.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RepairConfig {
    pub model_pattern: String,
    /// Empty means every provider.
    pub providers: Vec<String>,
    pub stop_runaways: bool,
    pub retry_leaked_calls: bool,
}

/// What came of searching a model id for `modelPattern`. The caller searches, since only it can set a time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum ModelMatch {
    Found,
    NotFound,
    TooSlow,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct RepairRoute {
    pub provider: String,
    pub model: String,
}

impl RepairConfig {
    pub fn covers(&self, provider: &str, model: ModelMatch) -> bool {
        self.covers_provider(provider) && model == ModelMatch::Found
    }

    pub(crate) fn covers_provider(&self, provider: &str) -> bool {
        self.providers.is_empty()
            || self.providers.iter().any(|name| name.trim().eq_ignore_ascii_case(provider))
    }

    /// The pattern that matches what this one does, and `model`. Nothing if this one does already.
    pub(crate) fn pattern_with(&self, model: &str, matched: ModelMatch) -> Option<String> {
        let (pattern, model) = (&self.model_pattern, escape(model));
        match matched {
            ModelMatch::Found => None,
            ModelMatch::NotFound => Some(format!("{pattern}|^{model}$")),
            // First, so that the search ends before it reaches the slow part.
            ModelMatch::TooSlow => Some(format!("^{model}$|{pattern}")),
        }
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

    fn config(providers: &[&str]) -> RepairConfig {
        RepairConfig {
            model_pattern: "^muse".into(),
            providers: providers.iter().map(|&p| p.into()).collect(),
            ..RepairConfig::default()
        }
    }

    #[test]
    fn both_keys_must_match() {
        assert!(config(&[]).covers("any", ModelMatch::Found));
        assert!(config(&["other", " OpenCode "]).covers("opencode", ModelMatch::Found));
        assert!(!config(&["opencode"]).covers("opencode-go", ModelMatch::Found));
        assert!(!config(&["opencode"]).covers("opencode", ModelMatch::NotFound));
        assert!(!config(&[]).covers("opencode", ModelMatch::TooSlow));
    }

    #[test]
    fn a_widened_pattern_adds_exactly_one_model() {
        let model = "c++/glm-4.5[1m] (beta)";
        for matched in [ModelMatch::NotFound, ModelMatch::TooSlow] {
            let widened = regress::Regex::new(&config(&[]).pattern_with(model, matched).unwrap()).unwrap();
            let ids = [model, "muse-spark", &model.replace('.', "x"), &format!("{model}2")];
            assert_eq!(ids.map(|id| widened.find(id).is_some()), [true, true, false, false]);
        }
    }
}
