//! What was typed in a field and is not saved yet. It outlives the dialog, so a refusal loses nothing.

use std::cell::RefCell;

use leptos::prelude::*;
use leptos::task::spawn_local;
use tiller_config::FeatureId;

use super::save_setting;
use crate::app::{t, with_status};
use crate::bridge::call;

#[derive(Default)]
struct State {
    draft: Option<String>,
    error: Option<String>,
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
        spawn_local(async move { _ = self.send(text).await });
    }

    /// Saves what was typed, if anything was.
    pub fn submit(self) {
        if let Some(text) = untrack(|| self.draft()) {
            self.save(Some(text));
        }
    }

    /// The field is going out of sight, so a refusal is said over the page.
    pub fn leave(self) {
        spawn_local(async move {
            let Some(text) = untrack(|| self.draft()) else {
                return self.change(&|state| state.error = None);
            };
            let Some(why) = self.send(Some(text)).await else { return };
            let (feature, key, _) = self.field();
            let line = untrack(|| {
                let label = with_status(|status| status.setting(feature, &key).map(|it| it.label.clone()));
                ["“", &label.unwrap_or_default(), t("” was not saved. ", "”未保存。"), &why].concat()
            });
            drop(call::<(), _>("host/announce", &line).await);
        });
    }

    /// Gives the refusal, if there is one.
    async fn send(self, text: Option<String>) -> Option<String> {
        let (feature, key, _) = self.field();
        let error = save_setting(feature, key, text.clone()).await.err();
        self.change(&|state| {
            state.draft.take_if(|draft| error.is_none() && text.as_ref().is_none_or(|text| text == draft));
            state.error.clone_from(&error);
        });
        error
    }
}
