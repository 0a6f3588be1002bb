//! What each kind of call, and each way of ending, does to the verdict.

use serde_json::json;
use tiller_sol::evidence::CallMeaning;
use tiller_sol::evidence::EvidenceVerdict::{Blocked, Fail, Incomplete, Pass};

use crate::task::{REJECTED, Task, edited};

const DONE: &str = "[status: completed, exit code: 0]";

fn passed() -> Task {
    edited().ok("npm test").is(Pass)
}

#[test]
fn a_check_counts_only_after_the_last_change() {
    edited().ok("cat latest.md").is(Incomplete);
    passed().edit("src/a.ts").is(Incomplete);
    edited().fails("npm test").is(Fail).edit("src/a.ts").is(Incomplete).ok("npm test").is(Pass);
    edited().ok("sed -i s/a/b/ src/a.ts && npm test").is(Pass);
    edited().ok("npm test && sed -i s/a/b/ src/a.ts").is(Incomplete);
}

#[test]
fn every_way_of_changing_makes_a_pass_stale() {
    for command in [
        "echo x >> src/a.ts",
        "rm src/a.ts",
        "mv a b",
        "git checkout -- .",
        "git -C . apply fix.patch",
        "git reset --hard",
        "git pull",
        "git switch other",
        "git checkout -b topic origin/other",
        "npx prettier --write .",
        "gofmt -w .",
        "cargo clippy --fix",
        "npm run lint:fix",
        "npm run lint -- --fix",
        "make format",
        "npx jest -u",
        "./codegen.sh",
        "node scripts/rewrite.js",
        "ls | xargs sed -i s/a/b/",
        "curl -o src/a.ts http://localhost/a",
        "cat a | tee src/a.ts",
        "$EDITOR a",
        "if then fi (",
    ] {
        let task = passed().ok(command);
        assert_eq!(task.report().verdict, Incomplete, "{command}");
    }
    passed().call("write", json!({"file_path": "b.ts"}), "Created").is(Incomplete);
    passed()
        .call("str_replace_editor", json!({"command": "insert", "path": "b.ts"}), "Edited")
        .is(Incomplete);
    passed().call("mcp__fs__write_file", json!({"path": "b.ts"}), "ok").is(Incomplete);
    passed().call("terminal_send", json!({"text": "rm a.ts"}), "[wait: stdin_read]").is(Incomplete);
    passed().call("subagent_codex", json!({"prompt": "tidy"}), "Done").is(Incomplete);
    passed().call("run_code", json!({"code": "await import('node:fs')"}), "").is(Incomplete);
    passed().fails("sed -i s/a/b/ a.ts missing.ts").is(Incomplete);
    passed().bash("./codegen.sh", "Error: tool call aborted").is(Incomplete);
}

#[test]
fn what_leaves_the_sources_alone_keeps_a_pass() {
    for command in [
        "git add . && git commit -m done && git push",
        "git checkout -b topic",
        "git stash list",
        "gh pr create --fill",
        "mkdir -p notes",
        "sleep 2; kill 4242",
        "curl -s http://localhost:3000/health",
        "git diff > /tmp/change.patch",
        "rm -rf /tmp/scratch __pycache__",
        "npx prettier --check .",
        "cargo fmt --check",
        "npm run dev",
        "npx jest --help",
        "npm test | tail -3",
    ] {
        assert_eq!(passed().ok(command).report().verdict, Pass, "{command}");
    }
    passed().call("edit", json!({"file_path": "a.ts"}), "Error: old_string was not found").is(Pass);
    passed().call("str_replace_editor", json!({"command": "view", "path": "a.ts"}), "1 a").is(Pass);
    passed().call("todo_write", json!({"todos": []}), "ok").is(Pass);
    passed().call("run_code", json!({"code": "1"}), "1").is(Pass);
    passed().bash("rm a.ts", "Error: tool call aborted before dispatch").is(Pass);
    passed().edit("/tmp/notes.py").is(Pass);
}

