//! The project's tests as they are on disk, and those of them that a command runs.

use tiller_shell::checks::{Check, Ecosystem, FailedTest, Via};
use tiller_text::typed::fits;

use crate::evidence::command::Command;
use crate::evidence::disk::{Disk, MAX_FOUND};
use crate::project::imports::File;
use crate::project::test_cases::TestFile;
use crate::project::{among, kinds, paths, test_config};

/// The most test files that are read to answer one question.
pub const MOST_READ: usize = 30;

#[derive(Clone, Copy)]
pub struct Suite<'a> {
    pub disk: &'a Disk,
    pub now: &'a str,
    pub workspace: &'a str,
}

impl<'a> Suite<'a> {
    pub fn file(self, path: &'a str) -> File<'a> {
        File { path, text: self.disk.read(self.now, path).unwrap_or_default() }
    }

    pub fn find(self, globs: &[&str], text: &[&str]) -> &'a [String] {
        self.disk.search(self.now, globs, text).unwrap_or_default()
    }

    /// Absent if they cannot all be listed.
    fn all_test_files(self) -> Option<Vec<&'a str>> {
        let named = self
            .disk
            .search(self.now, &kinds::TEST_GLOBS, &[""; 0])
            .filter(|found| found.len() < MAX_FOUND)?;
        let inline =
            self.disk.search(self.now, &["**/*.rs"], &["#[test]", "::test]", "#[cfg(test)]", "/// ```"])?;
        let mut files: Vec<&str> =
            named.iter().filter(|path| kinds::is_test_file(path)).chain(inline).map(|it| &it[..]).collect();
        files.sort_unstable();
        files.dedup();
        Some(files)
    }

    pub fn test_files(self) -> Vec<&'a str> {
        self.all_test_files().unwrap_or_default()
    }

    pub fn has_tests(self) -> bool {
        let declares = |path: &'a String| test_config::declares_tests(path, self.file(path).text);
        self.all_test_files().is_none_or(|files| !files.is_empty())
            || self
                .find(&["**/package.json", "**/Makefile"], &["test", "check:"])
                .iter()
                .take(MOST_READ)
                .any(declares)
    }

    pub fn has_tests_in(self, language: Ecosystem) -> bool {
        let is_own_test = |path: &str| {
            kinds::language(path) == Some(language)
                && (language == Ecosystem::Rust || kinds::is_test_file(path))
        };
        match self.all_test_files() {
            Some(files) => files.into_iter().any(is_own_test),
            None => (self.disk.search(self.now, &kinds::test_globs_of(language), &[""; 0]))
                .is_none_or(|found| found.iter().any(|path| is_own_test(path))),
        }
    }

    pub fn has_files_in(self, folder: &str) -> bool {
        // A folder's name may hold what a pattern takes for a wildcard.
        let pattern = folder.replace(['[', ']', '*', '\\'], "?") + "/**";
        !self.find(&[&pattern], &[]).is_empty()
    }

    /// The path of the nearest `name` in `folder` or above it.
    pub fn nearest(self, name: &str, folder: &str) -> Option<&'a str> {
        let all = self.find(&[&format!("**/{name}")], &[]).iter();
        all.filter(|path| paths::holds(paths::folder(path), folder))
            .max_by_key(|path| path.len())
            .map(|it| &it[..])
    }
}

/// A file, a folder or a pattern that a command names, and the test in it if it names one.
struct Target {
    written: String,
    path: String,
    test: Option<String>,
}

/// The tests that one command runs.
pub struct Selected<'a> {
    pub suite: Suite<'a>,
    pub command: &'a Command,
    pub check: &'a Check,
    pub folder: String,
    targets: Vec<Target>,
}

