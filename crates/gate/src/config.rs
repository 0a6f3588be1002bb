//! What the user adds to the things that count as read-only.

use serde::Deserialize;
use tiller_config::typed::{fits, fold};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct GateConfig {
    /// Tool names. `*` stands for any run of characters.
    pub allow_tools: Vec<String>,
    /// Command prefixes, in whole words.
    pub allow_commands: Vec<String>,
}

impl GateConfig {
    pub(crate) fn names(&self, tool: &str) -> bool {
        let tool = fold(tool);
        self.allow_tools.iter().any(|entry| fold(entry) == tool)
    }

    pub(crate) fn matches(&self, tool: &str) -> bool {
        let tool = fold(tool);
        self.allow_tools.iter().any(|entry| fits(&fold(entry), &tool))
    }
}
