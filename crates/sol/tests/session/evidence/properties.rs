//! What holds after any history. `TILLER_FUZZ_ROUNDS` raises the number tried.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::*;

const CHECKS: &[&str] = &[
    "npm test",
    "npx jest",
    "npx jest a.test.js",
    "cargo build",
    "cargo test -p a",
    "npx eslint .",
    "./gate",
];
const OTHERS: &[&str] =
    &["ls", "cd web", "git commit -m x", "git stash", "./script", "cargo fmt", "rm a", "echo 好 > a.md"];
const JOINS: &[&str] = &[" && ", " || ", "; ", " | ", " & ", "\n", " '", " -"];
const OUTPUTS: &[&str] = &["", "3 passed in 1s", "no tests ran", "> a@1 test\n> jest\n", "1 failed"];
const FILES: &[&str] = &["a.js", "b.js", "a.test.js", "a.md", "dist/a.js"];

#[derive(Clone, Debug)]
enum Event {
    Call(Call),
    PersonEdits(&'static str),
    Message(&'static str),
    Accept,
}

fn shell_call() -> impl Strategy<Value = Call> {
    let command = || prop_oneof![3 => select(CHECKS), 1 => select(OTHERS)];
    let noise = || prop::collection::vec(any::<char>(), 0..24).prop_map(String::from_iter);
    let line = prop_oneof![
        4 => command().prop_map(str::to_owned),
        3 => (command(), select(JOINS), command()).prop_map(|(a, join, b)| [a, join, b].concat()),
        1 => (command(), noise()).prop_map(|(a, noise)| format!("{a} {noise}")),
    ];
    let output = prop_oneof![3 => select(OUTPUTS).prop_map(str::to_owned), 1 => noise()];
    (line, output, 0..16, select(FILES)).prop_map(|(line, output, ending, file)| {
        let call = bash(&line, &output);
        match ending {
            0 | 1 => call.exits(1),
            2 => call.exits(127),
            3 => call.ends(CallStatus::CutShort),
            4 => call.denied_by_sandbox(),
            5 => call.rejected(),
            6 => start_job(&line, "bash-1"),
            7 | 8 => call.touching(file),
            _ => call,
        }
    })
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        2 => select(FILES).prop_map(|file| Event::Call(edit(file))),
        8 => shell_call().prop_map(Event::Call),
        1 => (0..2i64).prop_map(|code| Event::Call(read_job("bash-1", "").exits(code))),
        1 => select(FILES).prop_map(Event::PersonEdits),
        1 => select(&[CHANGE, QUESTION, "continue"][..]).prop_map(Event::Message),
        1 => Just(Event::Accept),
    ]
}

fn after_any_history(property: impl Fn(&mut Host)) {
    let cases = std::env::var("TILLER_FUZZ_ROUNDS").map_or(200, |rounds| rounds.parse().unwrap());
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&prop::collection::vec(event(), 0..10), |events| {
        let mut host = Host::new();
        host.naming(&["./gate"]).asks(CHANGE).begin_step();
        for event in events {
            match event {
                // No two running jobs have one name.
                Event::Call(call) if call.status == CallStatus::Running => {
                    _ = host.runs(read_job("bash-1", "")).runs(call)
                }
                Event::Call(call) => _ = host.runs(call),
                Event::PersonEdits(file) => _ = host.change(file, &Write::Touch),
                Event::Message(text) => {
                    host.log(SolEvent::TurnEnded { completed: true, failure: None }).asks(text).begin_step();
                }
                Event::Accept => _ = host.command("accept"),
            }
        }
        property(&mut host);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[track_caller]
fn is_not_done(host: &mut Host) {
    host.command("accept");
    let report = host.command("verify").text;
    assert!(!report.starts_with("PASS") && !report.starts_with("UNCHANGED"), "{report}");
}

#[test]
fn no_change_gets_pass_without_a_fresh_pass() {
    after_any_history(|host| {
        is_not_done(host.clone().change("b.js", &Write::Touch));
        is_not_done(host.clone().runs(bash("npm test && echo >> b.js", "").touching("b.js")));
        is_not_done(host.edit("b.js"));
        is_not_done(host.clone().restart());
        is_not_done(host.clone().runs(read_job("bash-1", "")));
        is_not_done(
            host.ok("npm test | tail")
                .ok("npx eslint .")
                .ok("npm run build")
                .prints("npx jest", "No tests found"),
        );
    });
}

#[test]
fn a_new_failure_outlasts_narrower_and_unrelated_passes() {
    after_any_history(|host| {
        is_not_done(
            host.edit("a.js")
                .exits("npx jest", 1, "A new failure")
                .edit("a.js")
                .ok("npx jest a.test.js")
                .ok("pytest"),
        );
    });
}

#[test]
fn a_restart_gives_the_same_view() {
    after_any_history(|host| {
        // Jobs end with the process, and so does a first look that no call has recorded.
        host.runs(read_job("bash-1", ""));
        let view = host.ok("./script").view();
        assert_eq!(host.restart().view(), view);
    });
}

#[test]
fn reading_changes_nothing_and_the_text_begins_with_the_verdict() {
    after_any_history(|host| {
        let report = host.command("verify").text;
        assert_eq!(host.runs(read("a.js")).ok("git status").command("verify").text, report);
        assert_eq!(host.command_in(Lang::Zh, "verify").text.lines().next(), report.lines().next());
    });
}
