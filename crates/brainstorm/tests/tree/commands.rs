use tiller_brainstorm::wire::*;
use tiller_text::Lang;

use crate::host::*;

/// The node that a `send` line reached, and the text it got.
fn sent(titles: &[&str], line: &str) -> Result<(u32, String), String> {
    let mut host = Host::with(titles);
    host.run(line)?;
    let woken = host.tree_from(ROOT).nodes.into_iter().skip(1).find(|node| node.session.is_some()).unwrap();
    Ok((woken.id.0, host.at(&woken.session.unwrap().id).said.concat()))
}

#[test]
fn a_branch_is_found_however_it_is_typed() {
    for line in [
        "send Write Queue: Go: now\nplease",
        "  SEND   write   queue :   Go: now\r\nplease\r\n",
        "ｓｅｎｄ　ＷＲＩＴＥ　ｑｕｅｕｅ：Go: now\nplease",
        "send “Write Queue”: Go: now\nplease",
        "send #2: Go: now\nplease",
        "send ＃２：Go: now\nplease",
        "send 2:Go: now\nplease",
    ] {
        assert_eq!(sent(&["Cron", "Write Queue"], line), Ok((2, "Go: now\nplease".into())), "{line}");
    }
}

#[test]
fn titles_may_hold_colons_and_digits_and_doubt_is_named() {
    assert_eq!(sent(&["Plan: Redis", "B"], "send plan：redis：hi"), Ok((1, "hi".into())));
    assert_eq!(sent(&["A", "2024"], "send 2024: hi"), Ok((2, "hi".into())));
    assert_eq!(sent(&["2", "B"], "send #2: hi"), Ok((2, "hi".into())));
    for (titles, line, why) in [
        (["2", "B"], "send 2: hi", "more than one branch: #1, #2"),
        (["Plan", "Plan: B"], "send Plan: B: hi", "could mean “Plan” or “Plan: B”"),
        (["Redis", "Cron"], "send Rediss: hi", "nearest is #1 “Redis”"),
        (["A", "B"], "send #7: hi", "has no #7"),
        (["A", "B"], "send A hi", "Usage: /brainstorm send <branch>: <text>"),
        (["A", "B"], "send A:  ", "message is empty"),
    ] {
        assert_has(&sent(&titles, line).unwrap_err(), why);
    }
}

#[test]
fn a_title_used_twice_in_the_tree_needs_its_id() {
    let mut host = Host::with(&["A", "B"]);
    host.ok("split under B: a");
    assert_refused(host.run("discard A"), "#1, #3");
}

#[test]
fn lists_take_any_separator_and_titles_that_hold_one() {
    for list in ["Fast, cheap, C++", "fast，cheap、c++", "#1 #3", "1,3,", "#1 + C++", "1 3 1"] {
        let mut host = Host::with(&["Fast, cheap", "Slow", "C++"]);
        host.ok(&format!("explore {list}"));
        assert_eq!(host.tree_from(ROOT).sleeping, [NodeId(2)], "{list}");
    }
}

#[test]
fn split_keeps_a_colon_in_the_title_and_takes_words_after_a_break() {
    for (line, title, words) in [
        ("split Option A: Redis", "Option A: Redis", None),
        ("split Under load", "Under load", None),
        ("split Redis -- compare only -- please", "Redis", Some("compare only -- please")),
        ("split Redis\r\ncompare only", "Redis", Some("compare only")),
    ] {
        let mut host = Host::new();
        host.ok(line);
        assert_eq!((&*host.node(1).title, host.detail(1).words.as_deref()), (title, words));
    }
}

#[test]
fn a_verb_without_a_branch_means_the_session_it_is_typed_in() {
    let mut host = Host::with(&["A"]);
    let a = host.wake(1);
    host.run_in(&a, "correct state: mine").unwrap();
    host.run_in(&a, "return").unwrap();
    assert_eq!((host.node(1).pending, &*host.node(1).gist), (Some(Assignment::Return), "mine"));
    let status = host.run_in(&a, "").unwrap().outcome.message;
    assert_eq!(status, "#0 Brainstorm (root)\n  #1 A (awake, waiting) ← here");
    assert_refused(host.run("return"), "is the root");
}

#[test]
fn mistakes_get_usage_and_change_nothing() {
    let mut host = Host::with(&["A", "B"]);
    assert_refused(host.run("exprot"), "Did you mean “export”?");
    assert_refused(host.run("end A"), "Usage: /brainstorm end");
    assert_refused(host.run("rename A: b"), "already has that title");
    assert_refused(host.run("correct A: text"), "inherited|state|conclusion");
    for verb in ["send", "merge", "explore", "split under", "correct"] {
        assert!(host.run(&format!("{verb} {}", "A,:".repeat(300_000))).is_err_and(|why| why.len() < 400));
    }
    assert_eq!(host.sessions[ROOT].records.len(), 1);
    assert_refused(Host::new().run("export"), "/brainstorm start");
    assert_has(&Host::new().ok(""), "Usage");
}

#[test]
fn a_long_topic_is_kept_whole_beside_a_short_title() {
    let (mut host, topic) = (Host::new(), "缓存 ".repeat(60) + "end");
    host.ok(&format!("start {topic}"));
    assert!(host.node(0).title.chars().count() <= MAX_TITLE_CHARS);
    assert_has(&host.step(ROOT), &topic);
}

#[test]
fn people_are_answered_in_their_language_and_models_in_english() {
    let mut host = Host::new();
    host.lang = Lang::Zh;
    host.split(ROOT, &["甲", "乙"], "").unwrap();
    assert_eq!(host.at(ROOT).lines, ["新增了 2 个方向。"]);
    assert!(host.ok("status").contains("头脑风暴"));
    assert_refused(host.run("return 甲"), "仍在休眠");
    assert_refused(host.split(ROOT, &["甲"], ""), "already has that title");
}

#[test]
fn quotes_around_a_typed_title_are_not_part_of_it() {
    let mut host = Host::with(&["A", "B"]);
    for line in ["split \"Write Queue\" -- keep it small", "rename A: “Cron”", "split \"Fast\" or \"cheap\""]
    {
        host.ok(line);
    }
    let titles: Vec<_> = host.tree_from(ROOT).nodes.into_iter().skip(1).map(|node| node.title).collect();
    assert_eq!(titles, ["Cron", "B", "Write Queue", "\"Fast\" or \"cheap\""]);
}
