//! One run of a check, or of a script that the person may name as one.

use tiller_shell::checks::{self, FailedTest, Shown, TestCounts};

use super::command::Command;
use super::redact;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub command: Command,
    pub result: CheckResult,
    pub ran_on: RanOn,
    pub failures: Failures,
    pub counts: Option<TestCounts>,
    /// The background job that it is part of.
    pub job: Option<String>,
    /// Something later in its line, or a call beside its job, may have changed files.
    pub is_followed: bool,
    /// When its call began, in milliseconds, if packages may have been installed since that it did not load.
    pub began: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckResult {
    Passed,
    Failed,
    /// The exit status was another command's, or the check was told to succeed.
    Masked,
    /// The host reported no exit status.
    Unknown,
    /// It succeeded, having run nothing.
    NoTests,
    /// A file named like a test succeeded without reporting any.
    Unproven,
    Watching,
    Running,
    /// Timed out, killed, or denied by the sandbox.
    Unfinished,
    /// Its job was stopped on purpose.
    Stopped,
    /// Confinement stopped it. That is no failure, but may hide one.
    Confined,
    /// The runner is missing, or gave up on finding no tests.
    NotStarted,
    NoSuchScript,
}

impl CheckResult {
    /// Whether it stands in the way of PASS until it is run again, whatever else passes.
    pub fn holds_back(self) -> bool {
        matches!(self, Self::Failed | Self::Running | Self::Unfinished | Self::Confined | Self::NotStarted)
    }
}

/// The files that a run saw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RanOn {
    Snapshot(String),
    /// A state in the middle of its line, which no snapshot holds.
    Midway,
    /// As `Midway`, between `git stash` and its pop.
    Stashed,
    /// Sol could not see the disk, or was not looking.
    Unseen,
}

impl RanOn {
    pub fn snapshot(&self) -> Option<&str> {
        if let Self::Snapshot(id) = self { Some(id) } else { None }
    }

    pub fn is_midway(&self) -> bool {
        matches!(self, Self::Midway | Self::Stashed)
    }
}

/// What a failed run's output says about its failures.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Failures {
    pub tests: Vec<FailedTest>,
    /// `tests` is all of them.
    pub is_complete: bool,
    /// The runner got as far as running tests.
    pub ran_tests: bool,
    /// The runner gave up before it had run every test.
    pub stopped_early: bool,
    /// Equal for outputs that differ only in figures such as times and line numbers.
    pub digest: u32,
}

impl Failures {
    pub fn read(output: &str, shown: &Shown) -> Self {
        let found = checks::read_failures(output);
        let is_complete = match found.counted {
            _ if found.tests.is_empty() || found.more => false,
            Some(counted) => counted as usize <= found.tests.len() && *shown != Shown::Altered,
            None => *shown == Shown::All,
        };
        let count = found.counted.unwrap_or_default().to_string();
        let wording = output
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !matches!(*word, "" | "s" | "ms" | "cached"));
        let safe =
            |test: FailedTest| FailedTest { name: redact::path(&test.name), file: redact::path(&test.file) };
        Self {
            digest: redact::digest(wording.chain([&count[..]])),
            tests: found.tests.into_iter().map(safe).collect(),
            is_complete,
            ran_tests: is_complete || checks::read_output(output).tests_ran,
            stopped_early: found.stopped_early,
        }
    }

    /// Every test ran, and all that failed are named.
    pub fn ran_everything(&self) -> bool {
        self.is_complete && !self.stopped_early
    }

    /// One for each thing that failed: its tests, or else its output as a whole.
    pub fn keys(&self) -> Vec<u32> {
        match self.is_complete {
            true => self.tests.iter().map(key_of).collect(),
            false => vec![self.digest],
        }
    }
}

pub fn key_of(test: &FailedTest) -> u32 {
    redact::digest([&test.file[..], &test.name])
}

pub fn name_of(test: &FailedTest) -> String {
    match test.file.is_empty() || test.file == test.name {
        true => test.name.clone(),
        false => format!("{} > {}", test.file, test.name),
    }
}
