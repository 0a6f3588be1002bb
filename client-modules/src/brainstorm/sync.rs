//! Keeps the view in step with the server.

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tiller_brainstorm::map::opening_folds;
use tiller_brainstorm::wire::{
    self, Answer, Assignment, BrainstormView, DetailRequest, NodeDetail, NodeId, NodeKind, NodeVerb,
    NodeView, TreeRequest, TreeView,
};

use super::SessionPulse;
use super::board::{Awaited, Board, Confirm, Fetch, Shown, Spot, ViewState};
use super::kit::{memo, watch};
use crate::app::{lang, with_status};
use crate::bridge;

/// A refusal and a failure are both a sentence for the person.
pub async fn ask<T: DeserializeOwned>(endpoint: &str, request: impl Serialize) -> Result<T, String> {
    match bridge::call(endpoint, &request).await? {
        Answer::Done(answer) => Ok(answer),
        Answer::Refused(why) => Err(why),
    }
}

impl Board {
    pub fn request(self) -> TreeRequest {
        TreeRequest { session: self.session(), lang: untrack(lang), tree: self.state.read_untracked().tree }
    }

    pub fn follow_server(self) {
        self.refresh();
        // The status is set again after a lost connection, a change of language and a change of limits.
        let mut opened = false;
        watch(Box::new(move || {
            with_status(|_| ());
            if std::mem::replace(&mut opened, true) {
                self.refresh();
            }
        }));
        let mut seen = self.props.read_untracked().pulses.clone();
        watch(Box::new(move || {
            let pulses = self.props.read().pulses.clone();
            let differs = |now: &[SessionPulse], then: &[SessionPulse]| {
                now.iter().any(|pulse| !then.contains(pulse) && self.concerns(&pulse.id))
            };
            if pulses != seen && (differs(&pulses, &seen) || differs(&seen, &pulses)) {
                self.refresh();
            }
            seen = pulses;
        }));
    }

    fn concerns(self, session: &str) -> bool {
        let holds = |node: &NodeView| {
            node.session
                .iter()
                .chain(node.plan.as_ref().map(|plan| &plan.session))
                .any(|own| own.id == session)
        };
        // The answer on its way may name sessions that are not known yet.
        self.fetch.get_value() != Fetch::Idle
            || session == self.session()
            || self.shown.read_untracked().nodes().iter().any(holds)
    }

    /// One request at a time, however many changes arrive.
    pub fn refresh(self) {
        if self.fetch.get_value() != Fetch::Idle {
            return self.fetch.set_value(Fetch::Stale);
        }
        self.fetch.set_value(Fetch::Running);
        let request = self.request();
        spawn_local(async move {
            let answer = ask(wire::TREE, request).await;
            if self.is_gone() {
                return;
            }
            let stale = self.fetch.get_value() == Fetch::Stale;
            self.fetch.set_value(Fetch::Idle);
            self.hold_focus();
            match answer {
                Ok(BrainstormView::Tree(tree)) => self.show_tree(tree),
                Ok(BrainstormView::Empty { note }) => {
                    self.shown.set(Shown { note: Some(note.unwrap_or_default()), ..Shown::default() });
                }
                Err(why) => self.shown.write().failure = Some(why),
            }
            if stale {
                self.refresh();
            }
        });
    }

    fn show_tree(self, tree: TreeView) {
        let identity = |tree: &TreeView| (tree.root_session.clone(), tree.nodes.first().map(|root| root.id));
        let is_new = self.shown.read_untracked().tree.as_ref().map(identity) != Some(identity(&tree));
        let nodes = &tree.nodes;
        let find =
            |test: &dyn Fn(&NodeView) -> bool| nodes.iter().find(|node| test(node)).map(|node| node.id);
        let mut state = self.state.write();
        if is_new {
            let toast = std::mem::take(&mut state.toast);
            *state =
                ViewState { folded: opening_folds(nodes), toast, tree: state.tree, ..ViewState::default() };
            let bookmark = untrack(|| self.bookmark().get());
            state.show(nodes, find(&|node| node.id.0.to_string() == bookmark).unwrap_or(tree.current));
        }
        let arrived = match state.awaited {
            Some(Awaited::Node(id)) => find(&|node| node.id == id),
            Some(Awaited::BriefAfter(last)) => find(&|node| node.kind == NodeKind::Brief && node.id > last),
            None => None,
        };
        if let (Some(Awaited::BriefAfter(_)), None) = (state.awaited, arrived)
            && let Some(merging) = find(&|node| node.pending == Some(Assignment::Merge))
                .or_else(|| find(&|node| node.actions.contains(&NodeVerb::MergeAgain)))
        {
            state.show(nodes, merging);
        }
        state.picked.retain(|&id| find(&|node| node.id == id && super::status::tickable(node)).is_some());
        state
            .confirming
            .take_if(|asked| if *asked == Confirm::End { tree.ended } else { tree.sleeping.is_empty() });
        let was_away = state.refusal.take_if(|(_, why)| bridge::is_unreachable(why)).is_some();
        let reached =
            self.shown.with_untracked(|shown| shown.reached + u32::from(was_away || shown.failure.is_some()));
        drop(state);
        self.shown.set(Shown { tree: Some(tree), reached, ..Shown::default() });
        if let Some(id) = arrived {
            self.select(id);
        }
    }

    /// The handoffs of these nodes, fetched again whenever one of them may have changed.
    pub fn details(self, nodes: Vec<NodeId>, spot: Spot) -> RwSignal<Vec<NodeDetail>> {
        let details = RwSignal::new(Vec::new());
        let asked = nodes.clone();
        let version = memo(Box::new(move || {
            let version = |node: NodeView| {
                let stamp = self.pulse(node.session.as_ref()).map(|pulse| pulse.stamp).unwrap_or_default();
                let (files, lines) = node.trial.map(|trial| (trial.files, trial.lines)).unwrap_or_default();
                let changed = files.map_or(0, |files| 1 + files + lines.added + lines.removed);
                format!(
                    "{} {} {changed} {stamp};",
                    node.revision,
                    node.session.map_or(0, |own| own.tokens.fresh)
                )
            };
            // What could not be fetched while the server was away is fetched when it is back.
            let reached = self.shown.read().reached.to_string();
            asked.iter().filter_map(|&id| self.node(id)).map(version).chain([reached]).collect()
        }));
        watch(Box::new(move || {
            let wanted = version.get();
            let TreeRequest { session, lang, tree } = self.request();
            let request = DetailRequest { session, lang, tree, nodes: nodes.clone() };
            spawn_local(async move {
                let answer = ask(wire::DETAIL, request).await;
                if version.try_get_untracked() == Some(wanted) {
                    match answer {
                        Ok(answer) => details.set(answer),
                        Err(why) => self.refuse(spot, why),
                    }
                }
            });
        }));
        details
    }
}
