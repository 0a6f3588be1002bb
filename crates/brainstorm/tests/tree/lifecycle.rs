use tiller_brainstorm::wire::*;
use tiller_brainstorm::*;

use crate::host::*;

fn note(host: &Host, id: &str) -> String {
    match host.read(id, view) {
        BrainstormView::Empty { note } => note.unwrap_or_default(),
        tree => panic!("{id} has a tree: {tree:?}"),
    }
}

#[test]
fn entering_opens_a_titled_session_that_stays_asleep_until_spoken_to() {
    let mut host = Host::with(&["A"]);
    let a = host.run("enter A").unwrap().outcome.session.unwrap();
    assert_eq!(host.run("enter A").unwrap().steps, []);
    assert_eq!((host.node(1).state, &*host.at(&a).title), (NodeState::Asleep, "A"));
    host.handle(&a, BrainstormEvent::Heard).unwrap();
    assert_eq!(host.node(1).state, NodeState::Awake);
    assert_eq!(host.handle(&a, BrainstormEvent::Heard).unwrap().steps, []);
    host.ok("rename A: Better");
    assert_eq!(host.at(&a).title, "Better");
}

#[test]
fn a_message_reopens_a_returned_branch_and_keeps_its_conclusion() {
    let mut host = Host::with(&["A"]);
    let a = host.conclude(1, "done");
    host.ok("send A: one more thing");
    assert_eq!(host.at(&a).said, ["go", "one more thing"]);
    assert_eq!((host.node(1).state, &*host.node(1).gist), (NodeState::Awake, "done"));
    host.ok("correct A conclusion: done, nearly");
    assert_eq!(host.node(1).state, NodeState::Awake);
}

#[test]
fn sleeping_children_never_block_a_return() {
    let mut host = Host::with(&["A"]);
    let a = host.wake(1);
    host.split(&a, &["A1", "A2"], "").unwrap();
    host.ok("return A");
    assert!(host.report(&a, "Return", "done").unwrap().ends_turn);
    assert_eq!(host.node(1).state, NodeState::Returned);
}

#[test]
fn a_discard_stops_and_sets_aside_the_subtree_until_it_is_reopened() {
    let mut host = Host::with(&["A"]);
    host.ok("split under A: A1");
    let child = host.wake(2);
    host.at(&child).facts.running = true;
    host.ok("discard A");
    assert_eq!((host.node(2).state, host.at(&child).facts.running), (NodeState::Discarded, false));
    assert_refused(host.run("send A1: hi"), "Reopen #1 first");
    assert_refused(host.report(&child, "state", "x"), "was not stored");
    host.ok("reopen A");
    assert_eq!([1, 2].map(|id| host.node(id).state), [NodeState::Asleep, NodeState::Awake]);
}

#[test]
fn a_correction_does_not_overwrite_a_newer_handoff() {
    let mut host = Host::with(&["A"]);
    let a = host.wake(1);
    host.report(&a, "state", "one").unwrap();
    let revision = Some(host.detail(1).state.unwrap().revision);
    host.report(&a, "state", "two").unwrap();
    let stale = BrainstormAction::Correct {
        node: NodeId(1),
        kind: HandoffKind::State,
        text: "mine".into(),
        revision,
    };
    assert_refused(host.act(stale), "changed while you were editing");
    assert_eq!(host.detail(1).state.unwrap().source, "two");
}

#[test]
fn a_branch_whose_session_is_gone_restarts_from_its_handoffs() {
    let mut host = Host::with(&["A"]);
    let old = host.wake(1);
    host.report(&old, "state", "halfway").unwrap();
    assert_refused(host.run("restart A"), "nothing to restart");
    host.at(&old).facts.presence = SessionPresence::Missing;
    assert_refused(host.run("send A: hi"), "Restart #1");
    host.ok("restart A");
    let new = host.wake(1);
    let notice = host.step(&new);
    assert!(new != old && notice.contains("Look into A.") && notice.contains("halfway"));
    assert_has(&note(&host, &old), "newer session");
}

