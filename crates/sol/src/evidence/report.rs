//! The verdict, and the facts it rests on.

use serde::{Deserialize, Serialize};
use tiller_shell::checks::CheckKind;

use super::Evidence;
use super::ledger::Run;
use super::step::{Deed, OwnChecks};

/// What the fold cannot know by itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct EvidenceContext<'a> {
    pub read_only: bool,
    /// The read-only policy was enforced, so a command of unknown effect could not have written.
    pub enforced: bool,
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

impl Evidence {
    pub fn report(&self, context: &EvidenceContext) -> EvidenceReport {
        let own = OwnChecks::new(context.check_commands);
        let (checks, mut scripts): (Vec<&Run>, Vec<&Run>) =
            self.runs.iter().partition(|run| own.counts_as_check(&run.step));
        let mut script_at = scripts.iter().map(|run| run.ended).fold(self.forgotten_script_at, u32::max);
        if context.read_only && context.enforced {
            (scripts, script_at) = (Vec::new(), 0);
        }
        let code_changed_at = self.code_changed_at.max(script_at);
        let last_script = scripts.last().copied().filter(|run| run.ended > self.changed_at);
        let judge = Judge { evidence: self, context, own: &own, checks: &checks, last_script };

        let changed_at = self.changed_at.max(script_at);
        let prose_only = changed_at > 0 && code_changed_at == 0;
        let (verdict, next) = match (&self.provider, self.refusals.last()) {
            (Some(block), _) => blocked(block.clone()),
            _ if context.read_only && (self.changed_at > 0 || !self.commands.is_empty()) => {
                (EvidenceVerdict::Fail, EvidenceNext::InspectChanges)
            }
            _ if context.read_only && script_at > 0 => {
                (EvidenceVerdict::Incomplete, EvidenceNext::InspectChanges)
            }
            _ if context.read_only => (EvidenceVerdict::Pass, EvidenceNext::Nothing),
            (_, Some(refusal)) => blocked(EvidenceBlock::Refused { what: refusal.what.clone() }),
            _ => match judge.verdict(changed_at) {
                (verdict, EvidenceNext::RunCheck) if prose_only => (verdict, EvidenceNext::ReadProse),
                judged => judged,
            },
        };
        let open =
            matches!(verdict, EvidenceVerdict::Fail | EvidenceVerdict::Incomplete) && !context.read_only;
        EvidenceReport {
            verdict,
            changed_files: self.files.clone(),
            more_files: self.more_files,
            changing_commands: self.commands.clone(),
            unknown_commands: scripts.iter().map(|run| run.step.command.clone()).collect(),
            checks: checks.iter().map(|run| judge.describe(run, changed_at)).collect(),
            browser: judge.browser(changed_at),
            prose_only,
            unverified: open
                && code_changed_at > 0
                && judge.verdict(code_changed_at).0 != EvidenceVerdict::Pass,
            next,
        }
    }
}

fn blocked(block: EvidenceBlock) -> (EvidenceVerdict, EvidenceNext) {
    (EvidenceVerdict::Blocked, EvidenceNext::Unblock { block })
}

struct Judge<'a> {
    evidence: &'a Evidence,
    context: &'a EvidenceContext<'a>,
    own: &'a OwnChecks,
    checks: &'a [&'a Run],
    /// A script of unknown effect, if one is the last change.
    last_script: Option<&'a Run>,
}

impl Judge<'_> {
    fn describe(&self, run: &Run, changed_at: u32) -> CheckReport {
        let named = self.own.names(&run.step);
        let kind = run.step.check().map(|check| check.kind).filter(|kind| !named || kind.shows_it_works());
        CheckReport {
            command: run.step.command.clone(),
            directory: run.step.directory.clone(),
            kind: kind.unwrap_or(CheckKind::Test),
            result: if named && run.result == CheckResult::Unproven {
                CheckResult::Passed
            } else {
                run.result
            },
            fresh: run.started > changed_at,
        }
    }

    fn browser(&self, changed_at: u32) -> BrowserEvidence {
        let drove_browser = |run: &&&Run| {
            matches!(run.result, CheckResult::Passed | CheckResult::Failed)
                && run.step.check().is_some_and(|check| check.kind == CheckKind::Browser)
        };
        match self
            .checks
            .iter()
            .filter(drove_browser)
            .map(|run| run.started)
            .fold(self.evidence.browsed_at, u32::max)
        {
            _ if !self.context.frontend => BrowserEvidence::NotNeeded,
            0 => BrowserEvidence::Missing,
            at if at > changed_at => BrowserEvidence::Fresh,
            _ => BrowserEvidence::Stale,
        }
    }

    /// The verdict of a task that may write, had its last change been at `changed_at`.
    fn verdict(&self, changed_at: u32) -> (EvidenceVerdict, EvidenceNext) {
        let checks: Vec<CheckReport> = self.checks.iter().map(|run| self.describe(run, changed_at)).collect();
        let last = |wanted: &dyn Fn(&CheckReport) -> bool| {
            checks.iter().rfind(|check| wanted(check)).map(CheckReport::place)
        };
        if let Some(command) = last(&|check| check.fresh && check.result == CheckResult::Failed) {
            return (EvidenceVerdict::Fail, EvidenceNext::Fix { command });
        }
        // A job of unknown effect is as likely a server, and would be waited for for ever.
        let awaited = self.evidence.jobs.iter().find(|job| {
            job.steps.iter().any(|(step, started)| {
                matches!(step.deed, Deed::Change { .. })
                    || self
                        .checks
                        .iter()
                        .any(|run| run.started == *started && run.result == CheckResult::Running)
            })
        });
        // A linter that is not installed is no reason to doubt the tests.
        let holds = |check: &CheckReport| {
            check.result.holds_back()
                && (check.result != CheckResult::NotStarted || check.kind.shows_it_works())
        };
        let proof = |check: &CheckReport| check.kind.shows_it_works() && check.result == CheckResult::Passed;
        let next = if let Some(job) = awaited {
            EvidenceNext::AwaitJob { job: job.id.clone() }
        } else if let Some(command) = last(&holds) {
            EvidenceNext::Settle { command }
        } else if self.evidence.forgotten_failure_at > 0 {
            EvidenceNext::RunCheck
        } else if last(&|check| check.fresh && proof(check)).is_some() {
            let looked =
                matches!(self.browser(changed_at), BrowserEvidence::NotNeeded | BrowserEvidence::Fresh);
            if looked || !self.context.has_browser_tool {
                return (EvidenceVerdict::Pass, EvidenceNext::Nothing);
            }
            EvidenceNext::CheckInBrowser
        } else if let Some(command) =
            last(&|c| c.fresh && c.kind.shows_it_works() && c.result == CheckResult::Masked)
        {
            EvidenceNext::Unmask { command }
        } else {
            match (last(&proof), self.last_script) {
                (Some(command), Some(script)) => {
                    EvidenceNext::RerunAfter { command, script: script.step.command.clone() }
                }
                (Some(command), None) => EvidenceNext::Rerun { command },
                (None, Some(script)) if script.result == CheckResult::Passed => {
                    EvidenceNext::RunOrName { script: script.step.command.clone() }
                }
                (None, _) => EvidenceNext::RunCheck,
            }
        };
        (EvidenceVerdict::Incomplete, next)
    }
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
