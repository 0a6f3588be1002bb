//! Try in code: each trial is a node whose session builds its parent's direction in a copy of the workspace.
//!
//! Copying and merging take time, so a decision names a [`TrialJob`], and the host brings its result back as an event.

mod apply;
mod evidence;
mod job;

use tiller_text::say;
use tiller_workspace::TrialCopyState;

pub use self::job::{CopyWanted, copies_wanted, copy_of};
use crate::draft::{Decided, Draft};
use crate::member::{self, Member};
use crate::record::{Change, MemberRole};
use crate::situation::{AssignmentTicket, BrainstormStep, TrialJob, TrialOpening};
use crate::tree::{Node, Trial};
use crate::wire::{Assignment, NodeId, NodeKind, NodeState, NodeVerb, TrialChoice};
use crate::{prompt, text};

impl<'a> Member<'a> {
    /// What `try all` takes: the directions and briefs that have no trial yet.
    pub fn untried(&self) -> Vec<NodeId> {
        let is_untried = |node: &&Node| {
            node.kind != NodeKind::Trial
                && self.check(NodeVerb::Try, node).is_ok()
                && self.tree.trials(node).all(|trial| trial.discarded)
        };
        self.tree.subtree(self.tree.root()).filter(is_untried).map(|node| node.id).collect()
    }

    /// Nothing is stored, and no token spent, until the host has found room for the copies.
    pub fn try_in_code(&self, choices: Vec<TrialChoice>, words: &str) -> Decided {
        let words = text::bounded(words, self.config.max_handoff_chars, self.lang)?;
        self.check_choices(&choices)?;
        Draft::new(self).running(TrialJob::Measure { choices, words })
    }

    fn check_choices(&self, choices: &[TrialChoice]) -> Result<(), String> {
        let root = self.tree.root();
        self.explained(self.in_play(root), root)?;
        if choices.is_empty() {
            return Err(say!(
                self.lang,
                "No direction is left to try. Name one to try it again, or suggest or split some first.",
                "没有尚未试做的方向。可以指名再试一次，或先建议、拆分方向。"
            ));
        }
        self.explained(self.room_in_tree(choices.len() as u32), root)?;
        choices.iter().try_for_each(|choice| self.target(NodeVerb::Try, choice.node).map(drop))
    }

    fn add_trials(&self, choices: Vec<TrialChoice>, words: Option<String>, snapshot: &str) -> Decided {
        // The tree may have changed while the workspace was measured.
        self.check_choices(&choices)?;
        let mut draft = Draft::new(self);
        let mut grown = self.forest.clone();
        for (number, TrialChoice { node, model }) in choices.into_iter().enumerate() {
            let tree = grown.trees().last().unwrap_or(self.tree);
            let Some(chosen) = tree.get(node) else { continue };
            let (id, ticket) = match &chosen.trial {
                Some(_) => (node, member::next_ticket(chosen)),
                None => {
                    let (id, direction) = (grown.next_id(), &chosen.title);
                    let title = say!(self.lang, "Trial of {direction}", "试做 {direction}");
                    let change = Change::Try {
                        parent: node,
                        node: id,
                        title: tree.unused_title(chosen, &title, None),
                        words: words.clone(),
                        copy: format!("{}{number:x}", self.situation.spare_copy),
                        snapshot: snapshot.to_owned(),
                        model,
                    };
                    grown.apply(change.clone());
                    draft.changes.push(change);
                    (id, AssignmentTicket { node: id, number: 1 })
                }
            };
            let (assignment, words) = (Assignment::Try, words.clone());
            draft.changes.push(Change::Ask {
                node: id,
                assignment,
                words,
                sources: Vec::new(),
                shortens: false,
            });
            draft.then.push(BrainstormStep::Queue { ticket });
            draft.node.get_or_insert(id);
        }
        match draft.then.len() {
            1 => draft.announcing(say!(
                self.lang,
                "Trying 1 direction in a copy of the workspace.",
                "正在工作区的副本中试做 1 个方向。"
            )),
            count => draft.announcing(say!(
                self.lang,
                "Trying {count} directions, each in a copy of the workspace.",
                "正在试做 {count} 个方向，各用一份工作区副本。"
            )),
        }
    }

    /// A queued trial's turn has come.
    pub fn begin_trial(&self, ticket: AssignmentTicket, node: &Node, trial: &Trial) -> Decided {
        match node.session_id() {
            Some(session) => self.ask_to_build(Draft::new(self), ticket, node, session.to_owned()),
            None => Draft::new(self).running(TrialJob::Copy {
                ticket,
                copy: trial.copy.clone(),
                snapshot: trial.snapshot.clone(),
            }),
        }
    }

    fn open_trial(&self, ticket: AssignmentTicket, folder: String) -> Decided {
        let mut draft = Draft::new(self);
        let Some((node, _)) = self.outstanding(ticket) else { return Ok(draft) };
        let model = node.trial.as_ref().and_then(|trial| trial.model.clone());
        let role = MemberRole::Trial;
        let session = draft.open(self, node, role, node.title.clone(), Some(TrialOpening { folder, model }));
        draft.changes.push(Change::Seat { node: node.id, session: session.clone() });
        draft.changes.push(Change::Wake { node: node.id });
        self.ask_to_build(draft, ticket, node, session)
    }

    fn ask_to_build(
        &self,
        mut draft: Draft,
        ticket: AssignmentTicket,
        node: &Node,
        session: String,
    ) -> Decided {
        let later = node.asked.as_ref().and_then(|asked| asked.words.as_deref());
        let text = prompt::build(node.words.as_deref(), later, self.conversed(node));
        let summary = say!(self.lang, "Build this direction in a copy", "在副本中实现这个方向");
        draft.then.push(BrainstormStep::Ask { session, ticket, text, summary, alone: false });
        Ok(draft)
    }

    /// Whether the trial should have its copy on disk.
    pub fn keeps_copy(&self, node: &Node) -> bool {
        !self.tree.ended && self.tree.state(node) != NodeState::Discarded
    }

    pub fn copy_state(&self, node: &Node) -> Option<TrialCopyState> {
        Some(self.trial_facts(node)?.copy_state)
    }

    /// The trial that a name stands for: itself, or the one that its direction has.
    pub fn trial_of(&self, node: &'a Node) -> Result<&'a Node, String> {
        if node.kind == NodeKind::Trial {
            return Ok(node);
        }
        let all: Vec<_> = self.tree.trials(node).collect();
        let kept: Vec<_> = all.iter().copied().filter(|trial| !trial.discarded).collect();
        let (it, id) = (node.label(), node.id);
        match if kept.is_empty() { &all[..] } else { &kept[..] } {
            [only] => Ok(only),
            [] => Err(say!(
                self.lang,
                "{it} has no trial. /brainstorm try {id} starts one.",
                "{it}还没有试做。可用 /brainstorm try {id} 开始。"
            )),
            several => {
                let ids = several.iter().map(|trial| trial.id.to_string()).collect::<Vec<_>>().join(", ");
                Err(say!(
                    self.lang,
                    "{it} has more than one trial: {ids}. Use the id.",
                    "{it}有多次试做：{ids}。请改用编号。"
                ))
            }
        }
    }
}
