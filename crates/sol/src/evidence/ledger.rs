//! The bounded record of changes, runs and refusals.

use serde::{Deserialize, Serialize};
use tiller_shell::checks::{self, Check, CheckKind, Signs, Via};

use super::ending::Ending;
use super::step::{Deed, OwnChecks, Step};
use super::{CallMeaning, CheckResult, Evidence, paths, settle};

const MAX_FILES: usize = 50;
const MAX_COMMANDS: usize = 5;
const MAX_RUNS: usize = 32;
const MAX_REFUSALS: usize = 4;

/// The latest run of a check, or of a script that the person may name as one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub step: Step,
    pub result: CheckResult,
    pub started: u32,
    /// Later than `started` only for a background job.
    pub ended: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    pub what: String,
    wish: Wish,
}

/// What a refused call was for, which decides what makes up for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Wish {
    Edit { prose: bool },
    Check(Check),
    Other,
}

impl Evidence {
    pub(super) fn tick(&mut self) -> u32 {
        self.clock = self.clock.saturating_add(1);
        self.clock
    }

    /// `files` changed; if none is known, `command` is listed in their place.
    pub(super) fn change(&mut self, files: &[String], command: &str) {
        self.changed_at = self.tick();
        let prose = !files.is_empty() && files.iter().all(|file| paths::is_prose(file));
        if !prose {
            self.code_changed_at = self.changed_at;
        }
        // The work went on another way, though a note about it does not stand in for code.
        self.refusals.retain(|refusal| match refusal.wish {
            Wish::Edit { prose: wanted_prose } => prose && !wanted_prose,
            Wish::Check(_) => true,
            Wish::Other => prose,
        });
        if files.is_empty() {
            self.list_command(command);
        }
        for file in files {
            if self.files.contains(file) {
                continue;
            }
            if self.files.len() < MAX_FILES {
                self.files.push(file.clone());
            } else {
                self.more_files = true;
            }
        }
    }

    fn list_command(&mut self, command: &str) {
        self.commands.retain(|listed| listed != command);
        push_bounded(&mut self.commands, command.to_owned(), MAX_COMMANDS);
    }

    pub(super) fn refuse(&mut self, what: String, wish: Wish) -> CallMeaning {
        self.refusals.retain(|refusal| refusal.what != what);
        push_bounded(&mut self.refusals, Refusal { what, wish }, MAX_REFUSALS);
        CallMeaning::Refused
    }

    pub(super) fn refuse_line(&mut self, steps: &[Step]) -> CallMeaning {
        let weight = |step: &&Step| match &step.deed {
            Deed::Check(check) => 2 + u8::from(check.kind.runs_tests()),
            Deed::Nothing => 0,
            _ => 1,
        };
        let Some(step) = steps.iter().rev().max_by_key(weight) else { return CallMeaning::Refused };
        let wish = match &step.deed {
            Deed::Check(check) => Wish::Check(check.clone()),
            Deed::Change { files, edits: true } => {
                Wish::Edit { prose: files.iter().any(|f| paths::is_prose(f)) }
            }
            _ => Wish::Other,
        };
        self.refuse(step.command.clone(), wish)
    }

    pub(super) fn finish_line(
        &mut self,
        mut steps: Vec<Step>,
        ending: Ending,
        output: &str,
        own: &OwnChecks,
    ) -> CallMeaning {
        let wanted = steps.iter().any(|step| matches!(step.deed, Deed::Check(_) | Deed::Unknown));
        let signs = if wanted { checks::read_output(output) } else { Signs::default() };
        settle::drop_unreached(&mut steps, ending, signs);
        let results = settle::results(&steps, ending, signs);
        for (step, result) in steps.iter_mut().zip(&results) {
            step.showed_tests = signs.tests_ran;
            if let Deed::Check(check) = &mut step.deed
                && signs.tests_failed
                && *result == CheckResult::Failed
            {
                check.disregard_coverage();
            }
        }
        let mut meaning = CallMeaning::Neither;
        for (step, result) in steps.iter().zip(results) {
            if !ending.denied {
                self.refusals.retain(|refusal| refusal.what != step.command);
            }
            // A workspace sandbox denies exactly the writes outside the workspace.
            let outside = matches!(&step.deed, Deed::Change { files, .. } if !files.is_empty() && files.iter().all(|file| paths::is_absolute(file)));
            if step.check().is_some() || !(ending.read_only || (ending.denied && outside)) {
                meaning = later(meaning, self.take(step, result, None, own));
            }
        }
        if ending.denied { self.refuse_line(&steps) } else { meaning }
    }

