//! Background jobs, from their start to the read that shows their end.

use tiller_workspace::Snapshot;

use super::job::Job;
use super::line::Step;
use super::{CallFacts, CallStatus, OutputCut, Span, results};
use crate::evidence::run::Run;
use crate::evidence::state::Evidence;

const MAX_JOBS: usize = 16;

impl Evidence {
    pub(super) fn start_job(&mut self, id: &str, steps: Vec<Step>, before: &Snapshot, facts: &CallFacts) {
        let jobs = &mut self.live.jobs;
        if jobs.len() == MAX_JOBS {
            jobs.remove(0);
        }
        let mut job = Job {
            id: id.into(),
            steps,
            before: before.clone(),
            began: facts.began,
            output: String::new(),
            cut: OutputCut::default(),
            overlapped: false,
            is_followed: false,
            beside_install: false,
            confined: facts.is_confined(),
        };
        job.add_output(facts);
        jobs.push(job);
    }

    /// The job's runs, once it has ended.
    pub(super) fn read_job(&mut self, id: &str, facts: &CallFacts, after: &Snapshot) -> Vec<Run> {
        let Some(at) = self.live.jobs.iter().position(|job| job.id == id) else { return Vec::new() };
        self.live.jobs[at].add_output(facts);
        if matches!(facts.status, CallStatus::Running | CallStatus::NotRun) {
            return Vec::new();
        }
        let Job { mut steps, before, began, output, cut, overlapped, is_followed, beside_install, .. } =
            self.live.jobs.remove(at);
        self.shell_at_top().look_inside_script(&mut steps, &output);
        results::allow_for_cut(&mut steps, cut);
        let span = Span {
            before: &before,
            after,
            began,
            overlapped,
            beside_install: beside_install || self.has_changing_job(),
        };
        let runs = self.runs_of(&steps, span, facts.status, facts.refused, &output, Some(id));
        runs.into_iter().map(|run| Run { is_followed: run.is_followed || is_followed, ..run }).collect()
    }

    pub(super) fn has_changing_job(&self) -> bool {
        self.live.jobs.iter().any(|job| job.may_change(&self.own))
    }

    pub(super) fn shell_at_top(&self) -> super::Shell<'_> {
        super::Shell {
            dialect: Default::default(),
            workspace: &self.workspace,
            directory: "",
            own: &self.own,
        }
    }
}
