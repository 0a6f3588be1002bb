//! What holds after any history. `TILLER_FUZZ_ROUNDS` raises the number tried.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::json;
use tiller_config::Lang;
use tiller_sol::evidence::EvidenceVerdict::Pass;

use crate::task::{REJECTED, Task};

const CHECKS: &[&str] =
    &["npm test", "pytest", "pytest a.py", "cargo build", "cargo test -p a", "npx eslint .", "./gate"];
const OTHERS: &[&str] =
    &["ls", "cd web", "git commit -m x", "./script", "cargo fmt", "rm a", "true", "echo 好 > a.md"];
const JOINS: &[&str] = &[" && ", " || ", "; ", " | ", " & ", "\n", " '", " -"];
const RESULTS: &[&str] = &[
    "",
    "3 passed",
    "no tests ran",
    "> a@1 test\n> jest\n",
    "1 failed\n[exit code: 1]",
    "[exit code: 127]",
    "[timed out after 5ms]",
    "[sandbox: file access denied under read-only mode]\n[exit code: 1]",
    "started background job bash-1",
    REJECTED,
];
const JOB_ENDS: &[&str] =
    &["[status: running]", "[status: completed, exit code: 0]", "[status: completed, exit code: 1]"];

#[derive(Clone, Debug)]
enum Event {
    Edit,
    Shell(String, String),
    Job(&'static str),
}

fn event() -> impl Strategy<Value = Event> {
    let command = || prop_oneof![3 => select(CHECKS), 1 => select(OTHERS)];
    let noise = || prop::collection::vec(any::<char>(), 0..24).prop_map(String::from_iter);
    let line = prop_oneof![
        4 => command().prop_map(str::to_owned),
        3 => (command(), select(JOINS), command()).prop_map(|(a, join, b)| [a, join, b].concat()),
        1 => (command(), noise()).prop_map(|(a, noise)| format!("{a} {noise}")),
    ];
    let result = prop_oneof![Just(String::new()), select(RESULTS).prop_map(str::to_owned), noise()];
    prop_oneof![
        1 => Just(Event::Edit),
        6 => (line, result).prop_map(|(line, result)| Event::Shell(line, result)),
        1 => select(JOB_ENDS).prop_map(Event::Job),
    ]
}

fn after_any_history(property: impl Fn(Task) -> bool) {
    let cases = std::env::var("TILLER_FUZZ_ROUNDS").map_or(200, |rounds| rounds.parse().unwrap());
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&prop::collection::vec(event(), 0..10), |events| {
        let task = events.iter().fold(Task::default().naming(&["./gate"]), |task, event| match event {
            Event::Edit => task.edit("a.ts"),
            Event::Shell(line, result) => task.bash(line, result),
            Event::Job(result) => task.job("bash-1", result),
        });
        prop_assert!(property(task));
        Ok(())
    });
    outcome.unwrap();
}

fn passes(task: Task) -> bool {
    task.report().verdict == Pass
}

#[test]
fn a_change_is_never_followed_by_pass_without_a_new_trusted_check() {
    after_any_history(|task| {
        let changed = task.clone().edit("b.ts");
        !passes(changed.clone())
            && !passes(task.ok("npm test && touch b.ts"))
            && !passes(changed.clone().job("bash-1", JOB_ENDS[1]))
            && !passes(changed.ok("npm test | tail").ok("npx eslint .").bash("pytest", "no tests ran"))
    });
}

#[test]
fn a_failure_outlasts_narrower_and_unrelated_passes() {
    after_any_history(|task| !passes(task.fails("pytest").edit("a.py").ok("pytest a.py").ok("npm test")));
}

#[test]
fn reading_changes_nothing_and_the_text_begins_with_the_verdict() {
    after_any_history(|task| {
        let report = task.report();
        let first_line = |lang| report.text(lang).lines().next() == Some(report.verdict.name());
        let read = task.call("read", json!({"file_path": "a.ts"}), "1 a").ok("git status");
        read.report() == report && first_line(Lang::En) && first_line(Lang::Zh)
    });
}
