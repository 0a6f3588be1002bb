//! What the user adds to the things that count as read-only.

use serde::Deserialize;
use tiller_text::typed::{fits, fold};

use crate::tools::{ToolKind, kind_of};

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
    /// The allowed tools that are known to be able to change things. While there is one, nothing is read-only.
    pub fn changing_tools(&self) -> Vec<String> {
        let changes =
            |tool: &String| !matches!(kind_of(tool), None | Some(ToolKind::Harmless | ToolKind::Unclear(_)));
        self.allow_tools.iter().map(|entry| fold(entry)).filter(changes).collect()
    }

    pub(crate) fn names(&self, tool: &str) -> bool {
        let tool = fold(tool);
        self.allow_tools.iter().any(|entry| fold(entry) == tool)
    }

    pub(crate) fn matches(&self, tool: &str) -> bool {
        let tool = fold(tool);
        self.allow_tools.iter().any(|entry| fits(&fold(entry), &tool))
    }
}
