//! The tree of directions, its handoffs, its trials, its map and its export.
//!
//! A tree is a fold ([`Forest`]) over the records in its root session's log. [`decide`] turns an
//! event into steps for the host, at most one of which stores a record; nothing else changes a
//! tree. [`view`], [`details`], [`export`], [`notice`], [`read`] and [`conduct`] only read.

mod act;
mod assignment;
mod command;
mod conduct;
mod delivery;
mod draft;
mod export;
mod fault;
mod fit;
mod forest;
mod given;
pub mod map;
pub mod markdown;
mod member;
mod merge;
mod plan;
mod prompt;
mod queue;
mod quote;
mod read;
mod record;
mod rules;
mod situation;
mod stop;
mod text;
mod tool;
mod tree;
mod trial;
mod view;
pub mod wire;

pub use command::{command_description, prints_reports};
pub use conduct::{ConductFacts, CopyFacts, MemberConduct, conduct};
pub use delivery::{BrainstormNotice, NoticeReceipts, notice};
pub use export::export;
pub use fault::HostFault;
pub use fit::ReaderContext;
pub use forest::Forest;
pub use given::{Given, GivenKind, given};
pub use member::sessions;
pub use queue::{AssignmentStage, Underway, next_in_queue};
pub use read::{read, read_tool};
pub use record::{MemberModel, MemberRole, Membership};
pub use situation::{
    AssignmentEnding, AssignmentTicket, BrainstormConfig, BrainstormDecision, BrainstormEvent,
    BrainstormSituation, BrainstormStep, MemberFacts, MemberSession, PersonWrote, TreeSurvey, TrialCopy,
    TrialFacts, TrialJob, TrialJobResult, TrialOpening,
};
pub use tool::{BrainstormTool, report_tool, split_tool};
pub use trial::{CopyWanted, copies_wanted, copy_of};
pub use view::{details, view};

use draft::Draft;
use member::Member;
use wire::Answer;

/// `forest` holds the records of the asking session's root, or its own if it has none.
pub fn decide(
    forest: &Forest,
    situation: &BrainstormSituation,
    event: BrainstormEvent,
) -> Answer<BrainstormDecision> {
    let member = || Member::require(forest, situation);
    let draft = match event {
        BrainstormEvent::Act(action) => act::act(forest, situation, action),
        BrainstormEvent::Command(input) => command::run(forest, situation, &input),
        BrainstormEvent::Split { arguments, said } => tool::split(forest, situation, &arguments, &said),
        BrainstormEvent::Report { arguments } => tool::report(forest, situation, &arguments),
        BrainstormEvent::Heard => Ok(act::heard(forest, situation)),
        BrainstormEvent::Retitled(title) => Ok(act::retitled(forest, situation, &title)),
        BrainstormEvent::ChangesAllowed => Ok(act::allow_changes(forest, situation)),
        BrainstormEvent::Begin(ticket) => member().and_then(|member| member.begin(ticket)),
        BrainstormEvent::TurnEnded { ticket, ending } => {
            member().and_then(|member| member.end_turn(ticket, ending))
        }
        BrainstormEvent::JobEnded { job, result, typed } => {
            let draft = member().and_then(|member| member.job_ended(job, result));
            if typed { draft.map(Draft::unannounced) } else { draft }
        }
        BrainstormEvent::Written { node, rewrite } => {
            member().and_then(|member| member.written(node, rewrite))
        }
    };
    answer(draft.map(Draft::finish))
}

fn answer<T>(result: Result<T, String>) -> Answer<T> {
    result.map_or_else(Answer::Refused, Answer::Done)
}
