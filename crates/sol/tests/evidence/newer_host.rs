//! Results that only DSH 0.2 gives.

use serde_json::json;
use tiller_sol::evidence::EvidenceVerdict::{Blocked, Fail, Incomplete, Pass};

use crate::task::{REJECTED, Task, edited};

fn outlasting(output: &str) -> Task {
    let marker = "[still running after 120000ms; moved to background job bash-3]";
    edited().bash("npm test", &format!("{output}{marker}\nRead it with job_output."))
}

fn patched(task: Task, headings: &str, result: &str) -> Task {
    task.call("apply_patch", json!({"input": format!("*** Begin Patch\n{headings}\n*** End Patch")}), result)
}

#[test]
fn a_check_that_outlasts_its_timeout_counts_once_its_job_has_ended() {
    let running = outlasting("ok 1 - adds\n").is(Incomplete);
    running.clone().job("bash-3", "[status: running]").is(Incomplete);
    running.clone().job("bash-3", "not ok 2\n[status: completed, exit code: 1]").is(Fail);
    running.job("bash-3", "ok 2\n[status: completed, exit code: 0]").is(Pass);
}

#[test]
fn what_it_printed_before_it_became_a_job_still_counts() {
    outlasting("No tests found\n").job("bash-3", "[status: completed, exit code: 0]").is(Incomplete);
}

#[test]
fn a_check_that_the_person_stopped_has_not_passed() {
    edited().bash("npm test", "ok 1 - adds\n[stopped: from the task list]").is(Incomplete);
}

#[test]
fn a_patch_changes_each_file_that_it_names_even_if_it_fails_halfway() {
    let passed = || edited().ok("npm test").is(Pass);
    let several = "*** Update File: src/b.ts\n*** Move to: src/c.ts\n@@\n-a\n+b\n*** Delete File: src/d.ts";
    let report = patched(passed(), several, "Done").is(Incomplete).report();
    assert_eq!(report.changed_files, ["src/a.ts", "src/b.ts", "src/c.ts", "src/d.ts"]);
    patched(passed(), several, "Error: src/d.ts does not exist").is(Incomplete);
    patched(Task::default(), several, REJECTED).is(Blocked);
    assert!(patched(Task::default(), "*** Add File: NOTES.md\n+Hello", "Done").report().prose_only);
}
