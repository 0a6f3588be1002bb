//! Child agents work on their root session's task: their tokens count there at once, and are then recorded
//! in its log, so that they still count after a restart or a fork. Their calls are recorded as its own are.

use super::SolSession;
use crate::loops::LoopWatch;
use crate::notice::Tag;
use crate::recovery::FailureStreak;
use crate::{SolEvent, SolRecord, SolUsage};

/// A crash loses the tokens of at most this many replies.
const REPLIES_PER_RECORD: u32 = 10;

#[derive(Clone, Debug, Default)]
pub(super) struct Children {
    pub tokens: SolUsage,
    /// Those in the middle of a turn.
    working: Vec<Child>,
    recorded_tokens: SolUsage,
    unrecorded_replies: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Child {
    id: String,
    clock: f64,
    pub loops: LoopWatch,
    pub failures: FailureStreak,
}

impl Children {
    pub fn are_working(&self) -> bool {
        !self.working.is_empty()
    }

    pub fn get(&self, id: &str) -> Option<&Child> {
        self.working.iter().find(|child| child.id == id)
    }

    pub fn recall(&mut self, tokens: SolUsage) {
        self.recorded_tokens = tokens;
        if tokens.total() >= self.tokens.total() {
            self.tokens = tokens;
            self.unrecorded_replies = 0;
        }
    }

    fn take(&mut self, id: &str, at: f64) -> Child {
        match self.working.iter().position(|child| child.id == id) {
            Some(index) => self.working.swap_remove(index),
            None => Child { id: id.into(), clock: at, ..Child::default() },
        }
    }
}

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
                self.children.unrecorded_replies = REPLIES_PER_RECORD;
                return;
            }
            SolEvent::Reply { usage, .. } | SolEvent::Compacted { usage } => {
                child.failures = FailureStreak::default();
                self.children.tokens = self.children.tokens.plus(*usage);
                self.children.unrecorded_replies += 1;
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
        self.children.working.push(child);
    }

    /// The record that is due, if the log lacks tokens that children spent.
    pub fn children_record(&self) -> Option<SolRecord> {
        let Children { tokens, recorded_tokens, unrecorded_replies, .. } = self.children;
        let is_due = tokens != recorded_tokens && unrecorded_replies >= REPLIES_PER_RECORD;
        is_due.then_some(SolRecord::Children { tokens, work: None })
    }
}
