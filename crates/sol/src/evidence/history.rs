//! The fold over a session's records: where the open work began, who changed what, and what was run.
//! It stays small however long the session is.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use tiller_shell::checks::{CheckKind, FailedTest};
use tiller_workspace::Snapshot;

use super::call::{Live, Recipe};
use super::command::{Command, OwnChecks};
use super::copy_check::{CopyCheckPurpose, Finding};
use super::disk::{Disk, id_of};
use super::planned::{LineRun, Planned};
use super::refusal::Refusal;
use super::run::{RanOn, Run, key_of};
use super::stored::{CallStart, DiskChange, OutsideWrite, StoredCall};
use super::{CheckResult, EvidenceBlock, redact};
use crate::project::{kinds, paths};
use crate::recovery::FailureKind;

pub const MAX_FILES: usize = 500;
const MAX_RUNS: usize = 32;
const MAX_RUNS_OF_COMMAND: usize = 4;
const MAX_OLD_FAILURES: usize = 200;
const MAX_OUTSIDE: usize = 16;
const MAX_EARLIER: usize = 8;
const MAX_REFUSALS: usize = 4;
const MAX_AWAITED_CALLS: usize = 64;
const MAX_COPY_CHECKS: usize = 8;

/// A state of the files with no open work in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Base {
    pub snapshot: String,
    /// It got PASS. Otherwise it is how Sol found the files.
    pub passed: bool,
    pub at: u32,
}

#[derive(Clone, Debug)]
pub(super) struct PastRun {
    pub run: Run,
    pub at: u32,
    /// The model had not changed the code yet, or had stashed its change.
    pub before_change: bool,
}

#[derive(Clone, Debug)]
pub(super) struct PastCopyCheck {
    pub purpose: CopyCheckPurpose,
    /// The snapshots on either side of the change that it was about.
    pub from: String,
    pub snapshot: String,
    pub finding: Finding,
    pub at: u32,
}

/// Something that failed before the model's change.
#[derive(Clone, Debug)]
pub(super) struct OldFailure {
    pub key: u32,
    pub command: Command,
}

#[derive(Clone, Debug)]
pub(super) struct OutsideFile {
    pub write: OutsideWrite,
    pub at: u32,
    /// When a check last passed there, in milliseconds.
    pub checked: Option<f64>,
}

impl OutsideFile {
    /// What the person accepts when no check can be run beside it.
    pub fn key(&self) -> u32 {
        redact::digest([&self.write.path[..], &self.at.to_string()])
    }
}

/// Who last changed which file, by the clock.
#[derive(Clone, Debug, Default)]
pub(super) struct Edits {
    pub files: BTreeMap<String, u32>,
    /// The last change to files that are not listed.
    pub unlisted_at: u32,
    pub last_at: u32,
}

impl Edits {
    pub fn add(&mut self, files: &[String], more: bool, at: u32) {
        for file in files {
            if self.files.len() < MAX_FILES || self.files.contains_key(file) {
                self.files.insert(file.clone(), at);
            } else {
                self.unlisted_at = at;
            }
        }
        if more {
            self.unlisted_at = at;
        }
        if more || !files.is_empty() {
            self.last_at = at;
        }
    }

    fn forget_until(&mut self, until: u32) {
        self.files.retain(|_, at| *at > until);
        if self.unlisted_at <= until {
            self.unlisted_at = 0;
        }
    }
}

