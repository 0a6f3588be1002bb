//! What the report says, and what the state must never hold.

use serde_json::json;
use tiller_config::Lang;
use tiller_sol::evidence::EvidenceVerdict::{Fail, Incomplete, Pass};
use tiller_sol::evidence::{BrowserEvidence, EvidenceContext, EvidenceNext};

use crate::task::{REJECTED, Task, edited};

#[test]
fn the_text_lists_files_checks_and_the_next_action() {
    let task = edited()
        .edit("/tmp/project/src/a.ts")
        .ok("npm run build")
        .ok("echo x > src/b.ts")
        .fails("cd web && npm test");
    let report = task.report_in(EvidenceContext { frontend: true, ..Default::default() });
    assert_eq!(
        report.text(Lang::En),
        "FAIL\nChanged files:\n- src/a.ts\n- src/b.ts\nChecks:\n- npm run build (build): passed, stale\n\
         - cd web && npm test (test): failed, fresh\nBrowser check: none ran\n\
         Next: Fix what made `cd web && npm test` fail, then run it again."
    );
    assert_eq!(
        Task::default().report().text(Lang::Zh),
        "INCOMPLETE\n改动的文件: 无\n检查: 无\n下一步: 请运行项目的测试或构建：最后一次改动之后还没有任何一项通过。"
    );
}

#[test]
fn the_next_action_names_what_is_missing() {
    let command = || "npm test".to_owned();
    for (task, next) in [
        (edited().ok("npm run lint"), EvidenceNext::RunCheck),
        (edited().ok("npm test | tail"), EvidenceNext::Unmask { command: command() }),
        (
            edited().fails("npm test").edit("a.ts").ok("npm test | tail"),
            EvidenceNext::Unmask { command: command() },
        ),
        (edited().ok("npm test").edit("a.ts"), EvidenceNext::Rerun { command: command() }),
        (
            edited().fails("npm test").edit("a.ts").ok("npm test -- a"),
            EvidenceNext::Settle { command: command() },
        ),
        (edited().start("npm test", "bash-7"), EvidenceNext::AwaitJob { job: "bash-7".into() }),
        (edited().ok("./gate"), EvidenceNext::RunOrName { script: "./gate".into() }),
        (Task::default().edit("README.md"), EvidenceNext::ReadProse),
    ] {
        assert_eq!(task.report().next, next);
    }
}

#[test]
fn prose_alone_is_never_a_reason_to_send_the_model_back() {
    let flags = |task: Task| (task.report().prose_only, task.report().unverified);
    assert_eq!(flags(Task::default()), (false, false));
    assert_eq!(flags(Task::default().edit("docs/a.md").ok("echo x >> CHANGELOG")), (true, false));
    assert_eq!(flags(Task::default().ok("sed -i s/a/b/ README.md")), (true, false));
    assert_eq!(flags(Task::default().edit("requirements.txt")), (false, true));
    assert_eq!(flags(edited().edit("README.md")), (false, true));
    assert_eq!(flags(edited().ok("npm test").edit("README.md").is(Incomplete)), (false, false));
    assert_eq!(flags(edited().bash("npm test", REJECTED)), (false, false));
}

#[test]
fn a_missing_browser_check_holds_back_only_where_there_is_a_browser() {
    let judged = |task: &Task, has_browser_tool| {
        let report =
            task.report_in(EvidenceContext { frontend: true, has_browser_tool, ..Default::default() });
        (report.verdict, report.browser)
    };
    let look = |task: Task, result| task.call("mcp__playwright__browser_navigate", json!({}), result);
    let built = || edited().ok("npm run build");
    assert_eq!(judged(&built(), false), (Pass, BrowserEvidence::Missing));
    assert_eq!(judged(&built(), true), (Incomplete, BrowserEvidence::Missing));
    assert_eq!(judged(&look(built(), "Error: no page"), true), (Incomplete, BrowserEvidence::Missing));
    assert_eq!(judged(&look(built(), "ok"), true), (Pass, BrowserEvidence::Fresh));
    assert_eq!(judged(&look(edited(), "ok"), true), (Incomplete, BrowserEvidence::Fresh));
    assert_eq!(
        judged(&look(built(), "ok").edit("a.css").ok("npm run build"), true),
        (Incomplete, BrowserEvidence::Stale)
    );
    assert_eq!(judged(&edited().ok("npx playwright test"), true), (Pass, BrowserEvidence::Fresh));
}

