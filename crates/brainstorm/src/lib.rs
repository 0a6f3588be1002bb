//! The tree of directions, its handoffs, its map and its export.
//!
//! A tree is a fold ([`Ledger`]) over the records in its root session's log. [`decide`] turns an
//! event into steps for the host, at most one of which stores a record; nothing else changes a
//! tree. [`view`], [`details`], [`export`], [`notice`], [`read`] and [`conduct`] only read.

mod act;
mod command;
mod conduct;
mod delivery;
mod draft;
mod errand;
mod export;
mod fit;
mod given;
mod ledger;
pub mod map;
pub mod markdown;
mod member;
mod merge;
mod plan;
mod prompt;
mod quote;
mod read;
mod record;
mod rules;
mod scene;
mod stop;
mod text;
mod tool;
mod tree;
mod view;
pub mod wire;

pub use command::prints_reports;
pub use conduct::{ConductFacts, MemberConduct, conduct};
pub use delivery::{BrainstormNotice, NoticeReceipts, notice};
pub use export::export;
pub use fit::ReaderContext;
pub use given::{Given, GivenKind, given};
pub use ledger::Ledger;
pub use member::sessions;
pub use read::{read, read_tool};
pub use record::{InheritedModel, MemberRole, Membership};
pub use scene::{
    BrainstormConfig, BrainstormDecision, BrainstormEvent, BrainstormScene, BrainstormStep, ErrandEnding,
    ErrandTicket, HostFault, MemberFacts, MemberSession, PersonWrote,
};
pub use tool::{BrainstormTool, report_tool, split_tool};
pub use view::{details, view};

use draft::Draft;
use member::Member;
use wire::Answer;

/// `ledger` holds the records of the asking session's root, or its own if it has none.
pub fn decide(
    ledger: &Ledger,
    scene: &BrainstormScene,
    event: BrainstormEvent,
) -> Answer<BrainstormDecision> {
    let member = || Member::require(ledger, scene);
    let draft = match event {
        BrainstormEvent::Act(action) => act::act(ledger, scene, action),
        BrainstormEvent::Command(input) => command::run(ledger, scene, &input),
        BrainstormEvent::Split { arguments, said } => tool::split(ledger, scene, &arguments, &said),
        BrainstormEvent::Report { arguments } => tool::report(ledger, scene, &arguments),
        BrainstormEvent::Heard => Ok(act::heard(ledger, scene)),
        BrainstormEvent::Retitled(title) => Ok(act::retitled(ledger, scene, &title)),
        BrainstormEvent::ChangesAllowed => Ok(act::allow_changes(ledger, scene)),
        BrainstormEvent::Begin(ticket) => member().and_then(|member| member.begin(ticket)),
        BrainstormEvent::Settle { ticket, ending } => {
            member().and_then(|member| member.settle(ticket, ending))
        }
    };
    answer(draft.map(Draft::finish))
}

fn answer<T>(result: Result<T, String>) -> Answer<T> {
    result.map_or_else(Answer::Refused, Answer::Done)
}
