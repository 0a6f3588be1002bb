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
    assert!(host.asks(QUESTION).begin_step().context.contains("This looks like a read-only task."));
    assert_eq!(host.held(), ["guessedReadOnly", "confirmRisky"]);
}

#[test]
fn the_context_stays_the_same_from_phase_to_phase() {
    let mut host = Host::new();
    host.command("mode frontend");
    host.asks(CHANGE);
    let calls = [read("a.js"), edit("a.js"), failing(), edit("a.js"), passing(), read("b.js")];
    let contexts = calls.map(|call| host.spends(SMALL, call).context);
    assert!(contexts.iter().all(|context| !context.is_empty() && *context == contexts[0]), "{contexts:?}");
}

#[test]
fn in_plan_the_model_is_not_invited_to_make_a_change() {
    let invites =
        |planning| Host::new().sol.step(&[QUESTION.into()], planning, Lang::En).context.contains("make it");
    assert_eq!([invites(false), invites(true)], [true, false]);
}

#[test]
fn a_change_after_completion_reopens_the_task() {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js")).does(passing()).finishes();
    host.asks("continue").does(edit("b.js"));
    assert_eq!((host.phase(), &*host.verdict()), ("implement", "INCOMPLETE"));
    assert_eq!(host.changed(), ["a.js", "b.js"]);
}

#[test]
fn a_new_task_keeps_the_verdict_and_starts_its_steps_and_its_list_anew() {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js")).does(passing()).finishes();
    host.asks("New task: add a --json flag to the export command in cli/export.py")
        .does(read("cli/export.py"));
    assert_eq!(host.verdict(), "PASS");
    assert_eq!(host.line("budget", "Steps"), "1 / 200");
    assert_eq!(host.line("budget", "Input tokens"), "400");
    assert_eq!(host.does(edit("b.js")).is("INCOMPLETE").changed(), ["b.js"]);
}

#[test]
fn open_work_outlives_a_question() {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js")).does(failing()).finishes();
    assert!(!host.asks("Which test is failing?").tries_to_finish());
    assert_eq!(host.restart().is("FAIL").changed(), ["a.js"]);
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
    assert_eq!(host.finishes().verdict(), "UNCHANGED");
    assert_eq!(host.asks("ok, go ahead and fix it").does(read("a.js")).held(), ["confirmRisky"]);
    assert_eq!(banned().does(call("exit_plan_mode", json!({}), "Approved.")).held(), ["confirmRisky"]);
    let kept_planning = call("exit_plan_mode", json!({}), "").not_run("Keep planning");
    assert_eq!(banned().does(kept_planning).held()[0], "readOnly");
}

