//! What each run of a check is worth now.

use tiller_shell::checks::{CheckKind, FailedTest, Via};

use super::files::Files;
use super::suite::{Selected, Suite};
use crate::evidence::command::Command;
use crate::evidence::run::{RanOn, Run, key_of, name_of};
use crate::evidence::state::PastRun;
use crate::evidence::{CheckReport, CheckResult, FailureAge, redact};
use crate::project::paths;

pub struct Weighed<'a> {
    pub past: &'a PastRun,
    pub kind: CheckKind,
    pub result: CheckResult,
    pub fresh: bool,
    /// A later pass has made up for it.
    cleared: bool,
    /// Of a failure that still stands.
    pub failure: Option<FailureAge>,
    pub failure_keys: Vec<u32>,
    /// It has to be run again, whatever else passes.
    pub holds_back: bool,
    /// It shows that the files work, as far as it reaches.
    pub proves: bool,
    /// It is in `checkCommands`.
    pub is_named: bool,
}

impl Weighed<'_> {
    pub fn command(&self) -> String {
        self.past.run.command.runnable()
    }

    pub fn failing_tests(&self) -> Vec<String> {
        self.past.run.failures.tests.iter().map(name_of).collect()
    }

    pub fn is_hidden(&self) -> bool {
        matches!(self.result, CheckResult::Masked | CheckResult::Unknown)
    }
}

pub struct Runs<'a> {
    files: Files<'a>,
    /// Oldest first.
    checks: Vec<Weighed<'a>>,
}

impl<'a> Runs<'a> {
    pub fn weigh(files: Files<'a>) -> Self {
        let evidence = files.evidence;
        // What fails in a copy that the model made for comparison says nothing of these files.
        let is_relevant = |command: &Command| {
            let folder = command.folder(&evidence.workspace);
            !is_elsewhere(files, command)
                || folder == redact::HIDDEN
                || evidence.outside.iter().any(|file| paths::holds(&folder, &file.write.path))
        };
        let checks = evidence
            .runs
            .iter()
            .filter(|past| evidence.own.counts_as_check(&past.run.command) && is_relevant(&past.run.command));
        let mut runs = Self { files, checks: checks.map(|past| alone(files, past)).collect() };
        for at in 0..runs.checks.len() {
            if runs.checks[at].result.holds_back() {
                runs.weigh_unpassed(at);
            }
        }
        runs
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Weighed<'a>> {
        self.checks.iter()
    }

    pub fn last(&self, wanted: impl Fn(&Weighed) -> bool) -> Option<&Weighed<'a>> {
        self.all().rfind(|run| wanted(run))
    }

    /// The last script that is not known as a check, if it succeeded on these files.
    pub fn last_good_script(&self) -> Option<String> {
        let evidence = self.files.evidence;
        let script = evidence.runs.iter().rfind(|past| !evidence.own.counts_as_check(&past.run.command))?;
        let weighed = alone(self.files, script);
        (weighed.fresh && weighed.result == CheckResult::Passed).then(|| weighed.command())
    }

    fn weigh_unpassed(&mut self, at: usize) {
        let (evidence, unpassed) = (self.files.evidence, &self.checks[at]);
        let (past, run) = (unpassed.past, &unpassed.past.run);
        let is_news = |later: &&Weighed| {
            let passed = later.result == CheckResult::Passed && !later.past.run.ran_on.is_midway();
            // A run that names all its failures shows that its other tests pass.
            let is_whole_result = passed || (later.fresh && later.past.run.failures.ran_everything());
            is_whole_result && (later.fresh || !(unpassed.fresh || later.past.before_change))
        };
        let later: Vec<&Weighed> = self.checks[at + 1..].iter().filter(is_news).collect();
        let is_mended = |test: &&FailedTest| {
            let ran_it = |later: &&Weighed| {
                let selected =
                    self.files.suite().and_then(|suite| Selected::by(suite, &later.past.run.command));
                has_options_of(&later.past.run, run)
                    && selected.is_some_and(|selected| selected.includes(test))
            };
            !unpassed.fresh && later.iter().any(ran_it)
        };
        let is_old = |key: &u32| evidence.old_failures.iter().any(|old| old.key == *key);
        let failures = &run.failures;
        let names: Vec<u32> = failures.tests.iter().map(key_of).collect();
        // Of a list that was cut, only the end is known to be old.
        let is_cut = !failures.is_complete
            && !is_old(&failures.digest)
            && !names.is_empty()
            && names.iter().all(is_old);
        let keys: Vec<u32> = match () {
            _ if failures.is_complete => {
                failures.tests.iter().filter(|test| !is_mended(test)).map(key_of).collect()
            }
            _ if is_cut => names,
            _ => vec![failures.digest],
        };
        let is_closed = evidence.base.as_ref().is_some_and(|base| base.passed && past.at < base.at);
        let cleared = keys.is_empty()
            || later.iter().any(|later| stands_in_for(later, unpassed))
            || (is_closed && !(unpassed.fresh && unpassed.result == CheckResult::Failed));
        let stands = !cleared && !run.ran_on.is_midway();
        let age = |key: &u32| match is_old(key) {
            true if evidence.accepted.contains(key) => FailureAge::Accepted,
            true => FailureAge::Old,
            false => FailureAge::New,
        };
        let failure = keys.iter().map(age).max().filter(|_| stands && unpassed.result == CheckResult::Failed);
        let holds_back = match unpassed.result {
            CheckResult::Failed => failure == Some(FailureAge::New),
            // A linter that is not installed is no reason to doubt the tests.
            CheckResult::NotStarted => stands && unpassed.kind.shows_it_works() && !past.before_change,
            _ => stands && (unpassed.fresh || !past.before_change),
        };
        let fails_no_worse = match failure {
            Some(FailureAge::Old) => true,
            Some(FailureAge::Accepted) => failures.ran_tests && !failures.stopped_early && !is_cut,
            _ => false,
        };
        let proves = unpassed.fresh
            && unpassed.kind.shows_it_works()
            && fails_no_worse
            && !is_elsewhere(self.files, &run.command);
        let unpassed = &mut self.checks[at];
        (unpassed.cleared, unpassed.failure, unpassed.failure_keys) = (cleared, failure, keys);
        (unpassed.holds_back, unpassed.proves) = (holds_back, proves);
    }

    /// One run of each command: the last on these files, or else the last.
    pub fn listed(&self) -> Vec<CheckReport> {
        let is_shown = |run: &Weighed| {
            let matters = run.fresh || run.holds_back || run.failure.is_some();
            !run.cleared && (matters || run.past.at > self.files.evidence.listed_at)
        };
        let is_best = |run: &&Weighed| {
            let same = self
                .all()
                .filter(|other| is_shown(other) && other.past.run.command.is_same(&run.past.run.command));
            same.max_by_key(|other| {
                (other.fresh, other.holds_back || other.proves || other.failure.is_some(), other.past.at)
            })
            .is_some_and(|best| best.past.at == run.past.at)
        };
        let report = |run: &Weighed| CheckReport {
            command: run.command(),
            kind: run.kind,
            result: run.result,
            fresh: run.fresh,
            partial: run.kind.runs_tests()
                && !run.is_named
                && (self.files.suite().and_then(|suite| Selected::by(suite, &run.past.run.command)))
                    .is_some_and(|selected| !selected.is_whole_suite()),
            age: run.failure,
            failing_tests: run.failing_tests(),
            counts: run.past.run.counts,
            time: run.past.time as u64,
        };
        let listed: Vec<CheckReport> = self.all().filter(is_best).map(report).collect();
        let last_pass = self.last(|run| run.result == CheckResult::Passed && run.kind.shows_it_works());
        if listed.is_empty() { last_pass.map(report).into_iter().collect() } else { listed }
    }
}

