//! What a member may do. Branches and plan sessions work in the person's own folder, and a trial in its copy.

use serde::{Deserialize, Serialize};
use tiller_gate::GateRestriction;
use tiller_workspace::CopyMove;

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

const COPY_REMOVED: &str = "This trial's copy of the project was removed, so no tool runs. Answer from what you know; the \
    user can bring the copy back with /brainstorm reopen.";

/// What the host knows beside the situation.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct ConductFacts {
    /// One of [`MemberConduct::above`] may change nothing.
    pub banned: bool,
    /// Since their last message, the person has refused a change.
    pub declined: bool,
    /// Present if the session's folder is a trial's. That holds for a fork too, and for a trial whose tree is lost.
    pub copy: Option<CopyFacts>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum CopyFacts {
    Present { paths: CopyMove },
    Removed,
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
    let mut conduct = in_tree(forest, situation, &facts);
    let allowed = Member::find(forest, situation).is_ok_and(|member| member.node.may_change_files);
    conduct.restrictions.extend(facts.copy.map(|copy| match copy {
        CopyFacts::Present { paths } => GateRestriction::OwnCopy { paths, may_run_unconfined: allowed },
        CopyFacts::Removed => GateRestriction::Stopped { reason: COPY_REMOVED.into() },
    }));
    conduct
}

fn in_tree(forest: &Forest, situation: &BrainstormSituation, facts: &ConductFacts) -> MemberConduct {
    let read_only = |way_out: &str| vec![GateRestriction::ReadOnly { way_out: way_out.into() }];
    let Ok(member) = Member::find(forest, situation) else {
        // Its tree may be out of reach only for now.
        let own = situation.membership.as_ref().filter(|membership| membership.session == situation.session);
        let explores = own.is_some_and(|own| own.role == MemberRole::Branch)
            && situation.person_wrote == PersonWrote::Never;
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
