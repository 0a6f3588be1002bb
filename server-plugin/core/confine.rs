//! Running a command confined.

use tiller_gate::DiscardedWrite;
use tiller_text::Lang;
use tiller_workspace::{
    ConfineMeans, ConfinedLaunch, Confinement, ConfinementLevel, FoundPath, Machine, ProbeBait, ProbeFindings,
};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::boundary::{Reply, read, reply};

#[wasm_bindgen(js_name = confineMeans)]
pub fn means(platform: &str) -> Result<Vec<Ts<ConfineMeans>>, JsError> {
    ConfineMeans::of_platform(platform).iter().map(reply).collect()
}

#[wasm_bindgen(js_name = confineLevel)]
pub fn level(means: Ts<ConfineMeans>, workspace: &str, temp_folders: Vec<String>) -> Reply<ConfinementLevel> {
    reply(&read(&means)?.level(workspace, &temp_folders))
}

#[wasm_bindgen(js_name = confineLevelText)]
pub fn level_text(level: Ts<ConfinementLevel>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&level)?.description().get(read(&lang)?).into())
}

#[wasm_bindgen(js_name = confinePathsOfInterest)]
pub fn paths_of_interest(
    confinement: Ts<Confinement>,
    command: &str,
    machine: Ts<Machine>,
) -> Result<Vec<String>, JsError> {
    Ok(read(&confinement)?.paths_of_interest(command, &read(&machine)?))
}

#[wasm_bindgen(js_name = confineLaunch)]
pub fn launch(
    confinement: Ts<Confinement>,
    command: &str,
    machine: Ts<Machine>,
    found: Vec<Ts<FoundPath>>,
) -> Reply<ConfinedLaunch> {
    let found = found.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    reply(&read(&confinement)?.launch(command, &read(&machine)?, &found))
}

#[wasm_bindgen(js_name = confineProbeCommand)]
pub fn probe_command(bait: Ts<ProbeBait>, means: Ts<ConfineMeans>) -> Result<String, JsError> {
    Ok(read(&bait)?.command(read(&means)?))
}

#[wasm_bindgen(js_name = confineProbeHolds)]
pub fn probe_holds(
    findings: Ts<ProbeFindings>,
    means: Ts<ConfineMeans>,
    connected: bool,
) -> Result<bool, JsError> {
    Ok(read(&findings)?.holds(read(&means)?, connected))
}

#[wasm_bindgen(js_name = confineDevices)]
pub fn devices() -> Vec<String> {
    tiller_workspace::DEVICES.map(String::from).into()
}

#[wasm_bindgen(js_name = confineIsProduct)]
pub fn is_product(path: &str) -> bool {
    tiller_gate::is_product(path)
}

#[wasm_bindgen(js_name = confineSpoiledCaches)]
pub fn spoiled_caches(command: &str, writes: Vec<Ts<DiscardedWrite>>) -> Result<Vec<String>, JsError> {
    let writes = writes.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    Ok(tiller_gate::spoiled_caches(command, &writes).iter().map(|name| name.to_string()).collect())
}
