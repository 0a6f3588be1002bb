//! What was typed in a field and is not saved yet. It outlives the dialog, so a refusal loses nothing.

use std::cell::RefCell;

use leptos::prelude::*;
use leptos::task::spawn_local;
use tiller_config::FeatureId;
use tiller_text::say;

use super::save_setting;
use crate::app::{lang, with_status};
use crate::bridge::call;

#[derive(Default)]
struct State {
    draft: Option<String>,
    error: Option<String>,
    /// The draft whose save has not been answered. Sent twice, it could land on top of a later change.
    saving: Option<String>,
    /// The field went out of sight during that save.
    is_left: bool,
}

thread_local! {
    static FIELDS: RefCell<Vec<(FeatureId, String, ArcRwSignal<State>)>> = RefCell::default();
}

/// A field's place in `FIELDS`.
#[derive(Clone, Copy)]
pub struct Edit(usize);

impl Edit {
    pub fn of(feature: FeatureId, key: &str) -> Self {
        Self(FIELDS.with_borrow_mut(|fields| {
            fields.iter().position(|field| field.0 == feature && field.1 == key).unwrap_or_else(|| {
                fields.push((feature, key.into(), ArcRwSignal::default()));
                fields.len() - 1
            })
        }))
    }

    fn field(self) -> (FeatureId, String, ArcRwSignal<State>) {
        FIELDS.with_borrow(|fields| fields[self.0].clone())
    }

    fn change(self, change: &dyn Fn(&mut State)) {
        self.field().2.update(change);
    }

    /// Reactive.
    pub fn draft(self) -> Option<String> {
        self.field().2.read().draft.clone()
    }

    /// Reactive.
    pub fn error(self) -> Option<String> {
        self.field().2.read().error.clone()
    }

    pub fn is_unsaved(self) -> bool {
        untrack(|| self.draft().is_some())
    }

    pub fn type_in(self, text: String) {
        self.change(&|state| state.draft = Some(text.clone()));
    }

    /// `None` resets the key.
    pub fn save(self, text: Option<String>) {
        self.change(&|state| (state.saving, state.is_left) = (text.clone(), false));
        spawn_local(self.send(text));
    }

    /// Saves what was typed, unless nothing was or it is being saved already.
    pub fn submit(self) {
        let unsent = |state: &State| state.draft.clone().filter(|_| state.draft != state.saving);
        if let Some(text) = self.field().2.with_untracked(unsent) {
            self.save(Some(text));
        }
    }

    /// The field is going out of sight, so a refusal is said over the page.
    pub fn leave(self) {
        spawn_local(async move {
            self.submit();
            self.change(&|state| match state.draft {
                Some(_) => state.is_left = true,
                None => state.error = None,
            });
        });
    }

    async fn send(self, text: Option<String>) {
        let (feature, key, state) = self.field();
        let error = save_setting(feature, key.clone(), text.clone()).await.err();
        let is_unseen = state.with_untracked(|state| state.is_left && state.saving == text);
        self.change(&|state| {
            state.draft.take_if(|draft| error.is_none() && text.as_ref().is_none_or(|text| text == draft));
            state.saving.take_if(|saving| text.as_ref() == Some(saving));
            state.error.clone_from(&error);
        });
        let Some(why) = error.filter(|_| is_unseen) else { return };
        let line = untrack(|| {
            let label = with_status(|status| status.setting(feature, &key).map(|it| it.label.clone()));
            let label = label.unwrap_or_default();
            say!(lang(), "“{label}” was not saved. {why}", "“{label}”未保存。{why}")
        });
        drop(call::<(), _>("host/announce", &line).await);
    }
}
