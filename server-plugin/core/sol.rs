//! Sol. A session's state stays on this side, so that a step costs the same however long the log is.

use serde::Serialize;
use tiller_gate::{GateCall, GateRestriction, PersonDecision};
use tiller_sol::evidence::{CallFacts, CallStatus, DiskAnswer, DiskQuestion, SolCopyCheck};
use tiller_sol::view::SolView;
use tiller_sol::{
    SolAnswer, SolCapabilities, SolCommand, SolConfig, SolCopyCheckStep, SolEvent, SolExchange, SolFailure,
    SolHostActionOutcome, SolNotice, SolOwnRun, SolOwnRunEnd, SolPresetProblem, SolRecord, SolRoute,
    SolSession, SolStep, SolStop, SolStopStep, SolSummary, SolTuned, SolTuning, SolUsage,
};
use tiller_text::{Lang, Words};
use tiller_workspace::{CopyRun, FileChanges, Snapshot};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::boundary::{Reply, read, reply};

#[derive(Serialize, Tsify)]
pub struct SolRestrictions(Vec<GateRestriction>);

#[derive(Serialize, Tsify)]
pub struct DiskQuestions(Vec<DiskQuestion>);

#[wasm_bindgen(js_name = solGoverns)]
pub fn governs(config: Ts<SolConfig>, route: Ts<SolRoute>) -> Result<bool, JsError> {
    Ok(read(&config)?.governs(&read(&route)?))
}

#[wasm_bindgen(js_name = solIsCodeUnderTest)]
pub fn is_code_under_test(path: &str) -> bool {
    tiller_sol::is_code_under_test(path)
}

#[wasm_bindgen(js_name = solSection)]
pub fn section() -> String {
    tiller_sol::SECTION.into()
}

#[wasm_bindgen(js_name = solSectionHeading)]
pub fn section_heading() -> String {
    tiller_sol::SECTION_HEADING.into()
}

#[wasm_bindgen(js_name = solSwitchIn)]
pub fn switch_in(record: &str) -> Option<bool> {
    SolRecord::read(record)?.switch()
}

#[wasm_bindgen(js_name = solPresetId)]
pub fn preset_id() -> String {
    tiller_sol::PRESET_ID.into()
}

#[wasm_bindgen(js_name = solDecisionRecord)]
pub fn decision_record(decision: Ts<PersonDecision>) -> Result<String, JsError> {
    Ok(SolRecord::Decision { decision: read(&decision)? }.json())
}

#[wasm_bindgen(js_name = solWaitedRecord)]
pub fn waited_record(waited_ms: f64) -> Option<String> {
    SolRecord::after_wait(waited_ms).map(|record| record.json())
}

#[wasm_bindgen(js_name = solAfterReminder)]
pub fn after_reminder(step: Ts<SolStep>) -> Reply<SolStep> {
    reply(&read(&step)?.after_reminder())
}

#[wasm_bindgen(js_name = solCommandDescription)]
pub fn command_description() -> Reply<Words> {
    reply(&Words::from_fn(|lang| tiller_sol::COMMAND_DESCRIPTION.get(lang).into()))
}

#[wasm_bindgen(js_name = solPresetProblemText)]
pub fn preset_problem_text(problem: Ts<SolPresetProblem>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&problem)?.text(read(&lang)?))
}

#[wasm_bindgen(js_name = solRecordLine)]
pub fn record_line(json: &str, lang: Ts<Lang>) -> Result<Option<String>, JsError> {
    let lang = read(&lang)?;
    Ok(SolRecord::read(json).and_then(|record| record.line(lang)).map(Into::into))
}

#[derive(Serialize, Tsify)]
pub struct SolHostActionText {
    succeeded: bool,
    text: String,
}

#[wasm_bindgen(js_name = solHostActionText)]
pub fn host_action_text(outcome: Ts<SolHostActionOutcome>, lang: Ts<Lang>) -> Reply<SolHostActionText> {
    let outcome = read(&outcome)?;
    reply(&SolHostActionText { succeeded: outcome.succeeded(), text: outcome.text(read(&lang)?) })
}

#[wasm_bindgen(js_name = solOwnRunActivity)]
pub fn own_run_activity(run: Ts<SolOwnRun>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&run)?.activity(read(&lang)?))
}

