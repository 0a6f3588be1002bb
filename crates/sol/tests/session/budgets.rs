use tiller_sol::{SolExchange, SolTuning};

use super::*;

fn reads(host: &mut Host, times: usize, usage: SolUsage) -> usize {
    (0..times).take_while(|n| host.spends(usage, read(&format!("{n}.js"))).stop.is_none()).count()
}

#[test]
fn cached_input_is_shown_apart_and_trips_no_cap() {
    let mut host = Host::with(json!({ "maxInputTokens": 10_000, "hardBudgetEnforcement": true }));
    assert_eq!(reads(host.asks(CHANGE), 5, SolUsage { input: 100, cached: 50_000, output: 1, ..SMALL }), 5);
    assert_eq!(host.line("budget", "Input tokens"), "500 / 10000");
    assert_eq!(host.line("budget", "Cached tokens"), "250000");
}

#[test]
fn a_soft_limit_warns_once_for_each_value_it_is_given() {
    let mut host = Host::with(json!({ "maxWorkflowSteps": 3 }));
    assert_eq!(reads(host.asks(CHANGE), 5, SMALL), 5);
    assert_eq!(host.view().warnings, ["Budget limit reached: Steps 5 / 3 (maxWorkflowSteps)."]);
    reads(host.restart(), 2, SMALL);
    assert_eq!(host.times_told("maxWorkflowSteps"), 1);
    host.configure(json!({ "maxWorkflowSteps": 9 }));
    reads(&mut host, 5, SMALL);
    assert_eq!(host.times_told("maxWorkflowSteps"), 2);
}

#[test]
fn a_hard_limit_stops_new_work_until_it_is_raised() {
    for (key, limit, requests) in [
        ("maxWorkflowSteps", 3.0, 3),
        ("maxInputTokens", 200.0, 2),
        ("maxOutputTokensTotal", 35.0, 4),
        ("maxSessionCost", 0.1, 1),
    ] {
        let limited = |limit: f64| json!({ key: limit, "hardBudgetEnforcement": true, "inputPricePerMillion": 1000, "outputPricePerMillion": 0 });
        let mut host = Host::with(limited(limit));
        assert_eq!(reads(host.asks(CHANGE), 9, SMALL), requests, "{key}");
        let again = host.restart().asks("continue").begin_step();
        assert!(again.resumable && again.stop.unwrap().contains(key));
        assert_eq!(
            (host.phase(), &*host.verdict(), host.sol.resumption(Lang::En)),
            ("blocked", "UNCHANGED", None)
        );

        host.configure(limited(limit * 100.0));
        assert!(host.sol.resumption(Lang::En).is_some());
        assert_eq!(reads(host.log(SolEvent::TurnStarted), 2, SMALL), 2);
    }
}

#[test]
fn the_last_allowed_step_runs_its_tools_and_may_complete_the_task() {
    let mut host = Host::with(json!({ "maxWorkflowSteps": 3, "hardBudgetEnforcement": true }));
    host.asks(CHANGE).does(edit("a.js")).does(passing());
    host.log(SolEvent::Reply { usage: SMALL, calls_tools: false });
    assert_eq!(host.held(), ["confirmRisky"]);
    host.log(SolEvent::StepEnded).log(SolEvent::TurnEnded { completed: true, failure: None });
    assert_eq!(host.phase(), "complete");
}

#[test]
fn tool_errors_count_in_a_row_and_a_message_clears_them() {
    let missing = |n| bash(&format!("cat {n}.txt"), "cat: No such file or directory").exits(1);
    let mut host = Host::with(json!({ "maxConsecutiveToolErrors": 2, "hardBudgetEnforcement": true }));
    host.asks(CHANGE).does(missing(1)).does(read("a.js")).does(missing(2)).does(missing(3));
    assert!(host.begin_step().stop.unwrap().contains("Send a message"));
    assert_eq!(host.line("workflow", "Last error"), "file-not-found");
    assert_eq!(host.asks("continue").begin_step().stop, None);
}

