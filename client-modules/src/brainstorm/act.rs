//! Sends what the person asks for, and shows how it went.

use leptos::prelude::*;
use leptos::task::spawn_local;
use tiller_brainstorm::wire::{
    self, ActOutcome, ActRequest, BrainstormAction, NodeId, TreeExport, TreeRequest,
};

use super::board::{Awaited, Board, Spot};
use super::kit::{redraw_on, text};
use super::sync::ask;
use crate::bridge;

impl Board {
    pub fn act(self, spot: Spot, action: BrainstormAction) {
        self.act_then(spot, action, Box::new(|| ()));
    }

    /// `accepted` runs even if the view has gone by then.
    pub fn act_then(self, spot: Spot, action: BrainstormAction, accepted: Box<dyn FnOnce()>) {
        if self.state.read_untracked().busy.contains(&spot) {
            return;
        }
        self.change(&|state| {
            state.busy.push(spot);
            state.refusal = None;
        });
        let enters = matches!(action, BrainstormAction::Enter { .. });

        let newest =
            self.shown.read_untracked().nodes().iter().map(|node| node.id).max().unwrap_or(NodeId(0));
        let converged = match action {
            BrainstormAction::Merge { .. } | BrainstormAction::MergeAgain { .. } => {
                Some(Awaited::BriefAfter(newest))
            }
            BrainstormAction::Plan { node } => Some(Awaited::Node(node)),
            _ => None,
        };
        let clears_ticks = matches!(action, BrainstormAction::Merge { .. } | BrainstormAction::Try { .. });
        let TreeRequest { session, lang, tree } = self.request();
        let request = ActRequest { session, lang, tree, action };
        spawn_local(async move {
            let outcome = ask::<ActOutcome>(wire::ACT, request).await;
            if outcome.is_ok() {
                self.hold_focus();
                accepted();
            }
            if self.is_gone() {
                return;
            }
            self.change(&|state| state.busy.retain(|busy| *busy != spot));
            match outcome {
                Ok(ActOutcome { session: Some(session), .. }) if enters => self.enter(spot, session),
                Ok(outcome) => self.change(&|state| {
                    match outcome.troubled {
                        true => state.refusal = Some((Spot::TOOLBAR, outcome.message.clone())),
                        false => state.toast = (state.toast.0 + 1, outcome.message.clone()),
                    }
                    state.confirming = None;
                    // The server keeps the branches and the constraint of a merge that fails.
                    state.picked.retain(|_| !clears_ticks);
                    state.comparing &= converged.is_none() && !clears_ticks;
                    state.awaited = converged.or(outcome.node.map(Awaited::Node)).or(state.awaited);
                }),
                Err(why) => self.refuse(spot, why),
            }
            self.refresh();
        });
    }

    /// The only way that the view leaves the current session.
    pub fn enter(self, spot: Spot, session: String) {
        let opened = bridge::call::<(), _>("host/open-session", &session);
        spawn_local(async move {
            if let Err(why) = opened.await {
                self.refuse(spot, why);
            }
        });
    }

    pub fn export(self) {
        let request = self.request();
        spawn_local(async move {
            let saved = match ask::<TreeExport>(wire::EXPORT, request).await {
                Ok(export) => bridge::call::<(), _>("host/download", &export).await,
                Err(why) => Err(why),
            };
            if let Err(why) = saved {
                self.refuse(Spot::TOOLBAR, why);
            }
        });
    }

    /// Shows it where the person acted, or under the toolbar if they have moved on.
    pub fn refuse(self, spot: Spot, why: String) {
        if self.is_gone() {
            return;
        }
        let spot = if self.find(&spot.selector()).is_some() { spot } else { Spot::TOOLBAR };
        self.change(&|state| state.refusal = Some((spot, why.clone())));
    }

    pub fn refusal(self, spot: Spot) -> String {
        let state = self.state.read();
        state.refusal.iter().find(|(at, _)| *at == spot).map(|(_, why)| why.clone()).unwrap_or_default()
    }

    /// Holds a spot's controls, with its refusal under them.
    pub fn spot(self, spot: Spot, class: &'static str, children: Vec<AnyView>) -> AnyView {
        let busy = move || self.state.read().busy.contains(&spot).to_string();
        let refusal =
            redraw_on(move || self.refusal(spot), move || text("p", "tiller-error", &self.refusal(spot)));
        view! {
            <div class=class data-spot=spot.key() data-busy=busy>
                {children}
                <div class="tiller-refusal" role="alert">{refusal}</div>
            </div>
        }
        .into_any()
    }
}
