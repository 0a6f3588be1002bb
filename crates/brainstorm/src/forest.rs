//! The fold from a root session's records to its trees.
//!
//! It checks structure only. Limits belong to the moment of deciding, so lowering one never
//! changes a tree that already exists.

use std::rc::Rc;

use crate::record::{self, Change};
use crate::text;
use crate::tree::{Asked, Handoff, Merge, Node, Seat, Tree, Trial};
use crate::wire::{Assignment, HandoffKind, NodeId, NodeKind};

/// Leaves room to count past any id that a record can name.
const HIGHEST_ID: u32 = u32::MAX / 2;

#[derive(Clone, Debug, Default)]
pub struct Forest {
    revision: u32,
    next_id: u32,
    /// Only the last can change. Earlier ones can still be read.
    trees: Vec<Tree>,
    /// Of every tree, the oldest first.
    applies: Vec<Apply>,
}

/// A trial's changes, written to the workspace.
#[derive(Clone, Debug)]
pub(crate) struct Apply {
    pub node: NodeId,
    pub rewrite: String,
    pub files: Vec<String>,
    pub count: u32,
    pub revision: u32,
    pub undone: bool,
}

impl Forest {
    /// How many records it has been given, skipped ones included.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    pub fn push(&mut self, record: &str) {
        self.revision += 1;
        for change in record::decode(record) {
            self.apply(change);
        }
    }

    pub(crate) fn trees(&self) -> &[Tree] {
        &self.trees
    }

    pub(crate) fn node_anywhere(&self, id: NodeId) -> Option<&Node> {
        self.trees.iter().find_map(|tree| tree.get(id))
    }

    pub(crate) fn applies(&self) -> &[Apply] {
        &self.applies
    }

    /// The one that an undo would take back.
    pub(crate) fn last_apply(&self) -> Option<&Apply> {
        self.applies.iter().rfind(|apply| !apply.undone)
    }

    pub(crate) fn next_id(&self) -> NodeId {
        NodeId(self.next_id)
    }

    /// A change that would break the tree is skipped, and gives `None`.
    pub(crate) fn apply(&mut self, change: Change) -> Option<()> {
        let revision = self.revision;
        match change {
            Change::Start { node, session, title, topic } => {
                let mut root = self.mint(node, NodeKind::Root, title)?;
                root.words = topic.map(Rc::from);
                root.session = Some(Seat { session: session.clone(), since: revision });
                root.woken = true;
                if let Some(earlier) = self.trees.last_mut() {
                    earlier.ended = true;
                }
                self.trees.push(Tree {
                    root_session: session,
                    ended: false,
                    asked_in_chat: false,
                    nodes: vec![root],
                });
            }
            Change::Join(_) => {}
            Change::Split { parent, words, children } => {
                let words = words.map(Rc::from);
                // A tree with no topic takes the request for its first directions as one.
                let tree = self.trees.last_mut()?;
                let by_model = children.iter().all(|child| child.handoff.is_some());
                if let [root] = &mut tree.nodes[..]
                    && root.words.is_none()
                    && by_model
                {
                    root.words.clone_from(&words);
                    tree.asked_in_chat = true;
                }
                for child in children {
                    let mut node = self.mint(child.node, NodeKind::Branch, child.title)?;
                    node.words.clone_from(&words);
                    node.inherited = child.handoff.map(|text| Handoff::new(text, false, revision));
                    self.attach(parent, node)?;
                }
            }
            Change::Brief { parent, node, title, sources, constraint, text } => {
                self.all_exist(&sources)?;
                let mut brief = self.mint(node, NodeKind::Brief, title)?;
                brief.words = constraint.map(Rc::from);
                brief.sources = sources;
                brief.conclusion = Some(Handoff::new(text, false, revision));
                brief.returned = true;
                self.attach(parent, brief)?;
            }
            Change::Try { parent, node, title, words, copy, snapshot, model } => {
                let mut trial = self.mint(node, NodeKind::Trial, title)?;
                trial.words = words.map(Rc::from);
                trial.trial = Some(Trial { copy, snapshot, model });
                self.attach(parent, trial)?;
            }
            Change::Apply { node, rewrite, files, count } => {
                self.node_anywhere(node)?.trial.as_ref()?;
                self.applies.push(Apply { node, rewrite, files, count, revision, undone: false });
            }
            Change::UndoApply { rewrite } => {
                self.applies.iter_mut().find(|apply| apply.rewrite == rewrite)?.undone = true
            }
            Change::Rename { node, title } => {
                let tree = self.trees.last()?;
                let taken = tree.parent(tree.get(node)?).and_then(|parent| tree.child_titled(parent, &title));
                if !text::is_title(&title) || taken.is_some_and(|other| other.id != node) {
                    return None;
                }
                let node = self.node(node)?;
                (node.key, node.title) = (text::title_key(&title), title);
            }
            Change::Seat { node, session } => {
                if self.trees.last()?.seated(&session).is_some() {
                    return None;
                }
                self.worker(node)?.session = Some(Seat { session, since: revision });
            }
            Change::Unseat { node } => {
                let branch = self.branch(node)?;
                (branch.session, branch.woken, branch.asked) = (None, false, None);
                (branch.exploring, branch.may_change_files) = (false, false);
                set_returned(branch, false, revision);
            }
            Change::Wake { node } => self.worker(node).filter(|node| node.session.is_some())?.woken = true,
            Change::Write { node, kind, text, corrected } => {
                let node = self.node(node).filter(|node| node.can_hold(kind))?;
                write(node, kind, Handoff::new(text, corrected, revision));
            }
            Change::Ask { node, assignment, words, sources, shortens } => {
                self.all_exist(&sources)?;
                let node = self.node(node).filter(|node| node.kind != NodeKind::Brief)?;
                node.exploring |= assignment == Assignment::Explore;
                if assignment == Assignment::Merge {
                    node.merge = Some(Merge { sources: sources.clone(), constraint: words.clone() });
                }
                node.asked = Some(Asked { assignment, words, sources, shortens, unfinished: None });
                node.assignments += 1;
            }
            Change::Unfinished { node, cause } => self.node(node)?.asked.as_mut()?.unfinished = Some(cause),
            Change::Dismiss { node } => {
                let node = self.node(node)?;
                (node.asked, node.exploring) = (None, false);
            }
            Change::AllowChanges { node } => self.worker(node)?.may_change_files = true,
            Change::Plan { node, session } => {
                let node = self.node(node).filter(|node| node.conclusion.is_some())?;
                node.plans.push(Seat { session, since: revision });
            }
            Change::Discard { node } => self.set_discarded(node, true)?,
            Change::Restore { node } => self.set_discarded(node, false)?,
            Change::Reopen { node } => set_returned(self.branch(node)?, false, revision),
            Change::End => self.trees.last_mut()?.ended = true,
            Change::Resume => self.trees.last_mut()?.ended = false,
        }
        Some(())
    }

    fn node(&mut self, id: NodeId) -> Option<&mut Node> {
        let tree = self.trees.last_mut()?;
        tree.position(id).map(|index| &mut tree.nodes[index])
    }

    fn branch(&mut self, id: NodeId) -> Option<&mut Node> {
        self.node(id).filter(|node| node.kind == NodeKind::Branch)
    }

    fn worker(&mut self, id: NodeId) -> Option<&mut Node> {
        self.node(id).filter(|node| node.has_own_session())
    }

    fn all_exist(&self, ids: &[NodeId]) -> Option<()> {
        let tree = self.trees.last()?;
        ids.iter().all(|&id| tree.get(id).is_some()).then_some(())
    }

    fn mint(&mut self, id: NodeId, kind: NodeKind, title: String) -> Option<Node> {
        ((self.next_id..=HIGHEST_ID).contains(&id.0) && text::is_title(&title)).then(|| {
            self.next_id = id.0 + 1;
            Node::new(id, kind, title)
        })
    }

    fn attach(&mut self, parent: NodeId, mut child: Node) -> Option<()> {
        let tree = self.trees.last()?;
        let above = tree.get(parent)?;
        let fits = match child.kind {
            NodeKind::Trial => matches!(above.kind, NodeKind::Branch | NodeKind::Brief),
            _ => matches!(above.kind, NodeKind::Root | NodeKind::Branch),
        };
        if !fits || tree.child_titled(above, &child.title).is_some() {
            return None;
        }
        let above = self.node(parent)?;
        above.children.push(child.id);
        (child.parent, child.depth) = (Some(parent), above.depth + 1);
        match child.kind {
            NodeKind::Brief => {
                above.merge = None;
                deliver(above, &[Assignment::Merge]);
            }
            _ if child.inherited.is_some() => deliver(above, &[Assignment::Suggest]),
            _ => {}
        }
        self.trees.last_mut()?.nodes.push(child);
        Some(())
    }

    fn set_discarded(&mut self, id: NodeId, discarded: bool) -> Option<()> {
        let revision = self.revision;
        let node = self.node(id).filter(|node| node.kind != NodeKind::Root)?;
        (node.discarded, node.shifted) = (discarded, revision);
        Some(())
    }
}

