//! Whether an output holds a runner's whole closing summary of success. It replaces an exit status
//! that a pipe hid, so part of a summary must never count.

use super::counts::Counts;
use super::output::{plain_lines, read_output};
use crate::arg::among;

/// What is left of an output after the programs that it was piped through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shown {
    All,
    /// Its last lines.
    End,
    /// The lines that hold one of these texts. `^` ties one to the start, and `(?i)` ignores case.
    Matching(Vec<String>),
    /// Its last lines, less those that hold one of these texts.
    Without(Vec<String>),
    /// Whole lines, but there is no telling which.
    SomeLines,
    /// Its lines may have been rewritten.
    Altered,
}

impl Shown {
    /// What is left after one more program.
    pub fn through(self, argv: &[String]) -> Self {
        let Some((program, words)) = argv.split_first() else { return self };
        let is_short = |word: &&String| word.starts_with('-') && !word.starts_with("--");
        let has =
            |letters: &str| words.iter().filter(is_short).any(|word| word.contains(|c| letters.contains(c)));
        let next = match &program[..] {
            "cat" | "tee" | "less" | "more" => Self::All,
            "cut" if words.first().is_some_and(|word| word.starts_with("-c")) => Self::All,
            "tail" => Self::End,
            "grep" | "egrep" | "rg" if has("oclqr") => Self::Altered,
            "grep" | "egrep" | "rg" if has("mwxf") => Self::SomeLines,
            "grep" | "egrep" | "rg" if has("v") => {
                let texts = patterns(words, has("i"), has("EP") || program != "grep");
                let is_plain = |text: &String| {
                    text == "^$"
                        || !text.trim_start_matches(ANY_CASE).contains(['.', '*', '[', '\\', '$', '+', '('])
                };
                if texts.iter().all(is_plain) { Self::Without(texts) } else { Self::SomeLines }
            }
            "grep" | "egrep" | "rg" => {
                Self::Matching(patterns(words, has("i"), has("EP") || program != "grep"))
            }
            "head" | "sort" | "uniq" => Self::SomeLines,
            "sed" if words.first().is_some_and(|word| word == "-n") => Self::SomeLines,
            _ => Self::Altered,
        };
        match (self, next) {
            (Self::Altered, _) | (_, Self::Altered) => Self::Altered,
            (shown, Self::All) | (Self::All, shown) => shown,
            (Self::End, Self::End) => Self::End,
            // `tail` loses no failure here: runners report one in their last lines.
            (Self::End, Self::Matching(texts)) | (Self::Matching(texts), Self::End) => Self::Matching(texts),
            (Self::End, Self::Without(texts)) | (Self::Without(texts), Self::End) => Self::Without(texts),
            _ => Self::SomeLines,
        }
    }

    /// Whether this line would be there, had the runner printed it near its end.
    fn would_show(&self, line: &str) -> bool {
        let matches = |text: &String| {
            let (line, text) = match text.strip_prefix(ANY_CASE) {
                Some(text) => (line.to_lowercase(), text.to_lowercase()),
                None => (line.to_owned(), text.clone()),
            };
            text.strip_prefix('^').map_or_else(|| line.contains(&text), |start| line.starts_with(start))
        };
        match self {
            Self::All | Self::End => true,
            Self::Matching(texts) => texts.iter().any(matches),
            Self::Without(texts) => !texts.iter().any(matches),
            Self::SomeLines | Self::Altered => false,
        }
    }
}

const ANY_CASE: &str = "(?i)";

/// The alternatives of grep's patterns. One that is more than plain text simply matches nothing.
fn patterns(words: &[String], any_case: bool, extended: bool) -> Vec<String> {
    let mut texts = Vec::new();
    for pattern in words.iter().filter(|word| !word.starts_with('-') && word.parse::<u32>().is_err()) {
        let grouped = pattern.strip_prefix("^(").filter(|_| extended).and_then(|rest| rest.strip_suffix(')'));
        let anchor = if grouped.is_some() { "^" } else { "" };
        let alternatives = grouped.unwrap_or(pattern).split(if extended { "|" } else { "\\|" });
        let case = if any_case { ANY_CASE } else { "" };
        let bare = |text: &str| text.trim_matches(['(', ')']).to_owned();
        texts.extend(
            alternatives
                .map(bare)
                .filter(|text| !text.is_empty())
                .map(|text| format!("{case}{anchor}{text}")),
        );
    }
    texts
}

