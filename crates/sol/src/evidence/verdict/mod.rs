//! The rules of the verdict.

mod copies;
mod files;
mod own_runs;
mod planned;
mod reach;
mod runs;
mod suite;
mod suite_line;
mod weakened;

use tiller_shell::checks::CheckKind;
use tiller_workspace::Snapshot;

pub(super) use self::files::Files;
use self::files::Work;
pub use self::own_runs::OwnRun;
use self::runs::{Runs, Weighed};
use super::copy_check::{CopyCheckPurpose, Finding, SolCopyCheck};
use super::planned::Planned;
use super::state::{Evidence, PastRun};
use super::{
    BrowserEvidence, CheckResult, EvidenceContext, EvidenceNext, EvidenceReport, FailureAge, PlannedReport,
    PlannedState, ProofReport, SolVerdict, WeakenedTest, redact,
};

impl Evidence {
    pub fn report(&self, context: EvidenceContext) -> EvidenceReport {
        let judge = Judge::new(Files::new(self, false), context);
        let (verdict, next) = judge.decide();
        let (changed, more_changed) = judge.files.listed();
        EvidenceReport {
            verdict,
            changed,
            more_changed,
            checks: judge.runs.listed(),
            planned: (judge.planned.iter())
                .map(|&(planned, state)| PlannedReport { command: redact::path(&planned.line), state })
                .collect(),
            proof: judge.proof_report(),
            browser: judge.browser(),
            snapshot_failure: match self.disk.now() {
                Some(Snapshot::Failed { why }) => Some(why.clone()),
                _ => None,
            },
            acceptable: judge.acceptable(&next),
            weakened: judge.weakened,
            next,
        }
    }

    /// What the model has left undone. The person's own edits are no part of that.
    pub fn owed_by_model(&self, context: EvidenceContext) -> Option<(SolVerdict, EvidenceNext)> {
        let owed = |models_only| {
            Some(Judge::new(Files::new(self, models_only), context).decide())
                .filter(|(_, next)| next.is_for_model())
        };
        let (verdict, _) = owed(false)?;
        owed(true).map(|(_, next)| (verdict, next))
    }

    pub fn next_own_run(&self, context: EvidenceContext, done: &[u32]) -> Option<OwnRun> {
        // As the model would not be sent back for the person's edits, nothing is run for them.
        let models = Judge::new(Files::new(self, true), context);
        models
            .next_own_run(done)
            .and_then(|_| Judge::new(Files::new(self, false), context).next_own_run(done))
    }

    /// The copy check of the original tests, unless a failure or a block makes it pointless.
    pub fn owed_copy_check(&self, context: EvidenceContext) -> Option<SolCopyCheck> {
        let judge = Judge::new(Files::new(self, false), context);
        let is_pointless = matches!(judge.decide().1, EvidenceNext::Fix { .. } | EvidenceNext::Unblock(_));
        let is_owed =
            judge.doubts_original_tests() && judge.files.finding(CopyCheckPurpose::OriginalTests).is_none();
        (is_owed && !is_pointless).then(|| judge.copy_check(CopyCheckPurpose::OriginalTests, false))?
    }

    /// What `/sol prove` makes: the proof, and the original tests if those have no result. Nothing, if the disk
    /// cannot be seen.
    pub fn asked_copy_checks(&self, context: EvidenceContext) -> Vec<SolCopyCheck> {
        let judge = Judge::new(Files::new(self, false), context);
        let lacks_result = !matches!(
            judge.files.finding(CopyCheckPurpose::OriginalTests),
            Some(Finding::OriginalsFail { .. })
        );
        let originals =
            (judge.doubts_original_tests() && lacks_result).then_some(CopyCheckPurpose::OriginalTests);
        [CopyCheckPurpose::Proof]
            .into_iter()
            .chain(originals)
            .filter_map(|purpose| judge.copy_check(purpose, true))
            .collect()
    }

    /// The snapshot on which open work has just passed.
    pub fn newly_passed(&self, context: EvidenceContext) -> Option<String> {
        let closed_at = self.base.as_ref().map_or(0, |base| base.at);
        let is_new_check =
            |past: &PastRun| past.at > closed_at && self.own.counts_as_check(&past.run.command);
        // Most calls end here, with no need to read the disk.
        if !self.runs.iter().any(is_new_check) && self.accepted.is_empty() {
            return None;
        }
        let judge = Judge::new(Files::new(self, false), context);
        let passed = judge.work.is_open() && judge.decide().0 == SolVerdict::Pass;
        judge.files.now.filter(|_| passed).map(str::to_owned)
    }

    /// The snapshots between which the listed files changed.
    pub fn listed_span(&self) -> Option<(&str, &str)> {
        let files = Files::new(self, false);
        files.listed_from().zip(files.now)
    }
}

