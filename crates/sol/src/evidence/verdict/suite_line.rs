//! The command line that runs a project's whole suite, in the environment that the model gave its checks.

use std::collections::BTreeSet;

use tiller_shell::Standalone;
use tiller_shell::checks::{CheckKind, Ecosystem, Via};
use tiller_workspace::quoted;

use super::Judge;
use super::runs::Weighed;
use super::suite::{Selected, Suite};
use crate::evidence::command::Command;
use crate::evidence::recipe::Recipe;
use crate::evidence::{CheckResult, DiskAnswer};
use crate::project::{kinds, paths, test_config};

/// A run's last words are dropped one by one, up to this many.
const MOST_DROPPED: usize = 24;
/// Past this many changed files, the first stand for the rest.
const MOST_TRACED: usize = 60;

pub struct SuiteLine {
    pub text: String,
    /// It runs all the tests of each file's package.
    pub reaches_all: bool,
    /// The person was asked about a part of it, and agreed only for that once.
    pub was_approved: bool,
}

/// Nothing, if it would reach none of the files, or would lack a build that the model made.
pub fn for_files(judge: &Judge, files: &[&str]) -> Option<SuiteLine> {
    let (suite, evidence) = (judge.files.suite()?, judge.files.evidence);
    let traced = &files[..files.len().min(MOST_TRACED)];
    let mut candidates: Vec<(String, Command)> = (candidate_lines(judge, suite, traced).into_iter())
        .filter_map(|line| {
            let is_test = |command: &Command| command.runs_tests() || evidence.own.names(command);
            let command = evidence.checks_alone(&line, "")?.into_iter().rfind(is_test)?;
            Some((line, command))
        })
        .collect();
    let is_named = |command: &Command| evidence.own.names(command);
    candidates.sort_by_key(|(_, command)| {
        !is_named(command) && !Selected::by(suite, command).is_some_and(|run| run.is_whole_suite())
    });
    let runs = |command: &Command, path: &str| match is_browser_test(suite, path) {
        _ if is_named(command) => true,
        true => is_suite_of_its_own(command) && command.kind() == Some(CheckKind::Browser),
        false => Selected::by(suite, command).is_some_and(|run| run.runs_every_test_of(path)),
    };
    let mut chosen: Vec<&(String, Command)> = Vec::new();
    let mut reaches_all = true;
    for path in files {
        if !chosen.iter().any(|(_, command)| runs(command, path)) {
            let found = candidates.iter().find(|(_, command)| runs(command, path));
            reaches_all &= found.is_some();
            chosen.extend(found);
        }
    }
    chosen.first()?;
    // `npm test` may not run what `npm run test:integration` does.
    for other in candidates.iter().filter(|(_, command)| is_suite_of_its_own(command)) {
        let is_current = judge.runs.last(|run| run.fresh && run.past.run.command.is_same(&other.1)).is_some();
        let is_chosen = chosen.iter().any(|(_, command)| command.covers(&other.1));
        if is_current && !is_chosen && other.1.kind() != Some(CheckKind::Browser) {
            chosen.push(other);
        }
    }
    let builds: Vec<&Recipe> = judge.builds().filter_map(|run| judge.recipe_of(run)).collect();
    let mut lines: Vec<String> = builds.iter().map(|it| from(&it.directory, &it.alone.line())).collect();
    if builds.is_empty() {
        lines = declared_builds(suite, traced);
    }
    if lines.is_empty() && judge.builds().next().is_some() {
        return None;
    }
    lines.extend(chosen.iter().map(|(line, _)| line.clone()));
    let is_used = |recipe: &&Recipe| chosen.iter().any(|(_, command)| recipe.runs(command));
    Some(SuiteLine {
        text: match &lines[..] {
            [only] => only.clone(),
            _ => lines.iter().map(|line| format!("({line})")).collect::<Vec<_>>().join(" && "),
        },
        reaches_all,
        was_approved: evidence.recipes.iter().filter(is_used).chain(builds).any(|recipe| recipe.was_approved),
    })
}

fn is_browser_test(suite: Suite, path: &str) -> bool {
    let is_js_test = kinds::is_test_file(path) && kinds::language(path) == Some(Ecosystem::Js);
    is_js_test && (path.contains(".cy.") || suite.file(path).text.contains("@playwright/test"))
}

/// A project's script or a browser's runner, given nothing to pick from it.
fn is_suite_of_its_own(command: &Command) -> bool {
    command.check.as_ref().is_some_and(|check| {
        let is_part_of_name = |filter: &String| !filter.contains('=');
        (check.via == Via::Script || check.kind == CheckKind::Browser)
            && check.scope.targets.is_empty()
            && check.scope.filters.iter().all(is_part_of_name)
    })
}