#[test]
fn a_hidden_status_is_no_pass() {
    for command in ["cargo test | tail -3", "cargo test || true", "cargo test; ls", "make -i test"] {
        assert_eq!(edited().ok(command).report().verdict, Incomplete, "{command}");
    }
    edited().ok("set -o pipefail; cargo test | tail -3").is(Pass);
    edited()
        .call("terminal_send", json!({"text": "cargo test"}), "3 passed\n[wait: stdin_read]")
        .is(Incomplete);
}

#[test]
fn a_script_is_judged_by_what_it_says_it_ran() {
    let ran = |command: &str| format!("\n> shop@1.0.0 test\n> {command}\n\n");
    edited().bash("npm test", &ran("vitest run")).is(Pass);
    edited().bash("npm test --if-present", &ran("vitest run")).is(Pass);
    edited().bash("npm test", &ran("jest || true")).is(Incomplete);
    edited().bash("npm test", &ran("exit 0")).is(Incomplete);
    edited().bash("npm test", &ran("eslint .")).is(Incomplete);
    edited().bash("npm test", &ran("eslint . && node test/all.js")).is(Pass);
    passed().bash("npm run lint", &ran("eslint --fix .")).is(Incomplete);
    let failed = || edited().bash("npm test", &format!("{}[exit code: 1]", ran("vitest run")));
    failed().ok("npx vitest run").is(Pass);
    failed().ok("npx vitest run a.test.ts").is(Fail);
    edited()
        .bash("npm test", &format!("{}[exit code: 1]", ran("playwright test")))
        .ok("npm test -s")
        .is(Pass);
    edited().bash("yarn test", "yarn run v1.22\n$ echo none\nnone").is(Incomplete);
    edited().bash("make test", "2 failed, 3 passed in 1s").is(Fail);
}

#[test]
fn node_passing_a_file_in_which_no_name_matched_is_no_pass() {
    let output = |name: &str| format!("✔ {name} (312.2ms)\nℹ tests 1\nℹ pass 1\nℹ fail 0");
    edited().bash("node --test --test-name-pattern=zzz", &output("a.test.js")).is(Incomplete);
    edited().bash("node --test --test-name-pattern=adds", &output("adds")).is(Pass);
    edited().bash("node --test", &output("a.test.js")).is(Pass);
}

#[test]
fn a_file_named_like_a_test_must_report_tests() {
    edited().ok("python test_cart.py").is(Incomplete);
    edited().bash("./run_tests.sh", "Ran 3 tests in 0.1s\nOK").is(Pass);
    edited().fails("python test_cart.py").is(Fail);
}

#[test]
fn a_run_cut_short_holds_back_until_it_is_repeated() {
    for result in [
        "[timed out after 1000ms]",
        "3 passed\n[killed by signal: SIGKILL]",
        "[exit code: 124]",
        "Error: tool call aborted",
        "Your command timed out after 300 seconds or experienced an OOM error. Below is partial output:\n..",
        "[shell exited]\nThe persistent bash shell was reset; the next bash call starts from the workspace.",
    ] {
        let task = edited().bash("pytest", result).is(Incomplete);
        task.ok("pytest tests/test_a.py").is(Incomplete).ok("pytest").is(Pass);
    }
}

#[test]
fn failed_tests_need_not_be_rerun_with_coverage() {
    edited().bash("pytest --cov=app", "1 failed in 1s\n[exit code: 1]").edit("a.py").ok("pytest").is(Pass);
}

#[test]
fn a_missing_script_is_no_failure() {
    edited()
        .bash("cd wbe && npm test", "bash: line 1: cd: wbe: No such file or directory\n[exit code: 1]")
        .ok("npm test")
        .is(Pass);
    passed().bash("npm run lint", "npm error Missing script: \"lint\"\n[exit code: 1]").is(Pass);
    passed().bash("ruff check .", "bash: ruff: command not found\n[exit code: 127]").is(Pass);
    edited().bash("npm test", "sh: jest: not found\n[exit code: 127]").ok("npm run build").is(Incomplete);
}

#[test]
fn one_status_for_several_checks_blames_all_that_may_have_failed() {
    edited().fails("npm run lint && npm test").edit("a.ts").ok("npm test").is(Incomplete);
    let failed = edited().bash("npm run lint && npm test", "1 failing\n[exit code: 1]");
    failed.edit("a.ts").ok("npm test").is(Pass);
}

