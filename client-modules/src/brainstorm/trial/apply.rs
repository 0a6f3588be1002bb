//! Apply: the button, its preview, and what a conflict offers.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use tiller_brainstorm::wire::{self, BrainstormAction, NodeId, NodeVerb};
use tiller_sol::SolVerdict;
use tiller_text::say;
use tiller_workspace::{ApplyPreview, LeftFile};

use super::evidence::file_list;
use crate::app::lang;
use crate::brainstorm::board::{Board, Spot};
use crate::brainstorm::sync::ask;
use crate::ui::kit::{Button, el, live, text, watch, when};

#[derive(Clone, Copy)]
struct Apply {
    board: Board,
    node: NodeId,
    spot: Spot,
    preview: RwSignal<Option<ApplyPreview>>,
}

pub fn control(board: Board, node: NodeId) -> AnyView {
    let spot = Spot::on(node, "apply");
    let apply = Apply { board, node, spot, preview: RwSignal::default() };
    // The files have changed since the preview, so it is made again beside the refusal.
    let refusal = Memo::new(move |_| board.refusal(spot));
    watch(Box::new(move || {
        if !refusal.read().is_empty() && apply.preview.with_untracked(Option::is_some) {
            apply.fetch();
        }
    }));
    let is_next = Memo::new(move |_| {
        let trial = board.node(node).and_then(|node| node.trial);
        trial.is_some_and(|trial| {
            !trial.applied && trial.sol.is_some_and(|sol| sol.verdict == SolVerdict::Pass)
        })
    });
    let button = move || {
        let label = say!(lang(), "Apply…", "应用…");
        if is_next.get() { Button::primary(&label) } else { Button::plain(&label) }
            .hint(
                say!("Preview merging its changes into your folder", "预览把它的改动合并到你的文件夹")
                    .get(lang()),
            )
            .view(move || {
                board.change(&|state| state.refusal = None);
                apply.fetch();
            })
    };
    let undo = move || {
        Button::plain(&say!(lang(), "Undo apply", "撤销应用"))
            .view(move || board.act(spot, BrainstormAction::UndoApply))
    };
    let is_closed = move || apply.preview.read().is_none();
    let parts = vec![
        when(move || is_closed() && board.allows(node, NodeVerb::Apply), move || live(button)),
        when(move || is_closed() && board.allows(node, NodeVerb::UndoApply), undo),
        live(move || {
            apply.preview.read().as_ref().map_or_else(|| ().into_any(), |preview| apply.dialog(preview))
        }),
    ];
    board.spot(spot, "tiller-buttons tiller-apply", parts)
}

impl Apply {
    fn fetch(self) {
        let Self { board, spot, .. } = self;
        let request = board.trial_request(self.node, "");
        board.change(&|state| state.busy.push(spot));
        spawn_local(async move {
            let answer = ask(wire::PREVIEW, request).await;
            if board.is_gone() {
                return;
            }
            board.change(&|state| state.busy.retain(|busy| *busy != spot));
            match answer {
                Ok(preview) => {
                    self.preview.try_set(Some(preview));
                    board.focus(&(spot.selector() + " [role=alertdialog]"));
                }
                Err(why) => {
                    self.preview.try_set(None);
                    board.refuse(spot, why);
                }
            }
        });
    }

    fn close(self) {
        if self.preview.try_set(None).is_none() {
            self.board.focus(&(self.spot.selector() + " button"));
        }
    }

    fn button(self, label: String, action: BrainstormAction) -> AnyView {
        Button::primary(&label)
            .view(move || self.board.act_then(self.spot, action.clone(), Box::new(move || self.close())))
    }

    fn dialog(self, ApplyPreview { key, files, conflicts, left }: &ApplyPreview) -> AnyView {
        let Self { board, node, .. } = self;
        let line = |path: &str, why: &str| el("li", "", vec![text("code", "", path), text("small", "", why)]);
        let (heading, list, action) = if !conflicts.is_empty() {
            let hand_over = say!(lang(), "Hand the diff to the model", "把差异交给模型");
            (
                say!(
                    lang(),
                    "It conflicts with your folder in these files, so nothing would be changed:",
                    "它与你的文件夹在这些文件上有冲突，因此不会作任何改动："
                ),
                el("ul", "tiller-files", conflicts.iter().map(|path| line(path, "")).collect()),
                Some(self.button(hand_over, BrainstormAction::ApplyByModel { node })),
            )
        } else if key.is_some() {
            (
                say!(
                    lang(),
                    "These files in your folder would change. Your other edits are kept, and nothing is committed:",
                    "你的文件夹中这些文件将被改动。其他修改会保留，也不会提交："
                ),
                file_list(board, node, files, RwSignal::default()),
                Some(self.button(
                    say!(lang(), "Apply", "应用"),
                    BrainstormAction::Apply { node, key: key.clone() },
                )),
            )
        } else {
            (
                say!(lang(), "It has no change that your folder lacks.", "它没有你的文件夹所缺的改动。"),
                ().into_any(),
                None,
            )
        };
        let left_out =
            if left.is_empty() { String::new() } else { say!(lang(), "Left out:", "不会应用：") };
        let left = left.iter().map(|LeftFile { path, why }| line(path, why.text(lang()))).collect();
        let cancel = Button::ghost(&say!(lang(), "Cancel", "取消")).view(move || self.close());
        let parts = vec![
            text("p", "", &heading),
            list,
            text("p", "", &left_out),
            el("ul", "tiller-files", left),
            el("div", "tiller-form-buttons", std::iter::once(cancel).chain(action).collect()),
        ];
        let on_key = move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                event.stop_propagation();
                self.close();
            }
        };
        let label = say!(lang(), "Apply", "应用");
        view! { <div role="alertdialog" aria-label=label tabindex="-1" on:keydown=on_key>{parts}</div> }
            .into_any()
    }
}
