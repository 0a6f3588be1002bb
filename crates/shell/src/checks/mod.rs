//! Which commands test, build, lint or type-check, how much of a project each run covers, and what its
//! output says about the tests it ran.

mod arguments;
mod counts;
mod launchers;
mod names;
mod output;
mod runners;
mod scope;
mod scripts;

use serde::{Deserialize, Serialize};

pub use launchers::{Launched, launched, narrows_runs};
pub use output::{Signs, echoed_script, read_output};
pub use scope::Scope;

/// The runner of a script in `package.json`, whichever package manager starts it.
pub const PACKAGE_SCRIPT: &str = "package script";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum CheckKind {
    Test,
    /// Tests that drive a browser.
    Browser,
    Build,
    Types,
    Lint,
}

impl CheckKind {
    pub fn runs_tests(self) -> bool {
        matches!(self, Self::Test | Self::Browser)
    }

    /// Lint and type checks can fail a task, but cannot show that it works.
    pub fn shows_it_works(self) -> bool {
        !matches!(self, Self::Types | Self::Lint)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ecosystem {
    Js,
    Python,
    Rust,
    Go,
    Jvm,
    Dotnet,
    Ruby,
    Php,
    Beam,
    Native,
    Other,
    /// A tool such as `make`, which may run anything.
    Any,
}

/// How a check was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    /// The runner itself: `pytest`.
    Runner,
    /// A name that the project defines: `npm test`, `make check`.
    Script,
    /// A file that is only named like a test, so its output must show that tests ran: `./run_tests.sh`.
    File,
}

/// Why an exit status of 0 would prove nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Hollow {
    /// It lists, describes or rehearses: `--collect-only`, `--dry-run`.
    RunsNothing,
    Watches,
    /// It is told to succeed: `--exit-zero`, `make -i`, updating snapshots.
    CannotFail,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    pub runner: String,
    pub kind: CheckKind,
    pub ecosystem: Ecosystem,
    pub via: Via,
    pub scope: Scope,
    pub hollow: Option<Hollow>,
}

/// One thing that a development tool does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Act {
    Check(Check),
    /// It rewrites sources, as a formatter does.
    Rewrite,
    /// It leaves the sources alone and proves nothing: help, a development server, cleaning.
    Harmless,
    /// A script whose name does not tell.
    Unknown,
}

/// What a runner, formatter or project script does, in order. Empty for any other command.
pub fn acts(argv: &[String]) -> Vec<Act> {
    let launch = launched(argv);
    let mut acts = runners::acts(&launch).or_else(|| scripts::acts(&launch)).unwrap_or_default();
    for act in &mut acts {
        if let Act::Check(check) = act {
            check.scope.filters.extend(launch.filters.iter().cloned());
            check.scope.extras.extend(launch.extras.iter().cloned());
            if let Some(directory) = &launch.directory {
                check.scope.enter(directory);
            }
        }
    }
    acts
}

impl Check {
    /// Takes from a failed run the targets that `pass` covers, unless that is all of them.
    pub fn leave_out(&mut self, pass: &Check) {
        let covered = |target: &&String| {
            pass.covers(&Check {
                scope: Scope { targets: vec![(*target).clone()], ..self.scope.clone() },
                ..self.clone()
            })
        };
        let left: Vec<String> =
            self.scope.targets.iter().filter(|target| !covered(target)).cloned().collect();
        if !left.is_empty() {
            self.scope.targets = left;
        }
    }

    /// For a run in which tests failed, so that a coverage threshold is not what has to be met again.
    pub fn disregard_coverage(&mut self) {
        self.scope
            .extras
            .retain(|extra| !among("--coverage --cov", extra.split('=').next().unwrap_or_default()));
    }

    /// Whether a pass of this check shows that whatever failed in `earlier` now works.
    pub fn covers(&self, earlier: &Check) -> bool {
        let related = self.ecosystem == earlier.ecosystem || self.ecosystem == Ecosystem::Any;
        let compiles = |check: &Check| matches!(check.kind, CheckKind::Build | CheckKind::Types);
        // `tsc` finds the same errors whether or not it emits.
        if self.runner == earlier.runner && (self.kind == earlier.kind || self.runner == "tsc") {
            return self.scope.covers(&earlier.scope, self.via == Via::Runner);
        }
        // These toolchains compile what they test, and check the types of what they compile.
        let one_toolchain = self.ecosystem == earlier.ecosystem
            && matches!(self.ecosystem, Ecosystem::Rust | Ecosystem::Go | Ecosystem::Jvm | Ecosystem::Dotnet);
        if one_toolchain && compiles(earlier) && matches!(self.kind, CheckKind::Test | CheckKind::Build) {
            return self.scope.covers(&earlier.scope, true);
        }
        if self.via == Via::Runner && earlier.via == Via::File {
            let file = Scope { targets: vec![earlier.runner.clone()], ..earlier.scope.clone() };
            return related && self.kind == earlier.kind && self.scope.covers(&file, true);
        }
        // A `lint` script need not check formatting.
        let formatter =
            ["fmt", "format", "prettier", "black", "isort"].iter().any(|name| earlier.runner.contains(name));
        // The project's own `test` is taken to include what its runner was asked for directly.
        related
            && !formatter
            && self.via == Via::Script
            && earlier.via != Via::Script
            && self.kind == earlier.kind
            && self.scope.is_whole()
            && self.scope.covers(&earlier.scope, false)
    }
}

/// Whether `word` is one of the space-separated `words`.
fn among(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|candidate| candidate == word)
}
