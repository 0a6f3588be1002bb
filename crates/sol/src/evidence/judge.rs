//! The rules of the verdict.

use tiller_shell::checks::CheckKind;

use super::ledger::Run;
use super::step::{Deed, OwnChecks};
use super::{
    BrowserEvidence, CheckReport, CheckResult, Evidence, EvidenceBlock, EvidenceContext, EvidenceNext,
    EvidenceReport, EvidenceVerdict,
};

impl Evidence {
    pub fn report(&self, context: &EvidenceContext) -> EvidenceReport {
        let own = OwnChecks::new(context.check_commands);
        let (checks, scripts): (Vec<&Run>, Vec<&Run>) =
            self.runs.iter().partition(|run| own.counts_as_check(&run.step));
        let script_at = scripts.iter().map(|run| run.ended).fold(self.forgotten_script_at, u32::max);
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
        let kind = run.step.kind().filter(|kind| !named || kind.shows_it_works());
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
                && run.step.kind() == Some(CheckKind::Browser)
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
        // A build does not answer for tests whose status and summary were both hidden.
        let unseen = (self.checks.iter().zip(&checks))
            .rfind(|(run, check)| {
                check.fresh
                    && check.kind.runs_tests()
                    && check.result == CheckResult::Masked
                    && !run.step.showed_tests
            })
            .filter(|_| last(&|check| check.fresh && check.kind.runs_tests() && proof(check)).is_none());
        let next = if let Some(job) = awaited {
            EvidenceNext::AwaitJob { job: job.id.clone() }
        } else if let Some(command) = last(&holds) {
            // Having run it again through a pipe, the model needs to hear why that did not count.
            match last(&|check| {
                check.result == CheckResult::Masked && check.fresh && check.place() == command
            }) {
                Some(command) => EvidenceNext::Unmask { command },
                None => EvidenceNext::Settle { command },
            }
        } else if self.evidence.forgotten_failure_at > 0 {
            EvidenceNext::RunCheck
        } else if let Some((_, check)) = unseen {
            EvidenceNext::Unmask { command: check.place() }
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
