//! Background jobs, from their start to the read that shows their end.

use serde::{Deserialize, Serialize};
use tiller_shell::checks::{self, Signs};

use super::ending::{self, Ending, Status};
use super::ledger::{later, push_bounded};
use super::step::{Deed, OwnChecks, Step};
use super::{CallMeaning, CheckResult, Evidence, redact, settle};

const MAX_JOBS: usize = 4;
const MAX_JOB_STEPS: usize = 6;

/// A background job whose end has not been read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub id: String,
    /// Each with the time it is taken to have started.
    pub steps: Vec<(Step, u32)>,
    signs: Signs,
}

impl Evidence {
    pub(super) fn start_job(&mut self, id: &str, mut steps: Vec<Step>, own: &OwnChecks) -> CallMeaning {
        // Ids start again after a restart, and the job that had this one is gone.
        self.abandon_job(id);
        steps.retain(|step| step.deed != Deed::Nothing);
        let results = settle::results(&steps, Ending::of(Status::Running), Signs::default());
        let mut meaning = CallMeaning::Neither;
        let mut timed = Vec::new();
        for (step, result) in steps.into_iter().zip(results) {
            meaning = later(meaning, self.take(&step, result, None, own));
            if result != CheckResult::Watching {
                timed.push((step, self.clock));
            }
        }
        timed.drain(..timed.len().saturating_sub(MAX_JOB_STEPS));
        if !timed.is_empty() {
            let job = Job { id: redact::comparable(id), steps: timed, signs: Signs::default() };
            push_bounded(&mut self.jobs, job, MAX_JOBS);
        }
        meaning
    }

    pub(super) fn read_job(&mut self, id: &str, output: &str, own: &OwnChecks) -> CallMeaning {
        let Some(at) = self.jobs.iter().position(|job| job.id == id) else { return CallMeaning::Neither };
        let ending = ending::of_job(output);
        self.jobs[at].signs = self.jobs[at].signs.and(checks::read_output(output));
        if ending.status == Status::Running {
            return CallMeaning::Neither;
        }
        let job = self.jobs.remove(at);
        let (mut steps, times): (Vec<Step>, Vec<u32>) = job.steps.into_iter().unzip();
        steps.iter_mut().for_each(|step| step.showed_tests = job.signs.tests_ran);
        let results = settle::results(&steps, ending, job.signs);
        // What came before the job's last check was over by then; what follows may have happened just now.
        let last_check = steps.iter().rposition(|step| own.counts_as_check(step)).unwrap_or(0);
        let mut meaning = CallMeaning::Neither;
        for (at, step) in steps.iter().enumerate() {
            if at >= last_check || own.counts_as_check(step) {
                meaning = later(meaning, self.take(step, results[at], Some(times[at]), own));
            }
        }
        if ending.denied { self.refuse_line(&steps) } else { meaning }
    }

    /// The job was stopped on purpose: its checks will have no result, and none is waited for.
    pub(super) fn abandon_job(&mut self, id: &str) {
        let Some(at) = self.jobs.iter().position(|job| job.id == id) else { return };
        let job = self.jobs.remove(at);
        for run in self.runs.iter_mut().filter(|run| run.result == CheckResult::Running) {
            if job.steps.iter().any(|(_, started)| *started == run.started) {
                run.result = CheckResult::Stopped;
            }
        }
    }
}
