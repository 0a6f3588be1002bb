//! What a run's output says, where its exit status says too little.

use serde::{Deserialize, Serialize};

use super::among;

/// Summary lines are short, and reading no further keeps the cost of a line bounded.
const LINE_BYTES: usize = 240;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Signs {
    /// At least one test ran.
    pub tests_ran: bool,
    /// Some part had no tests, or skipped them. It means "none at all" only without `tests_ran`.
    pub tests_absent: bool,
    pub tests_failed: bool,
    /// A compiler, build tool or linter reported errors.
    pub errors: bool,
    /// The project has no script or target of that name.
    pub no_such_script: bool,
    /// The runner is not installed.
    pub no_such_runner: bool,
}

impl Signs {
    pub fn ran_no_tests(self) -> bool {
        self.tests_absent && !self.tests_ran && !self.tests_failed
    }

    /// The signs of two parts of one output.
    pub fn and(self, other: Self) -> Self {
        Self {
            tests_ran: self.tests_ran || other.tests_ran,
            tests_absent: self.tests_absent || other.tests_absent,
            tests_failed: self.tests_failed || other.tests_failed,
            errors: self.errors || other.errors,
            no_such_script: self.no_such_script || other.no_such_script,
            no_such_runner: self.no_such_runner || other.no_such_runner,
        }
    }
}

/// Each list is matched against a line in lower case. `^` ties a phrase to the line's start.
const NO_TESTS: &[&str] = &[
    "no tests ran",
    "no tests found",
    "no tests were found",
    "no tests to run",
    "no tests executed",
    "no tests were executed",
    "no tests collected",
    "no tests defined",
    "no tests yet",
    "no tests configured",
    "no tests match",
    "no test matches",
    "no test files",
    "no test specified",
    "no test suite",
    "no test is available",
    "no test modules found",
    "no test targets were found",
    "no matching test",
    "no specs found",
    "no spec files",
    "no examples found",
    "no projects matched",
    "no tasks were executed",
    "tests are skipped",
    "all tests skipped",
    "did not match any test files",
    "^collected 0 items",
    "^running 0 tests",
    "^1..0",
    "^result: notests",
    "nothing to be done for",
];

const TESTS_FAILED: &[&str] = &[
    "^--- fail:",
    "^fail\t",
    "^fail ",
    "^test result: failed",
    "^failed (",
    "^failures!",
    "^error: test failed",
    "^** test failed **",
    "^the following tests failed",
    "some tests failed.",
    "there were failing tests",
    "^npm err! test failed",
];

const ERRORS: &[&str] = &[
    "^error: could not compile",
    "^error[e",
    ": error ts",
    " - error ts",
    "^error ts",
    "build failure",
    "^build failed",
    "^failed to compile",
    "^error during build",
    "[build failed]",
    "^make: *** [",
    "^ninja: build stopped",
    "^npm error lifecycle script",
    "elifecycle",
    "error during collection",
    "errors during collection",
];

const NO_SCRIPT: &[&str] = &[
    "missing script:",
    "err_pnpm_no_script",
    "^error command \"",
    "couldn't find a script named",
    "^error: script not found",
    "does not contain recipe",
    "don't know how to build task",
    "no targets specified and no makefile",
];

const NO_RUNNER: &[&str] = &[
    ": no module named pytest",
    ": no module named mypy",
    ": no module named ruff",
    "^error: no such command:",
    "^error: failed to spawn:",
    "is not recognized as",
    "could not determine executable to run",
];

