//! What the host tells a session about the disk, and the records that come of it. A record takes effect
//! when it comes back from the log.

use tiller_gate::GateCall;
use tiller_text::{Lang, say};
use tiller_workspace::{FileChanges, Snapshot};

use super::state::SolSession;
use crate::SolRecord;
use crate::evidence::{CallFacts, DiskAnswer, DiskQuestion, SolVerdict};

impl SolSession {
    /// What the answers given since the last call lacked. Ask again once these are answered.
    pub fn take_questions(&self) -> Vec<DiskQuestion> {
        self.evidence.disk.take_questions()
    }

    pub fn learn(&mut self, question: DiskQuestion, answer: DiskAnswer) {
        self.evidence.disk.learn(question, answer);
    }

    /// The files as they are now.
    pub fn look(&mut self, snapshot: &Snapshot) {
        self.evidence.look(snapshot);
    }

    pub fn has_looked(&self) -> bool {
        self.evidence.has_looked()
    }

    /// Until a task begins there is nothing to compare the files with.
    pub fn has_task(&self) -> bool {
        self.task.read_as.is_some()
    }

    /// Whether the call needs a snapshot on either side, and a record.
    pub fn watches(&self, call: &GateCall, persistent_shell: bool) -> bool {
        self.evidence.watches(call, persistent_shell)
    }

    pub fn first_look_record(&self) -> Option<SolRecord> {
        self.evidence.first_look().map(|disk| SolRecord::Look { disk, by_model: false })
    }

    pub fn recorded_snapshot(&self) -> Option<&str> {
        self.evidence.recorded_snapshot()
    }

    /// `changes` are from the recorded snapshot. `busy`: one of the model's calls is under way.
    pub fn look_record(
        &self,
        snapshot: Snapshot,
        changes: Option<&FileChanges>,
        busy: bool,
    ) -> Option<SolRecord> {
        let (disk, by_model) = self.evidence.look_between_calls(snapshot, changes, busy)?;
        Some(SolRecord::Look { disk, by_model })
    }

    pub fn edited_paths(&self, facts: &CallFacts) -> Vec<String> {
        self.evidence.edited_paths(facts)
    }

    pub fn call_record(&mut self, facts: CallFacts) -> SolRecord {
        SolRecord::Call(Box::new(self.evidence.observe(&facts.without_own_limits())))
    }

    /// The record that closes the open work, if that has passed.
    pub fn passed_record(&self) -> Option<SolRecord> {
        let snapshot = self.evidence.newly_passed(self.evidence_context())?;
        Some(SolRecord::Passed { snapshot })
    }

    /// The snapshots between which the listed files changed.
    pub fn listed_span(&self) -> Option<(&str, &str)> {
        self.evidence.listed_span()
    }

    /// For the question before a push.
    pub fn verdict_line(&self, lang: Lang) -> String {
        let report = self.report();
        let verdict = report.verdict.name();
        let next = match report.verdict {
            SolVerdict::Pass | SolVerdict::Unchanged => String::new(),
            _ => report.next.text(lang),
        };
        say!(lang, "Sol's verdict: {verdict}. {next}", "Sol 的判定：{verdict}。{next}").trim_end().into()
    }
}
