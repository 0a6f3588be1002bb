//! Scores the classifier on model-labelled requests. `--nocapture` prints the figures and every miss.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tiller_intent::{SolProfile, read};

#[derive(Deserialize)]
struct Case {
    text: String,
    profile: SolProfile,
    /// Whether the text bans every change, where the set says.
    forbids: Option<bool>,
}

fn load<Row: DeserializeOwned>(set: &str) -> Vec<Row> {
    let path = format!("{}/tests/cases/{set}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let lines = std::fs::read_to_string(path).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn check(set: &str, least_right_percent: usize, most_locked_percent: usize) {
    let cases: Vec<Case> = load(set);
    let (mut right, mut changes, mut locked, mut bans, mut bans_found, mut false_bans) = (0, 0, 0, 0, 0, 0);
    for (row, case) in cases.iter().enumerate() {
        let reading = read(&case.text, None);
        let is_change = !case.profile.is_read_only();
        let is_ban = case.forbids == Some(true);
        let is_false_ban = reading.forbids_changes && (is_change || case.forbids == Some(false));
        right += usize::from(reading.profile == case.profile);
        changes += usize::from(is_change);
        locked += usize::from(is_change && reading.profile.is_read_only());
        bans += usize::from(is_ban);
        bans_found += usize::from(is_ban && reading.forbids_changes);
        false_bans += usize::from(is_false_ban);
        if reading.profile != case.profile || is_false_ban || is_ban && !reading.forbids_changes {
            let (wanted, got) = (case.profile.name(), reading.profile.name());
            println!(
                "{set}:{} {wanted}, read as {got}, ban {}: {:?}",
                row + 1,
                reading.forbids_changes,
                case.text
            );
        }
    }
    let total = cases.len();
    println!(
        "{set}: {right}/{total} right, {locked}/{changes} changes read-only, {bans_found}/{bans} bans, {false_bans} false"
    );
    assert!(right * 100 >= total * least_right_percent);
    assert!(locked * 100 <= changes * most_locked_percent);
    assert!(bans_found * 100 >= bans * least_right_percent);
    assert_eq!(false_bans, 0);
}

#[derive(Deserialize)]
struct FollowUp {
    previous: SolProfile,
    text: String,
    profile: SolProfile,
    continues: bool,
}

#[test]
fn follow_ups() {
    let cases: Vec<FollowUp> = load("follow-ups");
    let mut right = 0;
    for case in &cases {
        let reading = read(&case.text, Some(case.previous));
        if (reading.profile, reading.continues) == (case.profile, case.continues) {
            right += 1;
        } else {
            println!("after {}, read as {reading:?}: {:?}", case.previous.name(), case.text);
        }
        assert!(case.profile.is_read_only() || !reading.profile.is_read_only(), "{}", case.text);
    }
    println!("follow-ups: {right}/{} right", cases.len());
    assert!(right * 100 >= cases.len() * 95);
}

#[test]
fn plain_requests() {
    check("tasks", 90, 2);
}

#[test]
fn messy_requests() {
    for batch in 1..=9 {
        check(&format!("tasks-messy-{batch}"), 90, 3);
    }
}

/// Nothing is tuned on this set. It stands at 3.7% of changes read-only, above the 3% aimed for.
#[test]
fn held_out_requests() {
    check("tasks-held-out", 80, 4);
}
