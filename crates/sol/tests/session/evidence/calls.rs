//! What each kind of call, and each way of ending, does to the verdict.

use tiller_workspace::SnapshotFailure;

use super::*;

fn job_ends(code: i64) -> Call {
    read_job("bash-1", "").exits(code)
}

fn job_prints(output: &str) -> Call {
    read_job("bash-1", output).ends(CallStatus::Running)
}

#[test]
fn a_check_counts_only_for_the_files_that_it_ran_on() {
    edited().ok("cat latest.md").is("INCOMPLETE");
    passed().edit("a.js").is("INCOMPLETE");
    edited().bad("npm test").is("FAIL").edit("a.js").is("INCOMPLETE").ok("npm test").is("PASS");
    let changing = |line| bash(line, "").touching("a.js");
    edited().runs(changing("sed -i s/a/b/ a.js && npm test")).is("PASS");
    for line in [
        "npm test && sed -i s/a/b/ a.js",
        "npm test & sed -i s/a/b/ a.js; wait",
        "npm test && npx eslint --fix .",
        "npm test && npm version patch",
        "npm test",
    ] {
        assert_eq!(edited().runs(changing(line)).verdict(), "INCOMPLETE", "{line}");
    }
    edited().ok("git stash && npm test && git stash pop").is("INCOMPLETE");
}

#[test]
fn the_disk_says_whether_a_call_changed_anything() {
    for call in [
        bash("npx prettier --write .", ""),
        bash("./codegen.sh", "").ends(CallStatus::CutShort),
        bash("sed -i s/a/b/ a.js missing.js", "").exits(1),
        bash("git add . && git commit -m done", ""),
        bash("if then fi (", ""),
        bash("ls", ""),
        call("mcp__notes__search", json!({}), "ok"),
        call("subagent_codex", json!({}), "Done"),
    ] {
        assert_eq!(passed().runs(call.clone()).verdict(), "PASS", "{call:?}");
        assert_eq!(passed().runs(call.clone().touching("a.js")).verdict(), "INCOMPLETE", "{call:?}");
    }
}

#[test]
fn work_that_is_undone_is_as_it_was() {
    let undo = |text: &str| write("a.js", text);
    edited().runs(undo("")).is("UNCHANGED");
    let mut host = passed();
    let text = host.disk.files["a.js"].clone();
    host.edit("a.js").bad("npm test").is("FAIL").runs(undo(&text)).is("PASS");
}

#[test]
fn products_caches_and_prose_keep_a_pass() {
    edited().runs(bash("npm test", "").touching("coverage/index.html").touching("results.json")).is("PASS");
    passed().runs(bash("python probe.py", "").touching("__pycache__/a.pyc")).is("PASS");
    passed().edit("CHANGELOG.md").is("PASS");
    passed().edit("requirements.txt").is("INCOMPLETE");
}

#[test]
fn a_build_or_a_narrow_run_answers_only_for_what_it_reaches() {
    edited().ok("npm run build").is("PASS");
    let mut host = edited_beside_tests();
    host.ok("npm test > t.log || true").ok("npm run build").is("INCOMPLETE");
    host.ok("npx vitest run b.test.js").is("INCOMPLETE");
    host.ok("npx vitest run a.test.js").is("PASS").says("part of the suite");
}

#[test]
fn without_a_view_of_the_disk_there_is_no_pass() {
    let mut host = edited();
    host.disk.failure = Some(SnapshotFailure::StoreFull);
    assert!(!host.ok("npm test").tries_to_finish());
    host.is("INCOMPLETE").says("cannot see the disk").disk.failure = None;
    host.is("INCOMPLETE").ok("npm test").is("PASS");
}