#[test]
fn a_job_counts_from_its_start_once_its_end_is_read() {
    let started = || edited().start("cargo test", "bash-1").is(Incomplete);
    started().job("bash-1", "running 3 tests\n[status: running]").is(Incomplete).job("bash-1", DONE).is(Pass);
    started().job("bash-2", DONE).is(Incomplete);
    started().job("bash-1", "[status: completed, exit code: 101]").is(Fail);
    started().job("bash-1", "[status: killed, signal: SIGTERM]").is(Incomplete);
    started().edit("a.rs").job("bash-1", DONE).is(Incomplete);
    started().job("bash-1", DONE).edit("a.rs").job("bash-1", DONE).is(Incomplete);
    started().job("bash-1", "running 0 tests\n[status: running]").job("bash-1", DONE).is(Incomplete);
    started().fails("cargo test").job("bash-1", DONE).is(Fail);
    let waiting = started().ok("cargo build").is(Incomplete);
    waiting.call("job_kill", json!({"job_id": "bash-1"}), "requested cancellation of job bash-1").is(Pass);
}

#[test]
fn a_job_that_writes_is_a_change_when_it_ends() {
    let formatting = edited().start("npm run format", "bash-1").ok("npm test").is(Incomplete);
    formatting.job("bash-1", DONE).is(Incomplete).ok("npm test").is(Pass);
    edited().start("cargo fmt && cargo test", "bash-1").job("bash-1", DONE).is(Pass);
    edited().start("cargo test && cargo fmt", "bash-1").job("bash-1", DONE).is(Incomplete);
    edited().start("node server.js", "bash-1").start("tsc --watch", "bash-2").ok("npm test").is(Pass);
}

#[test]
fn a_persistent_shell_keeps_its_directory() {
    let run =
        |task: Task, command: &str, result: &str| task.call("bash", json!({"command": command}), result);
    let task = run(run(edited(), "cd api", ""), "npm test", "[exit code: 1]");
    let task = run(run(task, "cd ../web", ""), "npm test", "").is(Fail);
    run(task, "cd /tmp/project/api && npm test", "").is(Pass);
}

#[test]
fn a_directory_is_the_same_however_it_is_given() {
    let arguments = json!({"command": "npm test", "description": "Run", "workdir": "/tmp/project/api/"});
    let failed = || edited().call("bash", arguments.clone(), "[exit code: 1]");
    failed().ok("npm test").is(Fail);
    failed().ok("cd ./api && npm test").is(Pass);
    failed().ok("npm --prefix api test").is(Pass);
}

#[test]
fn powershell_is_read_too() {
    let run =
        |task: Task, command: &str| task.call("pwsh", json!({"command": command, "description": "Run"}), "");
    run(edited(), "dotnet test .\\tests\\A.csproj").is(Pass);
    run(edited(), "$env:CI='1'; .\\gradlew.bat test").is(Pass);
    run(edited(), "dotnet test | Select-Object -Last 5").is(Incomplete);
    run(passed(), "Get-ChildItem src | Select-String a").is(Pass);
    run(passed(), "Set-Content a.ts 'x'").is(Incomplete);
}

#[test]
fn a_refusal_blocks_until_it_is_made_up_for() {
    let denied = "Error: cannot write \"a.ts\": file access denied under read-only mode";
    let refused = || edited().call("write", json!({"file_path": "b.ts"}), denied).is(Blocked);
    refused().ok("npm test").is(Blocked).edit("NOTES.md").is(Blocked);
    refused().edit("b.ts").ok("npm test").is(Pass);
    let sandboxed = "[sandbox: file access denied under workspace-write mode]\n[exit code: 1]";
    edited().bash("npm test", sandboxed).is(Blocked).ok("npm run build").is(Blocked).ok("npm test").is(Pass);
    passed().bash("git push", REJECTED).is(Blocked).ok("git push").is(Pass);
    let mut task = passed().bash("git push", REJECTED);
    task.evidence.person_replied();
    task.is(Pass);
}

