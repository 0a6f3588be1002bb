//! Calls that have no record: they ran while Sol was off, under a release that kept none, or as DSH went
//! down. Their checks are listed and their work stays open, but nothing in them can give PASS.

use serde_json::Value;
use tiller_gate::GateCall;

use super::call::{self, CallStatus, ShellLine};
use super::refusal::{Purpose, Refusal};
use super::run::{Failures, RanOn, Run};
use super::state::{Effects, Evidence};
use super::stored::EvidenceV1;
use super::{CheckResult, redact};
use crate::SolCall;
use crate::project::{kinds, paths};

/// What a call's logged arguments say.
struct Logged<'a> {
    input: Option<&'a str>,
    line: Option<ShellLine>,
    file: Option<String>,
}

impl Evidence {
    fn read_logged<'a>(&self, call: &SolCall, arguments: Option<&'a Value>) -> Logged<'a> {
        let text = |keys: &[&str]| keys.iter().find_map(|key| arguments?.get(key)?.as_str());
        let input = text(&["command", "text", "code"]);
        let line = input.filter(|_| call::is_shell(&call.tool)).map(|line| ShellLine {
            line: line.into(),
            directory: text(&["workdir"]).map(Into::into),
            persistent: false,
        });
        let file = text(&["file_path", "path"]).filter(|_| call::is_file_tool(&call.tool));
        Logged {
            input,
            line,
            file: file.map(|path| redact::path(&paths::resolve(&self.workspace, "", path))),
        }
    }

    pub fn is_check(&self, call: &SolCall, arguments: Option<&Value>) -> bool {
        let steps =
            self.read_logged(call, arguments).line.map(|line| self.steps_of(&call.tool, "", &line, ""));
        steps.iter().flatten().any(|step| self.own.counts_as_check(&step.command))
    }

    /// Folds in a call whose result the host has logged. `children_watched`: Sol was on, so the calls
    /// of a subagent that it started have their own records.
    pub fn add_logged(
        &mut self,
        call: &SolCall,
        arguments: Option<&Value>,
        children_watched: bool,
    ) -> Effects {
        let Logged { input, line, file } = self.read_logged(call, arguments);
        self.add_if_refused(call, arguments);
        if let Some(at) = self.awaited_calls.iter().position(|(id, _)| *id == call.id) {
            if let Some(((_, Some(start)), line)) = self.awaited_calls.remove(at).zip(line) {
                let widens_sandbox = arguments.is_some_and(|all| all["sandbox_permissions"].is_string());
                self.add_recipes(&line.line, &start, start.asked || call.approved || widens_sandbox);
            }
            return Effects::default();
        }
        let narrowed =
            GateCall { tool: call.tool.clone(), input: input.map(Into::into), ..GateCall::default() };
        let hides_work = call.delegates() && !children_watched;
        if tiller_gate::only_reads(&narrowed) && !hides_work {
            return Effects::default();
        }
        if call.is_error {
            // Sol records a snapshot before any call begins, so without one this call never did.
            self.missed_a_call |= call.was_cut_off() && self.base.is_some();
            return Effects::default();
        }
        match (line, file) {
            (Some(line), _) => self.add_unwatched_line(call, &line),
            (_, Some(file)) => self.add_unwatched_change(&[file]),
            // Most other tools, such as an MCP server's, change no file. If one did, the next snapshot shows it.
            _ if !hides_work && !call.delegates() && !call::is_file_tool(&call.tool) => {
                self.missed_a_call = true;
                Effects::default()
            }
            _ => self.add_unwatched_change(&[]),
        }
    }

    /// The model may have changed `files`, or if there are none, anything.
    pub fn add_unwatched_change(&mut self, files: &[String]) -> Effects {
        let at = self.tick();
        self.miss_a_change();
        self.by_model.add(files, files.is_empty(), at);
        self.model_changed(files, files.is_empty());
        Effects { changed: !files.is_empty(), ..Effects::default() }
    }

    fn add_unwatched_line(&mut self, call: &SolCall, line: &ShellLine) -> Effects {
        let steps = self.steps_of(&call.tool, "", line, &call.output);
        let status = call.logged_exit_code().map_or(CallStatus::Unknown, |code| CallStatus::Exited { code });
        let results = call::results(&steps, status, false, &call.output, true);
        let mut effects = Effects::default();
        for (step, result) in steps.into_iter().zip(results) {
            if step.may_change(&self.own) {
                self.add_unwatched_change(&[]);
            }
            if step.is_run() {
                let failures =
                    (result == CheckResult::Failed).then(|| Failures::read(&call.output, &step.shown));
                self.add_run(unseen(step.command, result, failures.unwrap_or_default()), 0.0, &mut effects);
            }
        }
        effects
    }

    /// What a version 1 record says that the session and its subagents had done by then.
    pub fn add_version_1(&mut self, evidence: &EvidenceV1) -> Effects {
        let mut effects = Effects::default();
        for is_after_change in [false, true] {
            if is_after_change && evidence.changed_at > 0 {
                effects.changed = self.add_unwatched_change(&evidence.files).changed;
            }
            for run in
                evidence.runs.iter().filter(|run| (run.started > evidence.changed_at) == is_after_change)
            {
                let directory = Some(run.step.directory.clone());
                let line = ShellLine { line: run.step.command.clone(), directory, persistent: false };
                for step in self.steps_of("bash", "", &line, "") {
                    if step.may_change(&self.own) {
                        self.add_unwatched_change(&[]);
                    }
                    self.add_run(unseen(step.command, run.result, Failures::default()), 0.0, &mut effects);
                }
            }
        }
        effects
    }

    pub fn add_if_refused(&mut self, call: &SolCall, arguments: Option<&Value>) {
        if !call.refused {
            return;
        }
        let Logged { line, file, .. } = self.read_logged(call, arguments);
        let of_file = file.map(|what| Refusal {
            purpose: if kinds::is_prose(&what) { Purpose::EditProse } else { Purpose::EditCode },
            what,
        });
        if let Some(refusal) =
            of_file.or_else(|| call::refusal_of(&self.steps_of(&call.tool, "", &line?, "")))
        {
            self.refuse(refusal);
        }
    }
}

fn unseen(command: super::command::Command, result: CheckResult, failures: Failures) -> Run {
    Run {
        command,
        result,
        ran_on: RanOn::Unseen,
        failures,
        counts: None,
        job: None,
        is_followed: false,
        began: None,
    }
}