#[wasm_bindgen(js_name = solOwnRunEnd)]
pub fn own_run_end(status: Option<Ts<CallStatus>>, was_stopped: bool) -> Reply<SolOwnRunEnd> {
    reply(&SolOwnRunEnd::of(status.as_ref().map(read).transpose()?, was_stopped))
}

#[wasm_bindgen(js_name = solOwnRunAccount)]
pub fn own_run_account(run: Ts<SolOwnRun>, end: Ts<SolOwnRunEnd>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&run)?.account(read(&end)?, read(&lang)?))
}

#[wasm_bindgen(js_name = solInactiveView)]
pub fn inactive_view(available: bool) -> Reply<SolView> {
    reply(&SolView::inactive(available))
}

#[wasm_bindgen]
pub struct SolState(pub(crate) SolSession);

#[wasm_bindgen]
impl SolState {
    #[wasm_bindgen(constructor)]
    pub fn new(config: Ts<SolConfig>, workspace: String, preset: Option<String>) -> Result<Self, JsError> {
        Ok(Self(SolSession::new(read(&config)?, workspace, preset.as_deref())))
    }

    pub fn configure(&mut self, config: Ts<SolConfig>) -> Result<(), JsError> {
        read(&config).map(|config| self.0.configure(config))
    }

    pub fn apply(&mut self, at: f64, event: Ts<SolEvent>) -> Result<(), JsError> {
        read(&event).map(|event| self.0.apply(at, &event))
    }

    #[wasm_bindgen(js_name = applyChild)]
    pub fn apply_child(&mut self, child: &str, at: f64, event: Ts<SolEvent>) -> Result<(), JsError> {
        read(&event).map(|event| self.0.apply_child(child, at, &event))
    }

    #[wasm_bindgen(js_name = childrenRecord)]
    pub fn children_record(&self) -> Option<String> {
        self.0.children_record().map(|record| record.json())
    }

    #[wasm_bindgen(js_name = takeQuestions)]
    pub fn take_questions(&self) -> Reply<DiskQuestions> {
        reply(&DiskQuestions(self.0.take_questions()))
    }

    pub fn learn(&mut self, question: Ts<DiskQuestion>, answer: Ts<DiskAnswer>) -> Result<(), JsError> {
        self.0.learn(read(&question)?, read(&answer)?);
        Ok(())
    }

    pub fn look(&mut self, snapshot: Ts<Snapshot>) -> Result<(), JsError> {
        read(&snapshot).map(|snapshot| self.0.look(&snapshot))
    }

    #[wasm_bindgen(js_name = hasLooked)]
    pub fn has_looked(&self) -> bool {
        self.0.has_looked()
    }

    #[wasm_bindgen(js_name = hasTask)]
    pub fn has_task(&self) -> bool {
        self.0.has_task()
    }

    pub fn summary(&self, lang: Ts<Lang>) -> Reply<SolSummary> {
        reply(&self.0.summary(read(&lang)?))
    }

    #[wasm_bindgen(js_name = trialRecord)]
    pub fn trial_record(&self) -> String {
        self.0.trial_record().json()
    }

    pub fn watches(&self, call: Ts<GateCall>, persistent_shell: bool) -> Result<bool, JsError> {
        Ok(self.0.watches(&read(&call)?, persistent_shell))
    }

    #[wasm_bindgen(js_name = firstLookRecord)]
    pub fn first_look_record(&self) -> Option<String> {
        self.0.first_look_record().map(|record| record.json())
    }

    #[wasm_bindgen(js_name = recordedSnapshot)]
    pub fn recorded_snapshot(&self) -> Option<String> {
        self.0.recorded_snapshot().map(Into::into)
    }

    #[wasm_bindgen(js_name = lookRecord)]
    pub fn look_record(
        &self,
        snapshot: Ts<Snapshot>,
        changes: Option<Ts<FileChanges>>,
        busy: bool,
    ) -> Result<Option<String>, JsError> {
        let changes = changes.as_ref().map(read).transpose()?;
        Ok(self.0.look_record(read(&snapshot)?, changes.as_ref(), busy).map(|record| record.json()))
    }

