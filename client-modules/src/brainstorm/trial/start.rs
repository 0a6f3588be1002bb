//! The strip in which the person picks a model for each trial, and adds their words.

use leptos::prelude::*;
use leptos::task::spawn_local;
use tiller_brainstorm::wire::{self, BrainstormAction, MemberModel, NodeId, TrialChoice};
use tiller_text::say;

use crate::app::lang;
use crate::brainstorm::board::{Board, Spot};
use crate::brainstorm::form::{Form, Look};
use crate::brainstorm::icons;
use crate::bridge;
use crate::ui::kit::{Button, el, redraw_on, text, when};
use crate::ui::{Choice, Dropdown};

const SPOT: Spot = Spot::whole("try");

impl Board {
    pub fn offer_trials(self, nodes: &[NodeId]) {
        let choices: Vec<_> = nodes.iter().map(|&node| TrialChoice { node, model: None }).collect();
        self.change(&|state| state.trying = choices.clone());
        self.open(SPOT, "open", "");
    }
}

pub fn strip(board: Board) -> AnyView {
    when(move || board.is_open(SPOT) && !board.state.read().trying.is_empty(), move || form(board))
}

fn form(board: Board) -> AnyView {
    let models = RwSignal::new(Vec::new());
    let offered = bridge::call::<Vec<MemberModel>, _>(wire::MODELS, &board.request());
    spawn_local(async move { _ = models.try_set(offered.await.unwrap_or_default()) });
    let nodes = move || board.state.read().trying.iter().map(|choice| choice.node).collect::<Vec<_>>();
    let rows = redraw_on(
        move || format!("{:?}", nodes()),
        move || {
            el("ul", "", nodes().into_iter().enumerate().map(|(at, id)| row(board, at, id, models)).collect())
        },
    );
    let about = say!(
        lang(),
        "Each is built in a copy of the workspace, and spends tokens until it finishes. Your folder stays as it is.",
        "每个方向都在一份工作区副本中实现，并消耗 token 直到完成。你的文件夹保持不变。"
    );
    let words = (
        say!("Your words", "你的原话").get(lang()),
        say!("Your words, passed on exactly (optional)", "你的原话，将原样转达（可选）").get(lang()),
    );
    let submit = say!("Start trying", "开始试做").get(lang());
    let form =
        Form { spot: SPOT, look: Look::Panel, fields: vec![words], submit }.view(board, move |words, _| {
            BrainstormAction::Try { trials: board.state.read_untracked().trying.clone(), words }
        });
    el("div", "tiller-strip tiller-trying", vec![text("p", "", &about), rows, form])
}

fn row(board: Board, at: usize, id: NodeId, models: RwSignal<Vec<MemberModel>>) -> AnyView {
    let title = board.node(id).map(|node| node.title).unwrap_or_default();
    let key = |it: &MemberModel| [&it.provider, "/", &it.model].concat();
    let choices = Signal::derive(move || {
        let choice =
            |it: &MemberModel| Choice { detail: it.provider.clone(), ..Choice::new(key(it), &it.model) };
        let same = Choice::new("", say!(lang(), "Same model", "沿用模型"));
        std::iter::once(same).chain(models.read().iter().map(choice)).collect()
    });
    let selected = Signal::derive(move || {
        board
            .state
            .read()
            .trying
            .get(at)
            .and_then(|choice| choice.model.as_ref())
            .map(key)
            .unwrap_or_default()
    });
    let on_select = Callback::new(move |picked: String| {
        let model = models.read_untracked().iter().find(|it| key(it) == picked).cloned();
        board.change(&|state| state.trying[at].model = model.clone());
    });
    let label = say!(lang(), "Model for {title}", "{title} 所用的模型");
    let again = Button::round(
        icons::PLUS,
        &say!(lang(), "Also try {title} on another model", "再用另一个模型试做 {title}"),
    )
    .view(move || {
        board.change(&|state| state.trying.insert(at + 1, TrialChoice { node: id, model: None }));
        board.focus(&format!(".tiller-trying li:nth-child({}) button", at + 2));
    });
    let leave_out =
        Button::round(icons::CROSS, &say!(lang(), "Leave out {title}", "不试做 {title}")).view(move || {
            board.change(&|state| _ = state.trying.remove(at));
            board.focus(".tiller-trying textarea");
        });
    let picker = view! { <Dropdown choices selected on_select label /> }.into_any();
    el("li", "", vec![text("span", "", &title), picker, again, leave_out])
}
