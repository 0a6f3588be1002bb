//! Brainstorm in a conversation: its tool calls in words, what a session was given, and what it reported.

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use tiller_brainstorm::wire::{self, HandoffKind, MarkdownRequest, ParsedMarkdown};
use tiller_brainstorm::{Given, GivenKind, given};
use tiller_text::{say, typed};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use super::handoff::heading;
use super::icons;
use super::kit::{el, live, text, words};
use super::markdown::markdown;
use crate::app::lang;
use crate::mount::{MountedView, mount};
use crate::ui::icon;
use crate::{bridge, transcript};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum BrainstormRowKind {
    Split,
    Report,
    Read,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BrainstormRowProps {
    pub kind: BrainstormRowKind,
    /// The titles of a split, the node that was read, or why the call failed.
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
            BrainstormRowKind::Split => say!("Split", "拆分").get(lang()),
            BrainstormRowKind::Report => say!("Report", "汇报").get(lang()),
            BrainstormRowKind::Read => say!("Read the rest of", "阅读全文").get(lang()),
        };
        transcript::row(icons::BRANCH, title, said, *failed)
    })
}

/// The arguments of a `brainstorm_report` that was stored.
#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
pub struct ReportProps {
    pub kind: String,
    pub handoff: String,
}

#[wasm_bindgen(js_name = mountReport)]
pub fn mount_report(element: HtmlElement, props: Ts<ReportProps>) -> Result<MountedView, JsError> {
    mount(element, props, report)
}

pub fn report(props: Signal<ReportProps>) -> AnyView {
    live(move || {
        let ReportProps { kind, handoff } = &*props.read();
        let kind = if typed::fold(kind) == "return" { HandoffKind::Conclusion } else { HandoffKind::State };
        let title = el("p", "", vec![text("span", "tiller-typed", heading(kind))]);
        let body = el("div", "tiller-handoffs", vec![formatted(handoff)]);
        el("div", "tiller-command", vec![icon(icons::BRANCH), title, body])
    })
}

/// What `/brainstorm show` or `compare` printed.
pub fn printed_reports(typed: &str, reports: &str) -> AnyView {
    let title = el("p", "", vec![text("span", "tiller-typed", typed)]);
    el(
        "div",
        "tiller-command",
        vec![
            icon(icons::BRANCH),
            title,
            transcript::output("tiller-handoffs tiller-given", formatted(reports)),
        ],
    )
}

/// Nothing, unless the notice is the one that a branch or a plan session began with.
pub fn what_was_given(notice: &str) -> AnyView {
    let part = |Given { kind, from, text: said }: Given| {
        let name = match kind {
            GivenKind::Topic => say!("Topic", "主题").get(lang()),
            GivenKind::WordsAtSplit => say!("Your words at the split", "你拆分时的原话").get(lang()),
            GivenKind::Constraint => say!("Constraint", "约束").get(lang()),
            GivenKind::Handoff(kind) => heading(kind),
        };
        let body = if matches!(kind, GivenKind::Handoff(_)) { formatted(said) } else { plain(said) };
        el("section", "", vec![el("h3", "", vec![words(name), words(" "), words(from)]), body])
    };
    let parts: Vec<_> = given(notice).into_iter().map(part).collect();
    if parts.is_empty() {
        return ().into_any();
    }
    transcript::output("tiller-handoffs tiller-given", parts.into_any())
}

fn plain(source: &str) -> AnyView {
    text("div", "tiller-plain", source)
}

/// As plain text until the server has parsed it, and where it cannot be asked.
fn formatted(source: &str) -> AnyView {
    let (source, parsed) = (source.to_owned(), RwSignal::new(None));
    let answer = bridge::call::<ParsedMarkdown, _>(wire::MARKDOWN, &MarkdownRequest { text: source.clone() });
    spawn_local(async move { _ = parsed.try_set(answer.await.ok()) });
    live(move || parsed.read().as_ref().map_or_else(|| plain(&source), |parsed| markdown(&parsed.nodes)))
}
