//! Scores the model-labelled command files. The commands are only parsed, never run.

use serde::Deserialize;
use tiller_shell::{Effect, ShellDialect, analyze};
use tiller_text::Lang;

#[derive(Deserialize)]
struct Case {
    command: String,
    mutates: bool,
}

fn score(rows: &str, least_percent: usize) {
    let cases: Vec<Case> = rows.lines().map(|row| serde_json::from_str(row).expect(row)).collect();
    let judged: Vec<_> =
        cases.iter().map(|case| (case, analyze(&case.command, ShellDialect::Bash, &[]))).collect();
    let select = |mutates: bool, effects: &[Effect]| -> Vec<String> {
        let rows = judged
            .iter()
            .filter(|(case, analysis)| case.mutates == mutates && effects.contains(&analysis.effect));
        rows.map(|(case, analysis)| format!("{} => {}", case.command, analysis.reason.text(Lang::En)))
            .collect()
    };
    let allowed = select(false, &[Effect::Read]).len();
    let held = select(false, &[Effect::Unknown, Effect::Change]);
    let leaked = select(true, &[Effect::Read]);
    let (asked, denied) = (select(true, &[Effect::Unknown]), select(true, &[Effect::Change]));
    println!("reads allowed: {allowed} of {}; held: {held:#?}", allowed + held.len());
    println!("changes: {} allowed, {} denied, {} asked: {asked:#?}", leaked.len(), denied.len(), asked.len());
    assert!(allowed > 0 && !denied.is_empty());
    assert!(leaked.is_empty(), "changing commands were allowed: {leaked:#?}");
    assert!(allowed * 100 >= (allowed + held.len()) * least_percent, "too many reads were held: {held:#?}");
}

#[test]
fn reference_commands() {
    score(include_str!("cases/shell.jsonl"), 95);
}

#[test]
fn commands_written_while_exploring() {
    score(include_str!("cases/exploring.jsonl"), 90);
}

#[test]
fn less_common_tools_and_options() {
    score(include_str!("cases/unusual.jsonl"), 90);
}

#[test]
fn everyday_commands() {
    score(include_str!("cases/everyday.jsonl"), 90);
}

#[test]
fn reads_and_the_changes_that_look_like_them() {
    score(include_str!("cases/lookalikes.jsonl"), 90);
}
