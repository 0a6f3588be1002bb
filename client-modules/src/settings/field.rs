//! One config key as a row in Settings. It saves on Enter or on leaving it.

use leptos::ev::Event;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use tiller_config::{FeatureId, SettingInput, SettingStatus};
use tsify::Tsify;

use super::save_setting;
use crate::app::{t, with_status};
use crate::bridge::call;
use crate::ui::{Choice, Dropdown};

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
pub struct HostModel {
    /// `provider/model`.
    route: String,
    name: String,
    provider: String,
}

pub type Models = RwSignal<Result<Vec<HostModel>, String>>;

pub fn load_models() -> Models {
    let models = RwSignal::new(Ok(Vec::new()));
    spawn_local(async move { drop(models.try_set(call("host/models", &()).await)) });
    models
}

pub fn field(feature: FeatureId, key: String, writable: Signal<bool>, models: Models) -> AnyView {
    let id = format!("tiller-setting-{}-{key}", feature as u8);
    let name = key.clone();
    let help_id = format!("{id}-help");
    let setting = Memo::new(move |_| with_status(|status| status.setting(feature, &key).cloned()));
    let read = move |part: fn(&SettingStatus) -> &String| {
        Signal::from(Memo::new(move |_| setting.read().as_ref().map(part).cloned().unwrap_or_default()))
    };
    let (label, help, saved) = (read(|s| &s.label), read(|s| &s.help), read(|s| &s.text));
    let Some(SettingStatus { key, input, options, .. }) = setting.get_untracked() else {
        return ().into_any();
    };

    // What was typed stays in the box until it is saved, so a refusal loses nothing.
    let draft = RwSignal::new(None::<String>);
    let error = RwSignal::new(None::<String>);
    let save = Callback::new(move |text: Option<String>| {
        let key = key.clone();
        spawn_local(async move {
            let outcome = save_setting(feature, key, text.clone()).await;
            if outcome.is_ok() && (text.is_none() || draft.try_get_untracked() == Some(text)) {
                draft.try_set(None);
            }
            error.try_set(outcome.err());
        });
    });
    let text = move || draft.get().unwrap_or_else(|| saved.get());
    let on_input = move |event: Event| draft.set(Some(event_target_value(&event)));
    let on_change = move |event: Event| save.run(Some(event_target_value(&event)));
    let invalid = move || error.read().is_some().to_string();
    let disabled = Signal::derive(move || !writable.get());
    let on_select = Callback::new(move |choice| save.run(Some(choice)));

    let (control_id, described_by) = (id.clone(), help_id.clone());
    let control = match input {
        SettingInput::Switch => view! {
            <button
                type="button"
                role="switch"
                class="tiller-switch"
                id=control_id
                aria-describedby=described_by
                aria-checked=saved
                disabled=disabled
                on:click=move |_| save.run(Some((saved.get_untracked() != "true").to_string()))
            ></button>
        }
        .into_any(),
        SettingInput::Choice | SettingInput::Model => {
            let choices = Signal::derive(move || match input {
                SettingInput::Model => model_choices(models),
                _ => options.iter().map(|option| Choice::new(option, option)).collect(),
            });
            view! { <Dropdown choices selected=saved on_select label disabled /> }.into_any()
        }
        SettingInput::Lines => view! {
            <textarea
                class="tiller-input"
                id=control_id
                rows=move || text().split('\n').count().clamp(1, 8)
                spellcheck="false"
                placeholder=move || t("One per line", "每行一项")
                aria-describedby=described_by
                aria-invalid=invalid
                disabled=disabled
                prop:value=text
                on:input=on_input
                on:change=on_change
            ></textarea>
        }
        .into_any(),
        SettingInput::Line | SettingInput::Number | SettingInput::Elsewhere => view! {
            <input
                class="tiller-input"
                id=control_id
                inputmode=(input == SettingInput::Number).then_some("decimal")
                spellcheck="false"
                autocomplete="off"
                placeholder=move || t("Not set", "未设置")
                aria-describedby=described_by
                aria-invalid=invalid
                disabled=disabled
                prop:value=text
                on:input=on_input
                on:change=on_change
            />
        }
        .into_any(),
    };

    let can_reset = move || writable.get() && setting.read().as_ref().is_some_and(|s| s.customized);
    let problem = move || error.get().or_else(|| models.get().err().filter(|_| input == SettingInput::Model));
    view! {
        <div class="tiller-row" data-setting=name>
            <div class="tiller-row-text">
                <div>
                    <label for=id>{label}</label>
                    <Show when=can_reset>
                        <button type="button" class="tiller-link" on:click=move |_| save.run(None)>
                            {move || t("Reset", "恢复默认")}
                        </button>
                    </Show>
                </div>
                <p class="tiller-hint" id=help_id>{help}</p>
            </div>
            {control}
            {move || problem().map(|why| view! { <p class="tiller-error" role="alert">{why}</p> })}
        </div>
    }
    .into_any()
}

fn model_choices(models: Models) -> Vec<Choice> {
    let offered = models.get().unwrap_or_default().into_iter();
    let choices =
        offered.map(|model| Choice { detail: model.provider, ..Choice::new(model.route, model.name) });
    std::iter::once(Choice::new("", t("Keep the current model", "保持当前模型"))).chain(choices).collect()
}
