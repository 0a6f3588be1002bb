//! The fold on any history, damaged records included. `TILLER_FUZZ_ROUNDS` raises the number tried.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::*;

const MESSAGES: &[&str] = &[CHANGE, QUESTION, "continue", "Change nothing", "Deploy it", "", "改吧"];
const COMMANDS: &[&str] = &["mode coding", "review", "mode auto", "confirm", "workflow reset", "accept"];
const STAND_INS: &[&str] =
    &["null", "0", "7", "-1", "0.5", "4294967295", "true", "\"\"", "\"字\"", "[]", "[0,0]", "{}"];

#[derive(Clone, Debug)]
enum Operation {
    Ask(&'static str),
    Own(usize),
    Child(usize),
    Command(&'static str),
    Finish,
    Fail(&'static str),
    Restart,
    /// Overwrites the last record with a copy of any, in which one value is replaced.
    Damage {
        record: usize,
        at: usize,
        with: &'static str,
    },
}

fn operation() -> impl Strategy<Value = Operation> {
    let pick = || 0..1000usize;
    prop_oneof![
        2 => select(MESSAGES).prop_map(Operation::Ask),
        4 => pick().prop_map(Operation::Own),
        4 => pick().prop_map(Operation::Child),
        2 => select(COMMANDS).prop_map(Operation::Command),
        1 => Just(Operation::Finish),
        1 => select(&["QUOTA", "SERVER"][..]).prop_map(Operation::Fail),
        1 => Just(Operation::Restart),
        5 => (pick(), pick(), select(STAND_INS)).prop_map(|(record, at, with)| Operation::Damage { record, at, with }),
    ]
}

fn some_call(pick: usize) -> Call {
    let calls = [
        edit("a.js"),
        edit("b.md"),
        read("a.js"),
        passing(),
        failing(),
        bash("./run > out", "").touching("out"),
    ];
    calls[pick % calls.len()].clone()
}

fn records(host: &Host) -> Vec<Value> {
    host.records().into_iter().filter_map(|json| serde_json::from_str(json).ok()).collect()
}

/// The JSON pointer of every value beneath `value`.
fn pointers(value: &Value, prefix: &str) -> Vec<String> {
    let members: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, it)| (format!("{prefix}/{key}"), it)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, it)| (format!("{prefix}/{at}"), it)).collect()
        }
        _ => Vec::new(),
    };
    members.into_iter().flat_map(|(at, member)| pointers(member, &at).into_iter().chain([at])).collect()
}

fn perform(host: &mut Host, operation: &Operation) {
    host.now += 1000.0;
    match *operation {
        Operation::Ask(text) => _ = host.asks(text).begin_step(),
        Operation::Own(pick) => {
            host.log(SolEvent::Reply { usage: SMALL, calls_tools: true });
            host.runs(some_call(pick)).log(SolEvent::StepEnded);
        }
        Operation::Child(pick) => _ = host.child_does(some_call(pick)),
        Operation::Command(input) => _ = host.command(input),
        Operation::Finish => _ = host.log(SolEvent::TurnEnded { completed: true, failure: None }),
        Operation::Fail(code) => _ = host.fails(failure(code, "No")),
        Operation::Restart => _ = host.restart(),
        Operation::Damage { record, at, with } => {
            let stored = records(host);
            let Some(mut record) = stored.get(record % stored.len().max(1)).cloned() else { return };
            let places = pointers(&record, "");
            *record.pointer_mut(&places[at % places.len()]).unwrap() = serde_json::from_str(with).unwrap();
            let last = host.log.iter().rposition(|(_, event)| matches!(event, SolEvent::Record { .. }));
            host.log[last.unwrap()].1 = SolEvent::Record { json: record.to_string() };
            host.restart();
        }
    }
}

/// All that the person, the model and the gate can learn.
fn observable(host: &mut Host) -> (Value, Vec<String>, String, String) {
    let context = host.sol.step(&[], false, Lang::En).context;
    (json!(host.view()), host.held(), context, host.command("verify").text)
}

#[test]
fn any_log_folds_and_a_cut_or_later_record_changes_nothing() {
    let cases = std::env::var("TILLER_FUZZ_ROUNDS").map_or(64, |rounds| rounds.parse().unwrap());
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&prop::collection::vec(operation(), 1..30), |operations| {
        let mut host = Host::new();
        for operation in &operations {
            perform(&mut host, operation);
            observable(&mut host);
        }
        let before = observable(host.restart());
        for mut record in records(&host) {
            let mut cut = record.to_string();
            cut.pop();
            record["v"] = json!(3);
            for json in [cut, record.to_string()] {
                prop_assert_eq!(&observable(host.log(SolEvent::Record { json })), &before);
            }
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
