//! A changed file's row, and its diff, which is fetched when the row is opened.

use std::pin::Pin;

use leptos::prelude::*;
use leptos::task::spawn_local;
use tiller_text::say;
use tiller_workspace::{DiffHunk, DiffLine, DiffLineKind, FileDiff, LineCounts};

use crate::app::lang;
use crate::ui::kit::{el, live, text, when, words};

type Fetched = Result<Option<FileDiff>, String>;

/// `opened` holds the `id` of the one row whose `content` shows.
pub fn file_row(
    opened: RwSignal<String>,
    id: String,
    path: &str,
    facts: Vec<AnyView>,
    content: Box<dyn Fn() -> AnyView + Send + Sync>,
) -> AnyView {
    let own = id.clone();
    let is_open = Memo::new(move |_| *opened.read() == own);
    let toggle = move |_| opened.set(if is_open.get_untracked() { String::new() } else { id.clone() });
    let label = vec![text("code", "", path), words(" "), facts.into_any()];
    let button = view! {
        <button type="button" class="tiller-file" aria-expanded=move || is_open.get().to_string() on:click=toggle>
            {label}
        </button>
    };
    el("li", "", vec![button.into_any(), when(move || is_open.get(), content)])
}

pub fn line_counts(lines: Option<LineCounts>) -> impl Iterator<Item = AnyView> {
    lines.into_iter().flat_map(|lines| {
        [
            text("span", "tiller-added", &format!(" +{}", lines.added)),
            text("span", "tiller-removed", &format!(" −{}", lines.removed)),
        ]
    })
}

pub fn diff(path: &str, fetched: Pin<Box<dyn Future<Output = Fetched>>>) -> AnyView {
    let (path, answer) = (path.to_owned(), RwSignal::new(None::<Fetched>));
    spawn_local(async move { _ = answer.try_set(Some(fetched.await)) });
    let note = |sentence: &str| text("p", "tiller-hint", sentence);
    live(move || match &*answer.read() {
        None => note(&say!(lang(), "Loading…", "正在加载…")),
        Some(Err(why)) => text("p", "tiller-error", why),
        Some(Ok(None)) => {
            note(&say!(lang(), "The snapshots for this diff have expired.", "此差异所需的快照已过期。"))
        }
        Some(Ok(Some(FileDiff::Hidden { why }))) => note(why.text(lang())),
        Some(Ok(Some(FileDiff::Lines { hunks, omitted }))) => {
            let lines = el("div", "", hunks.iter().flat_map(hunk).collect());
            let rest = if *omitted > 0 {
                say!("The rest is too long to show.", "其余内容过长，未显示。").get(lang())
            } else {
                ""
            };
            let label = path.clone();
            view! {
                <div class="tiller-diff" role="group" aria-label=label tabindex="0">{lines}</div>
                {note(rest)}
            }
            .into_any()
        }
    })
}

fn hunk(hunk: &DiffHunk) -> impl Iterator<Item = AnyView> {
    let heading =
        el("div", "tiller-diff-heading", vec![el("span", "", vec![words("⋯")]), words(&hunk.heading)]);
    std::iter::once(heading).chain(hunk.lines.iter().map(line))
}

fn line(line: &DiffLine) -> AnyView {
    let (class, sign) = match line.kind {
        DiffLineKind::Context => ("", "  "),
        DiffLineKind::Added => ("tiller-added", "+ "),
        DiffLineKind::Removed => ("tiller-removed", "- "),
    };
    let number = line.new.or(line.old).unwrap_or_default().to_string();
    el(
        "div",
        class,
        vec![text("span", "", &number), words(&[sign, line.text.trim_end_matches('\r')].concat())],
    )
}
