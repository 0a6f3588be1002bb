use super::*;

/// How many of the calls were made before Sol stopped the turn.
fn made(host: &mut Host, calls: impl IntoIterator<Item = Call>) -> Option<usize> {
    calls.into_iter().position(|call| host.spends(SMALL, call).stop.is_some())
}

#[test]
fn a_repeated_call_is_warned_about_then_stopped_whatever_its_label() {
    let mut host = Host::new();
    let labelled = |n| call("bash", json!({ "command": "ls", "description": format!("Look {n}") }), "a.js");
    assert_eq!(made(host.asks(CHANGE), (0..20).map(labelled)), Some(8));
    assert_eq!(host.times_told("[Sol: loop]"), 1);
    assert_eq!((host.restart().phase(), &*host.held()[0]), ("blocked", "stopped"));
    assert_eq!(host.verdict(), "UNCHANGED");
    assert_eq!(host.asks("continue").does(labelled(0)).phase(), "inspect");
}

#[test]
fn a_cycle_is_stopped_though_its_timings_differ() {
    let round = |n| {
        let output = format!("Tests 1 failed (1)\nDuration {n}.5s");
        [read("a.js"), edit("a.js"), bash("npm test", &output).exits(1)]
    };
    assert_eq!(made(Host::new().asks(CHANGE), (0..20).flat_map(round)), Some(24));
}

#[test]
fn honest_polling_goes_on() {
    let growing = (0..30).map(|n| bash("tail build.log", &format!("waited {n}.0s")));
    assert_eq!(made(Host::new().asks(CHANGE), growing), None);

    let in_a_program = std::iter::repeat_n(Call { nested: true, ..read("a.js") }, 30);
    assert_eq!(made(Host::new().asks(CHANGE), in_a_program), None);

    let mut host = Host::new();
    host.asks(CHANGE).does(read("a.js"));
    for _ in 0..30 {
        host.now += 30_000.0;
        host.runs(read_job("bash-1", "[status: running]").ends(CallStatus::Running));
        assert_eq!(host.begin_step().stop, None);
    }
}

#[test]
fn a_command_that_waits_goes_on_and_one_that_is_only_slow_does_not() {
    for (round, took_ms, stops) in [
        (&["sleep 11; cat ci.txt"][..], 11_000.0, false),
        (&["sleep 30", "gh pr checks"], 30_000.0, false),
        (&["gh run watch 7"], 60_000.0, false),
        (&["sleep 0; cat ci.txt"], 50.0, true),
        (&["npm test"], 60_000.0, true),
    ] {
        let mut host = Host::with(json!({ "hardBudgetEnforcement": true }));
        host.asks(CHANGE).begin_step();
        let stopped = round.iter().cycle().take(30).any(|command| {
            host.now += took_ms;
            host.runs(bash(command, "pending").exits(8)).begin_step().stop.is_some()
        });
        assert_eq!(stopped, stops, "{round:?}");
    }
}

#[test]
fn waiting_for_ever_is_a_loop_too() {
    let mut host = Host::new();
    host.asks(CHANGE).begin_step();
    let stopped_at = (1..100).find(|_| {
        host.now += 11_000.0;
        host.runs(bash("sleep 11; ./missing.sh", "not found").exits(127)).begin_step().stop.is_some()
    });
    assert_eq!(stopped_at, Some(68));
}

#[test]
fn the_hosts_reminder_stands_for_sols_warning() {
    let mut host = Host::new();
    assert_eq!(made(host.asks(CHANGE), std::iter::repeat_n(read("a.js"), 3)), None);
    let steps: Vec<_> = (0..6)
        .map(|n| {
            if n == 0 {
                host.log(SolEvent::Reminded);
            }
            host.spends(SMALL, read("a.js"))
        })
        .collect();
    assert_eq!(steps.iter().filter(|step| step.aside.is_some()).count(), 1);
    assert_eq!(steps.iter().position(|step| step.stop.is_some()), Some(5));
    assert_eq!(host.times_told("[Sol: loop]"), 0);
}

#[test]
fn a_reminder_that_enters_with_the_warning_leaves_that_to_the_person() {
    let mut host = Host::new();
    assert_eq!(made(host.asks(CHANGE), std::iter::repeat_n(read("a.js"), 4)), None);
    let step = host.sol.step(&[], false, Lang::En);
    let summary = step.notices[0].summary.clone();
    let reminded = step.after_reminder();
    assert_eq!((reminded.notices, reminded.aside), (vec![], Some(summary)));
}