#[test]
fn an_archived_branch_takes_messages_but_cannot_be_entered() {
    let mut host = Host::with(&["A"]);
    let a = host.wake(1);
    host.at(&a).facts.presence = SessionPresence::Archived;
    host.ok("send A: hi");
    assert_refused(host.run("enter A"), "archived");
}

#[test]
fn a_branch_outlives_its_root() {
    let mut host = Host::with(&["A"]);
    let a = host.wake(1);
    host.at(ROOT).facts.presence = SessionPresence::Missing;
    assert_has(&note(&host, &a), "is gone");
    assert_refused(host.report(&a, "return", "x"), "give it to the user");
    host.split(&a, &["New"], "").unwrap();
    assert_eq!(host.tree_from(&a).root_session, a);
}

#[test]
fn a_fork_disowns_the_tree_and_can_start_its_own() {
    let mut host = Host::with(&["A"]);
    let a = host.wake(1);
    for (member, fork) in [(ROOT, "fork-of-root"), (&a, "fork-of-branch")] {
        host.fork(member, fork);
        assert_has(&note(&host, fork), "fork");
        assert_refused(host.run_in(fork, "rename A: B"), "fork");
        assert_eq!(host.step(fork), "");
        host.split(fork, &["Own"], "").unwrap();
        assert_eq!(host.tree_from(fork).nodes.len(), 2);
    }
    assert_eq!(host.titles(), ["Brainstorm", "A"]);
}

#[test]
fn an_ended_tree_is_read_only_until_reopened_and_stays_readable_when_replaced() {
    let mut host = Host::with(&["A"]);
    let a = host.conclude(1, "kept");
    host.ok("end");
    assert_refused(host.run("split B"), "has ended");
    assert_eq!(host.node(0).actions, [NodeVerb::Enter, NodeVerb::Reopen]);
    host.ok("reopen");
    assert_refused(host.run("start Second"), "End that first");
    host.ok("end");
    assert_eq!(host.run("start Second").unwrap().outcome.node, Some(NodeId(2)));
    assert_eq!(host.run("start Second").unwrap().steps, []);
    assert_has(&host.run_in(&a, "export").unwrap().outcome.message, "kept");
    assert_refused(host.run_in(&a, "reopen"), "started another");
}

#[test]
fn a_branch_that_started_its_own_tree_is_no_longer_addressed() {
    let mut host = Host::with(&["A"]);
    let a = host.wake(1);
    host.ok("end");
    host.run_in(&a, "start Mine").unwrap();
    host.ok("reopen");
    assert_refused(host.run("send A: hi"), "of its own");
    host.ok("restart A");
    assert_ne!(host.wake(1), a);
}

#[test]
fn records_that_are_malformed_later_or_impossible_are_skipped() {
    let mut host = Host::with(&["A", "B"]);
    let before = host.tree_from(ROOT);
    for record in [
        "",
        "{",
        r#"{"v":3,"changes":["end"]}"#,
        r#"{"v":1,"changes":["end","explode"]}"#,
        r#"{"v":1,"changes":[{"rename":{"node":9,"title":"X"}}]}"#,
        r#"{"v":1,"changes":[{"rename":{"node":1,"title":"b"}}]}"#,
        r#"{"v":1,"changes":[{"rename":{"node":1,"title":"a\nb"}}]}"#,
        r#"{"v":1,"changes":[{"discard":{"node":0}}]}"#,
        r#"{"v":1,"changes":[{"split":{"parent":1,"children":[{"node":1,"title":"Loop"}]}}]}"#,
        r#"{"v":1,"changes":[{"split":{"parent":0,"children":[{"node":4294967295,"title":"Far"}]}}]}"#,
        r#"{"v":1,"changes":[{"seat":{"node":1,"session":"session-root"}}]}"#,
    ] {
        host.store(ROOT, record.into());
        assert_eq!(host.tree_from(ROOT), before, "{record}");
    }
    host.ok("rename A: Still works");
}
