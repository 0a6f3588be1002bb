//! A background job whose end has not been read.

use tiller_workspace::Snapshot;

use super::facts::{CallFacts, OutputCut};
use super::line::Step;
use crate::evidence::command::OwnChecks;

/// Runners sum up at the end.
const KEPT_OUTPUT_BYTES: usize = 128 * 1024;

#[derive(Clone, Debug)]
pub struct Job {
    pub id: String,
    pub steps: Vec<Step>,
    pub(super) before: Snapshot,
    pub(super) began: f64,
    /// Each read gives only what is new.
    pub(super) output: String,
    pub(super) cut: OutputCut,
    /// A call has changed files since it began.
    pub overlapped: bool,
    /// Another call has changed code since it began, perhaps where no snapshot looks.
    pub is_followed: bool,
    /// Another call may have installed packages since it began.
    pub beside_install: bool,
    pub(super) confined: bool,
}

impl Job {
    pub fn has_check(&self, own: &OwnChecks) -> bool {
        self.steps.iter().any(|step| own.counts_as_check(&step.command))
    }

    pub fn may_change(&self, own: &OwnChecks) -> bool {
        !self.confined && self.steps.iter().any(|step| step.may_change(own))
    }

    /// Leaves out scripts of unknown effect: one may be a server, and waiting for it would never end.
    pub fn is_known_to_change(&self) -> bool {
        let last = self.steps.iter().rfind(|step| step.does_anything);
        let starts_services =
            |step: &Step| ["docker", "podman", "kubectl"].iter().any(|it| step.command.text.starts_with(it));
        !self.confined && last.is_some_and(|step| step.is_change && !starts_services(step))
    }

    pub(super) fn add_output(&mut self, facts: &CallFacts) {
        self.output.push_str(&facts.output);
        let excess = self.output.len().saturating_sub(KEPT_OUTPUT_BYTES);
        let start = (excess..).find(|at| self.output.is_char_boundary(*at)).unwrap_or(0);
        self.output.drain(..start);
        self.cut = OutputCut { start: self.cut.start || facts.cut.start || start > 0, end: facts.cut.end };
    }
}