fn write(node: &mut Node, kind: HandoffKind, handoff: Handoff) {
    // A correction changes a text, and neither where the branch stands nor which report is its latest.
    if !handoff.corrected || node.handoff(kind).is_none() {
        match kind {
            HandoffKind::Inherited => {}
            HandoffKind::State => {
                // A branch that reports again is open again.
                set_returned(node, node.returned && handoff.corrected, handoff.revision);
                node.state_is_later = !node.returned;
            }
            HandoffKind::Conclusion => {
                set_returned(node, true, handoff.revision);
                (node.exploring, node.state_is_later) = (false, false);
            }
        }
    }
    let (slot, answers): (_, &[Assignment]) = match kind {
        HandoffKind::Inherited => (&mut node.inherited, &[Assignment::Handoff]),
        HandoffKind::State => (&mut node.state, &[Assignment::Refresh]),
        HandoffKind::Conclusion => {
            (&mut node.conclusion, &[Assignment::Refresh, Assignment::Return, Assignment::Explore])
        }
    };
    // The same text keeps its revision, so that no model is sent it again.
    if slot.as_ref().is_none_or(|old| old.text != handoff.text) {
        let by_model = !handoff.corrected;
        let replaced = slot.replace(handoff).filter(|old| old.corrected && by_model);
        node.earlier.extend(replaced.map(|old| (kind, old)));
    }
    deliver(node, answers);
}

fn deliver(node: &mut Node, assignments: &[Assignment]) {
    node.asked.take_if(|asked| assignments.contains(&asked.assignment));
}

fn set_returned(node: &mut Node, returned: bool, revision: u32) {
    if node.returned != returned {
        (node.returned, node.shifted) = (returned, revision);
    }
}