pub fn read_output(output: &str) -> Signs {
    let mut signs = Signs::default();
    // unittest gives its total and its skips on separate lines.
    let mut unittest_total = 0;
    // Go says "ok" of a package whose tests were all skipped.
let (mut go_ok, mut go_passed, mut go_skipped) = (false, false, false);
let mut line = String::new();
    for raw in output.split(['\n', '\r']) {
        plain(raw, &mut line);
        let line = line.trim();
        if line.len() < 4 {
            continue;
        }
        let says = |phrases: &[&str]| {
            phrases.iter().any(|phrase| match phrase.strip_prefix('^') {
                Some(start) => line.starts_with(start),
                None => line.contains(phrase),
            })
        };
        let absent = says(NO_TESTS);
        signs.tests_absent |= absent;
        signs.tests_failed |= says(TESTS_FAILED) || (line.starts_with("failed ") && line.contains("::"));
        signs.errors |= says(ERRORS) || reports_errors(line);
        signs.no_such_script |=
            says(NO_SCRIPT) || (line.contains("no rule to make") && !line.contains("needed by"));
        signs.no_such_runner |= says(NO_RUNNER);
        let ok = !absent && line.starts_with("ok ");
go_ok |= ok && (line.contains('\t') || line.starts_with("ok  ") || line.ends_with('s') || line.ends_with("(cached)")) && !line.contains('|');
go_passed |= line.starts_with("--- pass:");
go_skipped |= line.starts_with("--- skip:");
// TAP's line for a test, and Dart's last.
let tap = ok && line[3..].starts_with(|c: char| c.is_ascii_digit()) && !line.contains('#');
signs.tests_ran |= tap || line.ends_with("all tests passed!");
        if let Some(task) = line.strip_prefix("> task ") {
            let (name, state) = task.split_once(' ').unwrap_or((task, ""));
            if name.ends_with("test") && !name.contains("compile") {
                signs.tests_absent |= among("no-source skipped", state);
                signs.tests_ran |= !among("no-source skipped", state);
            }
        } else if let Some(counts) = Counts::of(line) {
            // Beside a count of tests, "errors" are tests that crashed.
let of_tests = counts.passed.or(counts.total).is_some();
signs.tests_failed |= counts.failed > 0 || (of_tests && counts.errors > 0);
            if line.starts_with("ran ") {
                // Bun's total includes skipped tests, and follows counts that are exact.
                unittest_total += if line.contains("across") { 0 } else { counts.total.unwrap_or(0) };
                signs.tests_absent |= counts.total == Some(0);
            } else if line.starts_with("ok (skipped") {
                unittest_total = unittest_total.saturating_sub(counts.skipped);
                signs.tests_absent = true;
            } else if let Some(executed) = counts.executed().filter(|_| !counts.of_files) {
                signs.tests_ran |= executed > 0;
                signs.tests_absent |= executed == 0;
            }
        }
    }
    signs.tests_ran |= unittest_total > 0 || go_passed || (go_ok && !go_skipped);
signs.tests_absent |= go_skipped;
    signs
}

/// The start of a line, in lower case and without colour codes.
fn plain(raw: &str, line: &mut String) {
    line.clear();
    let mut in_escape = false;
    for c in raw.chars() {
        match c {
            '\u{1b}' => in_escape = true,
            _ if in_escape => in_escape = !c.is_ascii_alphabetic(),
            _ if line.len() >= LINE_BYTES => break,
            _ => line.push(c.to_ascii_lowercase()),
        }
    }
}

/// "Found 3 errors", or ESLint's "✖ 3 problems (2 errors, 1 warning)".
fn reports_errors(line: &str) -> bool {
    let count = line.strip_prefix("found ").or_else(|| Some(line.strip_prefix('✖')?.split_once('(')?.1));
    count.and_then(|rest| rest.split_once(' ')).is_some_and(|(number, rest)| {
        rest.starts_with("error")
            && !rest.contains("0 remaining")
            && number.parse::<u32>().is_ok_and(|n| n > 0)
    })
}

/// The numbers of a summary line such as `3 passed, 1 skipped` or `Tests run: 4, Failures: 0`.
#[derive(Default)]
struct Counts {
    passed: Option<u64>,
    total: Option<u64>,
    failed: u64,
errors: u64,
    skipped: u64,
    /// It counts files or suites, which pass even when every test in them is skipped.
    of_files: bool,
}

