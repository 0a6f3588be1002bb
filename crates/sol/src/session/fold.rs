//! What each logged event does to the session.

use serde_json::{Value, json};
use tiller_gate::GateRuling;

use super::{Activity, SolSession, Task, Turn};
use crate::budget::{Budget, Pressure};
use crate::evidence::{CallMeaning, EvidenceVerdict, FinishedCall, is_browser_tool};
use crate::notice::Tag;
use crate::record::SolKitSnapshot;
use crate::recovery::FailureStreak;
use crate::stop::Stop;
use crate::task::{SolProfile, classify};
use crate::{SolCall, SolEvent, SolFailure, SolRecord, SolUsage, tool_error};

/// The host's code for an error that came from a plugin, Sol's own stop included, and not from a provider.
const NOT_A_REQUEST: &str = "UNKNOWN";

impl SolSession {
    /// Folds in an event of the session's own log, made at `at` milliseconds.
    pub fn apply(&mut self, at: f64, event: &SolEvent) {
        let waited = match event {
            SolEvent::Waited => true,
            SolEvent::Called(call) => call.waits_for_person(),
            _ => false,
        };
        if let SolEvent::Record { json } = event {
            return self.recall(at, json);
        }
        let took_ms = self.tick(at, !waited);
        match event {
            SolEvent::Message { text } => self.hear(text),
            SolEvent::Notice { text } => self.note(text),
            SolEvent::TurnStarted => self.start_turn(),
            SolEvent::TurnEnded { completed, failure } => self.end_turn(*completed, failure.as_ref()),
            SolEvent::Route { provider, model, tools, guided } => {
                self.guided = *guided;
                self.route = Some((provider.clone(), model.clone()));
                self.match_route();
                self.has_browser_tool = tools.iter().any(|tool| is_browser_tool(tool));
            }
            SolEvent::Window { tokens } => self.context.window = *tokens,
            SolEvent::Reply { usage, calls_tools } => self.reply(*usage, *calls_tools),
            SolEvent::StepEnded => {
                let replied = self.turn.as_mut().is_some_and(|turn| std::mem::take(&mut turn.step_replied));
                self.task.steps += u64::from(replied && self.counts);
            }
            SolEvent::Retried { failure } => self.fail(failure),
            SolEvent::Called(call) => self.call(call, took_ms),
            SolEvent::Compacted { usage } => {
                self.spend(*usage);
                self.context.tokens = 0;
                self.context.warned = Pressure::Low;
            }
            SolEvent::Plan { active } => self.planning = *active,
            SolEvent::SolKit { json } => {
                if let Some(snapshot) = SolKitSnapshot::read(json) {
                    self.chosen_mode = snapshot.chosen_mode();
                    self.advance();
                }
            }
            SolEvent::Unreadable => {
                self.own_events += 1;
                self.suspect("unreadable-call");
            }
            SolEvent::Waited | SolEvent::Record { .. } => {}
        }
    }

    /// Moves the clock on, and gives the time that has passed.
    pub(super) fn tick(&mut self, at: f64, working: bool) -> f64 {
        let passed = (at - self.clock).max(0.0);
        self.clock = self.clock.max(at);
        if working && self.counts && self.turn.is_some() {
            self.task.working_ms += passed;
        }
        passed
    }

    pub(super) fn hear(&mut self, text: &str) {
        self.own_events += 1;
        let held = self.task.read_as.filter(|_| self.task.wary);
        let previous = held.or(self.task.read_as.and(self.profile()));
        let reading = classify(text, previous);
        // Words put in while the model works steer that work.
        let steers = self.turn.is_some_and(|turn| turn.has_replied);
        if !(reading.continues || steers) {
            self.forget_task();
        }
        self.task.hear(reading, held);
        self.task.risk_confirmed |= std::mem::take(&mut self.confirms_next);
        self.failures = FailureStreak::default();
        self.advance();
    }

    fn forget_task(&mut self) {
        self.task = Task::default();
        self.failures = FailureStreak::default();
        for budget in Budget::ALL.into_iter().filter(|budget| !budget.spans_session()) {
            self.warned[budget as usize] = None;
        }
    }

    /// Work can begin without a message, on a schedule for one. Nothing is known of it, so it may write.
    pub(super) fn ensure_task(&mut self) {
        if self.task.read_as.is_none() {
            self.task.read_as = Some(SolProfile::Modify);
            self.advance();
        }
    }

    fn note(&mut self, notice: &str) {
        match Tag::read(notice) {
            Some(Tag::Check) => {
                self.task.fix_rounds += 1;
                self.task.activity = Activity::Checking;
                self.advance();
            }
            Some(Tag::Loop) => self.task.loops.note_warning(),
            Some(Tag::Limit(budget, limit)) => self.warned[budget as usize] = Some(limit),
            Some(Tag::Context(pressure)) => self.context.warned = pressure,
            None => {}
        }
    }

    fn start_turn(&mut self) {
        self.turn = Some(Turn::default());
        self.task.settled = false;
        self.task.stop.take_if(|stop| stop.lapses());
        self.advance();
    }

    fn end_turn(&mut self, completed: bool, failure: Option<&SolFailure>) {
        self.turn = None;
        self.task.settled = completed;
        // The person stopped the work, and a turn started for another purpose must not send it back.
        self.task.worked_lately &= completed || failure.is_some();
        if let Some(failure) = failure.filter(|failure| failure.code != NOT_A_REQUEST && self.counts) {
            self.own_events += 1;
            self.fail(failure);
            self.task.evidence.provider_failed(&failure.code);
            self.task.stop = Some(Stop::Request(failure.short_code()));
        } else if completed {
            let report = self.report();
            self.task.stop =
                (report.verdict == EvidenceVerdict::Blocked).then_some(Stop::Refused(report.next));
        }
        self.advance();
    }

