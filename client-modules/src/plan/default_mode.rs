//! The row under Permission in Settings.

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use tiller_config::FeatureId;
use tiller_plan::PlanStatus;
use tiller_status::SettingStatus;
use tiller_text::say;
use tsify::Tsify;

use super::{StatusQuery, choices, row_state, setting};
use crate::app::{lang, with_status};
use crate::bridge::call;
use crate::settings::save_setting;
use crate::ui::Dropdown;

const KEY: &str = "defaultMode";

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Tsify)]
pub struct DefaultModeProps {
    pub writable: bool,
}

pub fn default_mode_row(props: Signal<DefaultModeProps>) -> AnyView {
    let (enforced, saving) = (RwSignal::new(None), RwSignal::new(None::<String>));
    let refusal = RwSignal::new(None::<String>);
    let row = row_state();
    Effect::new(move || {
        drop(row.read());
        spawn_local(async move {
            let status: Result<PlanStatus, _> = call("plan/status", &StatusQuery::default()).await;
            enforced.try_set(status.ok().map(|status| status.enforced));
        });
    });
    let on_select = Callback::new(move |id: String| {
        saving.set(Some(id.clone()));
        spawn_local(async move {
            refusal.try_set(save_setting(FeatureId::Plan, KEY.into(), Some(id)).await.err());
            saving.try_set(None);
        });
    });

    let words = |part: fn(&SettingStatus) -> &String| {
        Signal::derive(move || {
            with_status(|status| status.setting(FeatureId::Plan, KEY).map(part).cloned()).unwrap_or_default()
        })
    };
    let (label, help) = (words(|setting| &setting.label), words(|setting| &setting.help));
    let hint = move || match props.read().writable {
        true => String::new(),
        false => say!(
            lang(),
            "DSH saves settings only from a browser on its own machine.",
            "DSH 只允许从本机的浏览器保存设置。"
        ),
    };
    view! {
        <div class="tiller-row">
            <div class="tiller-row-text">
                <span>{label}</span>
                <p class="tiller-hint">{help}</p>
                {move || refusal.get().map(|why| view! { <p class="tiller-error" role="alert">{why}</p> })}
            </div>
            <Dropdown
                choices=Signal::derive(move || choices(enforced.get(), false))
                selected=Signal::derive(move || saving.get().unwrap_or_else(|| setting(KEY)))
                on_select
                label
                disabled=Signal::derive(move || !props.read().writable)
                hint=Signal::derive(hint)
            />
        </div>
    }
    .into_any()
}