    /// Enters one step. `started` is given for a job's step, which began before now.
    pub(super) fn take(
        &mut self,
        step: &Step,
        result: CheckResult,
        started: Option<u32>,
        own: &OwnChecks,
    ) -> CallMeaning {
        match &step.deed {
            Deed::Nothing => return CallMeaning::Neither,
            Deed::Aside => {
                self.list_command(&step.command);
                return CallMeaning::Neither;
            }
            Deed::Change { files, .. } => {
                self.change(files, &step.command);
                return CallMeaning::Change;
            }
            Deed::Check(_) | Deed::Unknown => {}
        }
        let ended = self.tick();
        self.add_run(Run { step: step.clone(), result, started: started.unwrap_or(ended), ended }, own);
        match result {
            _ if !own.counts_as_check(step) => CallMeaning::Change,
            CheckResult::Passed => CallMeaning::PassedCheck,
            CheckResult::Unproven if own.names(step) => CallMeaning::PassedCheck,
            CheckResult::Failed => CallMeaning::FailedCheck,
            _ => CallMeaning::InconclusiveCheck,
        }
    }

    fn add_run(&mut self, run: Run, own: &OwnChecks) {
        let kind =
            run.step.check().map(|check| check.kind).or(own.names(&run.step).then_some(CheckKind::Test));
        if let (Some(kind), CheckResult::Passed | CheckResult::Failed) = (kind, run.result) {
            self.refusals.retain(|refusal| match &refusal.wish {
                Wish::Check(wanted) => !run.step.check().map_or(kind == wanted.kind, |check| {
                    // Another runner will do, but not a part of the suite or another suite.
                    check.covers(wanted)
                        || (kind == wanted.kind && check.scope.is_whole() && wanted.scope.extras.is_empty())
                }),
                Wish::Other => !(kind.shows_it_works() && run.result == CheckResult::Passed),
                Wish::Edit { .. } => true,
            });
        }
        let whole = |check: &Check| check.kind.runs_tests() && check.scope.is_whole();
        if run.result == CheckResult::Passed
            && run.started > self.forgotten_failure_at
            && run.step.check().is_some_and(whole)
        {
            self.forgotten_failure_at = 0;
        }
        self.runs.retain(|earlier| earlier.started > run.started || !run.supersedes(earlier));
        if let (Some(pass), CheckResult::Passed) = (run.step.check(), run.result) {
            for earlier in self.runs.iter_mut().filter(|earlier| earlier.started < run.started) {
                if let Deed::Check(check) = &mut earlier.step.deed
                    && earlier.result.holds_back()
                {
                    check.leave_out(pass);
                }
            }
        }
        self.runs.push(run);
        if self.runs.len() > MAX_RUNS {
            let is_check = |run: &Run| own.counts_as_check(&run.step);
            // The oldest of those that matter least; never the newest.
            let weight = |run: &Run| u8::from(is_check(run) && run.result.holds_back());
            let at = (0..MAX_RUNS).min_by_key(|at| weight(&self.runs[*at])).unwrap_or(0);
            let dropped = self.runs.remove(at);
            if !is_check(&dropped) {
                self.forgotten_script_at = self.forgotten_script_at.max(dropped.ended);
            } else if dropped.result.holds_back() {
                self.forgotten_failure_at = self.clock;
            }
        }
    }
}

impl Run {
    /// Whether `earlier` has nothing left to say.
    fn supersedes(&self, earlier: &Run) -> bool {
        let same = self.step.is_same(&earlier.step);
        let passed = self.result == CheckResult::Passed;
        if same {
            let decided = passed || matches!(self.result, CheckResult::Failed | CheckResult::Unproven);
            return decided || earlier.result == self.result || (earlier.started == self.started);
        }
        match (self.step.check(), earlier.step.check()) {
            (Some(check), Some(old)) if passed => {
                let never_began =
                    matches!(earlier.result, CheckResult::NotStarted | CheckResult::NoSuchScript);
                // Where a script said what it ran, that decides against a runner called directly.
                let covers = match (&self.step.stands_for, &earlier.step.stands_for) {
                    (Some(inner), _) if old.via != Via::Script => inner.covers(old),
                    (_, Some(inner)) if check.via != Via::Script => check.covers(inner),
                    _ => check.covers(old),
                };
                // A pass of another kind stays listed beside this one.
                let listed = earlier.result == CheckResult::Passed && old.kind != check.kind;
                (!listed && covers) || (never_began && old.kind == check.kind)
            }
            // The same script with fewer arguments is taken to do more.
            (None, None) => passed && self.step.is_start_of(&earlier.step),
            _ => false,
        }
    }
}

pub fn later(so_far: CallMeaning, next: CallMeaning) -> CallMeaning {
    match (so_far, next) {
        (CallMeaning::FailedCheck, _) | (_, CallMeaning::Neither) => so_far,
        _ => next,
    }
}

pub fn push_bounded<T>(list: &mut Vec<T>, item: T, limit: usize) {
    if list.len() >= limit {
        list.remove(0);
    }
    list.push(item);
}
