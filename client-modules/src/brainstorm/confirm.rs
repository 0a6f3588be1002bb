//! The strip that asks before exploring every direction, and before ending a tree that is at work.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use tiller_brainstorm::wire::{BrainstormAction, NodeId};
use tiller_text::say;

use super::board::{Board, Confirm, Spot};
use super::kit::{Button, el, live, redraw_on, text};
use crate::app::lang;

const SPOT: Spot = Spot::whole("confirm");

impl Board {
    pub fn confirm(self, what: Confirm) {
        self.change(&|state| state.confirming = Some(what));
        self.focus(&(SPOT.selector() + " .tiller-primary"));
    }
}

pub fn sleeping(board: Board) -> Vec<NodeId> {
    board.shown.read().tree.as_ref().map(|tree| tree.sleeping.clone()).unwrap_or_default()
}

pub fn working(board: Board) -> usize {
    board.shown.read().tree.as_ref().map_or(0, |tree| tree.working as usize)
}

pub fn strip(board: Board) -> AnyView {
    let asked = move || board.state.read().confirming;
    redraw_on(
        move || asked().map(|what| (what as u8).to_string()).unwrap_or_default(),
        move || asked().map_or_else(|| ().into_any(), |what| ask(board, what)),
    )
}

fn ask(board: Board, what: Confirm) -> AnyView {
    let question = live(move || text("p", "", &question(board, what)));
    let agree = move || match what {
        Confirm::Explore => board.act(SPOT, BrainstormAction::Explore { nodes: untrack(|| sleeping(board)) }),
        Confirm::End => board.act(SPOT, BrainstormAction::StopAndEnd),
    };
    let label = match what {
        Confirm::Explore => say!("Start exploring", "开始探索").get(lang()),
        Confirm::End => say!("Stop and end", "停止并结束").get(lang()),
    };
    let cancel = move || board.change(&|state| state.confirming = None);
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            event.stop_propagation();
            cancel();
        }
    };
    let buttons = vec![
        Button::ghost(say!("Cancel", "取消").get(lang())).view(cancel),
        Button::primary(label).view(agree),
    ];
    let strip = board.spot(SPOT, "tiller-strip", vec![question, el("div", "tiller-form-buttons", buttons)]);
    view! { <div on:keydown=on_key>{strip}</div> }.into_any()
}

fn question(board: Board, what: Confirm) -> String {
    let count = if what == Confirm::End { working(board) } else { sleeping(board).len() };
    match (what, count) {
        (Confirm::End, _) => say!(
            lang(),
            "Still running: {count}. Ending the brainstorm stops that work.",
            "仍有 {count} 项在运行。结束头脑风暴会停止它们。"
        ),
        (Confirm::Explore, 1) => say!(
            lang(),
            "1 direction will run. It spends tokens until it returns or you stop it, and changes no file.",
            "将运行 1 个方向。它会消耗 token，直到返回结论或被你停止；不会修改文件。"
        ),
        (Confirm::Explore, _) => say!(
            lang(),
            "{count} directions will run in parallel. Each spends tokens until it returns or you stop it, and changes no file.",
            "将并行运行 {count} 个方向。每个方向都会消耗 token，直到返回结论或被你停止；不会修改文件。"
        ),
    }
}
