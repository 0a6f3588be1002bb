//! A session's place in its tree, joined with what the host says of the tree's sessions.

use std::collections::{BTreeMap, BTreeSet};

use tiller_text::{Lang, say};

use crate::forest::Forest;
use crate::record::MemberRole;
use crate::situation::{
    AssignmentTicket, BrainstormConfig, BrainstormSituation, MemberFacts, MemberSession, PersonWrote,
};
use crate::tree::{Asked, Node, Tree};
use crate::wire::{NodeId, NodeKind, PlanStage, SessionPresence};

pub(crate) struct Member<'a> {
    pub forest: &'a Forest,
    pub tree: &'a Tree,
    pub node: &'a Node,
    pub role: MemberRole,
    /// Its root has since started another tree, so this one can only be read.
    pub superseded: bool,
    pub next_id: NodeId,
    pub situation: &'a BrainstormSituation,
    pub config: &'a BrainstormConfig,
    pub lang: Lang,
    facts: BTreeMap<&'a str, &'a MemberFacts>,
    underway: BTreeSet<AssignmentTicket>,
}

/// Why a session has no tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outside {
    NeverJoined,
    Fork,
    RootGone,
    Released,
}

impl<'a> Member<'a> {
    pub fn find(forest: &'a Forest, situation: &'a BrainstormSituation) -> Result<Self, Outside> {
        let membership = situation.membership.as_ref().ok_or(Outside::NeverJoined)?;
        if membership.session != situation.session {
            return Err(Outside::Fork);
        }
        if forest.trees().is_empty() {
            return Err(Outside::RootGone);
        }
        let is_wanted = |member: &Self| situation.tree.is_none_or(|root| root == member.tree.root().id);
        Self::all(forest, situation).rev().find(is_wanted).ok_or(Outside::Released)
    }

    /// The session's place in each tree that it has had, the oldest first.
    pub fn all(
        forest: &'a Forest,
        situation: &'a BrainstormSituation,
    ) -> impl DoubleEndedIterator<Item = Self> {
        forest.trees().iter().enumerate().filter_map(move |(index, tree)| {
            let role = situation.membership.as_ref()?.role;
            let node = match role {
                MemberRole::Root | MemberRole::Branch | MemberRole::Trial => tree.seated(&situation.session),
                MemberRole::Plan => tree.planned_in(&situation.session),
            }?;
            Some(Self {
                superseded: index + 1 < forest.trees().len(),
                ..Self::at(forest, situation, tree, node, role)
            })
        })
    }

    pub fn at(
        forest: &'a Forest,
        situation: &'a BrainstormSituation,
        tree: &'a Tree,
        node: &'a Node,
        role: MemberRole,
    ) -> Self {
        Self {
            forest,
            tree,
            node,
            role,
            superseded: false,
            next_id: forest.next_id(),
            situation,
            config: &situation.config,
            lang: situation.lang,
            facts: situation.sessions.iter().map(|facts| (facts.id.as_str(), facts)).collect(),
            underway: situation.underway.iter().map(|it| it.ticket).collect(),
        }
    }

    pub fn require(forest: &'a Forest, situation: &'a BrainstormSituation) -> Result<Self, String> {
        Self::find(forest, situation).map_err(|outside| outside.explain(situation.lang))
    }

