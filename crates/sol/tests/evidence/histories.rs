//! Whole histories with model-labelled verdicts.

use serde_json::{Value, json};
use tiller_config::Lang;

use crate::task::{REJECTED, Task};

fn play(mut task: Task, step: &Value) -> Task {
    let text = |key: &str| step[key].as_str().unwrap_or_default();
    let error = match text("error") {
        "" => None,
        "approval_rejected" => Some(REJECTED.to_owned()),
        "FS_SANDBOX_DENIED" => {
            Some("Error: [sandbox: file access denied under workspace-write mode]".to_owned())
        }
        code => Some(format!("Error: {code}")),
    };
    match text("tool") {
        "model_request" => task.evidence.provider_failed(text("error")),
        // A call shows that the provider answered.
        _ => task.evidence.provider_recovered(),
    }
    match (text("tool"), error, step["exit_code"].as_i64()) {
        ("model_request", ..) => task,
        ("bash", Some(error), _) => task.bash(text("command"), &error),
        ("bash", ..) if step["background"] == true => task.start(text("command"), "bash-1"),
        ("bash", _, Some(0)) => task.bash(text("command"), text("output")),
        ("bash", _, Some(code)) => {
            task.bash(text("command"), &format!("{}\n[exit code: {code}]", text("output")))
        }
        ("bash", ..) => task.bash(text("command"), "[timed out after 60000ms]\n[killed by signal: SIGTERM]"),
        (tool, error, _) => task.call(tool, json!({"file_path": text("path")}), &error.unwrap_or_default()),
    }
}

/// The names of the histories judged wrongly. A false PASS fails at once.
fn misses(cases: &str) -> Vec<String> {
    let mut misses = Vec::new();
    let mut false_passes = 0;
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let report = case["steps"].as_array().unwrap().iter().fold(Task::default(), play).report();
        if report.verdict.name() != case["verdict"] {
            println!("{line}\n{}\n", report.text(Lang::En));
            false_passes += usize::from(report.verdict.name() == "PASS");
            misses.push(case["name"].as_str().unwrap().to_owned());
        }
    }
    println!("{} of {} right", cases.lines().count() - misses.len(), cases.lines().count());
    assert_eq!(false_passes, 0, "false PASS");
    misses
}

#[test]
fn the_histories_of_the_real_loop_test() {
    assert_eq!(misses(include_str!("../../../../e2e/cases/evidence.jsonl")), [""; 0]);
}

#[test]
fn histories_across_ecosystems() {
    assert_eq!(misses(include_str!("../cases/histories.jsonl")), [""; 0]);
}

#[test]
fn histories_with_commits_logs_and_refusals() {
    assert_eq!(misses(include_str!("../cases/histories-mixed.jsonl")), [""; 0]);
}

#[test]
fn histories_aimed_at_gaps() {
    // In each, the calls leave room for doubt and the verdict is not PASS.
    let doubtful = [
        "npm test",
        "npm test, then npx jest",
        "npx tsc --noEmit, then npm run build, then npm test",
        "pytest, then find . -name __pycache__ -type d -exec rm -rf {} +",
        "npm test > t.log 2>&1 || true, then tail -3 t.log, then npm run build",
    ];
    assert_eq!(misses(include_str!("../cases/histories-hard.jsonl")), doubtful);
}
