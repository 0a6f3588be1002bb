//! What the host and the disk say about one finished tool call.

use serde::Deserialize;
use tiller_workspace::{FileChanges, Snapshot};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CallFacts {
    /// Absent for a subagent's call, and for one of Sol's own.
    pub id: Option<String>,
    pub agent: String,
    pub tool: String,
    pub shell: Option<ShellLine>,
    /// The background job that it started, read or stopped. `status` and `output` are then the job's.
    pub job: Option<String>,
    pub status: CallStatus,
    /// The person or the sandbox refused it.
    pub refused: bool,
    /// Sol made it.
    #[serde(default)]
    pub own: bool,
    /// The gate asked the person about it.
    #[serde(default)]
    pub asked: bool,
    pub confinement: CallConfinement,
    pub output: String,
    pub cut: OutputCut,
    /// In milliseconds.
    pub began: f64,
    /// Both are absent for a call that never began.
    pub before: Option<Snapshot>,
    pub after: Option<Snapshot>,
    /// Absent if the two cannot be compared.
    pub changes: Option<FileChanges>,
    /// Present for a file tool, which changes nothing else.
    pub written: Option<Vec<WrittenFile>>,
    /// For a shell line: where each of its [`edited_paths`](crate::SolSession::edited_paths) lies.
    #[serde(default)]
    pub edited: Vec<WrittenFile>,
    /// Another call that may change files ran at the same time.
    pub overlapped: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum CallConfinement {
    #[default]
    Unconfined,
    Confined,
    /// Confinement may have stopped it, or it ran on changes that were discarded.
    Stopped,
}

impl CallFacts {
    /// A confined call has changed nothing.
    pub(super) fn is_confined(&self) -> bool {
        self.confinement != CallConfinement::Unconfined
    }

    /// Keeps Sol's own limits, and confinement, from counting against the work.
    pub(crate) fn without_own_limits(mut self) -> Self {
        let has_ended =
            matches!(self.status, CallStatus::Exited { .. } | CallStatus::NotRun) && !self.refused;
        // Sol's run timed out, or the sandbox denied it. If it never began, the person refused it.
        if self.own && self.after.is_some() && !has_ended {
            (self.status, self.job, self.refused) = (CallStatus::Stopped, None, false);
        }
        // Confinement is no refusal, and what it stopped neither passed nor failed.
        self.refused &= !self.is_confined();
        if self.confinement == CallConfinement::Stopped {
            self.status = CallStatus::Confined;
        }
        self
    }
}

/// Which ends of an output the host did not keep.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct OutputCut {
    pub start: bool,
    pub end: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct ShellLine {
    pub line: String,
    /// Where it starts, if not in the workspace.
    pub directory: Option<String>,
    /// The shell lives on, and stays in the folder where the line leaves it.
    pub persistent: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum CallStatus {
    /// Also for a tool other than a shell, which exits with 0 when it succeeds.
    Exited {
        code: i64,
    },
    /// Timed out, killed or aborted.
    CutShort,
    Running,
    /// Its job was stopped on purpose.
    Stopped,
    /// Confinement may have stopped it, or it ran on changes that were discarded.
    Confined,
    /// The host reports none, as for a command that waits for input.
    Unknown,
    #[default]
    NotRun,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct WrittenFile {
    /// From the workspace, or absolute if it lies outside.
    pub path: String,
    /// Snapshots see it.
    pub covered: bool,
    pub ignored_folder: Option<String>,
    /// For a file in the temporary folder: the other names in its own folder, and in those above it there.
    pub temporary_beside: Option<Vec<String>>,
}
