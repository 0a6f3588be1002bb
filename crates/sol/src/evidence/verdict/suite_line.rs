//! The command line that runs a project's whole suite, in the environment that the model gave its checks.

use std::collections::BTreeSet;

use tiller_shell::Alone;
use tiller_shell::checks::Ecosystem;
use tiller_workspace::quoted;

use super::Judge;
use super::runs::Weighed;
use super::suite::{Selected, Suite};
use crate::evidence::command::Command;
use crate::evidence::{CheckResult, DiskAnswer};
use crate::project::{kinds, paths, test_config};

/// A run's last words are dropped one by one, up to this many.
const MOST_DROPPED: usize = 24;
/// Past this many changed files, the first stand for the rest.
const MOST_TRACED: usize = 60;

/// A line that runs all the tests of each file's package, and whether it leaves some file out.
pub fn for_files(judge: &Judge, files: &[&str]) -> (Option<String>, bool) {
    let Some(suite) = judge.files.suite() else { return (None, true) };
    let evidence = judge.files.evidence;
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
    let runs = |command: &Command, path: &str| {
        is_named(command) || Selected::by(suite, command).is_some_and(|run| run.runs_every_test_of(path))
    };
    let mut chosen: Vec<&(String, Command)> = Vec::new();
    let mut leaves_out = false;
    for path in files {
        if !chosen.iter().any(|(_, command)| runs(command, path)) {
            let found = candidates.iter().find(|(_, command)| runs(command, path));
            leaves_out |= found.is_none();
            chosen.extend(found);
        }
    }
    let builds =
        judge.builds().filter_map(|run| judge.recipe_of(run)).map(|it| from(&it.directory, &it.alone.line()));
    let lines: Vec<String> = builds.chain(chosen.iter().map(|(line, _)| line.clone())).collect();
    let line = match &lines[..] {
        _ if chosen.is_empty() => None,
        [only] => Some(only.clone()),
        _ => Some(lines.iter().map(|line| format!("({line})")).collect::<Vec<_>>().join(" && ")),
    };
    (line, leaves_out)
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
fn widened(alone: &Alone) -> impl Iterator<Item = String> {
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
    let has = |name| suite.nearest(name, "").is_some();
    let is_pnpm_workspace = has("pnpm-workspace.yaml");
    let manager = match () {
        _ if is_pnpm_workspace || has("pnpm-lock.yaml") => "pnpm",
        _ if has("yarn.lock") => "yarn",
        _ => "npm",
    };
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
