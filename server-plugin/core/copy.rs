//! Running a command in a copy.

use tiller_workspace::{
    CommandEnd, ConfineMeans, CopyFailure, CopyMove, CopyPart, MovedCommand, UncoveredEntry,
};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::boundary::{Reply, read, reply};

#[wasm_bindgen(js_name = copyFailureOf)]
pub fn failure_of(message: &str) -> Reply<CopyFailure> {
    reply(&CopyFailure::of_error(message))
}

#[wasm_bindgen(js_name = copyTellsOfFullDisk)]
pub fn tells_of_full_disk(output: &str) -> bool {
    tiller_workspace::tells_of_full_disk(output)
}

#[wasm_bindgen(js_name = copyLooksStopped)]
pub fn looks_stopped(means: Ts<ConfineMeans>, output: String) -> Result<bool, JsError> {
    let end = CommandEnd { failed: true, stdout: output, stderr: String::new() };
    Ok(tiller_workspace::stop_sign(read(&means)?, false, false, &end).is_some())
}

#[wasm_bindgen(js_name = copyIsPath)]
pub fn is_path(path: &str) -> bool {
    tiller_workspace::is_copy_path(path)
}

#[wasm_bindgen(js_name = copyPart)]
pub fn part(entry: Ts<UncoveredEntry>) -> Reply<CopyPart> {
    reply(&read(&entry)?.part())
}

#[wasm_bindgen(js_name = copyInstalledFrom)]
pub fn installed_from(name: &str, paths: Vec<String>) -> Option<String> {
    tiller_workspace::installed_from(name, &paths)
}

#[wasm_bindgen(js_name = copyMayNameWorkspace)]
pub fn may_name_workspace(path: &str) -> bool {
    CopyMove::may_name_workspace(path)
}

#[wasm_bindgen(js_name = copyMovedText)]
pub fn moved_text(way: Ts<CopyMove>, text: &str) -> Result<String, JsError> {
    Ok(read(&way)?.text(text))
}

#[wasm_bindgen(js_name = copyMovedCommand)]
pub fn moved_command(way: Ts<CopyMove>, command: &str, has_venv: bool) -> Reply<MovedCommand> {
    reply(&read(&way)?.command(command, has_venv))
}

#[wasm_bindgen(js_name = copyKeepingPythonGuard)]
pub fn keeping_python_guard(line: &str) -> String {
    tiller_workspace::keeping_python_guard(line)
}
