//! Back to green: `/sol restore`. The workspace service writes the files; this says which, when, and what
//! the person and the model hear of it.
//!
//! | The panel needs | Call |
//! |---|---|
//! | The preview | RPC `sol/restore` with a `SolViewRequest`, answering [`SolRestorePreview`] |
//! | One file's diff | RPC `sol/restore-diff`, as `sol/diff` |
//! | To restore, or undo | The commands `/sol restore --confirm <key>` and `/sol restore undo` |

mod text;

use serde::{Deserialize, Serialize};
use tiller_workspace::{LineCounts, Snapshot};

pub(crate) use self::text::Obstacle;
pub use self::text::interruption_text;
use crate::evidence::Abandoned;

/// As many as the workspace service keeps.
const MOST_UNDOS: usize = 20;

/// What `/sol restore` leaves for the host to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum SolRestoreAsk {
    Preview,
    /// `key` is that of the preview which the person has seen, if there was one.
    Confirm {
        key: Option<String>,
    },
    Undo {
        id: String,
    },
}

/// What is at work in the folder.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum SolFolderUser {
    ThisSession,
    OtherSession,
    Subagent,
    Job { command: String },
}

/// The button that the panel shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum SolRestoreOffer {
    Restore,
    Undo,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolRestorePreview {
    /// What a restore would do, or why there can be none.
    pub heading: String,
    /// Absent if there is nothing to confirm.
    pub key: Option<String>,
    pub files: Vec<SolRestoreFile>,
    pub left: Vec<SolRestoreFile>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SolRestoreFile {
    pub path: String,
    /// What would become of it, or why it is left alone. Empty for a file that is only edited.
    pub fate: String,
    /// Says so if the person has edited it since the PASS.
    pub own_edit: String,
    /// What the restore would add and remove.
    pub lines: Option<LineCounts>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum RestoreRecord {
    Previewed { key: String },
    Restored { written: Written, whole: bool },
    Undone { written: Written },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Written {
    /// The workspace service's, for the undo.
    pub id: String,
    /// The disk afterwards.
    pub snapshot: Snapshot,
    /// The first of the files.
    pub files: Vec<String>,
    pub count: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Undoable {
    pub id: String,
    pub snapshot: Snapshot,
    pub work: Abandoned,
}

/// A session's part of the fold. It outlives `/sol workflow reset`, so that the undo does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Restores {
    /// The time of the last PASS, in milliseconds.
    pub passed_at: f64,
    pub previewed: Option<String>,
    /// Oldest first.
    pub undoable: Vec<Undoable>,
    /// The model has not heard of these yet. Oldest first.
    pub untold: Vec<RestoreRecord>,
}

impl Restores {
    pub fn push(&mut self, restore: Undoable) {
        if self.undoable.len() == MOST_UNDOS {
            self.undoable.remove(0);
        }
        self.undoable.push(restore);
    }

    /// Reads the folded words after `/sol restore`.
    pub fn ask(&self, words: &str) -> Result<SolRestoreAsk, Obstacle> {
        // Keyboards and input methods turn two hyphens into a dash.
        let is_dash = |c: char| matches!(c, '-' | '–' | '—' | '−');
        let is_gap = |c: char| c.is_whitespace() || is_dash(c) || matches!(c, ':' | ',' | '.' | '。' | '!');
        let is_key = |word: &str| word.bytes().all(|byte| byte.is_ascii_hexdigit());
        match words.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
            [] => Ok(SolRestoreAsk::Preview),
            ["confirm"] => Ok(SolRestoreAsk::Confirm { key: self.previewed.clone() }),
            ["confirm", key] if is_key(key) => Ok(SolRestoreAsk::Confirm { key: Some(key.into()) }),
            ["undo"] => {
                let last = self.undoable.last().ok_or(Obstacle::NothingToUndo)?;
                Ok(SolRestoreAsk::Undo { id: last.id.clone() })
            }
            _ => Err(Obstacle::UnknownWords),
        }
    }
}
