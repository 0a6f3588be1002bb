//! The panel, from the verdict down to the mode.

use leptos::html::Div;
use leptos::prelude::*;
use tiller_sol::SolPhase;
use tiller_sol::evidence::SolVerdict;
use tiller_sol::view::{SolView, SolViewPhase};
use tiller_text::say;

use super::budgets::budgets;
use super::changes::Changes;
use super::checks::{checks, planned};
use super::feed::Feed;
use super::mode::ModePicker;
use super::proof::{activity, proof};
use super::restore::restore;
use super::{WARNING, badge};
use crate::app::lang;
use crate::ui::icon;
use crate::ui::kit::{Button, el, live, text, when, with_code, words};

const NO_ENTRY: &str = "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM5.5 8h5";
const ARROW: &str = "M3 8h10M9 4l4 4-4 4";

/// For a button that goes once it is pressed, and so hands the focus to the panel's body.
#[derive(Clone, Copy)]
pub struct Controls {
    pub feed: Feed,
    body: NodeRef<Div>,
}

impl Controls {
    pub fn run(self, line: &str) {
        drop(self.body.get_untracked().map(|body| body.focus()));
        self.feed.run(line);
    }
}

pub fn panel(feed: Feed, picker: ModePicker) -> AnyView {
    let part = move |draw: fn(&SolView) -> AnyView| live(move || draw(&feed.view.read()));
    let (changes, body) = (Changes::new(feed), NodeRef::<Div>::new());
    let controls = Controls { feed, body };
    let parts = vec![
        part(track),
        activity(controls),
        live(move || notices(&feed.view.read(), &feed.warnings())),
        when(move || feed.view.read().can_continue, move || go_on(controls)),
        when(move || feed.view.read().acceptable, move || accept(controls)),
        restore(feed, body),
        part(planned),
        part(checks),
        changes.tests(),
        changes.files(),
        proof(controls),
        part(budgets),
    ];
    let label = move || say!("Progress and evidence", "进展和证据").get(lang());
    let body = view! { <div class="tiller-sol-body" node_ref=body role="group" aria-label=label tabindex="0">{parts}</div> };
    let turn_off = move || {
        Button::ghost(&say!(lang(), "Turn Sol off for this session", "为此会话关闭 Sol"))
            .view(move || feed.switch(false))
    };
    vec![part(head), body.into_any(), picker.view(), el("div", "tiller-sol-foot", vec![live(turn_off)])]
        .into_any()
}

/// `aside` stands at the far end of the heading's line.
pub fn section(title: &str, aside: &str, content: Vec<AnyView>) -> AnyView {
    let heading = el("div", "tiller-sol-line", vec![text("h3", "", title), text("span", "", aside)]);
    el("section", "", vec![heading, content.into_any()])
}

fn go_on(controls: Controls) -> AnyView {
    live(move || {
        let meaning =
            say!("The limit that stopped the work was raised.", "导致停止的上限已提高。").get(lang());
        offer(controls, meaning, &say!(lang(), "Continue", "继续"), "/sol continue")
    })
}

fn accept(controls: Controls) -> AnyView {
    live(move || {
        let meaning =
            say!("Vouch for what only you can judge.", "由你确认只有你才能判断的内容。").get(lang());
        offer(controls, meaning, &say!(lang(), "Accept", "接受"), "/sol accept")
    })
}

fn offer(controls: Controls, meaning: &str, label: &str, line: &'static str) -> AnyView {
    let button = Button::plain(label).view(move || controls.run(line));
    el("div", "tiller-sol-accept", vec![text("p", "tiller-hint", meaning), button])
}

fn head(view: &SolView) -> AnyView {
    let route = text("span", "tiller-dropdown-label", &view.route);
    el("div", "tiller-sol-head", vec![text("h2", "", "Sol"), route, badge(view.verdict)])
}

fn track(view: &SolView) -> AnyView {
    let stop = |&SolViewPhase { phase, visited }: &SolViewPhase| {
        let current = phase == view.phase;
        let reached =
            if visited && !current { say!(" (visited)", "（已经过）").get(lang()) } else { "" };
        let label = vec![words(phase.label().get(lang())), text("span", "tiller-unseen", reached)];
        let current = current.then_some("step");
        view! { <li aria-current=current data-phase=phase.name() data-visited=visited>{label}</li> }
            .into_any()
    };
    let stops: Vec<_> = view.track.iter().map(stop).collect();
    view! { <ol class="tiller-sol-track" aria-label=say!("Phases", "阶段").get(lang())>{stops}</ol> }
        .into_any()
}

fn notices(view: &SolView, warnings: &[String]) -> AnyView {
    let mut notices = Vec::new();
    let mut add = |class, drawing, title: &str, sentence: &str| {
        notices.push(el(
            "div",
            class,
            vec![icon(drawing), el("p", "", vec![text("b", "", title), with_code(sentence)])],
        ));
    };
    if let Some(why) = &view.blocked {
        add("tiller-sol-notice tiller-sol-bad", NO_ENTRY, &say!(lang(), "Blocked: ", "受阻："), why);
    }
    for warning in warnings {
        add("tiller-sol-notice tiller-sol-warn", WARNING, "", warning);
    }
    let start = say!("Send a message to start a task.", "发送消息即可开始任务。").get(lang());
    let next = view.next_action.as_deref().or((view.phase == SolPhase::Idle).then_some(start));
    // Under this verdict the next action only repeats the way on that the block gives.
    let is_said = view.blocked.is_some() && view.verdict == Some(SolVerdict::Blocked);
    // While Sol runs something, it may be doing just that.
    if let Some(next) = next.filter(|_| !is_said && view.activity.is_none()) {
        add("tiller-sol-notice", ARROW, &say!(lang(), "Next: ", "下一步："), next);
    }
    el("div", "tiller-sol-notices", notices)
}
