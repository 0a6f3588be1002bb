//! The files and the tests that changed. Pressing one opens its diff.

use leptos::prelude::*;
use tiller_sol::SolPhase;
use tiller_sol::evidence::ChangedFile;
use tiller_sol::view::{SolDiffRequest, SolViewTest};
use tiller_text::say;

use super::feed::Feed;
use super::panel::section;
use crate::app::lang;
use crate::bridge::call;
use crate::ui::diff::{diff, file_row, line_counts};
use crate::ui::kit::{el, live, text, when, words};

/// More would push the budgets out of sight.
const CHANGES_AT_FIRST: usize = 5;

#[derive(Clone, Copy)]
pub struct Changes {
    feed: Feed,
    /// The endpoint that gives a row's diff.
    diffs: &'static str,
    /// The row whose diff is open. It stays so while the list changes.
    opened: RwSignal<String>,
}

impl Changes {
    pub fn new(feed: Feed) -> Self {
        Self::with_diffs(feed, "sol/diff")
    }

    pub fn with_diffs(feed: Feed, diffs: &'static str) -> Self {
        Self { feed, diffs, opened: RwSignal::default() }
    }

    pub fn tests(self) -> AnyView {
        // Memos, so that a running turn leaves the focus and an open diff alone.
        let tests = Memo::new(move |_| self.feed.view.read().changed_tests.clone());
        let row = move |SolViewTest { path, detail }: &SolViewTest| {
            self.row([path, "\n", detail].concat(), path, vec![text("small", "", detail)])
        };
        live(move || match &tests.read()[..] {
            [] => ().into_any(),
            tests => section(
                &say!(lang(), "Changed tests", "被改动的测试"),
                "",
                vec![el("ul", "", tests.iter().map(row).collect())],
            ),
        })
    }

    pub fn files(self) -> AnyView {
        let all = RwSignal::new(false);
        let changed = Memo::new(move |_| {
            let view = self.feed.view.read();
            (view.phase != SolPhase::Idle).then(|| (view.changed.clone(), view.changed_omitted as usize))
        });
        let list = move || {
            let Some((files, omitted)) = &*changed.read() else { return ().into_any() };
            let listed = files.len();
            let shown = if all.get() { listed } else { listed.min(CHANGES_AT_FIRST) };
            let (count, note) = match omitted {
                0 if listed == 0 => (say!(lang(), "None", "无"), ""),
                0 => (listed.to_string(), ""),
                _ => (
                    listed.to_string() + "+",
                    say!("More may have changed than is listed.", "可能还有更多改动未列出。").get(lang()),
                ),
            };
            let rows = el("ul", "", files[..shown].iter().map(|file| self.file(file)).collect());
            section(
                &say!(lang(), "Changed", "改动"),
                &count,
                vec![rows, text("p", "tiller-hint", if shown == listed { note } else { "" })],
            )
        };
        let toggle = move || {
            let label = move || {
                words(if all.get() {
                    say!("Show fewer", "收起").get(lang())
                } else {
                    say!("Show all", "显示全部").get(lang())
                })
            };
            view! {
                <button type="button" class="tiller-link" on:click=move |_| all.set(!all.get_untracked())>
                    {live(label)}
                </button>
            }
            .into_any()
        };
        vec![live(list), when(move || self.feed.view.read().changed.len() > CHANGES_AT_FIRST, toggle)]
            .into_any()
    }

    fn file(self, file: &ChangedFile) -> AnyView {
        let mut facts = vec![text("small", "", &file.remarks(lang()).join(" · "))];
        facts.extend(line_counts(file.lines));
        match file.kind {
            Some(_) => self.row(file.path.clone(), &file.path, facts),
            None => el(
                "li",
                "",
                vec![el("div", "tiller-file", vec![text("code", "", &file.path), facts.into_any()])],
            ),
        }
    }

    pub fn row(self, id: String, path: &str, facts: Vec<AnyView>) -> AnyView {
        let file = path.to_owned();
        let content = move || {
            let request =
                SolDiffRequest { session: self.feed.session().unwrap_or_default(), path: file.clone() };
            diff(&file, Box::pin(call(self.diffs, &request)))
        };
        file_row(self.opened, id, path, facts, Box::new(content))
    }
}
