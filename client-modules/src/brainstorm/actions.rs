//! The buttons and forms that act on one node. The server says which apply.

use leptos::prelude::*;
use tiller_brainstorm::wire::{
    BrainstormAction as Action, NodeId, NodeKind, NodeState, NodeVerb as Verb, NodeView, TrialChoice,
};
use tiller_text::say;

use super::board::{Board, Confirm, Spot};
use super::form::{Form, Look};
use super::kit::{Button, el, when};
use super::{confirm, icons};
use crate::app::lang;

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
        Button::round(icons::FLAG, say!("End brainstorm", "结束头脑风暴").get(lang())).view(move || {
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
        row(&[MergeAgain, Plan, Explore, Try, Stop, Enter, Return, Reopen, Restart, Handoff]),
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
        let offered = untrack(|| board.node(node)).and_then(|node| button(&node, verb));
        let Some((button, press)) = offered else { return ().into_any() };
        button.view(move || match &press {
            Press::Act(action) => board.act(spot(node), action.clone()),
            Press::Try => board.offer_trials(&[node]),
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
    Try,
}

#[rustfmt::skip]
fn button(view: &NodeView, verb: Verb) -> Option<(Button, Press)> {
    use Press::{Act, Open};
    let (node, has_worked) = (view.id, view.state != NodeState::Asleep);
    Some(match verb {
        Verb::Plan => (
            Button::primary(say!("Plan this", "据此制定计划").get(lang()))
                .hint(say!("Open a Plan-mode session from this conclusion", "根据这份结论打开 Plan 模式的会话").get(lang())),
            Act(Action::Plan { node }),
        ),
        Verb::MergeAgain => (
            Button::primary(say!("Merge again", "重新合并").get(lang()))
                .hint(say!("With the same branches and constraint", "沿用相同的分支和约束").get(lang())),
            Act(Action::MergeAgain { node }),
        ),
        Verb::Explore => (
            Button::primary(if has_worked { say!("Explore again", "重新探索").get(lang()) } else { say!("Explore", "探索").get(lang()) }).icon(icons::PLAY)
                .hint(say!("Wake it to work on its own and return a conclusion", "唤醒它，让它独立探索并返回结论").get(lang())),
            Act(Action::Explore { nodes: vec![node] }),
        ),
        Verb::Try if view.kind == NodeKind::Trial => (
            Button::plain(say!("Go on", "继续").get(lang())).icon(icons::PLAY),
            Act(Action::Try { trials: vec![TrialChoice { node, model: None }], words: String::new() }),
        ),
        Verb::Try => (
            Button::plain(say!("Try in code", "用代码试做").get(lang())).icon(icons::CODE)
                .hint(say!("Build it in a copy of the workspace", "在工作区的副本中实现它").get(lang())),
            Press::Try,
        ),
        Verb::Stop => (Button::plain(say!("Stop", "停止").get(lang())).icon(icons::STOP), Act(Action::Stop { node: Some(node) })),
        Verb::Enter => (Button::plain(say!("Enter conversation", "进入对话").get(lang())), Act(Action::Enter { node })),
        Verb::Return => (
            Button::plain(say!("Return", "返回结论").get(lang())).hint(say!("Ask it for its conclusion", "请它给出结论").get(lang())),
            Act(Action::Return { node }),
        ),
        Verb::Reopen => (Button::plain(say!("Reopen", "重新打开").get(lang())), Act(Action::Reopen { node })),
        Verb::Restart => (
            Button::plain(say!("Restart", "重启").get(lang()))
                .hint(say!("Go on in a new session, from its handoffs", "根据交接内容，在新会话中继续").get(lang())),
            Act(Action::Restart { node }),
        ),
        Verb::Handoff => (
            Button::plain(say!("Ask for handoff", "请求交接").get(lang()))
                .hint(say!("Ask its parent to write its handoff", "请上级撰写交接内容").get(lang())),
            Act(Action::Handoff { node }),
        ),
        Verb::Suggest => (Button::ghost(say!("Suggest directions", "建议方向").get(lang())).icon(icons::BRANCH), Open("suggest")),
        Verb::Split => (Button::ghost(say!("Split", "拆分").get(lang())).icon(icons::PLUS), Open("split")),
        Verb::Refresh => (Button::ghost(say!("Refresh state", "刷新状态").get(lang())).icon(icons::REFRESH), Act(Action::Refresh { node })),
        Verb::Rename => (Button::round(icons::PENCIL, say!("Rename", "重命名").get(lang())), Open("rename")),
        Verb::Discard => (Button::round(icons::TRASH, say!("Discard", "舍弃").get(lang())), Act(Action::Discard { node })),
        Verb::Send | Verb::Correct | Verb::Merge | Verb::Diff | Verb::Apply | Verb::UndoApply => return None,
    })
}

fn rename(board: Board, node: NodeId, spot: Spot) -> AnyView {
    let title = say!("New title", "新标题").get(lang());
    Form { spot, look: Look::Panel, fields: vec![(title, title)], submit: say!("Save", "保存").get(lang()) }
        .view(board, move |title, _| Action::Rename { node, title })
}

fn suggest(board: Board, node: NodeId, spot: Spot) -> AnyView {
    let words = (
        say!("Your words", "你的原话").get(lang()),
        say!("What should they cover? (optional)", "希望涵盖什么？（可选）").get(lang()),
    );
    Form { spot, look: Look::Panel, fields: vec![words], submit: say!("Suggest", "建议").get(lang()) }
        .view(board, move |words, _| Action::Suggest { node, words })
}

fn split(board: Board, node: NodeId, spot: Spot) -> AnyView {
    let title =
        (say!("Title", "标题").get(lang()), say!("Title of the new direction", "新方向的标题").get(lang()));
    let words = (
        say!("Your words", "你的原话").get(lang()),
        say!("Your words, passed on exactly (optional)", "你的原话，将原样转达（可选）").get(lang()),
    );
    Form {
        spot,
        look: Look::Panel,
        fields: vec![title, words],
        submit: say!("Add direction", "添加方向").get(lang()),
    }
    .view(board, move |title, words| Action::Split { node, title, words })
}
