use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

#[test]
fn phases_follow_what_happens() {
    let mut host = Host::new();
    assert_eq!(host.phase(), "idle");
    host.asks(CHANGE);
    let calls =
        [read("a.js"), passing(), edit("a.js"), bash("npx eslint .", ""), failing(), edit("a.js"), passing()];
    let phases = calls.map(|call| host.does(call).phase());
    assert_eq!(phases, ["inspect", "inspect", "implement", "verify", "fix", "fix", "review"]);
    assert!(!host.tries_to_finish());
    assert_eq!((host.phase(), &*host.verdict()), ("complete", "PASS"));
    assert!(host.view().track.iter().all(|phase| phase.visited));
}

#[test]
fn the_first_request_already_knows_its_task() {
    let mut host = Host::new();
    assert!(host.asks(QUESTION).begin_step().context.contains("Profile: answer. Phase: inspect."));
    assert_eq!(host.held(), ["guessedReadOnly", "confirmRisky"]);
}

#[test]
fn the_context_changes_only_with_its_facts() {
    let mut host = Host::new();
    host.asks(CHANGE);
    let mut contexts: Vec<String> = (0..30)
        .map(|n| {
            host.spends(SMALL, if n < 10 { read(&format!("{n}.js")) } else { edit(&format!("{n}.js")) })
                .context
        })
        .collect();
    contexts.dedup();
    assert_eq!(contexts.len(), 2, "{contexts:?}");
}

#[test]
fn a_change_after_completion_reopens_the_task() {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js")).does(passing()).finishes();
    host.asks("continue").does(edit("b.js"));
    assert_eq!((host.phase(), &*host.verdict()), ("implement", "INCOMPLETE"));
    assert_eq!(host.view().changed, ["a.js", "b.js"]);
}

#[test]
fn a_new_task_starts_with_no_evidence_and_no_steps() {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js")).does(passing()).finishes();
    host.asks("New task: add a --json flag to the export command in cli/export.py")
        .does(read("cli/export.py"));
    assert_eq!(host.verdict(), "INCOMPLETE");
    assert_eq!(host.line("budget", "Steps"), "1 / 40");
    assert_eq!(host.line("budget", "Input tokens"), "400");
}

#[test]
fn words_put_in_mid_turn_keep_the_task_and_can_forbid_more_changes() {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js"));
    host.arriving.push("Stop. Do not change anything, just explain what you found.".into());
    assert!(!host.tries_to_finish());
    assert_eq!(host.held()[0], "readOnly");
    assert_eq!(host.verdict(), "INCOMPLETE");
}

#[test]
fn a_ban_lasts_until_a_change_is_asked_for_or_a_plan_approved() {
    let banned = || {
        let mut host = Host::new();
        host.asks("Find out why login fails. Do not change anything.").does(read("a.js"));
        assert_eq!(host.held()[0], "readOnly");
        host
    };
    let mut host = banned();
    assert_eq!(host.finishes().verdict(), "PASS");
    assert_eq!(host.asks("ok, go ahead and fix it").does(read("a.js")).held(), ["confirmRisky"]);
    assert_eq!(banned().does(call("exit_plan_mode", json!({}), "Approved.")).held(), ["confirmRisky"]);
    let kept_planning = SolCall { is_error: true, ..call("exit_plan_mode", json!({}), "Keep planning") };
    assert_eq!(banned().does(kept_planning).held()[0], "readOnly");
}

#[test]
fn the_answer_to_a_guess_settles_the_task() {
    for (answer, profile, held) in [
        (GateRuling::ChangesAllowed, "modify", "confirmRisky"),
        (GateRuling::ChangesRefused, "answer", "readOnly"),
    ] {
        let mut host = Host::new();
        host.asks(QUESTION).does(read("a.js")).log(ruling(answer)).restart();
        assert_eq!((&*host.line("status", "Profile"), &*host.held()[0]), (profile, held));
    }
}

#[test]
fn a_guess_that_nobody_could_confirm_gives_way_to_the_change() {
    let mut host = Host::new();
    host.asks(QUESTION).does(bash("python3 probe.py", "3"));
    assert_eq!(host.line("status", "Profile"), "answer");
    host.does(edit("a.js"));
    assert_eq!(host.line("status", "Profile"), "modify");
    assert!(host.tries_to_finish());
}

#[test]
fn a_manual_mode_wins_over_the_words() {
    for (mode, text, held) in [
        ("review", CHANGE, "readOnly"),
        ("deep-analysis", CHANGE, "readOnly"),
        ("coding", QUESTION, "confirmRisky"),
        ("frontend", "Review this file", "confirmRisky"),
        ("balanced", QUESTION, "confirmRisky"),
    ] {
        let mut host = Host::new();
        host.command(&format!("mode {mode}"));
        assert_eq!(host.asks(text).does(read("a.js")).held()[0], held, "{mode}");
    }
}

#[test]
fn balanced_mode_does_not_pass_a_change_that_was_never_made() {
    for (text, verdict) in [(CHANGE, "FAIL"), (QUESTION, "PASS")] {
        let mut host = Host::new();
        host.command("mode balanced");
        assert_eq!(host.asks(text).does(failing()).finishes().verdict(), verdict, "{text}");
    }
}

