//! Recognising checks, comparing their scopes, and reading their output.

use tiller_shell::checks::{Act, Check, Selection, acts, read_output};

fn acts_of(command: &str) -> Vec<Act> {
    acts(&command.split(' ').map(str::to_owned).collect::<Vec<_>>())
}

fn last_check(command: &str) -> Check {
    match acts_of(command).pop() {
        Some(Act::Check(check)) => check,
        other => panic!("{command}: {other:?}"),
    }
}

#[test]
fn a_command_is_read_as_what_it_does() {
    let table: &[(&str, &[&str])] = &[
        (
            "Test",
            &[
                "npm t",
                "npm run test:server",
                "yarn test:unit",
                "pnpm -r test",
                "pnpm --filter web run test",
                "bun run test",
                "make check",
                "just test",
                "rake",
                "mvn clean test",
                "./gradlew :app:testDebugUnitTest",
                "tox -e py312,lint",
                "nox -s tests",
                "composer test",
                "deno task test",
                "hatch run test",
                "npx turbo run test",
                "npx nx test web",
                "cargo xtask test",
                "docker compose run --rm app pytest",
                "timeout 60 env CI=1 npm test",
                "sh scripts/test.sh",
                "node a.test.js",
                "yarn workspace web jest",
            ],
        ),
        ("Browser", &["npm run test:e2e", "pnpm playwright test"]),
        (
            "Build",
            &[
                "make",
                "./gradlew assembleRelease",
                "make -j 8 all",
                "npm run build:prod",
                "mvn package -DskipTests",
                "gradle build -x test",
                "python -m build",
            ],
        ),
        ("Build Test", &["mvn verify", "./gradlew build", "make build test"]),
        ("Types", &["npm run type-check", "yarn tsc --noEmit"]),
        (
            "Lint",
            &["npm run lint", "npm run format:check", "npm run check", "tox -e lint", "ruff format --diff"],
        ),
        (
            "Test(RunsNothing)",
            &[
                "pytest --co -q",
                "rake -T",
                "npx jest -v",
                "cargo test --no-run",
                "cargo test -- --list",
                "npx jest --listTests",
                "make -n test",
                "mvn test -DskipTests",
                "go test -list . ./...",
                "ctest -N",
                "rspec --dry-run",
            ],
        ),
        ("Test(Watches)", &["npx jest --watchAll", "npm run test:watch", "npm test -- --watch"]),
        ("Lint(CannotFail)", &["flake8 --exit-zero"]),
        ("Rewrite Test(CannotFail)", &["npx vitest run -u", "npm test -- -u"]),
        ("Rewrite Lint", &["ruff check --fix", "npx biome check --write", "rubocop -A"]),
        (
            "Rewrite",
            &["cargo fmt", "black .", "npm run format", "./gradlew spotlessApply", "npm run test:update"],
        ),
        ("Test Rewrite", &["make test fmt"]),
        ("Unknown", &["npm run test:db:reset", "make deploy", "npm run generate-tests"]),
        (
            "",
            &[
                "pytest --help",
                "cargo test -h",
                "npm start",
                "make clean",
                "test -f a",
                "echo npm test",
                "npm install jest",
                "command -v pytest",
                "which cargo",
                "python -c pytest",
                "cat test.sh",
                "npm --version",
                "",
            ],
        ),
    ];
    for (expected, commands) in table {
        for command in *commands {
            let described =
                acts_of(command).into_iter().filter(|act| *act != Act::Harmless).map(|act| match act {
                    Act::Check(Check { kind, inconclusive: Some(inconclusive), .. }) => {
                        format!("{kind:?}({inconclusive:?})")
                    }
                    Act::Check(check) => format!("{:?}", check.kind),
                    other => format!("{other:?}"),
                });
            assert_eq!(described.collect::<Vec<_>>().join(" "), *expected, "{command}");
        }
    }
}