/// Whether it ran in a folder of which the snapshot holds nothing: another checkout, or an ignored one.
fn is_elsewhere(files: Files, command: &Command) -> bool {
    let folder = command.folder(&files.evidence.workspace);
    let is_empty = |suite: Suite| paths::is_absolute(&folder) || !suite.has_files_in(&folder);
    !folder.is_empty() && files.suite().is_some_and(is_empty)
}

/// Weighs a run without regard to later ones.
fn alone<'a>(files: Files<'a>, past: &'a PastRun) -> Weighed<'a> {
    let (evidence, run) = (files.evidence, &past.run);
    let is_named = evidence.own.names(&run.command);
    let kind =
        run.command.kind().filter(|kind| !is_named || kind.shows_it_works()).unwrap_or(CheckKind::Test);
    let result = match run.result {
        CheckResult::Unproven if is_named => CheckResult::Passed,
        // Jobs end with the process that started them.
        CheckResult::Running if !evidence.live.jobs.iter().any(|job| run.job.as_ref() == Some(&job.id)) => {
            CheckResult::Unfinished
        }
        result => result,
    };
    let fresh = match &run.ran_on {
        RanOn::Snapshot(id) if result == CheckResult::Passed => files.keeps_pass(id, past.at),
        RanOn::Snapshot(id) => files.keeps_failure(id, past.at),
        RanOn::Unseen => {
            result == CheckResult::Failed
                && evidence.by_model.last_at.max(evidence.by_person.last_at) < past.at
        }
        RanOn::Midway | RanOn::Stashed => false,
    };
    let proves =
        fresh && result == CheckResult::Passed && kind.shows_it_works() && !is_elsewhere(files, &run.command);
    let (cleared, holds_back) = (false, false);
    Weighed {
        past,
        kind,
        result,
        fresh,
        cleared,
        failure: None,
        failure_keys: Vec::new(),
        holds_back,
        proves,
        is_named,
    }
}

fn stands_in_for(later: &Weighed, unpassed: &Weighed) -> bool {
    let (good, bad) = (&later.past.run, &unpassed.past.run);
    let is_whole = good.command.check.as_ref().is_none_or(|check| check.scope.is_whole());
    // The model guessed at the runner, and then found the project's own.
    let was_wrong_runner =
        good.command.check.as_ref().zip(bad.command.check.as_ref()).is_some_and(|(good, bad)| {
            bad.via == Via::Runner && good.runner != bad.runner && good.ecosystem == bad.ecosystem
        }) && unpassed.kind.runs_tests()
            && unpassed.result == CheckResult::Failed
            && bad.failures.tests.is_empty()
            && !bad.failures.ran_tests
            && good.command.directory == bad.command.directory
            && is_whole;
    good.command.covers(&bad.command)
        || (later.kind == unpassed.kind && (unpassed.result == CheckResult::NotStarted || was_wrong_runner))
}

/// A test that fails under `-race` has to pass under it.
fn has_options_of(later: &Run, earlier: &Run) -> bool {
    let extras =
        |run: &Run| run.command.check.as_ref().map(|check| check.scope.extras.clone()).unwrap_or_default();
    extras(earlier).iter().all(|extra| extras(later).contains(extra))
}
