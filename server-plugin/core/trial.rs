//! A trial's copy, and applying its changes.

use tiller_text::Lang;
use tiller_workspace::{ApplyPreview, FileMerge, MergeFile, MergeResult, TrialFailure, TrialRoom};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::boundary::{Reply, read, reply};

#[wasm_bindgen(js_name = trialRoomRefusal)]
pub fn room_refusal(room: Ts<TrialRoom>) -> Result<Option<Ts<TrialFailure>>, JsError> {
    read(&room)?.refusal().as_ref().map(reply).transpose()
}

#[wasm_bindgen(js_name = trialFailureText)]
pub fn failure_text(failure: Ts<TrialFailure>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&failure)?.text(read(&lang)?))
}

#[wasm_bindgen(js_name = trialMergeFile)]
pub fn merge_file(file: Ts<MergeFile>) -> Reply<FileMerge> {
    reply(&read(&file)?.merge())
}

#[wasm_bindgen(js_name = trialApplyPreview)]
pub fn apply_preview(result: Ts<MergeResult>) -> Reply<ApplyPreview> {
    reply(&read(&result)?.preview())
}