/// What a record amounted to, for the task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub changed: bool,
    pub checked: bool,
    pub failed: bool,
    /// It ran a check or a script, so a change may be that program's doing.
    pub ran: bool,
    /// A check had a result that it had not had on these files.
    pub is_news: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub(super) workspace: String,
    pub(super) own: OwnChecks,
    pub disk: Disk,
    pub(super) live: Live,

    /// Orders everything below; 0 means never.
    pub(super) clock: u32,
    /// The latest recorded snapshot.
    pub(super) recorded: Option<Snapshot>,
    /// Where the open work began.
    pub(super) base: Option<Base>,
    /// Earlier bases, to which the work may be undone.
    pub(super) earlier: VecDeque<Base>,
    /// Where the list of changed files begins. It stays behind `base`, so that a PASS shows its work.
    pub(super) listed_from: Option<String>,
    pub(super) listed_at: u32,
    /// Where the list before this one began.
    pub(super) listed_earlier: Option<String>,
    /// The list holds work that no snapshot shows.
    pub(super) lists_unseen_work: bool,
    /// The base when the person last wrote.
    pub(super) seen_by_person: Option<Base>,
    /// A new task has begun, and its first change starts a new list.
    starts_new_list: bool,
    /// The files just before the model's first change in this work.
    start: Option<String>,
    /// The model has changed code since `start`.
    code_changed: bool,
    /// The model has changed more than prose since `start`.
    start_is_fixed: bool,
    /// When it last did.
    worked_at: u32,

    pub(super) by_model: Edits,
    pub(super) by_person: Edits,
    pub(super) products: BTreeSet<String>,
    pub(super) outside: Vec<OutsideFile>,
    /// Work was done before Sol had a snapshot, so what it changed is not known.
    pub(super) has_unseen_work: bool,
    /// A call ran unwatched since `recorded`, so what differs from that is the model's.
    pub(super) missed_a_call: bool,
    /// Calls that have a record, and whose result the host has yet to log.
    pub(super) awaited_calls: VecDeque<(String, Option<CallStart>)>,

    /// Oldest first.
    pub(super) runs: Vec<PastRun>,
    pub(super) recipes: Vec<Recipe>,
    pub(super) copy_checks: VecDeque<PastCopyCheck>,
    pub(super) planned: Vec<Planned>,
    pub(super) old_failures: Vec<OldFailure>,
    pub(super) accepted: BTreeSet<u32>,
    /// The snapshot that a browser tool last looked at, and when.
    pub(super) browsed: Option<(String, u32)>,
    pub(super) refusals: Vec<Refusal>,
    pub(super) provider: Option<EvidenceBlock>,
}

impl Evidence {
    pub fn new(workspace: String, check_commands: &[String]) -> Self {
        Self { workspace, own: OwnChecks::new(check_commands), ..Self::default() }
    }

    /// Scripts are remembered whatever the setting says, so naming one later counts the runs already made.
    pub fn name_checks(&mut self, check_commands: &[String]) {
        self.own = OwnChecks::new(check_commands);
    }

    pub fn forget(&mut self) {
        *self = Self { workspace: self.workspace.clone(), own: self.own.clone(), ..Self::default() };
    }

    pub(super) fn tick(&mut self) -> u32 {
        self.clock = self.clock.saturating_add(1);
        self.clock
    }

    /// What was found on disk between two calls.
    pub fn add_look(&mut self, change: &DiskChange, by_model: bool) -> Effects {
        let changed = self.add_change(change, by_model);
        if !by_model && changed && !self.has_open_changes() {
            self.start_afresh();
        }
        Effects { changed: changed && by_model, ..Effects::default() }
    }

    /// `time` is the record's, in milliseconds.
    pub fn add_call(&mut self, call: StoredCall, time: f64) -> Effects {
        let is_repeatable = call.start.is_some();
        if let Some(id) = call.id {
            push_bounded(&mut self.awaited_calls, (id, call.start), MAX_AWAITED_CALLS);
        }
        self.refusals.retain(|refusal| !call.allowed.contains(&refusal.what));
        let after = call.disk.as_ref().and_then(|change| id_of(&change.snapshot));
        let (late, early): (Vec<Run>, Vec<Run>) = (call.runs.into_iter().map(Run::from))
            .partition(|run| !run.is_followed && (after.is_none() || run.ran_on.snapshot() == after));
        // A job's start has said how it was run.
        for run in early.iter().chain(&late).filter(|run| !is_repeatable && run.job.is_none()) {
            self.recipes.retain(|recipe| !recipe.runs(&run.command));
        }
        let mut effects = Effects::default();
        early.into_iter().for_each(|run| self.add_run(run, time, &mut effects));
        if let Some(change) = &call.disk {
            effects.changed = self.add_change(change, true);
        }
        for write in call.outside {
            if std::mem::take(&mut self.starts_new_list) {
                self.start_new_list();
            }
            effects.changed = true;
            self.add_outside(write);
        }
        late.into_iter().for_each(|run| self.add_run(run, time, &mut effects));
        if let Some((run, snapshot)) = call.planned.zip(after) {
            let at = self.tick();
            for planned in self.planned.iter_mut().filter(|planned| planned.digest() == run.line) {
                let last = planned.last_run.replace(LineRun {
                    snapshot: snapshot.into(),
                    at,
                    succeeded: run.succeeded,
                });
                effects.is_news |=
                    last.is_none_or(|last| last.snapshot != snapshot || last.succeeded != run.succeeded);
            }
        }
        if call.browsed {
            self.browsed = after.map(|snapshot| (snapshot.to_owned(), self.clock));
        }
        if let Some(refusal) = call.refused {
            self.refuse(refusal.into());
        }
        effects
    }

