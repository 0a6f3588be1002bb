//! Brainstorm's rows in a conversation: a record as one short line, a command with its output, a tool call in words.

use leptos::prelude::*;
use serde::Deserialize;
use tiller_brainstorm::wire::HandoffKind;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use super::detail::scroller;
use super::handoff::heading;
use super::icons;
use super::kit::{el, live, text, words};
use crate::app::t;
use crate::mount::{MountedView, mount};
use crate::ui::icon;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum BrainstormRowKind {
    Record,
    Command,
    Split,
    State,
    Conclusion,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BrainstormRowProps {
    pub kind: BrainstormRowKind,
    /// What the person typed after a command's name.
    pub args: String,
    /// The outcome, the titles of a split or the text of a report; or why it failed.
    pub said: String,
    pub failed: bool,
}

#[wasm_bindgen(js_name = mountBrainstormRow)]
pub fn mount_row(element: HtmlElement, props: Ts<BrainstormRowProps>) -> Result<MountedView, JsError> {
    mount(element, props, row)
}

pub fn row(props: Signal<BrainstormRowProps>) -> AnyView {
    live(move || {
        let BrainstormRowProps { kind, args, said, failed } = &*props.read();
        let title = match kind {
            BrainstormRowKind::Record if said.is_empty() => return el("span", "tiller-silent-row", vec![]),
            BrainstormRowKind::Record => "",
            BrainstormRowKind::Command => &["/brainstorm", args].concat(),
            BrainstormRowKind::Split => t("Split", "拆分"),
            BrainstormRowKind::State => heading(HandoffKind::State),
            BrainstormRowKind::Conclusion => heading(HandoffKind::Conclusion),
        };
        let (line, output) = match said.trim_end() {
            lines if lines.contains('\n') => ("", scroller("tiller-output", vec![words(lines)])),
            line => (line, ().into_any()),
        };
        let said = vec![text("span", "tiller-typed", title), text("span", "", line)];
        let class = if *failed { "tiller-command tiller-command-failed" } else { "tiller-command" };
        el(
            "div",
            class,
            vec![icon(if *failed { icons::ALERT } else { icons::BRANCH }), el("p", "", said), output],
        )
    })
}
