//! Stream repair.

use tiller_repair::{
    Arguments, Ending, Judgement, ModelMatch, RecentText, Refusal, RepairConfig, RepairNotice, RepairRoute,
    RepairTally,
};
use tiller_text::Lang;
use tsify::Ts;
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
pub fn may_retry_unbounded(refused: u32) -> bool {
    tiller_repair::may_retry_unbounded(refused)
}

#[wasm_bindgen(js_name = judgeEnding)]
pub fn judge_ending(ending: Ts<Ending>) -> Reply<Judgement> {
    reply(&tiller_repair::judge(&read(&ending)?))
}

#[wasm_bindgen(js_name = refusalMessage)]
pub fn refusal_message(refusal: Ts<Refusal>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&refusal)?.message(read(&lang)?))
}

#[wasm_bindgen(js_name = repairAdvice)]
pub fn repair_advice(
    config: Ts<RepairConfig>,
    route: Ts<RepairRoute>,
    model: Ts<ModelMatch>,
) -> Reply<RepairNotice> {
    reply(&RepairNotice::advice(&read(&config)?, read(&route)?, read(&model)?))
}

#[wasm_bindgen(js_name = repairNoticeText)]
pub fn repair_notice_text(notice: Ts<RepairNotice>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&notice)?.text(read(&lang)?))
}

#[wasm_bindgen(js_name = repairTallyText)]
pub fn repair_tally_text(tally: Ts<RepairTally>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&tally)?.text(read(&lang)?))
}
