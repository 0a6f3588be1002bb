//! Brainstorm: the tree as a map or an outline, the selected node beside it, and the transcript's rows.

mod act;
mod actions;
mod board;
mod compare;
mod confirm;
mod detail;
mod drafts;
mod form;
mod handoff;
pub mod icons;
mod markdown;
mod stage;
mod status;
mod sync;
mod toolbar;
pub mod transcript;
mod tree;
mod trial;

use leptos::prelude::*;
use serde::Deserialize;
use tiller_brainstorm::wire::BrainstormAction;
use tiller_text::say;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use self::board::{Board, Spot};
use self::form::{Form, Look};
use self::kit::{Button, el, live, redraw_on, text, when};
use crate::app::lang;
use crate::mount::{MountedView, mount};
use crate::ui::{icon, kit};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BrainstormProps {
    pub session: String,
    /// The room it has, in pixels.
    pub width: i32,
    pub height: i32,
    /// Every session that may belong to a tree.
    pub pulses: Vec<SessionPulse>,
}

/// What the host's session list says of one session.
#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SessionPulse {
    pub id: String,
    /// Changes whenever a tree that holds this session may have.
    pub stamp: String,
    /// It has a question or an approval for the person.
    pub waiting: bool,
}

#[wasm_bindgen(js_name = mountBrainstorm)]
pub fn mount_brainstorm(element: HtmlElement, props: Ts<BrainstormProps>) -> Result<MountedView, JsError> {
    mount(element, props, brainstorm)
}

pub fn brainstorm(props: Signal<BrainstormProps>) -> AnyView {
    let board = Board::new(props);
    board.follow_server();
    // Whatever the person did is in the board or the drafts, so a new language can redraw everything.
    let page = redraw_on(
        move || {
            let shown = board.shown.read();
            let page = shown.tree.as_ref().map(|_| "tree").or(shown.note.as_ref().map(|_| "empty"));
            [page.unwrap_or_default(), &(lang() as u8).to_string()].concat()
        },
        move || {
            let (has_tree, has_note) = board.shown.with(|shown| (shown.tree.is_some(), shown.note.is_some()));
            match (has_tree, has_note) {
                (true, _) => workspace(board),
                (_, true) => empty_state(board),
                _ => ().into_any(),
            }
        },
    );
    let shape = move || if board.is_map() { "map" } else { "outline" }.to_owned();
    let room = move || if board.is_wide() { "wide" } else { "narrow" }.to_owned();
    view! {
        <div class="tiller-brainstorm" node_ref=board.root data-shape=shape data-room=room>
            {when(move || board.shown.read().failure.is_some(), move || failure(board))}
            {page}
            <div class="tiller-done" role="status">
                {redraw_on(move || board.state.read().toast.0.to_string(), move || toast(board))}
            </div>
        </div>
    }
    .into_any()
}

fn workspace(board: Board) -> AnyView {
    let body = move || match board.state.with(|state| state.comparing) {
        true => compare::comparison(board),
        false => el("div", "tiller-brainstorm-body", vec![stage::stage(board), detail::pane(board)]),
    };
    let body = redraw_on(move || board.state.read().comparing.to_string(), body);
    vec![toolbar::toolbar(board), body].into_any()
}

fn empty_state(board: Board) -> AnyView {
    let about = say!("Each direction is its own session, asleep and free until you wake it. Compare what they conclude, then plan the best.", "每个方向都是独立的会话，唤醒之前不产生任何费用。比较它们的结论，再为最好的那个制定计划。").get(lang());
    let note =
        live(move || text("p", "tiller-warning", board.shown.read().note.as_deref().unwrap_or_default()));
    let title = text("h2", "", say!("Explore directions apart", "分头探索多个方向").get(lang()));
    el("div", "tiller-empty", vec![icon(icons::BRANCH), title, text("p", "", about), note, start_form(board)])
}

fn start_form(board: Board) -> AnyView {
    let topic = (say!("Topic", "主题").get(lang()), say!("Topic (optional)", "主题（可选）").get(lang()));
    Form {
        spot: Spot::whole("start"),
        look: Look::Bar,
        fields: vec![topic],
        submit: say!("Start", "开始").get(lang()),
    }
    .view(board, |topic, _| BrainstormAction::Start { topic })
}

fn failure(board: Board) -> AnyView {
    let why = live(move || {
        let lead = say!("The brainstorm could not be loaded. ", "无法加载头脑风暴。").get(lang());
        text("p", "tiller-error", &[lead, board.shown.read().failure.as_deref().unwrap_or_default()].concat())
    });
    let retry =
        live(move || Button::plain(say!("Try again", "重试").get(lang())).view(move || board.refresh()));
    view! { <div class="tiller-strip" role="alert">{why}{retry}</div> }.into_any()
}

fn toast(board: Board) -> AnyView {
    text("p", "", &board.state.read().toast.1)
}
