//! The nodes, as one tree widget. The same elements are cards on the map and rows in the outline.

use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::prelude::*;
use tiller_brainstorm::map::{Fold, Row, Step, ancestors};
use tiller_brainstorm::wire::{NodeId, NodeState};
use tiller_text::say;
use web_sys::Element;

use super::board::{Board, TAB_STOP, toggle};
use super::kit::{el, live, memo, text, words};
use super::status::{Status, tickable};
use super::trial::evidence::summary;
use crate::app::lang;
use crate::ui::{CHECK, CHEVRON, icon};

/// A larger tree leaves the gists to the detail pane.
const MOST_WITH_GISTS: usize = 12;

/// All that a card shows, so that it is redrawn only when this changes.
#[derive(Clone, PartialEq)]
struct Card {
    fold: Fold,
    foldable: bool,
    title: String,
    gist: String,
    evidence: String,
    applied: bool,
    class: &'static str,
    status: Status,
    plan: Option<Status>,
    tickable: bool,
    here: bool,
}

impl Card {
    fn of(board: Board, id: NodeId) -> Option<Self> {
        let (outline, shown) = (board.outline.read(), board.shown.read());
        let (row, node) = outline.place(id)?;
        let (row, tree) = (outline.rows[row], shown.tree.as_ref()?);
        let node = tree.nodes.get(node)?;
        let has_gist = if outline.searching { row.found } else { tree.nodes.len() <= MOST_WITH_GISTS };
        Some(Self {
            fold: row.fold,
            foldable: !outline.searching,
            title: node.title.clone(),
            gist: if has_gist { node.gist.clone() } else { String::new() },
            evidence: summary(node),
            applied: node.trial.as_ref().is_some_and(|trial| trial.applied),
            class: match node.state {
                _ if !row.found => "tiller-card tiller-card-aside",
                NodeState::Asleep => "tiller-card tiller-card-asleep",
                NodeState::Discarded => "tiller-card tiller-card-aside tiller-card-discarded",
                _ => "tiller-card",
            },
            status: Status::of(board, node),
            plan: node.plan.as_ref().map(|plan| Status::of_plan(board, plan)),
            tickable: tickable(node),
            here: tree.current == id,
        })
    }

    fn view(&self) -> AnyView {
        let mut facts = vec![self.status.view()];
        facts.extend(
            self.here.then(|| text("span", "tiller-tag", say!("This session", "当前会话").get(lang()))),
        );
        facts.extend(self.plan.map(|plan| {
            el("span", "tiller-tag", vec![words(say!("Plan", "计划").get(lang())), plan.view()])
        }));
        facts.extend(self.applied.then(|| text("span", "tiller-tag", say!("Applied", "已应用").get(lang()))));
        let mut parts = vec![
            text("div", "tiller-card-title", &self.title),
            el("div", "tiller-card-facts", facts),
            text("div", "tiller-card-gist", &self.gist),
            text("div", "tiller-card-gist tiller-card-evidence", &self.evidence),
        ];
        let pick = say!("Tick to compare or try (Space)", "勾选以比较或试做（空格）").get(lang());
        parts.extend(self.tickable.then(|| handle("tiller-pick", pick, vec![icon(CHECK)])));
        parts.extend(match self.fold {
            _ if !self.foldable => None,
            Fold::Leaf => None,
            Fold::Open => Some(handle("tiller-fold", say!("Fold", "折叠").get(lang()), vec![icon(CHEVRON)])),
            Fold::Closed { hidden, running } => {
                let class = if running { "tiller-fold tiller-fold-running" } else { "tiller-fold" };
                let count = text("span", "", &hidden.to_string());
                Some(handle(class, say!("Unfold", "展开").get(lang()), vec![icon(CHEVRON), count]))
            }
        });
        el("div", self.class, parts)
    }
}

/// For the pointer. The keyboard has its own keys, and the item's state says the rest.
fn handle(class: &'static str, title: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <span class=class title=title aria-hidden="true">{children}</span> }.into_any()
}

pub fn tree(board: Board) -> AnyView {
    let ids = move || board.outline.read().rows.iter().map(|row| row.id).collect::<Vec<_>>();
    let stop = memo(Box::new(move || board.tab_stop().map(|id| id.to_string()).unwrap_or_default()));
    view! {
        <div role="tree" aria-label=say!("Directions", "方向").get(lang())>
            <For each=ids key=|id| id.0 children=move |id| item(board, id, stop) />
        </div>
    }
    .into_any()
}

