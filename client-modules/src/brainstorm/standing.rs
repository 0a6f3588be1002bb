//! Where a node stands, as a mark and a word or two.

use leptos::prelude::*;
use tiller_brainstorm::wire::{
    Errand, NodeKind, NodeSession, NodeState, NodeVerb, NodeView, PlanLink, PlanStage, SessionPresence,
    TokensSpent,
};

use super::board::Board;
use super::icons;
use super::kit::{el, words};
use crate::app::t;
use crate::ui::icon;

#[derive(Clone, Copy, PartialEq)]
pub struct Standing {
    pub label: &'static str,
    pub class: &'static str,
    drawing: &'static str,
}

const QUIET: &str = "tiller-standing";
const RUNNING: &str = "tiller-standing tiller-running";
const GOOD: &str = "tiller-standing tiller-good";
const NEEDY: &str = "tiller-standing tiller-needy";
const BAD: &str = "tiller-standing tiller-bad";

fn standing(class: &'static str, drawing: &'static str, en: &'static str, zh: &'static str) -> Standing {
    Standing { label: t(en, zh), class, drawing }
}

impl Standing {
    pub fn of(board: Board, node: &NodeView) -> Self {
        let running = node.session.as_ref().is_some_and(|session| session.running);
        let at_work = |en, zh| standing(RUNNING, icons::SPINNER, en, zh);
        if let Some(trouble) =
            trouble(board, node.session.as_ref()).filter(|_| node.state != NodeState::Discarded)
        {
            return trouble;
        }
        match (node.pending, node.state) {
            (Some(Errand::Handoff), _) => standing(QUIET, icons::CLOCK, "Awaiting handoff", "等待交接"),
            (Some(_), _) if !running => standing(QUIET, icons::CLOCK, "Queued", "排队中"),
            (Some(Errand::Suggest), _) => at_work("Suggesting", "正在建议方向"),
            (Some(Errand::Refresh), _) => at_work("Refreshing", "正在刷新状态"),
            (Some(Errand::Return), _) => at_work("Returning", "正在返回结论"),
            (Some(Errand::Explore), _) => at_work("Exploring", "探索中"),
            (Some(Errand::Merge), _) => at_work("Merging", "合并中"),
            _ if running => at_work("Running", "运行中"),
            _ if node.kind == NodeKind::Branch && node.session.as_ref().is_some_and(|own| own.background) => {
                at_work("Background work", "后台运行中")
            }
            (_, NodeState::Discarded) => standing(QUIET, icons::CROSS, "Discarded", "已舍弃"),
            _ if node.problem.is_some() => standing(NEEDY, icons::ALERT, "Unfinished", "未完成"),
            _ if node.kind == NodeKind::Brief => standing(GOOD, icons::BRIEF, "Brief", "简报"),
            _ if node.kind == NodeKind::Root && board.ended() => {
                standing(QUIET, icons::FLAG, "Ended", "已结束")
            }
            (_, NodeState::Asleep) => standing(QUIET, icons::MOON, "Asleep", "休眠"),
            (_, NodeState::Awake) => standing(QUIET, icons::AWAKE, "Awake", "已唤醒"),
            (_, NodeState::Returned) => standing(GOOD, icons::DONE, "Returned", "已返回"),
        }
    }

    /// While the session works, an earlier verdict is about to change.
    pub fn of_plan(board: Board, plan: &PlanLink) -> Self {
        let verdict = |class, drawing, label| Self { label, class, drawing };
        let trouble = trouble(board, Some(&plan.session));
        match (plan.verdict.as_deref(), trouble) {
            (_, Some(trouble)) if plan.session.running => trouble,
            _ if plan.session.running => standing(RUNNING, icons::SPINNER, "Running", "运行中"),
            _ if plan.outdated => standing(NEEDY, icons::ALERT, "Out of date", "已过时"),
            (Some("PASS"), _) => verdict(GOOD, icons::DONE, "PASS"),
            (Some("FAIL"), _) => verdict(BAD, icons::ALERT, "FAIL"),
            (Some("INCOMPLETE"), _) => verdict(NEEDY, icons::ALERT, "INCOMPLETE"),
            (Some("BLOCKED"), _) => verdict(BAD, icons::ALERT, "BLOCKED"),
            (_, Some(trouble)) => trouble,
            _ => match plan.stage {
                PlanStage::NotStarted => standing(NEEDY, icons::ALERT, "Not started", "尚未开始"),
                PlanStage::Planning => standing(QUIET, icons::AWAKE, "Not approved", "尚未批准"),
                PlanStage::Interrupted => standing(NEEDY, icons::ALERT, "Interrupted", "已中断"),
                PlanStage::BuildEnded => standing(QUIET, icons::FLAG, "Build ended", "构建已结束"),
            },
        }
    }

    pub fn view(self) -> AnyView {
        el("span", self.class, vec![icon(self.drawing), words(self.label)])
    }
}

fn trouble(board: Board, session: Option<&NodeSession>) -> Option<Standing> {
    let NodeSession { presence, running, .. } = *session?;
    match presence {
        _ if running => board
            .pulse(session)
            .filter(|pulse| pulse.waiting)
            .map(|_| standing(NEEDY, icons::ALERT, "Needs you", "等你回应")),
        SessionPresence::Present => None,
        SessionPresence::Archived => Some(standing(NEEDY, icons::ALERT, "Archived", "已归档")),
        SessionPresence::Missing => Some(standing(BAD, icons::ALERT, "Session missing", "会话已丢失")),
    }
}

/// An ended tree offers no merge, but can still be compared.
pub fn comparable(node: &NodeView) -> bool {
    let has_worked = matches!(node.state, NodeState::Awake | NodeState::Returned);
    node.kind != NodeKind::Root && (has_worked || node.actions.contains(&NodeVerb::Merge))
}

pub fn spent(node: &NodeView) -> TokensSpent {
    node.session.as_ref().map(|session| session.tokens).unwrap_or_default()
}

pub fn tokens(TokensSpent { fresh, cached }: TokensSpent) -> String {
    let mut text = grouped(fresh) + t(" tokens", " token");
    if cached > 0 {
        text += &[" + ", &grouped(cached), t(" cached", " 缓存")].concat();
    }
    text
}

fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
