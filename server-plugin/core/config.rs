//! Config, and the language of a locale.

use tiller_config::{ConfigEdit, ConfigLayers, EditVerdict, FeatureId, Key, Kind, ResolvedConfig};
use tiller_shell::{ShellDialect, prefix};
use tiller_text::{Lang, Words};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::boundary::{Reply, read, reply};

fn check_pattern(pattern: &str) -> Result<(), Words> {
    tiller_repair::check_pattern(pattern).map_err(|error| Words::from_fn(|lang| error.message(lang)))
}

fn text_check(on_windows: bool) -> impl Fn(&Key, &str) -> Result<(), Words> {
    let dialect = if on_windows { ShellDialect::PowerShell } else { ShellDialect::Bash };
    move |key, text| match (key.kind, key.name) {
        (Kind::Commands, "checkCommands") => prefix::check_own_check(text),
        (Kind::Commands, _) => prefix::check_allowed_prefix(text, dialect),
        _ => check_pattern(text),
    }
}

#[wasm_bindgen(js_name = rowId)]
pub fn row_id(feature: Ts<FeatureId>) -> Result<String, JsError> {
    Ok(read(&feature)?.feature().row.into())
}

#[wasm_bindgen(js_name = resolveConfig)]
pub fn resolve_config(layers: Ts<ConfigLayers>, on_windows: bool) -> Reply<ResolvedConfig> {
    reply(&tiller_config::resolve(&read(&layers)?, &text_check(on_windows)))
}

#[wasm_bindgen(js_name = judgeConfigEdit)]
pub fn judge_config_edit(edit: Ts<ConfigEdit>, on_windows: bool) -> Reply<EditVerdict> {
    reply(&tiller_config::judge_edit(read(&edit)?, &text_check(on_windows)))
}

#[wasm_bindgen(js_name = langOfLocale)]
pub fn lang_of_locale(locale: &str) -> Reply<Lang> {
    reply(&Lang::of_locale(locale))
}
