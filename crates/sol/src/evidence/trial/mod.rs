//! A trial runs the suite in one or two copies of the project, and says what that shows.

mod text;

use serde::{Deserialize, Serialize};
use tiller_shell::checks::{self, Shown};
use tiller_workspace::{CopyContents, CopyFailure, CopyRun};

use super::run::{Failures, name_of};

/// A finding names at most this many tests or files.
const MOST_NAMED: usize = 20;

/// This and the next two are in session records, so no name ever changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum TrialPurpose {
    /// Do the tests, as they were, pass on the new code?
    OriginalTests,
    /// Does the suite pass, and does a test fail without the change?
    Proof,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Finding {
    OriginalsPass,
    OriginalsFail {
        tests: Vec<String>,
    },
    /// `tests` fail without the change.
    Proven {
        tests: Vec<String>,
        by_missing_name: bool,
    },
    SuiteFails {
        tests: Vec<String>,
    },
    NoTestFails,
    NoTests,
    NoChange,
    Unknown {
        why: Doubt,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Doubt {
    Copy {
        failure: CopyFailure,
    },
    ChangesUnknown,
    NoCommand,
    /// The runner or the script was not found, or ran no test.
    NotStarted,
    Confined,
    /// The suite fails in a plain copy, which lacks these files.
    FailsOnlyInCopy {
        lacks: Vec<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SolTrial {
    pub(crate) purpose: TrialPurpose,
    /// The snapshots on either side of the change.
    pub(crate) from: String,
    pub(crate) snapshot: String,
    /// What is known without running anything. Otherwise there is a `setup`.
    pub(crate) settled: Option<Finding>,
    pub(crate) setup: Option<TrialSetup>,
    /// What is known of the suite in the workspace itself.
    pub(crate) passes_here: bool,
    pub(crate) fails_here: bool,
    pub(crate) has_changed_tests: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct TrialSetup {
    pub line: String,
    pub first: CopyContents,
    /// Absent if it would be the same as the first.
    pub second: Option<CopyContents>,
}

pub enum Progress<'a> {
    Run { line: &'a str, contents: &'a CopyContents },
    Found(Finding),
}

/// One run of the suite that came to an end.
struct Ended<'a> {
    passed: bool,
    ran_nothing: bool,
    failures: Failures,
    output: &'a str,
    lacks: &'a [String],
    was_confined: bool,
}

impl SolTrial {
    /// `runs` are those made so far.
    pub(crate) fn progress(&self, runs: &[CopyRun]) -> Progress<'_> {
        let Some(TrialSetup { line, first, second }) = &self.setup else {
            return Progress::Found(self.settled.clone().unwrap_or(Finding::NoChange));
        };
        let ended: Vec<Ended> = match runs.iter().map(Ended::read).collect() {
            Ok(ended) => ended,
            Err(why) => return Progress::Found(Finding::Unknown { why }),
        };
        let unknown = |why| Finding::Unknown { why };
        Progress::Found(match (self.purpose, &ended[..], second) {
            (_, [], _) => return Progress::Run { line, contents: first },
            (TrialPurpose::OriginalTests, [old], _) if old.ran_nothing => unknown(Doubt::NotStarted),
            (TrialPurpose::OriginalTests, [old], _) if old.passed => Finding::OriginalsPass,
            (TrialPurpose::OriginalTests, [old, new, ..], _) => self.compare_tests(old, new),
            (TrialPurpose::Proof, [new], _) if new.ran_nothing => Finding::NoTests,
            (TrialPurpose::Proof, [new], _) if !new.passed => self.suite_fails(new),
            (TrialPurpose::Proof, [_, old, ..], _) if old.passed || old.ran_nothing => Finding::NoTestFails,
            (TrialPurpose::Proof, [_, old, ..], _) => Finding::Proven {
                tests: old.failing(),
                by_missing_name: checks::lacks_only_names(old.output),
            },
            (_, [_], Some(second)) => return Progress::Run { line, contents: second },
            (_, [_], None) => Finding::NoTestFails,
        })
    }

    /// The original tests failed. Whatever fails with the new tests too is not their doing.
    fn compare_tests(&self, old: &Ended, new: &Ended) -> Finding {
        let shared = new.failing();
        let tests: Vec<String> = old.failing().into_iter().filter(|test| !shared.contains(test)).collect();
        let are_comparable = old.failures.ran_everything() && new.failures.ran_everything();
        match () {
            _ if new.passed || new.ran_nothing || (new.failures.ran_everything() && !tests.is_empty()) => {
                Finding::OriginalsFail { tests }
            }
            _ if self.fails_here && are_comparable => Finding::OriginalsPass,
            _ => Finding::Unknown { why: new.doubt() },
        }
    }

    fn suite_fails(&self, run: &Ended) -> Finding {
        let is_in_doubt = self.passes_here || run.was_confined || !run.lacks.is_empty();
        match is_in_doubt && !self.fails_here {
            true => Finding::Unknown { why: run.doubt() },
            false => Finding::SuiteFails { tests: run.failing() },
        }
    }
}

impl<'a> Ended<'a> {
    fn read(run: &'a CopyRun) -> Result<Self, Doubt> {
        let (code, output, lacks, was_confined) = match run {
            CopyRun::Ended { exit_code, output, lacks, stopped_by_confinement } => {
                (*exit_code, output, lacks, *stopped_by_confinement)
            }
            CopyRun::Failed { why } => return Err(Doubt::Copy { failure: why.clone() }),
        };
        let signs = checks::read_output(output);
        let is_quiet = !signs.tests_ran && !signs.tests_failed;
        if code != 0 && is_quiet && (code == 127 || signs.no_such_runner || signs.no_such_script) {
            return Err(Doubt::NotStarted);
        }
        Ok(Self {
            // A project's script may swallow its runner's status.
            passed: code == 0 && !signs.ends_failing,
            ran_nothing: signs.ran_no_tests() && !signs.errors,
            failures: Failures::read(output, &Shown::All),
            output,
            lacks,
            was_confined,
        })
    }

    fn failing(&self) -> Vec<String> {
        self.failures.tests.iter().take(MOST_NAMED).map(name_of).collect()
    }

    fn doubt(&self) -> Doubt {
        match self.was_confined {
            true => Doubt::Confined,
            false => Doubt::FailsOnlyInCopy { lacks: self.lacks.iter().take(MOST_NAMED).cloned().collect() },
        }
    }
}
