//! The proof, and what Sol is running.

use leptos::prelude::*;
use tiller_text::say;

use super::checks::check;
use super::panel::{Controls, section};
use crate::app::lang;
use crate::ui::kit::{Button, el, live, text, with_code};

pub fn activity(controls: Controls) -> AnyView {
    let activity = Memo::new(move |_| controls.feed.view.read().activity.clone());
    live(move || match activity.get() {
        None => ().into_any(),
        Some(activity) => {
            let stop = Button::plain(&say!(lang(), "Stop", "停止")).view(move || controls.run("/sol stop"));
            let said = view! { <p role="status">{with_code(&(activity + "…"))}</p> };
            el("div", "tiller-sol-accept", vec![said.into_any(), stop])
        }
    })
}

pub fn proof(controls: Controls) -> AnyView {
    let state = Memo::new(move |_| {
        let view = controls.feed.view.read();
        let is_idle = view.activity.is_none();
        (!view.changed.is_empty() && (is_idle || view.proof.is_some())).then(|| (view.proof.clone(), is_idle))
    });
    live(move || {
        let Some((proof, is_idle)) = state.get() else { return ().into_any() };
        let mut parts = Vec::from_iter(proof.iter().map(|proof| el("ul", "", vec![check(proof)])));
        if is_idle {
            let meaning = say!(
                "See, in copies, whether a test fails without the change.",
                "在副本中查看：去掉改动后是否有测试失败。"
            )
            .get(lang());
            let button =
                Button::plain(&say!(lang(), "Prove", "证明")).view(move || controls.run("/sol prove"));
            parts.push(el("div", "tiller-sol-accept", vec![text("p", "tiller-hint", meaning), button]));
        }
        section(&say!(lang(), "Proof", "证明"), "", parts)
    })
}
