//! The tree, and the questions asked of it. Only [`crate::forest`] changes it.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use crate::markdown;
use crate::record::{MemberModel, Unfinished};
use crate::text;
use crate::wire::{Assignment, HandoffKind, MAX_TITLE_CHARS, NodeId, NodeKind, NodeState};

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub root_session: String,
    pub ended: bool,
    /// Its topic is a message in the root's own conversation.
    pub asked_in_chat: bool,
    /// In order of id, so the root is first and every parent comes before its children.
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub id: NodeId,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    pub depth: u32,
    pub kind: NodeKind,
    pub title: String,
    /// The title's [`text::title_key`].
    pub key: String,
    /// Shared by the children of one split.
    pub words: Option<Rc<str>>,
    pub sources: Vec<NodeId>,
    pub session: Option<Seat>,
    /// The latest last. Earlier ones were opened from an earlier conclusion.
    pub plans: Vec<Seat>,
    pub trial: Option<Trial>,
    pub woken: bool,
    pub returned: bool,
    pub discarded: bool,
    /// It was told to explore, and has neither returned nor had a message from the person since.
    pub exploring: bool,
    pub may_change_files: bool,
    /// The revision at which `returned` or `discarded` last changed.
    pub shifted: u32,
    pub inherited: Option<Handoff>,
    pub state: Option<Handoff>,
    pub conclusion: Option<Handoff>,
    /// Its state was written while it was open, and after its conclusion.
    pub state_is_later: bool,
    /// The person's texts that its model has since replaced, the oldest first.
    pub earlier: Vec<(HandoffKind, Handoff)>,
    /// The last merge asked of it, until that gives a brief.
    pub merge: Option<Merge>,
    /// The last assignment, until it is delivered.
    pub asked: Option<Asked>,
    /// How many assignments it has had, which tells one from the next.
    pub assignments: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Trial {
    pub copy: String,
    /// The workspace that it began from.
    pub snapshot: String,
    pub model: Option<MemberModel>,
}

#[derive(Clone, Debug)]
pub(crate) struct Seat {
    pub session: String,
    pub since: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Handoff {
    pub text: String,
    pub corrected: bool,
    pub revision: u32,
    /// Every view of the tree shows it, so the Markdown is parsed once.
    gist: OnceCell<String>,
}

impl Handoff {
    pub fn new(text: String, corrected: bool, revision: u32) -> Self {
        Self { text, corrected, revision, gist: OnceCell::new() }
    }

