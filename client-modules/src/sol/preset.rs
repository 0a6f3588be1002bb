//! The row in Settings that adds the Sol agent preset.

use leptos::prelude::*;
use leptos::task::spawn_local;
use tiller_sol::view::{SolPresetReply, SolPresetRequest};
use tiller_text::say;

use crate::app::lang;
use crate::bridge::call;
use crate::ui::kit::{el, live, text, words};

pub fn preset_row(writable: Signal<bool>) -> AnyView {
    let (busy, failed) = (RwSignal::new(false), RwSignal::new(false));
    let message = RwSignal::new(String::new());
    // The button stays enabled meanwhile: disabling it would drop the focus.
    let add = move |_| {
        if busy.try_update(|busy| std::mem::replace(busy, true)) != Some(false) {
            return;
        }
        spawn_local(async move {
            let reply = call("sol/preset", &SolPresetRequest { lang: untrack(lang) }).await;
            let reply = reply.unwrap_or_else(|message| SolPresetReply { installed: false, message });
            failed.try_set(!reply.installed);
            message.try_set(reply.message);
            busy.try_set(false);
        });
    };
    let about = || {
        let help = say!(
            "Adds Sol to DSH's agent presets. A session started with it uses Sol on any model.",
            "将 Sol 添加到 DSH 的 Agent 预设。用它新建的会话对任何模型都启用 Sol。"
        )
        .get(lang());
        let title = text("span", "", &say!(lang(), "Sol preset", "Sol 预设"));
        el("div", "tiller-row-text", vec![title, text("p", "tiller-hint", help)])
    };
    let outcome =
        move || text("p", if failed.get() { "tiller-error" } else { "tiller-hint" }, &message.read());
    view! {
        <div class="tiller-row tiller-sol-preset">
            {live(about)}
            <button type="button" class="tiller-button" disabled=move || !writable.get() on:click=add>
                {live(|| words(&say!(lang(), "Add preset", "添加预设")))}
            </button>
            <div role="status">{live(outcome)}</div>
        </div>
    }
    .into_any()
}
