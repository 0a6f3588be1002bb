//! Nothing that was written is lost, and nothing shown has stopped being true.

use tiller_brainstorm::wire::*;
use tiller_brainstorm::*;

use crate::host::*;

#[test]
fn an_ended_tree_can_be_opened_and_exported_after_another_begins() {
    let mut host = Host::new();
    host.ok("start Caching");
    host.split(ROOT, &["Redis"], "").unwrap();
    host.conclude(1, "Use Redis.");
    host.ok("end");
    host.split(ROOT, &["Poll", "Push"], "Brainstorm syncing. Keep it cheap.").unwrap();
    assert_eq!(host.ok("list"), "#0 Caching (ended, 1 node)\n#2 Brainstorm syncing (root, 2 nodes)");
    let all = host.ok("export all");
    assert!(all.contains("> Use Redis.") && all.contains("# Brainstorm syncing\n"));
    for line in ["export caching", "export #0", "show Redis"] {
        assert_has(&host.ok(line), "> Use Redis.");
    }
    assert!(!host.ok("export").contains("Redis"));
    host.picked = Some(NodeId(0));
    assert_eq!(
        (host.titles(), host.tree_from(ROOT).trees.len()),
        (vec!["Caching".into(), "Redis".into()], 2)
    );
    assert_refused(host.act(BrainstormAction::Discard { node: NodeId(1) }), "started another");
}

#[test]
fn exploring_that_came_to_nothing_can_be_asked_again() {
    let endings = [Some(AssignmentEnding::Failed("402".into())), Some(AssignmentEnding::Stopped), None];
    for ending in endings {
        let mut host = Host::with(&["A", "B"]);
        host.ok("explore all");
        host.begin_queued();
        match ending {
            Some(ending) => host.end_turn(ending),
            None => host.underway.clear(),
        }
        assert_has(&host.ok("explore"), "Asleep: 0. Unfinished: 2.");
        // The person's message makes a branch theirs, also while it waits in the queue.
        assert_eq!(host.ok("explore all"), "Exploring 2 directions.");
        let b = host.wake(2);
        host.begin_queued();
        let a = host.session_of(1);
        assert_eq!((host.at(&a).asked.len(), host.at(&b).asked.len()), (2, 1));
        assert_refused(host.run("explore B"), "not asleep");
    }
}

#[test]
fn a_plan_gets_the_request_and_each_objective_through_any_number_of_merges() {
    let mut host = Host::new();
    let request = "Brainstorm caching. Hard rule: never touch billing/";
    host.split(ROOT, &["A", "B", "C", "D"], request).unwrap();
    assert_eq!(
        (&*host.node(0).title, host.detail(0).words.as_deref()),
        ("Brainstorm caching", Some(request))
    );
    assert_eq!(host.step(ROOT), "");
    for node in 1..=4 {
        host.conclude(node, "Found.");
    }
    for merge in ["merge A, B: no new service", "merge #5, C: under 50 ms"] {
        host.ok(merge);
        host.end_turn(AssignmentEnding::Replied("The brief.".into()));
    }
    let plan = host.run("plan #6").unwrap().outcome.session.unwrap();
    let notice = host.step(&plan);
    for part in [request, "no new service", "under 50 ms", "Look into A.", "Look into B.", "Look into C."] {
        assert_eq!(notice.matches(part).count(), 1, "{part} in {notice}");
    }
    assert!(!notice.contains("Look into D.") && !notice.contains("Found."));
    assert_eq!(given(&notice).len(), 7);
}

#[test]
fn a_correction_outlives_the_next_return() {
    let mut host = Host::with(&["A"]);
    host.conclude(1, "First.");
    host.ok("correct A conclusion: Mine.");
    host.conclude(1, "Second.");
    host.conclude(1, "Third.");
    let detail = host.detail(1);
    let earlier: Vec<_> = detail.earlier.iter().map(|(kind, text)| (*kind, &*text.source)).collect();
    assert_eq!(
        (earlier, &*detail.conclusion.unwrap().source),
        (vec![(HandoffKind::Conclusion, "Mine.")], "Third.")
    );
    assert_has(&host.ok("export"), "**Conclusion** (earlier, as you corrected it)\n\n> Mine.");
}

#[test]
fn a_corrected_state_reaches_siblings_before_or_after_a_return() {
    for returns_first in [false, true] {
        let mut host = Host::with(&["A", "B"]);
        let (a, b) = (host.wake(1), host.wake(2));
        host.report(&a, "state", "75 ms").unwrap();
        for corrects in [!returns_first, returns_first] {
            let outcome = if corrects {
                host.run("correct A state: 750 ms")
            } else {
                host.report(&a, "return", "Done.")
            };
            outcome.unwrap();
        }
        let notice = host.step(&b);
        assert!(notice.contains("750 ms") && notice.contains("Done."), "{notice}");
        assert!(!host.step(ROOT).contains("750 ms"));
        assert_eq!((host.node(1).state, &*host.node(1).gist), (NodeState::Returned, "Done."));
    }
}