#[test]
fn a_broken_reply_keeps_the_hosts_retries() {
    let refusals = [Lang::En, Lang::Zh].map(|lang| tiller_repair::Refusal::CutCall.message(lang));
    let others = [
        "terminated",
        "DeepSeek Messages transport failed",
        "other side closed",
        "Stream ended without finish_reason",
        "stream disconnected before completion",
    ];
    for message in refusals.iter().map(String::as_str).chain(others) {
        assert_eq!(requests(json!({}), |_| failure("TRANSPORT", message)), 6, "{message}");
    }
}

/// Requests made when each fails with `nth(n)`, under a host that would retry five times.
fn requests(patch: Value, nth: impl Fn(usize) -> SolFailure) -> usize {
    let mut host = Host::with(patch);
    host.asks(CHANGE).begin_step();
    let gives_up = |&n: &usize| {
        let allowed = host.sol.allows_retry(None, &nth(n));
        host.log(SolEvent::Retried { failure: nth(n) });
        !allowed
    };
    (1..6).find(gives_up).unwrap_or(6)
}

#[test]
fn retries_are_only_ever_lowered() {
    for (code, expected) in [
        ("QUOTA", 1),
        ("AUTH", 1),
        ("INVALID_REQUEST", 1),
        ("HTTP_404", 1),
        ("TRANSPORT", 2),
        ("EMPTY_RESPONSE", 2),
        ("TIMEOUT", 2),
        ("RATE_LIMIT", 6),
        ("SERVER", 6),
        ("CONTEXT_WINDOW_EXCEEDED", 6),
    ] {
        assert_eq!(
            requests(json!({}), |n| failure(code, &format!("failed, request req_{n}"))),
            expected,
            "{code}"
        );
    }
    let same = |_| failure("TRANSPORT", "Connection error.");
    assert_eq!(requests(json!({ "maxIdenticalErrorRetries": 0 }), same), 1);
    assert_eq!(requests(json!({ "maxIdenticalErrorRetries": 2 }), same), 3);
    assert_eq!(requests(json!({}), |n| failure(["TRANSPORT", "TIMEOUT"][n % 2], "")), 4);
    assert_eq!(requests(json!({ "hardBudgetEnforcement": true }), |_| failure("SERVER", "")), 4);
}

#[test]
fn a_failed_request_blocks_until_the_next_message() {
    for (code, verdict, advice) in
        [("QUOTA", "BLOCKED", "quota"), ("AUTH", "BLOCKED", "API key"), ("SERVER", "INCOMPLETE", "try again")]
    {
        let mut host = Host::new();
        host.asks(CHANGE).does(edit("a.js")).fails(failure(code, "no")).restart();
        assert_eq!((host.phase(), &*host.verdict()), ("blocked", verdict));
        assert!(host.line("status", "Blocked").contains(advice));
        assert_eq!(host.line("workflow", "Last error"), code);
        assert_eq!(host.asks("continue").does(passing()).finishes().verdict(), "PASS");
    }
}

#[test]
fn only_a_permanent_failure_holds_back_a_turn_that_nobody_asked_for() {
    for (code, stops) in [("QUOTA", true), ("SERVER", false)] {
        let mut host = Host::new();
        host.asks(CHANGE).does(read("a.js")).fails(failure(code, "no")).log(SolEvent::TurnStarted);
        assert_eq!(host.begin_step().stop.is_some(), stops, "{code}");
    }
}

#[test]
fn a_refusal_blocks_only_if_the_turn_ends_on_it() {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js").rejected());
    assert_eq!(host.held(), ["confirmRisky"]);
    assert!(!host.tries_to_finish());
    assert_eq!((host.phase(), &*host.verdict()), ("blocked", "BLOCKED"));
    assert_eq!(host.line("phase", "Last error"), "permission-denied");
}

#[test]
fn an_unpaid_account_blocks_the_verdict_too() {
    let mut host = Host::new();
    host.asks(QUESTION).begin_step();
    assert_eq!(host.fails(failure("HTTP_402", "Payment Required")).verdict(), "BLOCKED");
}

/// Sent back, the model would end a turn that was to write a Brainstorm brief with words about tests.
#[test]
fn work_that_the_person_stopped_is_not_taken_up_in_a_turn_they_did_not_write() {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js")).log(SolEvent::TurnEnded { completed: false, failure: None });
    assert!(!host.log(SolEvent::TurnStarted).tries_to_finish());
}
