//! What has been used: a bar for each limit, then the figures that have none.

use leptos::prelude::*;
use tiller_sol::view::{SolView, SolViewBudget};
use tiller_text::say;

use super::panel::section;
use crate::app::lang;
use crate::ui::kit::{el, text};

pub fn budgets(view: &SolView) -> AnyView {
    let mut rows = Vec::new();
    for limited in [true, false] {
        let group = view.budgets.iter().filter(|budget| budget.limit.is_some() == limited);
        rows.extend(group.map(|budget| row(budget, view.hard_budgets)));
    }
    let effect = match view.hard_budgets {
        true => say!("Limits stop the work", "达到上限即停止").get(lang()),
        false => say!("Limits only warn", "达到上限仅警告").get(lang()),
    };
    section(&say!(lang(), "Budgets", "预算"), effect, vec![el("ul", "tiller-sol-budgets", rows)])
}

fn row(budget: &SolViewBudget, hard: bool) -> AnyView {
    let tone = match (budget.reached, hard) {
        (false, _) => "",
        (true, false) => "tiller-sol-warn",
        (true, true) => "tiller-sol-bad",
    };
    let line =
        el("div", "tiller-sol-line", vec![text("span", "", &budget.label), text("b", "", &budget.text)]);
    let bar = budget.limit.map(|limit| {
        // Nothing used of a limit of zero is NaN, which the cast makes zero.
        let percent = ((budget.used / limit * 100.0) as i32).min(100).to_string();
        let style = ["--used:", &percent, "%"].concat();
        view! {
            <div
                role="meter"
                aria-label=budget.label.clone()
                aria-valuenow=percent
                aria-valuetext=budget.text.clone()
                style=style
            ></div>
        }
        .into_any()
    });
    el("li", tone, std::iter::once(line).chain(bar).collect())
}
