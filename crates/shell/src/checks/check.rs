//! What a check is, and what else a development tool may do.

use serde::{Deserialize, Serialize};

use super::Scope;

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
pub enum Inconclusive {
    /// It only lists or describes: `--collect-only`, `--dry-run`.
    RunsNothing,
    /// It reruns on every change and never ends: `--watch`.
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
    pub inconclusive: Option<Inconclusive>,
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
