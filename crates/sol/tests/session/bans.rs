//! What lifts "change nothing", and what must not.

use super::*;

const BAN: &str = "Find out why login fails. Do not change anything.";

/// The strictest restriction once the ban, and then each message, has had its turn.
fn held_after(host: &mut Host, messages: &[&str]) -> String {
    for text in [BAN].iter().chain(messages) {
        host.asks(text).finishes();
    }
    let held = host.held();
    assert_eq!(host.restart().held(), held);
    held[0].clone()
}

fn those_not_held(to: &str, conversations: &[&[&str]]) -> Vec<String> {
    let held = conversations.iter().map(|messages| (messages, held_after(&mut Host::new(), messages)));
    held.filter(|(_, held)| held != to).map(|miss| format!("{miss:?}")).collect()
}

#[test]
fn asking_for_the_change_lifts_a_ban() {
    let requests: &[&[&str]] = &[
        &["yes"],
        &["Yes, please."],
        &["go ahead"],
        &["ok do it"],
        &["option 2"],
        &["ok, fix it"],
        &["now apply the fix"],
        &["Now update the config to use the new port"],
        &["please make the change"],
        &["yes, make the changes"],
        &["save that to notes.md"],
        &["New task: add a --json flag to the export command"],
        &["Thanks. Now create notes.txt with the word hello"],
        &["Write a regression test for it"],
        &["run the tests and then update the config"],
        &["Let's change the timeout to 30 seconds"],
        &["Can you delete the old handler?"],
        &["You can edit files now."],
        &["现在把超时改成 30 秒"],
        &["改吧"],
        &["按你说的改"],
        &["好的，修复它"],
        &["可以"],
        &["帮我实现这个方案"],
        &[QUESTION, "ok", CHANGE],
        &[CHANGE, "The page is still blank after a reload in Safari"],
    ];
    assert_eq!(those_not_held("confirmRisky", requests), [""; 0]);
}

#[test]
fn after_a_ban_a_doubtful_message_still_asks_before_the_first_change() {
    let doubtful: &[&[&str]] = &[
        &["ok"],
        &["makes sense"],
        &["好的"],
        &["ok", "great"],
        &["run the linter on the auth package"],
        &["skip the vendor folder"],
        &["yes, it happens on the staging server too"],
        &["The staging server runs Postgres 14 behind pgbouncer"],
        &["Warum schlägt die Anmeldung nur auf dem Server fehl?"],
        &[QUESTION],
        &[QUESTION, "ok"],
    ];
    assert_eq!(those_not_held("guessedReadOnly", doubtful), [""; 0]);
    let carrying_on: &[&[&str]] =
        &[&["continue"], &["thanks"], &["继续"], &["run the tests"], &["跑一下测试"]];
    assert_eq!(those_not_held("readOnly", carrying_on), [""; 0]);
}

#[test]
fn work_on_the_reply_does_not_lift_a_ban() {
    for text in [
        "translate that to Chinese",
        "make it shorter",
        "draft a commit message",
        "write a PR description for the parser fix",
        "yes, rewrite it in plain English",
        "go ahead and translate it",
        "turn that into json",
        "put the findings in a table",
        "put that in a table",
        "write an email to the team about the API bug",
        "give me a patch I can apply myself",
        "fix the formatting of your answer",
        "add more detail",
        "remove the nitpicks",
        "make the part about sum.mjs shorter",
        "翻译成中文",
        "改短一点",
        "写个提交信息",
        "整理成表格",
        "把它转成 json",
        "去掉关于测试的部分",
    ] {
        for mode in ["auto", "coding"] {
            let held = held_after(&mut Host::with(json!({ "defaultMode": mode })), &[text]);
            assert!(held == "readOnly" || held == "guessedReadOnly", "{text} in {mode}: {held}");
        }
    }
}

#[test]
fn a_read_only_review_is_a_ban() {
    let held = |text| Host::new().asks(text).finishes().held()[0].clone();
    for text in [
        "read-only review of sum.mjs",
        "review sum.mjs read-only",
        "Readonly code review please",
        "a read-only security audit of the login flow",
        "read only analysis of the cache",
        "只读审查 sum.mjs",
        "只读地看一下 sum.mjs",
    ] {
        assert_eq!(held(text), "readOnly", "{text}");
    }
    assert_ne!(held("read only check fails on save"), "readOnly");
    for text in ["add a read-only review page", "read-only review page needs a spinner", "加一个只读视图"]
    {
        assert_eq!(held(text), "confirmRisky", "{text}");
    }
}

#[test]
fn a_push_is_excused_until_the_next_message() {
    let mut host = Host::new();
    assert_eq!(host.asks("commit and push").finishes().held(), ["confirmRiskyExceptPush"]);
    assert_eq!(host.restart().held(), ["confirmRiskyExceptPush"]);
    assert_eq!(host.asks("also fix the typo in it").finishes().held(), ["confirmRisky"]);
}

#[test]
fn a_change_from_before_the_ban_does_not_end_the_doubt() {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js"));
    host.arriving.push("Stop. Do not change anything, just explain what you found.".into());
    assert_eq!(host.finishes().asks("ok").does(passing()).held()[0], "guessedReadOnly");
}

#[test]
fn one_click_ends_the_doubt() {
    let mut host = Host::new();
    held_after(&mut host, &["ok"]);
    host.log(decision(PersonDecision::ChangesAllowed));
    assert_eq!(host.asks("The page is blank after a reload in Safari").finishes().held(), ["confirmRisky"]);
}

#[test]
fn of_a_writing_mode_and_a_ban_the_later_wins() {
    for mode in ["coding", "frontend", "balanced"] {
        let mut host = Host::new();
        host.command(&format!("mode {mode}"));
        assert_eq!(held_after(&mut host, &["continue"]), "readOnly", "{mode}");
        assert_eq!(host.verdict(), "UNCHANGED");
        host.command(&format!("mode {mode}"));
        assert_eq!(host.held(), ["confirmRisky"], "{mode}");
    }
    let by_default = || Host::with(json!({ "defaultMode": "coding" }));
    assert_eq!(held_after(&mut by_default(), &[]), "readOnly");
    assert_eq!(held_after(&mut by_default(), &["go ahead"]), "confirmRisky");
}

#[test]
fn a_script_that_was_let_through_is_judged_by_what_it_changed() {
    let script = || bash("python3 gen.py", "");
    Host::new().asks(BAN).does(script().not_run("This task is read-only")).finishes().is("UNCHANGED");
    Host::new().asks(BAN).does(script()).finishes().is("UNCHANGED");
    let mut host = Host::new();
    assert!(!host.asks(BAN).does(script().touching("a.js")).does(passing()).tries_to_finish());
    host.is("FAIL").says("This task was to change nothing");
}

#[test]
fn a_message_that_could_not_be_read_denies_changes_until_the_next() {
    let mut host = Host::new();
    host.asks(CHANGE).finishes().log(SolEvent::MissedMessage);
    assert!(host.held().contains(&"readOnly".into()));
    host.command("mode coding");
    assert!(host.restart().held().contains(&"readOnly".into()));
    assert_eq!(host.asks(CHANGE).finishes().held(), ["confirmRisky"]);
}
