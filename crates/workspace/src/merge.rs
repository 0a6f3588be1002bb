//! Brings a trial's changes into a workspace that may have changed since the trial began.

use serde::{Deserialize, Serialize};

use crate::rewrite::{is_link, only_hashed};
use crate::{FileChange, FileVersion, LeftAlone, LeftFile, RewritePreview, RewriteStep};

/// A file that the trial changed.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct MergeFile {
    /// From the trial's start to its present state.
    pub change: RewriteStep,
    /// As the trial had it at its last apply that was not undone. If there is none, as at its start.
    pub applied: Option<FileVersion>,
    /// As the workspace has it.
    pub now: Option<FileVersion>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum FileMerge {
    /// With no version, the file is removed.
    Take {
        version: Option<FileVersion>,
    },
    /// Both changed its content, so each step from one of the trial's `versions` to the next is merged into
    /// `now`, line by line. Both fields name blobs.
    Lines {
        versions: Vec<String>,
        now: String,
        mode: u32,
    },
    Conflict,
    Leave {
        why: LeftAlone,
    },
}

impl MergeFile {
    pub fn merge(&self) -> FileMerge {
        let (start, trial, now) = (&self.change.old, &self.change.new, &self.now);
        let key = |version: &Option<FileVersion>| version.as_ref().map(|it| (it.blob.clone(), it.mode));
        if key(now) == key(trial) {
            return FileMerge::Take { version: now.clone() };
        }
        if let Some(why) = only_hashed(&self.change) {
            return FileMerge::Leave { why };
        }
        if key(now) == key(start) || key(now) == key(&self.applied) {
            return FileMerge::Take { version: trial.clone() };
        }
        if key(&self.applied) != key(start) && key(&self.applied) != key(trial) {
            return self.merge_after_apply().unwrap_or(FileMerge::Conflict);
        }
        if key(trial) == key(start) {
            return FileMerge::Take { version: now.clone() };
        }
        let (Some(start), Some(trial), Some(now)) = (start, trial, now) else { return FileMerge::Conflict };
        if [start, trial, now].into_iter().any(is_link) || now.bytes.is_none() {
            return FileMerge::Conflict;
        }
        let mode = if trial.mode == start.mode { now.mode } else { trial.mode };
        let take = |content: &FileVersion| FileMerge::Take {
            version: Some(FileVersion { mode, ..content.clone() }),
        };
        if now.blob == start.blob {
            take(trial)
        } else if trial.blob == start.blob || trial.blob == now.blob {
            take(now)
        } else {
            let versions = vec![start.blob.clone(), trial.blob.clone()];
            FileMerge::Lines { versions, now: now.blob.clone(), mode }
        }
    }

    /// Going by way of what was applied takes out what the trial has since taken back. Going from the start
    /// brings in what the workspace has since lost, as by `git checkout`.
    fn merge_after_apply(&self) -> Option<FileMerge> {
        let (applied, trial, now) = (self.applied.as_ref()?, self.change.new.as_ref()?, self.now.as_ref()?);
        let versions: Vec<_> = self.change.old.iter().chain([applied, trial]).collect();
        let has_lines = |version: &&FileVersion| !is_link(version) && version.bytes.is_some();
        let is_mode_changed = versions.iter().any(|version| version.mode != trial.mode);
        versions.iter().chain([&now]).all(has_lines).then(|| FileMerge::Lines {
            versions: versions.iter().map(|version| version.blob.clone()).collect(),
            now: now.blob.clone(),
            mode: if is_mode_changed { trial.mode } else { now.mode },
        })
    }
}

/// What the merge came to. The workspace has not been touched.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct MergeResult {
    /// From the workspace to the merged files.
    pub changes: Vec<FileChange>,
    pub rewrite: RewritePreview,
    pub conflicts: Vec<String>,
    pub left: Vec<LeftFile>,
}

/// What applying a trial would do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct ApplyPreview {
    /// Differs if what would be written does. Absent if nothing would be.
    pub key: Option<String>,
    pub files: Vec<FileChange>,
    /// While there is one, nothing is written.
    pub conflicts: Vec<String>,
    pub left: Vec<LeftFile>,
}

impl MergeResult {
    pub fn preview(self) -> ApplyPreview {
        let Self { mut changes, rewrite, mut conflicts, mut left } = self;
        for file in rewrite.left {
            match file.why {
                // The workspace has something else where the trial has a file.
                LeftAlone::InTheWay | LeftAlone::Uncovered => conflicts.push(file.path),
                _ => left.push(file),
            }
        }
        conflicts.sort();
        let written: std::collections::BTreeSet<_> = rewrite.paths.iter().collect();
        changes.retain(|file| written.contains(&file.path));
        let key = (conflicts.is_empty() && !changes.is_empty()).then_some(rewrite.key);
        ApplyPreview { key, files: changes, conflicts, left }
    }
}