#[test]
fn a_wider_run_covers_a_narrower_one_and_not_the_reverse() {
    for (wide, narrow) in [
        ("pytest", "pytest tests/test_a.py"),
        ("pytest tests/test_a.py", "pytest tests/test_a.py::test_b -x"),
        ("pytest tests/unit", "pytest tests/unit -k cart"),
        ("pytest", "pytest --lf"),
        ("pytest a b", "pytest a"),
        ("pytest", "PYTEST_ADDOPTS=-kcart pytest"),
        ("cargo test", "cargo test cart"),
        ("cargo test", "cargo test --lib"),
        ("cargo test --workspace", "cargo test -p a"),
        ("cargo test --all-features", "cargo test"),
        ("cargo test", "cargo build"),
        ("cargo build", "cargo check"),
        ("go test ./...", "go test"),
        ("go test ./a/...", "go test ./a"),
        ("go test ./...", "go test ./... -run TestA"),
        ("npm test", "npm test -- cart"),
        ("npm test", "npm run test:unit"),
        ("npm test", "npx vitest run a.test.ts"),
        ("pnpm -r test", "pnpm --filter a test"),
        ("pnpm -r test", "pnpm -C a test"),
        ("npm run typecheck", "npx tsc --noEmit"),
        ("make test", "make test TEST=a"),
        ("make test", "pytest a.py"),
        ("mvn verify", "mvn test -Dtest=A"),
        ("./gradlew test", "./gradlew :app:test"),
        ("pytest", "python tests/test_a.py"),
    ] {
        assert!(last_check(wide).covers(&last_check(narrow)), "{wide} should cover {narrow}");
        assert!(!last_check(narrow).covers(&last_check(wide)), "{narrow} should not cover {wide}");
    }
}

#[test]
fn spellings_of_one_run_cover_each_other() {
    for (a, b) in [
        ("pytest -q --tb=short", "uv run python -m pytest -x -v ."),
        ("npm test", "yarn run test --silent"),
        ("npx vitest", "pnpm vitest run --reporter verbose"),
        ("cargo test -p a -p b", "cargo test -p b -p a -- --nocapture"),
        ("npx tsc -p tsconfig.json", "npx tsc --noEmit"),
    ] {
        assert!(last_check(a).covers(&last_check(b)) && last_check(b).covers(&last_check(a)), "{a} and {b}");
    }
}

#[test]
fn unrelated_runs_cover_nothing() {
    for (pass, failure) in [
        ("pytest tests/a", "pytest tests/ab"),
        ("cargo test -p a", "cargo test -p a -p b"),
        ("pnpm -F a test", "pnpm -F a -F b test"),
        ("cargo test", "cargo test -- --ignored"),
        ("cargo test", "cargo clippy"),
        ("npm test", "pytest"),
        ("pytest", "pytest --cov=app"),
        ("npm run build", "npm run typecheck"),
        ("npx jest", "npx jest --config e2e.json"),
        ("npm test", "npm run test:integration"),
        ("npm test", "npx playwright test"),
        ("npm test", "npm run build"),
        ("npm test", "npm --prefix web test"),
        ("npm run lint", "npm run format:check"),
        ("npm run lint", "npx prettier --check ."),
        ("npm run lint", "npm run check"),
        ("go test ./a", "go test ./a/b"),
    ] {
        assert!(!last_check(pass).covers(&last_check(failure)), "{pass} should not cover {failure}");
    }
}

#[test]
fn options_say_which_tests_a_run_picks() {
    let words = |list: &str| list.split_whitespace().map(str::to_owned).collect();
    for (command, names, excluded, packages, unknown) in [
        ("pytest -x -q tests/test_a.py", "", "", "", false),
        ("pytest -k cart", "cart", "", "", false),
        ("pytest --deselect tests/test_a.py::test_b", "", "tests/test_a.py::test_b", "", false),
        ("pytest --lf", "", "", "", true),
        ("pytest -m smoke", "", "", "", true),
        ("tox -e py312", "", "", "", false),
        ("node --test --test-name-pattern=adds|greets", "adds greets", "", "", false),
        ("node --test --test-skip-pattern=adds", "", "adds", "", false),
        ("npx vitest run --shard=1/2", "", "", "", true),
        ("npm run test:unit", "unit", "", "", false),
        ("pnpm --filter web test", "", "", "web", false),
        ("go test -run ^TestSum$ ./...", "TestSum", "", "", false),
        ("go test -skip TestSum ./...", "", "TestSum", "", false),
        ("cargo test -p shop cart", "cart", "", "shop", false),
        ("cargo test -- --skip cart", "", "cart", "", false),
        ("cargo test --doc", "", "", "", true),
    ] {
        let expected =
            Selection { names: words(names), excluded: words(excluded), packages: words(packages), unknown };
        assert_eq!(last_check(command).selection(), expected, "{command}");
    }
    let pytest = |options: [&str; 2]| match acts(&["pytest", options[0], options[1]].map(str::to_owned)).pop()
    {
        Some(Act::Check(check)) => check.selection(),
        other => panic!("{other:?}"),
    };
    let either = Selection { names: words("cart tax"), excluded: words("slow"), ..Selection::default() };
    assert_eq!(pytest(["-k", "cart or tax and not slow"]), either);
    assert_eq!(pytest(["-m", "not slow"]), Selection::default());
}

