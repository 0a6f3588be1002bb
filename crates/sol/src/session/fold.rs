//! What each logged event does to the session.

use tiller_gate::PersonDecision;
use tiller_intent::SolProfile;

use super::state::{SolSession, Turn};
use super::task::{ChangeBan, LastAction, Risk, RunBan, Task};
use crate::budget::{Budget, Pressure};
use crate::evidence::call::is_browser_tool;
use crate::evidence::{Effects, EvidenceNext};
use crate::loops::LoopWatch;
use crate::notice::Tag;
use crate::policy::Policy;
use crate::recovery::FailureStreak;
use crate::stop::Stop;
use crate::{SolCall, SolEvent, SolFailure, SolPhase, SolRecord, SolUsage, tool_error};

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
            return self.apply_record(at, json);
        }
        let took_ms = self.tick(at, !waited);
        match event {
            SolEvent::Message { text } => self.add_message(text),
            SolEvent::Notice { text } => self.add_notice(text),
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
            SolEvent::Discarded { usage } => self.spend(*usage),
            SolEvent::Reminded => self.task.loops.note_reminder(),
            SolEvent::StepEnded => {
                let replied = self.turn.as_mut().is_some_and(|turn| std::mem::take(&mut turn.step_replied));
                self.task.steps += u64::from(replied && self.is_governed);
            }
            SolEvent::Retried { failure } => self.fail(failure),
            SolEvent::Called(call) => self.call(call, took_ms),
            SolEvent::Compacted { usage } => {
                self.spend(*usage);
                self.context.tokens = 0;
                self.context.warned = Pressure::Low;
            }
            SolEvent::Plan { active } => self.planning = *active,
            SolEvent::MissedMessage => self.missed_message = true,
            SolEvent::MissedCall => _ = self.evidence.add_unwatched_change(&[]),
            SolEvent::Waited | SolEvent::Record { .. } => {}
        }
    }

    /// Moves the clock on, and gives the time that has passed.
    pub(super) fn tick(&mut self, at: f64, working: bool) -> f64 {
        let passed = (at - self.clock).max(0.0);
        self.clock = self.clock.max(at);
        if working && self.is_governed && self.turn.is_some() {
            self.task.working_ms += passed;
        }
        passed
    }

    pub(super) fn add_message(&mut self, text: &str) {
        let held = self.task.banned_profile();
        let previous = held.or(self.task.read_as.and(self.profile()));
        let reading = tiller_intent::read(text, previous);
        // A message sent in the middle of a turn belongs to its task.
        let steers = self.turn.is_some_and(|turn| turn.has_replied);
        let starts_task = !(reading.continues || steers);
        if starts_task {
            // A message that was queued behind a stop waits for the limit too.
            let paused = self.task.paused;
            self.forget_task();
            self.task.paused = paused;
        }
        if starts_task && !reading.profile.is_read_only() {
            self.evidence.leave_plan();
        }
        self.evidence.person_wrote(starts_task);
        self.task.add_message(reading, held);
        self.build_ban = reading.build_ban.map_or(self.build_ban, RunBan::of);
        self.test_ban = match reading.test_order.map(RunBan::of) {
            Some(RunBan::None) => RunBan::None,
            ban => self.test_ban.max(ban.unwrap_or_default()),
        };
        if std::mem::take(&mut self.confirms_next) {
            self.task.risk = Risk::Confirmed;
        }
        self.missed_message = false;
        self.failures = FailureStreak::default();
    }

    fn forget_task(&mut self) {
        self.task = Task::default();
        self.test_ban.end_task();
        self.build_ban.end_task();
        self.failures = FailureStreak::default();
        for budget in Budget::ALL.into_iter().filter(|budget| !budget.spans_session()) {
            self.warned[budget as usize] = None;
        }
    }

    /// Work can begin without a message, as on a schedule. Nothing is known of it, so it may write.
    pub(super) fn ensure_task(&mut self) {
        if self.task.read_as.is_none() {
            self.task.read_as = Some(SolProfile::Modify);
        }
    }

    fn add_notice(&mut self, notice: &str) {
        match Tag::read(notice) {
            Some(Tag::Check) => {
                self.task.fix_rounds += 1;
                self.task.has_news = false;
                self.task.last_action = LastAction::Checking;
            }
            Some(Tag::Loop) => self.task.loops.note_warning(),
            Some(Tag::Paused) => self.task.paused = true,
            Some(Tag::Resumed) => self.task.paused = false,
            Some(Tag::Restored) => self.restores.untold.clear(),
            Some(Tag::Limit(budget, limit)) => self.warned[budget as usize] = Some(limit),
            Some(Tag::Context(pressure)) => self.context.warned = pressure,
            None => {}
        }
    }

    fn start_turn(&mut self) {
        self.turn = Some(Turn::default());
        self.task.finished = false;
        self.task.stop.take_if(|stop| stop.lapses());
    }

    fn end_turn(&mut self, completed: bool, failure: Option<&SolFailure>) {
        self.turn = None;
        self.task.finished = completed;
        // The person stopped the work, and a turn started for another purpose must not send it back.
        self.task.changed_lately &= completed || failure.is_some();
        if let Some(failure) = failure.filter(|failure| failure.code != NOT_A_REQUEST && self.is_governed) {
            self.fail(failure);
            self.evidence.provider_failed(&failure.code);
            self.task.stop = Some(Stop::Request(failure.short_code()));
        } else if completed {
            let block = self.evidence.block(self.is_judged_read_only());
            self.task.stop = block.map(|block| Stop::Refused(EvidenceNext::Unblock(block)));
        }
    }

    fn fail(&mut self, failure: &SolFailure) {
        if self.is_governed {
            self.failures = self.failures.with(failure);
            self.task.last_error = Some(failure.short_code());
        }
    }

    fn reply(&mut self, usage: SolUsage, calls_tools: bool) {
        self.ensure_task();
        self.turn = Some(Turn { has_replied: true, step_replied: true, concluded: !calls_tools });
        self.failures = FailureStreak::default();
        self.task.paused = false;
        self.evidence.provider_recovered();
        self.spend(usage);
        // An estimate is too rough to warn of the context's size.
        if usage.total() > 0 && !usage.estimated && self.is_governed {
            self.last_request = usage;
            self.context.tokens = usage.total();
            self.context.warned = self.context.warned.min(self.context_limits(None).pressure(usage.total()));
        }
    }

    fn spend(&mut self, usage: SolUsage) {
        let usage = usage.cached_as(self.last_request);
        if self.is_governed {
            self.tokens = self.tokens.plus(usage);
        }
    }

    fn call(&mut self, call: &SolCall, took_ms: f64) {
        self.ensure_task();
        let arguments = call.parsed_arguments();
        let effects = self.evidence.add_logged(call, arguments.as_ref(), self.is_governed && self.guided);
        self.add_effects(effects);
        if call.tool == "exit_plan_mode" && !call.is_error {
            self.task.allow_changes();
            let plan = arguments.as_ref().and_then(|all| all["plan"].as_str()).filter(|_| self.is_governed);
            self.evidence.approve_plan(plan.unwrap_or_default());
        }
        if call.nested || !self.is_governed || call.was_stopped() {
            return;
        }
        // Polling after a real wait is no loop, and its "not yet" exit code is no tool error.
        const MOST_WAITS: u32 = 60;
        if self.task.waits < MOST_WAITS && call.waited(arguments.as_ref(), took_ms) {
            self.task.waits += 1;
            self.task.loops = LoopWatch::default();
            self.task.tool_errors = 0;
            return;
        }
        let is_check = self.evidence.is_check(call, arguments.as_ref());
        if let Some(fingerprint) = call.fingerprint(arguments, is_check) {
            self.task.loops.see(fingerprint);
        }
        if call.failed() {
            let kind = if is_check && !call.is_error {
                "check-failure"
            } else {
                tool_error::kind(call.code.as_deref(), &call.output)
            };
            self.task.last_error = Some(kind.into());
        }
        self.task.tool_errors = if call.failed() { self.task.tool_errors + 1 } else { 0 };
    }

    /// Updates the task with what new evidence showed.
    pub(super) fn add_effects(&mut self, effects: Effects) {
        if effects.changed {
            // What a check or a script leaves behind is not enough to overturn a read-only profile.
            let is_incidental = effects.ran && self.is_judged_read_only();
            let policy = Policy::derive(self.mode(), self.profile(), self.task.is_forbidden(), false);
            if policy.denies_changes() {
                self.task.broke_ban = true;
            } else if !is_incidental && !self.planning {
                self.task.wrote = true;
                self.task.allow_changes();
                self.task.visit(SolPhase::Implement);
            }
            self.task.changed_lately |= !is_incidental;
            self.task.last_action = LastAction::Changing;
        }
        if effects.checked {
            self.task.last_action = LastAction::Checking;
            if self.task.wrote || self.is_judged_read_only() {
                self.task.visit(SolPhase::Verify);
            }
        }
        if effects.failed {
            self.task.last_error = Some("check-failure".into());
            self.task.visit(SolPhase::Fix);
        }
        self.task.has_news |= effects.changed || effects.is_news;
    }

    fn apply_record(&mut self, at: f64, json: &str) {
        let Some(record) = SolRecord::read(json) else { return };
        if let Some(on) = record.switch() {
            self.switched = Some(on);
            self.match_route();
        }
        match record {
            SolRecord::Switch { .. } => {}
            SolRecord::Look { disk, by_model } => {
                let effects = self.evidence.add_look(&disk, by_model);
                self.add_effects(effects);
            }
            SolRecord::Call(call) => {
                self.ensure_task();
                let effects = self.evidence.add_call(*call, at);
                self.add_effects(effects);
            }
            SolRecord::Passed { snapshot } => {
                self.evidence.add_pass(snapshot);
                self.restores.passed_at = at;
                self.task.visit(SolPhase::Review);
            }
            SolRecord::CopyCheck { purpose, from, snapshot, finding } => {
                self.evidence.add_copy_check(purpose, from, snapshot, finding)
            }
            SolRecord::Accepted { keys } => self.evidence.accept(&keys),
            SolRecord::Mode { mode, .. } => {
                self.chosen_mode = Some(mode);
                if self.task.ban != ChangeBan::None && mode.allows_changes() {
                    self.task.allow_changes();
                }
            }
            SolRecord::Decision { decision } => {
                self.tick(at, false);
                self.take_decision(decision);
            }
            SolRecord::Reset => {
                self.chosen_mode = None;
                (self.confirms_next, self.test_ban, self.build_ban) = (false, RunBan::None, RunBan::None);
                self.evidence.forget();
                self.forget_task();
            }
            SolRecord::Restore { restore } => self.apply_restore(restore),
            SolRecord::Waited => _ = self.tick(at, false),
            SolRecord::Tuned { own, displaced } => {
                (self.own_tuning, self.displaced_effort) = (own, displaced)
            }
            SolRecord::Children { tokens, work } => {
                self.children.add_recorded(tokens);
                let effects = work.map(|work| self.evidence.add_version_1(&work.evidence));
                self.add_effects(effects.unwrap_or_default());
            }
        }
    }

    fn take_decision(&mut self, decision: PersonDecision) {
        match decision {
            PersonDecision::ChangesAllowed => self.task.allow_changes(),
            PersonDecision::ChangesRefused => self.task.ban = ChangeBan::InForce,
            PersonDecision::RiskConfirmed => {
                self.task.risk = Risk::Confirmed;
                self.confirms_next = self.turn.is_none();
            }
        }
    }
}
