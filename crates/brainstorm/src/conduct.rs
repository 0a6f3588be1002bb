//! What a branch or a plan session may do. They all work in the person's own folder.

use serde::{Deserialize, Serialize};
use tiller_gate::GateRestriction;

use crate::forest::Forest;
use crate::member::Member;
use crate::record::MemberRole;
use crate::situation::{BrainstormSituation, PersonWrote};
use crate::wire::NodeState;

const UNATTENDED: &str = "A brainstorm's branches share the user's folder, so one that works on its own changes \
    nothing. Describe the change in your report.";
const BANNED: &str = "The session that this branch comes from is read-only; the user can lift that there, or build \
    with Plan this.";
const DECLINED: &str = "The user chose to keep this branch read-only. Describe the change in your reply.";
const DISCARDED: &str =
    "The user discarded this part of the brainstorm; they can take that back with /brainstorm reopen.";

/// What the host knows beside the situation.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct ConductFacts {
    /// One of [`MemberConduct::above`] may change nothing.
    pub banned: bool,
    /// Since their last message, the person has refused a change.
    pub declined: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct MemberConduct {
    pub restrictions: Vec<GateRestriction>,
    /// The sessions whose ban and grants it inherits.
    pub above: Vec<String>,
    /// Only a message from the person starts a turn in it.
    pub silenced: bool,
}

pub fn conduct(forest: &Forest, situation: &BrainstormSituation, facts: ConductFacts) -> MemberConduct {
    let read_only = |way_out: &str| vec![GateRestriction::ReadOnly { way_out: way_out.into() }];
    let Ok(member) = Member::find(forest, situation) else {
        // Its tree may be out of reach only for now.
        let own = situation.membership.as_ref().filter(|membership| membership.session == situation.session);
        let explores =
            own.is_some_and(|own| own.role == MemberRole::Branch) && situation.person_wrote == PersonWrote::Never;
        return MemberConduct {
            restrictions: if explores { read_only(UNATTENDED) } else { Vec::new() },
            ..MemberConduct::default()
        };
    };
    let (tree, node) = (member.tree, member.node);
    let silenced = tree.state(node) == NodeState::Discarded;
    let is_branch = member.role == MemberRole::Branch;
    let restrictions = match () {
        // Once the tree has ended, the session is the person's like any other.
        _ if tree.ended && situation.person_wrote != PersonWrote::Never => Vec::new(),
        _ if silenced => read_only(DISCARDED),
        _ if !is_branch => Vec::new(),
        _ if !member.is_attended() => read_only(UNATTENDED),
        _ if facts.banned => read_only(BANNED),
        _ if node.may_change_files => Vec::new(),
        _ if facts.declined => read_only(DECLINED),
        _ => vec![GateRestriction::SharedFolder],
    };
    let above = tree
        .lineage(node)
        .skip(1)
        .filter(|_| is_branch && !tree.ended)
        .filter_map(|above| above.session_id());
    MemberConduct { restrictions, above: above.map(str::to_owned).collect(), silenced }
}
