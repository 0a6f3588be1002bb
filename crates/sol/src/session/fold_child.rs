//! What each event of a child agent's log does to its root session.

use super::state::SolSession;
use crate::loops::LoopWatch;
use crate::notice::Tag;
use crate::recovery::FailureStreak;
use crate::{SolEvent, SolRecord};

impl SolSession {
    /// Folds in a live event of a descendant's log.
    pub fn apply_child(&mut self, id: &str, at: f64, event: &SolEvent) {
        let in_turn = matches!(event, SolEvent::TurnStarted | SolEvent::Reply { .. } | SolEvent::Called(_));
        if !in_turn && self.children.get(id).is_none() {
            return;
        }
        self.tick(at, true);
        let mut child = self.children.take(id, at);
        let took_ms = at - std::mem::replace(&mut child.clock, at);
        match event {
            SolEvent::TurnEnded { .. } => {
                self.children.record_soon();
                return;
            }
            SolEvent::Reply { usage, .. } | SolEvent::Compacted { usage } => {
                child.failures = FailureStreak::default();
                self.children.add_reply(*usage);
            }
            SolEvent::Discarded { usage } => self.children.tokens = self.children.tokens.plus(*usage),
            SolEvent::Reminded => child.loops.note_reminder(),
            SolEvent::Retried { failure } => child.failures = child.failures.with(failure),
            SolEvent::Notice { text } if Tag::read(text) == Some(Tag::Loop) => child.loops.note_warning(),
            SolEvent::Called(call) => {
                let arguments = call.parsed_arguments();
                self.evidence.add_if_refused(call, arguments.as_ref());
                let is_check = self.evidence.is_check(call, arguments.as_ref());
                if call.waited(arguments.as_ref(), took_ms) {
                    child.loops = LoopWatch::default();
                } else if let Some(fingerprint) = call.fingerprint(arguments, is_check) {
                    child.loops.see(fingerprint);
                }
            }
            _ => {}
        }
        self.children.put_back(child);
    }

    /// The record that is due, if the log lacks tokens that children spent.
    pub fn children_record(&self) -> Option<SolRecord> {
        self.children
            .is_record_due()
            .then_some(SolRecord::Children { tokens: self.children.tokens, work: None })
    }
}
