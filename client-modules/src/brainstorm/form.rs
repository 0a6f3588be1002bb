//! A box or two of text and the action they make. The text is a draft until the server accepts it.

use std::rc::Rc;

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use tiller_brainstorm::wire::BrainstormAction;
use tiller_text::say;

use super::board::{Board, Spot};
use super::drafts::Draft;
use super::icons;
use super::kit::{Button, el};
use crate::app::lang;

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// Always there, with its button beside the text.
    Bar,
    /// A bar with the composer's round button.
    Message,
    /// Opened by a button; can be cancelled.
    Panel,
    /// A panel in which Enter starts a new line.
    Editor,
}

pub struct Form {
    pub spot: Spot,
    pub look: Look,
    /// One or two, each a name and a placeholder.
    pub fields: Vec<(&'static str, &'static str)>,
    pub submit: &'static str,
}

impl Board {
    /// Empty while the form is closed, else what it was opened with.
    pub fn opened(self, spot: Spot) -> Draft {
        self.draft(spot, "open")
    }

    pub fn is_open(self, spot: Spot) -> bool {
        !self.opened(spot).get().is_empty()
    }

    pub fn open(self, spot: Spot, mark: &str, text: &str) {
        if !untrack(|| self.is_open(spot)) {
            self.draft(spot, "0").set(text);
            self.opened(spot).set(mark);
        }
        self.focus(&(spot.selector() + " textarea"));
    }

    fn close(self, spot: Spot) {
        self.change(&|state| drop(state.refusal.take_if(|(at, _)| *at == spot)));
        for part in ["open", "0", "1"] {
            self.draft(spot, part).set("");
        }
    }
}

impl Form {
    pub fn view(
        self,
        board: Board,
        action: impl Fn(String, String) -> BrainstormAction + 'static,
    ) -> AnyView {
        self.boxed(board, Box::new(action))
    }

    fn boxed(self, board: Board, action: Box<dyn Fn(String, String) -> BrainstormAction>) -> AnyView {
        let Self { spot, look, fields, submit } = self;
        let send: Rc<dyn Fn()> = Rc::new(move || {
            let [first, second] = ["0", "1"].map(|part| board.draft(spot, part));
            let (opened, sent) = (board.opened(spot), first.get());
            let action = action(sent.clone(), second.get());
            let accepted = move || {
                // Words typed since then were not sent.
                if first.get() == sent {
                    [first, second, opened].iter().for_each(|draft| draft.set(""));
                }
            };
            board.act_then(spot, action, Box::new(accepted));
        });
        let boxes = fields.into_iter().zip(["0", "1"]);
        let mut children: Vec<_> =
            boxes.map(|(names, part)| field(board, spot, look, part, names, send.clone())).collect();
        let button = match look {
            Look::Message => Button::round(icons::SEND, submit),
            _ => Button::primary(submit),
        }
        .view(move || send());
        let class = if matches!(look, Look::Bar | Look::Message) {
            children.push(button);
            "tiller-form tiller-form-bar"
        } else {
            let cancel = Button::ghost(say!("Cancel", "取消").get(lang())).view(move || board.close(spot));
            children.push(el("div", "tiller-form-buttons", vec![cancel, button]));
            if look == Look::Editor { "tiller-form tiller-form-editor" } else { "tiller-form" }
        };
        board.spot(spot, class, children)
    }
}

fn field(
    board: Board,
    spot: Spot,
    look: Look,
    part: &'static str,
    (name, placeholder): (&'static str, &'static str),
    send: Rc<dyn Fn()>,
) -> AnyView {
    let draft = board.draft(spot, part);
    let shown = draft.clone();
    let on_key = move |event: KeyboardEvent| {
        // Safari ends a composition before it reports the key that ended it.
        const COMPOSING: u32 = 229;
        if event.is_composing() || event.key_code() == COMPOSING {
            return;
        }
        let sends = event.ctrl_key() || event.meta_key() || (look != Look::Editor && !event.shift_key());
        match event.key().as_str() {
            "Enter" if sends => send(),
            // An editor may hold too much work to lose to one key.
            "Escape" if look == Look::Panel => board.close(spot),
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <textarea
            class="tiller-input"
            rows=if look == Look::Editor { "10" } else { "1" }
            aria-label=name
            placeholder=placeholder
            prop:value=move || shown.get()
            on:input=move |event| draft.set(&event_target_value(&event))
            on:keydown=on_key
        ></textarea>
    }
    .into_any()
}
