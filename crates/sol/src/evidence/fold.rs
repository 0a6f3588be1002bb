//! Folds a session's records into its evidence: where the open work began, and who changed what.

use std::collections::VecDeque;

use super::copy_check::{CopyCheckPurpose, Finding};
use super::disk::id_of;
use super::planned::LineRun;
use super::run::Run;
use super::state::{Base, Effects, Evidence, MAX_FILES, OutsideFile, PastCopyCheck};
use super::stored::{DiskChange, OutsideWrite, StoredCall};
use crate::project::{kinds, paths};

const MAX_OUTSIDE: usize = 16;
const MAX_EARLIER: usize = 8;
const MAX_AWAITED_CALLS: usize = 64;
const MAX_COPY_CHECKS: usize = 8;

impl Evidence {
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