    fn fail(&mut self, failure: &SolFailure) {
        if self.counts {
            self.failures = self.failures.with(failure);
            self.task.last_error = Some(failure.short_code());
        }
    }

    fn reply(&mut self, usage: SolUsage, calls_tools: bool) {
        self.ensure_task();
        self.turn = Some(Turn { has_replied: true, step_replied: true, concluded: !calls_tools });
        self.failures = FailureStreak::default();
        self.task.evidence.provider_recovered();
        self.spend(usage);
        // A reply without usage, such as a repaired one, says nothing of the context's size.
        if usage.total() > 0 && self.counts {
            self.last_request = usage;
            self.context.tokens = usage.total();
            self.context.warned = self.context.warned.min(self.context_limits(None).pressure(usage.total()));
        }
    }

    fn spend(&mut self, usage: SolUsage) {
        if self.counts {
            self.tokens = self.tokens.plus(usage);
        }
    }

    fn call(&mut self, call: &SolCall, took_ms: f64) {
        self.own_events += 1;
        self.ensure_task();
        let arguments = call.parsed_arguments();
        let meaning = self.weigh(call, arguments.as_ref());
        // While Sol was off, nobody watched the child.
        if call.delegates() && !call.is_error && !(self.counts && self.guided) {
            self.suspect(&call.tool);
        }
        if call.tool == "exit_plan_mode" && !call.is_error {
            self.task.allow_changes();
            self.advance();
        }
        if call.nested || !self.counts {
            return;
        }
        if let Some(fingerprint) = call.fingerprint(arguments, is_check(meaning), took_ms) {
            self.task.loops.see(fingerprint);
        }
        if meaning == CallMeaning::FailedCheck {
            self.task.last_error = Some("check-failure".into());
        } else if call.failed() {
            self.task.last_error = Some(tool_error::kind(call.code.as_deref(), &call.output).into());
        }
        self.task.tool_errors = if call.failed() { self.task.tool_errors + 1 } else { 0 };
    }

    /// Adds a call, the session's own or a child's, to the evidence.
    pub(super) fn weigh(&mut self, call: &SolCall, arguments: Option<&Value>) -> CallMeaning {
        match arguments {
            Some(arguments) => self.add_evidence(&call.tool, arguments, &call.output, call.is_error),
            None if call.is_error => CallMeaning::Neither,
            None => self.suspect(&call.tool),
        }
    }

    /// Work that could not be seen counts as a command of unknown effect, so it cannot hide behind a pass.
    pub(super) fn suspect(&mut self, name: &str) -> CallMeaning {
        self.add_evidence("bash", &json!({ "command": name, "description": "" }), "", false)
    }

    fn add_evidence(&mut self, tool: &str, arguments: &Value, result: &str, is_error: bool) -> CallMeaning {
        let call = FinishedCall { tool, arguments, result, is_error, workspace: &self.workspace };
        let meaning = self.task.evidence.record(&call, &self.config.check_commands);
        match meaning {
            CallMeaning::Change => self.took_effect(Activity::Changing),
            _ if is_check(meaning) => self.took_effect(Activity::Checking),
            _ if is_browser_tool(tool) => self.advance(),
            _ => {}
        }
        meaning
    }

    /// Draws the consequences of new evidence.
    pub(super) fn took_effect(&mut self, activity: Activity) {
        let report = self.report();
        let changed = !report.changed_files.is_empty() || !report.changing_commands.is_empty();
        // A script of unknown effect is not enough to overturn a read-only profile.
        let perhaps = !report.unknown_commands.is_empty() && !self.is_judged_read_only();
        // What was changed before a ban says nothing about leave to change now.
        let predates_ban = self.task.wrote && self.task.wary;
        if (changed || perhaps) && !predates_ban && !self.policy_in(self.task.phase).denies_changes() {
            self.task.wrote = true;
            self.task.allow_changes();
        }
        self.task.worked_lately = true;
        self.task.activity = activity;
        self.advance();
    }

    fn recall(&mut self, at: f64, json: &str) {
        let Some(record) = SolRecord::read(json) else { return };
        match record {
            SolRecord::Mode { mode } => {
                self.chosen_mode = Some(mode);
                if self.task.wary && mode.allows_changes() {
                    self.task.allow_changes();
                }
            }
            SolRecord::Ruling { ruling } => {
                self.tick(at, false);
                self.rule(ruling);
            }
            SolRecord::Reset => {
                self.own_events += 1;
                self.chosen_mode = None;
                self.confirms_next = false;
                self.forget_task();
            }
            SolRecord::Waited => _ = self.tick(at, false),
            SolRecord::Tuned { own } => self.own_tuning = own,
            SolRecord::Children(record) => self.recall_children(*record),
        }
        self.advance();
    }

    fn rule(&mut self, ruling: GateRuling) {
        match ruling {
            GateRuling::ChangesAllowed => self.task.allow_changes(),
            GateRuling::ChangesRefused => self.task.forbid_changes(),
            GateRuling::RiskConfirmed => {
                self.task.risk_confirmed = true;
                self.confirms_next = self.turn.is_none();
            }
        }
    }
}

pub(super) fn is_check(meaning: CallMeaning) -> bool {
    matches!(meaning, CallMeaning::PassedCheck | CallMeaning::FailedCheck | CallMeaning::InconclusiveCheck)
}