#[test]
fn a_read_only_task_is_judged_on_having_changed_nothing() {
    let judged =
        |task: Task| task.report_in(EvidenceContext { read_only: true, ..Default::default() }).verdict;
    let denied = "[sandbox: file access denied under read-only mode]\n[exit code: 1]";
    assert_eq!(judged(Task::default().fails("npm test").bash("rm a", REJECTED)), Pass);
    assert_eq!(judged(Task::default().bash("rm a", denied)), Pass);
    assert_eq!(judged(Task::default().ok("git fetch && git diff origin/main")), Pass);
    assert_eq!(
        judged(Task::default().bash("touch /etc/a", &denied.replace("read-only", "workspace-write"))),
        Pass
    );
    assert_eq!(judged(edited().ok("npm test")), Fail);
    assert_eq!(judged(Task::default().ok("git commit -am x")), Fail);
    assert_eq!(judged(Task::default().ok("python probe.py")), Incomplete);
}

#[test]
fn the_state_holds_no_credential_and_no_output() {
    for command in [
        "API_TOKEN=hunter2 npm test",
        "env DB_PASSWORD=hunter2 pytest",
        "pytest --db-url postgres://app:hunter2@db/app",
        "pytest --password hunter2",
        "mvn test -Ddb.password=hunter2",
        "make test TOKEN=hunter2",
        "./deploy --api-key=hunter2",
        "./call -H 'Authorization: Bearer hunter2'",
        "./call --user app:hunter2",
        "mysql -uroot -phunter2",
        "sshpass -p hunter2 ssh host",
        "git push https://app:hunter2@example.test/a.git",
        "npm config set //example.test/:_authToken hunter2",
        "./login ghp_hunter2hunter2hunter2",
        "python -c 'login(\"hunter2\")'",
        "echo hunter2 > .env",
        "echo hunter2 | ./login",
        "unclosed 'hunter2",
    ] {
        for task in [
            edited().bash(command, "hunter2"),
            edited().bash(command, REJECTED),
            edited().start(command, "bash-1"),
        ] {
            assert!(!task.json().contains("hunter2"), "{command}: {}", task.json());
        }
    }
}

#[test]
fn the_state_stays_small_and_forgets_safely() {
    let long = "x".repeat(70);
    let mut task = edited().fails("pytest tests/first.py");
    for n in 0..120 {
        task = task
            .edit(&format!("src/{long}{n}.ts"))
            .ok(&format!("./script{n} {}", format!("{long} ").repeat(30)));
        task = task.start(&format!("./server{n}"), &format!("bash-{n}"));
    }
    assert!(task.json().len() < 24_000, "{}", task.json().len());
    assert!(task.report().more_files);
    task.ok("pytest tests/other.py").is(Incomplete).ok("pytest").is(Pass);

    let mut task = (0..40).fold(edited(), |task, n| task.fails(&format!("pytest t{n}.py"))).edit("a.py");
    task = (1..40).rev().fold(task, |task, n| task.ok(&format!("pytest t{n}.py")));
    task.is(Incomplete).ok("pytest").is(Pass);
}

#[test]
fn the_summary_after_ten_megabytes_of_output_is_found() {
    let noise =
        "test cart::adds_an_item_to_the_cart_and_totals_it_with_tax_included ... ok\n".repeat(140_000);
    edited().bash("cargo test | cat", &format!("{noise}test result: FAILED. 1 passed; 1 failed")).is(Fail);
}
