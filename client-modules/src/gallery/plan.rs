use leptos::prelude::*;
use tiller_plan::jobs::BuildJob;
use tiller_plan::{PlanMode, PlanProjection, PlanStatus};
use tiller_workspace::ConfinementLevel;
use wasm_bindgen::JsValue;

use super::Exhibit;
use crate::bridge;
use crate::plan::{DefaultModeProps, PlanControlProps, default_mode_row, plan_control};

/// A session's name says what the server answers about it. Each is followed by `active` and `pending`.
const SAMPLES: [(&str, bool, bool); 7] = [
    ("Build", false, false),
    ("Plan", true, false),
    ("Switching to Plan", false, true),
    ("Not enforced", true, false),
    ("No plan mode", false, false),
    ("Subagent", false, false),
    ("Model unavailable", true, false),
];

pub(super) const EXHIBIT: Exhibit = Exhibit { title: "Build and Plan", view: samples, answers };

fn samples() -> AnyView {
    let sample = |(name, active, pending): (&'static str, bool, bool)| {
        let projection = Some(PlanProjection { active, pending });
        let props = PlanControlProps { session: name.into(), projection, ..PlanControlProps::default() };
        view! {
            <div class="tiller-row">
                <span class="tiller-row-text">{name}</span>
                {plan_control(Signal::stored(props))}
            </div>
        }
    };
    let default_mode = default_mode_row(Signal::stored(DefaultModeProps { writable: true }));
    (SAMPLES.map(sample).collect_view(), default_mode).into_any()
}

fn answers(method: &str, payload: &JsValue) -> Option<JsValue> {
    (method == "plan/status").then(|| {
        let session = js_sys::Reflect::get(payload, &"session".into()).unwrap_or_default();
        bridge::to_js(&PlanStatus {
            available: session != "No plan mode",
            enforced: session != "Not enforced",
            inherited: (session == "Subagent").then_some(PlanMode::Plan),
            model_problem: (session == "Model unavailable").then(|| "unknown model “large”".into()),
            sets_model: false,
            level: Some(ConfinementLevel::Sealed),
            jobs: Vec::from_iter(
                (session == "Plan").then(|| BuildJob { id: "bash-1".into(), label: "npm run dev".into() }),
            ),
        })
    })
}
