//! Runners of many ecosystems. The rows are model-written and model-labelled, with output from memory.

use super::*;

fn rows<T: serde::de::DeserializeOwned>(table: &str) -> impl Iterator<Item = (&str, T)> {
    table.lines().map(|row| (row, serde_json::from_str(row).unwrap()))
}

/// A row is what the line shows, the line, its exit status and its output.
#[test]
fn what_a_status_and_an_output_say_about_a_line() {
    let mut wrong = Vec::new();
    for (row, (expected, line, code, output)) in
        rows::<(String, String, i64, String)>(include_str!("../../cases/statuses.jsonl"))
    {
        let report = edited().exits(&line, code, &output).command("verify").text;
        let found =
            match ["test): passed, fresh", "(build): passed, fresh"].iter().any(|it| report.contains(it)) {
                _ if report.starts_with("FAIL") => "fails",
                true => "passes",
                false => "proves nothing",
            };
        wrong.extend((found != expected).then(|| format!("{row}\n{report}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

/// A row is what becomes of the failure, the line that failed with its status and output, and a later line
/// that succeeds with its output.
#[test]
fn which_later_run_makes_up_for_a_failure() {
    type Row = (String, String, i64, String, String, String);
    let mut wrong = Vec::new();
    for (row, (expected, line, code, output, later, its_output)) in
        rows::<Row>(include_str!("../../cases/reruns.jsonl"))
    {
        let report = edited().exits(&line, code, &output).prints(&later, &its_output).command("verify").text;
        let found = if report.starts_with("FAIL") { "stands" } else { "cleared" };
        wrong.extend((found != expected).then(|| format!("{row}\n{report}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}