#[test]
fn review_mode_does_not_turn_unchecked_changes_into_a_pass() {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js")).finishes().command("review");
    assert_eq!((&*host.line("status", "Profile"), &*host.verdict()), ("review", "INCOMPLETE"));
}

#[test]
fn the_model_is_sent_back_within_the_fix_rounds_and_the_verdict_stays() {
    for rounds in [0, 1, 2] {
        let mut host = Host::with(json!({ "maxFixRounds": rounds, "hardBudgetEnforcement": true }));
        host.asks(CHANGE).does(edit("a.js")).finishes();
        assert_eq!(host.times_told("[Sol: check]"), rounds);
        assert_eq!((host.phase(), &*host.verdict()), ("verify", "INCOMPLETE"));
        assert!(!host.restart().asks("continue").does(edit("a.js")).tries_to_finish());
    }
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js")).does(failing()).finishes();
    assert_eq!((host.times_told("`npm test` fail"), host.phase(), &*host.verdict()), (2, "fix", "FAIL"));
}

#[test]
fn the_model_is_not_sent_back_for_prose_a_plan_or_old_changes() {
    assert!(!Host::new().asks("Fix the typo in README.md").does(edit("README.md")).tries_to_finish());

    let mut host = Host::new();
    host.log(SolEvent::Plan { active: true });
    assert!(!host.asks(CHANGE).does(bash("python3 probe.py", "")).tries_to_finish());

    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js")).log(SolEvent::TurnEnded { completed: false, failure: None });
    assert!(!host.asks("continue").tries_to_finish());
}

#[test]
fn work_on_another_route_is_not_counted_but_makes_checks_stale() {
    for unseen in [edit("b.js"), call("subagent", json!({}), "Done.")] {
        let mut host = Host::new();
        host.asks(CHANGE).does(edit("a.js")).does(passing()).finishes();
        host.route.model = "other".into();
        assert!(!host.view().active);
        host.asks("continue").does(unseen).log(SolEvent::TurnEnded { completed: true, failure: None });
        host.route.model = SOL.into();
        assert_eq!((&*host.verdict(), &*host.line("budget", "Input tokens")), ("INCOMPLETE", "300"));
    }
}

#[test]
fn what_cannot_be_seen_or_read_cannot_hide_behind_a_pass() {
    let half_emoji = SolCall { arguments: r#"{"command":"echo '\ud83d' > a.js"}"#.into(), ..bash("", "") };
    let too_deep = SolCall { arguments: "[".repeat(500), ..bash("", "") };
    let outside = call("subagent_codex", json!({}), "Done.");
    for event in
        [half_emoji, too_deep, outside].map(SolEvent::Called).into_iter().chain([SolEvent::Unreadable])
    {
        let mut host = Host::new();
        host.asks(CHANGE).does(edit("a.js")).does(passing());
        assert_eq!(host.log(event.clone()).verdict(), "INCOMPLETE", "{event:?}");
    }
}

#[test]
fn a_frontend_task_waits_for_the_browser_only_where_there_is_a_tool_for_it() {
    let mut host = Host::new();
    host.command("mode frontend");
    assert_eq!(host.asks(CHANGE).does(edit("a.css")).does(passing()).verdict(), "PASS");
    host.log(SolEvent::Route {
        provider: "mock".into(),
        model: SOL.into(),
        tools: vec!["browser_navigate".into()],
        guided: true,
    });
    assert_eq!(host.verdict(), "INCOMPLETE");
    host.log(SolEvent::Called(call("browser_navigate", json!({}), "Loaded.")));
    assert_eq!((host.phase(), &*host.verdict()), ("review", "PASS"));
}

#[test]
fn the_state_stays_small_and_keeps_no_words() {
    let mut host = Host::new();
    host.asks("Fix src/a.js; my password is hunter2");
    let mut size_after = |calls: std::ops::Range<u32>| {
        for n in calls {
            host.does(edit(&format!("src/{n:04}.js")));
            host.does(bash(&format!("API_KEY=hunter2 npx vitest run t{n:04}"), "hunter2\n[exit code: 1]"));
        }
        host.log(SolEvent::Retried { failure: failure("SERVER", "key hunter2") });
        format!("{:?}", host.sol)
    };
    let (early, late) = (size_after(0..300), size_after(300..600));
    assert!(late.len() < early.len() + 500, "{} grew to {}", early.len(), late.len());
    assert!(!late.contains("hunter2"));
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    /// The step is planned before its messages are logged, so the preview and the fold must agree.
    #[test]
    fn a_step_says_what_a_replay_of_the_log_says(moves in prop::collection::vec(0..9usize, 1..30)) {
        let mut host = Host::with(json!({ "maxWorkflowSteps": 6 }));
        for choice in moves {
            match choice {
                0..=2 => drop(host.asks([CHANGE, QUESTION, "go ahead"][choice])),
                3 | 4 => drop(host.command(["review", "mode auto"][choice - 3])),
                _ => {
                    let planned = host.begin_step();
                    let view = host.view();
                    prop_assert_eq!(host.restart().sol.step(&[], Lang::En).context, planned.context);
                    prop_assert_eq!(host.view(), view);
                    host.spends(SMALL, [edit("a.js"), passing(), failing(), read("a.js")][choice - 5].clone());
                }
            }
        }
    }
}
