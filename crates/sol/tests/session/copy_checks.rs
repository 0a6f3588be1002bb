//! What is run in copies, and what follows from each way that can end.

use tiller_sol::SolCopyCheckStep;
use tiller_sol::evidence::SolCopyCheck;
use tiller_workspace::{CopyFailure, CopyRun};

use super::*;

const BENT: &str = "import { a } from './a.js'\ntest('is one', () => {\n  expect(a).toBe(2)\n})\n";

fn ended(exit_code: i32, output: &str) -> CopyRun {
    CopyRun::Ended { exit_code, output: output.into(), lacks: Vec::new(), stopped_by_confinement: false }
}

fn green() -> CopyRun {
    ended(0, "3 passed in 0.1s")
}

fn red(test: &str, why: &str) -> CopyRun {
    ended(1, &format!("FAILED t.py::{test} - {why}\n1 failed, 2 passed in 0.1s"))
}

/// What one copy check ran, and said.
struct Made {
    line: String,
    /// Of each copy.
    replaced: Vec<Value>,
    text: String,
}

impl Host {
    fn makes(&mut self, copy_check: SolCopyCheck, runs: &[CopyRun]) -> Made {
        let mut made = Made { line: String::new(), replaced: Vec::new(), text: String::new() };
        loop {
            match self.sol.copy_check_step(&copy_check, &runs[..made.replaced.len()], Lang::En) {
                SolCopyCheckStep::Run { contents, line, .. } => {
                    made.line = line;
                    made.replaced.push(json!(contents.replaced));
                }
                SolCopyCheckStep::Done { record, text } => {
                    assert_eq!(made.replaced.len(), runs.len());
                    self.record(record.map(|json| SolRecord::read(&json).unwrap()));
                    return Made { text: text.unwrap_or_default(), ..made };
                }
            }
        }
    }

    fn tries_originals(&mut self, runs: &[CopyRun]) -> Made {
        let copy_check = self.owed_copy_check().expect("a copy check is owed");
        self.makes(copy_check, runs)
    }

    fn proves(&mut self, runs: &[CopyRun]) -> Made {
        let copy_check = self.command(" PROVE ").copy_checks.remove(0);
        self.makes(copy_check, runs)
    }
}

fn after(calls: impl IntoIterator<Item = Call>) -> Host {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js"));
    calls.into_iter().for_each(|call| _ = host.does(call));
    host
}

fn bent() -> Host {
    after([write("a.test.js", BENT), passing()])
}

#[test]
fn original_tests_that_pass_clear_the_change_for_those_files_only() {
    let mut host = bent();
    assert_eq!(host.is("INCOMPLETE").tries_originals(&[green()]).text, "");
    assert_eq!(host.restart().is("PASS").owed_copy_check(), None);
    host.does(edit("a.js")).does(passing()).is("INCOMPLETE");
}

#[test]
fn any_other_end_leaves_the_work_to_the_person() {
    let lacking = CopyRun::Ended {
        exit_code: 1,
        output: "KeyError".into(),
        lacks: vec![".env".into()],
        stopped_by_confinement: false,
    };
    for (runs, words) in [
        (vec![red("is_one", "assert 2 == 1"), green()], "fail on the new code: t.py > is_one."),
        (vec![lacking.clone(), lacking], "which lacks .env"),
        (vec![ended(0, "no tests ran in 0.1s")], "No test started"),
        (vec![ended(127, "jest: not found")], "No test started"),
        (vec![CopyRun::Failed { why: CopyFailure::TimedOut { seconds: 9 } }], "9 seconds"),
    ] {
        let mut host = bent();
        assert!(host.tries_originals(&runs).text.contains(words), "{words}");
        assert_eq!(host.is("INCOMPLETE").says(words).owed_copy_check(), None);
        assert!(!host.tries_to_finish());
        host.command("accept");
        host.is("PASS");
    }
}

#[test]
fn any_edit_of_the_tests_but_an_addition_is_tried() {
    let original = BENT.replace("toBe(2)", "toBe(1)");
    for (call, is_tried) in [
        (write("a.test.js", &format!("{original}test('more', () => {{\n  expect(a).toBe(1)\n}})\n")), false),
        (write("a.test.js", &original.replace('\'', "\"")), false),
        (write("c.test.js", BENT), false),
        (write("a.test.js", &original.replace("expect(a)", "expect(one)")), true),
        (write("a.test.js", &original.replace("./a.js", "./fake.js")), true),
        (write("a.test.js", &format!("jest.mock('./a.js')\n{original}")), true),
        (bash("rm a.test.js", "").writing("a.test.js", Write::Remove), true),
    ] {
        assert_eq!(
            after([call.clone(), passing()]).owed_copy_check().is_some(),
            is_tried,
            "{:?}",
            call.writes
        );
    }
}

