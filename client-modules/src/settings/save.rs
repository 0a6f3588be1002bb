use serde::Serialize;
use tiller_config::FeatureId;
use tiller_text::{Lang, say};
use tsify::Tsify;

use crate::app::lang;
use crate::bridge::call;

#[derive(Serialize, Tsify)]
pub struct SettingEdit {
    feature: FeatureId,
    key: String,
    /// None removes the saved value.
    text: Option<String>,
    lang: Lang,
}

/// Saves a value as typed. Once it succeeds, the status already shows the new value.
pub async fn save_setting(feature: FeatureId, key: String, text: Option<String>) -> Result<(), String> {
    let lang = leptos::prelude::untrack(lang);
    let saved: bool = call("host/save-setting", &SettingEdit { feature, key, text, lang }).await?;
    let refusal = say!(
        lang,
        "DSH did not save this. Check that its settings file can be written, then try again.",
        "DSH 未能保存。请确认其设置文件可写，然后重试。"
    );
    if saved { Ok(()) } else { Err(refusal) }
}
