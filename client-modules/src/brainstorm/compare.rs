//! The picked nodes side by side, and the merge that makes one brief of them.

use leptos::prelude::*;
use tiller_brainstorm::wire::{
    BrainstormAction, HandoffKind, NodeId, NodeKind, NodeVerb, NodeView, TrialView,
};
use tiller_text::say;

use super::board::{Board, Spot};
use super::detail::{Subject, scroller, section};
use super::form::{Form, Look};
use super::handoff::heading;
use super::kit::{Button, el, live, redraw_on, text, when};
use super::markdown::markdown;
use super::status::{Status, spent, tokens};
use super::trial::{apply, evidence};
use super::{actions, icons};
use crate::app::lang;

pub fn comparison(board: Board) -> AnyView {
    let columns = redraw_on(
        move || format!("{:?}", shown(board)),
        move || {
            let reporters = shown(board).into_iter().map(|id| direction(board, id));
            let details = board.details(shown(board).into_iter().chain(reporters).collect(), Spot::TOOLBAR);
            let columns = shown(board).into_iter().map(|id| column(Subject { board, id, details }));
            scroller("tiller-columns", columns.collect())
        },
    );
    let starts = move || {
        let starts: Vec<_> =
            shown(board).into_iter().filter_map(|id| Some(board.node(id)?.trial?.start)).collect();
        TrialView::different_starts(&starts, lang())
    };
    let can_merge = move || !board.ended() && picked(board).into_iter().all(|id| direction(board, id) == id);
    let merge = move || {
        let constraint = (
            say!("Constraint", "约束").get(lang()),
            say!("A constraint the brief must respect (optional)", "简报必须遵守的约束（可选）").get(lang()),
        );
        Form {
            spot: Spot::MERGE,
            look: Look::Bar,
            fields: vec![constraint],
            submit: say!("Merge into a brief", "合并为简报").get(lang()),
        }
        .view(board, move |constraint, _| BrainstormAction::Merge { nodes: picked(board), constraint })
    };
    view! {
        <div class="tiller-compare" role="region" aria-label=say!("Comparison", "比较").get(lang()) tabindex="-1" data-refuge="">
            {redraw_on(starts, move || text("p", "tiller-warning", &starts()))}
            {columns}
            {when(can_merge, merge)}
        </div>
    }
    .into_any()
}

/// In the tree's order.
fn picked(board: Board) -> Vec<NodeId> {
    let state = board.state.read();
    board.shown.read().nodes().iter().map(|node| node.id).filter(|id| state.picked.contains(id)).collect()
}

/// A direction that has trials is shown by them.
pub fn columns(board: Board, picked: &[NodeId]) -> Vec<NodeId> {
    let mut columns = Vec::new();
    for &id in picked {
        let trials = board.trials_of(id);
        for id in if trials.is_empty() { vec![id] } else { trials } {
            columns.extend((!columns.contains(&id)).then_some(id));
        }
    }
    columns
}

fn shown(board: Board) -> Vec<NodeId> {
    columns(board, &picked(board))
}

/// The node, or the one that it is a trial of.
fn direction(board: Board, id: NodeId) -> NodeId {
    board.node(id).and_then(|node| node.trial.and(node.parent)).unwrap_or(id)
}

fn column(subject: Subject) -> AnyView {
    let Subject { board, id, .. } = subject;
    let leave_out = Button::round(icons::CROSS, say!("Leave out", "移出比较").get(lang())).view(move || {
        let (picked, is_two) = untrack(|| {
            let (above, mut picked) = (direction(board, id), picked(board));
            if above != id && picked.contains(&above) {
                picked.extend(board.trials_of(above));
            }
            picked.retain(|other| ![id, above].contains(other));
            let is_two = columns(board, &picked).len() >= 2;
            (picked, is_two)
        });
        board.change(&|state| (state.picked, state.comparing) = (picked.clone(), is_two));
    });
    let (is_trial, own) = (direction(board, id) != id, subject);
    let title = own.of_node(|_, node| text("h2", "", &node.title));
    let subject = Subject { id: direction(board, id), ..own };
    let report = live(move || {
        let latest = if subject.state_is_later() {
            [HandoffKind::State, HandoffKind::Conclusion]
        } else {
            [HandoffKind::Conclusion, HandoffKind::State]
        };
        let latest = latest
            .into_iter()
            .find_map(|kind| Some(section(heading(kind), markdown(&subject.handoff(kind)?.body))));
        let none =
            subject.detail(|_| Some(say!("No state or conclusion yet.", "还没有状态或结论。").get(lang())));
        latest.or_else(|| is_trial.then(|| ().into_any())).unwrap_or_else(|| {
            vec![text("p", "tiller-hint", none.unwrap_or_default()), subject.reply()].into_any()
        })
    });
    let plan =
        || board.spot(actions::spot(id), "tiller-buttons", vec![actions::offer(board, id, NodeVerb::Plan)]);
    let (buttons, report) = match is_trial {
        true => (vec![apply::control(board, id)], vec![evidence::changed_files(own), own.reply(), report]),
        false => (vec![plan()], vec![report]),
    };
    let parts = vec![
        el("div", "tiller-detail-title", vec![title, leave_out]),
        own.of_node(cost),
        el("div", "tiller-column-buttons", buttons),
        el("div", "tiller-column-report", report),
    ];
    el("article", "tiller-column", parts)
}

/// Its tokens, with a bar that is full for the costliest.
fn cost(Subject { board, .. }: Subject, node: &NodeView) -> AnyView {
    let most = shown(board).into_iter().filter_map(|id| board.node(id)).map(|node| spent(&node).fresh).max();
    let share = format!("width:{}%", spent(node).fresh * 100 / most.unwrap_or(0).max(1));
    let tokens = if node.kind == NodeKind::Brief { String::new() } else { tokens(spent(node)) };
    let facts = el("div", "tiller-facts", vec![Status::of(board, node).view(), text("span", "", &tokens)]);
    el(
        "div",
        "tiller-cost",
        vec![
            facts,
            el("div", "tiller-cost-bar", vec![view! { <div style=share></div> }.into_any()]),
            evidence::facts(node),
        ],
    )
}
