//! Keeps the runs that still matter, and what failed before the model's change.

use tiller_shell::checks::{CheckKind, FailedTest};

use super::CheckResult;
use super::command::Command;
use super::run::{RanOn, Run, key_of};
use super::state::{Effects, Evidence, OldFailure, OutsideFile, PastRun};
use crate::project::{kinds, paths};

const MAX_RUNS: usize = 32;
const MAX_RUNS_OF_COMMAND: usize = 4;
const MAX_OLD_FAILURES: usize = 200;

impl Evidence {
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

        let time = run.began.map_or(time, |began| began as f64);
        // A job's result takes the place of its start, since it says nothing of later changes.
        let is_start = |past: &&mut PastRun| {
            past.run.result == CheckResult::Running
                && past.run.job == run.job
                && past.run.command.is_same(&run.command)
        };
        if let Some(started) = self.runs.iter_mut().find(is_start) {
            (started.run, started.time, started.before_change) = (run, time, before_change);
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
        self.runs.push(PastRun { run, at, time, before_change });
    }

    fn clear_outside_files(&mut self, command: &Command, time: f64) {
        let scope = command.scoped_check().map(|check| &check.scope);
        let directory = scope.map_or(&command.directory, |scope| &scope.directory);
        let targets = scope.into_iter().flat_map(|scope| &scope.targets);
        let mut folders = vec![directory.clone()];
        for target in targets.map(|target| paths::resolve(&self.workspace, directory, target)) {
            folders.extend([paths::folder(&target).to_owned(), target]);
        }
        for OutsideFile { write, checked, .. } in &mut self.outside {
            // A run at the top of the workspace does not reach into a folder that it ignores, or lies beside it.
            let is_there = |tested: &String| {
                paths::holds(tested, &write.path)
                    && write.ignored_folder.as_ref().is_none_or(|folder| paths::holds(folder, tested))
                    && (tested.is_empty() || !paths::holds(tested, &self.workspace))
            };
            if folders.iter().any(is_there) {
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
}
