//! Snapshots of a folder, compared. The server plugin does the I/O; what to keep, and what a difference
//! means, is decided here.

mod change;
mod snapshot;

pub use change::{ChangeKind, FileChange, FileChanges, LineCounts};
pub use snapshot::{Snapshot, SnapshotFailure};
