//! Stream repair.

use serde::Serialize;
use tiller_repair::{
    Arguments, Ending, Judgement, ModelMatch, RecentText, Refusal, RepairConfig, RepairHistory, RepairNotice,
    RepairRoute, RepairStatus, TurnHistory,
};
use tiller_text::Lang;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::boundary::{Reply, read, reply};

#[wasm_bindgen(js_name = repairCovers)]
pub fn repair_covers(
    config: Ts<RepairConfig>,
    provider: &str,
    model: Ts<ModelMatch>,
) -> Result<bool, JsError> {
    Ok(read(&config)?.covers(provider, read(&model)?))
}

/// Folds a fragment of a call's raw arguments into `state`, which starts at 0.
#[wasm_bindgen(js_name = readArguments)]
pub fn read_arguments(state: u32, fragment: &str) -> u32 {
    Arguments::from(state).read(fragment).into()
}

/// Folds more text or reasoning into `recent`, which starts empty. Gives nothing once it is a loop.
#[wasm_bindgen(js_name = readWords)]
pub fn read_words(recent: Vec<u8>, words: &str) -> Option<Vec<u8>> {
    RecentText(recent).read(words).map(|recent| recent.0)
}

#[wasm_bindgen(js_name = mayRetryUnbounded)]
pub fn may_retry_unbounded(turn: Ts<TurnHistory>) -> Result<bool, JsError> {
    Ok(read(&turn)?.may_retry_unbounded())
}

#[wasm_bindgen(js_name = judgeRunaway)]
pub fn judge_runaway() -> Reply<Judgement> {
    reply(&Judgement::RUNAWAY)
}

#[wasm_bindgen(js_name = judgeEnding)]
pub fn judge_ending(ending: Ts<Ending>) -> Reply<Judgement> {
    reply(&tiller_repair::judge(&read(&ending)?))
}

#[wasm_bindgen(js_name = refusalMessage)]
pub fn refusal_message(refusal: Ts<Refusal>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&refusal)?.message(read(&lang)?))
}

/// The history to keep, and what to tell the person.
#[derive(Serialize, Tsify)]
pub struct RepairUpdate {
    history: RepairHistory,
    notice: Option<RepairNotice>,
}

#[wasm_bindgen(js_name = repairAttempted)]
pub fn attempted(
    history: Ts<RepairHistory>,
    route: Ts<RepairRoute>,
    judgement: Ts<Judgement>,
) -> Reply<RepairUpdate> {
    let mut history = read(&history)?;
    let notice = history.attempted(read(&route)?, read(&judgement)?);
    reply(&RepairUpdate { history, notice })
}

#[wasm_bindgen(js_name = repairGaveUp)]
pub fn gave_up(
    history: Ts<RepairHistory>,
    config: Ts<RepairConfig>,
    route: Ts<RepairRoute>,
    model: Ts<ModelMatch>,
) -> Reply<RepairUpdate> {
    let mut history = read(&history)?;
    let notice = history.session.gave_up(RepairNotice::advice(&read(&config)?, read(&route)?, read(&model)?));
    reply(&RepairUpdate { history, notice })
}

#[wasm_bindgen(js_name = repairNoticeText)]
pub fn notice_text(notice: Ts<RepairNotice>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&notice)?.text(read(&lang)?))
}

#[wasm_bindgen(js_name = repairNoticeRecord)]
pub fn notice_record(notice: Ts<RepairNotice>) -> Result<String, JsError> {
    Ok(read(&notice)?.record())
}

#[wasm_bindgen(js_name = repairStatusLines)]
pub fn status_lines(status: Ts<RepairStatus>, lang: Ts<Lang>) -> Result<Vec<String>, JsError> {
    Ok(read(&status)?.lines(read(&lang)?))
}
