//! Which commands test, build, lint or type-check, how much of a project each run covers, and what its
//! output says about the tests it ran.

mod arguments;
mod contained;
mod counts;
mod cover;
mod echo;
mod failures;
mod launchers;
mod missing_names;
mod output;
mod runners;
mod scope;
mod scripts;
mod selection;
mod settings;
mod summary;
mod test_files;

use serde::{Deserialize, Serialize};

pub use echo::echoed_script;
pub use failures::{FailedTest, Failures, read_failures};
pub(crate) use launchers::LAUNCHERS;
pub use launchers::{Launched, launched};
pub use missing_names::lacks_only_names;
pub use output::{Signs, read_output};
pub(crate) use runners::starts as runner_starts;
pub use scope::{EVERY_PACKAGE, Scope};
pub use selection::Selection;
pub use settings::apply_settings;
pub use summary::{Shown, passing_summaries};

/// The runner of a script in `package.json`, whichever package manager starts it.
pub const PACKAGE_SCRIPT: &str = "package script";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hollow {
    /// It lists, describes or rehearses: `--collect-only`, `--dry-run`.
    RunsNothing,
    Watches,
    /// It is told to succeed: `--exit-zero`, `make -i`, updating snapshots.
    CannotFail,
}

#[derive(Clone, Debug, PartialEq, Eq)]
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
    apply_settings(&mut acts, launch.assignments.iter().map(String::as_str));
    acts
}

/// The runner or formatter that this command tells to rewrite files. A script's name is no such proof.
pub(crate) fn rewriter(argv: &[String]) -> Option<String> {
    let launch = launched(argv);
    runners::acts(&launch)?.contains(&Act::Rewrite).then_some(launch.program)
}
