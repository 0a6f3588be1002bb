//! The model-labelled messages in `cases/`. `--nocapture` prints the figures and the known misses.
//!
//! A row that is known to be misread has what it is read as under `miss`. Any other reading fails, the right
//! one included, so that the mark goes when the miss does. No ban may be missed or made up.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tiller_intent::{SolProfile, read};

#[derive(Deserialize)]
struct Request {
    text: String,
    profile: SolProfile,
    /// Whether the text bans every change, where the row says.
    forbids: Option<bool>,
    miss: Option<SolProfile>,
}

#[derive(Deserialize)]
struct FollowUp {
    previous: SolProfile,
    text: String,
    #[serde(flatten)]
    label: Outcome,
    miss: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
struct Outcome {
    profile: SolProfile,
    continues: bool,
}

fn load<Row: DeserializeOwned>(set: &str) -> Vec<Row> {
    let path = format!("{}/tests/cases/{set}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let lines = std::fs::read_to_string(path).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

/// What is wrong with a reading, if it is neither right nor the row's known miss.
fn compare<T: PartialEq + std::fmt::Debug>(text: &str, got: T, label: T, miss: Option<T>) -> Option<String> {
    match miss {
        None if got == label => None,
        Some(_) if got == label => Some(format!("no longer a miss: {text:?}")),
        Some(miss) if got == miss => {
            println!("known miss: {label:?} is read as {got:?}: {text:?}");
            None
        }
        _ => Some(format!("a new miss: {label:?} is read as {got:?}: {text:?}")),
    }
}

fn check(set: &str) {
    let cases: Vec<Request> = load(set);
    let (mut right, mut changes, mut guessed_read_only) = (0, 0, 0);
    let mut wrong = Vec::new();
    for Request { text, profile, forbids, miss } in &cases {
        let reading = read(text, None);
        let is_change = !profile.is_read_only();
        wrong.extend(compare(text, reading.profile, *profile, *miss));
        let forbids = if is_change { Some(false) } else { *forbids };
        if forbids.is_some_and(|forbids| forbids != reading.forbids_changes) {
            wrong.push(format!("forbids_changes is {}: {text:?}", reading.forbids_changes));
        }
        right += usize::from(reading.profile == *profile);
        changes += usize::from(is_change);
        guessed_read_only += usize::from(is_change && reading.profile.is_read_only());
    }
    println!("{set}: {right}/{} right, {guessed_read_only}/{changes} changes guessed read-only", cases.len());
    assert!(wrong.is_empty(), "{set}:\n{}", wrong.join("\n"));
}

#[test]
fn plain_requests() {
    check("plain");
}

#[test]
fn informal_requests() {
    for kind in ["answer", "diagnose", "review", "deep-analysis", "modify", "frontend", "bans"] {
        check(&format!("informal-{kind}"));
    }
}

/// Nothing is tuned on this set: a rule made to mend one of its misses would spoil its figures.
#[test]
fn held_out_requests() {
    check("held-out");
}

#[test]
fn follow_ups() {
    let cases: Vec<FollowUp> = load("follow-ups");
    let mut right = 0;
    let mut wrong = Vec::new();
    for FollowUp { previous, text, label, miss } in &cases {
        let reading = read(text, Some(*previous));
        let got = Outcome { profile: reading.profile, continues: reading.continues };
        wrong.extend(compare(text, got, *label, *miss));
        right += usize::from(got == *label);
        assert!(label.profile.is_read_only() || !got.profile.is_read_only(), "{text}");
    }
    println!("follow-ups: {right}/{} right", cases.len());
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
