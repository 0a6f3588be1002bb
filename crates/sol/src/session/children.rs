//! Child agents work on their root session's task: their tokens and calls count there at once, and are
//! then recorded in its log, so that they still count after a restart or a fork.

use super::SolSession;
use super::fold::is_check;
use crate::loops::LoopWatch;
use crate::notice::Tag;
use crate::record::{ChildrenRecord, Work};
use crate::recovery::FailureStreak;
use crate::{SolEvent, SolRecord, SolUsage};

/// A crash loses the tokens of at most this many replies.
const REPLIES_PER_RECORD: u32 = 10;

#[derive(Clone, Debug, Default)]
pub(super) struct Children {
    pub tokens: SolUsage,
    /// Those in the middle of a turn.
    working: Vec<Child>,
    /// Calls that altered the evidence.
    calls: u64,
    recorded_calls: u64,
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
        let in_turn = matches!(
            event,
            SolEvent::TurnStarted | SolEvent::Reply { .. } | SolEvent::Called(_) | SolEvent::Unreadable
        );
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
            SolEvent::Retried { failure } => child.failures = child.failures.with(failure),
            SolEvent::Notice { text } if Tag::read(text) == Some(Tag::Loop) => child.loops.note_warning(),
            SolEvent::Called(call) => {
                self.ensure_task();
                let (before, arguments) = (self.task.evidence.clone(), call.parsed_arguments());
                let meaning = self.weigh(call, arguments.as_ref());
                self.children.calls += u64::from(self.task.evidence != before);
                if let Some(fingerprint) = call.fingerprint(arguments, is_check(meaning), took_ms) {
                    child.loops.see(fingerprint);
                }
            }
            SolEvent::Unreadable => {
                self.suspect("subagent");
                self.children.calls += 1;
            }
            _ => {}
        }
        self.children.working.push(child);
    }

    /// The record that is due, if the log lacks something that children did. Ask again after writing it.
    pub fn children_record(&self) -> Option<SolRecord> {
        let children = &self.children;
        let worked = children.calls != children.recorded_calls;
        let spent =
            children.tokens != children.recorded_tokens && children.unrecorded_replies >= REPLIES_PER_RECORD;
        (worked || spent).then(|| {
            SolRecord::Children(Box::new(ChildrenRecord {
                tokens: children.tokens,
                child_calls: children.calls,
                own_events: self.own_events,
                work: worked.then(|| Work {
                    evidence: self.task.evidence.clone(),
                    activity: self.task.activity,
                    visited: self.task.visited.clone(),
                }),
            }))
        })
    }

    pub(super) fn recall_children(&mut self, record: ChildrenRecord) {
        let children = &mut self.children;
        children.recorded_tokens = record.tokens;
        if record.tokens.total() >= children.tokens.total() {
            children.tokens = record.tokens;
            children.unrecorded_replies = 0;
        }
        let Some(Work { evidence, activity, visited }) = record.work else { return };
        let is_news = record.child_calls > children.calls;
        if record.own_events == self.own_events {
            children.recorded_calls = record.child_calls;
            if is_news {
                children.calls = record.child_calls;
                self.task.evidence = evidence;
                self.task.visited = visited;
                self.took_effect(activity);
            }
        } else if is_news {
            // The session logged a call of its own before this record got in, so its evidence is out of
            // date. A corrected record follows; should a crash have prevented that, assume a change.
            self.suspect("subagent");
        }
    }
}