#[test]
fn a_run_of_no_tests_is_seen() {
    for output in [
        "No tests found, exiting with code 0",
        "Test Suites: 1 passed, 1 total\nTests:       4 skipped, 4 total",
        " Test Files  1 skipped (1)\n      Tests  3 skipped (3)",
        "  0 passing (1ms)\n  2 pending",
        "ℹ tests 2\nℹ pass 0\nℹ fail 0\nℹ skipped 2",
        "TAP version 13\nok 1 - a # SKIP\n# tests 1\n# pass 0",
        " 0 pass\n 2 skip\n 0 fail\nRan 2 tests across 1 files.",
        "\u{1b}[33m===== 12 deselected in 0.01s =====\u{1b}[0m\r\n",
        "Ran 0 tests in 0.000s\n\nOK",
        "Ran 2 tests in 0.000s\n\nOK (skipped=2)",
        "running 2 tests\ntest result: ok. 0 passed; 0 failed; 2 ignored; 0 measured; 0 filtered out; finished in 0.00s",
        "?   \tshop\t[no test files]",
        "=== RUN   TestA\n--- SKIP: TestA (0.00s)\nPASS\nok  \tshop\t0.002s",
        "[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 3",
        "> Task :compileTestJava\n> Task :test NO-SOURCE",
        "Skipped! - Failed:     0, Passed:     0, Skipped:     2, Total:     2, Duration: 1 ms - A.dll (net8.0)",
        "2 examples, 0 failures, 2 pending",
        "0 runs, 0 assertions, 0 failures, 0 errors, 0 skips",
        "Tests: 2, Assertions: 0, Skipped: 2.",
        "3 tests, 0 failures, 3 excluded",
        "No tests were found!!!",
        "make: 'test' is up to date.",
        "Executed 0 tests, with 0 failures (0 unexpected) in 0.000 (0.001) seconds",
        "Tests: 0 total",
    ] {
        assert!(read_output(output).ran_no_tests(), "{output}");
    }
}

#[test]
fn a_passing_run_is_not_mistaken_for_an_empty_or_failed_one() {
    for output in [
        "✓ says no tests found\n✓ reports 3 failed logins\nTests: 2 passed, 2 total",
        "10 passed, 2 skipped, 1 warning in 62.10s (0:01:02)",
        "  10 passing (2s)\n  1 pending",
        "Ran 3 tests in 0.001s\n\nOK (skipped=2)",
        "test result: ok. 20 passed; 0 failed; 0 ignored\nrunning 0 tests",
        "?   \tshop/cmd\t[no test files]\nok  \tshop\t(cached)",
        "--- SKIP: TestA (0.00s)\n--- PASS: TestB (0.00s)\nok  \tshop\t0.002s",
        "> Task :api:test NO-SOURCE\n> Task :app:test",
        "100% tests passed, 0 tests failed out of 3",
        "OK (3 tests, 5 assertions)",
        "make[1]: Nothing to be done for 'all'.\nfail to connect, retrying\n2 passed",
        "ok | 3 passed | 0 failed (4ms)",
        "Tests run: 4, Failures: 0, Errors: 0, Skipped: 1",
        "# pass 2\n# fail 0\n# skipped 1",
    ] {
        let signs = read_output(output);
        assert!(signs.tests_ran && !signs.tests_failed && !signs.errors, "{output}: {signs:?}");
    }
}

#[test]
fn a_failure_is_seen_without_its_status() {
    for output in [
        "Tests  1 failed | 3 passed (4)",
        "FAILED tests/test_a.py::test_b - assert 1 == 2",
        "FAILED (errors=1)",
        "  1 failing",
        "--- FAIL: TestA (0.00s)",
        "[ERROR] Tests run: 4, Failures: 0, Errors: 1, Skipped: 0",
        "3 passed, 1 error in 0.2s",
        "67% tests passed, 1 tests failed out of 3",
        "ℹ fail 2",
    ] {
        assert!(read_output(output).tests_failed, "{output}");
    }
}
