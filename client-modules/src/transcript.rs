//! Tiller's rows in a conversation: a command with its output, and a record as one short line or nothing.

use leptos::prelude::*;
use serde::Deserialize;
use tiller_sol::SolRecord;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::brainstorm::icons::{ALERT, BRANCH};
use crate::mount::{MountedView, mount};
use crate::sol::SUN;
use crate::ui::icon;
use crate::ui::kit::{el, live, text, words};

const PROMPT: &str = "M3 4l4 4-4 4M8.5 12H13";

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
pub struct CommandRowProps {
    pub name: String,
    /// With the space before them.
    pub args: String,
    pub outcome: String,
    pub failed: bool,
}

#[wasm_bindgen(js_name = mountCommandRow)]
pub fn mount_command_row(element: HtmlElement, props: Ts<CommandRowProps>) -> Result<MountedView, JsError> {
    mount(element, props, command_row)
}

pub fn command_row(props: Signal<CommandRowProps>) -> AnyView {
    live(move || {
        let CommandRowProps { name, args, outcome, failed } = &*props.read();
        let recorder = name.strip_suffix("-record");
        // Sol's other records repeat the command above them, or are its bookkeeping.
        let is_quiet = outcome.is_empty() || (recorder == Some("sol") && !SolRecord::is_ruling(args));
        if recorder.is_some() && is_quiet {
            return el("span", "tiller-silent-row", vec![]);
        }
        let drawing = match recorder.unwrap_or(name) {
            "brainstorm" => BRANCH,
            "sol" => SUN,
            _ => PROMPT,
        };
        let typed = if recorder.is_some() { String::new() } else { ["/", name, args].concat() };
        row(drawing, &typed, outcome, *failed)
    })
}

/// One line of `said` stands beside the title, and several stand in a box under it.
pub fn row(drawing: &'static str, title: &str, said: &str, failed: bool) -> AnyView {
    let (line, output) = match said.trim_end() {
        lines if lines.contains('\n') => {
            ("", view! { <div class="tiller-output" tabindex="0">{vec![words(lines)]}</div> }.into_any())
        }
        line => (line, ().into_any()),
    };
    let heading = el("p", "", vec![text("span", "tiller-typed", title), text("span", "", line)]);
    let class = if failed { "tiller-command tiller-command-failed" } else { "tiller-command" };
    el("div", class, vec![icon(if failed { ALERT } else { drawing }), heading, output])
}
