//! The mode that a session must be in, and each mode's model.

use tiller_gate::GateConfig;
use tiller_plan::jobs::{self, BuildJob};
use tiller_plan::{ModeFacts, ModeMoment, ModelChange, ModelFacts, ModelStay, PlanMode};
use tiller_text::Lang;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::boundary::{read, reply};

#[wasm_bindgen(js_name = planModeToSet)]
pub fn mode_to_set(moment: Ts<ModeMoment>, facts: Ts<ModeFacts>) -> Result<Option<Ts<PlanMode>>, JsError> {
    tiller_plan::mode_to_set(read(&moment)?, &read(&facts)?).as_ref().map(reply).transpose()
}

#[wasm_bindgen(js_name = planModelChange)]
pub fn model_change(facts: Ts<ModelFacts>) -> Result<Option<Ts<ModelChange>>, JsError> {
    tiller_plan::model_change(&read(&facts)?).as_ref().map(reply).transpose()
}

#[wasm_bindgen(js_name = planStayRecord)]
pub fn stay_record(stay: Ts<ModelStay>) -> Result<String, JsError> {
    Ok(read(&stay)?.record())
}

#[wasm_bindgen(js_name = planLastStay)]
pub fn last_stay(records: Vec<String>) -> Result<Option<Ts<ModelStay>>, JsError> {
    records.iter().rev().find_map(|args| ModelStay::of_record(args)).as_ref().map(reply).transpose()
}

#[wasm_bindgen(js_name = planToolsLetPast)]
pub fn tools_let_past(config: Ts<GateConfig>) -> Result<Vec<String>, JsError> {
    Ok(read(&config)?.changing_tools())
}

#[wasm_bindgen(js_name = planEnforcement)]
pub fn enforcement(
    enforce: bool,
    gate_attached: bool,
    let_past: Vec<String>,
    lang: Ts<Lang>,
) -> Result<String, JsError> {
    Ok(tiller_plan::enforcement(enforce, gate_attached, &let_past, read(&lang)?))
}

#[wasm_bindgen(js_name = planJobsStillRunning)]
pub fn jobs_still_running(running: Vec<Ts<BuildJob>>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(jobs::still_running(&running.iter().map(read).collect::<Result<Vec<_>, _>>()?, read(&lang)?))
}

#[wasm_bindgen(js_name = planJobsStopped)]
pub fn jobs_stopped(stopped: Vec<Ts<BuildJob>>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(jobs::stopped(&stopped.iter().map(read).collect::<Result<Vec<_>, _>>()?, read(&lang)?))
}