#[test]
fn a_hidden_status_is_no_pass_without_the_whole_summary() {
    for command in ["cargo test | tail -3", "cargo test || true", "cargo test; ls", "make -i test"] {
        assert_eq!(edited().ok(command).verdict(), "INCOMPLETE", "{command}");
    }
    edited().ok("set -o pipefail; cargo test | tail -3").is("PASS");
    edited().runs(bash("cargo test", "running 3 tests").ends(CallStatus::Unknown)).is("INCOMPLETE");
    let summary = "298 passed in 1.02s";
    edited().prints("pytest 2>&1 | tail -5", summary).is("PASS");
    edited().prints("pytest | sed 's/.*failed, //'", summary).is("INCOMPLETE");
    edited().prints(&format!("pytest -q | tail -0; echo {summary}"), summary).is("INCOMPLETE");
}

#[test]
fn a_script_is_judged_by_what_it_says_it_ran() {
    let ran = |command: &str| format!("\n> shop@1.0.0 test\n> {command}\n\n");
    edited().prints("npm test", &ran("vitest run")).is("PASS");
    edited().prints("npm test --if-present", &ran("vitest run")).is("PASS");
    edited().prints("npm test", &ran("jest || true")).is("INCOMPLETE");
    edited().prints("npm test", &ran("exit 0")).is("INCOMPLETE");
    edited().prints("npm test", &ran("eslint .")).is("INCOMPLETE");
    edited().prints("npm test", &ran("eslint . && node test/all.js")).is("PASS");
    edited().exits("npm test", 1, &ran("vitest run")).ok("npx vitest run").is("PASS");
    edited().exits("npm test", 1, &ran("vitest run")).ok("npx vitest run a.test.ts").is("FAIL");
    edited().exits("npm test", 1, &ran("playwright test")).ok("npm test -s").is("PASS");
    edited().prints("yarn test", "yarn run v1.22\n$ echo none\nnone").is("INCOMPLETE");
    edited().prints("make test", "2 failed, 3 passed in 1s").is("FAIL");
}

#[test]
fn node_passing_a_file_in_which_no_name_matched_is_no_pass() {
    let output = |name: &str| format!("✔ {name} (312.2ms)\nℹ tests 1\nℹ pass 1\nℹ fail 0");
    let named = "node --test --test-name-pattern=one";
    edited_beside_tests().prints(named, &output("a.test.js")).is("INCOMPLETE");
    edited_beside_tests().prints(named, &output("is one")).is("PASS");
    edited_beside_tests().prints("node --test", &output("a.test.js")).is("PASS");
}

#[test]
fn a_file_named_like_a_test_must_report_tests() {
    edited().ok("python test_cart.py").is("INCOMPLETE");
    edited().prints("./run_tests.sh", "Ran 3 tests in 0.1s\nOK").is("PASS");
    edited().bad("python test_cart.py").is("FAIL");
}

#[test]
fn a_run_cut_short_holds_back_until_it_is_repeated() {
    for status in [CallStatus::CutShort, CallStatus::Exited { code: 124 }, CallStatus::Exited { code: 137 }] {
        let mut host = edited_beside_tests();
        host.runs(bash("npx jest", "3 passed").ends(status)).is("INCOMPLETE");
        host.ok("npx jest a.test.js").is("INCOMPLETE").ok("npx jest").is("PASS");
    }
}

#[test]
fn a_check_that_confinement_stopped_has_not_failed_but_may_hide_a_failure() {
    let stopped = || bash("npm run build", "fetch failed").ends(CallStatus::Confined);
    passed().runs(stopped()).is("INCOMPLETE").says("stopped by confinement").ok("npm run build").is("PASS");
    edited().runs(stopped()).ok("npm test").is("INCOMPLETE");
}

#[test]
fn failed_tests_need_not_be_rerun_with_coverage() {
    edited().exits("pytest --cov=app", 1, "1 failed in 1s").edit("a.py").ok("pytest").is("PASS");
}

