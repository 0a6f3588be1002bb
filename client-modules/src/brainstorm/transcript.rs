//! Brainstorm's tool calls in a conversation, in words.

use leptos::prelude::*;
use serde::Deserialize;
use tiller_brainstorm::wire::HandoffKind;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use super::handoff::heading;
use super::icons;
use super::kit::live;
use crate::app::t;
use crate::mount::{MountedView, mount};
use crate::transcript;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum BrainstormRowKind {
    Split,
    State,
    Conclusion,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BrainstormRowProps {
    pub kind: BrainstormRowKind,
    /// The titles of a split or the text of a report; or why it failed.
    pub said: String,
    pub failed: bool,
}

#[wasm_bindgen(js_name = mountBrainstormRow)]
pub fn mount_row(element: HtmlElement, props: Ts<BrainstormRowProps>) -> Result<MountedView, JsError> {
    mount(element, props, row)
}

pub fn row(props: Signal<BrainstormRowProps>) -> AnyView {
    live(move || {
        let BrainstormRowProps { kind, said, failed } = &*props.read();
        let title = match kind {
            BrainstormRowKind::Split => t("Split", "拆分"),
            BrainstormRowKind::State => heading(HandoffKind::State),
            BrainstormRowKind::Conclusion => heading(HandoffKind::Conclusion),
        };
        transcript::row(icons::BRANCH, title, said, *failed)
    })
}