    #[wasm_bindgen(js_name = editedPaths)]
    pub fn edited_paths(&self, facts: Ts<CallFacts>) -> Result<Vec<String>, JsError> {
        Ok(self.0.edited_paths(&read(&facts)?))
    }

    #[wasm_bindgen(js_name = callRecord)]
    pub fn call_record(&mut self, facts: Ts<CallFacts>) -> Result<String, JsError> {
        Ok(self.0.call_record(read(&facts)?).json())
    }

    #[wasm_bindgen(js_name = passedRecord)]
    pub fn passed_record(&self) -> Option<String> {
        self.0.passed_record().map(|record| record.json())
    }

    /// Two snapshots, or none.
    #[wasm_bindgen(js_name = listedSpan)]
    pub fn listed_span(&self) -> Vec<String> {
        self.0.listed_span().into_iter().flat_map(|(from, to)| [from.into(), to.into()]).collect()
    }

    #[wasm_bindgen(js_name = verdictLine)]
    pub fn verdict_line(&self, lang: Ts<Lang>) -> Result<String, JsError> {
        Ok(self.0.verdict_line(read(&lang)?))
    }

    pub fn step(&self, arriving: Vec<String>, planning: bool, lang: Ts<Lang>) -> Reply<SolStep> {
        reply(&self.0.step(&arriving, planning, read(&lang)?))
    }

    #[wasm_bindgen(js_name = childStep)]
    pub fn child_step(&self, child: &str, lang: Ts<Lang>) -> Reply<SolStep> {
        reply(&self.0.child_step(child, read(&lang)?))
    }

    pub fn tune(&self, request: Ts<SolTuning>, model: Option<Ts<SolCapabilities>>) -> Reply<SolTuned> {
        reply(&self.0.tune(read(&request)?, model.as_ref().map(read).transpose()?.as_ref()))
    }

    pub fn restrictions(&self) -> Reply<SolRestrictions> {
        reply(&SolRestrictions(self.0.restrictions()))
    }

    #[wasm_bindgen(js_name = allowsRetry)]
    pub fn allows_retry(&self, child: Option<String>, failure: Ts<SolFailure>) -> Result<bool, JsError> {
        Ok(self.0.allows_retry(child.as_deref(), &read(&failure)?))
    }

    #[wasm_bindgen(js_name = mayActOnStop)]
    pub fn may_act_on_stop(&self) -> bool {
        self.0.may_act_on_stop()
    }

    #[wasm_bindgen(js_name = stopStep)]
    pub fn stop_step(&self, stop: Ts<SolStop>, lang: Ts<Lang>) -> Reply<SolStopStep> {
        reply(&self.0.stop_step(&read(&stop)?, read(&lang)?))
    }

    #[wasm_bindgen(js_name = copyCheckStep)]
    pub fn copy_check_step(
        &self,
        copy_check: Ts<SolCopyCheck>,
        runs: Vec<Ts<CopyRun>>,
        lang: Ts<Lang>,
    ) -> Reply<SolCopyCheckStep> {
        let runs = runs.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        reply(&self.0.copy_check_step(&read(&copy_check)?, &runs, read(&lang)?))
    }

    #[wasm_bindgen(js_name = setActivity)]
    pub fn set_activity(&mut self, activity: Option<String>) {
        self.0.set_activity(activity);
    }

    #[wasm_bindgen(js_name = awaitsLimit)]
    pub fn awaits_limit(&self) -> bool {
        self.0.awaits_limit()
    }

    pub fn resumption(&self, lang: Ts<Lang>) -> Result<Option<Ts<SolNotice>>, JsError> {
        self.0.resumption(read(&lang)?).as_ref().map(reply).transpose()
    }

    pub fn command(&self, command: Ts<SolCommand>) -> Reply<SolAnswer> {
        reply(&self.0.command(&read(&command)?))
    }

    pub fn view(&self, route: Ts<SolRoute>, model: Ts<SolCapabilities>, lang: Ts<Lang>) -> Reply<SolView> {
        reply(&self.0.view(&read(&route)?, &read(&model)?, read(&lang)?))
    }
}

#[wasm_bindgen(js_name = solUsage)]
pub fn sol_usage(reported: Ts<SolUsage>, exchange: Ts<SolExchange>) -> Reply<SolUsage> {
    reply(&read(&reported)?.or_estimate(read(&exchange)?))
}
