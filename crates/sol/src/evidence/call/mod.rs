//! Turns what was seen of one tool call into its record.

mod facts;
mod harmless;
mod job;
mod jobs;
mod line;
mod products;
mod recipes;
mod results;
mod script;

use std::collections::BTreeSet;

pub use facts::{CallConfinement, CallFacts, CallStatus, OutputCut, ShellLine, WrittenFile};
pub(super) use job::Job;
pub(super) use results::results;
use tiller_gate::GateCall;
use tiller_shell::ShellDialect;
use tiller_workspace::{FileChanges, Snapshot};

use self::line::{Shell, Step};
use self::products::Writer;
use super::CheckResult;
use super::disk::id_of;
use super::refusal::{Purpose, Refusal};
use super::run::{Failures, RanOn, Run};
use super::state::Evidence;
use super::stored::{CallStart, DiskChange, OutsideWrite, PlannedRun, StoredCall};
use crate::project::{among, kinds, paths, words};

/// A line keeps all its checks, and its last scripts up to this many runs.
const MAX_RUNS_OF_LINE: usize = 16;

pub fn is_shell(tool: &str) -> bool {
    among("bash pwsh terminal_send", tool)
}

pub fn is_file_tool(tool: &str) -> bool {
    among("write edit str_replace_editor apply_patch", tool)
}

/// Whether a tool of this name drives a browser.
pub fn is_browser_tool(name: &str) -> bool {
    mentions(name, "browser playwright puppeteer chrome chromium selenium webdriver")
}

fn mentions(name: &str, wanted: &str) -> bool {
    name.split(|c: char| !c.is_ascii_alphanumeric()).any(|part| among(wanted, &part.to_ascii_lowercase()))
}

fn dialect_of(tool: &str) -> ShellDialect {
    if tool == "pwsh" { ShellDialect::PowerShell } else { ShellDialect::Bash }
}

/// A line is refused for the sake of its most important command.
pub(super) fn refusal_of(steps: &[Step]) -> Option<Refusal> {
    let weight = |step: &&Step| {
        (step.command.runs_tests(), step.command.check.is_some(), step.is_change, step.does_anything)
    };
    let step = steps.iter().rev().max_by_key(weight)?;
    let purpose = match &step.command.check {
        Some(check) => Purpose::Check(check.clone()),
        None if step.edits => Purpose::EditCode,
        None => Purpose::Other,
    };
    Some(Refusal { what: step.command.text.clone(), purpose })
}

impl Evidence {
    /// Whether the call needs a snapshot on either side, and a record.
    pub fn watches(&self, call: &GateCall, persistent: bool) -> bool {
        let line = call.input.as_deref().filter(|_| is_shell(&call.tool)).unwrap_or_default();
        let is_named_check = || {
            let line = ShellLine { line: line.into(), directory: None, persistent };
            self.steps_of(&call.tool, "", &line, "").iter().any(|step| self.own.names(&step.command))
        };
        !tiller_gate::only_reads(call)
            || (call.tool == "job_output" && !self.live.jobs.is_empty())
            || (persistent && words(line).any(|word| among("cd pushd popd", word)))
            || is_named_check()
            || self.planned_as(line).is_some()
    }

    pub(super) fn steps_of(&self, tool: &str, agent: &str, line: &ShellLine, output: &str) -> Vec<Step> {
        self.shell(tool, agent, line).steps(&line.line, output)
    }

    fn shell<'a>(&'a self, tool: &str, agent: &str, line: &'a ShellLine) -> Shell<'a> {
        let current = self.live.shell_directories.get(agent).filter(|_| line.persistent);
        let directory = current.or(line.directory.as_ref()).map_or("", String::as_str);
        Shell { dialect: dialect_of(tool), workspace: &self.workspace, directory, own: &self.own }
    }

    /// The files as they are now, with no record made. Sol's first snapshot is where the work begins.
    pub fn look(&mut self, snapshot: &Snapshot) {
        self.disk.move_to(snapshot);
        if self.base.is_none() && id_of(snapshot).is_some() {
            self.live.first.get_or_insert_with(|| snapshot.clone());
        }
    }

    pub fn has_looked(&self) -> bool {
        self.disk.now().is_some()
    }

    /// The first snapshot, if that is still to be recorded.
    pub fn first_look(&self) -> Option<DiskChange> {
        self.live.first.clone().filter(|_| self.base.is_none()).map(DiskChange::nothing)
    }

