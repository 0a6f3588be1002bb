//! Tiller's page in Settings, drawn from the keys that the server describes.

mod edit;
mod field;
mod save;

use leptos::prelude::*;
use serde::Deserialize;
use tiller_config::FeatureId;
use tiller_status::{FeatureStatus, SettingInput, SettingStatus};
use tiller_text::say;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use self::edit::Edit;
pub use self::save::save_setting;
use crate::app::{lang, with_status};
use crate::mount::{MountedView, mount};
use crate::sol::preset_row;
use crate::ui::kit::when;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SettingsProps {
    /// DSH lets only a browser on its own machine save settings.
    pub writable: bool,
    /// The version of this page's code, which an upgrade can leave behind the server's or ahead of it.
    pub page_version: String,
}

#[wasm_bindgen(js_name = mountSettings)]
pub fn mount_settings(element: HtmlElement, props: Ts<SettingsProps>) -> Result<MountedView, JsError> {
    mount(element, props, settings_page)
}

pub fn settings_page(props: Signal<SettingsProps>) -> AnyView {
    let writable = Signal::derive(move || props.read().writable);
    let models = field::load_models();
    let version = move || with_status(|status| status.version.clone());
    let skewed = move || props.read().page_version != version();
    let order = [FeatureId::Plan, FeatureId::Core, FeatureId::Sol, FeatureId::Brainstorm, FeatureId::Repair];
    view! {
        <div class="tiller-settings">
            <h2>"Tiller" <small>{version}</small></h2>
            <Show when=skewed>
                <p class="tiller-warning" role="status">
                    {move || say!(lang(), "Tiller was updated. Restart DSH, then reload this page.", "Tiller 已更新。请重启 DSH，然后刷新此页面。")}
                </p>
            </Show>
            <Show when=move || !writable.get()>
                <p class="tiller-hint">
                    {move || say!(lang(), "DSH saves settings only from a browser on its own machine.", "DSH 只允许从本机的浏览器保存设置。")}
                </p>
            </Show>
            {order.map(|id| feature_section(id, writable, models)).collect_view()}
        </div>
    }
    .into_any()
}

fn feature_section(id: FeatureId, writable: Signal<bool>, models: field::Models) -> AnyView {
    let read = move |part: fn(&FeatureStatus) -> Vec<String>| {
        Memo::new(move |_| with_status(|status| status.feature(id).map(part).unwrap_or_default()))
    };
    let title = read(|feature| vec![feature.title.clone()]);
    let warnings = read(|feature| feature.off.iter().chain(&feature.problems).cloned().collect());
    let notes = read(|feature| feature.notes.clone());
    // Fields are redrawn only when the list of keys changes, so a save elsewhere keeps what is being typed.
    let (main, folded) = (read(|feature| keys(feature, false)), read(|feature| keys(feature, true)));
    let fields = move |keys: Memo<Vec<String>>| {
        move || keys.get().into_iter().map(|key| field::field(id, key, writable, models)).collect_view()
    };
    let lines = |lines: Memo<Vec<String>>, class: &'static str| {
        move || lines.get().into_iter().map(|line| view! { <p class=class>{line}</p> }).collect_view()
    };
    let summary = move || {
        let is_changed = |setting: &&SettingStatus| setting.folded && setting.customized;
        let changed =
            with_status(|status| status.feature(id).map(|it| it.settings.iter().filter(is_changed).count()));
        match changed.unwrap_or_default() {
            0 => say!(lang(), "More settings", "更多设置"),
            count => say!(lang(), "More settings ({count} changed)", "更多设置（已修改 {count} 项）"),
        }
    };
    view! {
        <section aria-label=move || title.get().concat()>
            <h3>{move || title.get().concat()}</h3>
            {lines(warnings, "tiller-warning")}
            {lines(notes, "tiller-hint")}
            {fields(main)}
            {when(move || id == FeatureId::Sol && is_on(id), move || preset_row(writable))}
            <Show when=move || !folded.read().is_empty()>
                <details open=folded.with_untracked(|keys| keys.iter().any(|key| Edit::of(id, key).is_unsaved()))>
                    <summary>{summary}</summary>
                    {fields(folded)}
                </details>
            </Show>
        </section>
    }
    .into_any()
}

fn is_on(id: FeatureId) -> bool {
    with_status(|status| status.feature(id).is_some_and(|feature| feature.off.is_none()))
}

fn keys(feature: &FeatureStatus, folded: bool) -> Vec<String> {
    let shown = feature.settings.iter().filter(|s| s.folded == folded && s.input != SettingInput::Elsewhere);
    shown.map(|setting| setting.key.clone()).collect()
}
