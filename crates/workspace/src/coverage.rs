//! Which folders are scanned, and what is left out of them beyond git's ignore rules.

use serde::{Deserialize, Serialize};

use crate::SnapshotFailure;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CoverageNames {
    /// Folders that tools fill, known by their name.
    pub tool_folders: Vec<String>,
    /// Files that mark the folder they are in as such a one.
    pub markers: Vec<String>,
}

impl Default for CoverageNames {
    fn default() -> Self {
        Self {
            tool_folders: vec!["node_modules".into(), "__pycache__".into()],
            markers: vec!["pyvenv.cfg".into(), "CACHEDIR.TAG".into()],
        }
    }
}

/// Left out even when tracked, since `git add -A` takes it in any project that lacks an ignore rule.
pub fn is_bytecode(path: &str) -> bool {
    path.ends_with(".pyc") && path.rsplit('/').nth(1) == Some("__pycache__")
}

/// Both paths are absolute, with links resolved.
pub fn refusal(folder: &str, home: &str) -> Option<SnapshotFailure> {
    fn parts(path: &str) -> Vec<&str> {
        path.split(['/', '\\']).filter(|part| !part.is_empty()).collect()
    }
    let (folder, home) = (parts(folder), parts(home));
    let is_drive = matches!(folder[..], [drive] if drive.ends_with(':'));
    (is_drive || home.starts_with(&folder)).then_some(SnapshotFailure::NotAProject)
}

/// Rewrites the ignore rules of `folder` to be read from further up. Gives none if the folder's name has a
/// line break, which a rule cannot hold.
pub fn nested_excludes(folder: &str, rules: &str) -> String {
    if folder.contains(['\n', '\r']) {
        return String::new();
    }
    let mut base = String::from("/");
    for character in folder.chars() {
        if "\\*?[".contains(character) {
            base.push('\\');
        }
        base.push(character);
    }
    if !base.ends_with('/') {
        base.push('/');
    }
    let rules = rules.lines().filter(|rule| !rule.trim().is_empty() && !rule.starts_with('#'));
    rules
        .map(|rule| {
            let (not, pattern) = rule.strip_prefix('!').map_or(("", rule), |pattern| ("!", pattern));
            let depth = if pattern.trim_end().trim_end_matches('/').contains('/') { "" } else { "**/" };
            format!("{not}{base}{depth}{}\n", pattern.trim_start_matches('/'))
        })
        .collect()
}
