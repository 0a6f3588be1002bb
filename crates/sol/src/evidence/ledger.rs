//! The bounded record of changes, runs, jobs and refusals.

use serde::{Deserialize, Serialize};
use tiller_shell::checks::{self, Check, CheckKind, Signs, Via};

use super::ending::{self, Ending, Status};
use super::step::{Deed, OwnChecks, Step};
use super::{CallMeaning, CheckResult, Evidence, paths, redact, settle};

const MAX_FILES: usize = 50;
const MAX_COMMANDS: usize = 5;
const MAX_RUNS: usize = 32;
const MAX_JOBS: usize = 4;
const MAX_JOB_STEPS: usize = 6;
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

/// A background job whose end has not been read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub id: String,
    /// Each with the time it is taken to have started.
    pub steps: Vec<(Step, u32)>,
    signs: Signs,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    pub what: String,
    wish: Wish,
}

/// What a refused call was for, which decides what makes up for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Wish {
    Edit { prose: bool },
    Check(CheckKind),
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
            Deed::Check(check) => Wish::Check(check.kind),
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
        let mut meaning = CallMeaning::Neither;
        for (step, result) in steps.iter().zip(results) {
            if !ending.denied {
                self.refusals.retain(|refusal| refusal.what != step.command);
            }
            if !(ending.read_only && step.check().is_none()) {
                meaning = later(meaning, self.take(step, result, None, own));
            }
        }
        if ending.denied { self.refuse_line(&steps) } else { meaning }
    }

    /// Enters one step. `started` is given for a job's step, which began before now.
    fn take(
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
            self.refusals.retain(|refusal| match refusal.wish {
                Wish::Check(wanted) => kind != wanted,
                Wish::Other => !kind.shows_it_works(),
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

    pub(super) fn start_job(&mut self, id: &str, mut steps: Vec<Step>, own: &OwnChecks) -> CallMeaning {
        // Ids start again after a restart, and the job that had this one is gone.
        self.abandon_job(id);
        steps.retain(|step| step.deed != Deed::Nothing);
        let results = settle::results(&steps, Ending::of(Status::Running), Signs::default());
        let mut meaning = CallMeaning::Neither;
        let mut timed = Vec::new();
        for (step, result) in steps.into_iter().zip(results) {
            meaning = later(meaning, self.take(&step, result, None, own));
            if result != CheckResult::Watching {
                timed.push((step, self.clock));
            }
        }
        timed.drain(..timed.len().saturating_sub(MAX_JOB_STEPS));
        if !timed.is_empty() {
            let job = Job { id: redact::comparable(id), steps: timed, signs: Signs::default() };
            push_bounded(&mut self.jobs, job, MAX_JOBS);
        }
        meaning
    }

    pub(super) fn read_job(&mut self, id: &str, output: &str, own: &OwnChecks) -> CallMeaning {
        let Some(at) = self.jobs.iter().position(|job| job.id == id) else { return CallMeaning::Neither };
        let ending = ending::of_job(output);
        self.jobs[at].signs = self.jobs[at].signs.and(checks::read_output(output));
        if ending.status == Status::Running {
            return CallMeaning::Neither;
        }
        let job = self.jobs.remove(at);
        let (steps, times): (Vec<Step>, Vec<u32>) = job.steps.into_iter().unzip();
        let results = settle::results(&steps, ending, job.signs);
        // What came before the job's last check was over by then; what follows may have happened just now.
        let last_check =
            steps.iter().rposition(|step| own.counts_as_check(step)).unwrap_or(0);
        let mut meaning = CallMeaning::Neither;
        for (at, step) in steps.iter().enumerate() {
            if at >= last_check || own.counts_as_check(step) {
                meaning = later(meaning, self.take(step, results[at], Some(times[at]), own));
            }
        }
        if ending.denied { self.refuse_line(&steps) } else { meaning }
    }

    /// The job was stopped on purpose: its checks will have no result, and none is waited for.
    pub(super) fn abandon_job(&mut self, id: &str) {
        let Some(at) = self.jobs.iter().position(|job| job.id == id) else { return };
        let job = self.jobs.remove(at);
        for run in self.runs.iter_mut().filter(|run| run.result == CheckResult::Running) {
            if job.steps.iter().any(|(_, started)| *started == run.started) {
                run.result = CheckResult::Stopped;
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

fn later(so_far: CallMeaning, next: CallMeaning) -> CallMeaning {
    match (so_far, next) {
        (CallMeaning::FailedCheck, _) | (_, CallMeaning::Neither) => so_far,
        _ => next,
    }
}

fn push_bounded<T>(list: &mut Vec<T>, item: T, limit: usize) {
    if list.len() >= limit {
        list.remove(0);
    }
    list.push(item);
}
