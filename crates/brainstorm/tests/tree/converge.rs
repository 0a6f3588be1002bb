use tiller_brainstorm::wire::*;
use tiller_brainstorm::*;

use crate::host::*;

fn concluded() -> Host {
    let mut host = Host::with(&["A", "B", "C", "D"]);
    host.conclude(1, "from A");
    host.conclude(2, "from B");
    host
}

#[test]
fn explore_all_counts_first_then_wakes_only_sleepers() {
    let mut host = concluded();
    assert_has(&host.ok("explore"), "Asleep: 2.");
    assert_eq!(host.queued, []);
    assert_eq!(host.ok("explore ALL"), "Exploring 2 directions.");
    assert_eq!((host.node(3).pending, host.node(3).state), (Some(Assignment::Explore), NodeState::Asleep));
    assert_refused(host.run("explore all"), "No direction is asleep");
    host.begin_queued();
    let c = host.session_of(3);
    assert_has(&host.at(&c).asked[0], "change no files");
    host.report(&c, "return", "from C").unwrap();
    host.end_turn(AssignmentEnding::Failed("429\nquota".into()));
    assert_eq!((host.node(3).state, host.node(3).problem), (NodeState::Returned, None));
    assert_eq!(host.node(4).problem.as_deref(), Some("It failed: 429 quota"));
}

#[test]
fn stopping_leaves_those_not_yet_started_asleep_and_free() {
    let mut host = Host::with(&["A", "B"]);
    host.ok("explore all");
    assert_eq!(host.ok("stop"), "Stopped 2 branches.");
    host.begin_queued();
    assert_eq!((host.sessions.len(), host.tree_from(ROOT).sleeping.len()), (1, 2));
}

#[test]
fn a_restart_of_the_host_leaves_no_assignment_pending() {
    let mut host = Host::with(&["A"]);
    host.wake(1);
    host.ok("return A");
    host.underway.clear();
    assert_eq!(host.node(1).pending, None);
    assert_has(&host.node(1).problem.unwrap(), "A restart came");
    host.ok("send A: go on");
    assert_eq!(host.node(1).problem, None);
}

#[test]
fn the_end_of_one_assignment_does_not_fail_the_next() {
    let mut host = Host::with(&["A"]);
    let a = host.wake(1);
    host.ok("refresh A");
    assert!(host.report(&a, "state", "so far").unwrap().ends_turn);
    host.ok("return A");
    let ticket = host.underway[0];
    host.handle(ROOT, BrainstormEvent::TurnEnded { ticket, ending: AssignmentEnding::Stopped }).unwrap();
    assert_eq!(host.node(1).pending, Some(Assignment::Return));
}

#[test]
fn a_merge_makes_one_brief_of_the_chosen_with_the_rule_verbatim() {
    let mut host = concluded();
    host.ok("merge A, B: no new service");
    let request = host.at(ROOT).asked[0].clone();
    assert_has(&request, "into one brief: #1 \"A\", #2 \"B\".");
    assert_has(&request, "\nno new service\n");
    let sent = host.step(ROOT) + &request;
    assert_eq!((sent.matches("from A").count(), sent.matches("from B").count()), (1, 1));
    host.end_turn(AssignmentEnding::Replied("A and B together".into()));

    let (brief, detail) = (host.node(5), host.detail(5));
    assert_eq!((brief.kind, brief.parent, &*brief.title), (NodeKind::Brief, Some(NodeId(0)), "Brief: A + B"));
    assert_eq!(
        (detail.sources, detail.words.as_deref()),
        (vec![NodeId(1), NodeId(2)], Some("no new service"))
    );
    assert_eq!(detail.conclusion.unwrap().source, "A and B together");
    assert_eq!(host.step(ROOT), "");

    host.ok("merge 1 2");
    host.end_turn(AssignmentEnding::Replied("again".into()));
    assert_eq!(host.node(6).title, "Brief: A + B (2)");
}

#[test]
fn cousins_are_merged_by_their_common_parent_which_is_shown_their_reports() {
    let mut host = Host::with(&["A", "B"]);
    host.ok("split under A: A1");
    host.ok("split under A: A2");
    host.ok("correct A1 state: from A1");
    host.ok("correct A2 state: from A2");
    host.ok("correct B state: from B");
    host.ok("merge A1 + B");
    let notice = host.step(ROOT);
    assert!(notice.contains("from A1") && notice.contains("from B") && !notice.contains("from A2"));
    host.ok("merge A1 + A2");
    assert_eq!((host.node(1).pending, host.node(1).state), (Some(Assignment::Merge), NodeState::Awake));
}

#[test]
fn a_merge_that_cannot_be_kept_says_why_and_adds_nothing() {
    let mut host = concluded();
    assert_refused(host.run("merge A, a"), "at least two");
    assert_refused(host.run("merge A, C"), "no state or conclusion");
    for (reply, why) in [("x".repeat(8001), "maxHandoffChars"), (" ".into(), "without giving the brief")] {
        host.ok("merge A, B");
        host.end_turn(AssignmentEnding::Replied(reply));
        assert_has(&host.node(0).problem.unwrap(), why);
    }
    host.config.max_nodes = 5;
    assert_refused(host.run("merge A, B"), "maxNodes");
    assert_eq!(host.titles().len(), 5);
}

#[test]
fn plan_this_hands_over_the_brief_and_its_rule_and_shows_the_verdict() {
    let mut host = concluded();
    assert_refused(host.run("plan C"), "no conclusion");
    host.ok("merge A, B: no new service");
    host.end_turn(AssignmentEnding::Replied("the brief".into()));
    let plan = host.run("plan Brief: A + B").unwrap().outcome.session.unwrap();
    let notice = host.step(&plan);
    assert!(
        notice.contains("\nthe brief\n")
            && notice.contains("\nno new service\n")
            && !notice.contains("from A")
    );
    assert_eq!(host.tree_from(&plan).current, NodeId(5));
    assert_refused(host.report(&plan, "return", "x"), "Only a branch");

    host.at(&plan).facts.sol = passing();
    assert_eq!(host.node(5).plan.unwrap().verdict, Some(tiller_sol::SolVerdict::Pass));
    assert_eq!(host.run("plan #5").unwrap().outcome.session.as_ref(), Some(&plan));
    host.ok("correct #5 conclusion: a better brief");
    assert_ne!(host.run("plan #5").unwrap().outcome.session.as_ref(), Some(&plan));
}

#[test]
fn the_export_holds_every_handoff_and_none_can_break_the_page() {
    let mut host = Host::new();
    host.ok("start Cache <b>*it*</b>");
    host.split(ROOT, &["A", "B"], "cheap").unwrap();
    let a = host.conclude(1, "# Mine\n\n```\nunclosed");
    host.at(&a).facts.tokens = TokensSpent { fresh: 120, cached: 30 };
    host.ok("discard B");
    let page = result(host.read(&a, export)).unwrap();
    assert_eq!(page.file_name, "brainstorm-cache-b-it-b.md");
    assert_eq!(page.markdown, include_str!("../cases/export.md"));
    assert_eq!(host.ok("export"), page.markdown);
    assert_has(&host.ok("compare a, b"), "120 tokens, plus 30 cached");
}
