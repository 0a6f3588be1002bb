//! What the user adds to the things that count as read-only.

use serde::Deserialize;
use tiller_config::typed::fold;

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

fn fits(pattern: &str, name: &str) -> bool {
    let Some((head, tail)) = pattern.rsplit_once('*') else { return pattern == name };
    let mut parts = head.split('*');
    name.strip_suffix(tail)
        .and_then(|rest| rest.strip_prefix(parts.next()?))
        .and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn a_star_stands_for_any_run() {
        for pattern in ["mcp__notes__find", "mcp__notes__*", "*find", "mcp__*__f*", "*"] {
            assert!(fits(pattern, "mcp__notes__find"), "{pattern}");
        }
        for pattern in ["", "mcp__notes", "notes*", "*notes", "mcp__*__get*", "mcp__notes__find*d"] {
            assert!(!fits(pattern, "mcp__notes__find"), "{pattern}");
        }
    }
}
