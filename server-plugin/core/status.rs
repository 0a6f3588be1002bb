//! Status and the `/tiller` command.

use tiller_status::{StatusFacts, TillerCommand, TillerStatus, faults};
use tiller_text::{Lang, Words};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::boundary::{Reply, read, reply};

#[wasm_bindgen(js_name = describeStatus)]
pub fn describe_status(facts: Ts<StatusFacts>, lang: Ts<Lang>) -> Reply<TillerStatus> {
    reply(&tiller_status::describe(&read(&facts)?, read(&lang)?))
}

#[wasm_bindgen(js_name = statusText)]
pub fn status_text(status: Ts<TillerStatus>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&status)?.text(read(&lang)?))
}

#[wasm_bindgen(js_name = readTillerCommand)]
pub fn read_tiller_command(input: &str, lang: Ts<Lang>) -> Reply<TillerCommand> {
    reply(&TillerCommand::read(input, read(&lang)?))
}

#[wasm_bindgen(js_name = tillerDescription)]
pub fn tiller_description() -> Reply<Words> {
    reply(&Words::from_fn(|lang| TillerCommand::DESCRIPTION.get(lang).into()))
}

#[wasm_bindgen(js_name = trapText)]
pub fn trap_text(count: u32, last: &str, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(faults::trapped(count, last, read(&lang)?))
}

#[wasm_bindgen(js_name = unsavedText)]
pub fn unsaved_text(why: &str, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(faults::unsaved(why, read(&lang)?))
}
