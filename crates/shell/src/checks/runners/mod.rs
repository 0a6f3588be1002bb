//! Tools that are a check, or a formatter, in themselves.

mod options;
mod table;

use super::arguments::{self, NO_OPTIONS, Options};
use super::{Act, Check, CheckKind, Ecosystem, Hollow, Launched, Via};
use crate::arg::listed;

#[derive(Clone, Copy)]
struct Runner {
    /// The words that start it, with `|` between spellings. The first is its name.
    starts: &'static str,
    kind: CheckKind,
    ecosystem: Ecosystem,
    options: Options,
    /// It is this check only with one of these words among its arguments.
    needs: &'static str,
    /// Without `needs` it rewrites files.
    formats: bool,
    /// Command lines that must be read as this check.
    #[cfg_attr(not(test), expect(dead_code))]
    examples: &'static [&'static str],
}

const fn runner(
    starts: &'static str,
    kind: CheckKind,
    ecosystem: Ecosystem,
    examples: &'static [&'static str],
) -> Runner {
    Runner { starts, kind, ecosystem, options: NO_OPTIONS, needs: "", formats: false, examples }
}

impl Runner {
    const fn with(self, options: Options) -> Self {
        Self { options, ..self }
    }

    const fn needing(self, needs: &'static str) -> Self {
        Self { needs, ..self }
    }

    const fn formats_without(self, needs: &'static str) -> Self {
        Self { needs, formats: true, ..self }
    }

    fn name(&self) -> &'static str {
        self.starts.split('|').next().unwrap_or_default()
    }

    fn acts(&self, launch: &Launched) -> Option<Vec<Act>> {
        let rest =
            self.starts.split('|').filter_map(|start| after(start, launch)).min_by_key(|rest| rest.len())?;
        let needed = |word: &String| {
            listed(self.needs, word) || listed(self.needs, word.split('=').next().unwrap_or_default())
        };
        let satisfied = self.needs.is_empty() || rest.iter().any(needed);
        if !satisfied && !self.formats {
            return None;
        }
        let rest: Vec<String> = rest.iter().filter(|word| !needed(word)).cloned().collect();
        let mut reading = arguments::read(&rest, &self.options);
        if reading.asks_for_help || reading.scope.filters.iter().any(|filter| filter == "--target=clean") {
            return Some(vec![Act::Harmless]);
        }
        if !satisfied {
            return Some(vec![Act::Rewrite]);
        }
        if self.ecosystem == Ecosystem::Go && self.starts.starts_with("go ") {
            go_packages(&mut reading.scope.targets);
        }
        arguments::tidy_targets(&mut reading.scope.targets);
        // Tests that rewrite their own expectations agree with anything.
        let updates = (reading.rewrites && self.kind.runs_tests()).then_some(Hollow::CannotFail);
        let mut check = Check {
            runner: self.name().to_owned(),
            kind: self.kind,
            ecosystem: self.ecosystem,
            via: Via::Runner,
            scope: reading.scope,
            hollow: reading.hollow.or(updates),
        };
        // nextest runs the tests of `cargo test`, apart from those in documentation.
        if check.runner == "cargo nextest run" {
            "cargo test".clone_into(&mut check.runner);
            check.scope.filters.push("nextest".to_owned());
        }
        Some(reading.rewrites.then_some(Act::Rewrite).into_iter().chain([Act::Check(check)]).collect())
    }
}

/// The arguments that follow `start`, if the command begins with it.
fn after<'a>(start: &str, launch: &'a Launched) -> Option<&'a [String]> {
    let mut words = start.split(' ');
    (words.next()? == launch.program).then_some(())?;
    words.try_fold(&launch.arguments[..], |rest, word| (rest.first()? == word).then(|| &rest[1..]))
}

/// In Go a folder is one package, and only `/...` takes in those below it.
fn go_packages(targets: &mut Vec<String>) {
    if targets.is_empty() {
        targets.push(".".to_owned());
    }
    for target in targets {
        *target = match target.strip_suffix("...") {
            Some(tree) => tree.to_owned(),
            None => format!("{}/(package)", target.trim_end_matches('/')),
        };
    }
}

/// The words that start each tool that is a check whatever its arguments.
pub(crate) fn starts() -> impl Iterator<Item = &'static str> {
    table::RUNNERS.iter().filter(|runner| runner.needs.is_empty()).flat_map(|runner| runner.starts.split('|'))
}

pub(super) fn acts(launch: &Launched) -> Option<Vec<Act>> {
    let among = |starts: &str| starts.split('|').any(|start| after(start.trim(), launch).is_some());
    if among(table::HARMLESS) {
        return Some(vec![Act::Harmless]);
    }
    if among(table::UNKNOWN) {
        return Some(vec![Act::Unknown]);
    }
    table::RUNNERS.iter().find_map(|runner| runner.acts(launch))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_is_its_runners_check() {
        for runner in table::RUNNERS {
            assert!(!runner.examples.is_empty(), "{} has no example", runner.name());
            for example in runner.examples {
                let argv: Vec<String> = example.split(' ').map(str::to_owned).collect();
                let acts = crate::checks::acts(&argv);
                let [Act::Check(check)] = &acts[..] else { panic!("{example}: {acts:?}") };
                assert_eq!(
                    (check.kind, check.ecosystem, check.hollow),
                    (runner.kind, runner.ecosystem, None),
                    "{example}"
                );
            }
        }
    }
}
