//! The Build/Plan control in the composer, and the default mode's row in Settings.

mod control;
mod default_mode;

use leptos::prelude::*;
use serde::Serialize;
use tiller_config::FeatureId;
use tiller_plan::{PlanMode, describe};
use tiller_shortcut::{KeyPress, Shortcut};
use tsify::Ts;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlElement, KeyboardEvent};

pub use self::control::{PlanControlProps, plan_control};
pub use self::default_mode::{DefaultModeProps, default_mode_row};
use crate::app::{lang, with_status};
use crate::mount::{MountedView, mount};
use crate::ui::Choice;

const HAMMER: &str = "M7.2 3.2 9 1.8l5.2 5.2-2.6 2.6-4.4-4.4zM8.4 6.4l-6.3 6.3a1 1 0 0 0 1.5 1.5l6.3-6.3";
const CHECKLIST: &str = "M1.8 4.2 3 5.4 5.2 3M1.8 11.2 3 12.4 5.2 10M8 4.2h6.2M8 7.8h6.2M8 11.4h6.2";

#[wasm_bindgen(js_name = mountPlanControl)]
pub fn mount_plan_control(element: HtmlElement, props: Ts<PlanControlProps>) -> Result<MountedView, JsError> {
    mount(element, props, plan_control)
}

#[wasm_bindgen(js_name = mountDefaultMode)]
pub fn mount_default_mode(element: HtmlElement, props: Ts<DefaultModeProps>) -> Result<MountedView, JsError> {
    mount(element, props, default_mode_row)
}

#[wasm_bindgen(js_name = isPlanShortcut)]
pub fn is_plan_shortcut(event: &KeyboardEvent, in_draft: bool) -> bool {
    let press = KeyPress {
        key: &event.key(),
        code: &event.code(),
        key_code: event.key_code(),
        ctrl: event.ctrl_key(),
        alt: event.alt_key(),
        shift: event.shift_key(),
        meta: event.meta_key(),
        alt_graph: event.get_modifier_state("AltGraph"),
        composing: event.is_composing(),
        handled: event.default_prevented(),
        in_draft,
    };
    matches!(Shortcut::parse(&untrack(|| setting("shortcut"))), Ok(Some(shortcut)) if press.is(&shortcut))
}

/// Asks the server for a `PlanStatus`.
#[derive(Default, Serialize)]
struct StatusQuery {
    session: Option<String>,
    parent: Option<String>,
}

/// One of the row's settings, as text. Reactive.
fn setting(key: &str) -> String {
    with_status(|status| status.setting(FeatureId::Plan, key).map(|setting| setting.text.clone()))
        .unwrap_or_default()
}

/// Changes whenever the row's config or enforcement does.
fn row_state() -> Memo<String> {
    Memo::new(|_| {
        let notes = with_status(|status| status.feature(FeatureId::Plan).map(|row| row.notes.concat()));
        ["defaultMode", "planModel", "buildModel"].map(setting).join("\n") + &notes.unwrap_or_default()
    })
}

fn choices(enforced: Option<bool>, drawn: bool) -> Vec<Choice> {
    let choice = |mode: PlanMode| Choice {
        detail: describe(mode, enforced).get(lang()).into(),
        icon: drawn.then_some(if mode == PlanMode::Plan { CHECKLIST } else { HAMMER }),
        ..Choice::new(mode.id(), mode.name())
    };
    PlanMode::ALL.map(choice).into()
}
