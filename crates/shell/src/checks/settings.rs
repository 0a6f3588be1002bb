//! Variables through which runners are told what to do.

use super::{Act, Inconclusive};
use crate::arg::among;
use crate::names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    /// `SKIP_SLOW=1`, `TEST=a_test.rb`.
    Narrows,
    /// `RUN_INTEGRATION=1`.
    Widens,
    /// `UPDATE_SNAPSHOTS=1`: the tests rewrite what they expect.
    Rewrites,
}

/// What an assignment does to a run, as far as its name tells.
pub(super) fn setting(word: &str) -> Option<Setting> {
    const NARROWING: &str = "TEST TESTS SPEC TESTOPTS PYTEST_ADDOPTS TOXENV GOFLAGS";
    let (name, value) = word.split_once('=')?;
    let has = |words| names::has(name, words);
    if name.contains(|c: char| !c.is_ascii_uppercase() && !c.is_ascii_digit() && c != '_') {
        None
    } else if among(NARROWING, name) || has("skip only filter grep exclude") {
        Some(Setting::Narrows)
    } else if has("no notifier") || among("0 no false", value) {
        None
    } else if has("update bless regen regenerate") || value == "overwrite" {
        Some(Setting::Rewrites)
    } else {
        has("run integration e2e slow").then_some(Setting::Widens)
    }
}

/// Adjusts what a command does by those of `words` that are such assignments.
pub fn apply_settings<'a>(acts: &mut Vec<Act>, words: impl Iterator<Item = &'a str>) {
    let mut rewrites = false;
    for (word, setting) in words.filter_map(|word| Some((word, setting(word)?))) {
        for act in acts.iter_mut() {
            let Act::Check(check) = act else { continue };
            match setting {
                Setting::Narrows => check.scope.filters.push(word.to_owned()),
                Setting::Widens => check.scope.extras.push(word.to_owned()),
                Setting::Rewrites if check.kind.runs_tests() => {
                    (rewrites, check.inconclusive) =
                        (true, check.inconclusive.or(Some(Inconclusive::CannotFail)));
                }
                Setting::Rewrites => {}
            }
        }
    }
    if rewrites {
        acts.insert(0, Act::Rewrite);
    }
}
