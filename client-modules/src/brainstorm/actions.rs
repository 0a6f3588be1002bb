//! The buttons and forms that act on one node. The server says which apply.

use leptos::prelude::*;
use tiller_brainstorm::wire::{BrainstormAction as Action, NodeId, NodeKind, NodeState, NodeVerb as Verb};

use super::board::{Board, Confirm, Spot};
use super::form::{Form, Look};
use super::kit::{Button, el, when};
use super::{confirm, icons};
use crate::app::t;

impl Board {
    pub fn allows(self, id: NodeId, verb: Verb) -> bool {
        self.shown.read().nodes().iter().any(|node| node.id == id && node.actions.contains(&verb))
    }
}

pub fn spot(node: NodeId) -> Spot {
    Spot::on(node, "actions")
}

/// Beside the title.
pub fn tools(board: Board, node: NodeId) -> AnyView {
    let can_end = move || !board.ended() && board.node(node).is_some_and(|node| node.kind == NodeKind::Root);
    let end = move || {
        Button::round(icons::FLAG, t("End brainstorm", "结束头脑风暴")).view(move || {
            match untrack(|| confirm::working(board)) {
                0 => board.act(spot(node), Action::End),
                _ => board.confirm(Confirm::End),
            }
        })
    };
    vec![offer(board, node, Verb::Rename), offer(board, node, Verb::Discard), when(can_end, end)].into_any()
}

pub fn actions(board: Board, node: NodeId) -> AnyView {
    use Verb::*;
    let row = |verbs: &[Verb]| {
        el("div", "tiller-buttons", verbs.iter().map(|&verb| offer(board, node, verb)).collect())
    };
    let rows = vec![
        row(&[MergeAgain, Plan, Explore, Stop, Enter, Return, Reopen, Restart, Handoff]),
        row(&[Suggest, Split, Refresh]),
    ];
    let form = |name, view: fn(Board, NodeId, Spot) -> AnyView| {
        let spot = Spot::on(node, name);
        when(move || board.is_open(spot), move || view(board, node, spot))
    };
    let buttons = board.spot(spot(node), "tiller-actions", rows);
    vec![buttons, form("rename", rename), form("suggest", suggest), form("split", split)].into_any()
}

/// The verb's button, while the server would accept it.
pub fn offer(board: Board, node: NodeId, verb: Verb) -> AnyView {
    let view = move || {
        let has_worked = untrack(|| board.node(node)).is_some_and(|node| node.state != NodeState::Asleep);
        let Some((button, press)) = button(node, verb, has_worked) else { return ().into_any() };
        button.view(move || match &press {
            Press::Act(action) => board.act(spot(node), action.clone()),
            Press::Open(form) => {
                let title =
                    untrack(|| board.node(node)).filter(|_| verb == Verb::Rename).map(|node| node.title);
                board.open(Spot::on(node, form), "open", &title.unwrap_or_default());
            }
        })
    };
    when(move || board.allows(node, verb), view)
}

enum Press {
    Act(Action),
    Open(&'static str),
}

#[rustfmt::skip]
fn button(node: NodeId, verb: Verb, has_worked: bool) -> Option<(Button, Press)> {
    use Press::{Act, Open};
    Some(match verb {
        Verb::Plan => (
            Button::primary(t("Plan this", "据此制定计划"))
                .hint(t("Open a Plan-mode session from this conclusion", "根据这份结论打开 Plan 模式的会话")),
            Act(Action::Plan { node }),
        ),
        Verb::MergeAgain => (
            Button::primary(t("Merge again", "重新合并"))
                .hint(t("With the same branches and constraint", "沿用相同的分支和约束")),
            Act(Action::MergeAgain { node }),
        ),
        Verb::Explore => (
            Button::primary(if has_worked { t("Explore again", "重新探索") } else { t("Explore", "探索") }).icon(icons::PLAY)
                .hint(t("Wake it to work on its own and return a conclusion", "唤醒它，让它独立探索并返回结论")),
            Act(Action::Explore { nodes: vec![node] }),
        ),
        Verb::Stop => (Button::plain(t("Stop", "停止")).icon(icons::STOP), Act(Action::Stop { node: Some(node) })),
        Verb::Enter => (Button::plain(t("Enter conversation", "进入对话")), Act(Action::Enter { node })),
        Verb::Return => (
            Button::plain(t("Return", "返回结论")).hint(t("Ask it for its conclusion", "请它给出结论")),
            Act(Action::Return { node }),
        ),
        Verb::Reopen => (Button::plain(t("Reopen", "重新打开")), Act(Action::Reopen { node })),
        Verb::Restart => (
            Button::plain(t("Restart", "重启"))
                .hint(t("Go on in a new session, from its handoffs", "根据交接内容，在新会话中继续")),
            Act(Action::Restart { node }),
        ),
        Verb::Handoff => (
            Button::plain(t("Ask for handoff", "请求交接"))
                .hint(t("Ask its parent to write its handoff", "请上级撰写交接内容")),
            Act(Action::Handoff { node }),
        ),
        Verb::Suggest => (Button::ghost(t("Suggest directions", "建议方向")).icon(icons::BRANCH), Open("suggest")),
        Verb::Split => (Button::ghost(t("Split", "拆分")).icon(icons::PLUS), Open("split")),
        Verb::Refresh => (Button::ghost(t("Refresh state", "刷新状态")).icon(icons::REFRESH), Act(Action::Refresh { node })),
        Verb::Rename => (Button::round(icons::PENCIL, t("Rename", "重命名")), Open("rename")),
        Verb::Discard => (Button::round(icons::TRASH, t("Discard", "舍弃")), Act(Action::Discard { node })),
        Verb::Send | Verb::Correct | Verb::Merge => return None,
    })
}

fn rename(board: Board, node: NodeId, spot: Spot) -> AnyView {
    let title = t("New title", "新标题");
    Form { spot, look: Look::Panel, fields: vec![(title, title)], submit: t("Save", "保存") }
        .view(board, move |title, _| Action::Rename { node, title })
}

fn suggest(board: Board, node: NodeId, spot: Spot) -> AnyView {
    let words =
        (t("Your words", "你的原话"), t("What should they cover? (optional)", "希望涵盖什么？（可选）"));
    Form { spot, look: Look::Panel, fields: vec![words], submit: t("Suggest", "建议") }
        .view(board, move |words, _| Action::Suggest { node, words })
}

fn split(board: Board, node: NodeId, spot: Spot) -> AnyView {
    let title = (t("Title", "标题"), t("Title of the new direction", "新方向的标题"));
    let words = (
        t("Your words", "你的原话"),
        t("Your words, passed on exactly (optional)", "你的原话，将原样转达（可选）"),
    );
    Form { spot, look: Look::Panel, fields: vec![title, words], submit: t("Add direction", "添加方向") }
        .view(board, move |title, words| Action::Split { node, title, words })
}
