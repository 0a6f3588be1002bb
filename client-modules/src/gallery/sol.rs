use leptos::prelude::*;
use tiller_sol::SolProfile;
use tiller_sol::evidence::{ChangeAuthor, ChangedFile, SolVerdict};
use tiller_sol::restore::{SolRestoreFile, SolRestoreOffer, SolRestorePreview};
use tiller_sol::view::{
    SolPresetReply, SolView, SolViewBudget, SolViewCheck, SolViewMode, SolViewOutcome, SolViewPhase,
    SolViewTest,
};
use tiller_sol::{SolMode, SolPhase};
use tiller_workspace::{ChangeKind, FileDiff, LineCounts};
use wasm_bindgen::JsValue;

use super::Exhibit;
use crate::bridge;
use crate::sol::{SolChipProps, sol_chip};

type Sample = (&'static str, fn() -> SolView);

/// A session's name says what the server answers about it.
const SAMPLES: [Sample; 7] = [
    ("Off", || SolView::inactive(true)),
    ("No task yet", idle),
    ("A check fails", failing),
    ("Unchecked changes, past a soft limit", unchecked),
    ("Stopped by a hard limit", stopped),
    ("A test was skipped", skipped),
    ("Done", done),
];

pub(super) const EXHIBIT: Exhibit = Exhibit { title: "Sol", view: samples, answers };

fn samples() -> AnyView {
    let size = |length: Result<JsValue, _>| length.ok().and_then(|n| n.as_f64()).unwrap_or_default() as i32;
    let sample = |(name, _): (&'static str, _)| {
        let (width, height) = (size(window().inner_width()), size(window().inner_height()));
        let props = SolChipProps { session: name.into(), stamp: String::new(), width, height };
        view! {
            <div class="tiller-row">
                <span class="tiller-row-text">{name}</span>
                {sol_chip(Signal::stored(props))}
            </div>
        }
    };
    SAMPLES.map(sample).collect_view().into_any()
}

fn answers(method: &str, payload: &JsValue) -> Option<JsValue> {
    match method {
        "sol/view" => {
            let session = js_sys::Reflect::get(payload, &"session".into()).ok()?;
            SAMPLES.iter().find(|(name, _)| session == *name).map(|(_, view)| bridge::to_js(&view()))
        }
        "sol/restore" => {
            let entry = |path: &str, fate: &str, own_edit: &str| SolRestoreFile {
                path: path.into(),
                fate: fate.into(),
                own_edit: own_edit.into(),
                lines: None,
            };
            Some(bridge::to_js(&SolRestorePreview {
                heading: "Going back to the last PASS would change 2 files:".into(),
                key: Some("0".into()),
                files: vec![
                    entry("src/cart.ts", "", "partly your edit"),
                    entry("src/tax.ts", "to be deleted", ""),
                ],
                left: vec![entry(".env", "looks like a secret", "")],
            }))
        }
        "sol/diff" | "sol/restore-diff" => {
            let patch = "@@ -3,3 +3,3 @@ function total(items) {\n   let sum = 0\n-  sum -= price\n+  sum += price\n   return sum";
            Some(bridge::to_js(&FileDiff::parse(patch)))
        }
        "sol/preset" => {
            let message = "The gallery has no presets to add to.".into();
            Some(bridge::to_js(&SolPresetReply { installed: false, message }))
        }
        _ => None,
    }
}

fn at(phase: SolPhase, steps: f64) -> SolView {
    use SolPhase::*;
    let phases = [Inspect, Implement, Verify, Fix, Review, Complete];
    let reached = phases.iter().position(|&it| it == phase).map_or(0, |index| index + 1);
    let mode = |mode| SolViewMode {
        mode,
        needs_confirmation: matches!(mode, SolMode::Max | SolMode::Pro),
        unavailable: (mode == SolMode::Pro).then(|| "This model declares no pro effort.".into()),
    };
    SolView {
        active: true,
        route: "sample/large".into(),
        modes: SolMode::ALL.map(mode).into(),
        profile: (phase != Idle).then_some(SolProfile::Modify),
        policy: "The model may change files.".into(),
        phase,
        track: phases.map(|phase| SolViewPhase { phase, visited: phases[..reached].contains(&phase) }).into(),
        budgets: vec![
            budget("Steps", steps, Some(40.0)),
            budget("Fix rounds", 0.0, Some(2.0)),
            budget("Input tokens", steps * 1210.0, None),
            budget("Output tokens", steps * 96.0, None),
        ],
        ..SolView::inactive(true)
    }
}

fn budget(label: &str, used: f64, limit: Option<f64>) -> SolViewBudget {
    let text = limit.map_or_else(|| used.to_string(), |limit| format!("{used} / {limit}"));
    let reached = limit.is_some_and(|limit| used >= limit);
    SolViewBudget { id: label.into(), label: label.into(), used, limit, text, reached }
}

fn check(command: &str, outcome: SolViewOutcome, detail: &str, fresh: bool) -> SolViewCheck {
    SolViewCheck { command: command.into(), outcome, detail: detail.into(), fresh }
}

fn file(path: &str) -> ChangedFile {
    let lines = Some(LineCounts { added: 1, removed: 1 });
    ChangedFile { path: path.into(), kind: Some(ChangeKind::Modified), lines, author: ChangeAuthor::Model }
}

fn skipped() -> SolView {
    SolView {
        verdict: Some(SolVerdict::Incomplete),
        changed_tests: vec![SolViewTest {
            path: "src/cart.test.ts".into(),
            detail: "\"adds\" skipped".into(),
        }],
        next_action: Some("Existing tests were changed. Read their diff.".into()),
        acceptable: true,
        phase: SolPhase::Review,
        ..done()
    }
}

fn idle() -> SolView {
    at(SolPhase::Idle, 0.0)
}

fn failing() -> SolView {
    SolView {
        verdict: Some(SolVerdict::Fail),
        changed: vec![file("src/cart.ts")],
        checks: vec![check("pnpm test", SolViewOutcome::Failed, "failed · fresh", true)],
        next_action: Some("Fix what pnpm test reports, then run it again.".into()),
        restore: Some(SolRestoreOffer::Restore),
        ..at(SolPhase::Fix, 9.0)
    }
}

fn unchecked() -> SolView {
    SolView {
        verdict: Some(SolVerdict::Incomplete),
        changed: (1..=12).map(|n| file(&format!("packages/checkout/src/steps/step-{n}.tsx"))).collect(),
        checks: vec![
            check("pnpm test", SolViewOutcome::Passed, "passed · stale", false),
            check("pnpm build", SolViewOutcome::Unproven, "result hidden · fresh", true),
        ],
        next_action: Some("Run pnpm test again.".into()),
        warnings: vec!["The limit on steps is reached: 41 / 40.".into()],
        ..at(SolPhase::Verify, 41.0)
    }
}

fn stopped() -> SolView {
    SolView {
        phase: SolPhase::Blocked,
        blocked: Some("The limit on steps is reached. Raise it in Settings and the work resumes.".into()),
        hard_budgets: true,
        warnings: Vec::new(),
        ..unchecked()
    }
}

fn done() -> SolView {
    SolView {
        verdict: Some(SolVerdict::Pass),
        changed: vec![
            file("src/cart.ts"),
            ChangedFile { author: ChangeAuthor::Person, ..file("src/cart.test.ts") },
        ],
        checks: vec![check("pnpm test", SolViewOutcome::Passed, "passed · fresh", true)],
        ..at(SolPhase::Complete, 14.0)
    }
}
