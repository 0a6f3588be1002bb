//! The selected node: where it stands, what can be done to it, its handoffs and a message box.

use leptos::prelude::*;
use tiller_brainstorm::wire::{
    BrainstormAction, HandoffKind, NodeDetail, NodeId, NodeKind, NodeState, NodeVerb, NodeView,
    SessionPresence,
};
use tiller_text::say;

use super::actions;
use super::board::{Board, Spot};
use super::form::{Form, Look};
use super::kit::{Button, el, live, redraw_on, text, when};
use super::markdown::markdown;
use super::status::{Status, spent, tokens};
use super::trial::{apply, evidence};
use crate::app::lang;

/// One node, and its handoffs once they have come.
#[derive(Clone, Copy)]
pub struct Subject {
    pub board: Board,
    pub id: NodeId,
    pub details: RwSignal<Vec<NodeDetail>>,
}

pub fn pane(board: Board) -> AnyView {
    let selected = move || board.state.read().selected;
    let content = redraw_on(
        move || selected().map(|id| id.to_string()).unwrap_or_default(),
        move || match selected() {
            Some(id) => Subject { board, id, details: board.details(vec![id], actions::spot(id)) }.view(),
            None => ().into_any(),
        },
    );
    view! {
        <div class="tiller-detail" role="region" aria-label=say!("Details", "详情").get(lang()) tabindex="-1" data-refuge="">
            {content}
        </div>
    }
    .into_any()
}

impl Subject {
    /// Redrawn only when the node changes.
    pub fn of_node(self, view: fn(Self, &NodeView) -> AnyView) -> AnyView {
        let Self { board, id, .. } = self;
        let node = Memo::new(move |_| board.node(id));
        live(move || node.read().as_ref().map_or_else(|| ().into_any(), |node| view(self, node)))
    }

    pub fn detail<T>(self, read: impl FnOnce(&NodeDetail) -> Option<T>) -> Option<T> {
        self.details.read().iter().find(|detail| detail.id == self.id).and_then(read)
    }

    pub fn state_is_later(self) -> bool {
        self.detail(|detail| Some(detail.state_is_later)).unwrap_or(false)
    }

    fn view(self) -> AnyView {
        let Self { board, id, .. } = self;
        let kind = board.node(id).map_or(NodeKind::Root, |node| node.kind);
        let title = self.of_node(|_, node| text("h2", "", &node.title));
        let origin = redraw_on(
            move || self.detail(|_| Some("come".into())).unwrap_or_default(),
            move || self.origin(kind),
        );
        let mut content = vec![
            el("div", "tiller-detail-title", vec![title, actions::tools(board, id)]),
            self.of_node(Self::facts),
            actions::actions(board, id),
            self.of_node(Self::advice),
            self.plan(),
            evidence::links(self),
        ];
        let (conclusion, state, inherited) =
            (HandoffKind::Conclusion, HandoffKind::State, HandoffKind::Inherited);
        // The reply leads while the conversation goes on, and the conclusion once it has ended.
        let returned = move || board.node(id).is_some_and(|node| node.state == NodeState::Returned);
        content.extend(match kind {
            NodeKind::Root => vec![origin, self.reply()],
            NodeKind::Brief => vec![origin, self.handoff_section(conclusion)],
            NodeKind::Trial => vec![
                self.of_node(|_, node| evidence::facts(node)),
                apply::control(board, id),
                evidence::changed_files(self),
                self.reply(),
                origin,
            ],
            NodeKind::Branch => vec![
                when(move || !returned(), move || self.reply()),
                redraw_on(
                    move || self.state_is_later().to_string(),
                    move || {
                        let order =
                            if self.state_is_later() { [state, conclusion] } else { [conclusion, state] };
                        Vec::from(order.map(|kind| self.handoff_section(kind))).into_any()
                    },
                ),
                self.earlier_corrections(),
                when(returned, move || self.reply()),
                origin,
                self.handoff_section(inherited),
            ],
        });
        // What was typed stays in sight even when it can no longer be sent.
        let message = Spot::on(id, "message");
        let writable =
            move || board.allows(id, NodeVerb::Send) || !board.draft(message, "0").get().is_empty();
        let message_box = move || {
            let placeholder = match kind {
                NodeKind::Root => say!("Message the root session", "给根会话发消息").get(lang()),
                NodeKind::Trial => say!("Message this trial", "给这次试做发消息").get(lang()),
                _ => say!("Message this direction", "给这个方向发消息").get(lang()),
            };
            let field = (say!("Message", "消息").get(lang()), placeholder);
            Form {
                spot: message,
                look: Look::Message,
                fields: vec![field],
                submit: say!("Send", "发送").get(lang()),
            }
            .view(board, move |text, _| BrainstormAction::Send { node: id, text })
        };
        vec![scroller("tiller-detail-content", content), when(writable, message_box)].into_any()
    }

