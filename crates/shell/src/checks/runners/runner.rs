//! One entry of the runner table, and how it reads a command.

use crate::arg::among;
use crate::checks::arguments::{self, NO_OPTIONS, Options};
use crate::checks::{Act, Check, CheckKind, Ecosystem, Inconclusive, Launched, Via};

#[derive(Clone, Copy)]
pub struct Runner {
    /// The words that start it, with `|` between spellings. The first is its name.
    pub starts: &'static str,
    pub kind: CheckKind,
    pub ecosystem: Ecosystem,
    options: Options,
    /// It is this check only with one of these words among its arguments.
    pub needs: &'static str,
    /// Without `needs` it rewrites files.
    formats: bool,
    /// Command lines that must be read as this check.
    #[cfg_attr(not(test), expect(dead_code))]
    pub examples: &'static [&'static str],
}

pub const fn runner(
    starts: &'static str,
    kind: CheckKind,
    ecosystem: Ecosystem,
    examples: &'static [&'static str],
) -> Runner {
    Runner { starts, kind, ecosystem, options: NO_OPTIONS, needs: "", formats: false, examples }
}

impl Runner {
    pub const fn with(self, options: Options) -> Self {
        Self { options, ..self }
    }

    pub const fn needing(self, needs: &'static str) -> Self {
        Self { needs, ..self }
    }

    pub const fn formats_without(self, needs: &'static str) -> Self {
        Self { needs, formats: true, ..self }
    }

    pub fn name(&self) -> &'static str {
        self.starts.split('|').next().unwrap_or_default()
    }

    pub fn acts(&self, launch: &Launched) -> Option<Vec<Act>> {
        let rest = self
            .starts
            .split('|')
            .filter_map(|start| launch.arguments_after(start))
            .min_by_key(|rest| rest.len())?;
        let needed = |word: &String| {
            among(self.needs, word) || among(self.needs, word.split('=').next().unwrap_or_default())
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
        let updates = (reading.rewrites && self.kind.runs_tests()).then_some(Inconclusive::CannotFail);
        let mut check = Check {
            runner: self.name().to_owned(),
            kind: self.kind,
            ecosystem: self.ecosystem,
            via: Via::Runner,
            scope: reading.scope,
            inconclusive: reading.inconclusive.or(updates),
        };
        // nextest runs the tests of `cargo test`, apart from those in documentation.
        if check.runner == "cargo nextest run" {
            "cargo test".clone_into(&mut check.runner);
            check.scope.filters.push("nextest".to_owned());
        }
        Some(reading.rewrites.then_some(Act::Rewrite).into_iter().chain([Act::Check(check)]).collect())
    }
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
