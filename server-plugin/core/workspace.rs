//! Snapshots and their differences.

use tiller_text::Lang;
use tiller_workspace::{
    BlobPair, Comparison, CoverageNames, FileChanges, FileDiff, SnapshotFailure, StoreUse, SweepPlan,
    WorkspaceLimits,
};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::boundary::{Reply, read, reply};

#[wasm_bindgen(js_name = workspaceLimits)]
pub fn limits() -> Reply<WorkspaceLimits> {
    reply(&WorkspaceLimits::default())
}

#[wasm_bindgen(js_name = workspaceCoverageNames)]
pub fn coverage_names() -> Reply<CoverageNames> {
    reply(&CoverageNames::default())
}

#[wasm_bindgen(js_name = workspaceRefusal)]
pub fn refusal(folder: &str, home: &str) -> Result<Option<Ts<SnapshotFailure>>, JsError> {
    tiller_workspace::refusal(folder, home).as_ref().map(reply).transpose()
}

#[wasm_bindgen(js_name = workspaceOtherFailure)]
pub fn other_failure(message: &str) -> Reply<SnapshotFailure> {
    reply(&SnapshotFailure::other(message))
}

#[wasm_bindgen(js_name = workspaceFailureText)]
pub fn failure_text(why: Ts<SnapshotFailure>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&why)?.text(read(&lang)?))
}

#[wasm_bindgen(js_name = workspaceKeeps)]
pub fn keeps(path: &str, bytes: f64) -> bool {
    WorkspaceLimits::keeps(path, bytes as u64)
}

#[wasm_bindgen(js_name = workspaceLooksSecret)]
pub fn looks_secret(path: &str) -> bool {
    tiller_workspace::looks_secret(path)
}

#[wasm_bindgen(js_name = workspaceIsBytecode)]
pub fn is_bytecode(path: &str) -> bool {
    tiller_workspace::is_bytecode(path)
}

#[wasm_bindgen(js_name = workspaceNestedExcludes)]
pub fn nested_excludes(folder: &str, rules: &str) -> String {
    tiller_workspace::nested_excludes(folder, rules)
}

#[wasm_bindgen(js_name = workspaceUnreadablePrefix)]
pub fn unreadable_prefix() -> String {
    Comparison::UNREADABLE_PREFIX.into()
}

#[wasm_bindgen(js_name = workspaceIsCorruption)]
pub fn is_corruption(complaint: &str) -> bool {
    tiller_workspace::is_corruption(complaint)
}

#[wasm_bindgen(js_name = workspaceShownPath)]
pub fn shown_path(path: &[u8]) -> String {
    tiller_workspace::shown_path(path)
}

#[wasm_bindgen(js_name = workspaceSizeQuery)]
pub fn size_query(raw: &[u8]) -> String {
    Comparison::parse(raw).size_query()
}

#[wasm_bindgen(js_name = workspaceCountableTrees)]
pub fn countable_trees(raw: &[u8], sizes: &str) -> String {
    Comparison::parse(raw).countable_trees(sizes)
}

#[wasm_bindgen(js_name = workspaceChanges)]
pub fn changes(raw: &[u8], numstat: &str, limit: usize) -> Reply<FileChanges> {
    reply(&Comparison::parse(raw).changes(numstat, limit))
}

#[wasm_bindgen(js_name = workspaceBlobPair)]
pub fn blob_pair(raw: &[u8], sizes: &str, text_bytes: f64) -> Result<Option<Ts<BlobPair>>, JsError> {
    Comparison::parse(raw).first(sizes, text_bytes as u64).as_ref().map(reply).transpose()
}

#[wasm_bindgen(js_name = workspaceDiff)]
pub fn diff(patch: &[u8]) -> Reply<FileDiff> {
    reply(&FileDiff::parse(&String::from_utf8_lossy(patch)))
}

#[wasm_bindgen(js_name = workspaceSweepPlan)]
pub fn sweep_plan(used: Ts<StoreUse>, limits: Ts<WorkspaceLimits>) -> Reply<SweepPlan> {
    reply(&read(&used)?.plan(&read(&limits)?))
}