    fn facts(self, node: &NodeView) -> AnyView {
        let mut facts = vec![Status::of(self.board, node).view(), text("span", "", &node.id.to_string())];
        facts.extend(
            Some(spent(node)).filter(|spent| spent.fresh > 0).map(|spent| text("span", "", &tokens(spent))),
        );
        let problem = text("p", "tiller-warning", node.problem.as_deref().unwrap_or_default());
        vec![el("div", "tiller-facts", facts), problem].into_any()
    }

    fn advice(self, node: &NodeView) -> AnyView {
        let alone = self.board.shown.read().nodes().len() == 1;
        let advice = match node.session.as_ref().map(|session| session.presence) {
            _ if node.state == NodeState::Discarded || self.board.ended() => "",
            Some(SessionPresence::Missing) => {
                say!("Its session is gone. Its handoffs remain.", "它的会话已不存在，交接内容仍在。")
                    .get(lang())
            }
            Some(SessionPresence::Archived) => say!(
                "Its session is archived: it still takes messages, but cannot be entered.",
                "它的会话已归档：仍可发消息，但无法进入。"
            )
            .get(lang()),
            _ if alone => say!(
                "No directions yet. Have the agent suggest some, or split one off yourself.",
                "还没有方向。可以请智能体建议，也可以自己拆分一个。"
            )
            .get(lang()),
            _ if node.state == NodeState::Asleep && node.pending.is_none() && node.trial.is_none() => say!(
                "It costs nothing until you explore it or send it a message.",
                "在探索它或给它发消息之前，不产生任何费用。"
            )
            .get(lang()),
            _ => "",
        };
        text("p", "tiller-hint", advice)
    }

    fn plan(self) -> AnyView {
        let Self { board, id, .. } = self;
        let plan = move || board.node(id)?.plan;
        let enterable = move || plan().is_some_and(|plan| plan.session.presence == SessionPresence::Present);
        let spot = Spot::on(id, "plan");
        let enter = move || untrack(plan).into_iter().for_each(|plan| board.enter(spot, plan.session.id));
        let view = move || {
            let status = live(move || {
                plan().map_or_else(|| ().into_any(), |plan| Status::of_plan(board, &plan).view())
            });
            let button = when(enterable, move || {
                Button::plain(say!("Enter plan conversation", "进入计划对话").get(lang())).view(enter)
            });
            let outdated = when(
                move || plan().is_some_and(|plan| plan.outdated),
                || {
                    let why = say!(
                        "The conclusion changed after this plan began. Plan this opens a new one.",
                        "这份计划开始之后，结论有了变动。“据此制定计划”会打开新的计划。"
                    )
                    .get(lang());
                    text("p", "tiller-hint", why)
                },
            );
            let link = vec![text("h3", "", say!("Plan", "计划").get(lang())), status, button];
            vec![board.spot(spot, "tiller-plan-link", link), outdated].into_any()
        };
        when(move || plan().is_some(), view)
    }

    /// The person's own words and a brief's sources, which never change.
    fn origin(self, kind: NodeKind) -> AnyView {
        let board = self.board;
        let said = self.detail(|detail| detail.words.clone()).map(|said| {
            let heading = match kind {
                NodeKind::Root => say!("Topic", "主题").get(lang()),
                NodeKind::Branch => say!("Your words at the split", "你拆分时的原话").get(lang()),
                NodeKind::Trial => say!("Your words", "你的原话").get(lang()),
                NodeKind::Brief => say!("Constraint", "约束").get(lang()),
            };
            section(heading, text("p", "tiller-said", &said))
        });
        let source = move |id| {
            let title = move || board.node(id).map(|node| node.title).unwrap_or_default();
            redraw_on(title, move || Button::plain(&title()).view(move || board.select(id)))
        };
        let sources =
            self.detail(|detail| Some(detail.sources.clone())).filter(|ids| !ids.is_empty()).map(|ids| {
                let buttons =
                    el("div", "tiller-buttons tiller-sources", ids.into_iter().map(source).collect());
                section(say!("Merged from", "合并自").get(lang()), buttons)
            });
        sources.into_iter().chain(said).collect::<Vec<_>>().into_any()
    }

    pub fn reply(self) -> AnyView {
        live(move || {
            let reply = self.detail(|detail| detail.latest_reply.as_deref().map(markdown));
            reply.map_or_else(
                || ().into_any(),
                |reply| section(say!("Latest reply", "最新回复").get(lang()), reply),
            )
        })
    }
}

pub fn section(heading: &str, body: AnyView) -> AnyView {
    el(
        "section",
        "tiller-section",
        vec![el("div", "tiller-section-head", vec![text("h3", "", heading)]), body],
    )
}

/// The keyboard can scroll it.
pub fn scroller(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class tabindex="0">{children}</div> }.into_any()
}
