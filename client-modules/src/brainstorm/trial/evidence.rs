//! A trial's facts, and the files that it changed.

use leptos::prelude::*;
use tiller_brainstorm::wire::{self, NodeId, NodeState, NodeView};
use tiller_text::say;
use tiller_workspace::FileChange;

use crate::app::lang;
use crate::brainstorm::board::Board;
use crate::brainstorm::detail::{Subject, section};
use crate::brainstorm::status::{Status, fresh_tokens, spent};
use crate::brainstorm::sync::ask;
use crate::ui::diff::{diff, file_row, line_counts};
use crate::ui::kit::{Button, el, live, text, with_code};

fn status_hides_verdict(node: &NodeView) -> bool {
    node.problem.is_some() || node.state == NodeState::Discarded
}

/// For its card. Empty for any other node.
pub fn summary(node: &NodeView) -> String {
    let Some(trial) = &node.trial else { return String::new() };
    let (sol, tokens) = (trial.sol.as_ref(), spent(node).fresh);
    let facts = [
        sol.filter(|_| status_hides_verdict(node)).map(|sol| sol.verdict.name().into()),
        sol.and_then(|sol| Some(sol.tests.as_ref()?.result.clone())),
        sol.and_then(|sol| sol.proof.clone()),
        trial.changed(lang()),
        (tokens > 0).then(|| fresh_tokens(tokens)),
        trial.time(lang()),
        trial.model.clone(),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub fn facts(node: &NodeView) -> AnyView {
    let rows = node.trial.iter().flat_map(|trial| trial.rows(status_hides_verdict(node), lang()));
    let rows: Vec<_> = rows
        .flat_map(|(name, value)| [text("dt", "", name), el("dd", "", vec![with_code(&value)])])
        .collect();
    if rows.is_empty() { ().into_any() } else { el("dl", "tiller-evidence", rows) }
}

pub fn changed_files(subject: Subject) -> AnyView {
    let Subject { board, id, .. } = subject;
    // A memo, so that news of other trials leaves an open diff alone.
    let files = Memo::new(move |_| subject.detail(|detail| Some(detail.changed.clone())).unwrap_or_default());
    let opened = RwSignal::default();
    live(move || {
        let files = files.read();
        if files.is_empty() {
            return ().into_any();
        }
        let all = untrack(|| board.node(id)).and_then(|node| node.trial?.files).unwrap_or(0) as usize;
        let rest = match all > files.len() {
            true => say!(
                lang(),
                "/brainstorm diff {id} shows the rest.",
                "其余内容可用 /brainstorm diff {id} 查看。"
            ),
            false => String::new(),
        };
        let list = vec![file_list(board, id, &files, opened), text("p", "tiller-hint", &rest)];
        section(say!("Diff", "差异").get(lang()), list.into_any())
    })
}

/// Pressing a file opens the trial's change to it.
pub fn file_list(board: Board, id: NodeId, files: &[FileChange], opened: RwSignal<String>) -> AnyView {
    let row = |file: &FileChange| {
        let path = file.path.clone();
        let content = move || diff(&path, Box::pin(ask(wire::DIFF, board.trial_request(id, &path))));
        file_row(opened, file.path.clone(), &file.path, line_counts(file.lines).collect(), Box::new(content))
    };
    el("ul", "tiller-files", files.iter().map(row).collect())
}

/// In a direction's pane: the way to each of its trials.
pub fn links(Subject { board, id, .. }: Subject) -> AnyView {
    let trials = Memo::new(move |_| board.trials_of(id));
    let link = move |&id: &NodeId| {
        let node = Memo::new(move |_| board.node(id));
        let facts = live(move || match &*node.read() {
            Some(node) => {
                vec![Status::of(board, node).view(), text("span", "tiller-hint", &summary(node))].into_any()
            }
            None => ().into_any(),
        });
        let show =
            Button::plain(&say!(lang(), "Show trial {id}", "查看试做 {id}")).view(move || board.select(id));
        el("div", "tiller-plan-link", vec![facts, show])
    };
    live(move || trials.read().iter().map(link).collect::<Vec<_>>().into_any())
}
