//! The model-labelled command files. The commands are only parsed, never run. `--nocapture` prints the figures.
//!
//! A read that is known not to be allowed has `"miss": true` in its row. A new miss fails, and so does a known
//! one that now passes. No change may ever be allowed.

use serde::Deserialize;
use tiller_shell::{Effect, ShellDialect, analyze};
use tiller_text::Lang;

#[derive(Deserialize)]
struct Case {
    command: String,
    mutates: bool,
    #[serde(default)]
    miss: bool,
}

fn check(name: &str, rows: &str) {
    let (mut allowed, mut missed, mut denied, mut asked) = (0, 0, 0, 0);
    let mut wrong = Vec::new();
    for row in rows.lines() {
        let case: Case = serde_json::from_str(row).expect(row);
        let analysis = analyze(&case.command, ShellDialect::Bash, &[]);
        let reason = analysis.reason.text(Lang::En);
        match (case.mutates, analysis.effect, case.miss) {
            (false, Effect::Read, false) => allowed += 1,
            (false, Effect::Read, true) => wrong.push(format!("no longer a miss: {row}")),
            (false, _, false) => wrong.push(format!("a new miss: {row} => {reason}")),
            (false, _, true) => {
                missed += 1;
                println!("{name}: known miss: {} => {reason}", case.command);
            }
            (true, Effect::Read, _) => wrong.push(format!("a change was allowed: {row}")),
            (true, Effect::Unknown, _) => asked += 1,
            (true, Effect::Change, _) => denied += 1,
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(allowed > 0 && denied > 0);
    println!(
        "{name}: {allowed} of {} reads allowed; changes: {denied} denied, {asked} asked",
        allowed + missed
    );
}

#[test]
fn basic_commands() {
    check("basics", include_str!("cases/basics.jsonl"));
}

#[test]
fn commands_written_while_exploring() {
    check("exploring", include_str!("cases/exploring.jsonl"));
}

#[test]
fn less_common_tools_and_options() {
    check("unusual", include_str!("cases/unusual.jsonl"));
}

#[test]
fn everyday_commands() {
    check("everyday", include_str!("cases/everyday.jsonl"));
}

#[test]
fn reads_and_the_changes_that_look_like_them() {
    check("lookalikes", include_str!("cases/lookalikes.jsonl"));
}
