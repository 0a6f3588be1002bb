//! What a run's output says, where its exit status says too little.

use super::counts::Counts;
use crate::arg::among;

/// Summary lines are short, and reading no further keeps the cost of a line bounded.
const LINE_BYTES: usize = 240;
/// How much is read at each end of a long output. Runners sum up at the end.
const END_BYTES: usize = 128 * 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signs {
    /// At least one test ran.
    pub tests_ran: bool,
    /// Some part had no tests, or skipped them. It means "none at all" only without `tests_ran`.
    pub tests_absent: bool,
    pub tests_skipped: bool,
    pub tests_failed: bool,
    /// The last summary counts failures, so they are not from a test's own log or a retry.
    pub ends_failing: bool,
    /// Node passed files and no test in them, as it does when a name filter matches nothing.
    pub only_files_passed: bool,
    /// A compiler, build tool or linter reported errors.
    pub errors: bool,
    /// There is no script or target of that name, or no project in that folder.
    pub no_such_script: bool,
    /// The runner is not installed.
    pub no_such_runner: bool,
}

impl Signs {
    pub fn ran_no_tests(self) -> bool {
        self.tests_absent && !self.tests_ran && !self.tests_failed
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
    "nothing to be done for 'test'",
    "nothing to be done for 'check'",
    "'test' is up to date",
    "'check' is up to date",
];

const TESTS_FAILED: &[&str] = &[
    "^--- fail:",
    "^test result: failed",
    "^failures!",
    "^error: test failed",
    "^error: doctest failed",
    " target failed:",
    " targets failed:",
    "^✖ failing tests:",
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
    "code style issues found",
    "^would reformat",
    "^diff in ",
    ": error cs",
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
    "could not read package.json",
    "err_pnpm_no_importer_manifest",
    "err_pnpm_no_pkg_manifest",
    "could not find 'cargo.toml'",
    "go.mod file not found",
    "does not contain main module",
    "no pom in this directory",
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
    // Go says "ok" of a package whose tests were all skipped, or after warning that none matched.
    let (mut go_ok, mut go_passed, mut go_skipped, mut go_warned) = (false, false, false, false);
    let mut files_passed = 0;
    for raw in plain_lines(output) {
        // Older makes quote as `test'.
        let line = &raw.to_ascii_lowercase().replace('`', "'")[..];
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
        // Ordinary log lines start with these too, so they count only in capitals.
        let opens_with_fail =
            says(&["^fail ", "^fail\t", "^failed ("]) || (line.starts_with("failed ") && line.contains("::"));
        signs.tests_failed |=
            says(TESTS_FAILED) || (opens_with_fail && raw.contains("FAIL")) || raw == "FAIL";
        signs.tests_ran |= line.ends_with(" ... ok");
        signs.errors |= says(ERRORS) || reports_errors(line) || is_diagnostic(line);
        signs.no_such_script |=
            says(NO_SCRIPT) || (line.contains("no rule to make") && !line.contains("needed by"));
        signs.no_such_script |= line.contains(" cd: ") && line.ends_with("no such file or directory");
        signs.no_such_runner |= says(NO_RUNNER);
        go_warned |= line == "testing: warning: no tests to run";
        let ok = line.starts_with("ok ") && !std::mem::take(&mut go_warned) && !absent;
        go_ok |= ok
            && (line.contains('\t')
                || line.starts_with("ok  ")
                || line.ends_with('s')
                || line.ends_with("(cached)"))
            && !line.contains('|');
        let name = line
            .strip_prefix("✔ ")
            .or_else(|| line.strip_prefix("ok ")?.split_once(" - ").map(|(_, name)| name));
        let extension = name.and_then(|name| name.split(" (").next()?.rsplit_once('.'));
        files_passed += u64::from(
            extension.is_some_and(|(stem, end)| !stem.contains(' ') && among("js mjs cjs ts mts", end)),
        );
        go_passed |= line.starts_with("--- pass:");
        go_skipped |= line.starts_with("--- skip:");
        // TAP's line for a test, and the last lines of Dart and CTest.
        let tap = ok && line[3..].starts_with(|c: char| c.is_ascii_digit()) && !line.contains('#');
        signs.tests_ran |= tap || line.ends_with("all tests passed!") || line.contains("% tests passed");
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
            if of_tests {
                signs.ends_failing = counts.failed > 0;
            }
            signs.errors |= counts.errors > 0;
            signs.tests_skipped |= counts.skipped > 0;
            signs.only_files_passed |= files_passed > 0 && counts.passed == Some(files_passed);
            if line.starts_with("ran ") {
                // Bun's total includes skipped tests, and follows counts that are exact.
                unittest_total += if line.contains("across") { 0 } else { counts.total.unwrap_or(0) };
                signs.tests_absent |= counts.total == Some(0);
            } else if line.starts_with("ok (skipped") {
                unittest_total = unittest_total.saturating_sub(counts.skipped);
                signs.tests_absent = true;
            } else if let Some(executed) = counts.executed() {
                signs.tests_ran |= executed > 0 && !counts.of_files;
                signs.tests_absent |= executed == 0;
            }
        }
    }
    signs.tests_ran |= unittest_total > 0 || go_passed || (go_ok && !go_skipped);
    signs.tests_absent |= go_skipped;
    signs.tests_skipped |= go_skipped;
    signs
}

/// The whole lines near the start and near the end.
fn ends(output: &str) -> [&str; 2] {
    if output.len() <= 2 * END_BYTES {
        return [output, ""];
    }
    let (bytes, tail) = (output.as_bytes(), output.len() - END_BYTES);
    let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let head_end = bytes[..END_BYTES].iter().rposition(is_break).unwrap_or(0);
    let tail_start = bytes[tail..].iter().position(is_break).map_or(output.len(), |at| tail + at);
    [&output[..head_end], &output[tail_start..]]
}

/// The start of each line near either end of the output, trimmed and without colour codes.
pub(super) fn plain_lines(output: &str) -> impl Iterator<Item = String> {
    ends(output).into_iter().flat_map(|end| end.split(['\n', '\r'])).map(|raw| {
        let mut line = String::new();
        let mut in_escape = false;
        for c in raw.chars() {
            match c {
                '\u{1b}' => in_escape = true,
                _ if in_escape => in_escape = !c.is_ascii_alphabetic(),
                _ if line.len() >= LINE_BYTES => break,
                _ => line.push(c),
            }
        }
        line.trim().to_owned()
    })
}

/// `src/a.go:9:2: undefined: x`, or ESLint's `9:2  error  ...`.
fn is_diagnostic(line: &str) -> bool {
    let Some((location, message)) = line.split_once(' ') else { return false };
    let mut parts = location.trim_end_matches(':').rsplit(':');
    let positioned = parts.by_ref().take(2).filter(|part| part.parse::<u32>().is_ok()).count() == 2;
    let message = message.trim_start();
    match parts.next() {
        _ if !positioned => false,
        Some(file) => {
            file.contains('.')
                && location.ends_with(':')
                && !["warn", "note", "info"].iter().any(|mild| message.starts_with(mild))
        }
        None => message.starts_with("error "),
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
