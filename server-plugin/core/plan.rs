//! The mode that a session must be in, and each mode's model.

use serde::Serialize;
use tiller_gate::GateConfig;
use tiller_plan::jobs::{self, BuildJob};
use tiller_plan::{
    AppliedModel, Enforcement, LoadedModel, ModeFacts, ModeMoment, ModelChange, ModelFacts, ModelLog,
    PlanMode, PlanStatus,
};
use tiller_text::Lang;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::boundary::{Reply, read, reply};

#[wasm_bindgen(js_name = planModeToSet)]
pub fn mode_to_set(moment: Ts<ModeMoment>, facts: Ts<ModeFacts>) -> Result<Option<Ts<PlanMode>>, JsError> {
    tiller_plan::mode_to_set(read(&moment)?, &read(&facts)?).as_ref().map(reply).transpose()
}

#[wasm_bindgen(js_name = planModelChange)]
pub fn model_change(facts: Ts<ModelFacts>) -> Result<Option<Ts<ModelChange>>, JsError> {
    tiller_plan::model_change(&read(&facts)?).as_ref().map(reply).transpose()
}

#[wasm_bindgen(js_name = planAppliedRecord)]
pub fn applied_record(applied: Ts<AppliedModel>) -> Result<String, JsError> {
    Ok(read(&applied)?.record())
}

#[wasm_bindgen(js_name = planLoadModel)]
pub fn load_model(log: Ts<ModelLog>) -> Result<Option<Ts<LoadedModel>>, JsError> {
    read(&log)?.load().as_ref().map(reply).transpose()
}

#[derive(Serialize, Tsify)]
pub struct PlanEnforcement {
    status: PlanStatus,
    line: String,
}

#[wasm_bindgen(js_name = planEnforcement)]
pub fn enforcement(
    enforce: bool,
    gate_attached: bool,
    config: Ts<GateConfig>,
    lang: Ts<Lang>,
) -> Reply<PlanEnforcement> {
    let state = Enforcement::of(enforce, gate_attached, read(&config)?.changing_tools());
    reply(&PlanEnforcement { status: PlanStatus::of(&state), line: state.line(read(&lang)?) })
}

#[wasm_bindgen(js_name = planJobsStillRunning)]
pub fn jobs_still_running(running: Vec<Ts<BuildJob>>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(jobs::still_running(&running.iter().map(read).collect::<Result<Vec<_>, _>>()?, read(&lang)?))
}

#[wasm_bindgen(js_name = planJobsStopped)]
pub fn jobs_stopped(stopped: Vec<Ts<BuildJob>>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(jobs::stopped(&stopped.iter().map(read).collect::<Result<Vec<_>, _>>()?, read(&lang)?))
}
