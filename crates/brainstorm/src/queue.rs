//! Which of a tree's explorations and trials may begin.

use serde::{Deserialize, Serialize};

use crate::situation::AssignmentTicket;

/// More at once would mostly meet the provider's rate limit.
const MOST_AT_ONCE: usize = 8;

/// An assignment that this process is carrying out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct Underway {
    pub ticket: AssignmentTicket,
    pub stage: AssignmentStage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum AssignmentStage {
    /// It does not go through the queue.
    Direct,
    Waiting,
    /// It has left the queue, and has no turn yet.
    Starting,
    Running,
}

impl Underway {
    pub(crate) fn awaits_turn(self) -> bool {
        matches!(self.stage, AssignmentStage::Waiting | AssignmentStage::Starting)
    }
}

/// `underway` is in the order of asking.
pub fn next_in_queue(underway: &[Underway]) -> Vec<AssignmentTicket> {
    let at = |stage| underway.iter().filter(move |it| it.stage == stage);
    let begun = at(AssignmentStage::Starting).chain(at(AssignmentStage::Running)).count();
    at(AssignmentStage::Waiting).take(MOST_AT_ONCE.saturating_sub(begun)).map(|it| it.ticket).collect()
}