fn item(board: Board, id: NodeId, stop: Memo<String>) -> AnyView {
    let card = Memo::new(move |_| Card::of(board, id));
    let expanded = move || {
        let fold = card.read().as_ref()?.fold;
        (fold != Fold::Leaf).then(|| (fold == Fold::Open).to_string())
    };
    let of_row =
        move |read: fn(Row) -> u32| move || board.outline.read().row(id).map(|row| read(row).to_string());
    let depth = board.outline.read_untracked().row(id).map_or(0, |row| row.depth);
    let checked = move || {
        let tickable = card.read().as_ref().is_some_and(|card| card.tickable);
        tickable.then(|| board.state.read().picked.contains(&id).to_string())
    };
    view! {
        <div
            role="treeitem"
            class="tiller-node"
            style=format!("--depth:{depth}")
            tabindex=move || if *stop.read() == id.to_string() { "0" } else { "-1" }.to_owned()
            aria-posinset=of_row(|row| row.position)
            aria-setsize=of_row(|row| row.siblings)
            aria-expanded=expanded
            aria-selected=move || (board.state.read().selected == Some(id)).to_string()
            aria-checked=checked
            on:click=move |event| on_click(board, id, &event)
            on:keydown=move |event| on_key(board, id, &event)
        >
            {live(move || card.read().as_ref().map_or_else(|| ().into_any(), Card::view))}
        </div>
    }
    .attr("aria-level", (depth + 1).to_string())
    .into_any()
}

fn on_click(board: Board, id: NodeId, event: &MouseEvent) {
    let hit = |selector| matches!(event_target::<Element>(event).closest(selector), Ok(Some(_)));
    if hit(".tiller-pick") {
        board.pick(id);
    } else if hit(".tiller-fold") {
        board.fold(id);
    } else {
        board.select(id);
    }
}

fn on_key(board: Board, id: NodeId, event: &KeyboardEvent) {
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
        return;
    }
    // Focus follows a frame later, so a key pressed before then belongs to the new tab stop.
    let id = untrack(|| board.tab_stop()).unwrap_or(id);
    let key = event.key();
    let step = board.outline.read_untracked().step(id, &key);
    match (step, key.as_str()) {
        (Some(Step::Select(next)), _) => {
            board.select(next);
            board.focus(TAB_STOP);
        }
        (Some(Step::Toggle(id)), _) => board.fold(id),
        (Some(Step::Stay), _) => {}
        (_, " ") => board.pick(id),
        (_, "Enter") => {
            board.select(id);
            board.focus("[data-refuge]");
        }
        (_, "*") => board.change(&|state| state.folded.clear()),
        (_, "/") => board.focus("[type=search]"),
        _ => return,
    }
    event.prevent_default();
}

impl Board {
    /// The selected node or, if a search hides it, the first one found.
    pub fn tab_stop(self) -> Option<NodeId> {
        let outline = self.outline.read();
        self.state.read().selected.filter(|&id| outline.row(id).is_some()).or_else(|| outline.first_found())
    }

    fn pick(self, id: NodeId) {
        if untrack(|| self.node(id)).is_some_and(|node| tickable(&node)) {
            self.select(id);
            self.change(&|state| {
                toggle(&mut state.picked, id);
                state.refusal = None;
            });
        }
    }

    /// It is selected first, so the map holds it still and the selection is never folded away.
    fn fold(self, id: NodeId) {
        self.select(id);
        self.change(&|state| toggle(&mut state.folded, id));
    }

    /// Leaves the root and its children.
    pub fn fold_all(self) {
        let shown = self.shown.read_untracked();
        let nodes = shown.nodes();
        self.change(&|state| {
            let root = nodes.first().map(|root| root.id);
            state.folded =
                nodes.iter().filter_map(|node| node.parent).filter(|&id| Some(id) != root).collect();
            let above = state.selected.map(|id| ancestors(nodes, id)).unwrap_or_default();
            state.selected = above.iter().rev().nth(1).copied().or(state.selected);
        });
    }
}
