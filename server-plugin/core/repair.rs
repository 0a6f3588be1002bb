//! Stream repair.

use tiller_config::Lang;
use tiller_repair::{
    Arguments, Ending, Judgement, Refusal, RepairConfig, RepairNotice, RepairRoute, RepairTally,
};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::boundary::{Reply, read, reply};

#[wasm_bindgen(js_name = repairCovers)]
pub fn repair_covers(config: Ts<RepairConfig>, route: Ts<RepairRoute>) -> Result<bool, JsError> {
    Ok(read(&config)?.covers(&read(&route)?))
}

/// Folds a fragment of a call's raw arguments into `state`, which starts at 0.
#[wasm_bindgen(js_name = readArguments)]
pub fn read_arguments(state: u32, fragment: &str) -> u32 {
    Arguments::from(state).read(fragment).into()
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
pub fn repair_advice(config: Ts<RepairConfig>, route: Ts<RepairRoute>) -> Reply<RepairNotice> {
    reply(&RepairNotice::advice(&read(&config)?, read(&route)?))
}

#[wasm_bindgen(js_name = repairNoticeText)]
pub fn repair_notice_text(notice: Ts<RepairNotice>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&notice)?.text(read(&lang)?))
}

#[wasm_bindgen(js_name = repairTallyText)]
pub fn repair_tally_text(tally: Ts<RepairTally>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&tally)?.text(read(&lang)?))
}