#[test]
fn a_state_after_a_return_is_where_the_branch_stands() {
    let mut host = Host::with(&["A", "B"]);
    let a = host.conclude(1, "It works.");
    host.conclude(2, "Other.");
    host.step(ROOT);
    host.report(&a, "state", "This will not work.").unwrap();
    host.ok("correct A conclusion: It works. Mostly.");
    let compared = host.ok("compare A, B");
    assert!(compared.contains("This will not work.") && !compared.contains("It works."));
    assert!(host.detail(1).state_is_later && host.node(1).state == NodeState::Awake);
    assert_has(&host.step(ROOT), "This will not work.");
    host.report(&a, "return", "It works.").unwrap();
    host.wake(1);
    host.ok("correct A state: This may not work.");
    assert_has(&host.ok("compare A, B"), "It works.");
}

#[test]
fn a_verdict_is_out_of_date_once_the_conclusion_changes_and_the_old_plan_keeps_its_tree() {
    let mut host = Host::with(&["A"]);
    host.conclude(1, "Redis.");
    let first = host.run("plan A").unwrap().outcome.session.unwrap();
    host.at(&first).facts.sol = passing();
    assert!(!host.node(1).plan.unwrap().outdated);
    host.ok("correct A conclusion: Memcached.");
    assert!(host.node(1).plan.unwrap().outdated);
    assert_has(&host.ok("status"), "PASS, out of date");
    let second = host.run_in(&first, "plan").unwrap().outcome.session.unwrap();
    let plan = host.node(1).plan.unwrap();
    assert_eq!((plan.session.id, plan.verdict, plan.outdated), (second, None, false));
    assert_eq!(host.tree_from(&first).current, NodeId(1));
}

#[test]
fn a_plan_that_never_got_its_request_says_so_and_is_sent_it() {
    let mut host = Host::with(&["A"]);
    host.conclude(1, "Redis.");
    let plan = host.run("plan A").unwrap().outcome.session.unwrap();
    (host.at(&plan).facts.conversed, host.at(&plan).said) = (false, Vec::new());
    assert_has(&host.ok("status"), "plan not started");
    host.ok("plan A");
    assert_has(&host.ok("plan A"), "already has a plan session");
    assert_eq!(host.at(&plan).said.len(), 1);
}

#[test]
fn a_long_brief_is_sent_back_once_and_a_failed_merge_keeps_its_constraint() {
    let mut host = Host::with(&["A", "B"]);
    host.conclude(1, "One.");
    host.conclude(2, "Two.");
    host.ok("merge A, B: no new service");
    host.end_turn(AssignmentEnding::Replied("x".repeat(8300)));
    assert_eq!(host.at(ROOT).asked.len(), 2);
    assert_has(&host.at(ROOT).asked[1], "That brief has 8300 characters");
    assert_has(host.at(ROOT).lines.last().unwrap(), "No brief was made. It failed: even shortened");

    host.handle(ROOT, BrainstormEvent::Heard).unwrap();
    for line in ["merge", "merge b, a"] {
        assert_has(&host.ok(line), "with the constraint “no new service”");
        assert_has(host.at(ROOT).asked.last().unwrap(), "no new service");
        host.underway.clear();
        assert_has(&host.node(0).problem.unwrap(), "A restart came");
    }
    host.act(BrainstormAction::MergeAgain { node: NodeId(0) }).unwrap();
    host.end_turn(AssignmentEnding::Replied("Short.".into()));
    assert_eq!(host.detail(3).words.as_deref(), Some("no new service"));
    assert_refused(host.run("merge"), "Usage");
}

#[test]
fn the_export_says_what_the_tab_says() {
    let mut host = Host::with(&["A", "R&D &copy; x"]);
    host.ok("explore A");
    host.begin_queued();
    host.end_turn(AssignmentEnding::Replied("In prose.".into()));
    let a = host.session_of(1);
    host.at(&a).facts.reply = Some("In prose.".into());
    let export = host.ok("export");
    for part in ["#1 A (unfinished)", &host.node(1).problem.unwrap(), "> In prose.", r"R&D \&copy; x"] {
        assert_has(&export, part);
    }
}

#[test]
fn a_node_takes_the_title_that_its_session_is_given() {
    let mut host = Host::with(&["A", "B"]);
    let a = host.wake(1);
    host.handle(&a, BrainstormEvent::Retitled("Valkey".into())).unwrap();
    assert_eq!(host.node(1).title, "Valkey");
    host.handle(&a, BrainstormEvent::Retitled("b".into())).unwrap();
    assert_eq!([host.node(1).title, host.at(&a).title.clone()], ["b (2)"; 2]);
}

#[test]
fn chinese_punctuation_reads_as_meant_and_a_topic_is_offered_start() {
    let mut host = Host::with(&["缓存"]);
    for (line, title) in [("split 队列——只比较", "队列"), ("split 推送 －－ 只比较", "推送")]
    {
        let node = host.run(line).unwrap().outcome.node.unwrap().0;
        assert_eq!((&*host.node(node).title, host.detail(node).words.as_deref()), (title, Some("只比较")));
    }
    host.underway.clear();
    host.ok("rename 缓存：内存。");
    for line in ["status。", "show 内存。", "show #1。", "compare 队列，内存。", "export all。", "list 。"]
    {
        assert_has(&host.ok(line), if line.starts_with("list") { "#0" } else { "#1 内存" });
    }
    assert_eq!(host.ok("explore all。"), "Exploring 3 directions.");
    assert_refused(host.run("how to speed up the site"), "/brainstorm start how to speed up the site");
}
