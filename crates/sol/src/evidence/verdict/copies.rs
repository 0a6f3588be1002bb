//! What goes into the copies of a copy check.

use tiller_shell::checks::Ecosystem;
use tiller_workspace::{ChangeKind, CopyContents, FileChange, ReplacedFile, Replacement};

use super::{Judge, suite_line};
use crate::evidence::copy_check::{
    CopyCheckPlan, CopyCheckPurpose, CopyCheckSetup, Doubt, Finding, SolCopyCheck,
};
use crate::evidence::{ChangeAuthor, CheckResult};
use crate::project::{kinds, rust_tests, test_config};

impl Judge<'_> {
    pub(super) fn doubts_original_tests(&self) -> bool {
        self.weakened.iter().any(|test| test.is_original)
    }

    /// `is_asked_for`: by the person, which renews a yes that they gave once.
    pub(super) fn copy_check(&self, purpose: CopyCheckPurpose, is_asked_for: bool) -> Option<SolCopyCheck> {
        let (from, now) = self.files.listed_from().zip(self.files.now)?;
        let setup = match (self.files.since(from, 0), purpose) {
            (None, _) => Err(Finding::Unknown { why: Doubt::ChangesUnknown }),
            _ if self.files.evidence.lists_unseen_work => {
                Err(Finding::Unknown { why: Doubt::ChangesUnknown })
            }
            (Some(changes), CopyCheckPurpose::OriginalTests) => {
                self.original_tests(&changes, from, now, is_asked_for)
            }
            (Some(changes), CopyCheckPurpose::Proof) => {
                // Tests that a later task added are about the code of the one before.
                let earlier = self.files.evidence.listed_earlier.as_deref();
                let earlier = earlier.filter(|_| !self.changes_code(&changes, from, now));
                match earlier.and_then(|from| Some((self.files.since(from, 0)?, from))) {
                    Some((changes, from)) => self.proof(&changes, from, now),
                    None => self.proof(&changes, from, now),
                }
            }
        };
        let failed =
            self.runs.all().filter(|run| run.fresh && run.failure.is_some()).collect::<Vec<_>>().into_iter();
        let is_green = |result| result == CheckResult::Passed;
        Some(SolCopyCheck {
            purpose,
            from: from.into(),
            snapshot: now.into(),
            plan: setup.map_or_else(CopyCheckPlan::Known, CopyCheckPlan::Runs),
            passes_here: self
                .runs
                .last(|run| run.fresh && is_green(run.result) && self.is_whole_suite(run))
                .is_some(),
            fails_here: failed.clone().next().is_some(),
            failing_here: failed.flat_map(|run| run.failing_tests()).collect(),
            has_changed_tests: !self.weakened.is_empty(),
        })
    }

    /// The files as they are, with the tests as they were. The copy to compare with has the files as they are.
    fn original_tests(
        &self,
        changes: &[&FileChange],
        from: &str,
        now: &str,
        is_asked_for: bool,
    ) -> Result<CopyCheckSetup, Finding> {
        let in_doubt: Vec<&str> =
            self.weakened.iter().filter(|it| it.is_original).map(|it| &it.file[..]).collect();
        let put_back = |file: &&FileChange| {
            let path = &file.path[..];
            let is_vouched_for = self.files.author(path, self.files.evidence.listed_at)
                == ChangeAuthor::Person
                || self.accepted_tests.iter().any(|accepted| accepted == path);
            // The code may declare a new file of tests as a module.
            let is_new_module =
                file.kind == ChangeKind::Added && path.ends_with(".rs") && path.contains("src/");
            let with = match () {
                _ if !in_doubt.contains(&path) && (is_vouched_for || is_new_module) => None,
                _ if has_inline_tests(path) => self.spliced(file, now, from),
                _ => (in_doubt.contains(&path) || kinds::belongs_to_tests(path))
                    .then(|| Replacement::Snapshot(from.into())),
            };
            Some(ReplacedFile { path: path.into(), with: with? })
        };
        let line = match suite_line::for_files(self, &in_doubt) {
            Some(line) if line.was_approved && !is_asked_for => Err(Doubt::ApprovedOnce),
            Some(line) if line.reaches_all => Ok(line.text),
            _ => Err(Doubt::NoCommand),
        };
        Ok(CopyCheckSetup {
            line: line.map_err(|why| Finding::Unknown { why })?,
            first: CopyContents {
                snapshot: now.into(),
                replaced: changes.iter().filter_map(put_back).collect(),
            },
            second: Some(CopyContents { snapshot: now.into(), replaced: Vec::new() }),
        })
    }

    /// The files as they are, and then as they were with the tests as they are.
    fn proof(&self, changes: &[&FileChange], from: &str, now: &str) -> Result<CopyCheckSetup, Finding> {
        let disk = &self.files.evidence.disk;
        let work: Vec<&FileChange> =
            changes.iter().copied().filter(|file| !kinds::is_prose(&file.path)).collect();
        if work.is_empty() {
            return Err(Finding::NoChange);
        }
        let carry_over = |file: &&FileChange| {
            let path = &file.path[..];
            let first_declares_tests = || {
                let declares = |snapshot| {
                    disk.read(snapshot, path).is_some_and(|text| test_config::declares_tests(path, text))
                };
                test_config::is_test_config(path) && declares(now) && !declares(from)
            };
            let with = match has_inline_tests(path) {
                true => self.spliced(file, from, now),
                false => (kinds::belongs_to_tests(path) || first_declares_tests())
                    .then(|| Replacement::Snapshot(now.into())),
            };
            Some(ReplacedFile { path: path.into(), with: with? })
        };
        let paths: Vec<&str> = work.iter().map(|file| &file.path[..]).collect();
        let has_tests = self.files.suite().is_none_or(|suite| suite.has_tests());
        let no_line = if has_tests { Finding::Unknown { why: Doubt::NoCommand } } else { Finding::NoTests };
        let old_code =
            || CopyContents { snapshot: from.into(), replaced: work.iter().filter_map(carry_over).collect() };
        Ok(CopyCheckSetup {
            line: suite_line::for_files(self, &paths).ok_or(no_line)?.text,
            first: CopyContents { snapshot: now.into(), replaced: Vec::new() },
            second: self.changes_code(changes, from, now).then(old_code),
        })
    }

    fn changes_code(&self, changes: &[&FileChange], from: &str, now: &str) -> bool {
        let code = |snapshot, path| {
            self.files.evidence.disk.read(snapshot, path).map(|text| rust_tests::split(text).0)
        };
        changes.iter().map(|file| &file.path[..]).any(|path| match has_inline_tests(path) {
            true => code(from, path).zip(code(now, path)).is_none_or(|(old, new)| old.trim() != new.trim()),
            false => !kinds::is_prose(path) && !kinds::belongs_to_tests(path),
        })
    }

    /// A Rust source with the code of one snapshot and the tests of the other.
    fn spliced(&self, file: &FileChange, code: &str, tests: &str) -> Option<Replacement> {
        let disk = &self.files.evidence.disk;
        let (code, tests) = (disk.read(code, &file.path), disk.read(tests, &file.path));
        let has_none = |text: &str| rust_tests::split(text).1.is_empty();
        if code.is_none_or(has_none) && tests.is_none_or(has_none) {
            return None;
        }
        rust_tests::splice(code.unwrap_or_default(), tests.unwrap_or_default()).map(Replacement::Text)
    }
}

pub(super) fn has_inline_tests(path: &str) -> bool {
    kinds::language(path) == Some(Ecosystem::Rust) && !kinds::belongs_to_tests(path)
}