/// How many whole summaries of success the output has from one runner: Go and Cargo give one for each package
/// or test program. None, if it shows any failure.
pub fn passing_summaries(output: &str, shown: &Shown) -> usize {
    let signs = read_output(output);
    if signs.tests_failed || signs.errors || *shown == Shown::Altered {
        return 0;
    }
    let lines: Vec<String> = plain_lines(output).map(|line| line.to_ascii_lowercase()).collect();
    let count = |fits: &dyn Fn(&str) -> bool| lines.iter().filter(|line| fits(line)).count();
    let passes = |line: &str| Counts::of(line).is_some_and(|counts| counts.passed > Some(0));
    let passing = |start: &str| count(&|line| line.starts_with(start) && passes(line));
    let node = |label: &str| {
        count(&|line| line.strip_prefix(['#', 'ℹ']).is_some_and(|rest| rest.trim_start().starts_with(label)))
    };
    let ends = shown.would_show("");

    if count(&|line| line.starts_with("test result: ")) > 0 {
        // There is one summary for each test program, and none for one that crashed.
        let whole = count(&|line| line.starts_with("test result: ok") && line.contains("filtered out"));
        let failing = [
            "test result: FAILED. 1 passed; 1 failed;",
            "error: test failed, to rerun pass",
            "error: 1 target failed:",
        ];
        if failing.iter().all(|line| shown.would_show(line)) { whole } else { 0 }
    } else if let packages @ 1.. = count(&|line| line.starts_with("ok  ") || line.starts_with("ok \t")) {
        // Go has a line for each package, and ends with a bare FAIL.
        if shown.would_show("FAIL") { packages } else { 0 }
    } else if node("pass ") + node("duration_ms ") > 0 {
        let tape = count(&|line| line == "# ok");
        node("pass ").min(node("fail 0").min(node("cancelled 0")).max(tape))
    } else if passing("tests:") + passing("test suites:") > 0 {
        passing("tests:").min(passing("test suites:"))
    } else if passing("tests ") + passing("test files") > 0 {
        // Vitest counts errors outside any test on a line that follows.
        if shown.would_show("Errors  1 error") { passing("tests ").min(passing("test files")) } else { 0 }
    } else if count(&|line| line.starts_with("ran ") && Counts::of(line).is_some()) > 0
        && !signs.ran_no_tests()
    {
        count(&|line| line == "ok" || line.starts_with("ok ("))
    } else if count(&is_pytest_summary) > 0 {
        count(&|line| is_pytest_summary(line) && passes(line))
    } else if count(&|line| line.contains(" passing") && passes(line)) > 0 {
        usize::from(shown.would_show("1 failing"))
    } else {
        let counted = |line: &String| Counts::of(line).and_then(|counts| counts.executed()) > Some(0);
        let last_lines = lines.iter().rev().filter(|line| !line.is_empty()).take(LAST_LINES);
        usize::from(ends && last_lines.into_iter().any(counted))
    }
}

/// For a runner with no case above, a count of tests must be among this many last lines.
const LAST_LINES: usize = 4;

/// `=== 3 passed, 1 skipped in 0.12s ===`, from its first count to its time.
fn is_pytest_summary(line: &str) -> bool {
    let words: Vec<&str> = line.trim_matches(['=', ' ']).split(' ').collect();
    let is_timed =
        words.windows(2).any(|pair| pair[0] == "in" && pair[1].starts_with(|c: char| c.is_ascii_digit()));
    matches!(words[..], [count, label, ..] if count.parse::<u32>().is_ok() && among("passed passed,", label))
        && is_timed
}
