//! Search, and the actions on the whole tree.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use tiller_brainstorm::map::Fold;
use tiller_brainstorm::wire::{BrainstormAction, NodeId, NodeKind, NodeVerb, TreeName, TrialView};
use tiller_text::say;

use super::board::{Board, Confirm, Spot, TAB_STOP};
use super::confirm::{self, sleeping};
use super::icons;
use super::kit::{Button, el, redraw_on, text, when};
use super::status::comparable;
use super::{compare, trial};
use crate::app::lang;
use crate::ui::{Choice, Dropdown, icon};

pub fn toolbar(board: Board) -> AnyView {
    let stoppable = move || {
        let shown = board.shown.read();
        shown.nodes().iter().any(|node| node.kind != NodeKind::Root && node.actions.contains(&NodeVerb::Stop))
    };
    let stop = move || {
        let stop = move || board.act(Spot::TOOLBAR, BrainstormAction::Stop { node: None });
        Button::plain(say!("Stop all", "全部停止").get(lang())).icon(icons::STOP).view(stop)
    };
    let export = Button::round(icons::DOWNLOAD, say!("Export as Markdown", "导出为 Markdown").get(lang()));
    let browsing = move || !board.state.read().comparing;
    let finding = when(browsing, move || {
        vec![search(board), when(move || board.is_wide(), move || shape(board)), folding(board)].into_any()
    });
    let acting = vec![
        redraw_on(move || disk_use(board), move || text("span", "tiller-hint", &disk_use(board))),
        redraw_on(move || triable(board).len().to_string(), move || try_ticked(board)),
        when(move || browsing() && can_compare(board), move || compare(board)),
        redraw_on(move || sleeping(board).len().to_string(), move || explore_all(board)),
        when(stoppable, stop),
        export.view(move || board.export()),
    ];
    let tools = vec![
        when(move || browsing() && trees(board).len() > 1, move || picker(board)),
        finding,
        when(move || !browsing(), move || back(board)),
        el("div", "tiller-toolbar-actions", acting),
    ];
    vec![
        board.spot(Spot::TOOLBAR, "tiller-toolbar", tools),
        confirm::strip(board),
        trial::start::strip(board),
        when(move || board.ended() && !is_earlier(board), move || ended(board)),
        when(move || is_earlier(board), earlier),
    ]
    .into_any()
}

fn search(board: Board) -> AnyView {
    let on_key = move |event: KeyboardEvent| {
        let first = board.outline.read_untracked().first_found();
        if let (Some(first), "Enter" | "ArrowDown", false) =
            (first, event.key().as_str(), event.is_composing())
        {
            event.prevent_default();
            board.select(first);
            board.focus(TAB_STOP);
        }
    };
    let count = move || {
        let all = board.shown.read().nodes().len();
        let found = board.outline.read().rows.iter().filter(|row| row.found).count();
        if board.outline.read().searching { format!("{found} / {all}") } else { String::new() }
    };
    view! {
        <div class="tiller-search">
            {icon(icons::SEARCH)}
            <input
                type="search"
                aria-label=say!("Search directions", "搜索方向").get(lang())
                placeholder=say!("Search", "搜索").get(lang())
                prop:value=move || board.state.read().query.clone()
                on:input=move |event| board.change(&|state| state.query = event_target_value(&event))
                on:keydown=on_key
            />
            <span role="status">{redraw_on(count, move || text("span", "", &count()))}</span>
        </div>
    }
    .into_any()
}

fn shape(board: Board) -> AnyView {
    redraw_on(
        move || board.is_map().to_string(),
        move || {
            let (drawing, label, preference) = match board.is_map() {
                true => (icons::LIST, say!("Show as an outline", "显示为大纲").get(lang()), "true"),
                false => (icons::BRANCH, say!("Show as a map", "显示为导图").get(lang()), ""),
            };
            Button::round(drawing, label).view(move || {
                board.hold_focus();
                Board::prefers_outline().set(preference);
            })
        },
    )
}

fn folding(board: Board) -> AnyView {
    let nested = move || {
        board.outline.read().rows.iter().any(|row| row.depth > 1 || matches!(row.fold, Fold::Closed { .. }))
    };
    when(nested, move || {
        let unfold = move || board.change(&|state| state.folded.clear());
        vec![
            Button::round(icons::UNFOLD, say!("Unfold all", "全部展开").get(lang())).view(unfold),
            Button::round(icons::FOLD, say!("Fold all", "全部折叠").get(lang()))
                .view(move || board.fold_all()),
        ]
        .into_any()
    })
}

fn back(board: Board) -> AnyView {
    let back = move || board.change(&|state| state.comparing = false);
    Button::ghost(say!("Back to the tree", "回到树").get(lang())).icon(icons::BACK).view(back)
}

fn candidates(board: Board) -> Vec<NodeId> {
    board.shown.read().nodes().iter().filter(|node| comparable(node)).map(|node| node.id).collect()
}

fn can_compare(board: Board) -> bool {
    candidates(board).len() >= 2
}

