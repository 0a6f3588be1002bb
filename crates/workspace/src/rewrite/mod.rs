//! A rewrite makes some of a folder's files as another snapshot has them: all or nothing, and undoably.
//!
//! Paths in a plan or a layout hold one character to a byte, since a name need not be UTF-8.

mod layout;
mod outcome;
mod plan;

use serde::{Deserialize, Serialize};

pub use self::layout::{RemovedFolder, RewriteLayout, RewriteSite};
pub use self::outcome::{InterruptedRewrite, RewriteFailure, RewriteOutcome, Rewritten};
pub(crate) use self::plan::only_hashed;
pub use self::plan::{LeftAlone, LeftFile, RewriteFacts, RewritePlan, RewritePreview, RewriteRequest};

const KIND: u32 = 0o170_000;
const FOLDER: u32 = 0o040_000;
const FILE: u32 = 0o100_000;
const LINK: u32 = 0o120_000;

/// A file's content, or a link's target. Undo data holds this, so a field never changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct FileVersion {
    /// git's object id.
    pub blob: String,
    /// As `lstat` gives it. A link has no permission bits.
    pub mode: u32,
    /// Absent if the store lacks the content.
    pub bytes: Option<u32>,
}

pub(crate) fn is_link(version: &FileVersion) -> bool {
    version.mode == LINK
}

/// Undo data holds this too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct RewriteStep {
    pub path: String,
    pub old: Option<FileVersion>,
    pub new: Option<FileVersion>,
}

/// What is at a step's path, or at a folder above it. Nothing beyond a link is looked at.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Occupant {
    pub path: String,
    /// Zero if there is no telling what is there.
    pub mode: u32,
    /// Of a folder that can be listed.
    pub entries: Option<u32>,
    /// In milliseconds.
    pub changed_at: f64,
}

impl Occupant {
    fn is_folder(&self) -> bool {
        self.mode & KIND == FOLDER
    }
}
