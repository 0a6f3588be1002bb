//! Which sessions Sol governs.

use serde::Deserialize;
use tiller_text::typed::{fits, fold};

use crate::SolConfig;

/// The id of the agent preset that turns Sol on for any model.
pub const PRESET_ID: &str = "sol";

/// Where a session's requests go, and the agent preset it runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolRoute {
    pub provider: String,
    pub model: String,
    pub preset: Option<String>,
    /// The person turned Sol on or off for the session.
    pub switched: Option<bool>,
}

impl SolRoute {
    pub(crate) fn name(&self) -> String {
        format!("{}/{}", self.provider, self.model)
    }

    pub(crate) fn has_sol_preset(&self) -> bool {
        self.preset.as_deref() == Some(PRESET_ID)
    }
}

impl SolConfig {
    pub fn governs(&self, route: &SolRoute) -> bool {
        self.enabled
            && route
                .switched
                .unwrap_or_else(|| route.has_sol_preset() || self.matches(&route.provider, &route.model))
    }

    pub(crate) fn matches(&self, provider: &str, model: &str) -> bool {
        // `/sol` prints a route as `provider/model`.
        let names_route = |pattern: &str| {
            let pattern = fold(pattern);
            pattern
                .split_once('/')
                .is_some_and(|(own, rest)| fits(own.trim(), &fold(provider)) && matches(rest, model))
        };
        matches(&self.provider_pattern, provider)
            && self.model_patterns.iter().any(|pattern| matches(pattern, model) || names_route(pattern))
    }
}

/// With a `*` the pattern must cover the whole id; without one it may be any part of it.
fn matches(pattern: &str, id: &str) -> bool {
    let (pattern, id) = (fold(pattern), fold(id));
    if pattern.contains('*') { fits(&pattern, &id) } else { id.contains(&pattern) }
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_pattern_is_a_part_or_an_anchored_glob() {
        for (pattern, id, expected) in [
            ("", "anything", true),
            ("  ", "anything", true),
            ("*", "", true),
            ("gpt-5.6-sol", "openai/GPT-5.6-Sol-latest", true),
            ("gpt-5.6-sol", "gpt-5x6-sol", false),
            (" GPT-＊ ", "gpt-5", true),
            ("gpt-*", "openai/gpt-5", false),
            ("*-sol", "gpt-5.6-sol-mini", false),
            ("g*5*6*l", "gpt-5.6-sol", true),
            ("g*6*5*l", "gpt-5.6-sol", false),
            ("ab*ba", "aba", false),
            ("a**b", "ab", true),
        ] {
            assert_eq!(matches(pattern, id), expected, "{pattern:?} on {id:?}");
        }
    }
}
