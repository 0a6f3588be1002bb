//! Tiller's rows in a conversation: a command with its output, a record as one short line or nothing, and
//! a notice or a refusal as one line, above what the model read.

use leptos::prelude::*;
use serde::Deserialize;
use tiller_gate::RefusalCause;
use tiller_sol::SolRecordHead;
use tiller_text::say;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::app::lang;
use crate::brainstorm::icons::{ALERT, BRANCH, DONE};
use crate::brainstorm::transcript::{printed_reports, what_was_given};
use crate::mount::{MountedView, mount};
use crate::sol::SUN;
use crate::ui::kit::{el, live, text, with_code, words};
use crate::ui::{CHEVRON, icon};

const PROMPT: &str = "M3 4l4 4-4 4M8.5 12H13";
const LOCK: &str = "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2";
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

/// Sol's records other than decisions repeat the command above them, or are its bookkeeping.
#[wasm_bindgen(js_name = isRecordShown)]
pub fn is_record_shown(name: &str, args: &str, outcome: &str) -> bool {
    let head = || serde_wasm_bindgen::from_value::<SolRecordHead>(js_sys::JSON::parse(args).ok()?).ok();
    let is_decision = || head().is_some_and(|head| head.is_decision());
    !outcome.is_empty() && (name != "sol-record" || is_decision())
}

#[wasm_bindgen(js_name = isSolStop)]
pub fn is_sol_stop(error: &str) -> bool {
    tiller_sol::is_stop(error)
}

pub fn command_row(props: Signal<CommandRowProps>) -> AnyView {
    live(move || {
        let CommandRowProps { name, args, outcome, failed } = &*props.read();
        let recorder = name.strip_suffix("-record").or(name.strip_prefix("tiller-"));
        let drawing = match recorder.unwrap_or(name) {
            "brainstorm" => BRANCH,
            "sol" => SUN,
            "allow" => DONE,
            "notice" => ALERT,
            "repair" => WRENCH,
            _ => PROMPT,
        };
        let typed = if recorder.is_some() { String::new() } else { ["/", name, args].concat() };
        if name == "brainstorm" && !failed && tiller_brainstorm::prints_reports(args) {
            return printed_reports(&typed, outcome);
        }
        row(drawing, &typed, outcome, *failed)
    })
}

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
pub struct NoticeRowProps {
    pub summary: String,
    /// What the model read.
    pub text: String,
}

#[wasm_bindgen(js_name = mountNoticeRow)]
pub fn mount_notice_row(element: HtmlElement, props: Ts<NoticeRowProps>) -> Result<MountedView, JsError> {
    mount(element, props, notice_row)
}

pub fn notice_row(props: Signal<NoticeRowProps>) -> AnyView {
    live(move || {
        let NoticeRowProps { summary, text: sent } = &*props.read();
        // The row for the turn's end, just below, gives the same reason.
        if sent.starts_with("[Sol: stopped]") {
            return el("span", "tiller-silent-row", vec![]);
        }
        let (drawing, sender) = match sent.split_once(": ") {
            Some(("[Sol", _)) => (SUN, "Sol"),
            Some(("[Tiller", _)) => (LOCK, ""),
            _ => (BRANCH, ""),
        };
        let line = vec![text("span", "tiller-typed", sender), text("span", "", summary)];
        el("div", "tiller-command", vec![icon(drawing), above_sent(line, sent), what_was_given(sent)])
    })
}

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
pub struct RefusalRowProps {
    pub call: String,
    /// What the model read.
    pub text: String,
}

fn refusal_title(cause: RefusalCause) -> String {
    match cause {
        RefusalCause::Plan => say!(lang(), "Refused in Plan", "Plan 模式已拒绝"),
        RefusalCause::ReadOnlyTask => say!(lang(), "Refused in a read-only task", "只读任务已拒绝"),
        RefusalCause::NobodyToAsk => say!(lang(), "Refused, with nobody to ask", "无人可确认，已拒绝"),
    }
}

#[wasm_bindgen(js_name = isRefusal)]
pub fn is_refusal(text: &str) -> bool {
    RefusalCause::of(text).is_some()
}

#[wasm_bindgen(js_name = mountRefusalRow)]
pub fn mount_refusal_row(element: HtmlElement, props: Ts<RefusalRowProps>) -> Result<MountedView, JsError> {
    mount(element, props, refusal_row)
}

pub fn refusal_row(props: Signal<RefusalRowProps>) -> AnyView {
    live(move || {
        let RefusalRowProps { call, text: sent } = &*props.read();
        let title = RefusalCause::of(sent).map(refusal_title).unwrap_or_default();
        let line = vec![text("span", "tiller-typed", &title), text("code", "", call)];
        el("div", "tiller-command tiller-refusal", vec![icon(LOCK), above_sent(line, sent)])
    })
}

/// A line for the person, which opens on what the model read.
fn above_sent(mut line: Vec<AnyView>, sent: &str) -> AnyView {
    line.push(icon(CHEVRON));
    let lead = text("small", "", &say!(lang(), "Sent to the model:", "发给模型的内容："));
    el("details", "", vec![el("summary", "", line), lead, output("tiller-output", words(sent))])
}

/// A box that scrolls, by keyboard too.
pub fn output(class: &'static str, content: AnyView) -> AnyView {
    view! { <div class=class tabindex="0">{vec![content]}</div> }.into_any()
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
    let output = if lines.is_empty() { ().into_any() } else { output("tiller-output", words(lines)) };
    let heading =
        el("p", "", vec![text("span", "tiller-typed", title), el("span", "", vec![with_code(line)])]);
    let class = if failed { "tiller-command tiller-command-failed" } else { "tiller-command" };
    el("div", class, vec![icon(if failed { ALERT } else { drawing }), heading, output])
}