    pub fn recorded_snapshot(&self) -> Option<&str> {
        self.recorded.as_ref().and_then(id_of)
    }

    /// What happened since the recorded snapshot, and whether it is the model's doing. `busy`: another of its
    /// calls is under way.
    pub fn look_between_calls(
        &self,
        snapshot: Snapshot,
        changes: Option<&FileChanges>,
        busy: bool,
    ) -> Option<(DiskChange, bool)> {
        match (id_of(&snapshot), self.recorded_snapshot()) {
            (None, _) => None,
            (Some(_), None) => Some((DiskChange::nothing(snapshot), false)),
            (Some(now), Some(last)) if now == last && !self.missed_a_call => None,
            _ => {
                let writer = if self.live.jobs.iter().any(|job| job.has_check(&self.own)) {
                    Writer::Job
                } else {
                    Writer::Other
                };
                Some((self.sort_changes(snapshot, changes, writer), busy || self.model_is_at_work()))
            }
        }
    }

    /// Whether what changes between calls may be the model's doing.
    pub(super) fn model_is_at_work(&self) -> bool {
        self.missed_a_call || self.has_changing_job()
    }

    /// A name in each other folder in which the line edits a file. Snapshots may not look there.
    pub fn edited_paths(&self, facts: &CallFacts) -> Vec<String> {
        let has_run = facts.status != CallStatus::NotRun && !facts.refused && !facts.is_confined();
        let Some(line) = facts.shell.as_ref().filter(|_| has_run) else { return Vec::new() };
        // A check at such a place is not known to be about that folder, so nothing could clear the edit.
        let is_unclear = |folder: &str| {
            folder.is_empty()
                || folder.starts_with(['~', '$'])
                || folder.starts_with(super::redact::HIDDEN)
                || paths::holds(folder, &self.workspace)
        };
        let steps = self.steps_of(&facts.tool, &facts.agent, line, "");
        // From the top of the workspace, most such edits make scratch files.
        let elsewhere = steps.iter().filter(|step| !is_unclear(&step.command.directory));
        let folders = elsewhere.flat_map(|step| &step.edited_folders);
        let folders: BTreeSet<_> = folders.filter(|folder| !is_unclear(folder)).collect();
        folders.into_iter().take(MAX_RUNS_OF_LINE).map(|folder| format!("{folder}/*")).collect()
    }

