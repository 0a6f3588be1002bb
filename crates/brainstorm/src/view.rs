//! The tree and its nodes as the view shows them.

use tiller_sol::SolVerdict;

use crate::forest::Forest;
use crate::markdown;
use crate::member::{Member, Outside};
use crate::rules::VERBS;
use crate::situation::BrainstormSituation;
use crate::text;
use crate::tree::{Handoff, Node};
use crate::wire::{
    Answer, BrainstormView, HandoffView, NodeDetail, NodeId, NodeSession, NodeView, PlanLink, TreeName,
    TreeView,
};

const LONGEST_REPLY: usize = 12_000;
const MOST_FILES_LISTED: usize = 300;

pub fn view(forest: &Forest, situation: &BrainstormSituation) -> BrainstormView {
    match Member::find(forest, situation) {
        Err(Outside::NeverJoined) => BrainstormView::Empty { note: None },
        Err(outside) => BrainstormView::Empty { note: Some(outside.explain(situation.lang)) },
        Ok(member) => BrainstormView::Tree(TreeView {
            root_session: member.tree.root_session.clone(),
            current: member.node.id,
            ended: member.tree.ended,
            nodes: member.tree.subtree(member.tree.root()).map(|node| member.node_view(node)).collect(),
            sleeping: member.sleeping(),
            working: member.working().count() as u32,
            max_handoff_chars: situation.config.max_handoff_chars,
            trees: Member::all(forest, situation)
                .map(|member| member.tree.root())
                .map(|root| TreeName { root: root.id, title: root.title.clone() })
                .collect(),
        }),
    }
}

pub fn details(forest: &Forest, situation: &BrainstormSituation, ids: &[NodeId]) -> Answer<Vec<NodeDetail>> {
    let detail = |member: &Member, node: &Node| NodeDetail {
        id: node.id,
        words: node.words.as_deref().map(str::to_owned),
        sources: node.sources.clone(),
        inherited: node.inherited.as_ref().map(handoff_view),
        state: node.state.as_ref().map(handoff_view),
        conclusion: node.conclusion.as_ref().map(handoff_view),
        state_is_later: node.state_is_later && node.conclusion.is_some(),
        earlier: node.earlier.iter().map(|(kind, handoff)| (*kind, handoff_view(handoff))).collect(),
        latest_reply: member.reply(node).map(|reply| markdown::parse(&text::clip(reply, LONGEST_REPLY))),
        changed: (member.trial_facts(node).and_then(|facts| facts.changes.as_ref()).into_iter())
            .flat_map(|changes| changes.files.iter().take(MOST_FILES_LISTED).cloned())
            .collect(),
    };
    let found = Member::require(forest, situation)
        .and_then(|member| ids.iter().map(|&id| member.get(id).map(|node| detail(&member, node))).collect());
    crate::answer(found)
}

fn handoff_view(handoff: &Handoff) -> HandoffView {
    HandoffView {
        source: handoff.text.clone(),
        body: markdown::parse(&handoff.text),
        corrected: handoff.corrected,
        revision: handoff.revision,
    }
}

impl Member<'_> {
    fn node_view(&self, node: &Node) -> NodeView {
        let opening = node.latest_report().map(|(_, report)| report).or(node.inherited.as_ref());
        NodeView {
            id: node.id,
            parent: node.parent,
            title: node.title.clone(),
            kind: node.kind,
            state: self.tree.state(node),
            session: node.session_id().map(|session| self.session_view(session)),
            pending: self.pending(node).map(|asked| asked.assignment),
            problem: self.problem(node),
            gist: opening.map_or("", Handoff::gist).to_owned(),
            revision: node.revision(),
            plan: node.plans.last().map(|plan| PlanLink {
                session: self.session_view(&plan.session),
                verdict: self.verdict(node),
                outdated: node.plan_is_outdated(),
                stage: self.plan_stage(&plan.session),
            }),
            trial: self.trial_view(node),
            actions: VERBS.into_iter().filter(|&verb| self.check(verb, node).is_ok()).collect(),
        }
    }

    pub fn verdict(&self, node: &Node) -> Option<SolVerdict> {
        let verdict = self.facts(&node.plans.last()?.session)?.sol.as_ref()?.verdict;
        (verdict != SolVerdict::Unchanged).then_some(verdict)
    }

    pub fn reply(&self, node: &Node) -> Option<&str> {
        self.facts_of(node)?.reply.as_deref()
    }

    fn session_view(&self, session: &str) -> NodeSession {
        let facts = self.facts(session);
        NodeSession {
            id: session.to_owned(),
            presence: self.presence(session),
            running: facts.is_some_and(|facts| facts.running),
            background: facts.is_some_and(|facts| facts.background),
            tokens: facts.map(|facts| facts.tokens).unwrap_or_default(),
        }
    }
}
