//! What the report says, and what the records must never hold.

use super::*;

#[test]
fn the_text_lists_files_checks_and_the_next_action() {
    let mut host = edited();
    host.ok("npm run build")
        .runs(bash("echo x > src/b.js", "").touching("src/b.js"))
        .bad("cd web && npm test");
    assert_eq!(
        host.command("verify").text,
        "FAIL\nChanged files:\n- a.js (+1 -0)\n- src/b.js (+1 -0, new)\nChecks:\n- npm run build (build): passed, stale\n\
         - cd web && npm test (test): failed, fresh, part of the suite\n\
         Next: Fix what made `cd web && npm test` fail, then run it again.\nProfile: modify\nPhase: fix"
    );
    assert_eq!(
        Host::new().command_in(Lang::Zh, "verify").text,
        "UNCHANGED\n改动的文件: 无\n检查: 无\n下一步: 没有需要再检查的内容。\nProfile: none\nPhase: idle"
    );
}

#[test]
fn the_next_action_names_what_is_missing() {
    let start = edited_beside_tests;
    let unmask = "Next: Run `npm test` so that its own exit status";
    start().ok("npm run lint").says("Next: Run the project's tests, or its build");
    start().ok("npm run build").says("a build alone does not show");
    start().ok("npm test | tail").says(unmask);
    start().bad("npm test").edit("a.js").ok("npm test | tail").says(unmask);
    start().ok("npm test").edit("a.js").says("Next: Run `npm test` again: the files have changed");
    start().bad("npm test").edit("a.js").ok("npm test -- a").says("a narrower run does not stand in");
    start().ok("npx jest b.test.js").says("Next: No test that passed reaches a.js.");
    start().runs(start_job("npm test", "bash-7")).says("Next: Wait for job bash-7");
    start().ok("./gate").says("If `./gate` runs them");
    edited().ok("./gate").says("Sol found no tests in this project. If `./gate`");
}

#[test]
fn the_person_can_vouch_for_prose_but_not_for_unchecked_code() {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("docs/a.md")).is("INCOMPLETE").says("Only prose changed");
    assert!(!host.command("accept").refused);
    host.restart().is("PASS").edit("a.js");
    assert!(host.command("accept").refused);
    host.is("INCOMPLETE");
}

#[test]
fn neither_the_records_nor_the_report_hold_a_credential_or_any_output() {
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
        let run = || bash(command, "hunter2");
        for call in
            [run(), run().exits(1), run().rejected(), run().denied_by_sandbox(), start_job(command, "bash-1")]
        {
            let mut host = edited();
            let kept = host.runs(call).command("verify").text + &host.records().concat();
            assert!(!kept.contains("hunter2"), "{command}: {kept}");
        }
    }
}

#[test]
fn a_record_is_small_however_much_its_call_did() {
    let line = (0..200).map(|n| format!("./script{n} {}", "word ".repeat(30))).collect::<Vec<_>>().join("; ");
    let call = (0..2000).fold(bash(&line, ""), |call, n| call.touching(&format!("src/{n}.js")));
    let mut host = edited();
    let size = host.runs(call).records().last().unwrap().len();
    assert!(size < 12_000, "{size}");
    host.is("INCOMPLETE").says("and 1951 more");
}

#[test]
fn a_failure_that_is_forgotten_still_needs_a_whole_run() {
    let mut host = edited_beside_tests();
    host.bad("npx jest b.test.js");
    (0..60).for_each(|n| _ = host.edit("a.js").ok(&format!("./script{n}")));
    host.ok("npx jest a.test.js").is("INCOMPLETE").ok("npx jest").is("PASS");

    let mut host = edited_beside_tests();
    (0..40).for_each(|n| _ = host.bad(&format!("npx jest t{n}.js")));
    host.edit("a.js");
    (1..40).rev().for_each(|n| _ = host.ok(&format!("npx jest t{n}.js")));
    host.ok("npx jest a.test.js").is("INCOMPLETE").ok("npx jest").is("PASS");
}

#[test]
fn the_summary_after_ten_megabytes_of_output_is_found() {
    let noise =
        "test cart::adds_an_item_to_the_cart_and_totals_it_with_tax_included ... ok\n".repeat(140_000);
    edited()
        .prints("cargo test | cat", &format!("{noise}test result: FAILED. 1 passed; 1 failed"))
        .is("FAIL");
}