    pub fn get(&self, id: NodeId) -> Result<&'a Node, String> {
        self.tree.get(id).ok_or_else(|| {
            say!(
                self.lang,
                "This brainstorm has no {id}. /brainstorm status lists its branches.",
                "这次头脑风暴中没有 {id}。/brainstorm status 会列出所有分支。"
            )
        })
    }

    pub fn facts(&self, session: &str) -> Option<&'a MemberFacts> {
        self.facts.get(session).copied()
    }

    pub fn facts_of(&self, node: &Node) -> Option<&'a MemberFacts> {
        self.facts(node.session_id()?)
    }

    pub fn presence(&self, session: &str) -> SessionPresence {
        self.facts(session).map_or(SessionPresence::Present, |facts| facts.presence)
    }

    pub fn running(&self, node: &Node) -> bool {
        self.facts_of(node).is_some_and(|facts| facts.running)
    }

    /// The sessions that a stop of this node reaches: its own, and those opened to plan from it.
    pub fn workers<'n>(&self, node: &'n Node) -> impl Iterator<Item = &'n str> + use<'n> {
        let own = node.session_id().filter(|_| node.has_own_session() && !self.has_left(node));
        let plans: Vec<_> = node
            .plans
            .iter()
            .filter(|plan| !self.facts(&plan.session).is_some_and(|facts| facts.leads))
            .collect();
        own.into_iter().chain(plans.into_iter().map(|plan| plan.session.as_str()))
    }

    pub fn is_busy(&self, session: &str) -> bool {
        self.facts(session).is_some_and(|facts| facts.running || facts.background)
    }

    /// Whether a stop has anything to end. The root's own turn aside.
    pub fn at_work(&self, node: &Node) -> bool {
        self.pending(node).is_some() || self.workers(node).any(|session| self.is_busy(session))
    }

    /// The asking session works on the person's message, and not on a request from the tree.
    pub fn is_attended(&self) -> bool {
        let asks_handoff = |child: &&Node| child.inherited.is_none();
        let mut asked = std::iter::once(self.node).chain(self.tree.children(self.node).filter(asks_handoff));
        match self.situation.person_wrote {
            PersonWrote::Never => false,
            PersonWrote::Earlier => !asked.any(|node| self.underway.contains(&ticket(node))),
            PersonWrote::ThisTurn => true,
        }
    }

    pub fn plan_stage(&self, session: &str) -> PlanStage {
        match self.facts(session) {
            Some(facts) if facts.conversed && !facts.completed => PlanStage::Interrupted,
            Some(facts) if facts.conversed && facts.in_plan_mode => PlanStage::Planning,
            Some(facts) if facts.conversed => PlanStage::BuildEnded,
            _ => PlanStage::NotStarted,
        }
    }

    pub fn conversed(&self, node: &Node) -> bool {
        self.facts_of(node).is_some_and(|facts| facts.conversed || facts.running)
    }

    /// Its session began a tree of its own while this one was ended.
    pub fn has_left(&self, node: &Node) -> bool {
        node.kind == NodeKind::Branch && self.facts_of(node).is_some_and(|facts| facts.leads)
    }

    pub fn pending<'n>(&self, node: &'n Node) -> Option<&'n Asked> {
        node.asked
            .as_ref()
            .filter(|asked| asked.unfinished.is_none() && self.underway.contains(&ticket(node)))
    }

    /// The nearest session, from this node up, that a new one can take its settings from.
    pub fn model_session(&self, node: &'a Node) -> &'a str {
        let mut sessions = self.tree.lineage(node).filter_map(Node::session_id);
        let usable = sessions.find(|session| self.presence(session) != SessionPresence::Missing);
        usable.unwrap_or(&self.tree.root_session)
    }
}

/// The ticket of the node's latest assignment.
pub(crate) fn ticket(node: &Node) -> AssignmentTicket {
    AssignmentTicket { node: node.id, number: node.assignments }
}

pub(crate) fn next_ticket(node: &Node) -> AssignmentTicket {
    AssignmentTicket { node: node.id, number: node.assignments + 1 }
}

impl Outside {
    pub fn explain(self, lang: Lang) -> String {
        match self {
            Self::NeverJoined => say!(
                lang,
                "This session has no brainstorm. Begin one with /brainstorm start <topic>.",
                "此会话还没有头脑风暴。可用 /brainstorm start <主题> 开始。"
            ),
            Self::Fork => say!(
                lang,
                "This session is a fork, and the brainstorm stayed with the original. Open the original, or start another here.",
                "此会话是分叉出来的，头脑风暴仍在原会话中。请打开原会话，或在这里另起一次。"
            ),
            Self::RootGone => say!(
                lang,
                "The session that held this brainstorm is gone. This conversation still works, and can start another.",
                "保存这次头脑风暴的会话已不存在。当前对话仍可使用，也可以另起一次。"
            ),
            Self::Released => say!(
                lang,
                "The brainstorm this session belonged to has moved on to a newer session. This one can start another.",
                "此会话原先所属的头脑风暴已改用新的会话。可以在这里另起一次。"
            ),
        }
    }
}

/// The sessions whose facts belong in the situation. A command can read any of the session's trees.
pub fn sessions(forest: &Forest, situation: &BrainstormSituation, every_tree: bool) -> Vec<MemberSession> {
    let members: Vec<_> = match Member::find(forest, situation) {
        Ok(_) if every_tree => Member::all(forest, situation).collect(),
        found => found.into_iter().collect(),
    };
    let of_node = |node: &Node| {
        let role = match node.kind {
            NodeKind::Root => MemberRole::Root,
            NodeKind::Trial => MemberRole::Trial,
            NodeKind::Branch | NodeKind::Brief => MemberRole::Branch,
        };
        let (session, copy) =
            (node.session_id().map(str::to_owned), node.trial.as_ref().map(|it| it.copy.clone()));
        let own = (session.is_some() || copy.is_some()).then_some(MemberSession {
            node: node.id,
            session,
            role,
            copy,
        });
        let plans = node.plans.iter().map(|plan| MemberSession {
            node: node.id,
            session: Some(plan.session.clone()),
            role: MemberRole::Plan,
            copy: None,
        });
        own.into_iter().chain(plans).collect::<Vec<_>>()
    };
    members.iter().flat_map(|member| &member.tree.nodes).flat_map(of_node).collect()
}
