//! Background jobs, from their start to the read that shows their end.

use tiller_workspace::Snapshot;

use super::line::Step;
use super::{CallFacts, CallStatus, OutputCut, Span, results};
use crate::evidence::command::OwnChecks;
use crate::evidence::history::Evidence;
use crate::evidence::run::Run;

const MAX_JOBS: usize = 16;
/// Runners sum up at the end.
const KEPT_OUTPUT_BYTES: usize = 128 * 1024;

/// A background job whose end has not been read.
#[derive(Clone, Debug)]
pub struct Job {
    pub id: String,
    pub steps: Vec<Step>,
    before: Snapshot,
    /// Each read gives only what is new.
    output: String,
    cut: OutputCut,
    /// A call has changed files since it began.
    pub overlapped: bool,
    confined: bool,
}

impl Job {
    pub fn has_check(&self, own: &OwnChecks) -> bool {
        self.steps.iter().any(|step| own.counts_as_check(&step.command))
    }

    pub fn may_change(&self, own: &OwnChecks) -> bool {
        !self.confined && self.steps.iter().any(|step| step.may_change(own))
    }

    /// A script of unknown effect is as likely a server, and would be waited for for ever.
    pub fn is_known_to_change(&self) -> bool {
        let last = self.steps.iter().rfind(|step| step.does_anything);
        let starts_services =
            |step: &Step| ["docker", "podman", "kubectl"].iter().any(|it| step.command.text.starts_with(it));
        !self.confined && last.is_some_and(|step| step.is_change && !starts_services(step))
    }

    fn add_output(&mut self, facts: &CallFacts) {
        self.output.push_str(&facts.output);
        let excess = self.output.len().saturating_sub(KEPT_OUTPUT_BYTES);
        let start = (excess..).find(|at| self.output.is_char_boundary(*at)).unwrap_or(0);
        self.output.drain(..start);
        self.cut = OutputCut { start: self.cut.start || facts.cut.start || start > 0, end: facts.cut.end };
    }
}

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
            output: String::new(),
            cut: OutputCut::default(),
            overlapped: false,
            confined: facts.confined,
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
        let Job { mut steps, before, output, cut, overlapped, .. } = self.live.jobs.remove(at);
        self.shell_at_top().look_inside_script(&mut steps, &output);
        results::allow_for_cut(&mut steps, cut);
        let span = Span { before: &before, after, overlapped };
        self.runs_of(&steps, span, facts.status, facts.refused, &output, Some(id))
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
