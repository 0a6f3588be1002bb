//! The verdict, and the facts it rests on.

use serde::{Deserialize, Serialize};
use tiller_shell::checks::CheckKind;

/// What the fold cannot know by itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct EvidenceContext<'a> {
    pub read_only: bool,
    pub frontend: bool,
    /// See [`super::is_browser_tool`].
    pub has_browser_tool: bool,
    /// The config key `checkCommands`, as it is now.
    pub check_commands: &'a [String],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "UPPERCASE")]
pub enum EvidenceVerdict {
    Pass,
    Fail,
    Incomplete,
    Blocked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum CheckResult {
    Passed,
    Failed,
    /// The exit status was another command's, or the check was told to succeed.
    Masked,
    /// It succeeded, having run nothing.
    NoTests,
    /// A file named like a test succeeded without reporting any.
    Unproven,
    Watching,
    Running,
    /// Timed out, killed, or denied by the sandbox.
    Unfinished,
    /// Its job was stopped on purpose.
    Stopped,
    /// The runner is missing, or gave up on finding no tests.
    NotStarted,
    NoSuchScript,
}

impl CheckResult {
    /// Whether it stands in the way of PASS until it is run again, whatever else passes.
    pub fn holds_back(self) -> bool {
        matches!(self, Self::Failed | Self::Running | Self::Unfinished | Self::NotStarted)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CheckReport {
    /// Shortened, and without credentials.
    pub command: String,
    /// Empty for the workspace.
    pub directory: String,
    /// A command named in `checkCommands` is a test.
    pub kind: CheckKind,
    pub result: CheckResult,
    /// It began after the last change.
    pub fresh: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum BrowserEvidence {
    /// Not a frontend task.
    NotNeeded,
    Fresh,
    Stale,
    Missing,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum EvidenceBlock {
    Refused { what: String },
    Quota,
    Auth,
}

/// The one thing to do next. `text` puts it in words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum EvidenceNext {
    Nothing,
    Unblock {
        block: EvidenceBlock,
    },
    Fix {
        command: String,
    },
    /// The check failed or was cut short, and no run as wide has passed since.
    Settle {
        command: String,
    },
    /// Its pass is older than the last change.
    Rerun {
        command: String,
    },
    /// Its pass is older than `script`, which may be a check that `checkCommands` should name.
    RerunAfter {
        command: String,
        script: String,
    },
    Unmask {
        command: String,
    },
    AwaitJob {
        job: String,
    },
    RunCheck,
    /// As `RunCheck`, when `script` ran last and succeeded.
    RunOrName {
        script: String,
    },
    CheckInBrowser,
    /// Only prose changed, which needs reading and no check.
    ReadProse,
    /// A read-only task changed something, or may have.
    InspectChanges,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct EvidenceReport {
    pub verdict: EvidenceVerdict,
    pub changed_files: Vec<String>,
    /// More files changed than are listed.
    pub more_files: bool,
    /// Commands that changed the repository, or files that they do not name.
    pub changing_commands: Vec<String>,
    /// Commands of unknown effect, which count as changes.
    pub unknown_commands: Vec<String>,
    /// Oldest first.
    pub checks: Vec<CheckReport>,
    pub browser: BrowserEvidence,
    /// Something changed, and all of it is prose.
    pub prose_only: bool,
    /// Code changed and the evidence does not support it yet: a reason to send the model back.
    /// Never set when blocked, read-only, or when only prose is unchecked.
    pub unverified: bool,
    pub next: EvidenceNext,
}

impl CheckReport {
    /// The command, with the folder it must run in.
    pub fn place(&self) -> String {
        if self.directory.is_empty() {
            self.command.clone()
        } else {
            format!("cd {} && {}", self.directory, self.command)
        }
    }
}
