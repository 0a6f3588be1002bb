//! Tiller's rows in a conversation: a command with its output, and a record as one short line or nothing.

use leptos::prelude::*;
use serde::Deserialize;
use tiller_sol::SolRecord;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::brainstorm::icons::{ALERT, BRANCH, DONE};
use crate::mount::{MountedView, mount};
use crate::sol::SUN;
use crate::ui::icon;
use crate::ui::kit::{el, live, text, words};

const PROMPT: &str = "M3 4l4 4-4 4M8.5 12H13";
const WRENCH: &str = "M10.6 2.1a3.5 3.5 0 0 0-3.3 4.7l-4.8 4.8a1.3 1.3 0 0 0 1.9 1.9l4.8-4.8a3.5 3.5 0 0 0 4.6-4.1l-2.2 2.2-2.3-2.3z";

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
        let recorder = name.strip_suffix("-record").or(name.strip_prefix("tiller-"));
        // Sol's other records repeat the command above them, or are its bookkeeping.
        let is_quiet = outcome.is_empty() || (recorder == Some("sol") && !SolRecord::is_ruling(args));
        if recorder.is_some() && is_quiet {
            return el("span", "tiller-silent-row", vec![]);
        }
        let drawing = match recorder.unwrap_or(name) {
            "brainstorm" => BRANCH,
            "sol" => SUN,
            "allow" => DONE,
            "repair" => WRENCH,
            _ => PROMPT,
        };
        let typed = if recorder.is_some() { String::new() } else { ["/", name, args].concat() };
        row(drawing, &typed, outcome, *failed)
    })
}

/// One line of `said` stands beside the title, and several stand in a box under it. With no title, the first
/// line takes its place.
pub fn row(drawing: &'static str, title: &str, said: &str, failed: bool) -> AnyView {
    let said = said.trim_end();
    let (line, lines) = match said.split_once('\n') {
        None => (said, ""),
        Some(first_and_rest) if title.is_empty() => first_and_rest,
        Some(_) => ("", said),
    };
    let output = match lines {
        "" => ().into_any(),
        lines => view! { <div class="tiller-output" tabindex="0">{vec![words(lines)]}</div> }.into_any(),
    };
    let heading = el("p", "", vec![text("span", "tiller-typed", title), text("span", "", line)]);
    let class = if failed { "tiller-command tiller-command-failed" } else { "tiller-command" };
    el("div", class, vec![icon(if failed { ALERT } else { drawing }), heading, output])
}
