//! Try in code: starting trials, what each has to show, and applying one.

pub mod apply;
pub mod evidence;
pub mod start;

use leptos::prelude::*;
use tiller_brainstorm::wire::{NodeId, NodeState, TreeRequest, TrialRequest};

use super::board::Board;

impl Board {
    /// Those of the node's trials that are not discarded.
    pub fn trials_of(self, id: NodeId) -> Vec<NodeId> {
        let shown = self.shown.read();
        let children = shown.nodes().iter().filter(|node| node.parent == Some(id));
        children
            .filter(|node| node.trial.is_some() && node.state != NodeState::Discarded)
            .map(|node| node.id)
            .collect()
    }

    fn trial_request(self, node: NodeId, path: &str) -> TrialRequest {
        let TreeRequest { session, lang, tree } = self.request();
        TrialRequest { session, tree, lang, node, path: path.into() }
    }
}
