//! The nodes that show, given what is folded and what is searched for, and how keys move among them.

use tiller_text::typed;

use crate::wire::{NodeId, NodeView};

/// About what a window holds at a readable size.
const OPENING_ROWS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Leaf,
    Open,
    Closed { hidden: u32, running: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub id: NodeId,
    pub depth: u32,
    /// Counted from 1, among the `siblings` that show.
    pub position: u32,
    pub siblings: u32,
    pub fold: Fold,
    /// False if it shows only because a search found something beneath it.
    pub found: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Select(NodeId),
    Toggle(NodeId),
    Stay,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    pub rows: Vec<Row>,
    /// Nothing folds during a search.
    pub searching: bool,
    /// By id, the index of its row and of its node.
    places: Vec<Option<(usize, usize)>>,
}

impl Outline {
    /// `nodes` come depth first. A search looks inside folds, and shows what it finds with the way there.
    pub fn new(nodes: &[NodeView], folded: &[NodeId], query: &str) -> Self {
        let parents = parents(nodes);
        let query = typed::fold(query);
        let found: Vec<bool> = nodes.iter().map(|node| query.is_empty() || matches(node, &query)).collect();
        let mut wanted = found.clone();
        let mut beneath = vec![Beneath::default(); nodes.len()];
        for (index, node) in nodes.iter().enumerate().rev() {
            if let (Some(parent), true) = (parents[index], wanted[index]) {
                wanted[parent] = true;
                beneath[parent].children += 1;
                beneath[parent].nodes += 1 + beneath[index].nodes;
                beneath[parent].running |=
                    beneath[index].running || node.session.as_ref().is_some_and(|session| session.running);
            }
        }

        let ids = nodes.iter().map(|node| node.id.0 as usize + 1).max().unwrap_or(0);
        let mut outline = Self { rows: Vec::new(), searching: !query.is_empty(), places: vec![None; ids] };
        let mut placed = vec![0; nodes.len()];
        for (index, node) in nodes.iter().enumerate().filter(|&(index, _)| wanted[index]) {
            let (depth, position, siblings) = match parents[index] {
                None => (0, 1, 1),
                Some(parent) => match outline.row(nodes[parent].id) {
                    Some(Row { fold: Fold::Open, depth, .. }) => {
                        placed[parent] += 1;
                        (depth + 1, placed[parent], beneath[parent].children)
                    }
                    _ => continue,
                },
            };
            let fold = match beneath[index] {
                Beneath { children: 0, .. } => Fold::Leaf,
                Beneath { nodes, running, .. } if query.is_empty() && folded.contains(&node.id) => {
                    Fold::Closed { hidden: nodes, running }
                }
                _ => Fold::Open,
            };
            outline.places[node.id.0 as usize] = Some((outline.rows.len(), index));
            outline.rows.push(Row { id: node.id, depth, position, siblings, fold, found: found[index] });
        }
        outline
    }

    /// The index of a node's row, and its index among all nodes.
    pub fn place(&self, id: NodeId) -> Option<(usize, usize)> {
        *self.places.get(id.0 as usize)?
    }

    pub fn row(&self, id: NodeId) -> Option<Row> {
        self.place(id).map(|(row, _)| self.rows[row])
    }

    pub fn first_found(&self) -> Option<NodeId> {
        self.rows.iter().find(|row| row.found).map(|row| row.id)
    }

    /// What a key does on a row, as in any tree widget. None if it is not one of a tree's keys.
    pub fn step(&self, from: NodeId, key: &str) -> Option<Step> {
        let (at, _) = self.place(from)?;
        let row = self.rows[at];
        let target = match (key, row.fold) {
            ("ArrowRight", Fold::Closed { .. }) | ("ArrowLeft", Fold::Open) if !self.searching => {
                return Some(Step::Toggle(from));
            }
            ("ArrowRight", Fold::Leaf) => None,
            ("ArrowDown" | "ArrowRight", _) => self.rows.get(at + 1),
            ("ArrowUp", _) => self.rows[..at].last(),
            ("ArrowLeft", _) => self.rows[..at].iter().rfind(|above| above.depth < row.depth),
            ("Home", _) => self.rows.first(),
            ("End", _) => self.rows.last(),
            _ => return None,
        };
        Some(target.map_or(Step::Stay, |row| Step::Select(row.id)))
    }
}

#[derive(Clone, Copy, Default)]
struct Beneath {
    children: u32,
    nodes: u32,
    running: bool,
}

fn matches(node: &NodeView, query: &str) -> bool {
    let (id, text) = (node.id.to_string(), typed::fold(&format!("{} {}", node.title, node.gist)));
    query.split_whitespace().all(|word| word == id || text.contains(word))
}

fn parents(nodes: &[NodeView]) -> Vec<Option<usize>> {
    let mut path: Vec<usize> = Vec::new();
    let parent = |(index, node): (usize, &NodeView)| {
        while path.pop_if(|above| Some(nodes[*above].id) != node.parent).is_some() {}
        let parent = path.last().copied();
        path.push(index);
        parent
    };
    nodes.iter().enumerate().map(parent).collect()
}

/// From the parent up to the root.
pub fn ancestors(nodes: &[NodeView], id: NodeId) -> Vec<NodeId> {
    let mut next = Some(id);
    let mut found = Vec::new();
    for node in nodes.iter().rev() {
        if next == Some(node.id) {
            next = node.parent;
            found.extend(next);
        }
    }
    found
}

/// What to fold when a tree is first shown: whole levels stay open while they fit, the first always.
pub fn opening_folds(nodes: &[NodeView]) -> Vec<NodeId> {
    let rows = Outline::new(nodes, &[], "").rows;
    let fits = |depth: &u32| rows.iter().filter(|row| row.depth <= *depth).count() <= OPENING_ROWS;
    let deepest = (2..OPENING_ROWS as u32).take_while(fits).last().unwrap_or(1);
    rows.iter().filter(|row| row.depth >= deepest && row.fold == Fold::Open).map(|row| row.id).collect()
}
