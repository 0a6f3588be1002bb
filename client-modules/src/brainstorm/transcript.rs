//! Brainstorm's rows in a conversation: a record as one short line, and a command with its output.

use leptos::prelude::*;
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use super::detail::scroller;
use super::icons;
use super::kit::{el, live, text, words};
use crate::mount::{MountedView, mount};
use crate::ui::icon;

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BrainstormRowProps {
    /// What the person typed. Empty for a record.
    pub typed: String,
    pub outcome: String,
    pub failed: bool,
}

#[wasm_bindgen(js_name = mountBrainstormRow)]
pub fn mount_row(element: HtmlElement, props: Ts<BrainstormRowProps>) -> Result<MountedView, JsError> {
    mount(element, props, row)
}

pub fn row(props: Signal<BrainstormRowProps>) -> AnyView {
    live(move || {
        let BrainstormRowProps { typed, outcome, failed } = &*props.read();
        if typed.is_empty() && outcome.is_empty() {
            return el("span", "tiller-silent-row", vec![]);
        }
        let (line, output) = match outcome.trim_end() {
            lines if lines.contains('\n') => ("", scroller("tiller-output", vec![words(lines)])),
            line => (line, ().into_any()),
        };
        let said = vec![text("span", "tiller-typed", typed), text("span", "", line)];
        let class = if *failed { "tiller-command tiller-command-failed" } else { "tiller-command" };
        el(
            "div",
            class,
            vec![icon(if *failed { icons::ALERT } else { icons::BRANCH }), el("p", "", said), output],
        )
    })
}