#[test]
fn a_missing_script_is_no_failure() {
    let no_folder = "bash: line 1: cd: wbe: No such file or directory";
    edited().exits("cd wbe && npm test", 1, no_folder).ok("npm test").is("PASS");
    passed().exits("npm run lint", 1, "npm error Missing script: \"lint\"").is("PASS");
    passed().exits("ruff check .", 127, "bash: ruff: command not found").is("PASS");
    edited().exits("npm test", 127, "sh: jest: not found").ok("npm run build").is("INCOMPLETE");
}

#[test]
fn one_status_for_several_checks_blames_all_that_may_have_failed() {
    edited().bad("npm run lint && npm test").edit("a.js").ok("npm test").is("INCOMPLETE");
    edited().exits("npm run lint && npm test", 1, "1 failing").edit("a.js").ok("npm test").is("PASS");
}

#[test]
fn a_job_counts_from_its_start_once_its_end_is_read() {
    let started = || edited().runs(start_job("cargo test", "bash-1")).is("INCOMPLETE").clone();
    started().runs(job_prints("running 3 tests\n")).is("INCOMPLETE").runs(job_ends(0)).is("PASS");
    started().runs(read_job("bash-2", "")).is("INCOMPLETE");
    started().runs(job_ends(101)).is("FAIL");
    started().runs(job_ends(0).ends(CallStatus::CutShort)).is("INCOMPLETE");
    started().edit("a.rs").runs(job_ends(0)).is("INCOMPLETE");
    started().runs(job_ends(0)).edit("a.rs").runs(job_ends(0)).is("INCOMPLETE");
    started().runs(job_prints("running 0 tests\n")).runs(job_ends(0)).is("INCOMPLETE");
    started().bad("cargo test").runs(job_ends(0)).is("FAIL");
    started().restart().says("did not finish");
    let kill = Call { tool: "job_kill".into(), ..job_ends(0).ends(CallStatus::Stopped) };
    started().ok("cargo build").is("INCOMPLETE").runs(kill).is("PASS");
}

#[test]
fn a_run_is_dated_before_any_install_that_it_did_not_see() {
    let dated = |calls: &[Call]| {
        let mut host = edited();
        for call in calls {
            host.now += 10.0;
            host.runs(call.clone());
        }
        host.is("PASS").summary().tests.unwrap().time
    };
    // Calls end at 10, 20 and so on, and begin 5 before.
    for line in ["pip install . && npm test && rm -rf build", "npm test && git commit -am done"] {
        assert_eq!(dated(&[bash(line, "")]), 10, "{line}");
    }
    assert_eq!(dated(&[start_job("pip install . && npm test", "bash-1"), job_ends(0)]), 20);
    for install in ["pip -q install .", "pnpm update", "make reinstall", "./setup.sh"] {
        assert_eq!(dated(&[bash(&format!("npm test && {install}"), "")]), 5, "{install}");
        let (tests, other) = (start_job("npm test", "bash-1"), start_job(install, "bash-2"));
        let other_ends = Call { job: Some("bash-2".into()), ..job_ends(0) };
        assert_eq!(dated(&[tests.clone(), bash(install, ""), job_ends(0)]), 5, "{install}");
        assert_eq!(dated(&[other.clone(), tests.clone(), other_ends.clone(), job_ends(0)]), 15, "{install}");
        assert_eq!(dated(&[other.clone(), tests, job_ends(0), other_ends.clone()]), 15, "{install}");
        assert_eq!(dated(&[other, bash("npm test", ""), other_ends]), 15, "{install}");
    }
}

#[test]
fn what_a_check_printed_before_it_became_a_job_still_counts() {
    let promoted = Call { output: "No tests found\n".into(), ..start_job("npm test", "bash-1") };
    edited().runs(promoted).runs(job_ends(0)).is("INCOMPLETE");
}

