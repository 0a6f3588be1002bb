//! The mode picker. It runs `/sol mode`, so a choice made here and one typed are the same record.

use leptos::ev::KeyboardEvent;
use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use tiller_sol::SolMode;
use tiller_sol::view::SolViewMode;
use tiller_text::say;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::feed::{CommandLine, Feed};
use crate::app::lang;
use crate::bridge::call;
use crate::ui::kit::{Button, el, live, text, watch};
use crate::ui::{Choice, Dropdown};

/// Each text is empty when there is none.
#[derive(Clone, Copy)]
pub struct ModePicker {
    feed: Feed,
    panel: NodeRef<Div>,
    /// The name of the mode that waits for the person's confirmation.
    unconfirmed: RwSignal<String>,
    /// The command for the latest choice, until it has been answered.
    sending: RwSignal<String>,
    refusal: RwSignal<String>,
}

impl ModePicker {
    pub fn new(feed: Feed, panel: NodeRef<Div>) -> Self {
        let [unconfirmed, sending, refusal] = [(); 3].map(|()| RwSignal::default());
        Self { feed, panel, unconfirmed, sending, refusal }
    }

    pub fn dismiss(self) {
        self.unconfirmed.set(String::new());
        self.refusal.set(String::new());
    }

    fn pick(self, name: String) {
        self.dismiss();
        let view = self.feed.view.read_untracked();
        match view.modes.iter().find(|entry| entry.mode.name() == name) {
            Some(entry) if entry.mode == view.mode && self.sending.read_untracked().is_empty() => {}
            Some(SolViewMode { unavailable: Some(why), .. }) => self.refusal.set(why.clone()),
            Some(entry) if entry.needs_confirmation => self.unconfirmed.set(name),
            _ => self.switch(&name, ""),
        }
    }

    fn switch(self, name: &str, flag: &str) {
        let is_idle = self.sending.read_untracked().is_empty();
        self.sending.set(["/sol mode ", name, flag].concat());
        if is_idle {
            spawn_local(async move { _ = self.send().await });
        }
    }

    /// One command at a time, so that the last choice is the one that stays. `None` once the chip is gone.
    async fn send(self) -> Option<()> {
        let mut command = CommandLine { session: self.feed.session()?, line: String::new() };
        let mut answer: Result<Option<String>, String> = Ok(None);
        while let Some(latest) = self.sending.try_get_untracked().filter(|latest| *latest != command.line) {
            command.line = latest;
            answer = call("host/command", &command).await;
        }
        self.sending.try_update(String::clear)?;
        self.feed.refresh();
        let why = match answer {
            Ok(Some(_)) => return None,
            Ok(None) => say!(untrack(lang), "this session has no /sol", "此会话没有 /sol 命令"),
            Err(why) => why,
        };
        self.refusal.set(say!(untrack(lang), "Could not switch: {why}", "无法切换：{why}"));
        None
    }

    fn focus(self, selector: &str) {
        let found = self.panel.get_untracked().and_then(|panel| panel.query_selector(selector).ok()?);
        if let Some(element) = found {
            drop(element.unchecked_into::<HtmlElement>().focus());
        }
    }

    fn answer_confirmation(self, confirmed: bool) {
        if confirmed {
            self.switch(&self.unconfirmed.get_untracked(), " --confirm");
        }
        self.focus(".tiller-selector");
        self.dismiss();
    }

    fn confirmation(self) -> AnyView {
        let name = self.unconfirmed.get();
        if name.is_empty() {
            return ().into_any();
        }
        watch(Box::new(move || self.focus("[role=alertdialog] button")));
        let question = say!(
            lang(),
            "{name} mode can cost much more. Use it in this session?",
            "{name} 模式的费用可能高得多。要在此会话中使用吗？"
        );
        let parts = vec![
            text("p", "", &question),
            Button::plain(&say!(lang(), "Cancel", "取消")).view(move || self.answer_confirmation(false)),
            Button::primary(&say!(lang(), "Use {name}", "使用 {name}"))
                .view(move || self.answer_confirmation(true)),
        ];
        let on_key = move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                // Or the panel would close too.
                event.prevent_default();
                self.answer_confirmation(false);
            }
        };
        view! { <div role="alertdialog" aria-label=question on:keydown=on_key>{parts}</div> }.into_any()
    }

    pub fn view(self) -> AnyView {
        let view = self.feed.view;
        // Memos, because an open menu is redrawn when either changes, and a running turn must not do that.
        let choices = Memo::new(move |_| view.read().modes.iter().map(choice).collect::<Vec<_>>());
        let selected = Memo::new(move |_| view.read().mode.name().to_string());
        let label = Signal::derive(|| say!(lang(), "Mode", "模式"));
        let on_select = Callback::new(move |name| self.pick(name));
        let dropdown = view! { <Dropdown choices selected on_select label /> }.into_any();
        let meaning = move || {
            let view = view.read();
            let meaning = match view.profile.filter(|_| view.mode == SolMode::Auto) {
                Some(profile) => {
                    let (profile, policy) = (profile.name(), &view.policy);
                    say!(lang(), "Profile: {profile}. {policy}", "任务类型：{profile}。{policy}")
                }
                None => view.policy.clone(),
            };
            el(
                "div",
                "tiller-row-text",
                vec![text("b", "", &label.read()), text("p", "tiller-hint", &meaning)],
            )
        };
        let refusal = move || match self.refusal.get() {
            why if why.is_empty() => ().into_any(),
            why => view! { <p class="tiller-error" role="alert">{why}</p> }.into_any(),
        };
        let confirmation = live(move || self.confirmation());
        el("div", "tiller-sol-mode", vec![live(meaning), dropdown, confirmation, live(refusal)])
    }
}

fn choice(SolViewMode { mode, unavailable, .. }: &SolViewMode) -> Choice {
    let detail = match unavailable {
        Some(_) => say!("Not available on this model", "此模型不支持").get(lang()),
        None => mode.description().get(lang()),
    };
    Choice { detail: detail.into(), ..Choice::new(mode.name(), mode.name()) }
}
