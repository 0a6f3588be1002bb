//! How far each of a plan's checks has got.

use super::files::Files;
use super::runs::{Runs, Weighed};
use crate::evidence::command::Command;
use crate::evidence::planned::Planned;
use crate::evidence::{CheckResult, FailureAge, PlannedState};

pub fn state_of(planned: &Planned, files: Files, runs: &Runs) -> PlannedState {
    let line_run = planned.last_run.as_ref().filter(|run| files.keeps_pass(&run.snapshot, run.at));
    // An old failure keeps the verdict FAIL by itself.
    let is_good = |run: &Weighed| {
        run.result == CheckResult::Passed || run.failure.is_some_and(|age| age != FailureAge::New)
    };
    let has_passed = |check: &Command| {
        runs.last(|run| run.fresh && is_good(run) && run.past.run.command.covers(check)).is_some()
    };
    let has_failed = |check: &Command| {
        runs.last(|run| {
            run.fresh && run.failure == Some(FailureAge::New) && run.past.run.command.is_same(check)
        })
        .is_some()
    };
    let line_succeeded = line_run.and_then(|run| run.succeeded).filter(|_| planned.needs_line);
    if planned.checks.iter().all(has_passed) && (!planned.needs_line || line_succeeded == Some(true)) {
        PlannedState::Passed
    } else if files.evidence.accepted.contains(&planned.key) {
        PlannedState::Waived
    } else if line_succeeded == Some(false) || planned.checks.iter().any(has_failed) {
        PlannedState::Failed
    } else if line_run.is_some() {
        PlannedState::NoResult
    } else {
        PlannedState::Owed
    }
}
