//! One config key as a row in Settings. It saves on Enter or on leaving it.

use leptos::ev::{Event, KeyboardEvent};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use tiller_config::FeatureId;
use tiller_status::{SettingInput, SettingStatus};
use tiller_text::say;
use tsify::Tsify;

use super::Edit;
use crate::app::{lang, with_status};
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

    let edit = Edit::of(feature, &key);
    on_cleanup(move || edit.leave());
    let text = move || edit.draft().unwrap_or_else(|| saved.get());
    let on_input = move |event: Event| edit.type_in(event_target_value(&event));
    // Not on `change`, which a refused text never fires again, though another field may have made it valid.
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.is_composing() {
            edit.submit();
        }
    };
    let invalid = move || edit.error().is_some().to_string();
    let disabled = Signal::derive(move || !writable.get());
    let on_select = Callback::new(move |choice| edit.save(Some(choice)));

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
                on:click=move |_| edit.save(Some((saved.get_untracked() != "true").to_string()))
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
                placeholder=move || say!(lang(), "One per line", "每行一项")
                aria-describedby=described_by
                aria-invalid=invalid
                disabled=disabled
                prop:value=text
                on:input=on_input
                on:blur=move |_| edit.submit()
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
                placeholder=move || say!(lang(), "Not set", "未设置")
                aria-describedby=described_by
                aria-invalid=invalid
                disabled=disabled
                prop:value=text
                on:input=on_input
                on:keydown=on_key
                on:blur=move |_| edit.submit()
            />
        }
        .into_any(),
    };

    let can_reset = move || {
        writable.get()
            && (setting.read().as_ref().is_some_and(|s| s.customized)
                || (edit.draft().is_some() && edit.error().is_some()))
    };
    let problem =
        move || edit.error().or_else(|| models.get().err().filter(|_| input == SettingInput::Model));
    view! {
        <div class="tiller-row" data-setting=name>
            <div class="tiller-row-text">
                <div>
                    <label for=id>{label}</label>
                    <Show when=can_reset>
                        <button type="button" class="tiller-link" on:click=move |_| edit.save(None)>
                            {move || say!(lang(), "Reset", "恢复默认")}
                        </button>
                    </Show>
                </div>
                <p class="tiller-hint" id=help_id>{help}</p>
                // Messages and the manual call a setting by its key.
                <code class="tiller-hint">{key}</code>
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
    std::iter::once(Choice::new("", say!(lang(), "Keep the current model", "保持当前模型")))
        .chain(choices)
        .collect()
}