const PASSED: &str = "passed passing pass succeeded";
const FAILED: &str = "failed failing fail failures failure";
const SKIPPED: &str = "skipped skip skips pending ignored excluded todo deselected incomplete";
const TOTAL: &str = "tests test examples example specs spec runs run total ran executed doctests";
const FILLER: &str = "ok result in of out with and s ms m seconds second finished filtered measured errors error \
    warnings warning assertions assertion duration time elapsed info summary files file suites suite across \
    unexpected xfailed xpassed flaky completed steps slow canceled cancelled rerun subtests risky deprecations";

impl Counts {
    /// A line with any word that summaries do not use is a test's name or its log, and is not read.
    fn of(line: &str) -> Option<Self> {
        let known =
            |word: &str| [PASSED, FAILED, SKIPPED, TOTAL, FILLER].iter().any(|list| among(list, word));
        // .NET ends with the assembly's name.
        let line = line.split(", duration:").next()?;
        let words =
            line.split(|c: char| !c.is_ascii_alphanumeric() && c != '%').filter(|word| !word.is_empty());
        if !line.contains(|c: char| c.is_ascii_digit())
            || !words.clone().all(|word| word.starts_with(|c: char| c.is_ascii_digit()) || known(word))
        {
            return None;
        }
        let of_files = ["test files", "test suites", "suites"].iter().any(|start| line.starts_with(start));
        let mut counts = Self { of_files, ..Self::default() };
        for clause in line.split([',', ';', '|', '(', '[']) {
            let words: Vec<&str> =
                clause.split([' ', '\t', ':', '=', ')']).filter(|word| !word.is_empty()).collect();
            for (at, word) in words.iter().enumerate() {
                let Ok(number) = word.trim_end_matches('.').parse::<u32>() else { continue };
                let label = |at: Option<usize>| {
                    at.and_then(|at| words.get(at)).map(|word| word.trim_end_matches('.'))
                };
                // "2 tests failed", then "3 passed", then "passed: 3".
                let outcome = label(Some(at + 2)).filter(|word| {
                    label(Some(at + 1)).is_some_and(|next| next.starts_with("test"))
                        && [PASSED, FAILED, SKIPPED].iter().any(|list| among(list, word))
                });
                if let Some(label) = outcome.or(label(Some(at + 1))).or(label(at.checked_sub(1))) {
                    counts.add(label, number.into());
                }
            }
        }
        // Node's runner prints `tests 3`, skipped ones included, and `pass 0` on a line of its own.
        let bare_total =
            counts.passed.is_none() && (line.starts_with("# tests") || line.starts_with("ℹ tests"));
        (!bare_total || counts.total == Some(0)).then_some(counts)
    }

    fn add(&mut self, label: &str, number: u64) {
        if among(PASSED, label) {
            *self.passed.get_or_insert(0) += number;
        } else if among(FAILED, label) {
            self.failed += number;
        } else if among("error errors", label) {
self.errors += number;
} else if among(SKIPPED, label) {
            self.skipped += number;
        } else if among(TOTAL, label) {
            *self.total.get_or_insert(0) += number;
        }
    }

    fn executed(&self) -> Option<u64> {
        match (self.passed, self.total) {
            (Some(passed), _) => Some(passed + self.failed),
            (None, Some(total)) => Some(total.saturating_sub(self.skipped)),
            (None, None) => (self.skipped + self.failed > 0).then_some(self.failed),
        }
    }
}

/// The command that npm, pnpm, Yarn or Bun says a script stands for, if it ran exactly one script.
pub fn echoed_script(output: &str) -> Option<&str> {
    let mut echoes =
        output.lines().filter_map(|line| line.strip_prefix("> ").or_else(|| line.strip_prefix("$ ")));
    // npm and pnpm first name the package: `> app@1.0.0 test`.
    let names_package = |line: &str| line.split(' ').next().is_some_and(|word| word.contains('@'));
    let first = echoes.next()?;
    let command = if names_package(first) {
        echoes.next()?
    } else {
        output.contains(&format!("$ {first}")).then_some(first)?
    };
    (!echoes.any(names_package)).then_some(command.trim())
}