impl<'a> Selected<'a> {
    pub fn by(suite: Suite<'a>, command: &'a Command) -> Option<Self> {
        let check = command.scoped_check()?;
        let scope = &check.scope;
        let folder = command.folder(suite.workspace);
        let target = |written: &String| {
            let (named, test) =
                written.split_once("::").map_or((&written[..], None), |(file, test)| (file, Some(test)));
            let test = test.and_then(|test| test.split('[').next()?.rsplit("::").next()).map(str::to_owned);
            let named = named
                .rsplit_once(':')
                .filter(|(_, line)| line.parse::<u32>().is_ok())
                .map_or(named, |it| it.0);
            Target {
                written: named.into(),
                path: paths::resolve(suite.workspace, &scope.directory, named),
                test,
            }
        };
        let targets = match check.via {
            Via::File if kinds::is_test_file(&check.runner) => vec![target(&check.runner)],
            // Cargo's targets are names of tests, not paths.
            _ if check.runner == "cargo test" => Vec::new(),
            _ => scope.targets.iter().map(target).collect(),
        };
        Some(Self { suite, command, check, folder, targets })
    }

    /// The language of the tests, where the command tells.
    pub fn language(&self) -> Option<Ecosystem> {
        let check = self.command.stands_for.as_ref().unwrap_or(self.check);
        Some(check.ecosystem).filter(|language| !matches!(language, Ecosystem::Any | Ecosystem::Other))
    }

    pub fn picks_by_name(&self) -> bool {
        !self.command.selection.names.is_empty()
            || self.targets.iter().any(|target| self.test_of(target).is_some())
    }