#[test]
fn working_time_leaves_out_idling_and_waiting_for_the_person() {
    const MINUTE: f64 = 60_000.0;
    let mut host = Host::new();
    host.now = 500.0 * MINUTE;
    host.asks(CHANGE).does(read("a.js"));
    let question = call("ask_user_question", json!({}), "yes");
    for (minutes, event) in [
        (2.0, SolEvent::Called(read("b.js").logged("1"))),
        (30.0, SolEvent::Called(question.logged("2"))),
        (30.0, SolEvent::Waited),
        (30.0, SolEvent::Record { json: tiller_sol::SolRecord::Waited.json() }),
        (0.5, SolEvent::TurnEnded { completed: true, failure: None }),
        (90.0, SolEvent::TurnStarted),
    ] {
        host.now += minutes * MINUTE;
        host.log(event);
    }
    assert_eq!(host.line("budget", "Working minutes"), "2.5 / 120");
}

#[test]
fn cost_is_known_only_with_prices() {
    let mut host =
        Host::with(json!({ "maxSessionCost": 0, "hardBudgetEnforcement": true, "inputPricePerMillion": 2 }));
    assert_eq!(
        reads(host.asks(CHANGE), 2, SolUsage { input: 1_000_000, cached: 500_000, output: 100_000, ..SMALL }),
        2
    );
    assert!(host.line("budget", "Session cost").starts_with("unknown"));

    host.configure(json!({ "inputPricePerMillion": 2, "outputPricePerMillion": 10, "perRequestBudget": 5 }));
    assert_eq!(host.line("budget", "Session cost"), "8 USD");
    assert_eq!(host.line("budget", "Last request cost"), "4 / 5 USD");
    host.configure(
        json!({ "inputPricePerMillion": 2, "outputPricePerMillion": 10, "cachedInputPricePerMillion": 0.2 }),
    );
    assert_eq!(host.line("budget", "Session cost"), "6.2 USD");
}

#[test]
fn context_pressure_is_told_once_a_level_and_again_after_compaction() {
    let holding = |tokens| SolUsage { input: 0, cached: tokens, output: 0, ..SMALL };
    let mut host = Host::new();
    reads(host.asks(CHANGE), 2, holding(900));
    assert_eq!(host.times_told("[Sol: context"), 0, "the window is unknown");

    host.log(SolEvent::Window { tokens: Some(10_000) });
    for tokens in [7_499, 7_500, 8_500] {
        reads(&mut host, 3, holding(tokens));
    }
    assert_eq!((host.times_told("context high"), host.times_told("context full")), (1, 1));
    reads(host.log(SolEvent::Compacted { usage: SMALL }), 2, holding(8_000));
    assert_eq!(host.times_told("context high"), 2);
}

#[test]
fn effort_needs_overrides_and_a_chosen_mode_and_is_taken_back() {
    let model =
        SolCapabilities { efforts: Some(vec!["medium".into(), "high".into()]), ..SolCapabilities::default() };
    let effort = |host: &mut Host, given: Option<&str>| {
        let request = SolTuning { reasoning_effort: given.map(String::from), max_tokens: None };
        let tuned = host.restart().sol.tune(request, Some(&model));
        if let Some(json) = tuned.record {
            host.log(SolEvent::Record { json });
        }
        tuned.request.reasoning_effort
    };
    let mut host = Host::new();
    host.command("mode coding");
    assert_eq!(effort(&mut host, None), None);

    let mut host = Host::with(json!({ "applyReasoningOverrides": true, "defaultMode": "coding" }));
    assert_eq!(effort(&mut host, None), None);
    host.command("mode max --confirm");
    assert_eq!(effort(&mut host, None).as_deref(), Some("high"));
    host.command("mode balanced");
    assert_eq!(effort(&mut host, Some("high")).as_deref(), Some("medium"));
    host.command("mode auto");
    assert_eq!(effort(&mut host, Some("medium")), None);
    host.command("mode coding");
    assert_eq!(effort(&mut host, Some("medium")).as_deref(), Some("medium"));
}