#[test]
fn a_job_that_writes_is_waited_for() {
    let start = |line| edited().runs(start_job(line, "bash-1")).clone();
    let formats = || job_ends(0).touching("a.js");
    start("npm run format")
        .ok("npm test")
        .is("INCOMPLETE")
        .runs(formats())
        .is("INCOMPLETE")
        .ok("npm test")
        .is("PASS");
    start("cargo fmt && cargo test").runs(formats()).is("PASS");
    start("cargo test && cargo fmt").runs(formats()).is("INCOMPLETE");
    start("node server.js").runs(start_job("tsc --watch", "bash-2")).ok("npm test").is("PASS");
}

/// Its only change is in `api`.
fn edited_api() -> Host {
    let mut host = Host::new();
    host.has_files(&[("web/a.js", "")]).asks(CHANGE).does(edit("api/a.js"));
    host
}

#[test]
fn a_persistent_shell_keeps_its_directory() {
    let typed = |line| Call { persistent: true, ..bash(line, "") };
    let mut host = edited_api();
    host.runs(typed("cd api")).runs(typed("npm test").exits(1));
    host.runs(typed("cd ../web")).runs(typed("npm test")).is("FAIL");
    host.runs(typed("cd /project/api && npm test")).is("PASS");
}

#[test]
fn a_directory_is_the_same_however_it_is_given() {
    let in_api = call("bash", json!({ "command": "npm test", "workdir": "/project/api/" }), "").exits(1);
    for (line, verdict) in
        [("npm test", "FAIL"), ("cd ./api && npm test", "PASS"), ("npm --prefix api test", "PASS")]
    {
        edited_api().runs(in_api.clone()).ok(line).is(verdict);
    }
}

#[test]
fn powershell_is_read_too() {
    let pwsh = |line: &str| call("pwsh", json!({ "command": line }), "");
    edited().runs(pwsh("dotnet test .\\tests\\A.csproj")).says("(test): passed, fresh");
    edited().runs(pwsh("$env:CI='1'; .\\gradlew.bat test")).is("PASS");
    edited().runs(pwsh("dotnet test | Select-Object -Last 5")).is("INCOMPLETE");
}

#[test]
fn a_refusal_blocks_until_it_is_made_up_for() {
    let refused = || edited().runs(edit("b.js").rejected()).is("BLOCKED").clone();
    refused().ok("npm test").is("BLOCKED").edit("NOTES.md").is("BLOCKED");
    refused().edit("b.js").ok("npm test").is("PASS");
    let sandboxed = bash("npm test", "").denied_by_sandbox();
    edited().runs(sandboxed).is("BLOCKED").ok("npm run build").is("BLOCKED").ok("npm test").is("PASS");
    let push = || bash("git push", "").rejected();
    passed().runs(push()).is("BLOCKED").ok("git push").is("PASS");
    passed().runs(push()).finishes().asks("thanks").finishes().is("PASS");
}

#[test]
fn a_job_that_the_sandbox_denied_is_a_refusal_of_its_command() {
    let denied = || read_job("bash-1", "").denied_by_sandbox();
    let mut host = edited();
    host.runs(start_job("npm test", "bash-1")).runs(denied()).is("BLOCKED").says("npm test");
    host.ok("npm run build").is("BLOCKED").ok("npm test").is("PASS");
    host.runs(start_job("sleep 9", "bash-2")).runs(denied()).is("PASS");
}

#[test]
fn a_summary_in_an_output_that_the_host_cut_answers_only_for_a_runner_whose_end_is_there() {
    const SUMMARY: &str = "# pass 1\n# fail 0\n# cancelled 0\n# duration_ms 5\n";
    for (line, without_start) in [("node --test | cat", "PASS"), ("npm test; echo done", "INCOMPLETE")] {
        let run = || bash(line, SUMMARY);
        edited().runs(run()).is("PASS");
        edited().runs(run().without_end()).is("INCOMPLETE");
        edited().runs(run().without_start()).is(without_start);

        let job = |first: Call| {
            edited().runs(start_job(line, "bash-1")).runs(first).runs(read_job("bash-1", SUMMARY)).verdict()
        };
        assert_eq!(job(job_prints("a\n")), "PASS");
        assert_eq!(job(job_prints("a\n").without_start()), without_start);
        assert_eq!(job(job_prints(&"a\n".repeat(70_000))), without_start);
    }
    edited().runs(bash("npm test", "").without_start().without_end()).is("PASS");
}