    /// unittest's `tests.test_a.Case.test_b` names a test as `a.py::b` does.
    fn test_of<'b>(&self, target: &'b Target) -> Option<&'b str> {
        let dotted = || {
            let (module, last) =
                target.written.rsplit_once('.').filter(|_| self.language() == Some(Ecosystem::Python))?;
            let is_class = |name: &str| name.starts_with(char::is_uppercase);
            (is_class(last) || module.rsplit('.').next().is_some_and(is_class)).then_some(last)
        };
        target.test.as_deref().or_else(dotted)
    }

    fn names(&self, target: &Target, path: &str) -> bool {
        let as_module =
            || paths::resolve(self.suite.workspace, &self.folder, &target.written.replace('.', "/"));
        match (target.path.strip_suffix("(package)"), self.language()) {
            (Some(package), _) => paths::folder(path) == package.trim_end_matches('/'),
            _ if target.path.contains('*') => fits(&target.path.replace("**/", "*"), path),
            _ if paths::holds(&target.path, path) => true,
            (_, Some(Ecosystem::Js)) => self.check.via != Via::File && path.contains(&target.written),
            (_, Some(Ecosystem::Python)) => {
                paths::holds(&as_module(), path) || paths::holds(paths::without_extension(path), &as_module())
            }
            _ => false,
        }
    }

    /// Whether the file lies where the command looks, whichever tests it then picks.
    pub fn looks_at(&self, path: &str) -> bool {
        match self.targets.is_empty() {
            true => paths::holds(&self.folder, path),
            false => self.targets.iter().any(|target| self.names(target, path)),
        }
    }

    fn own_test_files(&self) -> impl Iterator<Item = &'a str> {
        let language = self.language();
        self.suite
            .test_files()
            .into_iter()
            .filter(move |path| language.is_none() || kinds::language(path) == language)
    }

    /// With any file that it names outright, whatever that is called.
    pub fn files(&self) -> Vec<&str> {
        let mut files: Vec<&str> = self.own_test_files().filter(|path| self.looks_at(path)).collect();
        let outright =
            self.targets.iter().map(|target| &target.path[..]).filter(|path| kinds::language(path).is_some());
        files.extend(outright.filter(|path| !path.contains('*')).collect::<Vec<_>>());
        files.sort_unstable();
        files.dedup();
        files
    }

    /// Whether it leaves out no file of tests in `folder`.
    pub fn has_every_file_in(&self, folder: &str) -> bool {
        let mut files = self.own_test_files().filter(|path| paths::holds(folder, path)).peekable();
        let is_usual =
            folder == self.folder && (self.targets.is_empty() || self.check.scope.names_test_folder());
        is_usual || (files.peek().is_some() && files.all(|path| self.looks_at(path)))
    }

    /// Cargo runs the examples in documentation only when no kind of target is named.
    pub fn skips_examples(&self) -> bool {
        let names_targets = |filter: &String| {
            among("--lib --bin --bins --test --tests", filter.split('=').next().unwrap_or_default())
        };
        self.check.runner == "cargo test" && self.check.scope.filters.iter().any(names_targets)
    }

    /// `cargo test --lib` does not even compile these.
    pub fn skips_target(&self, path: &str) -> bool {
        let is_other_target = path.ends_with("src/main.rs")
            || path.contains("src/bin/")
            || (!path.contains("src/")
                && paths::folder(path).split('/').any(|part| among("tests examples benches", part)));
        let has = |wanted: &str| self.check.scope.filters.iter().any(|filter| filter.starts_with(wanted));
        is_other_target && has("--lib=") && !has("--test") && !has("--bin")
    }

    pub fn is_whole_suite(&self) -> bool {
        !self.skips_examples()
            && self.command.selection == Default::default()
            && !self.picks_by_name()
            && self.has_every_file_in("")
    }

    /// The text of the tests in a file that the names pick. Empty if they pick none.
    pub fn picked(&self, file: File) -> String {
        let of_targets =
            self.targets.iter().filter(|target| self.names(target, file.path)).map(|it| self.test_of(it));
        let mut names: Vec<&str> = of_targets.collect::<Option<_>>().unwrap_or_default();
        names.extend(self.command.selection.names.iter().map(String::as_str));
        if names.is_empty() { file.text.into() } else { matching(file, &names) }
    }

    pub fn left_out(&self, file: File) -> String {
        let excluded = self.command.selection.excluded.iter();
        let of_file =
            |written: &&String| written.split_once("::").is_none_or(|(path, _)| file.path.ends_with(path));
        let names = excluded
            .filter(of_file)
            .filter_map(|written| written.trim_start_matches("./").rsplit("::").next());
        matching(file, &names.collect::<Vec<_>>())
    }

    /// Whether it runs a test that an earlier run named.
    pub fn includes(&self, test: &FailedTest) -> bool {
        let selection = &self.command.selection;
        let whole_name = format!("{} {}", test.file, test.name).to_lowercase();
        let is_in_name =
            |word: &String| whole_name.contains(&word.rsplit("::").next().unwrap_or(word).to_lowercase());
        if selection.unknown || selection.excluded.iter().any(is_in_name) {
            return false;
        }
        if self.language() == Some(Ecosystem::Rust) {
            return selection.names.iter().any(is_in_name);
        }
        let may_hold_it = |path: &&str| {
            test.file.is_empty()
                || paths::file_name(&test.file) == paths::file_name(path)
                || test.file.split('.').any(|module| module == paths::stem(path))
        };
        self.files().into_iter().filter(may_hold_it).take(MOST_READ).any(|path| {
            let file = File { path, text: self.suite.disk.read(self.suite.now, path).unwrap_or_default() };
            let picked = self.picked(file);
            let tests = kinds::language(path).map(|language| TestFile::read(&picked, language).tests);
            (picked == file.text && !test.file.is_empty())
                || tests.iter().flatten().any(|case| test.name.contains(&case.name))
        })
    }
}

/// The tests that have one of `names` in their own name, their group's or their file's.
fn matching(file: File, names: &[&str]) -> String {
    let has_name = |text: &str| {
        names.iter().any(|name| text.to_lowercase().contains(&name.to_lowercase().replace('*', "")))
    };
    let Some(language) = kinds::language(file.path) else { return String::new() };
    let TestFile { tests, rest } = TestFile::read(file.text, language);
    let opens_group = |line: &&str| {
        ["describe", "class ", "suite", "context", "mod "].iter().any(|it| line.trim_start().starts_with(it))
    };
    // Go's patterns are about tests alone.
    if language != Ecosystem::Go && (has_name(file.path) || rest.lines().filter(opens_group).any(has_name)) {
        return file.text.into();
    }
    tests.iter().filter(|test| has_name(&test.name)).flat_map(|test| [&test.text[..], "\n"]).collect()
}
