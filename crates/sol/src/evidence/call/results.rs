//! What one exit status and one output say about each command of a line.

use tiller_shell::checks::{self, CheckKind, EVERY_PACKAGE, Inconclusive, Shown, Signs, Via};

use super::line::Step;
use super::{CallStatus, OutputCut};
use crate::evidence::CheckResult;

/// One result for each step. It means something only for a step that is, or may be named as, a check.
/// `has_ended`: the line is over even if its status is unknown.
pub fn results(
    steps: &[Step],
    status: CallStatus,
    denied: bool,
    output: &str,
    has_ended: bool,
) -> Vec<CheckResult> {
    let is_check = |step: &&Step| step.command.check.is_some();
    let signs = if steps.iter().any(Step::is_run) { checks::read_output(output) } else { Signs::default() };
    let status = match status {
        // `timeout` reports 124, and a shell reports SIGINT, SIGKILL and SIGTERM as 128 plus the signal.
        CallStatus::Exited { code: 124 | 130 | 137 | 143 } => CallStatus::CutShort,
        status => status,
    };
    // In `build && test`, a test summary shows that the build succeeded.
    let reached = steps.iter().position(|step| step.trusted && step.command.runs_tests());
    let reached = reached.filter(|_| signs.tests_ran || signs.tests_failed).unwrap_or(0);
    let runners = steps.iter().filter(|step| step.command.runs_tests()).flat_map(|step| &step.command.check);
    let runners: Vec<&str> = runners.map(|check| &check.runner[..]).collect();
    let line = Line {
        status,
        denied,
        signs,
        output,
        has_ended: has_ended || matches!(status, CallStatus::Exited { .. }),
        alone: steps.iter().filter(is_check).count() <= 1,
        test_runs: runners.len().max(1),
        has_one_runner: runners.iter().all(|runner| *runner == runners[0]),
        compiles_or_lints: steps.iter().filter(is_check).any(|step| !step.command.runs_tests()),
    };
    let last_trusted = steps.iter().rposition(|step| step.trusted);
    // Reading an output for each of very many commands would cost their product.
    let mut summaries: Vec<(&Shown, usize)> = Vec::new();
    let mut results = Vec::new();
    for (at, step) in steps.iter().enumerate() {
        if step.is_run() && summaries.len() < 4 && !summaries.iter().any(|(shown, _)| **shown == step.shown) {
            summaries.push((&step.shown, checks::passing_summaries(line.output, &step.shown)));
        }
        let summaries = summaries.iter().find(|(shown, _)| **shown == step.shown).map_or(0, |found| found.1);
        results.push(line.result(step, at < reached, Some(at) < last_trusted, summaries));
    }
    results
}

/// Keeps an output that the host cut from being read as whole. Only a runner's own last lines answer for all
/// that came before: a script may have run another suite first.
pub fn allow_for_cut(steps: &mut [Step], cut: OutputCut) {
    for step in steps.iter_mut().filter(|_| cut.start || cut.end) {
        let is_runner = step.command.check.as_ref().is_some_and(|check| check.via == Via::Runner);
        step.shown =
            if is_runner && !cut.end { step.shown.clone().through(&["tail".into()]) } else { Shown::Altered };
    }
}

/// Drops the rest of `test && more` when the output shows that the tests failed.
pub fn drop_unreached(steps: &mut Vec<Step>, status: CallStatus, output: &str) {
    if let Some(last) = steps.iter().rposition(|step| step.command.runs_tests())
        && matches!(status, CallStatus::Exited { code: 1.. })
        && steps[last..].iter().all(|step| step.trusted)
        && steps.iter().all(|step| step.trusted || !step.command.runs_tests())
        && checks::read_output(output).tests_failed
    {
        steps.truncate(last + 1);
    }
}

struct Line<'a> {
    status: CallStatus,
    denied: bool,
    signs: Signs,
    output: &'a str,
    has_ended: bool,
    /// It has at most one check, so the output is about that one.
    alone: bool,
    test_runs: usize,
    /// Summaries are counted for one runner, and say nothing of another.
    has_one_runner: bool,
    compiles_or_lints: bool,
}