struct Judge<'a> {
    context: EvidenceContext,
    files: Files<'a>,
    work: Work<'a>,
    runs: Runs<'a>,
    weakened: Vec<WeakenedTest>,
    /// The files whose changed tests the person has accepted.
    accepted_tests: Vec<String>,
    planned: Vec<(&'a Planned, PlannedState)>,
}

impl<'a> Judge<'a> {
    fn new(files: Files<'a>, context: EvidenceContext) -> Self {
        let work = files.open_work();
        let found = if work.is_open() { weakened::find(files, context.runs_checks) } else { Vec::new() };
        let (accepted, weakened): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|test| files.evidence.accepted.contains(&test.key));
        let accepted_tests = accepted.into_iter().map(|test| test.file).collect();
        let runs = Runs::weigh(files);
        let planned =
            files.evidence.planned.iter().map(|it| (it, planned::state_of(it, files, &runs))).collect();
        Self { context, files, runs, work, weakened, accepted_tests, planned }
    }

    /// The first of the plan's checks that holds back the work in one of these ways.
    fn planned_in(&self, states: &[PlannedState]) -> Option<String> {
        let (planned, _) =
            self.planned.iter().find(|(_, state)| self.work.is_open() && states.contains(state))?;
        Some(redact::path(&planned.line))
    }

    fn proof_report(&self) -> Option<ProofReport> {
        let is_of_this_work = |from: &str| self.files.listed_from() == Some(from);
        let copy_checks = &self.files.evidence.copy_checks;
        let last = copy_checks.iter().rfind(|copy_check| {
            copy_check.purpose == CopyCheckPurpose::Proof && is_of_this_work(&copy_check.from)
        })?;
        let fresh = self.files.finding(CopyCheckPurpose::Proof);
        Some(ProofReport { finding: fresh.unwrap_or(&last.finding).clone(), fresh: fresh.is_some() })
    }

    fn decide(&self) -> (SolVerdict, EvidenceNext) {
        use SolVerdict::*;
        if let Some(block) = self.files.evidence.block(self.context.read_only) {
            return (Blocked, EvidenceNext::Unblock(block));
        }
        if self.context.broke_ban && (self.work.is_open() || self.work.has_prose) {
            return (Fail, EvidenceNext::InspectChanges);
        }
        if let Some(run) = self.runs.last(|run| run.fresh && run.failure == Some(FailureAge::New)) {
            return (Fail, EvidenceNext::Fix { command: run.command(), tests: run.failing_tests() });
        }
        if let Some(command) = self.planned_in(&[PlannedState::Failed]) {
            return (Fail, EvidenceNext::Fix { command, tests: Vec::new() });
        }
        let next = self.missing();
        let is_worked_on = self.work.is_open();
        let stands = |run: &Weighed| run.fresh || (is_worked_on && next.is_none());
        match (self.runs.last(|run| run.failure == Some(FailureAge::Old) && stands(run)), next) {
            (Some(old), next) => {
                (Fail, next.unwrap_or(EvidenceNext::AcceptOldFailure { command: old.command() }))
            }
            (None, Some(next)) => (Incomplete, next),
            (None, None) if is_worked_on || self.work.follows_pass => (Pass, EvidenceNext::Nothing),
            (None, None) => (Unchanged, EvidenceNext::Nothing),
        }
    }

    /// What stands between the files and PASS, apart from fresh and old failures.
    fn missing(&self) -> Option<EvidenceNext> {
        if !self.work.is_open() {
            let is_recent = |run: &Weighed| run.fresh && self.work.follows_pass;
            return self.awaited(is_recent).or_else(|| self.unfinished(is_recent));
        }
        if self.files.now.is_none() {
            return Some(EvidenceNext::CannotSeeDisk(match self.files.evidence.disk.now() {
                Some(Snapshot::Failed { why }) => Some(why.clone()),
                _ => None,
            }));
        }
        let looked = matches!(self.browser(), BrowserEvidence::NotNeeded | BrowserEvidence::Fresh);
        let originals = || self.files.finding(CopyCheckPurpose::OriginalTests).cloned();
        let owed = || self.planned_in(&[PlannedState::Owed, PlannedState::NoResult]);
        self.changing_job()
            .or_else(|| self.awaited(|_| true))
            .or_else(|| self.unfinished(|_| true))
            .or_else(|| Some(EvidenceNext::RunPlanned { command: owed()? }))
            .or_else(|| {
                Some(EvidenceNext::CheckBeside { file: self.work.outside.first()?.write.path.clone() })
            })
            .or_else(|| self.unproven())
            .or_else(|| (!looked && self.context.has_browser_tool).then_some(EvidenceNext::CheckInBrowser))
            .or_else(|| (!self.weakened.is_empty()).then(|| EvidenceNext::AcceptTests(originals())))
    }

    fn changing_job(&self) -> Option<EvidenceNext> {
        let job = self.files.evidence.live.jobs.iter().find(|job| job.is_known_to_change())?;
        Some(EvidenceNext::AwaitJob { job: job.id.clone() })
    }

    fn awaited(&self, counts: impl Fn(&Weighed) -> bool) -> Option<EvidenceNext> {
        let run =
            self.runs.last(|run| run.holds_back && run.result == CheckResult::Running && counts(run))?;
        Some(EvidenceNext::AwaitJob { job: run.past.run.job.clone()? })
    }

    fn unfinished(&self, counts: impl Fn(&Weighed) -> bool) -> Option<EvidenceNext> {
        let held = self.runs.last(|run| run.holds_back && counts(run))?;
        let command = held.command();
        // Having run it again through a pipe, the model needs to hear why that did not count.
        Some(match self.runs.last(|run| run.fresh && run.is_hidden() && run.command() == command) {
            Some(_) => EvidenceNext::Unmask { command },
            None => EvidenceNext::Finish { command },
        })
    }

    /// What to run, if the checks that pass do not answer for the work.
    fn unproven(&self) -> Option<EvidenceNext> {
        let (work, runs) = (&self.work, &self.runs);
        let proofs: Vec<&Weighed> = runs.all().filter(|run| run.proves).collect();
        if work.files.is_empty() && !work.is_unknown {
            let is_vouched_for =
                work.checked_outside || self.files.evidence.accepted.contains(&self.files.prose_key());
            return (proofs.is_empty() && !is_vouched_for).then_some(EvidenceNext::ReadProse);
        }
        let suite = self.files.suite()?;
        let gap = reach::gap(suite, work, &proofs)?;
        if gap.unreached.is_empty() && !gap.reached_in_part.is_empty() {
            return Some(EvidenceNext::RunRest { files: gap.reached_in_part });
        }
        let of_tests = |run: &Weighed| run.kind.runs_tests();
        let would_do = |run: &Weighed| of_tests(run) || (run.kind == CheckKind::Build && !suite.has_tests());
        let stale_pass = runs.last(|run| !run.fresh && run.result == CheckResult::Passed && would_do(run));
        Some(if let Some(run) = runs.last(|run| run.fresh && run.is_hidden() && would_do(run)) {
            EvidenceNext::Unmask { command: run.command() }
        } else if proofs.iter().any(|run| of_tests(run)) {
            EvidenceNext::Reach { files: gap.unreached }
        } else if let Some(run) =
            runs.last(|run| run.fresh && run.failure == Some(FailureAge::Accepted) && of_tests(run))
        {
            EvidenceNext::RunPastFailures { command: run.command() }
        } else if let Some(run) = stale_pass {
            EvidenceNext::Rerun { command: run.command() }
        } else if !proofs.is_empty() {
            EvidenceNext::RunTests
        } else {
            match runs.last_good_script() {
                Some(script) if !suite.has_tests() => EvidenceNext::NameScript { script },
                script => EvidenceNext::RunCheck { script },
            }
        })
    }

    fn browser(&self) -> BrowserEvidence {
        let drove = |run: &&Weighed| {
            run.kind == CheckKind::Browser && matches!(run.result, CheckResult::Passed | CheckResult::Failed)
        };
        let by_tool =
            self.files.evidence.browsed.as_ref().map(|(snapshot, at)| self.files.keeps_pass(snapshot, *at));
        match self.runs.all().filter(drove).map(|run| run.fresh).chain(by_tool).max() {
            _ if !self.context.frontend || !(self.work.is_open() || self.work.follows_pass) => {
                BrowserEvidence::NotNeeded
            }
            None => BrowserEvidence::Missing,
            Some(true) => BrowserEvidence::Fresh,
            Some(false) => BrowserEvidence::Stale,
        }
    }

    fn acceptable(&self, next: &EvidenceNext) -> Vec<u32> {
        let matters =
            |run: &&Weighed| run.failure == Some(FailureAge::Old) && (run.fresh || self.work.is_open());
        let old = self.runs.all().filter(matters).flat_map(|run| run.failure_keys.iter().copied());
        let prose = (*next == EvidenceNext::ReadProse).then(|| self.files.prose_key());
        let outside = self.work.outside.iter().map(|file| file.key());
        // A plan may list a command that cannot work. A test that fails is not waived, though.
        let is_stuck = |(planned, state): &&(&Planned, PlannedState)| match state {
            PlannedState::NoResult => true,
            PlannedState::Failed => planned.needs_line,
            PlannedState::Owed => self.work.is_open() && (planned.may_not_end() || !self.context.runs_checks),
            PlannedState::Passed | PlannedState::Waived => false,
        };
        let planned = self.planned.iter().filter(is_stuck).map(|(planned, _)| planned.key);
        old.chain(self.weakened.iter().map(|test| test.key))
            .chain(outside)
            .chain(planned)
            .chain(prose)
            .collect()
    }
}