#[test]
fn a_task_that_was_forgotten_is_not_resumed() {
    let mut host = Host::with(json!({ "maxWorkflowSteps": 1, "hardBudgetEnforcement": true }));
    assert!(host.asks(CHANGE).does(read("a.js")).begin_step().resumable);
    host.command("workflow reset");
    assert_eq!(host.sol.resumption(Lang::En), None);
}

#[test]
fn counting_follows_the_patterns_as_they_are_edited() {
    let mut host = Host::new();
    host.route.model = "other".into();
    host.asks(CHANGE).does(read("a.js")).configure(json!({ "modelPatterns": ["*"] }));
    // The host logs a route only when it changes.
    host.log(SolEvent::Reply { usage: SMALL, calls_tools: false });
    assert_eq!(host.line("budget", "Input tokens"), "100");
}

#[test]
fn only_what_the_endpoint_left_out_is_estimated() {
    let usage = |input, output, estimated| SolUsage { input, cached: 0, output, estimated };
    for (reported, written, finished, expected) in [
        (usage(0, 0, false), 41, false, usage(1000, 11, true)),
        (usage(0, 0, false), 0, false, usage(0, 0, false)),
        (usage(70, 1, false), 41, false, usage(70, 11, true)),
        (usage(70, 1, false), 41, true, usage(70, 1, false)),
        (usage(70, 5, false), 41, false, usage(70, 5, false)),
    ] {
        assert_eq!(reported.or_estimate(SolExchange { sent: 4000, written, finished }), expected);
    }
}

#[test]
fn an_estimate_is_cached_as_much_as_the_last_reported_request() {
    let mut host = Host::new();
    host.asks(CHANGE).begin_step();
    for (input, cached, estimated) in [(1000, 3000, false), (8000, 0, true)] {
        host.log(SolEvent::Reply {
            usage: SolUsage { input, cached, output: 1, estimated },
            calls_tools: true,
        });
    }
    assert!(host.line("budget", "Input tokens").starts_with("3000"));
}

#[test]
fn a_stop_outlives_a_restart_and_is_continued_once() {
    let limited = |steps: u32| json!({ "maxWorkflowSteps": steps, "hardBudgetEnforcement": true });
    let mut host = Host::with(limited(1));
    assert!(host.asks(CHANGE).does(read("a.js")).command("continue").refused);
    host.begin_step();
    assert!(host.restart().sol.awaits_limit() && host.command("continue").refused);
    assert!(host.configure(limited(9)).restart().view().can_continue);
    let wake = host.command("continue").wake.unwrap();
    host.tell(wake);
    assert!(!host.view().can_continue && host.command("continue").refused);
}

#[test]
fn default_limits_do_not_warn_on_ordinary_work() {
    let mut host = Host::new();
    host.asks(CHANGE);
    for n in 0..100 {
        host.now += 30_000.0;
        let probe = bash(&format!("grep -r name{n} src"), "");
        host.does(if n % 6 == 0 { probe } else { probe.exits(1) });
    }
    assert_eq!((host.times_told("[Sol: limit"), host.view().warnings), (0, vec![]));
}

#[test]
fn max_and_pro_set_their_effort_with_no_setting_and_over_the_pickers() {
    let efforts = Some(["high", "max", "pro"].map(String::from).into());
    let model = SolCapabilities { efforts, ..SolCapabilities::default() };
    for (mode, expected) in [
        (tiller_sol::SolMode::Max, "max"),
        (tiller_sol::SolMode::Pro, "pro"),
        (tiller_sol::SolMode::Review, "low"),
    ] {
        let mut host = Host::new();
        host.record(Some(tiller_sol::SolRecord::Mode { mode, on: true }));
        let request = SolTuning { reasoning_effort: Some("low".into()), max_tokens: None };
        assert_eq!(host.sol.tune(request, Some(&model)).request.reasoning_effort.unwrap(), expected);
    }
}