    /// The verdict was PASS on this snapshot, which closes the work.
    pub fn add_pass(&mut self, snapshot: String) {
        let at = self.tick();
        if let Some(closed) = self.base.replace(Base { snapshot, passed: true, at }) {
            push_bounded(&mut self.earlier, closed, MAX_EARLIER);
        }
        self.has_unseen_work = false;
    }

    pub fn add_copy_check(
        &mut self,
        purpose: CopyCheckPurpose,
        from: String,
        snapshot: String,
        finding: Finding,
    ) {
        let copy_check = PastCopyCheck { purpose, from, snapshot, finding, at: self.tick() };
        push_bounded(&mut self.copy_checks, copy_check, MAX_COPY_CHECKS);
    }

    pub fn accept(&mut self, keys: &[u32]) {
        self.accepted.extend(keys);
    }

    /// Gives whether anything but products changed.
    fn add_change(&mut self, change: &DiskChange, by_model: bool) -> bool {
        let at = self.tick();
        let changed = change.more || !change.files.is_empty();
        if changed && std::mem::take(&mut self.starts_new_list) {
            self.start_new_list();
        }
        self.disk.move_to(&change.snapshot);
        match id_of(&change.snapshot) {
            Some(id) => {
                self.base.get_or_insert_with(|| Base { snapshot: id.into(), passed: false, at });
                self.listed_from.get_or_insert_with(|| id.into());
                self.recorded = Some(change.snapshot.clone());
                self.missed_a_call = false;
            }
            None if changed && by_model => self.miss_a_change(),
            None => {}
        }
        let edits = if by_model { &mut self.by_model } else { &mut self.by_person };
        edits.add(&change.files, change.more, at);
        self.products.retain(|product| !change.files.contains(product));
        self.products
            .extend(change.products.iter().take(MAX_FILES.saturating_sub(self.products.len())).cloned());
        if changed && by_model {
            self.model_changed(&change.files, change.more);
        }
        if !self.start_is_fixed {
            self.start = id_of(&change.snapshot).map(str::to_owned);
        }
        changed
    }

    pub(super) fn model_changed(&mut self, files: &[String], more: bool) {
        let only_prose = !more && files.iter().all(|file| kinds::is_prose(file));
        self.refusals.retain(|refusal| !refusal.is_met_by_change(only_prose));
        if !only_prose {
            (self.start_is_fixed, self.worked_at) = (true, self.clock);
        }
        self.code_changed |=
            more || files.iter().any(|file| !kinds::is_prose(file) && !kinds::is_test_file(file));
    }

    /// The model may have changed files while Sol could not look.
    pub(super) fn miss_a_change(&mut self) {
        self.missed_a_call = true;
        self.has_unseen_work |= self.base.is_none();
        self.lists_unseen_work |= self.base.is_none();
    }

    fn add_outside(&mut self, write: OutsideWrite) {
        let at = self.tick();
        self.model_changed(std::slice::from_ref(&write.path), false);
        self.outside.retain(|file| file.write.path != write.path);
        if self.outside.len() == MAX_OUTSIDE {
            // One that shares its folder with a later one is cleared by the same check.
            let shares = |file: &OutsideFile| paths::folder(&file.write.path) == paths::folder(&write.path);
            let needless = self.outside.iter().position(|file| file.checked.is_some() || shares(file));
            self.outside.remove(needless.unwrap_or(0));
        }
        self.outside.push(OutsideFile { write, at, checked: None });
    }