impl Line<'_> {
    /// `got_past`: a later command is seen to have run. `shares_status`: the status may be a later command's.
    fn result(&self, step: &Step, got_past: bool, shares_status: bool, summaries: usize) -> CheckResult {
        let (signs, command) = (self.signs, &step.command);
        let (via, inconclusive) =
            command.check.as_ref().map_or((Via::Script, None), |check| (check.via, check.inconclusive));
        let tests = command.kind().is_none_or(CheckKind::runs_tests);
        let shows_failure = if tests {
            signs.tests_failed || (signs.errors && !signs.tests_ran && !self.compiles_or_lints)
        } else {
            signs.errors
        };
        let scope = command.stands_for.as_ref().or(command.check.as_ref()).map(|check| &check.scope);
        let filtered = scope.is_some_and(|scope| !scope.filters.is_empty());
        let empty = tests && (signs.ran_no_tests() || (filtered && signs.only_files_passed));
        // The end of Cargo's output is often about documentation with no tests in it.
        let is_cut_before_tests = step.shown == Shown::End
            && command
                .check
                .as_ref()
                .is_some_and(|check| check.runner == "cargo test" && check.scope.targets.is_empty());
        // npm goes on to the next package after one has failed.
        let is_one_of_many = via == Via::Script
            && scope.is_some_and(|scope| scope.extras.iter().any(|it| it == EVERY_PACKAGE));
        let sums_up_a_pass = tests
            && self.has_ended
            && inconclusive.is_none()
            && summaries >= self.test_runs
            && self.has_one_runner
            && (!empty || is_cut_before_tests)
            && !(is_one_of_many && step.shown != Shown::All);
        let code = match (inconclusive, self.status) {
            (Some(Inconclusive::RunsNothing), _) => return CheckResult::NoTests,
            (Some(Inconclusive::Watches), _) => return CheckResult::Watching,
            (_, CallStatus::Running) => return CheckResult::Running,
            (_, CallStatus::Stopped) => return CheckResult::Stopped,
            (_, CallStatus::Confined) => return CheckResult::Confined,
            (_, status) if self.denied && status != (CallStatus::Exited { code: 0 }) => {
                return CheckResult::Unfinished;
            }
            (_, CallStatus::CutShort) if tests && signs.tests_failed => return CheckResult::Failed,
            (_, CallStatus::CutShort) => return CheckResult::Unfinished,
            (_, CallStatus::Exited { code }) if step.trusted => code,
            _ if self.alone && signs.no_such_script => return CheckResult::NoSuchScript,
            _ if shows_failure => return CheckResult::Failed,
            _ if sums_up_a_pass => return CheckResult::Passed,
            _ if empty => return CheckResult::NoTests,
            (_, CallStatus::Unknown) => return CheckResult::Unknown,
            _ => return CheckResult::Masked,
        };
        if code == 0 {
            // A project's script can swallow its runner's status, and a runner's configuration its own.
            let direct = via == Via::Runner || command.stands_for.is_some();
            let doubted = !direct || inconclusive.is_some() || (self.alone && signs.ends_failing);
            let swallowed = doubted && tests && signs.tests_failed;
            let is_seen_to_run =
                sums_up_a_pass || (signs.tests_ran && self.test_runs == 1 && !step.has_forged_summary);
            return match inconclusive {
                _ if swallowed => CheckResult::Failed,
                _ if empty && !sums_up_a_pass => CheckResult::NoTests,
                Some(_) => CheckResult::Masked,
                // It may have run no test at all.
                None if tests && step.is_silenced && !is_seen_to_run => CheckResult::Masked,
                None if via == Via::File && !signs.tests_ran => CheckResult::Unproven,
                None => CheckResult::Passed,
            };
        }
        let quiet = self.alone && !signs.tests_ran && !signs.tests_failed;
        let pytest_found_none =
            code == 5 && command.check.as_ref().is_some_and(|check| check.runner == "pytest");
        if got_past && !tests {
            if inconclusive.is_some() { CheckResult::Masked } else { CheckResult::Passed }
        } else if shares_status
            && sums_up_a_pass
            && via == Via::Runner
            && step.shown == Shown::All
            && !self.compiles_or_lints
        {
            // `pytest && git commit` with nothing to commit.
            CheckResult::Passed
        } else if quiet && signs.no_such_script {
            CheckResult::NoSuchScript
        } else if quiet
            && (code == 127 || signs.no_such_runner || pytest_found_none || (empty && !signs.errors))
        {
            CheckResult::NotStarted
        } else {
            CheckResult::Failed
        }
    }
}