    pub fn gist(&self) -> &str {
        self.gist.get_or_init(|| markdown::gist(&self.text))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Asked {
    pub assignment: Assignment,
    pub words: Option<String>,
    pub sources: Vec<NodeId>,
    pub shortens: bool,
    pub unfinished: Option<Unfinished>,
}

#[derive(Clone, Debug)]
pub(crate) struct Merge {
    pub sources: Vec<NodeId>,
    pub constraint: Option<String>,
}

impl Node {
    pub fn new(id: NodeId, kind: NodeKind, title: String) -> Self {
        Self {
            id,
            parent: None,
            children: Vec::new(),
            depth: 0,
            kind,
            key: text::title_key(&title),
            title,
            words: None,
            sources: Vec::new(),
            session: None,
            plans: Vec::new(),
            trial: None,
            woken: false,
            returned: false,
            discarded: false,
            exploring: false,
            may_change_files: false,
            shifted: 0,
            inherited: None,
            state: None,
            conclusion: None,
            state_is_later: false,
            earlier: Vec::new(),
            merge: None,
            asked: None,
            assignments: 0,
        }
    }

    /// How people see it named.
    pub fn label(&self) -> String {
        format!("{} “{}”", self.id, self.title)
    }

    pub fn session_id(&self) -> Option<&str> {
        self.session.as_ref().map(|seat| seat.session.as_str())
    }

    pub fn handoff(&self, kind: HandoffKind) -> Option<&Handoff> {
        match kind {
            HandoffKind::Inherited => self.inherited.as_ref(),
            HandoffKind::State => self.state.as_ref(),
            HandoffKind::Conclusion => self.conclusion.as_ref(),
        }
    }

    /// A branch or a trial, whose session Tiller made.
    pub fn has_own_session(&self) -> bool {
        matches!(self.kind, NodeKind::Branch | NodeKind::Trial)
    }

    pub fn can_hold(&self, kind: HandoffKind) -> bool {
        self.kind == NodeKind::Branch || (self.kind == NodeKind::Brief && kind == HandoffKind::Conclusion)
    }

    /// Where it stands: its conclusion, unless it has reported a state since.
    pub fn latest_report(&self) -> Option<(HandoffKind, &Handoff)> {
        let concluded = self.conclusion.is_some() && !self.state_is_later;
        let kind = if concluded { HandoffKind::Conclusion } else { HandoffKind::State };
        Some((kind, self.handoff(kind)?))
    }

    /// The report that its latest one came after.
    pub fn older_report(&self) -> Option<(HandoffKind, &Handoff)> {
        let kind = match self.latest_report()?.0 {
            HandoffKind::State => HandoffKind::Conclusion,
            _ => HandoffKind::State,
        };
        Some((kind, self.handoff(kind)?))
    }

    /// Its latest plan session began before its conclusion changed, or a later state took that back.
    pub fn plan_is_outdated(&self) -> bool {
        let reports = self.conclusion.iter().chain(self.latest_report().map(|(_, report)| report));
        self.plans
            .last()
            .zip(reports.map(|report| report.revision).max())
            .is_some_and(|(plan, written)| plan.since < written)
    }

    pub fn revision(&self) -> u32 {
        let handoffs = [&self.inherited, &self.state, &self.conclusion];
        handoffs.into_iter().flatten().map(|handoff| handoff.revision).fold(self.shifted, u32::max)
    }
}

impl Tree {
    pub fn root(&self) -> &Node {
        &self.nodes[0]
    }

    pub fn position(&self, id: NodeId) -> Option<usize> {
        self.nodes.binary_search_by_key(&id, |node| node.id).ok()
    }

    pub fn get(&self, id: NodeId) -> Option<&Node> {
        self.position(id).map(|index| &self.nodes[index])
    }

    pub fn parent(&self, node: &Node) -> Option<&Node> {
        self.get(node.parent?)
    }

    pub fn children<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Node> {
        node.children.iter().filter_map(|&id| self.get(id))
    }

    pub fn trials<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Node> {
        self.children(node).filter(|child| child.kind == NodeKind::Trial)
    }

    pub fn siblings<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Node> {
        let family = self.parent(node).into_iter().flat_map(|parent| self.children(parent));
        family.filter(|other| other.id != node.id)
    }

    /// The node, then its ancestors up to the root.
    pub fn lineage<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Node> {
        std::iter::successors(Some(node), |node| self.parent(node))
    }

    /// The node and everything beneath it, depth first.
    pub fn subtree<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Node> {
        let mut stack = vec![node];
        std::iter::from_fn(move || {
            let next = stack.pop()?;
            stack.extend(next.children.iter().rev().filter_map(|&id| self.get(id)));
            Some(next)
        })
    }

    pub fn child_titled<'a>(&'a self, parent: &'a Node, title: &str) -> Option<&'a Node> {
        let key = text::title_key(title);
        self.children(parent).find(|child| child.key == key)
    }

    /// `title`, numbered if another child of `parent` has it.
    pub fn unused_title(&self, parent: &Node, title: &str, own: Option<NodeId>) -> String {
        let numbered = |copy: u32| {
            let suffix = if copy == 1 { String::new() } else { format!(" ({copy})") };
            text::clip(title, MAX_TITLE_CHARS - suffix.len()) + &suffix
        };
        let is_free =
            |title: &String| self.child_titled(parent, title).is_none_or(|other| Some(other.id) == own);
        (1..).map(numbered).find(is_free).unwrap_or_default()
    }

    /// The node, then what it was merged from, however many merges back.
    pub fn origins<'a>(&'a self, node: &'a Node) -> Vec<&'a Node> {
        let mut found = vec![node];
        let mut seen = BTreeSet::from([node.id]);
        let mut next = 0;
        while let Some(&merged) = found.get(next) {
            found.extend(merged.sources.iter().filter(|&&id| seen.insert(id)).filter_map(|&id| self.get(id)));
            next += 1;
        }
        found
    }

    pub fn seated(&self, session: &str) -> Option<&Node> {
        self.nodes.iter().find(|node| node.session_id() == Some(session))
    }

    pub fn planned_in(&self, session: &str) -> Option<&Node> {
        self.nodes.iter().find(|node| node.plans.iter().any(|plan| plan.session == session))
    }

    pub fn state(&self, node: &Node) -> NodeState {
        if self.lineage(node).any(|node| node.discarded) {
            NodeState::Discarded
        } else if node.returned {
            NodeState::Returned
        } else if node.woken {
            NodeState::Awake
        } else {
            NodeState::Asleep
        }
    }

    /// The deepest node that all of these are beneath.
    pub fn common_parent<'a>(&'a self, nodes: &[&'a Node]) -> &'a Node {
        let beneath = |node: &Node, above: &Node| self.lineage(node).skip(1).any(|n| n.id == above.id);
        let mut candidates = nodes.iter().take(1).flat_map(|first| self.lineage(first));
        candidates.find(|above| nodes.iter().all(|node| beneath(node, above))).unwrap_or(self.root())
    }
}
