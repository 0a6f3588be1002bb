//! Keeps a session's view up to date. One request is out at a time, so answers arrive in order, and
//! any number of changes during it cost one more.

use std::time::Duration;

use leptos::html::Button;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Serialize;
use tiller_sol::evidence::SolVerdict;
use tiller_sol::view::{SolView, SolViewRequest};
use tiller_text::say;

use super::SolChipProps;
use crate::app::{lang, with_status};
use crate::bridge::call;
use crate::ui::kit::{memo, watch};

/// How long a PASS may outlive an edit made outside the session, while the page is in view.
const PASS_LIFETIME: Duration = Duration::from_secs(5);

#[derive(Serialize)]
pub struct CommandLine {
    pub session: String,
    pub line: String,
}

#[derive(Clone, Copy)]
pub struct Feed {
    pub props: Signal<SolChipProps>,
    pub view: RwSignal<SolView>,
    fetching: RwSignal<bool>,
    outdated: RwSignal<bool>,
    /// Why the last request failed.
    failure: RwSignal<String>,
    /// The person has turned Sol on or off, which replaces the control that they pressed.
    switched: RwSignal<bool>,
}

impl Feed {
    pub fn follow(props: Signal<SolChipProps>) -> Self {
        let feed = Self {
            props,
            view: RwSignal::new(SolView::inactive(false)),
            fetching: RwSignal::default(),
            outdated: RwSignal::default(),
            failure: RwSignal::default(),
            switched: RwSignal::default(),
        };
        let stamp = memo(Box::new(move || props.read().stamp.clone()));
        watch(Box::new(move || {
            // A memo that is only tracked is never computed, and so never changes.
            drop(stamp.read());
            // The status arrives anew after a reconnection, and after a change of settings or language.
            with_status(|_| ());
            feed.refresh();
        }));
        feed
    }

    /// An edit in an editor logs nothing, so the view is fetched when the person comes back to the page, and
    /// now and then while it says PASS.
    pub fn watch_disk(self) {
        let on_focus = window_event_listener(leptos::ev::focus, move |_| self.refresh());
        let poll = move || {
            let passes = self.view.try_with_untracked(|view| view.verdict == Some(SolVerdict::Pass));
            if passes == Some(true) && !document().hidden() {
                self.refresh();
            }
        };
        let timer = set_interval_with_handle(poll, PASS_LIFETIME).ok();
        on_cleanup(move || {
            on_focus.remove();
            timer.inspect(IntervalHandle::clear);
        });
    }

    /// Runs a command, whose output goes to the transcript.
    pub fn run(self, line: &str) {
        let command = CommandLine { session: self.session().unwrap_or_default(), line: line.into() };
        let answer = call::<Option<String>, _>("host/command", &command);
        spawn_local(async move {
            drop(answer.await);
            self.refresh();
        });
    }

    pub fn switch(self, on: bool) {
        self.switched.set(true);
        self.run(if on { "/sol on" } else { "/sol off" });
    }

    /// Turning Sol on or off removes the focused control, so `button` takes the focus.
    pub fn catch_focus(self, button: NodeRef<Button>) {
        watch(Box::new(move || {
            let Some(button) = button.get() else { return };
            let is_lost = document().active_element().is_none_or(|active| active.tag_name() == "BODY");
            if self.switched.try_update(std::mem::take) == Some(true) && is_lost {
                drop(button.focus());
            }
        }));
    }

    pub fn refresh(self) {
        self.outdated.try_set(true);
        if self.fetching.try_get_untracked() == Some(false) {
            self.fetching.set(true);
            spawn_local(async move { _ = self.catch_up().await });
        }
    }

    /// `None` once the chip is gone.
    async fn catch_up(self) -> Option<()> {
        while self.outdated.try_update(std::mem::take)? {
            let request = SolViewRequest { session: self.session()?, lang: untrack(lang) };
            let answer = call("sol/view", &request).await;
            let shown = self.view.try_get_untracked()?;
            let (latest, failure) = match answer {
                Ok(latest) => (latest, String::new()),
                // The rest is still worth reading, but a PASS that may no longer hold is not.
                Err(why) => (SolView { verdict: None, ..shown.clone() }, why),
            };
            // Redrawing would clear the text that the person has selected.
            if latest != shown || *self.failure.read_untracked() != failure {
                self.view.set(latest);
                self.failure.set(failure);
            }
        }
        self.fetching.try_update(|fetching| *fetching = false)
    }

    pub fn session(self) -> Option<String> {
        self.props.try_with_untracked(|props| props.session.clone())
    }

    /// Sol's own, after one about the view itself if it could not be fetched. Reactive.
    pub fn warnings(self) -> Vec<String> {
        let mut warnings = self.view.read().warnings.clone();
        let failure = self.failure.read();
        if !failure.is_empty() {
            let why = failure.as_str();
            let warning = say!(
                lang(),
                "This may be out of date. DSH did not answer: {why}",
                "以下内容可能已过时。DSH 未响应：{why}"
            );
            warnings.insert(0, warning);
        }
        warnings
    }
}
