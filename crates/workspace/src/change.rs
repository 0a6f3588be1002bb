//! How two snapshots differ.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct FileChanges {
    /// Sorted by path.
    pub files: Vec<FileChange>,
    /// More files differ than are listed.
    pub more: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct FileChange {
    /// From the folder, with `/` between its parts. A renamed file is one removed and one added.
    pub path: String,
    pub kind: ChangeKind,
    /// Absent for a binary file, and for one whose content is not kept.
    pub lines: Option<LineCounts>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum ChangeKind {
    Added,
    Modified,
    Removed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct LineCounts {
    pub added: u32,
    pub removed: u32,
}
