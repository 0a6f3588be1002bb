//! Config, status and the `/tiller` command.

use tiller_config::{
    ConfigEdit, ConfigLayers, EditVerdict, FeatureId, Key, Kind, ResolvedConfig, StatusFacts, TillerCommand,
    TillerStatus,
};
use tiller_shell::{ShellDialect, prefix};
use tiller_text::{Lang, Words};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::boundary::{Reply, read, reply};

fn check_pattern(pattern: &str) -> Result<(), Words> {
    tiller_repair::check_pattern(pattern)
        .map_err(|error| Words::new(error.message(Lang::En), error.message(Lang::Zh)))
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

#[wasm_bindgen(js_name = describeStatus)]
pub fn describe_status(facts: Ts<StatusFacts>, lang: Ts<Lang>) -> Reply<TillerStatus> {
    reply(&tiller_config::describe(&read(&facts)?, read(&lang)?))
}

#[wasm_bindgen(js_name = statusText)]
pub fn status_text(status: Ts<TillerStatus>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&status)?.text(read(&lang)?))
}

#[wasm_bindgen(js_name = readTillerCommand)]
pub fn read_tiller_command(input: &str, lang: Ts<Lang>) -> Reply<TillerCommand> {
    reply(&TillerCommand::read(input, read(&lang)?))
}

#[wasm_bindgen(js_name = trapText)]
pub fn trap_text(count: u32, last: &str, lang: Ts<Lang>) -> Result<String, JsError> {
    let times = if count == 1 { "once".into() } else { format!("{count} times") };
    Ok(read(&lang)?.pick(
        format!("Tiller's core failed and was restarted {times}. Please report the last cause: {last}"),
        format!("Tiller 的核心已出错并重启 {count} 次。请报告最近一次的原因：{last}"),
    ))
}

#[wasm_bindgen(js_name = unsavedText)]
pub fn unsaved_text(why: &str, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&lang)?.pick(
        format!("This is applied, but DSH could not save it ({why}). It is lost if DSH stops before it can write again."),
        format!("此操作已生效，但 DSH 未能保存（{why}）。若 DSH 在恢复写入之前退出，它将丢失。"),
    ))
}
