//! One file's diff, fetched when it is opened.

use leptos::prelude::*;
use leptos::task::spawn_local;
use tiller_sol::view::SolDiffRequest;
use tiller_text::say;
use tiller_workspace::{DiffHunk, DiffLine, DiffLineKind, FileDiff};

use super::feed::Feed;
use crate::app::lang;
use crate::bridge::call;
use crate::ui::kit::{el, live, text, words};

pub fn diff(feed: Feed, endpoint: &'static str, path: &str) -> AnyView {
    let answer = RwSignal::new(None::<Result<Option<FileDiff>, String>>);
    let request = SolDiffRequest { session: feed.session().unwrap_or_default(), path: path.into() };
    let fetched = call(endpoint, &request);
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
            let label = request.path.clone();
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
        DiffLineKind::Added => ("tiller-sol-good", "+ "),
        DiffLineKind::Removed => ("tiller-sol-bad", "- "),
    };
    let number = line.new.or(line.old).unwrap_or_default().to_string();
    el(
        "div",
        class,
        vec![text("span", "", &number), words(&[sign, line.text.trim_end_matches('\r')].concat())],
    )
}
