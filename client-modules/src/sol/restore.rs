//! Back to green: the button, its preview, and the undo. They run `/sol restore`, as the person could.

use leptos::ev::KeyboardEvent;
use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use tiller_sol::restore::{SolRestoreFile, SolRestoreOffer, SolRestorePreview};
use tiller_sol::view::SolViewRequest;
use tiller_text::say;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::changes::Changes;
use super::feed::{CommandLine, Feed};
use crate::app::lang;
use crate::bridge::call;
use crate::ui::diff::line_counts;
use crate::ui::kit::{Button, el, live, text, watch};

#[derive(Clone, Copy)]
struct Restore {
    feed: Feed,
    body: NodeRef<Div>,
    preview: RwSignal<Option<SolRestorePreview>>,
    /// Why the last request failed.
    refusal: RwSignal<String>,
    waiting: RwSignal<bool>,
}

/// `body` takes the focus when the control that has it goes.
pub fn restore(feed: Feed, body: NodeRef<Div>) -> AnyView {
    let (preview, refusal, waiting) = Default::default();
    let restore = Restore { feed, body, preview, refusal, waiting };
    let offer = Memo::new(move |_| feed.view.read().restore);
    let control = move || match (&*preview.read(), offer.get()) {
        (_, None) => ().into_any(),
        (Some(preview), Some(SolRestoreOffer::Restore)) => restore.dialog(preview),
        (_, Some(offer)) => restore.offer(offer),
    };
    let refusal = move || match refusal.get() {
        why if why.is_empty() => ().into_any(),
        why => view! { <p class="tiller-error" role="alert">{why}</p> }.into_any(),
    };
    el("div", "tiller-sol-restore", vec![live(refusal), live(control)])
}

impl Restore {
    fn offer(self, offer: SolRestoreOffer) -> AnyView {
        let (meaning, button) = match offer {
            SolRestoreOffer::Restore => (
                say!("Return the files to the last PASS.", "把文件恢复到上次 PASS 时的状态。").get(lang()),
                Button::plain(&say!(lang(), "Back to green…", "回到通过状态…")).view(move || self.send(None)),
            ),
            SolRestoreOffer::Undo => (
                say!("Files were restored to the last PASS.", "文件已恢复到上次 PASS。").get(lang()),
                Button::plain(&say!(lang(), "Undo restore", "撤销恢复"))
                    .view(move || self.send(Some("undo".into()))),
            ),
        };
        el("div", "tiller-sol-accept", vec![text("p", "tiller-hint", meaning), button])
    }

    fn dialog(self, preview: &SolRestorePreview) -> AnyView {
        let changes = Changes::with_diffs(self.feed, "sol/restore-diff");
        let row = |file: &SolRestoreFile| changes.row(file.path.clone(), &file.path, facts(file));
        let left = |file: &SolRestoreFile| {
            let parts = vec![text("code", "", &file.path), facts(file).into_any()];
            el("li", "", vec![el("div", "tiller-file", parts)])
        };
        let mut buttons = vec![Button::plain(&say!(lang(), "Cancel", "取消")).view(move || self.close())];
        buttons.extend(preview.key.clone().map(|key| {
            Button::primary(&say!(lang(), "Restore", "恢复"))
                .view(move || self.send(Some(["--confirm ", &key].concat())))
        }));
        let parts = vec![
            text("p", "", &preview.heading),
            el("ul", "", preview.files.iter().map(row).collect()),
            text(
                "p",
                "",
                if preview.left.is_empty() { "" } else { say!("Left alone:", "保持不动：").get(lang()) },
            ),
            el("ul", "", preview.left.iter().map(left).collect()),
            el("div", "tiller-sol-buttons", buttons),
        ];
        let on_key = move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                // Or the panel would close too.
                event.prevent_default();
                self.close();
            }
        };
        watch(Box::new(move || self.focus(".tiller-sol-restore [role=alertdialog]")));
        let label = say!("Back to green", "回到通过状态").get(lang());
        view! { <div role="alertdialog" aria-label=label tabindex="-1" on:keydown=on_key>{parts}</div> }
            .into_any()
    }

    fn focus(self, selector: &str) {
        let Some(body) = self.body.get_untracked() else { return };
        let found = body.query_selector(selector).ok().flatten();
        drop(found.unwrap_or_else(|| body.into()).unchecked_into::<HtmlElement>().focus());
    }

    fn close(self) {
        drop(self.body.get_untracked().map(|body| body.focus()));
        self.refusal.set(String::new());
        self.preview.set(None);
    }

    /// Runs `/sol restore` with these words, or without any fetches the preview.
    fn send(self, words: Option<String>) {
        if !self.waiting.get_untracked() {
            self.waiting.set(true);
            self.refusal.set(String::new());
            spawn_local(async move {
                self.exchange(words).await;
                self.waiting.try_set(false);
                self.feed.refresh();
            });
        }
    }

    /// `None` once the panel is gone.
    async fn exchange(self, words: Option<String>) -> Option<()> {
        let session = self.feed.session()?;
        if let Some(words) = words {
            let command = CommandLine { session: session.clone(), line: ["/sol restore ", &words].concat() };
            let answer: Result<Option<String>, String> = call("host/command", &command).await;
            let is_previewing = self.preview.try_with_untracked(Option::is_some)?;
            let Err(why) = answer else {
                self.close();
                return Some(());
            };
            // The transcript has the rest.
            self.refusal.set(why.lines().next().unwrap_or_default().into());
            if !is_previewing {
                return Some(());
            }
        }
        match call("sol/restore", &SolViewRequest { session, lang: untrack(lang) }).await {
            Ok(preview) => self.preview.try_update(|shown| *shown = Some(preview)),
            Err(why) => self.refusal.try_update(|shown| *shown = why),
        }
    }
}

fn facts(file: &SolRestoreFile) -> Vec<AnyView> {
    let remarks =
        [text("small", "", &file.fate), text("span", "tiller-sol-badge tiller-sol-warn", &file.own_edit)];
    remarks.into_iter().chain(line_counts(file.lines)).collect()
}