#[test]
fn the_answer_to_a_guess_settles_the_task() {
    for (answer, profile, held) in [
        (PersonDecision::ChangesAllowed, "modify", "confirmRisky"),
        (PersonDecision::ChangesRefused, "answer", "readOnly"),
    ] {
        let mut host = Host::new();
        host.asks(QUESTION).does(read("a.js")).log(decision(answer)).restart();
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
fn a_failing_check_is_fail_though_nothing_changed_and_sends_nobody_back() {
    for text in [CHANGE, QUESTION] {
        let mut host = Host::new();
        assert!(!host.asks(text).does(failing()).tries_to_finish());
        host.is("FAIL");
        let mut host = Host::new();
        assert_eq!(host.asks(text).does(passing()).finishes().is("UNCHANGED").view().verdict, None);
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
        host.asks(CHANGE);
        while host.does(edit("a.js")).tries_to_finish() {}
        assert_eq!(host.times_told("[Sol: check]"), rounds);
        assert_eq!((host.phase(), &*host.verdict()), ("verify", "INCOMPLETE"));
        assert!(!host.restart().asks("continue").does(edit("a.js")).tries_to_finish());
    }
}

#[test]
fn the_model_is_sent_back_once_for_the_same_state() {
    let mut host = Host::with(json!({ "maxFixRounds": 9 }));
    assert!(host.asks(CHANGE).does(edit("a.js")).tries_to_finish());
    assert!(host.does(failing()).tries_to_finish(), "the failure is news");
    assert!(!host.restart().does(read("a.js")).does(failing()).tries_to_finish());
    assert_eq!((host.times_told("`npm test` fail"), host.phase(), &*host.verdict()), (1, "fix", "FAIL"));
}

#[test]
fn the_model_is_not_sent_back_for_the_persons_edit_or_against_their_word() {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js")).does(passing()).change("b.js", &Write::Touch);
    assert!(!host.tries_to_finish());
    host.is("INCOMPLETE").says("b.js (+1 -0, your edit)");

    let mut host = Host::new();
    assert!(!host.asks("Fix the bug in a.js. Don't run the tests.").does(edit("a.js")).tries_to_finish());
    host.is("INCOMPLETE");
}

#[test]
fn the_model_is_not_sent_back_for_prose_a_plan_or_old_changes() {
    assert!(!Host::new().asks("Fix the typo in README.md").does(edit("README.md")).tries_to_finish());

    let mut host = Host::new();
    host.log(SolEvent::Plan { active: true });
    assert!(!host.asks(CHANGE).does(bash("python3 probe.py", "").touching("a.js")).tries_to_finish());

    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js")).log(SolEvent::TurnEnded { completed: false, failure: None });
    assert!(!host.asks("continue").tries_to_finish());
}

#[test]
fn work_on_another_route_is_not_counted_but_makes_checks_stale() {
    for unseen in [edit("b.js"), call("subagent", json!({}), "Done.").touching("b.js")] {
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
fn a_call_with_no_record_cannot_hide_its_change_behind_a_pass() {
    let with = |arguments: &str| SolCall { arguments: arguments.into(), ..bash("", "").logged("lost") };
    let half_emoji = with(r#"{"command":"echo '\ud83d' > a.js"}"#);
    let outside = call("subagent_codex", json!({}), "Done.").logged("lost");
    for event in [half_emoji, with(&"[".repeat(500)), outside]
        .map(SolEvent::Called)
        .into_iter()
        .chain([SolEvent::MissedCall])
    {
        let mut host = Host::new();
        host.asks(CHANGE).does(edit("a.js")).does(passing()).log(event.clone()).is("PASS");
        assert!(host.change("a.js", &Write::Touch).tries_to_finish(), "{event:?}");
    }
}

#[test]
fn a_frontend_task_waits_for_the_browser_only_where_there_is_a_tool_for_it() {
    let mut host = Host::new();
    host.command("mode frontend");
    assert_eq!(host.asks(CHANGE).does(edit("a.css")).does(passing()).verdict(), "PASS");
    host.says("Browser check: none ran").tools.push("mcp__playwright__browser_navigate".into());
    let browse = || call("mcp__playwright__browser_navigate", json!({}), "Loaded.");
    host.does(edit("a.css")).does(passing()).is("INCOMPLETE");
    host.does(browse().not_run("no page")).is("INCOMPLETE").does(browse()).is("PASS");
    host.does(edit("a.css")).does(passing()).is("INCOMPLETE").says("ran before the last change");
    host.does(edit("a.css")).does(browse()).is("INCOMPLETE").says("ran after the last change");
    host.does(edit("a.css")).does(bash("npx playwright test", "3 passed (2s)")).is("PASS");
}

#[test]
fn the_state_stays_small_and_keeps_no_words() {
    let mut host = Host::new();
    host.asks("Fix src/a.js; my password is hunter2");
    let mut size_after = |calls: std::ops::Range<u32>| {
        for n in calls {
            let scratch = format!("src/{n:04}.js");
            host.does(edit(&scratch));
            host.does(bash(&format!("npx vitest run t{n:04}"), "hunter2").exits(1));
            host.change(&scratch, &Write::Remove);
        }
        host.log(SolEvent::Retried { failure: failure("SERVER", "key hunter2") });
        format!("{:?}", host.restart().sol)
    };
    let (early, late) = (size_after(0..520), size_after(520..620));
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
                    prop_assert_eq!(host.restart().sol.step(&[], false, Lang::En).context, planned.context);
                    prop_assert_eq!(host.view(), view);
                    host.spends(SMALL, [edit("a.js"), passing(), failing(), read("a.js")][choice - 5].clone());
                }
            }
        }
    }
}