    pub fn observe(&mut self, facts: &CallFacts) -> StoredCall {
        let mut record = StoredCall { id: facts.id.clone(), ..StoredCall::default() };
        let mut steps = match &facts.shell {
            Some(line) => self.steps_of(&facts.tool, &facts.agent, line, &facts.output),
            None => Vec::new(),
        };
        results::allow_for_cut(&mut steps, facts.cut);
        if facts.refused {
            record.refused = self.refusal_in(facts, &steps).map(Into::into);
        }
        let Some((before, after)) = facts.before.as_ref().zip(facts.after.as_ref()) else { return record };
        if facts.status == CallStatus::NotRun {
            steps.clear();
        } else if !facts.refused {
            let ran =
                |what: &&String| **what == facts.tool || steps.iter().any(|step| step.command.text == **what);
            record.allowed = self.refusals.iter().map(|refusal| &refusal.what).filter(ran).cloned().collect();
            record.browsed =
                is_browser_tool(&facts.tool) && !mentions(&facts.tool, "close install resize list status");
        }
        if let Some(line) = facts.shell.as_ref().filter(|_| facts.status != CallStatus::NotRun) {
            let directory = self.shell(&facts.tool, &facts.agent, line).directory;
            let directory = paths::resolve(&self.workspace, "", directory);
            record.planned =
                self.planned_as(&line.line).filter(|_| directory.is_empty()).map(|planned| PlannedRun {
                    line: planned.digest(),
                    succeeded: if let CallStatus::Exited { code } = facts.status {
                        Some(code == 0)
                    } else {
                        None
                    },
                });
            // A shell that lives on has an environment that no line shows.
            let is_repeatable = facts.tool == "bash" && !line.persistent && (facts.id.is_some() || facts.own);
            let has_check = steps.iter().any(|step| self.own.counts_as_check(&step.command));
            record.start =
                (is_repeatable && has_check).then_some(CallStart { directory, asked: facts.asked });
        }
        self.follow_shell(facts);
        results::drop_unreached(&mut steps, facts.status, &facts.output);

        let read_job = facts.job.as_ref().filter(|_| facts.shell.is_none());
        let job = read_job.and_then(|id| self.live.jobs.iter().find(|job| job.id == *id));
        let at_work = job.map_or(&steps, |job| &job.steps);
        let writer = Writer::of(at_work, &self.own);
        let may_install = !facts.is_confined() && at_work.iter().any(|step| step.may_install(&self.own));
        let rewrites = !facts.is_confined() && at_work.iter().any(|step| step.rewrites);
        let mut change = self.sort_changes(after.clone(), facts.changes.as_ref(), writer);
        // Without a view of the disk, only a line of checks and reads is known to have changed nothing.
        let may_change =
            writer != Writer::Checks && facts.status != CallStatus::NotRun && !facts.is_confined();
        change.more &= facts.changes.is_some() || may_change;
        if let Some(written) = &facts.written {
            change.keep_only(written);
            record.outside = written.iter().filter_map(outside_write).collect();
        }
        // Which file was edited is not known, so its folder stands for it.
        let in_folder =
            |write: OutsideWrite| OutsideWrite { path: paths::folder(&write.path).into(), ..write };
        record.outside.extend(facts.edited.iter().filter_map(outside_write).map(in_folder));
        let changed = change.more || !change.files.is_empty();
        for job in self.live.jobs.iter_mut().filter(|job| Some(&job.id) != read_job) {
            job.beside_install |= may_install;
            job.is_followed |= rewrites || !record.outside.is_empty();
        }
        let runs = match read_job {
            Some(id) => self.read_job(id, facts, after),
            None => {
                self.live.jobs.iter_mut().for_each(|job| job.overlapped |= changed);
                let unchanged = !changed && !facts.overlapped;
                let span = Span {
                    before: if unchanged { after } else { before },
                    after,
                    began: facts.began,
                    overlapped: facts.overlapped,
                    beside_install: facts.overlapped || self.has_changing_job(),
                };
                let runs = self.runs_of(
                    &steps,
                    span,
                    facts.status,
                    facts.refused,
                    &facts.output,
                    facts.job.as_deref(),
                );
                if let (Some(id), CallStatus::Running) = (&facts.job, facts.status) {
                    self.start_job(id, steps, before, facts);
                }
                runs
            }
        };
        StoredCall { disk: Some(change), runs: runs.into_iter().map(Into::into).collect(), ..record }
    }

    fn refusal_in(&self, facts: &CallFacts, steps: &[Step]) -> Option<Refusal> {
        // Every read of a job that has ended repeats its denial. Only the first finds the job.
        if let (Some(id), None) = (&facts.job, &facts.shell) {
            return refusal_of(&self.live.jobs.iter().find(|job| job.id == *id)?.steps);
        }
        let of_tool = || Refusal { what: super::redact::path(&facts.tool), purpose: Purpose::Other };
        Some(refusal_of(steps).unwrap_or_else(of_tool))
    }

    fn follow_shell(&mut self, facts: &CallFacts) {
        let Some(line) = facts.shell.as_ref().filter(|line| line.persistent) else { return };
        // With no sign of its start or its end, the line went to a command that was waiting for input.
        let began =
            facts.status != CallStatus::NotRun && !(facts.status == CallStatus::Unknown && facts.cut.start);
        // The host starts a new shell after one that was cut short.
        if facts.status == CallStatus::CutShort {
            self.live.shell_directories.remove(&facts.agent);
        } else if began && !facts.output.lines().any(is_failed_cd) {
            let directory = self.shell(&facts.tool, &facts.agent, line).directory_after(&line.line);
            self.live.shell_directories.insert(facts.agent.clone(), directory);
        }
    }

