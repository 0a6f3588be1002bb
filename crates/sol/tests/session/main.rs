//! Whole sessions, played through the fold in the order that the host logs them.

mod bans;
mod budgets;
mod call;
mod children;
mod commands;
mod copy_checks;
mod disk;
mod evidence;
mod host;
mod own_runs;
mod properties;
mod records;
mod stopping;
mod workflow;

use serde_json::{Value, json};
use tiller_config::{ConfigLayers, FeatureId};
use tiller_gate::PersonDecision;
use tiller_sol::evidence::{CallConfinement, CallStatus};
use tiller_sol::{
    SolCall, SolCapabilities, SolCommand, SolConfig, SolEvent, SolFailure, SolRecord, SolRoute, SolUsage,
};
use tiller_text::Lang;

use self::call::*;
use self::host::Host;

const SOL: &str = "gpt-5.6-sol";
const CHANGE: &str = "Fix the off-by-one bug in src/a.js";
const QUESTION: &str = "What does the parse function return?";
const SMALL: SolUsage = SolUsage { input: 100, cached: 0, output: 10, estimated: false };

fn config(patch: Value) -> SolConfig {
    let layers =
        ConfigLayers { feature: FeatureId::Sol, patch, settings: json!({}), previous: Default::default() };
    let resolved = tiller_config::resolve(&layers, &|_, _| Ok(()));
    assert_eq!(resolved.problems, []);
    serde_json::from_value(Value::Object(resolved.values)).unwrap()
}

fn failure(code: &str, message: &str) -> SolFailure {
    SolFailure { code: code.into(), message: message.into() }
}

fn decision(decision: PersonDecision) -> SolEvent {
    SolEvent::Record { json: SolRecord::Decision { decision }.json() }
}
