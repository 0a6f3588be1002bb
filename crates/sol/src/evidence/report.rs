//! The verdict, and the facts it rests on.

use serde::{Deserialize, Serialize};
use tiller_shell::checks::{CheckKind, TestCounts};
use tiller_workspace::{ChangeKind, LineCounts, SnapshotFailure};

use super::copy_check::Finding;
use super::run::CheckResult;

/// What the session knows and the evidence does not.
#[derive(Clone, Copy, Debug, Default)]
pub struct EvidenceContext {
    /// The task is not meant to write, so a refused call does not block it.
    pub read_only: bool,
    /// The model changed files while changes were denied.
    pub broke_ban: bool,
    pub frontend: bool,
    pub has_browser_tool: bool,
    /// Sol will try the original tests when the model stops.
    pub runs_checks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "UPPERCASE")]
pub enum SolVerdict {
    Pass,
    Fail,
    Incomplete,
    Blocked,
    Unchanged,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckReport {
    /// Shortened, without credentials, and with the folder that it must run in.
    pub command: String,
    /// A command named in `checkCommands` is a test.
    pub kind: CheckKind,
    pub result: CheckResult,
    /// The files are as it saw them.
    pub fresh: bool,
    /// It ran only some of the tests.
    pub partial: bool,
    /// Of a failed check.
    pub age: Option<FailureAge>,
    pub failing_tests: Vec<String>,
    pub counts: Option<TestCounts>,
    /// It saw what was installed up to this time, in milliseconds.
    pub time: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FailureAge {
    /// Old, and the person has vouched for it.
    Accepted,
    /// It failed before the model's change.
    Old,
    New,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct ChangedFile {
    pub path: String,
    /// Absent if no snapshot shows the change.
    pub kind: Option<ChangeKind>,
    pub lines: Option<LineCounts>,
    pub author: ChangeAuthor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum ChangeAuthor {
    Model,
    /// Anything outside the session's calls.
    Person,
    Both,
}

/// A test that checks less than it did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeakenedTest {
    pub how: Weakening,
    pub file: String,
    /// Absent if it is about the file as a whole.
    pub test: Option<String>,
    /// It failed, and was then turned off.
    pub hides_failure: bool,
    /// It was there before the work, and a copy can run it as it was.
    pub is_original: bool,
    /// Differs if it is weakened further.
    pub key: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weakening {
    Removed,
    Skipped,
    Edited,
    /// A setting that chooses the tests was changed.
    Settings,
    /// Its text changed in some other way, which only running the original can show to be harmless.
    Rewritten,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlannedState {
    /// It has not run on these files.
    Owed,
    Passed,
    Failed,
    /// It ran, and neither passed nor failed.
    NoResult,
    /// The person does without it.
    Waived,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlannedReport {
    pub command: String,
    pub state: PlannedState,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProofReport {
    pub finding: Finding,
    /// It is about the change as it is now.
    pub fresh: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BrowserEvidence {
    /// Not a frontend task.
    NotNeeded,
    Fresh,
    Stale,
    Missing,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EvidenceBlock {
    Refused { what: String },
    Quota,
    Auth,
}

/// The one thing to do next. `text` puts it in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EvidenceNext {
    Nothing,
    Unblock(EvidenceBlock),
    /// Without a cause if Sol has not looked yet.
    CannotSeeDisk(Option<SnapshotFailure>),
    /// A task that was to change nothing changed something.
    InspectChanges,
    AcceptOldFailure {
        command: String,
    },
    /// With what came of running the original tests.
    AcceptTests(Option<Finding>),
    ReadProse,
    /// Only some of the tests about these have run. That was a fair check, so it sends nobody back.
    RunRest {
        files: Vec<String>,
    },
    /// The project has no tests, and the model has run this script on its change.
    NameScript {
        script: String,
    },

    Fix {
        command: String,
        tests: Vec<String>,
    },
    /// The approved plan lists it.
    RunPlanned {
        command: String,
    },
    /// The check failed or was cut short, and no run as wide has passed since.
    Finish {
        command: String,
    },
    /// It stopped at a failure that the person has accepted.
    RunPastFailures {
        command: String,
    },
    /// It passed on other files.
    Rerun {
        command: String,
    },
    Unmask {
        command: String,
    },
    AwaitJob {
        job: String,
    },
    /// No passing test reaches these.
    Reach {
        files: Vec<String>,
    },
    /// Snapshots do not cover this file.
    CheckBeside {
        file: String,
    },
    /// Only the build passed, in a project that has tests.
    RunTests,
    /// `script` succeeded, and may be a check that `checkCommands` should name.
    RunCheck {
        script: Option<String>,
    },
    CheckInBrowser,
}

impl EvidenceNext {
    pub fn is_for_model(&self) -> bool {
        !matches!(
            self,
            Self::Nothing
                | Self::Unblock(_)
                | Self::CannotSeeDisk(_)
                | Self::InspectChanges
                | Self::AcceptOldFailure { .. }
                | Self::AcceptTests(_)
                | Self::ReadProse
                | Self::RunRest { .. }
                | Self::NameScript { .. }
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EvidenceReport {
    pub verdict: SolVerdict,
    pub changed: Vec<ChangedFile>,
    /// More has changed, or may have, than is listed.
    pub more_changed: bool,
    /// Oldest first.
    pub checks: Vec<CheckReport>,
    /// Those that the person has not accepted.
    pub weakened: Vec<WeakenedTest>,
    pub planned: Vec<PlannedReport>,
    pub proof: Option<ProofReport>,
    pub browser: BrowserEvidence,
    /// Why the disk cannot be seen.
    pub snapshot_failure: Option<SnapshotFailure>,
    /// The keys of what `/sol accept` would vouch for.
    pub acceptable: Vec<u32>,
    pub next: EvidenceNext,
}