#[test]
fn only_quota_and_auth_failures_block() {
    for (code, verdict) in
        [("QUOTA", Blocked), ("AUTH", Blocked), ("MISSING_CREDENTIAL", Blocked), ("SERVER", Pass)]
    {
        let mut task = passed();
        task.evidence.provider_failed(code);
        task = task.is(verdict);
        task.evidence.provider_recovered();
        task.is(Pass);
    }
}

#[test]
fn naming_a_check_later_counts_the_runs_already_made() {
    let task = edited().ok("./tools/gate --fast").is(Incomplete);
    task.naming(&["  tools/GATE "])
        .is(Pass)
        .naming(&["tools/gat"])
        .is(Incomplete)
        .naming(&[""])
        .is(Incomplete);
    passed().fails("./tools/gate").is(Incomplete).naming(&["./tools/gate"]).is(Fail);
    let named = || edited().naming(&["./gate", "npm run lint", "diff -r want got"]);
    named().ok("./gate | tail").is(Incomplete);
    named().fails("./gate").ok("./gate unit").is(Fail).ok("./gate").is(Pass);
    named().fails("./gate unit").ok("./gate").is(Pass);
    named().ok("npm run lint").is(Pass);
    named().ok("diff -r want got").is(Pass);
}

#[test]
fn each_call_says_what_it_was() {
    for (task, meaning) in [
        (edited(), CallMeaning::Change),
        (edited().ok("./codegen.sh"), CallMeaning::Change),
        (edited().ok("npm test && git status"), CallMeaning::PassedCheck),
        (edited().fails("npm test && touch done"), CallMeaning::FailedCheck),
        (edited().ok("npm test | tail"), CallMeaning::InconclusiveCheck),
        (edited().bash("npm test", REJECTED), CallMeaning::Refused),
        (edited().ok("ls"), CallMeaning::Neither),
    ] {
        assert_eq!(task.meaning, Some(meaning));
    }
}

#[test]
fn a_variable_can_narrow_a_run_widen_it_or_make_it_rewrite() {
    edited().fails("npm test").ok("SKIP_SLOW=1 npm test").is(Fail).ok("DEBUG=1 npm test").is(Pass);
    edited().fails("pytest").ok("export PYTEST_ADDOPTS='-k a'; pytest").is(Fail);
    edited().fails("RUN_INTEGRATION=1 pytest").ok("pytest").is(Fail).ok("RUN_INTEGRATION=1 pytest").is(Pass);
    passed().ok("UPDATE_EXPECT=1 cargo test").is(Incomplete);
}

#[test]
fn a_change_is_not_mistaken_for_scratch_a_report_or_a_test() {
    for line in [
        "sed -i s/a/b/ ../shared/conf.ini",
        "npm test && tee config.json <<E\n{}\nE",
        "python scripts/port_tests.py",
        "flutter test --update-goldens",
        "npx tsc --init",
        "make clean",
    ] {
        passed().ok(line).is(Incomplete);
    }
    for line in [
        "cd /tmp && echo a > b",
        "export PATH=~/bin:$PATH; ls",
        "npm test > results.json",
        "node -p \"require('./package.json').name\"",
    ] {
        passed().ok(line).is(Pass);
    }
}

#[test]
fn a_build_does_not_answer_for_tests_that_nobody_saw() {
    edited().ok("npm test > t.log || true").ok("npm run build").is(Incomplete).ok("npm test").is(Pass);
    edited().bash("npm test | tail -1", "Tests 3 passed (3)").ok("npm run build").is(Pass);
}

#[test]
fn status_0_does_not_outweigh_a_last_summary_of_failures() {
    edited().bash("pytest", "2 failed, 18 passed in 1s").is(Fail);
    edited().bash("pytest -s", "1 failed in 0.1s\n1 failed, 1 passed in 0.1s\n18 passed in 1s").is(Pass);
}

#[test]
fn less_common_ways_to_say_that_no_test_ran() {
    edited().bash("npm test", "Test Files  0 passed (0)").is(Incomplete);
    edited().bash("make test", "make: Nothing to be done for `test'.").is(Incomplete);
    let warned = "testing: warning: no tests to run\nPASS\nok  \ta\t0.002s";
    edited().bash("go test -run X ./...", warned).is(Incomplete);
    edited().bash("go test -run X ./...", &format!("{warned}\nok  \tb\t0.1s")).is(Pass);
}
