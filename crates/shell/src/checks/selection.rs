//! What a run's options say about the tests it picks.

use super::{Check, Ecosystem, Via};
use crate::arg::among;

/// The options of a run, by what they do to the choice of tests. An option that is none of these is taken
/// to leave the choice alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Only tests with one of these words in their name or path run.
    pub names: Vec<String>,
    /// Tests with one of these paths or words do not.
    pub excluded: Vec<String>,
    /// Only these packages of a workspace.
    pub packages: Vec<String>,
    /// It picks by something that the command does not show, such as the last run's failures.
    pub unknown: bool,
}

const BY_NAME: &str = "-k -t -g -f -e -n -m -R -E -run --grep --match --example --testNamePattern --test-name-pattern \
    --testPathPattern --testPathPatterns --include --spec --test --tests --pattern --filter -Dtest TEST TESTS SPEC";
const EXCLUDES: &str = "--deselect --ignore --ignore-glob --skip -skip --exclude --test-skip-pattern \
    --testPathIgnorePatterns --grep-invert";
const UNKNOWN: &str = "--lf --last-failed --sw --stepwise --shard --onlyFailures --test-only --doc --ignored --bench \
    -bench -fuzz --invert PYTEST_ADDOPTS TESTOPTS ARGS";
const BY_PACKAGE: &str = "-p --package --filter --workspace -w --scope";

impl Check {
    pub fn selection(&self) -> Selection {
        let mut selection = Selection::default();
        let has_packages = self.via == Via::Script || self.ecosystem == Ecosystem::Rust;
        for filter in &self.scope.filters {
            let Some((option, value)) = filter.split_once('=') else {
                // The `unit` of `test:unit`.
                selection.names.extend((self.via == Via::Script).then(|| filter.clone()));
                continue;
            };
            let values = || value.split(',').filter(|one| !one.is_empty()).map(str::to_owned);
            match option {
                _ if among(UNKNOWN, option) => selection.unknown = true,
                _ if among(EXCLUDES, option) => selection.excluded.extend(values()),
                _ if has_packages && among(BY_PACKAGE, option) => selection.packages.extend(values()),
                // tox's environment runs the whole suite.
                "-e" if self.ecosystem == Ecosystem::Python => {}
                // A marker, such as `not slow`, names no test.
                "-m" if self.ecosystem == Ecosystem::Python => {
                    selection.unknown |= !value.starts_with("not ")
                }
                _ if among(BY_NAME, option) => selection.pick(value),
                _ => {}
            }
        }
        if self.runner == "cargo test" {
            self.scope.targets.iter().for_each(|name| selection.pick(name));
        }
        selection
    }
}

impl Selection {
    /// Takes the longest word from each alternative of a pattern or of pytest's `-k`.
    fn pick(&mut self, pattern: &str) {
        for alternative in pattern.replace(" or ", "|").replace("not ", "|!").split(['|', ',']) {
            let words = alternative.split(|c: char| !c.is_alphanumeric() && c != '_');
            let longest = words.filter(|word| !matches!(*word, "" | "and")).max_by_key(|word| word.len());
            let list = if alternative.starts_with('!') { &mut self.excluded } else { &mut self.names };
            list.extend(longest.map(str::to_owned));
        }
    }
}
