//! The checks that ran, and those that a plan owes.

use leptos::prelude::*;
use tiller_sol::SolPhase;
use tiller_sol::view::{SolView, SolViewCheck, SolViewOutcome};
use tiller_text::say;

use super::panel::section;
use crate::app::lang;
use crate::ui::kit::{el, text};
use crate::ui::{CHECK, icon};

const CROSS: &str = "M4 4l8 8M12 4l-8 8";
const DASH: &str = "M4 8h8";

pub fn checks(view: &SolView) -> AnyView {
    if view.phase == SolPhase::Idle {
        return ().into_any();
    }
    let aside = if view.checks.is_empty() { say!("None has run", "尚未运行").get(lang()) } else { "" };
    section(
        &say!(lang(), "Checks", "检查"),
        aside,
        vec![el("ul", "", view.checks.iter().map(check).collect())],
    )
}

pub fn planned(view: &SolView) -> AnyView {
    if view.planned.is_empty() {
        return ().into_any();
    }
    section(
        &say!(lang(), "The plan's checks", "计划中的检查"),
        "",
        vec![el("ul", "", view.planned.iter().map(check).collect())],
    )
}

pub fn check(check: &SolViewCheck) -> AnyView {
    // A pass on other files proves nothing, so it is not green.
    let (tone, drawing) = match check.outcome {
        SolViewOutcome::Passed if check.fresh => ("tiller-sol-good", CHECK),
        SolViewOutcome::Passed => ("", CHECK),
        SolViewOutcome::Failed => ("tiller-sol-bad", CROSS),
        SolViewOutcome::Unproven => ("tiller-sol-warn", DASH),
    };
    let result = text("small", "", &check.detail);
    let mark = el("span", tone, vec![icon(drawing)]);
    el("li", "tiller-sol-check", vec![mark, text("code", "", &check.command), result])
}
