//! Whether the checks that pass plausibly reach every changed file.

use tiller_shell::checks::{EVERY_PACKAGE, Ecosystem, Via};
use tiller_workspace::{ChangeKind, FileChange};

use super::files::Work;
use super::runs::Weighed;
use super::suite::{MOST_READ, Selected, Suite};
use crate::project::imports::{self, File};
use crate::project::test_cases::{TestCase, TestFile};
use crate::project::{kinds, paths};

/// Past this many changed files, only a run that needs no file read reaches one.
const MOST_TRACED: usize = 60;

/// What the proofs leave open. For work that is not known, it names no file.
#[derive(Default)]
pub struct Gap {
    pub unreached: Vec<String>,
    /// Only some of their own tests ran.
    pub reached_in_part: Vec<String>,
}

pub fn gap(suite: Suite, work: &Work, proofs: &[&Weighed]) -> Option<Gap> {
    let mut selections = Vec::new();
    for proof in proofs {
        match Selected::by(suite, &proof.past.run.command) {
            Some(selected) if !proof.is_named => {
                if proof.kind.runs_tests() || !suite.has_tests() {
                    selections.push(selected);
                }
            }
            // The person has said that this command is the project's check.
            _ => return None,
        }
    }
    if selections.is_empty() || (work.is_unknown && !selections.iter().any(Selected::is_whole_suite)) {
        return Some(Gap::default());
    }
    let is_few = work.files.len() <= MOST_TRACED;
    let mut gap = Gap::default();
    let has_other_work = work.files.iter().any(|file| !kinds::is_lock_file(&file.path));
    let needs_reaching = |file: &&&FileChange| match file.kind {
        // Whether a test may go is for the person to say.
        ChangeKind::Removed if kinds::is_test_file(&file.path) => false,
        // It follows from a manifest, or a runner made it.
        _ => !(has_other_work && kinds::is_lock_file(&file.path)),
    };
    for change in work.files.iter().filter(needs_reaching) {
        let snapshot = if change.kind == ChangeKind::Removed { work.from } else { suite.now };
        let source = Source { change, snapshot };
        let reaching: Vec<&Selected> = selections.iter().filter(|it| it.reaches(source, is_few)).collect();
        if reaching.is_empty() {
            gap.unreached.push(change.path.clone());
        } else if is_few && leaves_own_tests_out(suite, &reaching, source) {
            gap.reached_in_part.push(change.path.clone());
        }
    }
    (!gap.unreached.is_empty() || !gap.reached_in_part.is_empty()).then_some(gap)
}

/// Whether a pass of this run would answer for any of the work.
pub fn reaches_any(suite: Suite, work: &Work, run: &Weighed) -> bool {
    let Some(selected) = Selected::by(suite, &run.past.run.command).filter(|_| !run.is_named) else {
        return true;
    };
    let reaches = |change: &&FileChange| {
        let snapshot = if change.kind == ChangeKind::Removed { work.from } else { suite.now };
        selected.reaches(Source { change, snapshot }, true)
    };
    (run.kind.runs_tests() || !suite.has_tests())
        && (selected.is_whole_suite() || work.files.iter().take(MOST_TRACED).any(reaches))
}

/// A run that picks tests by name must pick all those about the file. And since every test imports a
/// package's entry, no one file of tests answers for that.
fn leaves_own_tests_out(suite: Suite, reaching: &[&Selected], source: Source) -> bool {
    let path = &source.change.path[..];
    let is_entry = imports::is_entry(path);
    let skips_examples = |run: &Selected| run.skips_examples() && source.file(suite).text.contains("/// ```");
    let is_enough = |run: &&Selected| !run.picks_by_name() && (!is_entry || run.runs_package_of(path));
    if reaching.iter().all(|run| skips_examples(run)) {
        return true;
    }
    let Some(language) = kinds::language(path).filter(|_| !reaching.iter().any(is_enough)) else {
        return false;
    };
    let files = match is_entry {
        true => {
            suite.test_files().into_iter().filter(|test| kinds::language(test) == Some(language)).collect()
        }
        false => reaching.iter().flat_map(|run| run.files()).collect(),
    };
    let source = source.file(suite);
    likely_tests(suite, files, path).into_iter().filter(|file| is_about(*file, file.text, source)).any(
        |file| {
            let picked: Vec<String> =
                reaching.iter().filter(|run| run.looks_at(file.path)).map(|run| run.picked(file)).collect();
            let is_own_file = is_entry || file.path == path || imports::is_named_after(file.path, path);
            let is_left_out = |test: &TestCase| {
                (is_own_file || imports::uses_names_of(&test.text, source))
                    && !picked.iter().any(|text| text.contains(&test.text))
            };
            let tests = TestFile::read(file.text, language).tests;
            // Macros make tests that cannot be told apart.
            let has_unread_tests =
                tests.is_empty() && (kinds::is_test_file(file.path) || file.text.contains("#[cfg(test)]"));
            !picked.iter().any(|text| text == file.text)
                && (has_unread_tests || tests.iter().any(is_left_out))
        },
    )
}

/// A changed file, and a snapshot that holds it.
#[derive(Clone, Copy)]
struct Source<'a> {
    change: &'a FileChange,
    snapshot: &'a str,
}

