//! A session's place in its tree, joined with what the host says of the tree's sessions.

use std::collections::{BTreeMap, BTreeSet};

use tiller_config::Lang;

use crate::ledger::Ledger;
use crate::record::MemberRole;
use crate::scene::{BrainstormConfig, BrainstormScene, ErrandTicket, MemberFacts, MemberSession};
use crate::text::say;
use crate::tree::{Asked, Node, Tree};
use crate::wire::{NodeId, NodeKind, SessionPresence};

pub(crate) struct Member<'a> {
    pub tree: &'a Tree,
    pub node: &'a Node,
    pub role: MemberRole,
    /// Its root has since started another tree, so this one can only be read.
    pub superseded: bool,
    pub next_id: NodeId,
    pub scene: &'a BrainstormScene,
    pub config: &'a BrainstormConfig,
    pub lang: Lang,
    facts: BTreeMap<&'a str, &'a MemberFacts>,
    underway: BTreeSet<ErrandTicket>,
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
    pub fn find(ledger: &'a Ledger, scene: &'a BrainstormScene) -> Result<Self, Outside> {
        let membership = scene.membership.as_ref().ok_or(Outside::NeverJoined)?;
        if membership.session != scene.session {
            return Err(Outside::Fork);
        }
        if ledger.trees().is_empty() {
            return Err(Outside::RootGone);
        }
        let place = |tree: &'a Tree| match membership.role {
            MemberRole::Root | MemberRole::Branch => tree.seated(&scene.session),
            MemberRole::Plan => tree.planned_in(&scene.session),
        };
        let (age, tree, node) = (ledger.trees().iter().rev().enumerate())
            .find_map(|(age, tree)| Some((age, tree, place(tree)?)))
            .ok_or(Outside::Released)?;
        Ok(Self { superseded: age > 0, ..Self::at(ledger, scene, tree, node, membership.role) })
    }

    pub fn at(
        ledger: &Ledger,
        scene: &'a BrainstormScene,
        tree: &'a Tree,
        node: &'a Node,
        role: MemberRole,
    ) -> Self {
        Self {
            tree,
            node,
            role,
            superseded: false,
            next_id: ledger.next_id(),
            scene,
            config: &scene.config,
            lang: scene.lang,
            facts: scene.sessions.iter().map(|facts| (facts.id.as_str(), facts)).collect(),
            underway: scene.underway.iter().copied().collect(),
        }
    }

    pub fn require(ledger: &'a Ledger, scene: &'a BrainstormScene) -> Result<Self, String> {
        Self::find(ledger, scene).map_err(|outside| outside.explain(scene.lang))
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

    pub fn conversed(&self, node: &Node) -> bool {
        self.facts_of(node).is_some_and(|facts| facts.conversed || facts.running)
    }

    /// Its session began a tree of its own while this one was ended.
    pub fn has_left(&self, node: &Node) -> bool {
        node.kind == NodeKind::Branch && self.facts_of(node).is_some_and(|facts| facts.leads)
    }

    pub fn pending<'n>(&self, node: &'n Node) -> Option<&'n Asked> {
        node.asked.as_ref().filter(|asked| asked.lapse.is_none() && self.underway.contains(&ticket(node)))
    }

    /// The nearest session, from this node up, that a new one can take its settings from.
    pub fn model_session(&self, node: &'a Node) -> &'a str {
        let mut sessions = self.tree.lineage(node).filter_map(Node::session_id);
        let usable = sessions.find(|session| self.presence(session) != SessionPresence::Missing);
        usable.unwrap_or(&self.tree.root_session)
    }
}

/// The ticket of the node's latest errand.
pub(crate) fn ticket(node: &Node) -> ErrandTicket {
    ErrandTicket { node: node.id, number: node.errands }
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

/// The sessions whose facts belong in the scene.
pub fn sessions(ledger: &Ledger, scene: &BrainstormScene) -> Vec<MemberSession> {
    let Ok(member) = Member::find(ledger, scene) else { return Vec::new() };
    let of_node = |node: &Node| {
        let role = if node.kind == NodeKind::Root { MemberRole::Root } else { MemberRole::Branch };
        [(&node.session, role), (&node.plan, MemberRole::Plan)].map(|(seat, role)| {
            seat.as_ref().map(|seat| MemberSession { node: node.id, session: seat.session.clone(), role })
        })
    };
    member.tree.nodes.iter().flat_map(of_node).flatten().collect()
}
