//! The gate that Plan and Sol share.

use tiller_gate::{
    ConfinedEnd, GateCall, GateConfig, GateGrant, GateNeeds, GateOutcome, GateQuestion, GateReply,
    GateRequest, GateRestriction, GateRun, GateVerdict, GrantRecord, RunReport,
};
use tiller_text::Lang;
use tiller_workspace::{ConfinementLevel, FileChanges};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::boundary::{Reply, read, reply};

#[wasm_bindgen(js_name = gateNeeds)]
pub fn needs(restrictions: Vec<Ts<GateRestriction>>) -> Reply<GateNeeds> {
    reply(&GateNeeds::of(&restrictions.iter().map(read).collect::<Result<Vec<_>, _>>()?))
}

#[wasm_bindgen(js_name = gateJudge)]
pub fn judge(request: Ts<GateRequest>) -> Reply<GateVerdict> {
    reply(&tiller_gate::judge(&read(&request)?))
}

#[wasm_bindgen(js_name = gateQuestion)]
pub fn question(
    request: Ts<GateRequest>,
    arguments_json: &str,
    remark: Option<String>,
    lang: Ts<Lang>,
) -> Result<Option<Ts<GateQuestion>>, JsError> {
    tiller_gate::question(&read(&request)?, arguments_json, remark.as_deref(), read(&lang)?)
        .as_ref()
        .map(reply)
        .transpose()
}

#[wasm_bindgen(js_name = gateOutcome)]
pub fn outcome_of(request: Ts<GateRequest>, answer: Ts<GateReply>) -> Reply<GateOutcome> {
    reply(&tiller_gate::outcome_of(&read(&request)?, &read(&answer)?))
}

#[wasm_bindgen(js_name = gateIsSameQuestion)]
pub fn is_same_question(asked: Ts<GateRequest>, now: Ts<GateRequest>) -> Result<bool, JsError> {
    Ok(tiller_gate::is_same_question(&read(&asked)?, &read(&now)?))
}

#[wasm_bindgen(js_name = gateFinalRefusal)]
pub fn final_refusal(
    now: Ts<GateRequest>,
    allowed: Option<Ts<GateRequest>>,
) -> Result<Option<String>, JsError> {
    Ok(tiller_gate::final_refusal(&read(&now)?, allowed.as_ref().map(read).transpose()?.as_ref()))
}

#[wasm_bindgen(js_name = gateCheck)]
pub fn check(
    call: Ts<GateCall>,
    config: Ts<GateConfig>,
    level: Ts<ConfinementLevel>,
    lang: Ts<Lang>,
) -> Result<String, JsError> {
    let mut call = read(&call)?;
    call.input = call.input.as_deref().map(tiller_gate::typed_command);
    Ok(tiller_gate::check(call, read(&config)?, read(&level)?, read(&lang)?))
}

#[wasm_bindgen(js_name = gateGrantRecord)]
pub fn grant_record(grant: Ts<GateGrant>, session: &str, lang: Ts<Lang>) -> Reply<GrantRecord> {
    reply(&read(&grant)?.record(session, read(&lang)?))
}

#[wasm_bindgen(js_name = gateReadGrant)]
pub fn read_grant(args: &str, session: &str) -> Result<Option<Ts<GateGrant>>, JsError> {
    GateGrant::from_record(args, session).as_ref().map(reply).transpose()
}

#[wasm_bindgen(js_name = gateProjectGrants)]
pub fn project_grants(stored: &str, folder: &str) -> Result<Vec<Ts<GateGrant>>, JsError> {
    tiller_gate::project_grants(stored, folder).iter().map(reply).collect()
}

#[wasm_bindgen(js_name = gateWithProjectGrant)]
pub fn with_project_grant(stored: &str, folder: &str, grant: Ts<GateGrant>) -> Result<String, JsError> {
    Ok(tiller_gate::with_project_grant(stored, folder, read(&grant)?))
}

#[wasm_bindgen(js_name = gateHowToRun)]
pub fn how_to_run(request: Ts<GateRequest>) -> Reply<GateRun> {
    reply(&tiller_gate::how_to_run(&read(&request)?))
}

#[wasm_bindgen(js_name = gateRunKey)]
pub fn run_key(command: &str, directory: &str, temp: Option<String>) -> String {
    tiller_gate::run_key(command, directory, temp.as_deref())
}

#[wasm_bindgen(js_name = gateReportRun)]
pub fn report_run(ended: Ts<ConfinedEnd>) -> Reply<RunReport> {
    reply(&tiller_gate::report_run(&read(&ended)?))
}

#[wasm_bindgen(js_name = gateRanConfined)]
pub fn ran_confined(lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(tiller_gate::RAN_CONFINED.get(read(&lang)?).into())
}

#[wasm_bindgen(js_name = gateChangesLine)]
pub fn changes_line(changes: Option<Ts<FileChanges>>, lang: Ts<Lang>) -> Result<Option<String>, JsError> {
    Ok(tiller_gate::changes_line(changes.as_ref().map(read).transpose()?.as_ref(), read(&lang)?))
}

#[wasm_bindgen(js_name = gateIsYes)]
pub fn is_yes(reply: Ts<GateReply>) -> Result<bool, JsError> {
    Ok(read(&reply)?.is_yes())
}