impl<'a> Source<'a> {
    fn file(self, suite: Suite<'a>) -> File<'a> {
        let path = &self.change.path;
        File { path, text: suite.disk.read(self.snapshot, path).unwrap_or_default() }
    }
}

impl Selected<'_> {
    fn reaches(&self, source: Source, may_read: bool) -> bool {
        let (path, selection) = (&source.change.path[..], &self.command.selection);
        let language = kinds::language(path);
        let is_foreign = language
            .zip(self.language())
            .is_some_and(|(own, tested)| own != tested && self.suite.has_tests_in(own));
        if selection.unknown || is_foreign || self.skips_target(path) {
            return false;
        }
        let is_narrowed = self.picks_by_name() || !selection.excluded.is_empty();
        let holds_it = self.runs_package_of(path);
        if holds_it && !is_narrowed {
            return true;
        }
        // Elsewhere a test reaches what it imports, whichever package that is in.
        let is_by_package = matches!(self.language(), Some(Ecosystem::Go | Ecosystem::Rust))
            || !selection.packages.is_empty();
        if !may_read || (is_by_package && !holds_it) {
            return false;
        }
        let source = source.file(self.suite);
        let tests = likely_tests(self.suite, self.files(), path);
        let any_about =
            |part: &dyn Fn(File) -> String| tests.iter().any(|test| is_about(*test, &part(*test), source));
        let avoids_it = !selection.excluded.is_empty() && any_about(&|test| self.left_out(test));
        !avoids_it && ((holds_it && !self.picks_by_name()) || any_about(&|test| self.picked(test)))
    }

    /// Whether it runs all the tests of the file's package, whichever files of tests there are.
    pub fn runs_every_test_of(&self, path: &str) -> bool {
        let scope = &self.check.scope;
        let is_foreign =
            kinds::language(path).zip(self.language()).is_some_and(|(own, tested)| own != tested);
        (scope.targets.is_empty() || scope.names_test_folder())
            && self.check.via != Via::File
            // Such as `SKIP_SLOW=1`.
            && !scope.filters.iter().any(|filter| filter.starts_with(|c: char| c.is_ascii_uppercase()))
            && self.command.selection == Default::default()
            && !self.skips_examples()
            && !is_foreign
            && self.runs_package_of(path)
    }

    /// Whether it would run all the tests of the file's package, were none picked or left out by name.
    fn runs_package_of(&self, path: &str) -> bool {
        let (suite, folder, packages) = (self.suite, paths::folder(path), &self.command.selection.packages);
        let manifest = |name| suite.nearest(name, folder);
        let is_named = |manifest: &str| {
            let text = suite.disk.read(suite.now, manifest).unwrap_or_default();
            let name = text.lines().find_map(|line| {
                line.trim().trim_start_matches('"').strip_prefix("name")?.split('"').rev().nth(1)
            });
            let is_it = |package: &str| {
                Some(package) == name || package.trim_start_matches("./") == paths::folder(manifest)
            };
            packages.iter().any(|package| is_it(package.trim_end_matches("...")))
        };
        match (self.language(), manifest("Cargo.toml")) {
            (Some(Ecosystem::Rust), Some(own)) if !packages.is_empty() => is_named(own),
            (Some(Ecosystem::Rust), Some(own)) => {
                suite.nearest("Cargo.toml", &self.folder).is_some_and(|top| {
                    let text = suite.file(top).text;
                    let runs_members = self.check.scope.extras.iter().any(|extra| extra == EVERY_PACKAGE)
                        || !(text.contains("[package]") || text.contains("default-members"));
                    top == own
                        || (runs_members
                            && (paths::holds(paths::folder(top), own) || !text.contains("[workspace]")))
                })
            }
            (Some(Ecosystem::Go), _) => {
                let is_in_module =
                    manifest("go.mod").is_none_or(|own| Some(own) == suite.nearest("go.mod", &self.folder));
                let package_data = path.split_once("testdata/").map(|(package, _)| format!("{package}a.go"));
                is_in_module
                    && (self.looks_at(package_data.as_deref().unwrap_or(path)) || self.has_every_file_in(""))
            }
            _ if !packages.is_empty() => manifest("package.json").is_some_and(is_named),
            _ => {
                (paths::holds(&self.folder, path) && self.has_every_file_in(&self.folder))
                    || self.has_every_file_in("")
            }
        }
    }
}

/// The files of tests, or if there are many, those that look closest to `source`.
fn likely_tests<'a>(suite: Suite<'a>, mut files: Vec<&'a str>, source: &str) -> Vec<File<'a>> {
    if kinds::language(source) == Some(Ecosystem::Go) {
        files.retain(|path| paths::folder(path) == paths::folder(source));
    }
    if files.len() > MOST_READ {
        let mentions = suite.find(&kinds::TEST_GLOBS, &[paths::stem(source)]);
        let is_mentioned = |path: &str| mentions.iter().any(|it| it == path);
        files.sort_by_key(|path| {
            (*path != source, !imports::is_named_after(path, source), !is_mentioned(path))
        });
        files.truncate(MOST_READ);
    }
    files.into_iter().map(|path| suite.file(path)).collect()
}

/// Whether `part` of a test file is about `source`.
fn is_about(test: File, part: &str, source: File) -> bool {
    match kinds::language(source.path) {
        _ if part.is_empty() => false,
        Some(Ecosystem::Go | Ecosystem::Rust) => {
            test.path == source.path
                || imports::is_named_after(test.path, source.path)
                || imports::uses_names_of(part, source)
        }
        _ => imports::is_about(test, source),
    }
}