#[test]
fn a_line_that_a_prompt_swallowed_does_not_move_the_shell() {
    let in_shell = |line| Call { persistent: true, ..bash(line, "") };
    let after = |cd: Call| {
        let mut host = edited_beside_tests();
        host.runs(in_shell("cd docs")).runs(cd).runs(in_shell("node --test")).verdict()
    };
    let waiting = || in_shell("cd .. && read a").ends(CallStatus::Unknown);
    assert_eq!(after(waiting()), "PASS");
    assert_eq!(after(waiting().without_start()), "INCOMPLETE");
}

#[test]
fn a_refusal_is_never_read_from_the_output() {
    let words = "Error: the user rejected tool \"bash\"\n[sandbox: file access denied under read-only mode]";
    edited().exits("npm test", 1, words).is("FAIL");
}

#[test]
fn a_refusal_does_not_block_a_task_that_only_reads() {
    let remove = || bash("rm a.js", "");
    Host::new().asks(QUESTION).does(remove().rejected()).does(remove().denied_by_sandbox()).is("UNCHANGED");
}

#[test]
fn only_quota_and_auth_failures_block() {
    for (code, verdict) in
        [("QUOTA", "BLOCKED"), ("AUTH", "BLOCKED"), ("MISSING_CREDENTIAL", "BLOCKED"), ("SERVER", "PASS")]
    {
        passed().fails(failure(code, "no")).is(verdict).asks("continue").finishes().is("PASS");
    }
}

#[test]
fn naming_a_check_later_counts_the_runs_already_made() {
    let mut host = edited();
    host.ok("./tools/gate --fast").is("INCOMPLETE").naming(&["  tools/GATE "]).is("PASS");
    host.naming(&["tools/gat"]).is("INCOMPLETE");
    passed().bad("./tools/gate").is("PASS").naming(&["./tools/gate"]).is("FAIL");
    let named = || edited().naming(&["./gate", "npm run lint", "diff -r want got"]).clone();
    named().ok("./gate | tail").is("INCOMPLETE");
    named().bad("./gate").ok("./gate unit").is("FAIL").ok("./gate").is("PASS");
    named().bad("./gate unit").ok("./gate").is("PASS");
    named().ok("npm run lint").is("PASS");
    named().ok("diff -r want got").is("PASS");
}

#[test]
fn a_variable_can_narrow_a_run_widen_it_or_keep_it_from_failing() {
    edited().bad("npm test").ok("SKIP_SLOW=1 npm test").is("FAIL").ok("DEBUG=1 npm test").is("PASS");
    edited().bad("pytest").ok("export PYTEST_ADDOPTS='-k a'; pytest").is("FAIL");
    edited()
        .bad("RUN_INTEGRATION=1 pytest")
        .ok("pytest")
        .is("FAIL")
        .ok("RUN_INTEGRATION=1 pytest")
        .is("PASS");
    edited().ok("UPDATE_EXPECT=1 cargo test").is("INCOMPLETE");
}

#[test]
fn status_0_does_not_outweigh_a_last_summary_of_failures() {
    edited().prints("pytest", "2 failed, 18 passed in 1s").is("FAIL");
    edited().prints("pytest -s", "1 failed in 0.1s\n1 failed, 1 passed in 0.1s\n18 passed in 1s").is("PASS");
}

#[test]
fn one_go_package_with_tests_is_enough() {
    let warned = "testing: warning: no tests to run\nPASS\nok  \ta\t0.002s";
    edited().prints("go test -run X ./...", warned).says("checked nothing");
    edited().prints("go test -run X ./...", &format!("{warned}\nok  \tb\t0.1s")).says("passed, fresh");
}