#[test]
fn a_bent_example_in_rusts_documentation_is_not_cleared_by_a_copy() {
    let source =
        |sum| format!("/// ```\n/// assert_eq!(a::sum(), {sum});\n/// ```\npub fn sum() -> u8 {{ {sum} }}\n");
    let mut host = Host::new();
    host.has_files(&[("Cargo.toml", "[package]"), ("src/lib.rs", &source(1))]).asks(CHANGE);
    host.does(write("src/lib.rs", &source(2)))
        .does(bash("cargo test", "test result: ok. 1 passed; 0 filtered out"));
    assert_eq!(host.is("INCOMPLETE").owed_copy_check(), None);
}

#[test]
fn a_copy_runs_the_whole_suite_in_the_models_environment() {
    for (files, lines, expected) in [
        (
            &["a.py", "tests/test_a.py"][..],
            &[". .venv/bin/activate; pytest -q tests/test_a.py -k a"][..],
            ". .venv/bin/activate; pytest",
        ),
        (&["a.py", "tests/test_a.py"], &["A=1 uv run pytest -q | tail"], "A=1 uv run pytest -q"),
        (&["a.py", "tests/test_a.py"], &[], "pytest"),
        (&["a/a.go", "a/a_test.go", "b/b_test.go", "go.mod"], &["go test ./a"], "go test ./..."),
        (&["a/src/lib.rs", "a/tests/a.rs", "a/Cargo.toml", "Cargo.toml"], &["cargo test -p a"], "cargo test"),
        (&["a.ts", "a.test.ts"], &["npx tsc", "npm test"], "(npx tsc) && (npm test)"),
    ] {
        let mut host = Host::new();
        host.has_files(&files.iter().map(|path| (*path, "")).collect::<Vec<_>>())
            .asks(CHANGE)
            .does(edit(files[0]));
        lines.iter().for_each(|line| _ = host.does(bash(line, "3 passed in 0.1s")));
        assert_eq!(host.proves(&[green(), green()]).line, expected);
    }
}

#[test]
fn a_proof_needs_a_green_suite_and_a_test_that_fails_without_the_change() {
    let confined = CopyRun::Ended {
        exit_code: 1,
        output: String::new(),
        lacks: Vec::new(),
        stopped_by_confinement: true,
    };
    for (ran, runs, start) in [
        (
            passing(),
            vec![green(), red("new", "assert 1 == 2")],
            "PROVEN\nThe suite passes, and a test fails without the change: t.py > new.",
        ),
        (
            passing(),
            vec![green(), red("new", "ImportError: x")],
            "PROVEN\nThe suite passes, and a test fails without the change, but only because",
        ),
        (passing(), vec![green(), green()], "UNPROVEN\nThe suite passes, but no test fails"),
        (failing(), vec![red("new", "assert")], "UNPROVEN\nThe suite does not pass"),
        (passing(), vec![red("new", "assert")], "UNKNOWN\nThe suite fails in a plain copy"),
        (passing(), vec![confined], "UNKNOWN\nThe tests need the network"),
        (passing(), vec![green(), ended(1, "npm error Missing script: \"test\"")], "UNKNOWN"),
        (passing(), vec![green(), CopyRun::Failed { why: CopyFailure::DiskFull }], "UNKNOWN"),
    ] {
        let text = after([write("c.test.js", BENT), passing(), ran]).proves(&runs).text;
        assert!(text.starts_with(start), "{text}");
    }
    assert!(Host::new().command("prove").text.starts_with("UNPROVEN\nNo code has changed"));
}

#[test]
fn a_proof_is_kept_with_the_files_that_it_was_about() {
    let mut host = after([write("c.test.js", BENT), passing()]);
    let made = host.proves(&[green(), red("new", "assert 1 == 2")]);
    assert_eq!((&made.replaced[0], &made.replaced[1][0]["path"]), (&json!([]), &json!("c.test.js")));
    let proven = host.disk.files["a.js"].clone();
    host.restart()
        .says("Proof: PROVEN. The suite")
        .change("a.js", &Write::Touch)
        .says("Proof: PROVEN, stale.");
    host.change("a.js", &Write::Text(proven)).says("Proof: PROVEN. The suite");
}

#[test]
fn a_proof_by_a_changed_test_says_so() {
    assert!(bent().proves(&[green(), red("is_one", "assert")]).text.contains("Existing tests were changed"));
}

#[test]
fn a_test_that_the_next_task_adds_proves_the_change_before_it() {
    let mut host = after([passing()]);
    host.finishes().asks("Add a regression test in c.test.js").does(write("c.test.js", BENT)).does(passing());
    assert_eq!(host.changed(), ["c.test.js"]);
    assert!(host.proves(&[green(), red("new", "assert")]).text.starts_with("PROVEN"));
    host.says("Proof: PROVEN. The suite");
}