    fn start_new_list(&mut self) {
        let Some(base) = self.base.as_ref().filter(|_| !self.has_unseen_work) else { return };
        if self.listed_from.as_ref() != Some(&base.snapshot) {
            self.listed_earlier = self.listed_from.take().filter(|_| !self.lists_unseen_work);
        }
        (self.listed_from, self.listed_at, self.lists_unseen_work) =
            (Some(base.snapshot.clone()), base.at, false);
        self.outside.retain(|file| file.at > base.at);
        self.by_model.forget_until(base.at);
        self.by_person.forget_until(base.at);
    }

    /// Whether the model has changed more than prose since the last PASS, as far as records show.
    pub fn has_open_changes(&self) -> bool {
        self.has_unseen_work || self.worked_at > self.base.as_ref().map_or(0, |base| base.at)
    }

    /// What fails from now until the model's next change is not that change's fault.
    fn start_afresh(&mut self) {
        self.start = self.recorded.as_ref().and_then(id_of).map(str::to_owned);
        (self.start_is_fixed, self.code_changed) = (false, false);
    }

    pub(super) fn add_run(&mut self, run: Run, time: f64, effects: &mut Effects) {
        let at = self.tick();
        let kind = run.command.kind().or(self.own.names(&run.command).then_some(CheckKind::Test));
        let repeats =
            |past: &PastRun| past.run.command.is_same(&run.command) && past.run.ran_on == run.ran_on;
        effects.ran = true;
        if let Some(kind) = kind {
            effects.checked = true;
            effects.failed |= run.result == CheckResult::Failed;
            effects.is_news |= !self.runs.iter().any(|past| repeats(past) && past.run.result == run.result);
            self.refusals.retain(|refusal| !refusal.is_met_by_run(&run, kind));
            if run.result == CheckResult::Passed
                && (kind.runs_tests() || self.own.names(&run.command))
                && !run.is_followed
            {
                self.clear_outside_files(&run.command, time);
            }
        }
        let before_change = match &run.ran_on {
            _ if self
                .outside
                .iter()
                .any(|file| file.checked.is_none() && !self.accepted.contains(&file.key())) =>
            {
                false
            }
            RanOn::Snapshot(id) => !self.has_unseen_work && self.start.as_ref() == Some(id),
            other => *other == RanOn::Stashed,
        };
        self.note_failures(&run, before_change);

        // A job keeps the place of its start, since it says nothing of what happened after that.
        let is_start = |past: &&mut PastRun| {
            past.run.result == CheckResult::Running
                && past.run.job == run.job
                && past.run.command.is_same(&run.command)
        };
        if let Some(started) = self.runs.iter_mut().find(is_start) {
            (started.run, started.before_change) = (run, before_change);
            return;
        }
        let is_decided =
            matches!(run.result, CheckResult::Passed | CheckResult::Failed | CheckResult::Unproven);
        // The job's pass, when it is read, must not take the place of this later failure.
        let is_awaited =
            |past: &PastRun| past.run.result == CheckResult::Running && run.result == CheckResult::Failed;
        self.runs.retain(|past| {
            is_awaited(past) || !(repeats(past) && (is_decided || past.run.result == run.result))
        });
        self.make_room_for(&run);
        self.runs.push(PastRun { run, at, before_change });
    }

    fn clear_outside_files(&mut self, command: &Command, time: f64) {
        let scope = command.scoped_check().map(|check| &check.scope);
        let directory = scope.map_or(&command.directory, |scope| &scope.directory);
        let targets = scope.into_iter().flat_map(|scope| &scope.targets);
        let mut places = vec![directory.clone()];
        for target in targets.map(|target| paths::resolve(&self.workspace, directory, target)) {
            places.extend([paths::folder(&target).to_owned(), target]);
        }
        for OutsideFile { write, checked, .. } in &mut self.outside {
            // A run at the top of the workspace does not reach into a folder that it ignores, or lies beside it.
            let is_there = |place: &String| {
                paths::holds(place, &write.path)
                    && write.ignored_folder.as_ref().is_none_or(|folder| paths::holds(folder, place))
                    && (place.is_empty() || !paths::holds(place, &self.workspace))
            };
            if places.iter().any(is_there) {
                *checked = Some(time);
            }
        }
    }