/// For each package that is loaded from output which snapshots ignore, and which a copy would find already built.
fn declared_builds(suite: Suite, files: &[&str]) -> Vec<String> {
    let is_built = |path: &&str| {
        let entries = test_config::built_entries(suite.file(path).text);
        entries.iter().any(|folder| !suite.has_files_in(&paths::resolve("", paths::folder(path), folder)))
    };
    let built = manifests(suite, "package.json", files).into_iter().filter(is_built);
    built.map(|path| from(paths::folder(path), &format!("{} run build", package_manager(suite)))).collect()
}

fn package_manager(suite: Suite) -> &'static str {
    let has = |name| suite.nearest(name, "").is_some();
    match () {
        _ if has("pnpm-workspace.yaml") || has("pnpm-lock.yaml") => "pnpm",
        _ if has("yarn.lock") => "yarn",
        _ => "npm",
    }
}

/// Best first: what the model ran, what the project declares, the model's runs widened, and the usual command.
fn candidate_lines(judge: &Judge, suite: Suite, files: &[&str]) -> Vec<String> {
    let has_run_tests = |run: &&Weighed| {
        let failures = &run.past.run.failures;
        run.kind.runs_tests() && (run.result == CheckResult::Passed || run.is_hidden() || failures.ran_tests)
    };
    let recipes: Vec<_> = (judge.runs.all().rev().filter(has_run_tests))
        .filter_map(|run| judge.recipe_of(run))
        .filter(|recipe| !paths::is_absolute(&recipe.directory))
        .collect();
    let mut lines: Vec<String> = recipes.iter().map(|it| from(&it.directory, &it.alone.line())).collect();
    lines.extend(declared(suite, files));
    lines.extend(
        recipes.iter().take(4).flat_map(|it| widened(&it.alone).map(|line| from(&it.directory, &line))),
    );
    lines.extend(usual(suite, files));
    let mut seen = BTreeSet::new();
    lines.retain(|line| seen.insert(line.clone()));
    lines
}

fn from(directory: &str, line: &str) -> String {
    if directory.is_empty() { line.into() } else { format!("cd {} && {line}", quoted(directory)) }
}

/// `uv run pytest -q tests/a.py` without its last words.
fn widened(alone: &Standalone) -> impl Iterator<Item = String> {
    let is_go = alone.words.iter().any(|word| word == "go");
    let lengths = (1..=alone.words.len()).rev().take(MOST_DROPPED);
    let is_complete = move |length: &usize| match &alone.words[length - 1][..] {
        last if is_go => last == "test",
        // An option at the end may have lost its value.
        last => !last.starts_with('-') || last == "--test",
    };
    let end = if is_go { " ./..." } else { "" };
    lengths
        .filter(is_complete)
        .map(move |length| format!("{}{}{end}", alone.setup, alone.words[..length].join(" ")))
}

/// The manifests of that name at the top and nearest to each file.
fn manifests<'a>(suite: Suite<'a>, name: &str, files: &[&str]) -> Vec<&'a str> {
    let folders = [""].into_iter().chain(files.iter().map(|path| paths::folder(path)));
    let mut found: Vec<&str> = folders.filter_map(|folder| suite.nearest(name, folder)).collect();
    found.sort_by_key(|path| (path.len(), *path));
    found.dedup();
    found
}

fn declared(suite: Suite, files: &[&str]) -> Vec<String> {
    let (manager, is_pnpm_workspace) =
        (package_manager(suite), suite.nearest("pnpm-workspace.yaml", "").is_some());
    let mut lines = Vec::new();
    for path in manifests(suite, "package.json", files) {
        if test_config::declares_tests(path, suite.file(path).text) {
            lines.push(from(paths::folder(path), &format!("{manager} test")));
        } else if is_pnpm_workspace && paths::folder(path).is_empty() {
            lines.push("pnpm -r test".into());
        }
    }
    lines
}

fn usual(suite: Suite, files: &[&str]) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, line) in [("Cargo.toml", "cargo test --workspace"), ("go.mod", "go test ./...")] {
        lines.extend(manifests(suite, name, files).into_iter().map(|path| from(paths::folder(path), line)));
    }
    if suite.has_tests_in(Ecosystem::Python) {
        let is_there = |python: &&str| matches!(suite.disk.changed_at(python), DiskAnswer::Time(_));
        let own = [".venv/bin/python", "venv/bin/python"].into_iter().find(is_there);
        lines.push(own.map_or("pytest".into(), |python| format!("{python} -m pytest")));
    }
    let makefiles = manifests(suite, "Makefile", files).into_iter();
    let with_tests =
        makefiles.filter(|path| suite.file(path).text.lines().any(|line| line.starts_with("test:")));
    lines.extend(with_tests.map(|path| from(paths::folder(path), "make test")));
    let uses_node_test = |path: &&str| {
        kinds::language(path) == Some(Ecosystem::Js) && suite.file(path).text.contains("node:test")
    };
    lines.extend(suite.test_files().iter().take(3).any(uses_node_test).then(|| "node --test".into()));
    lines
}
