//! Tests that the model has removed, skipped or made to expect something else.

use tiller_shell::checks::{Ecosystem, FailedTest};
use tiller_workspace::{ChangeKind, FileChange, LineCounts};

use super::copies::has_inline_tests;
use super::files::Files;
use crate::evidence::copy_check::{CopyCheckPurpose, Finding};
use crate::evidence::disk::change_to;
use crate::evidence::run::Run;
use crate::evidence::state::PastRun;
use crate::evidence::{ChangeAuthor, CheckResult, WeakenedTest, Weakening, redact};
use crate::project::test_cases::{TestCase, TestFile};
use crate::project::test_changes::{self, Version};
use crate::project::{imports, kinds, paths, rust_tests, test_config, words};

/// Past this many changed files of tests, each counts as edited without being read.
const MOST_COMPARED: usize = 200;

/// Leaves out tests whose originals pass on the new code. `runs_checks`: Sol can find that out.
pub fn find(files: Files, runs_checks: bool) -> Vec<WeakenedTest> {
    let evidence = files.evidence;
    let Some((from, now)) = files.listed_from().zip(files.now) else { return Vec::new() };
    let closed_at = evidence.base.as_ref().map_or(0, |base| base.at);
    let failed = |past: &&PastRun| past.run.result == CheckResult::Failed && past.at > closed_at;
    let failing: Vec<&Run> = evidence.runs.iter().filter(failed).map(|past| &past.run).collect();
    let between = |from, to, at| Comparison { files, from, to, at, failing: &failing };
    let compare = |from, to, at| between(from, to, at).weakened();
    let is_turned_off = |test: &WeakenedTest| matches!(test.how, Weakening::Removed | Weakening::Skipped);

    let originals = files.finding(CopyCheckPurpose::OriginalTests);
    let mut found = between(from, now, evidence.listed_at).originals(runs_checks || originals.is_some());
    // The model may edit tests that it wrote in this task, but not drop those that the person has seen pass.
    if let Some(seen) =
        evidence.seen_by_person.as_ref().filter(|seen| seen.snapshot != from && seen.at > evidence.listed_at)
    {
        found.extend(compare(&seen.snapshot, now, seen.at).into_iter().filter(is_turned_off));
    }
    // Nor may it drop one of its own to get rid of a failure.
    for past in evidence.runs.iter().filter(failed) {
        let passed = |later: &&PastRun| {
            later.at > past.at && later.run.result == CheckResult::Passed && later.run.command.runs_tests()
        };
        let next_pass = evidence.runs.iter().filter(passed).find_map(|later| later.run.ran_on.snapshot());
        if let Some((failed_on, passed_on)) = past.run.ran_on.snapshot().zip(next_pass) {
            let since = compare(failed_on, now, past.at);
            let is_lost = |test: &WeakenedTest| {
                test.hides_failure
                    && since.iter().any(|still| (&still.file, &still.test) == (&test.file, &test.test))
            };
            let lost = compare(failed_on, passed_on, past.at).into_iter().filter(is_lost);
            found.extend(lost);
        }
    }
    let mut kept: Vec<WeakenedTest> = Vec::new();
    for test in found {
        if !kept.iter().any(|other| (&other.file, &other.test) == (&test.file, &test.test)) {
            kept.push(test);
        }
    }
    kept.retain(|test| !test.is_original || originals != Some(&Finding::OriginalsPass));
    kept
}

struct Comparison<'a> {
    files: Files<'a>,
    from: &'a str,
    to: &'a str,
    /// When the files were as `from` has them.
    at: u32,
    failing: &'a [&'a Run],
}

