//! Child agents work on their root session's task: their tokens count there at once, and are then recorded
//! in its log, so that they still count after a restart or a fork. Their calls are recorded as its own are.

use crate::SolUsage;
use crate::loops::LoopWatch;
use crate::recovery::FailureStreak;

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
    pub clock: f64,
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

    pub fn add_recorded(&mut self, tokens: SolUsage) {
        self.recorded_tokens = tokens;
        if tokens.total() >= self.tokens.total() {
            self.tokens = tokens;
            self.unrecorded_replies = 0;
        }
    }

    pub fn add_reply(&mut self, usage: SolUsage) {
        self.tokens = self.tokens.plus(usage);
        self.unrecorded_replies += 1;
    }

    /// A child's turn has ended, so no later reply may come to make the record due.
    pub fn record_soon(&mut self) {
        self.unrecorded_replies = REPLIES_PER_RECORD;
    }

    pub fn is_record_due(&self) -> bool {
        self.tokens != self.recorded_tokens && self.unrecorded_replies >= REPLIES_PER_RECORD
    }

    pub fn put_back(&mut self, child: Child) {
        self.working.push(child);
    }

    pub fn take(&mut self, id: &str, at: f64) -> Child {
        match self.working.iter().position(|child| child.id == id) {
            Some(index) => self.working.swap_remove(index),
            None => Child { id: id.into(), clock: at, ..Child::default() },
        }
    }
}
