use serde_json::json;
use tiller_brainstorm::wire::*;
use tiller_brainstorm::*;

use crate::host::*;

#[test]
fn a_split_starts_a_tree_of_sleepers_that_have_no_session() {
    let host = Host::with(&["A", "B", "C", "D"]);
    let tree = host.tree_from(ROOT);
    assert_eq!(host.titles(), ["Brainstorm", "A", "B", "C", "D"]);
    assert_eq!(tree.sleeping, [1, 2, 3, 4].map(NodeId));
    assert!(tree.nodes[1..].iter().all(|node| node.state == NodeState::Asleep && node.session.is_none()));
    assert_eq!((host.sessions.len(), host.sessions[ROOT].records.len()), (1, 1));
}

#[test]
fn a_refused_split_creates_nothing_not_even_the_tree() {
    let one = |title: &str, handoff: &str| json!({ "title": title, "handoff": handoff });
    let nine: Vec<_> = (0..9).map(|n| one(&format!("D{n}"), "x")).collect();
    for (arguments, why) in [
        (json!({ "directions": nine }), "maxBranches"),
        (
            json!({ "directions": [one("A", "x"), one("B", &"é".repeat(8001))] }),
            "Direction 2: The text has 8001",
        ),
        (json!({ "directions": [one("A", "x"), one(" ａ ", "y")] }), "same title"),
        (json!({ "directions": [one("A", "x"), one("B", " \n")] }), "handoff is empty"),
        (json!({ "directions": [one("\n", "x")] }), "title is empty"),
        (json!({ "directions": [one(&"t".repeat(81), "x")] }), "Shorten it to 80"),
        (json!({ "directions": [] }), "no directions"),
        (json!({ "directions": [{ "title": "A" }] }), "missing field `handoff`"),
        (json!(null), "Bad arguments"),
    ] {
        let mut host = Host::new();
        assert_refused(host.call_split(ROOT, arguments, ""), why);
        assert_eq!(host.sessions[ROOT].records, [""; 0]);
    }
}

#[test]
fn each_limit_admits_its_value_and_refuses_the_next() {
    let mut host = Host::new();
    host.config = BrainstormConfig { max_depth: 2, max_branches: 2, max_nodes: 5, ..host.config };
    host.split(ROOT, &["A", "B"], "").unwrap();
    assert_refused(host.run("split C"), "maxBranches");
    host.ok("split under A: A1");
    assert_refused(host.run("split under A1: deeper"), "maxDepth");
    let b = host.wake(2);
    assert_refused(host.split(&b, &["B1", "B2"], ""), "maxNodes");
    host.split(&b, &["B1"], "").unwrap();
    assert_eq!(host.titles(), ["Brainstorm", "A", "A1", "B", "B1"]);
}

#[test]
fn discarding_makes_room_and_reopening_needs_it() {
    let mut host = Host::with(&["A", "B"]);
    host.config.max_branches = 2;
    host.ok("discard A");
    assert_refused(host.run("split a"), "was discarded");
    host.ok("split C");
    assert_refused(host.run("reopen A"), "maxBranches");
}

#[test]
fn lowering_a_limit_leaves_the_tree_usable() {
    let mut host = Host::with(&["A", "B", "C"]);
    host.config = BrainstormConfig { max_nodes: 2, max_branches: 1, ..host.config };
    host.conclude(3, "done");
    assert_eq!(host.titles().len(), 4);
}

#[test]
fn a_subagent_cannot_start_a_tree() {
    assert_refused(Host::new().split(SUBAGENT, &["A"], ""), "subagent");
    assert_refused(Host::new().run_in(SUBAGENT, "start"), "subagent");
}

#[test]
fn the_parent_writes_the_handoff_for_a_split_by_the_person() {
    for title in ["Queue", "QUEUE ", "A queue, reworded"] {
        let mut host = Host::new();
        host.ok("split Queue -- compare only");
        assert_eq!(host.node(1).pending, Some(Assignment::Handoff));
        assert_has(&host.at(ROOT).asked[0], "titled \"Queue\"");
        assert!(host.split(ROOT, &[title], "").unwrap().ends_turn);
        assert_eq!(host.titles(), ["Brainstorm", "Queue"]);
        assert_eq!((host.node(1).pending, host.detail(1).inherited.is_some()), (None, true));
    }
}

#[test]
fn a_direction_the_person_asked_for_is_not_taken_for_a_handoff() {
    let mut host = Host::new();
    host.ok("split Queue");
    host.split(ROOT, &["Cron"], "also split off cron").unwrap();
    assert_eq!(host.titles(), ["Brainstorm", "Queue", "Cron"]);
    assert_eq!(host.node(1).pending, Some(Assignment::Handoff));
}

#[test]
fn a_handoff_that_was_not_written_can_be_asked_for_again() {
    let mut host = Host::new();
    host.ok("split Queue");
    assert_refused(host.run("handoff Queue"), "earlier request");
    host.end_turn(AssignmentEnding::Replied("No.".into()));
    assert_has(&host.node(1).problem.unwrap(), "without giving the handoff");
    host.ok("handoff Queue");
    assert_eq!((host.node(1).pending, host.node(1).problem), (Some(Assignment::Handoff), None));
}

#[test]
fn a_silent_parent_is_not_asked_and_passes_on_what_it_inherited() {
    let mut host = Host::with(&["A"]);
    host.ok("split under A: A1");
    assert_eq!(host.detail(2).inherited.unwrap().source, "Look into A.");
    assert_eq!(host.node(1).state, NodeState::Asleep);
    let child = host.wake(2);
    assert_eq!(host.at(&child).like, ROOT);
}

#[test]
fn suggesting_asks_for_no_more_than_fit() {
    let mut host = Host::new();
    host.at(ROOT).facts.conversed = false;
    assert_refused(host.run("suggest"), "nothing to go on");
    host.ok("suggest keep it cheap");
    assert_has(&host.at(ROOT).asked[0], "2 to 4 (preferably 4)");
    host.split(ROOT, &["A", "B", "C", "D", "E"], "").unwrap();
    assert_eq!((host.node(0).pending, host.detail(5).words.as_deref()), (None, Some("keep it cheap")));
    host.ok("suggest");
    assert_has(&host.at(ROOT).asked[1], "2 to 3 (preferably 3)");
}

#[test]
fn the_tool_in_every_request_is_short_and_the_report_has_a_place_for_everything() {
    let split = split_tool();
    assert!(split.name.len() + split.description.len() + split.parameters.len() < 600);
    for place in ["Decisions", "Rejected options", "Exact figures", "Open questions"] {
        assert_has(&report_tool().parameters, place);
        assert_has(&split.parameters, &place.to_lowercase());
    }
}

#[test]
fn a_rename_stores_the_same_few_bytes_in_any_tree() {
    let mut host = Host::with(&["A"]);
    host.config.max_branches = 500;
    host.ok("rename A: X");
    let titles: Vec<_> = (0..398).map(|n| format!("D{n}")).collect();
    host.split(ROOT, &titles.iter().map(String::as_str).collect::<Vec<_>>(), "").unwrap();
    host.ok("rename X: Y");
    let records = &host.sessions[ROOT].records;
    assert_eq!(records[3], r#"{"v":2,"changes":[{"rename":{"node":1,"title":"Y"}}]}"#);
    assert_eq!(records[1].len(), records[3].len());
}
