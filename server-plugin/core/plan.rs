//! The default mode, and each mode's model.

use tiller_config::Lang;
use tiller_plan::jobs::{self, BuildJob};
use tiller_plan::{ModeEntry, ModeRoute, PlanHistory};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::boundary::{read, reply};

#[wasm_bindgen(js_name = planTakesDefault)]
pub fn takes_default(history: Ts<PlanHistory>, own_switches: u32) -> Result<bool, JsError> {
    Ok(tiller_plan::takes_default(read(&history)?, own_switches))
}

#[wasm_bindgen(js_name = planModelOnEntry)]
pub fn model_on_entry(entry: Ts<ModeEntry>) -> Result<Option<Ts<ModeRoute>>, JsError> {
    tiller_plan::model_on_entry(&read(&entry)?).as_ref().map(reply).transpose()
}

#[wasm_bindgen(js_name = planEnforcement)]
pub fn enforcement(enforce: bool, gate_attached: bool, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(tiller_plan::enforcement(enforce, gate_attached).get(read(&lang)?).into())
}

#[wasm_bindgen(js_name = planJobsStillRunning)]
pub fn jobs_still_running(running: Vec<Ts<BuildJob>>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(jobs::still_running(&running.iter().map(read).collect::<Result<Vec<_>, _>>()?, read(&lang)?))
}

#[wasm_bindgen(js_name = planJobsStopped)]
pub fn jobs_stopped(stopped: Vec<Ts<BuildJob>>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(jobs::stopped(&stopped.iter().map(read).collect::<Result<Vec<_>, _>>()?, read(&lang)?))
}
