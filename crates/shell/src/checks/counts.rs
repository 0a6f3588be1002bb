//! Test runners' summary lines.

use crate::arg::among;

/// The numbers of a summary line such as `3 passed, 1 skipped` or `Tests run: 4, Failures: 0`.
#[derive(Default)]
pub struct Counts {
    pub passed: Option<u64>,
    pub total: Option<u64>,
    pub failed: u64,
    pub errors: u64,
    pub skipped: u64,
    /// It counts files or suites, which pass even when every test in them is skipped.
    pub of_files: bool,
}

const PASSED: &str = "passed passing pass succeeded";
/// Node counts a test that timed out, or never finished, as cancelled.
const FAILED: &str = "failed failing fail failures failure cancelled";
const SKIPPED: &str = "skipped skip skips pending ignored excluded todo deselected incomplete";
const TOTAL: &str = "tests test examples example specs spec runs run total ran executed doctests";
const FILLER: &str = "ok result in of out with and s ms m seconds second finished filtered measured errors error \
    warnings warning assertions assertion duration time elapsed info summary files file suites suite across \
    unexpected xfailed xpassed flaky completed steps slow canceled rerun subtests risky deprecations";

impl Counts {
    /// A line with any word that summaries do not use is a test's name or its log, and is not read.
    pub fn of(line: &str) -> Option<Self> {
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

    pub fn executed(&self) -> Option<u64> {
        match (self.passed, self.total) {
            (Some(passed), _) => Some(passed + self.failed),
            (None, Some(total)) => Some(total.saturating_sub(self.skipped)),
            (None, None) => (self.skipped + self.failed > 0).then_some(self.failed),
        }
    }
}
