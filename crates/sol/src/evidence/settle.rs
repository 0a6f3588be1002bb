//! What one exit status and one output say about each command of a line.

use tiller_shell::checks::{CheckKind, Hollow, Signs, Via};

use super::CheckResult;
use super::ending::{Ending, Status};
use super::step::Step;

/// One result for each step. It means something only for a step that is, or may be named as, a check.
pub fn results(steps: &[Step], ending: Ending, signs: Signs) -> Vec<CheckResult> {
    let checks = steps.iter().filter(|step| step.check().is_some()).count();
    let compiles_or_lints = steps.iter().any(|step| step.check().is_some() && !step.runs_tests());
    // In `build && test`, a test summary shows that the build succeeded.
    let reached = steps.iter().position(|step| step.trusted && step.runs_tests());
    let reached = reached.filter(|_| signs.tests_ran || signs.tests_failed).unwrap_or(0);
    let line = Line { ending, signs, alone: checks <= 1, compiles_or_lints };
    steps.iter().enumerate().map(|(at, step)| line.result(step, at < reached)).collect()
}

/// Drops the rest of `test && more` when the output shows that the tests failed.
pub fn drop_unreached(steps: &mut Vec<Step>, ending: Ending, signs: Signs) {
    if let Some(last) = steps.iter().rposition(Step::runs_tests)
        && signs.tests_failed
        && matches!(ending.status, Status::Exited(1..))
        && steps[last..].iter().all(|step| step.trusted)
        && steps.iter().all(|step| step.trusted || !step.runs_tests())
    {
        steps.truncate(last + 1);
    }
}

struct Line {
    ending: Ending,
    signs: Signs,
    /// It has at most one check, so the output is about that one.
    alone: bool,
    compiles_or_lints: bool,
}

impl Line {
    fn result(&self, step: &Step, got_past: bool) -> CheckResult {
        let signs = self.signs;
        let (via, hollow) = step.check().map_or((Via::Script, None), |check| (check.via, check.hollow));
        let tests = step.kind().is_none_or(CheckKind::runs_tests);
        let shows_failure = if tests {
            signs.tests_failed || (signs.errors && !signs.tests_ran && !self.compiles_or_lints)
        } else {
            signs.errors
        };
        let filtered =
            step.stands_for.as_ref().or(step.check()).is_some_and(|check| !check.scope.filters.is_empty());
        let empty = tests && (signs.ran_no_tests() || (filtered && signs.only_files_passed));
        let code = match (hollow, self.ending.status) {
            (Some(Hollow::RunsNothing), _) => return CheckResult::NoTests,
            (Some(Hollow::Watches), _) => return CheckResult::Watching,
            (_, Status::Running) => return CheckResult::Running,
            _ if self.ending.denied && self.ending.status != Status::Exited(0) => {
                return CheckResult::Unfinished;
            }
            (_, Status::CutShort) if tests && signs.tests_failed => return CheckResult::Failed,
            (_, Status::CutShort) => return CheckResult::Unfinished,
            (_, Status::Exited(code)) if step.trusted => code,
            _ if self.alone && signs.no_such_script => return CheckResult::NoSuchScript,
            _ if shows_failure => return CheckResult::Failed,
            _ if empty => return CheckResult::NoTests,
            _ => return CheckResult::Masked,
        };
        if code == 0 {
            // A project's script can swallow its runner's status, and a runner's configuration its own.
            let direct = via == Via::Runner || step.stands_for.is_some();
            let doubted = !direct || hollow.is_some() || (self.alone && signs.ends_failing);
            let swallowed = doubted && tests && signs.tests_failed;
            return match hollow {
                _ if swallowed => CheckResult::Failed,
                _ if empty => CheckResult::NoTests,
                Some(_) => CheckResult::Masked,
                None if via == Via::File && !signs.tests_ran => CheckResult::Unproven,
                None => CheckResult::Passed,
            };
        }
        let quiet = self.alone && !signs.tests_ran && !signs.tests_failed;
        let pytest_found_none = code == 5 && step.check().is_some_and(|check| check.runner == "pytest");
        if got_past && !tests {
            if hollow.is_some() { CheckResult::Masked } else { CheckResult::Passed }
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