fn trials(board: Board) -> Vec<NodeId> {
    let mut nodes = candidates(board);
    nodes.retain(|&id| board.node(id).is_some_and(|node| node.trial.is_some()));
    nodes
}

/// The ticked directions and briefs.
fn triable(board: Board) -> Vec<NodeId> {
    let (shown, state) = (board.shown.read(), board.state.read());
    let ticked = shown.nodes().iter().filter(|node| state.picked.contains(&node.id));
    ticked
        .filter(|node| node.trial.is_none() && node.actions.contains(&NodeVerb::Try))
        .map(|node| node.id)
        .collect()
}

fn try_ticked(board: Board) -> AnyView {
    match triable(board).len() {
        0 => ().into_any(),
        count => Button::plain(&counted(say!("Try in code", "用代码试做").get(lang()), count))
            .icon(icons::CODE)
            .view(move || board.offer_trials(&untrack(|| triable(board)))),
    }
}

fn disk_use(board: Board) -> String {
    let bytes = board.shown.read().nodes().iter().filter_map(|node| Some(node.trial.as_ref()?.bytes)).sum();
    let size = TrialView::size(bytes);
    if bytes == 0 { String::new() } else { say!(lang(), "Trials on disk: {size}", "试做占用 {size}") }
}

fn compare(board: Board) -> AnyView {
    /// With nothing picked, up to this many reports are simply all shown.
    const FEW: usize = 4;
    let open = move || {
        let (mut all, picked) = (untrack(|| candidates(board)), board.state.read_untracked().picked.clone());
        untrack(|| all.retain(|&id| board.ended() || board.allows(id, NodeVerb::Merge)));
        let tried = untrack(|| trials(board));
        let picked = match () {
            _ if !picked.is_empty() => picked,
            _ if tried.len() >= 2 => tried,
            _ if all.len() <= FEW => all,
            _ => picked,
        };
        if untrack(|| compare::columns(board, &picked)).len() < 2 {
            let why = say!(
                "Tick two or more directions to compare. Space ticks the selected one.",
                "请勾选至少两个方向再比较。按空格可勾选当前选中的方向。"
            )
            .get(lang());
            return board.refuse(Spot::TOOLBAR, why.into());
        }
        board.change(&|state| (state.picked, state.comparing, state.refusal) = (picked.clone(), true, None));
    };
    let picked = move || board.state.read().picked.len();
    redraw_on(
        move || picked().to_string(),
        move || {
            let label = counted(say!("Compare", "比较").get(lang()), picked());
            if picked() < 2 { Button::plain(&label) } else { Button::primary(&label) }
                .icon(icons::COLUMNS)
                .view(open)
        },
    )
}

fn counted(label: &str, count: usize) -> String {
    if count == 0 { label.into() } else { format!("{label} ({count})") }
}

fn explore_all(board: Board) -> AnyView {
    let ask = move || board.confirm(Confirm::Explore);
    match sleeping(board).len() {
        0 => ().into_any(),
        count => Button::plain(&counted(say!("Explore all", "全部探索").get(lang()), count))
            .icon(icons::PLAY)
            .view(ask),
    }
}

fn trees(board: Board) -> Vec<TreeName> {
    board.shown.read().tree.as_ref().map(|tree| tree.trees.clone()).unwrap_or_default()
}

fn shown_root(board: Board) -> Option<NodeId> {
    board.shown.read().nodes().first().map(|root| root.id)
}

fn is_earlier(board: Board) -> bool {
    trees(board).last().map(|tree| tree.root) != shown_root(board)
}

fn picker(board: Board) -> AnyView {
    let choice =
        |tree: TreeName| Choice::new(tree.root.0.to_string(), format!("{} {}", tree.root, tree.title));
    let choices = Signal::derive(move || trees(board).into_iter().rev().map(choice).collect());
    let selected =
        Signal::derive(move || shown_root(board).map(|root| root.0.to_string()).unwrap_or_default());
    let on_select = Callback::new(move |id: String| {
        // The latest is followed, so that a tree started after it is shown too.
        let latest = untrack(|| trees(board)).last().map(|tree| tree.root);
        board.change(&|state| state.tree = id.parse().ok().map(NodeId).filter(|&root| Some(root) != latest));
        board.refresh();
    });
    let label = say!("Brainstorms of this session", "此会话的头脑风暴").get(lang()).to_owned();
    el("div", "tiller-tree-picker", vec![view! { <Dropdown choices selected on_select label /> }.into_any()])
}

fn ended(board: Board) -> AnyView {
    let note = say!(
        "This brainstorm has ended. Reopen its root to go on, or start another; this one stays readable.",
        "这次头脑风暴已结束。可以重新打开根节点继续，或另起一次；这一次仍可查看。"
    )
    .get(lang());
    el("div", "tiller-strip", vec![text("p", "", note), super::start_form(board)])
}

fn earlier() -> AnyView {
    let note = say!(
        "An earlier brainstorm. It can be read, compared and exported.",
        "这是较早的一次头脑风暴，可以查看、比较和导出。"
    )
    .get(lang());
    el("div", "tiller-strip", vec![text("p", "", note)])
}