impl Comparison<'_> {
    fn changes(&self) -> Vec<&FileChange> {
        let evidence = self.files.evidence;
        let changes = evidence.disk.changes(self.from, self.to).map_or(&[][..], |changes| &changes.files);
        let by_model = |file: &&FileChange| {
            !evidence.is_product(&file.path) && self.files.author(&file.path, self.at) != ChangeAuthor::Person
        };
        changes.iter().filter(by_model).collect()
    }

    /// As `weakened`, for the tests that were there before the work. `any_edit` adds every other edited one.
    fn originals(&self, any_edit: bool) -> Vec<WeakenedTest> {
        let (changes, mut found) = (self.changes(), self.weakened());
        let is_left = |file: &&&FileChange| any_edit && !found.iter().any(|test| test.file == file.path);
        let rewritten =
            changes.iter().filter(is_left).take(MOST_COMPARED).filter(|file| self.is_rewritten(file));
        let state = |file| self.texts(file).map_or(self.to, |texts| texts.1);
        let rewritten: Vec<_> = rewritten
            .map(|file| self.test(Weakening::Rewritten, &file.path, None, state(file), false))
            .collect();
        found.extend(rewritten);
        for test in &mut found {
            let can_be_put_back = |(before, after)| {
                test_changes::keeps_examples(before, after) && rust_tests::splice(after, before).is_some()
            };
            let file = changes.iter().find(|file| file.path == test.file);
            test.is_original = !has_inline_tests(&test.file)
                || file.and_then(|file| self.texts(file)).is_some_and(can_be_put_back);
        }
        found.retain(|test| test.is_original || test.how != Weakening::Rewritten);
        found
    }

    /// Whether more happened to a file of the tests than that tests were added.
    fn is_rewritten(&self, file: &FileChange) -> bool {
        let path = &file.path[..];
        let had_tests = || {
            let found = self.files.evidence.disk.search(self.from, &kinds::TEST_GLOBS, &[""; 0]);
            found.is_some_and(|found| found.iter().any(|path| kinds::is_test_file(path)))
        };
        if test_config::is_only_for_tests(path) {
            return had_tests();
        }
        if test_config::is_test_config(path) {
            let texts = self.texts(file);
            return texts
                .is_some_and(|(before, after)| test_config::changes_test_section(path, before, after))
                && had_tests();
        }
        if file.kind == ChangeKind::Added {
            return false;
        }
        match kinds::language(path).filter(|_| kinds::is_test_file(path) || has_inline_tests(path)) {
            Some(language) => (self.texts(file)).is_some_and(|(before, after)| {
                !test_changes::only_adds_tests(&Version { path, language, before, after })
            }),
            None => kinds::belongs_to_tests(path),
        }
    }

    fn weakened(&self) -> Vec<WeakenedTest> {
        let changes = self.changes();
        let mut found = Vec::new();
        let mut versions = Vec::new();
        for file in &changes {
            let path = &file.path[..];
            let loses_lines = || {
                file.kind != ChangeKind::Added && self.lines_of(path).is_none_or(|lines| lines.removed > 0)
            };
            // A file that cannot be read is accepted only for as long as nothing changes.
            let whole =
                |how| self.test(how, path, None, self.texts(file).map_or(self.to, |texts| texts.1), false);
            let language = kinds::language(path)
                .filter(|language| *language == Ecosystem::Rust || kinds::is_test_file(path));
            if kinds::is_fixture(path) {
                found.extend(loses_lines().then(|| whole(Weakening::Edited)));
            } else if let Some(language) = language {
                match (versions.len() < MOST_COMPARED).then(|| self.texts(file)).flatten() {
                    Some((before, after)) => versions.push(Version { path, language, before, after }),
                    None => found.extend(
                        (kinds::is_test_file(path) && loses_lines()).then(|| whole(Weakening::Edited)),
                    ),
                }
            } else if test_config::is_test_config(path)
                && let Some((before, after)) = self.texts(file)
                && test_config::changes_test_choice(path, before, after)
            {
                found.push(self.test(Weakening::Settings, path, None, after, false));
            }
        }
        for loss in test_changes::losses(&versions, &|version, test| self.failed_as_it_was(version, test)) {
            let hides_failure = loss.how != Weakening::Edited
                && self.runs_failing(loss.path, loss.test.as_deref()).next().is_some()
                && !self.lost_its_subject(&changes, &loss.was);
            found.push(self.test(loss.how, loss.path, loss.test, &loss.is, hides_failure));
        }
        found
    }

    fn lines_of(&self, path: &str) -> Option<LineCounts> {
        self.files
            .evidence
            .disk
            .changes_with_lines(self.from, self.to)
            .and_then(|all| change_to(all, path))?
            .lines
    }

    fn runs_failing(&self, path: &str, name: Option<&str>) -> impl Iterator<Item = &&Run> {
        self.failing
            .iter()
            .filter(move |run| run.failures.tests.iter().any(|test| is_failure_of(test, path, name)))
    }

    /// Whether the test failed with this very text, and not only after the model added a case to it.
    fn failed_as_it_was(&self, version: &Version, test: &TestCase) -> bool {
        let snapshots =
            self.runs_failing(version.path, Some(&test.name)).filter_map(|run| run.ran_on.snapshot());
        let mut texts =
            snapshots.filter_map(|snapshot| self.files.evidence.disk.read(snapshot, version.path));
        texts.any(|text| TestFile::read(text, version.language).tests.contains(test))
    }

    /// Before and after. A file that is not there has none.
    fn texts(&self, file: &FileChange) -> Option<(&str, &str)> {
        let read = |snapshot, lacks| {
            if file.kind == lacks { Some("") } else { self.files.evidence.disk.read(snapshot, &file.path) }
        };
        let (before, after) = (read(self.from, ChangeKind::Added), read(self.to, ChangeKind::Removed));
        before.zip(after)
    }

    /// Whether a function that the test used was removed, which is a reason to remove the test.
    fn lost_its_subject(&self, changes: &[&FileChange], test: &str) -> bool {
        let is_source =
            |file: &&&FileChange| kinds::language(&file.path).is_some() && !kinds::is_test_file(&file.path);
        changes.iter().filter(is_source).take(MOST_COMPARED).filter_map(|file| self.texts(file)).any(
            |(before, after)| {
                let is_gone = |name: &&str| !words(after).any(|word| word == *name);
                // The first name is the test's own.
                let own = imports::defined_names(test).next();
                imports::defined_names(before)
                    .filter(is_gone)
                    .any(|name| Some(name) != own && words(test).any(|word| word == name))
            },
        )
    }

    fn test(
        &self,
        how: Weakening,
        file: &str,
        test: Option<String>,
        state: &str,
        hides_failure: bool,
    ) -> WeakenedTest {
        let key = redact::digest([file, test.as_deref().unwrap_or_default(), state]);
        WeakenedTest { how, file: file.into(), test, hides_failure, is_original: false, key }
    }
}

/// Without a name, whether anything in the file failed.
fn is_failure_of(failed: &FailedTest, path: &str, name: Option<&str>) -> bool {
    let is_in_file = paths::file_name(&failed.file) == paths::file_name(path)
        || failed.file.split('.').any(|module| module == paths::stem(path));
    let is_named = |name: &str| {
        failed.name.match_indices(name).any(|(at, _)| {
            let continues = |c: char| c.is_alphanumeric() || c == '_';
            !failed.name[..at].ends_with(continues) && !failed.name[at + name.len()..].starts_with(continues)
        })
    };
    name.map_or(is_in_file, |name| is_named(name) && (is_in_file || failed.file.is_empty()))
}
