//! What the verdict rests on: the checks that ran and the files that changed.

use leptos::prelude::*;
use tiller_sol::SolPhase;
use tiller_sol::view::{SolView, SolViewCheck, SolViewOutcome};

use super::feed::Feed;
use super::panel::section;
use crate::app::t;
use crate::ui::kit::{el, live, text, when, words};
use crate::ui::{CHECK, icon};

const CROSS: &str = "M4 4l8 8M12 4l-8 8";
const DASH: &str = "M4 8h8";

/// More would push the budgets out of sight.
const CHANGES_AT_FIRST: usize = 5;

pub fn checks(view: &SolView) -> AnyView {
    if view.phase == SolPhase::Idle {
        return ().into_any();
    }
    let aside = if view.checks.is_empty() { t("None has run", "尚未运行") } else { "" };
    section(t("Checks", "检查"), aside, vec![el("ul", "", view.checks.iter().map(check).collect())])
}

fn check(check: &SolViewCheck) -> AnyView {
    // A pass from before the last change proves nothing, so it is not green.
    let (tone, drawing) = match check.outcome {
        SolViewOutcome::Passed if check.fresh => ("tiller-sol-good", CHECK),
        SolViewOutcome::Passed => ("", CHECK),
        SolViewOutcome::Failed => ("tiller-sol-bad", CROSS),
        SolViewOutcome::Unproven => ("tiller-sol-warn", DASH),
    };
    let freshness = match check.fresh {
        true => t(" · fresh", " · 最新"),
        false => t(" · stale: something changed after it", " · 已过期：此后又有改动"),
    };
    let result = text("small", "", &[&check.detail, freshness].concat());
    let mark = el("span", tone, vec![icon(drawing)]);
    el("li", "tiller-sol-check", vec![mark, text("code", "", &check.command), result])
}

pub fn changes(feed: Feed) -> AnyView {
    let all = RwSignal::new(false);
    let list = move || {
        let view = feed.view.read();
        if view.phase == SolPhase::Idle {
            return ().into_any();
        }
        let listed = view.changed.len();
        let shown = if all.get() { listed } else { listed.min(CHANGES_AT_FIRST) };
        let rows = view.changed[..shown].iter().map(|path| el("li", "", vec![text("code", "", path)]));
        let (count, omitted) = match view.changed_omitted as usize {
            0 if listed == 0 => (t("None", "无").into(), ""),
            0 => (listed.to_string(), ""),
            more => {
                ((listed + more).to_string() + "+", t("More changed than is listed.", "还有更多改动未列出。"))
            }
        };
        let note = text("p", "tiller-hint", if shown == listed { omitted } else { "" });
        section(t("Changed", "改动"), &count, vec![el("ul", "", rows.collect()), note])
    };
    let toggle = move || {
        let label =
            move || words(if all.get() { t("Show fewer", "收起") } else { t("Show all", "显示全部") });
        view! {
            <button type="button" class="tiller-link" on:click=move |_| all.set(!all.get_untracked())>
                {live(label)}
            </button>
        }
        .into_any()
    };
    vec![live(list), when(move || feed.view.read().changed.len() > CHANGES_AT_FIRST, toggle)].into_any()
}
