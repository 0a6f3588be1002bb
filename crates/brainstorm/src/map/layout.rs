//! A tidy tree that grows to the right: a column for each depth, a parent level with the middle of
//! its children, and subtrees packed as closely as their outlines allow.

use std::fmt::Write;

pub const CARD_WIDTH: i32 = 224;
const GUTTER: i32 = 56;
const SIBLING_GAP: i32 = 10;
/// Wider, so that families read as groups.
const COUSIN_GAP: i32 = 22;
const CORNER: i32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

/// A card, [`CARD_WIDTH`] wide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub height: i32,
}

impl Rect {
    pub fn middle(self) -> i32 {
        self.top + self.height / 2
    }

    /// The same place one column on, where its children are.
    pub fn beside(self) -> Self {
        Self { left: self.left + CARD_WIDTH + GUTTER, ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub cards: Vec<Rect>,
    pub size: Size,
    /// Every line from a parent to a child, as SVG path data.
    pub edges: String,
}

/// A subtree that awaits its parent.
struct Subtree {
    root: usize,
    /// Top and bottom in each column, measured from the root's middle. The deepest column is first.
    outline: Vec<(i32, i32)>,
}

/// Places cards given as `(depth, height)`, the root first and then depth first.
pub fn layout(cards: &[(u32, i32)]) -> Layout {
    // Each card's parent, and how far its middle lies below that parent's.
    let mut hung = vec![(0, 0); cards.len()];
    let mut waiting: Vec<Subtree> = Vec::new();
    for (index, &(depth, height)) in cards.iter().enumerate().rev() {
        let mut outline = Vec::new();
        let mut children = Vec::new();
        while let Some(child) = waiting.pop_if(|subtree| cards[subtree.root].0 > depth) {
            children.push((child.root, stack(&mut outline, child.outline)));
        }
        let middle = children.last().map_or(0, |&(_, last)| last / 2);
        for (child, offset) in children {
            hung[child] = (index, offset - middle);
        }
        shift(&mut outline, -middle);
        outline.push((-(height / 2), height - height / 2));
        waiting.push(Subtree { root: index, outline });
    }

    let highest = waiting.iter().flat_map(|tree| &tree.outline).map(|&(top, _)| top).min().unwrap_or(0);
    let mut map = Layout::default();
    for (&(depth, height), (parent, offset)) in cards.iter().zip(hung) {
        let parent = map.cards.get(parent).copied();
        let middle = parent.map_or(-highest, Rect::middle) + offset;
        let card = Rect { left: depth as i32 * (CARD_WIDTH + GUTTER), top: middle - height / 2, height };
        if let Some(parent) = parent {
            connect(&mut map.edges, parent, card);
        }
        map.size.width = map.size.width.max(card.left + CARD_WIDTH);
        map.size.height = map.size.height.max(card.top + height);
        map.cards.push(card);
    }
    map
}

/// Puts `next` as close under `pile` as every shared column allows. Returns how far down it went.
fn stack(pile: &mut Vec<(i32, i32)>, mut next: Vec<(i32, i32)>) -> i32 {
    let shared = pile.iter().rev().zip(next.iter().rev()).enumerate();
    let needed = shared.map(|(column, (above, below))| {
        above.1 - below.0 + if column == 0 { SIBLING_GAP } else { COUSIN_GAP }
    });
    let offset = needed.max().unwrap_or(0);
    shift(&mut next, offset);
    for (above, below) in pile.iter_mut().rev().zip(next.iter_mut().rev()) {
        *above = (above.0, below.1);
        *below = *above;
    }
    if next.len() > pile.len() {
        *pile = next;
    }
    offset
}

fn shift(outline: &mut [(i32, i32)], by: i32) {
    for (top, bottom) in outline {
        *top += by;
        *bottom += by;
    }
}

/// An elbow that stays in the gutter, so it crosses no card.
fn connect(path: &mut String, parent: Rect, child: Rect) {
    let (from, to) = (parent.middle(), child.middle());
    let trunk = child.left - GUTTER / 2 + CORNER;
    let radius = CORNER.min((to - from).abs());
    let bend = radius * (to - from).signum();
    let (start, turn, end) = (parent.left + CARD_WIDTH, to - bend, child.left);
    let _ = write!(path, "M{start} {from}H{trunk}V{turn}q0 {bend} {radius} {bend}H{end}");
}
