//! Snapshots of a folder, compared, and commands confined. The server plugin does the I/O; what to keep, what
//! a difference means and how to confine are decided here.

mod change;
mod confine;
mod copy;
mod coverage;
mod diff;
mod expiry;
mod git_output;
mod limits;
mod merge;
mod rewrite;
mod secret;
mod snapshot;
mod trial;

pub use change::{ChangeKind, FileChange, FileChanges, LineCounts};
pub use confine::{
    CACHES_BY_FILE_TIME, CommandEnd, ConfineMeans, ConfinedLaunch, Confinement, ConfinementLevel, CopyCover,
    DEVICES, FoundPath, Machine, PathKind, ProbeBait, ProbeFindings, ScratchFolders, StandIn, StopSign,
    WorkspaceWrites, quoted, stop_sign,
};
pub use copy::{
    CopyContents, CopyFailure, CopyMove, CopyPart, CopyRun, MovedCommand, ReplacedFile, Replacement,
    UncoveredEntry, installed_from, is_copy_path, keeping_python_guard, tells_of_full_disk,
};
pub use coverage::{CoverageNames, is_bytecode, nested_excludes, refusal};
pub use diff::{DiffHunk, DiffLine, DiffLineKind, FileDiff, NoContent};
pub use expiry::{StoreUse, SweepPlan};
pub use git_output::{BlobPair, Comparison, is_corruption, shown_path};
pub use limits::WorkspaceLimits;
pub use merge::{ApplyPreview, FileMerge, MergeFile, MergeResult};
pub use rewrite::{
    FileVersion, InterruptedRewrite, LeftAlone, LeftFile, Occupant, RemovedFolder, RewriteFacts,
    RewriteFailure, RewriteLayout, RewriteOutcome, RewritePlan, RewritePreview, RewriteRequest, RewriteSite,
    RewriteStep, Rewritten,
};
pub use secret::looks_secret;
pub use snapshot::{Snapshot, SnapshotFailure};
pub use trial::{ChangedDuplicate, TrialCopyState, TrialFailure, TrialGaps, TrialRoom};
