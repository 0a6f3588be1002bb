//! The gate from outside: a call and its restrictions in, a verdict or an outcome out.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use tiller_gate::GateChoice::{Always, Once, Refuse};
use tiller_gate::GateRestriction::{ConfirmRisky, ConfirmRiskyExceptPush, GuessedReadOnly, Plan};
use tiller_gate::*;
use tiller_text::Lang;

fn tool(name: &str) -> GateCall {
    GateCall { tool: name.into(), ..GateCall::default() }
}

fn with(name: &str, input: &str) -> GateCall {
    GateCall { input: Some(input.into()), ..tool(name) }
}

fn bash(command: &str) -> GateCall {
    with("bash", command)
}

fn review() -> GateRestriction {
    GateRestriction::ReadOnly { way_out: "Ask for /sol mode coding.".into() }
}

fn stopped() -> GateRestriction {
    GateRestriction::Stopped { reason: "The budget is spent.".into() }
}

fn under(restrictions: &[GateRestriction], call: GateCall) -> GateRequest {
    GateRequest { call, restrictions: restrictions.into(), ..GateRequest::default() }
}

fn word(request: &GateRequest) -> &'static str {
    match judge(request) {
        GateVerdict::Allow => "allow",
        GateVerdict::Ask => "ask",
        GateVerdict::Deny { .. } => "deny",
    }
}

fn reason(request: &GateRequest) -> String {
    match judge(request) {
        GateVerdict::Deny { reason } => reason,
        other => panic!("{other:?} for {request:?}"),
    }
}

fn choose(request: &GateRequest, choice: GateChoice) -> GateOutcome {
    outcome_of(request, &GateReply::Chose { choice })
}