#[test]
fn a_crash_or_a_broken_build_on_the_old_code_is_no_proof() {
    let confined = CopyRun::Ended {
        exit_code: 1,
        output: "1 failed".into(),
        lacks: Vec::new(),
        stopped_by_confinement: true,
    };
    for old in [ended(137, ""), ended(2, "a.ts(1,1): error TS2322: Type 'a' is not assignable"), confined] {
        assert!(
            after([write("c.test.js", BENT), passing()]).proves(&[green(), old]).text.starts_with("UNKNOWN")
        );
    }
}

#[test]
fn the_original_tests_are_run_by_a_command_that_has_them() {
    let e2e = || bash("npm run test:integration", "Tests 3 passed (3)");
    for (calls, line) in [
        (vec![e2e(), passing()], "(npm test) && (npm run test:integration)"),
        (vec![passing(), bash("SKIP_SLOW=1 npm test", "Tests 3 passed (3)")], "npm test"),
    ] {
        let mut host = after([write("a.test.js", BENT)].into_iter().chain(calls));
        assert_eq!(host.tries_originals(&[green()]).line, line);
    }
    let spec = |text: &str| format!("import {{ test }} from '@playwright/test'\n{text}");
    let mut host = Host::new();
    host.change("x.spec.js", &Write::Text(spec(BENT))).asks(CHANGE);
    host.does(write("x.spec.js", &spec(&BENT.replace('2', "3")))).does(passing());
    assert!(host.tries_originals(&[]).text.contains("does not know how to run"));
}

#[test]
fn a_failure_in_both_copies_is_excused_only_if_it_fails_in_the_workspace_too() {
    let old = || bash("npm test", "FAILED t.py::old - assert\n1 failed, 2 passed in 0.1s").exits(1);
    let both =
        || ended(1, "FAILED t.py::old - assert\nFAILED t.py::is_one - KeyError\n2 failed, 1 passed in 0.1s");
    for (runs, is_cleared) in
        [([red("old", "assert"), red("old", "assert")], true), ([both(), both()], false)]
    {
        let mut host = Host::new();
        host.asks(CHANGE).does(old()).does(edit("a.js")).does(write("a.test.js", BENT)).does(old());
        host.tries_originals(&runs);
        assert_eq!(host.view().changed_tests.is_empty(), is_cleared);
    }
}

#[test]
fn a_change_to_the_runners_settings_is_tried() {
    for (path, before, now, is_tried) in [
        ("vite.config.js", "test: {\n}\n", "test: {\n  alias: { a: 'fake' }\n}\n", true),
        ("vite.config.js", "base: 'a',\ntest: {}\n", "base: 'b',\ntest: {}\n", false),
        (
            "pyproject.toml",
            "[tool.pytest.ini_options]\nfilterwarnings = 1\n",
            "[tool.pytest.ini_options]\n",
            true,
        ),
        ("pyproject.toml", "[project]\nversion = 1\n", "[project]\nversion = 2\n", false),
        ("__mocks__/a.js", "", "export const a = 1\n", true),
    ] {
        let mut host = Host::new();
        host.change(path, &if before.is_empty() { Write::Remove } else { Write::Text(before.into()) });
        host.asks(CHANGE).does(edit("a.js")).does(write(path, now)).does(passing());
        assert_eq!(host.owed_copy_check().is_some(), is_tried, "{now}");
    }
}

#[test]
fn a_package_that_is_loaded_from_ignored_output_is_built_in_the_copy() {
    let manifest = r#"{"exports":"./dist/a.js","scripts":{"build":"tsc","test":"vitest run"}}"#;
    let mut host = Host::new();
    host.change("package.json", &Write::Text(manifest.into()))
        .asks(CHANGE)
        .does(edit("a.js"))
        .does(passing());
    assert_eq!(host.proves(&[green(), green()]).line, "(npm run build) && (npm test)");
    let mut host = after([bash("npm install && npm run build", ""), passing()]);
    assert!(host.proves(&[]).text.starts_with("UNKNOWN"));
}

#[test]
fn a_copy_check_waits_to_be_asked_for_after_a_yes_for_once_or_a_turn_without_work() {
    let mut host = after([write("a.test.js", BENT), Call { approved: true, ..passing() }]);
    assert!(host.tries_originals(&[]).text.contains("only once"));
    let again = host.command("prove").copy_checks.remove(1);
    host.makes(again, &[green()]);
    host.is("PASS");
    assert_eq!(bent().finishes().asks("thanks").owed_copy_check(), None);
}
