//! Where a node stands, as a mark and a word or two.

use leptos::prelude::*;
use tiller_brainstorm::wire::{
    Assignment, NodeKind, NodeSession, NodeState, NodeVerb, NodeView, PlanLink, PlanStage, SessionPresence,
    TokensSpent,
};
use tiller_sol::SolVerdict;
use tiller_text::{Phrase, say};

use super::board::Board;
use super::icons;
use super::kit::{el, words};
use crate::app::lang;
use crate::ui::icon;

#[derive(Clone, Copy, PartialEq)]
pub struct Status {
    pub label: &'static str,
    pub class: &'static str,
    drawing: &'static str,
}

const QUIET: &str = "tiller-status";
const RUNNING: &str = "tiller-status tiller-running";
const CONCLUDED: &str = "tiller-status tiller-concluded";
const GOOD: &str = "tiller-status tiller-good";
const NEEDY: &str = "tiller-status tiller-needy";
const BAD: &str = "tiller-status tiller-bad";

fn status(class: &'static str, drawing: &'static str, label: Phrase) -> Status {
    Status { label: label.get(lang()), class, drawing }
}

impl Status {
    pub fn of(board: Board, node: &NodeView) -> Self {
        let running = node.session.as_ref().is_some_and(|session| session.running);
        let at_work = |label| status(RUNNING, icons::SPINNER, label);
        if let Some(trouble) =
            trouble(board, node.session.as_ref()).filter(|_| node.state != NodeState::Discarded)
        {
            return trouble;
        }
        match (node.pending, node.state) {
            (Some(Assignment::Handoff), _) => {
                status(QUIET, icons::CLOCK, say!("Awaiting handoff", "等待交接"))
            }
            (Some(_), _) if !running => status(QUIET, icons::CLOCK, say!("Queued", "排队中")),
            (Some(Assignment::Suggest), _) => at_work(say!("Suggesting", "正在建议方向")),
            (Some(Assignment::Refresh), _) => at_work(say!("Refreshing", "正在刷新状态")),
            (Some(Assignment::Return), _) => at_work(say!("Returning", "正在返回结论")),
            (Some(Assignment::Explore), _) => at_work(say!("Exploring", "探索中")),
            (Some(Assignment::Merge), _) => at_work(say!("Merging", "合并中")),
            (Some(Assignment::Try), _) => at_work(say!("Building", "构建中")),
            _ if running => at_work(say!("Running", "运行中")),
            _ if node.kind != NodeKind::Root && node.session.as_ref().is_some_and(|own| own.background) => {
                at_work(say!("Background work", "后台运行中"))
            }
            (_, NodeState::Discarded) => status(QUIET, icons::CROSS, say!("Discarded", "已舍弃")),
            _ if node.problem.is_some() => status(NEEDY, icons::ALERT, say!("Unfinished", "未完成")),
            _ if node.kind == NodeKind::Trial => {
                match node.trial.as_ref().and_then(|trial| trial.sol.as_ref()) {
                    Some(sol) => Self::of_verdict(sol.verdict),
                    None => status(QUIET, icons::CODE, say!("No verdict", "没有判定")),
                }
            }
            // Green is for evidence, and a conclusion is only what a model says.
            _ if node.kind == NodeKind::Brief => status(CONCLUDED, icons::BRIEF, say!("Brief", "简报")),
            _ if node.kind == NodeKind::Root && board.ended() => {
                status(QUIET, icons::FLAG, say!("Ended", "已结束"))
            }
            (_, NodeState::Asleep) => status(QUIET, icons::MOON, say!("Asleep", "休眠")),
            (_, NodeState::Awake) => status(QUIET, icons::AWAKE, say!("Awake", "已唤醒")),
            (_, NodeState::Returned) => status(CONCLUDED, icons::FLAG, say!("Returned", "已返回")),
        }
    }

    /// While the session works, an earlier verdict is about to change.
    pub fn of_plan(board: Board, plan: &PlanLink) -> Self {
        let trouble = trouble(board, Some(&plan.session));
        match (plan.verdict, trouble) {
            (_, Some(trouble)) if plan.session.running => trouble,
            _ if plan.session.running => status(RUNNING, icons::SPINNER, say!("Running", "运行中")),
            _ if plan.outdated => status(NEEDY, icons::ALERT, say!("Out of date", "已过时")),
            (Some(verdict), _) => Self::of_verdict(verdict),
            (_, Some(trouble)) => trouble,
            _ => match plan.stage {
                PlanStage::NotStarted => status(NEEDY, icons::ALERT, say!("Not started", "尚未开始")),
                PlanStage::Planning => status(QUIET, icons::AWAKE, say!("Not approved", "尚未批准")),
                PlanStage::Interrupted => status(NEEDY, icons::ALERT, say!("Interrupted", "已中断")),
                PlanStage::BuildEnded => status(QUIET, icons::FLAG, say!("Build ended", "构建已结束")),
            },
        }
    }

    fn of_verdict(verdict: SolVerdict) -> Self {
        let (class, drawing) = match verdict {
            SolVerdict::Pass => (GOOD, icons::DONE),
            SolVerdict::Fail | SolVerdict::Blocked => (BAD, icons::ALERT),
            SolVerdict::Incomplete => (NEEDY, icons::ALERT),
            SolVerdict::Unchanged => (QUIET, icons::MINUS),
        };
        Self { label: verdict.name(), class, drawing }
    }

    pub fn view(self) -> AnyView {
        el("span", self.class, vec![icon(self.drawing), words(self.label)])
    }
}

fn trouble(board: Board, session: Option<&NodeSession>) -> Option<Status> {
    let NodeSession { presence, running, .. } = *session?;
    match presence {
        _ if running => board
            .pulse(session)
            .filter(|pulse| pulse.waiting)
            .map(|_| status(NEEDY, icons::ALERT, say!("Needs you", "等你回应"))),
        SessionPresence::Present => None,
        SessionPresence::Archived => Some(status(NEEDY, icons::ALERT, say!("Archived", "已归档"))),
        SessionPresence::Missing => Some(status(BAD, icons::ALERT, say!("Session missing", "会话已丢失"))),
    }
}

/// An ended tree offers no merge, but can still be compared.
pub fn comparable(node: &NodeView) -> bool {
    let has_worked = matches!(node.state, NodeState::Awake | NodeState::Returned);
    node.kind != NodeKind::Root && (has_worked || node.actions.contains(&NodeVerb::Merge))
}

/// A direction that is asleep can be ticked too, to be tried.
pub fn tickable(node: &NodeView) -> bool {
    comparable(node) || node.actions.contains(&NodeVerb::Try)
}

pub fn spent(node: &NodeView) -> TokensSpent {
    node.session.as_ref().map(|session| session.tokens).unwrap_or_default()
}

pub fn tokens(TokensSpent { fresh, cached }: TokensSpent) -> String {
    let mut text = fresh_tokens(fresh);
    if cached > 0 {
        text += &[" + ", &grouped(cached), say!(" cached", " 缓存").get(lang())].concat();
    }
    text
}

pub fn fresh_tokens(count: u64) -> String {
    grouped(count) + say!(" tokens", " token").get(lang())
}

fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
