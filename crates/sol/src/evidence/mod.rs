//! Whether what happened in a task supports "done": an ordered fold over its finished tool calls.
//!
//! The state is small plain JSON however long the task runs, and holds no output and no credential.
//! Start each task with `Evidence::default()`, feed it with [`Evidence::record`], and ask
//! [`Evidence::report`] at any time.

mod bystanders;
mod ending;
mod jobs;
mod judge;
mod ledger;
mod line;
mod paths;
mod redact;
mod report;
mod script;
mod settle;
mod step;
mod text;
mod tools;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::recovery::FailureKind;

pub use report::{
    BrowserEvidence, CheckReport, CheckResult, EvidenceBlock, EvidenceContext, EvidenceNext, EvidenceReport,
    EvidenceVerdict,
};
pub use tools::is_browser_tool;

/// One finished tool call as the log shows it. Calls nested in Code Mode, and a child agent's, are
/// calls like any other.
#[derive(Clone, Copy, Debug)]
pub struct FinishedCall<'a> {
    pub tool: &'a str,
    /// The parsed arguments.
    pub arguments: &'a Value,
    /// The text blocks of the result, joined.
    pub result: &'a str,
    pub is_error: bool,
    /// The session's directory, so that a file has one name however it is spelled. Empty if unknown.
    pub workspace: &'a str,
}

/// What a call amounted to. Of several things in one command line, a failure counts first, then
/// whatever came last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallMeaning {
    /// It changed files, or ran a script that may have.
    Change,
    PassedCheck,
    FailedCheck,
    /// A check that showed nothing: masked, empty, cut short or still running.
    InconclusiveCheck,
    /// The person or the sandbox refused it.
    Refused,
    Neither,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Evidence {
    /// Orders everything below; 0 means never.
    clock: u32,
    changed_at: u32,
    /// The last change to something other than prose.
    code_changed_at: u32,
    /// The last script of unknown effect that `runs` had no room for.
    forgotten_script_at: u32,
    browsed_at: u32,
    files: Vec<String>,
    /// More files changed than `files` holds.
    more_files: bool,
    /// The latest commands that changed files without naming them, or changed the repository.
    commands: Vec<String>,
    runs: Vec<ledger::Run>,
    /// More checks failed than `runs` holds; only a whole run after this time can show they are mended.
    forgotten_failure_at: u32,
    jobs: Vec<jobs::Job>,
    refusals: Vec<ledger::Refusal>,
    provider: Option<EvidenceBlock>,
    /// Where a persistent shell stands.
    shell_directory: String,
}

impl Evidence {
    /// Folds one call in.
    ///
    /// `check_commands` is the config key of that name. Scripts of unknown effect are remembered
    /// whatever it says, and `report` decides which of them are checks, so naming one later also
    /// counts the runs already made.
    pub fn record(&mut self, call: &FinishedCall, check_commands: &[String]) -> CallMeaning {
        tools::record(self, call, &step::OwnChecks::new(check_commands))
    }

    /// A model request failed with the host's failure `code`. Only quota and auth errors block.
    pub fn provider_failed(&mut self, code: &str) {
        match FailureKind::of(code) {
            FailureKind::Quota => self.provider = Some(EvidenceBlock::Quota),
            FailureKind::Auth => self.provider = Some(EvidenceBlock::Auth),
            _ => {}
        }
    }

    /// A model request succeeded.
    pub fn provider_recovered(&mut self) {
        self.provider = None;
    }

    /// The person wrote again within the task, which answers whatever was refused before.
    pub fn person_replied(&mut self) {
        self.refusals.clear();
    }
}