/// Each call, and what happens to it when strict, when guessed, and when only risks are held.
fn table() -> Vec<(GateCall, [&'static str; 3])> {
    const READ: [&str; 3] = ["allow", "allow", "allow"];
    const CHECK: [&str; 3] = ["ask", "allow", "allow"];
    const UNKNOWN: [&str; 3] = ["ask", "ask", "allow"];
    const CHANGE: [&str; 3] = ["deny", "ask", "allow"];
    const RISK: [&str; 3] = ["deny", "ask", "ask"];
    vec![
        (tool("read"), READ),
        (tool("todo_write"), READ),
        (tool("present"), READ),
        (tool("read_mcp_resource"), READ),
        (tool("exit_plan_mode"), READ),
        (tool("subagent_fork"), READ),
        (tool("brainstorm_split"), READ),
        (tool("brainstorm_report"), READ),
        (with("str_replace_editor", "view"), READ),
        (with("run_code", "return tools.read({ file_path: 'a' })"), READ),
        (bash("cd lib && git merge-base a b"), READ),
        (bash("grep -rn \"rm >\" . 2>/dev/null | head"), READ),
        (with("pwsh", "Get-ChildItem src"), READ),
        (with("terminal_send", "git stash list"), READ),
        (bash("cargo test"), CHECK),
        (bash("cd web && npm test 2>&1 | tail -20"), CHECK),
        (bash("cargo test && ./deploy-preview"), UNKNOWN),
        (bash("mvn install"), UNKNOWN),
        (bash("python3 gen.py"), UNKNOWN),
        (bash("./ls"), UNKNOWN),
        (tool("mcp__notes__append"), UNKNOWN),
        (tool("mcp__deploy__get_deploy"), UNKNOWN),
        (tool("mcp__notes__delete"), ["ask"; 3]),
        (tool("mcp__db__dropTable"), ["ask"; 3]),
        (tool("mcp__todo__delete_list"), ["ask"; 3]),
        (tool("mcp__ops__purgeLogs"), ["ask"; 3]),
        (tool("mcp__ci__deploy_status"), UNKNOWN),
        (tool("mcp__db__list_delete_markers"), UNKNOWN),
        (tool("Read"), UNKNOWN),
        (tool("job_kill"), UNKNOWN),
        (tool("subagent_codex"), UNKNOWN),
        (with("run_code", "(await import('node:fs')).rmSync('a')"), UNKNOWN),
        (GateCall { unsubmitted: true, ..with("terminal_send", "ls") }, UNKNOWN),
        (with("terminal_send", "ls \u{15}rm a"), UNKNOWN),
        (with("terminal_send", "ls\rrm a"), UNKNOWN),
        (tool("write"), CHANGE),
        (tool("edit"), CHANGE),
        (tool("schedule_create"), CHANGE),
        (tool("schedule_edit"), CHANGE),
        (with("str_replace_editor", "insert"), CHANGE),
        (bash("printf x >> n.txt"), CHANGE),
        (bash("cargo test > log.txt"), CHANGE),
        (with("terminal_send", "touch a"), CHANGE),
        (GateCall { escalates: true, ..bash("ls") }, READ),
        (tool("bash"), CHANGE),
        (GateCall { trapped: true, ..tool("bash") }, RISK),
        (bash(&format!("cat <<EOF\n{}\nEOF", "a".repeat(70_000))), ["ask"; 3]),
        (bash("wrap git push --force"), ["ask"; 3]),
        (bash("git push"), RISK),
        (bash("npm publish"), RISK),
        (bash("git push --force"), RISK),
        (GateCall { escalates: true, ..bash("npm publish") }, RISK),
    ]
}

#[test]
fn each_restriction_answers_each_kind_of_call() {
    for (call, expected) in table() {
        let verdict = |restriction| word(&under(&[restriction], call.clone()));
        assert_eq!([Plan, GuessedReadOnly, ConfirmRisky].map(verdict), expected, "{call:?}");
        assert_eq!(verdict(review()), expected[0], "{call:?}");
        assert_eq!(reason(&under(&[Plan, stopped()], call.clone())), "The budget is spent.");
        assert_eq!(word(&under(&[], call)), "allow");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_strictest_restriction_wins_in_any_order(
        (call, _) in select(table()),
        held in subsequence(vec![Plan, review(), GuessedReadOnly, ConfirmRisky, stopped()], 1..=5)
            .prop_shuffle(),
    ) {
        let rank = |held: &[GateRestriction]| {
            let verdict = word(&under(held, call.clone()));
            ["allow", "ask", "deny"].iter().position(|known| *known == verdict)
        };
        prop_assert_eq!(rank(&held), held.chunks(1).map(rank).max().unwrap());
    }
}

#[test]
fn a_denial_names_the_call_and_every_way_out() {
    assert_eq!(
        reason(&under(&[Plan, review()], tool("edit"))),
        "Plan mode is read-only, so this edit call was denied: `edit` changes files. Do not try to \
         make the change another way; reading still works. To make changes, present your plan with \
         exit_plan_mode, or ask the user to switch to Build. Ask for /sol mode coding.",
    );
    let escalating = under(&[Plan], GateCall { escalates: true, ..tool("read") });
    assert!(reason(&escalating).contains("sandbox_permissions"));
}

#[test]
fn where_nobody_can_answer_only_a_guess_lets_the_call_run() {
    let refusal = |request: &GateRequest| outcome_of(request, &GateReply::Unattended).refusal;
    let (unknown, risky) = (under(&[Plan], bash("./gen")), under(&[ConfirmRisky], bash("npm publish")));
    assert!(refusal(&unknown).unwrap().contains("nobody can be asked"));
    assert!(refusal(&risky).unwrap().contains("nobody can be asked"));
    assert_eq!(refusal(&under(&[GuessedReadOnly], tool("write"))), None);

    for request in [unknown, risky] {
        let told = reason(&GateRequest { delegated: true, ..request });
        assert!(told.contains("a subagent cannot ask") && !told.contains("exit_plan_mode"), "{told}");
    }
}

#[test]
fn the_users_lists_add_reads() {
    let config = GateConfig {
        allow_tools: vec![" MCP__notes__find ".into(), "mcp__wiki__*".into(), "*it*".into()],
        allow_commands: vec!["./status".into()],
    };
    for (call, expected) in [
        (tool("mcp__notes__find"), "allow"),
        (tool("mcp__wiki__search"), "allow"),
        (tool("mcp__notes__delete"), "ask"),
        // A pattern never reaches a tool that is known to change things.
        (tool("write"), "deny"),
        (bash("./status --short | head"), "allow"),
        (bash("./status > out.txt"), "deny"),
        (bash("./status-reset"), "ask"),
    ] {
        let request = GateRequest { config: config.clone(), ..under(&[Plan], call) };
        assert_eq!(word(&request), expected, "{:?}", request.call);
    }
}

#[test]
fn allowing_for_the_session_covers_what_the_option_promised() {
    let program = |code| with("run_code", code);
    for (asked, covered, beyond) in [
        (bash("cargo test -p a"), bash("cargo test -p b | tail"), bash("cargo run")),
        (bash("python3 manage.py test"), bash("python3 manage.py test a"), bash("python3 manage.py flush")),
        (bash("php artisan test"), bash("php artisan test --filter a"), bash("php artisan migrate:fresh")),
        (bash("npm test"), bash("npm test -- a.test.js"), bash("npm test -- -u")),
        (bash("make test"), bash("make test -j4"), bash("make test clean")),
        (bash("make"), bash("make"), bash("make clean")),
        (bash("cargo test"), bash("cargo test a"), bash("UPDATE_EXPECT=1 cargo test")),
        (bash("./db status"), bash("./db status"), bash("./db status --reset")),
        (bash("./db shell < a.sql"), bash("./db shell < a.sql"), bash("./db shell < b.sql")),
        (bash("python3 gen.py"), bash("python3 gen.py"), bash("python3 other.py")),
        (bash("python3 -c 'import a'"), bash("python3 -c 'import a'"), bash("python3 -c 'import b'")),
        (bash("./gen"), bash("./gen"), bash("./gen > a.txt")),
        (tool("mcp__notes__find"), with("mcp__notes__find", "x"), tool("mcp__notes__delete")),
        (program("process.cwd()"), program("process.cwd()"), program("process.exit()")),
    ] {
        let request = under(&[Plan], asked);
        assert_eq!(choose(&request, Once), GateOutcome::default());
        let grants = match choose(&request, Always).grant {
            Some(NewGrant::Session(grant)) => vec![grant],
            other => panic!("{other:?} for {request:?}"),
        };
        let later = |call| word(&GateRequest { grants: grants.clone(), ..under(&[Plan], call) });
        assert_eq!(later(covered), "allow", "{grants:?}");
        assert_ne!(later(beyond), "allow", "{grants:?}");
    }
}

#[test]
fn a_prefix_stored_by_the_first_release_covers_checks_and_itself() {
    let stored =
        r#"{"v":1,"session":"a","grant":{"kind":"commands","prefixes":["python3 manage.py","sh gen.sh"]}}"#;
    let grants = vec![GateGrant::from_record(stored, "a").unwrap()];
    let later = |line| word(&GateRequest { grants: grants.clone(), ..under(&[Plan], bash(line)) });
    let lines = ["python3 manage.py test", "sh gen.sh", "python3 manage.py flush", "sh gen.sh --wipe"];
    assert_eq!(lines.map(later), ["allow", "allow", "ask", "ask"]);
    let elsewhere = GateCall { workdir: Some("other".into()), ..bash("sh gen.sh") };
    assert_eq!(word(&GateRequest { grants, ..under(&[Plan], elsewhere) }), "ask");
}

#[test]
fn asking_for_a_push_excuses_only_a_plain_one() {
    let checkout = Some(Checkout { folder: "/p".into(), branch: Some("topic".into()) });
    let asked_for = |call| under(&[ConfirmRiskyExceptPush], GateCall { checkout: checkout.clone(), ..call });
    for line in [
        "git push -u origin topic",
        "cd /p && git push origin HEAD",
        "git -C /p push origin \"$(git branch --show-current)\"",
        "git checkout -b fix && git commit -am a && git push -u origin fix",
    ] {
        assert_eq!(word(&asked_for(bash(line))), "allow", "{line}");
    }
    for line in [
        "git push origin production",
        "git checkout production && git push",
        "git -C ../other push",
        "git --git-dir=../other/.git push",
        "GIT_DIR=../other/.git git push",
        "cd vendor/lib && git push",
        "cd $there && git push",
    ] {
        assert_eq!(word(&asked_for(bash(line))), "ask", "{line}");
    }
    assert_eq!(word(&asked_for(GateCall { workdir: Some("../other".into()), ..bash("git push") })), "ask");
    assert_eq!(word(&asked_for(bash("git commit -am a && git push"))), "allow");
    assert_eq!(word(&asked_for(GateCall { escalates: true, ..bash("git push") })), "allow");
    for line in ["git push --force", "git push && npm publish", "git push --tags", "git push; rm -rf src"] {
        assert_eq!(word(&asked_for(bash(line))), "ask", "{line}");
    }
    assert_eq!(word(&under(&[Plan, ConfirmRiskyExceptPush], bash("git push"))), "deny");
    let unasked = question(&under(&[ConfirmRisky], bash("git push")), "{}", Some("PASS"), Lang::En).unwrap();
    assert!(unasked.ships && unasked.detail.ends_with("> PASS"), "{unasked:?}");
}

#[test]
fn a_typed_yes_or_no_is_the_option_that_it_means() {
    let guess = under(&[GuessedReadOnly], tool("write"));
    let (effect, risk) = (under(&[Plan], bash("./gen")), under(&[ConfirmRisky], bash("npm publish")));
    let wrote = |request, text: &str| outcome_of(request, &GateReply::Wrote { text: text.into() });
    for yes in [
        "yes go ahead",
        " Yes, please! ",
        "ＯＫ",
        "y",
        "sure, do it",
        "no problem",
        "好的，改吧",
        "可以。",
        "允许",
    ] {
        assert_eq!(wrote(&guess, yes), choose(&guess, Always), "{yes}");
        assert_eq!(wrote(&effect, yes), choose(&effect, Once), "{yes}");
        assert_eq!(wrote(&risk, yes), choose(&risk, Once), "{yes}");
    }
    for (request, text, choice) in [
        (&guess, "yes, just this once", Once),
        (&guess, "No thanks.", Refuse),
        (&guess, "不要改", Refuse),
        (&guess, "2", Refuse),
        (&effect, "allow for this session", Always),
        (&risk, "本任务内允许", Always),
    ] {
        assert_eq!(wrote(request, text), choose(request, choice), "{text}");
    }
    for words in [
        "yes but only a.txt",
        "ok?",
        "don't do it",
        "no, go on",
        "yesterday",
        "thanks",
        "可以吗",
        "不是",
        "好像不对",
    ] {
        let outcome = wrote(&guess, words);
        assert!(outcome.decisions.is_empty() && outcome.refusal.unwrap().ends_with(words), "{words}");
    }
}

#[test]
fn a_grant_is_read_back_only_by_its_own_session_and_version() {
    let grant = GateGrant::Commands { prefixes: vec!["cargo test".into()] };
    let args = format!(" {}", grant.clone().record("a", Lang::En).args);
    assert_eq!(GateGrant::from_record(&args, "a"), Some(grant));
    assert_eq!(GateGrant::from_record(&args, "fork"), None);
    assert_eq!(GateGrant::from_record(&args.replace("\"v\":1", "\"v\":2"), "a"), None);
    assert_eq!(GateGrant::from_record(&args[..20], "a"), None);
}

#[test]
fn the_feature_hears_what_the_person_decided() {
    use PersonDecision::*;
    let decisions = |held: &[_], call, choice| choose(&under(held, call), choice).decisions;
    assert_eq!(decisions(&[GuessedReadOnly], tool("write"), Always), [ChangesAllowed]);
    assert_eq!(decisions(&[GuessedReadOnly], tool("write"), Refuse), [ChangesRefused]);
    assert_eq!(decisions(&[GuessedReadOnly], bash("./gen"), Once), []);
    assert_eq!(decisions(&[ConfirmRisky], bash("npm publish"), Once), []);
    assert_eq!(decisions(&[ConfirmRisky], bash("npm publish"), Always), [RiskConfirmed]);
    assert_eq!(decisions(&[Plan, GuessedReadOnly], bash("./gen"), Always), []);
}

#[test]
fn anything_but_a_yes_refuses() {
    let request = under(&[Plan], bash("./gen"));
    let wrote = |text: &str| outcome_of(&request, &GateReply::Wrote { text: text.into() }).refusal;
    assert!(wrote("read gen instead").unwrap().ends_with("The user wrote: read gen instead"));
    assert_eq!(wrote(" "), choose(&request, Refuse).refusal);
    assert!(outcome_of(&request, &GateReply::Dismissed).refusal.is_some());
    // The session became stricter while the question was open.
    assert!(choose(&under(&[Plan], tool("write")), Always).refusal.is_some());
}

#[test]
fn the_question_shows_a_long_call_by_its_ends_and_a_write_by_its_file() {
    let detail =
        |held, call, arguments, lang| question(&under(&[held], call), arguments, None, lang).unwrap().detail;
    let written = r#"{"file_path":"src/a.js","content":"one\ntwo"}"#;
    assert_eq!(
        detail(GuessedReadOnly, tool("write"), written, Lang::En),
        "> `write src/a.js`  \n> It changes files."
    );
    assert_eq!(
        detail(ConfirmRisky, bash("git push -f"), "{}", Lang::Zh),
        "> `git push -f`  \n> 它会覆盖或删除远程历史。",
    );
    let script = format!("python3 - <<'EOF'\n{}EOF\ngit reset --hard", "print('一二三')\n".repeat(200));
    let shown = detail(ConfirmRisky, bash(&script), "{}", Lang::En);
    assert!(shown.starts_with("> `python3 - <<'EOF' ↵ print(") && shown.chars().count() < 200, "{shown}");
    assert!(shown.contains("EOF ↵ git reset --hard`  \n> It discards"), "{shown}");
}

#[test]
fn the_question_shows_a_short_call_whole() {
    let call = GateCall { workdir: Some("tools".into()), ..bash("./gen --all") };
    let asked = question(&under(&[Plan], call), "{}", None, Lang::En).unwrap();
    assert!(asked.detail.starts_with("> `./gen --all` in `tools`"), "{}", asked.detail);
    let labels: Vec<_> = asked.options.iter().map(|option| option.label.as_str()).collect();
    assert_eq!(labels, ["Allow once", "Allow for this session", "Deny"]);

    let asked = question(&under(&[Plan], tool("mcp__a__b")), r#"{"id":7}"#, None, Lang::Zh).unwrap();
    assert!(asked.detail.contains("mcp__a__b id=7") && asked.options[0].label == "允许一次");
    assert_eq!(question(&under(&[Plan], tool("read")), "{}", None, Lang::En), None);
}

#[test]
fn check_starts_with_the_verdict_in_both_languages() {
    let oversized = format!("echo {}", "a".repeat(70_000));
    for (typed, expected) in [
        ("git status", "allow "),
        (" `git status` ", "allow "),
        ("```sh\r\ngit status\r\ngit log\r\n```", "allow "),
        ("python3 gen.py", "ask "),
        (&oversized, "ask "),
        ("sort -o n.txt a", "deny "),
    ] {
        for lang in [Lang::En, Lang::Zh] {
            let text = check(bash(&typed_command(typed)), GateConfig::default(), Default::default(), lang);
            assert!(text.starts_with(expected), "{text}");
        }
    }
}

#[test]
fn a_shared_folder_asks_before_a_change_and_allows_none_unasked() {
    let request = under(&[GuessedReadOnly, GateRestriction::SharedFolder], tool("write"));
    assert!(question(&request, "{}", None, Lang::En).unwrap().question.contains("shared"));
    assert!(outcome_of(&request, &GateReply::Unattended).refusal.is_some());
    // Nothing confines these, and a test run can write.
    let unconfined =
        ["ls", "npm test"].map(|line| word(&under(&[GateRestriction::SharedFolder], bash(line))));
    assert_eq!(unconfined, ["allow", "ask"]);
    let risky = under(&[GuessedReadOnly, GateRestriction::SharedFolder, ConfirmRisky], bash("npm publish"));
    assert_eq!(outcome_of(&risky, &GateReply::Wrote { text: "yes".into() }).decisions, []);
}

#[test]
fn only_what_a_restriction_needs_is_looked_up() {
    let needs = |confinement, checkout| GateNeeds { confinement, checkout, copy: false };
    assert_eq!(GateNeeds::of(&[ConfirmRisky, stopped()]), needs(false, false));
    assert_eq!(GateNeeds::of(&[ConfirmRiskyExceptPush]), needs(false, true));
    for read_only in [Plan, review(), GuessedReadOnly, GateRestriction::SharedFolder] {
        assert_eq!(GateNeeds::of(&[ConfirmRisky, read_only]), needs(true, false));
    }
}