    fn note_failures(&mut self, run: &Run, before_change: bool) {
        let failed = run.result == CheckResult::Failed;
        let named = run.failures.tests.iter();
        let is_changed =
            |file: &str| self.by_model.files.keys().any(|path| file.ends_with(paths::file_name(path)));
        let is_left_alone = |test: &&FailedTest| kinds::is_test_file(&test.file) && !is_changed(&test.file);
        // A stash leaves new files where they are.
        let may_have_new_tests =
            run.ran_on == RanOn::Stashed && self.by_model.files.keys().any(|path| kinds::is_test_file(path));
        let has_only_written_tests =
            !self.code_changed && !self.has_unseen_work && run.ran_on.snapshot().is_some();
        let keys: Vec<u32> = match () {
            _ if !failed => Vec::new(),
            _ if before_change && !may_have_new_tests => {
                named.map(key_of).chain([run.failures.digest]).collect()
            }
            _ if before_change || has_only_written_tests => named.filter(is_left_alone).map(key_of).collect(),
            _ => Vec::new(),
        };
        // What has been seen to work since is new if it fails again.
        let is_whole_result = run.result == CheckResult::Passed || (failed && run.failures.ran_everything());
        if is_whole_result && run.ran_on.snapshot().is_some() {
            let failing = run.failures.keys();
            let is_mended =
                |old: &mut OldFailure| !failing.contains(&old.key) && run.command.covers(&old.command);
            for old in self.old_failures.extract_if(.., is_mended) {
                self.accepted.remove(&old.key);
            }
        }
        for key in keys {
            if self.old_failures.len() < MAX_OLD_FAILURES
                && !self.old_failures.iter().any(|old| old.key == key)
            {
                self.old_failures.push(OldFailure { key, command: run.command.clone() });
            }
        }
    }

    /// Drops the run that matters least, if there are too many.
    fn make_room_for(&mut self, run: &Run) {
        let same: Vec<usize> =
            (0..self.runs.len()).filter(|at| self.runs[*at].run.command.is_same(&run.command)).collect();
        if same.len() >= MAX_RUNS_OF_COMMAND {
            // Its first failure shows which tests there were before any was weakened.
            let first_failure = same.iter().find(|at| self.runs[**at].run.result == CheckResult::Failed);
            self.runs.remove(same[usize::from(first_failure == Some(&same[0]))]);
        } else if self.runs.len() >= MAX_RUNS {
            let closed_at = self.base.as_ref().map_or(0, |base| base.at);
            let weight = |past: &PastRun| match self.own.counts_as_check(&past.run.command) {
                true => 1 + u8::from(past.run.result.holds_back() && past.at > closed_at),
                false => 0,
            };
            let least = (0..self.runs.len()).min_by_key(|at| weight(&self.runs[*at])).unwrap_or(0);
            // Once a failure is forgotten, only a whole run can show that it is mended.
            self.has_unseen_work |= weight(&self.runs[least]) == 2;
            self.runs.remove(least);
        }
    }

    pub(super) fn refuse(&mut self, refusal: Refusal) {
        self.refusals.retain(|earlier| earlier.what != refusal.what);
        if self.refusals.len() == MAX_REFUSALS {
            self.refusals.remove(0);
        }
        self.refusals.push(refusal);
    }

    /// What stops the work until the person acts.
    pub fn block(&self, read_only: bool) -> Option<EvidenceBlock> {
        let refusal = self.refusals.last().filter(|_| !read_only);
        self.provider.clone().or_else(|| Some(EvidenceBlock::Refused { what: refusal?.what.clone() }))
    }

    /// A model request failed with the host's failure `code`. Only quota and auth errors block.
    pub fn provider_failed(&mut self, code: &str) {
        match FailureKind::of(code) {
            FailureKind::Quota => self.provider = Some(EvidenceBlock::Quota),
            FailureKind::Auth => self.provider = Some(EvidenceBlock::Auth),
            _ => {}
        }
    }

    pub fn provider_recovered(&mut self) {
        self.provider = None;
    }

    /// The person wrote, which answers whatever was refused before. Open work stays open.
    pub fn person_wrote(&mut self, starts_task: bool) {
        self.refusals.clear();
        self.seen_by_person.clone_from(&self.base);
        if starts_task {
            self.starts_new_list = true;
            if !self.has_open_changes() {
                self.start_afresh();
            }
        }
    }
}

fn push_bounded<T>(list: &mut VecDeque<T>, item: T, limit: usize) {
    if list.len() >= limit {
        list.pop_front();
    }
    list.push_back(item);
}