    fn runs_of(
        &self,
        steps: &[Step],
        span: Span,
        status: CallStatus,
        denied: bool,
        output: &str,
        job: Option<&str>,
    ) -> Vec<Run> {
        let results = results(steps, status, denied, output, false);
        let positions: Vec<usize> = (0..steps.len()).filter(|at| steps[*at].is_run()).collect();
        let run = |&at: &usize| {
            let (step, result) = (&steps[at], results[at]);
            let mut command = step.command.clone();
            let mut failures = Failures::default();
            if result == CheckResult::Failed {
                failures = Failures::read(output, &step.shown);
                // In `test && lint`, the names of failing tests say nothing about the lint.
                if step.command.check.is_some() && !step.command.runs_tests() {
                    failures = Failures { digest: failures.digest, ..Failures::default() };
                }
                if tiller_shell::checks::read_output(output).tests_failed {
                    command.check.iter_mut().for_each(|check| check.disregard_coverage());
                }
            }
            let (ran_on, is_followed) = self.files_seen_by(steps, at, span, result, output);
            // Two test runs in one line share an output.
            let is_alone = positions.iter().all(|&other| other == at || !steps[other].command.runs_tests());
            let counts = tiller_shell::checks::count_tests(output, &step.shown)
                .filter(|_| is_alone && command.runs_tests());
            let may_install = |(other, step): (usize, &Step)| {
                (other > at || step.in_background) && step.may_install(&self.own)
            };
            let may_have_missed = span.beside_install || steps.iter().enumerate().any(may_install);
            let began = may_have_missed.then_some(span.began as u64);
            Run { command, result, ran_on, failures, counts, job: job.map(str::to_owned), is_followed, began }
        };
        let is_check = |at: &usize| self.own.counts_as_check(&steps[*at].command);
        let (mut kept, scripts): (Vec<usize>, Vec<usize>) = positions.iter().copied().partition(is_check);
        kept.extend(scripts.into_iter().rev().take(MAX_RUNS_OF_LINE.saturating_sub(kept.len())));
        kept.sort_unstable();
        kept.iter().map(run).collect()
    }

    /// The files that a step saw, and whether something after it may have changed them.
    fn files_seen_by(
        &self,
        steps: &[Step],
        at: usize,
        span: Span,
        result: CheckResult,
        output: &str,
    ) -> (RanOn, bool) {
        let changes = |other: &Step| other.may_change(&self.own);
        let (earlier, later) = (&steps[..at], &steps[at + 1..]);
        // An edit or a checkout may be made and then taken back within a line. Other commands rarely are.
        let may_be_taken_back = |step: &Step| {
            changes(step) && (step.edits || step.in_background || step.command.text.starts_with("git "))
        };
        if span.before == span.after && id_of(span.after).is_some() && !steps.iter().any(may_be_taken_back) {
            return (seen(span.after), later.iter().any(|step| step.rewrites));
        }
        let is_followed =
            later.iter().any(changes) || earlier.iter().any(|it| changes(it) && it.in_background);
        let is_stashed = earlier.iter().rfind(|it| changes(it)).is_some_and(|it| it.stashes)
            && !output.contains("No local changes to save");
        // The failures in the output may all be those of the later run.
        let shares_failures = result == CheckResult::Failed && later.iter().any(|it| it.command.runs_tests());
        let ran_on = match (earlier.iter().any(changes), is_followed || span.overlapped) {
            _ if is_followed && shares_failures => RanOn::Midway,
            (false, _) => seen(span.before),
            (true, false) => seen(span.after),
            (true, true) if is_stashed => RanOn::Stashed,
            (true, true) => RanOn::Midway,
        };
        (ran_on, is_followed)
    }
}

fn is_failed_cd(line: &str) -> bool {
    line.contains(": cd: ")
}

/// The files on either side of a line.
#[derive(Clone, Copy)]
struct Span<'a> {
    before: &'a Snapshot,
    after: &'a Snapshot,
    began: f64,
    /// Something else may have changed files in between.
    overlapped: bool,
    /// Something else may have installed packages in between.
    beside_install: bool,
}

fn seen(snapshot: &Snapshot) -> RanOn {
    id_of(snapshot).map_or(RanOn::Unseen, |id| RanOn::Snapshot(id.into()))
}

/// A note or a script in the temporary folder is no part of the work, unless it lies in a project there.
fn outside_write(file: &WrittenFile) -> Option<OutsideWrite> {
    let marks_project = |name: &String| kinds::marks_project(name) || kinds::is_test_file(name);
    let is_scratch = file.temporary_beside.as_ref().is_some_and(|names| !names.iter().any(marks_project));
    let matters =
        !file.covered && !is_scratch && !kinds::is_cache(&file.path) && !kinds::is_prose(&file.path);
    matters.then(|| OutsideWrite { path: file.path.clone(), ignored_folder: file.ignored_folder.clone() })
}
