//! The picked nodes side by side, and the merge that makes one brief of them.

use leptos::prelude::*;
use tiller_brainstorm::wire::{BrainstormAction, HandoffKind, NodeId, NodeKind, NodeVerb, NodeView};

use super::board::{Board, Spot, toggle};
use super::detail::{Subject, scroller, section};
use super::form::{Form, Look};
use super::handoff::heading;
use super::kit::{Button, el, live, redraw_on, text, when};
use super::markdown::markdown;
use super::status::{Status, spent, tokens};
use super::{actions, icons};
use crate::app::lang;
use tiller_text::say;

pub fn comparison(board: Board) -> AnyView {
    let columns = redraw_on(
        move || picked(board).iter().map(NodeId::to_string).collect(),
        move || {
            let details = board.details(picked(board), Spot::TOOLBAR);
            let columns = picked(board).into_iter().map(|id| column(Subject { board, id, details }));
            scroller("tiller-columns", columns.collect())
        },
    );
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
            {columns}
            {when(move || !board.ended(), merge)}
        </div>
    }
    .into_any()
}

/// In the tree's order.
fn picked(board: Board) -> Vec<NodeId> {
    let state = board.state.read();
    board.shown.read().nodes().iter().map(|node| node.id).filter(|id| state.picked.contains(id)).collect()
}

fn column(subject: Subject) -> AnyView {
    let Subject { board, id, .. } = subject;
    let leave_out = Button::round(icons::CROSS, say!("Leave out", "移出比较").get(lang())).view(move || {
        board.change(&|state| {
            toggle(&mut state.picked, id);
            state.comparing = state.picked.len() >= 2;
        });
    });
    let title = subject.of_node(|_, node| text("h2", "", &node.title));
    let report = live(move || {
        let latest = if subject.state_is_later() {
            [HandoffKind::State, HandoffKind::Conclusion]
        } else {
            [HandoffKind::Conclusion, HandoffKind::State]
        };
        let latest = latest
            .into_iter()
            .find_map(|kind| Some(section(heading(kind), markdown(&subject.handoff(kind)?.body))));
        let none = subject.detail(|_| Some(say!("No state or conclusion yet.", "还没有状态或结论。").get(lang())));
        latest.unwrap_or_else(|| {
            vec![text("p", "tiller-hint", none.unwrap_or_default()), subject.reply()].into_any()
        })
    });
    let parts = vec![
        el("div", "tiller-detail-title", vec![title, leave_out]),
        subject.of_node(cost),
        board.spot(actions::spot(id), "tiller-buttons", vec![actions::offer(board, id, NodeVerb::Plan)]),
        report,
    ];
    el("article", "tiller-column", parts)
}

/// Its tokens, with a bar that is full for the costliest.
fn cost(Subject { board, .. }: Subject, node: &NodeView) -> AnyView {
    let most = picked(board).into_iter().filter_map(|id| board.node(id)).map(|node| spent(&node).fresh).max();
    let share = format!("width:{}%", spent(node).fresh * 100 / most.unwrap_or(0).max(1));
    let tokens = if node.kind == NodeKind::Brief { String::new() } else { tokens(spent(node)) };
    let facts = el("div", "tiller-facts", vec![Status::of(board, node).view(), text("span", "", &tokens)]);
    el(
        "div",
        "tiller-cost",
        vec![facts, el("div", "tiller-cost-bar", vec![view! { <div style=share></div> }.into_any()])],
    )
}
