//! Which checks may run unasked, and which options make a tool a rewriter.

use tiller_shell::{Analysis, Effect, ShellDialect, analyze};

fn others(lines: &[&'static str], expected: fn(Analysis) -> bool) -> Vec<&'static str> {
    lines.iter().copied().filter(|line| !expected(analyze(line, ShellDialect::Bash, &[]))).collect()
}

#[test]
fn tests_linters_and_ordinary_builds_only_check() {
    let lines = [
        "cd web && CI=1 npm test 2>&1 | tail -20",
        "npx vitest run src/install.test.ts",
        "PYTHONPATH=. uv run pytest -k update --tb=short",
        "cargo test --package a -- --nocapture",
        "cargo build && cargo clippy",
        "npm run build",
        "npx tsc --noEmit",
        "npx eslint . --fix-dry-run",
        "go test ./... && go vet ./...",
        "./mvnw -q verify",
        "ctest --output-on-failure",
        "node a.test.js",
        "./run_tests.sh",
    ];
    assert_eq!(others(&lines, |analysis| analysis.only_checks()), [""; 0]);
}

#[test]
fn a_check_that_installs_publishes_or_writes_where_it_is_told_does_more() {
    let lines = [
        "mvn clean install",
        "mvn test deploy",
        "cmake --build build --target install",
        "zig build install",
        "stack build --copy-bins",
        "mypy --install-types",
        "uvx ruff check",
        "npx -y eslint@latest .",
        "sudo make test",
        "npm run build-and-push",
        "terraform test",
        "gcc -o main.c a.c",
        "go build",
        "npx tsc",
        "npx vite build --outDir src",
        "npx eslint -o a.js .",
        "npx jest --outputFile=package.json",
        "pytest --basetemp=src",
        "UPDATE_EXPECT=1 cargo test",
        "export INSTA_UPDATE=always; cargo test",
        "npx cross-env UPDATE_SNAPSHOTS=1 jest",
        "npm test -- -u",
        "npm run lint:fix",
        "npx biome migrate",
        "python port_tests.py",
        "npm run remove-tests",
        "pytest > a.txt",
    ];
    assert_eq!(others(&lines, |analysis| !analysis.only_checks()), [""; 0]);
}

#[test]
fn a_runner_told_to_rewrite_is_a_change() {
    let lines = [
        "npx prettier -lw .",
        "npx eslint --init",
        "ruff check --add-noqa",
        "bundle exec rubocop -aD",
        "rubocop --auto-gen-config",
        "clang-tidy -fix a.cc",
        "cargo clippy --fix",
        "flutter test --update-goldens",
        "pytest --force-regen",
        "pytest --inline-snapshot=fix",
        "dune build --auto-promote",
        "vendor/bin/psalm --alter",
        "dart format -o write .",
    ];
    assert_eq!(others(&lines, |analysis| analysis.effect == Effect::Change), [""; 0]);
}
