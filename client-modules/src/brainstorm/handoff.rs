//! A handoff, drawn from its Markdown, and the editor that corrects it.

use leptos::prelude::*;
use tiller_brainstorm::wire::{BrainstormAction, HandoffKind, HandoffView, NodeVerb};
use tiller_text::say;

use super::board::Spot;
use super::detail::Subject;
use super::form::{Form, Look};
use super::icons;
use super::kit::{Button, el, live, redraw_on, text, when, words};
use super::markdown::markdown;
use crate::app::lang;

impl Subject {
    pub fn handoff(self, kind: HandoffKind) -> Option<HandoffView> {
        self.detail(|detail| match kind {
            HandoffKind::Inherited => detail.inherited.clone(),
            HandoffKind::State => detail.state.clone(),
            HandoffKind::Conclusion => detail.conclusion.clone(),
        })
    }

    /// Empty until the handoffs have come, and then different for each version of this one.
    pub fn version(self, kind: HandoffKind) -> String {
        let version = self.handoff(kind).map(|handoff| handoff.revision.to_string());
        version.or_else(|| self.detail(|_| Some("absent".into()))).unwrap_or_default()
    }

    /// A handoff, which the person can correct, or write if it is absent.
    pub fn handoff_section(self, kind: HandoffKind) -> AnyView {
        let Self { board, id, .. } = self;
        let (name, correct, write) = match kind {
            HandoffKind::Inherited => (
                "inherited",
                say!("Correct the inherited handoff", "修正继承的交接").get(lang()),
                say!("Write the inherited handoff", "撰写继承的交接").get(lang()),
            ),
            HandoffKind::State => (
                "state",
                say!("Correct the current state", "修正当前状态").get(lang()),
                say!("Write the current state", "撰写当前状态").get(lang()),
            ),
            HandoffKind::Conclusion => (
                "conclusion",
                say!("Correct the conclusion", "修正结论").get(lang()),
                say!("Write the conclusion", "撰写结论").get(lang()),
            ),
        };
        let spot = Spot::on(id, name);
        let heading = live(move || {
            if self.version(kind).is_empty() {
                return ().into_any();
            }
            let handoff = self.handoff(kind);
            let is_older = kind == HandoffKind::Conclusion && self.state_is_later();
            let tag = match &handoff {
                Some(_) if is_older => say!("Before its current state", "早于当前状态").get(lang()),
                Some(handoff) if handoff.corrected => say!("Corrected by you", "已由你修正").get(lang()),
                Some(_) => "",
                None => {
                    return el(
                        "h3",
                        "tiller-absent",
                        vec![words(heading(kind)), text("small", "", say!("None yet", "暂无").get(lang()))],
                    );
                }
            };
            el("h3", "", vec![words(heading(kind)), text("small", "", tag)])
        });
        let edit = redraw_on(
            move || {
                [
                    self.version(kind),
                    (board.allows(id, NodeVerb::Correct) && !board.is_open(spot)).to_string(),
                ]
                .concat()
            },
            move || {
                if !board.allows(id, NodeVerb::Correct) || board.is_open(spot) {
                    return ().into_any();
                }
                let (version, source) =
                    (self.version(kind), self.handoff(kind).map(|handoff| handoff.source));
                Button::round(icons::PENCIL, if source.is_some() { correct } else { write })
                    .view(move || board.open(spot, &version, source.as_deref().unwrap_or_default()))
            },
        );
        let editor = when(move || board.is_open(spot), move || self.editor(kind, spot));
        let body = redraw_on(
            move || self.version(kind),
            move || self.handoff(kind).map_or_else(|| ().into_any(), |handoff| markdown(&handoff.body)),
        );
        let parts = vec![el("div", "tiller-section-head", vec![heading, edit]), editor, body];
        el("section", "tiller-section", parts)
    }

    /// What the person wrote, and the model has since replaced.
    pub fn earlier_corrections(self) -> AnyView {
        let one = |(kind, handoff): &(HandoffKind, HandoffView)| {
            let tag =
                text("small", "", say!("Earlier, as you corrected it", "较早的版本，由你修正").get(lang()));
            let head = el("div", "tiller-section-head", vec![el("h3", "", vec![words(heading(*kind)), tag])]);
            el("section", "tiller-section", vec![head, markdown(&handoff.body)])
        };
        live(move || {
            let all = self.detail(|detail| Some(detail.earlier.iter().rev().map(one).collect::<Vec<_>>()));
            all.unwrap_or_default().into_any()
        })
    }

    fn editor(self, kind: HandoffKind, spot: Spot) -> AnyView {
        let board = self.board;
        let correct = move |text, _| {
            // A refusal shows the current text under the editor, so the next try has seen it.
            if !board.refusal(spot).is_empty() {
                board.opened(spot).set(&self.version(kind));
            }
            let revision = Some(board.opened(spot).get().parse().unwrap_or(0));
            BrainstormAction::Correct { node: self.id, kind, text, revision }
        };
        Form {
            spot,
            look: Look::Editor,
            fields: vec![(heading(kind), "Markdown")],
            submit: say!("Save", "保存").get(lang()),
        }
        .view(board, correct)
    }
}

pub fn heading(kind: HandoffKind) -> &'static str {
    match kind {
        HandoffKind::Inherited => say!("Inherited handoff", "继承的交接").get(lang()),
        HandoffKind::State => say!("Current state", "当前状态").get(lang()),
        HandoffKind::Conclusion => say!("Conclusion", "结论").get(lang()),
    }
}
