//! Rewriting a folder's files, and Sol's use of that to go back to the last PASS.

use tiller_sol::restore::{SolRestoreAsk, SolRestorePreview};
use tiller_sol::{SolAnswer, SolRestoreFacts, SolSession};
use tiller_text::Lang;
use tiller_workspace::{
    InterruptedRewrite, RewriteFacts, RewriteLayout, RewriteOutcome, RewritePlan, RewriteRequest,
    RewriteSite, Rewritten,
};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::boundary::{Reply, read, reply};
use crate::sol::SolState;

#[wasm_bindgen(js_name = workspaceRewritePlan)]
pub fn plan(facts: Ts<RewriteFacts>) -> Reply<RewritePlan> {
    reply(&read(&facts)?.plan())
}

#[wasm_bindgen(js_name = workspaceRewriteLayout)]
pub fn layout(site: Ts<RewriteSite>) -> Reply<RewriteLayout> {
    reply(&read(&site)?.layout())
}

#[wasm_bindgen(js_name = solRestoreOutcome)]
pub fn outcome(
    preview: Option<Ts<SolRestorePreview>>,
    outcome: Ts<RewriteOutcome>,
    lang: Ts<Lang>,
) -> Reply<SolAnswer> {
    let preview = preview.as_ref().map(read).transpose()?;
    reply(&SolSession::restore_outcome(preview.as_ref(), &read(&outcome)?, read(&lang)?))
}

#[wasm_bindgen(js_name = solInterruptionText)]
pub fn interruption_text(news: Ts<InterruptedRewrite>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(tiller_sol::restore::interruption_text(&read(&news)?, read(&lang)?))
}

#[wasm_bindgen]
impl SolState {
    /// Two snapshots, or none.
    #[wasm_bindgen(js_name = restoreSpan)]
    pub fn restore_span(&self) -> Vec<String> {
        self.0.restore_span().into_iter().flat_map(|(from, to)| [from.into(), to.into()]).collect()
    }

    #[wasm_bindgen(js_name = restoreRequest)]
    pub fn restore_request(&self) -> Result<Option<Ts<RewriteRequest>>, JsError> {
        self.0.restore_request().as_ref().map(reply).transpose()
    }

    #[wasm_bindgen(js_name = restorePreview)]
    pub fn restore_preview(&self, facts: Ts<SolRestoreFacts>) -> Reply<SolRestorePreview> {
        reply(&self.0.restore_preview(&read(&facts)?))
    }

    #[wasm_bindgen(js_name = restoreAnswer)]
    pub fn restore_answer(
        &self,
        ask: Ts<SolRestoreAsk>,
        facts: Ts<SolRestoreFacts>,
    ) -> Result<Option<Ts<SolAnswer>>, JsError> {
        self.0.restore_answer(&read(&ask)?, &read(&facts)?).as_ref().map(reply).transpose()
    }

    #[wasm_bindgen(js_name = restoreRecord)]
    pub fn restore_record(&self, rewrite: Ts<Rewritten>) -> Result<Option<String>, JsError> {
        Ok(self.0.restore_record(&read(&rewrite)?).map(|record| record.json()))
    }
}
