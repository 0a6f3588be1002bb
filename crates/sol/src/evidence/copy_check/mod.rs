//! A copy check runs the suite in one or two copies of the project, and says what that shows.

mod text;

use serde::{Deserialize, Serialize};
use tiller_shell::checks::{self, Shown, Signs};
use tiller_workspace::{CopyContents, CopyFailure, CopyRun};

use super::run::{Failures, name_of};

/// A finding names at most this many tests or files.
const MOST_NAMED: usize = 20;

/// Session records hold this, [`Finding`] and [`Doubt`], so their serialized names never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum CopyCheckPurpose {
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
    ApprovedOnce,
    /// The run on the old code failed, but no test is seen to.
    NoFailingTest,
    /// Tests were skipped in a copy, which lacks these files.
    SkipsInCopy {
        lacks: Vec<String>,
    },
    /// The suite fails in a plain copy, which lacks these files.
    FailsOnlyInCopy {
        lacks: Vec<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SolCopyCheck {
    pub(crate) purpose: CopyCheckPurpose,
    /// The snapshots on either side of the change.
    pub(crate) from: String,
    pub(crate) snapshot: String,
    pub(crate) plan: CopyCheckPlan,
    /// What is known of the suite in the workspace itself.
    pub(crate) passes_here: bool,
    pub(crate) fails_here: bool,
    pub(crate) failing_here: Vec<String>,
    pub(crate) has_changed_tests: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub enum CopyCheckPlan {
    /// Without running anything.
    Known(Finding),
    Runs(CopyCheckSetup),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct CopyCheckSetup {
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
    signs: Signs,
    failures: Failures,
    output: &'a str,
    lacks: &'a [String],
    was_confined: bool,
}

impl SolCopyCheck {
    /// `runs` are those made so far.
    pub(crate) fn progress(&self, runs: &[CopyRun]) -> Progress<'_> {
        let CopyCheckSetup { line, first, second } = match &self.plan {
            CopyCheckPlan::Known(finding) => return Progress::Found(finding.clone()),
            CopyCheckPlan::Runs(setup) => setup,
        };
        let ended: Vec<Ended> = match runs.iter().map(Ended::read).collect() {
            Ok(ended) => ended,
            Err(why) => return Progress::Found(Finding::Unknown { why }),
        };
        let unknown = |why| Finding::Unknown { why };
        Progress::Found(match (self.purpose, &ended[..], second) {
            (_, [], _) => return Progress::Run { line, contents: first },
            (CopyCheckPurpose::OriginalTests, [old], _) if old.ran_nothing => unknown(Doubt::NotStarted),
            // They may have skipped themselves for want of a file.
            (CopyCheckPurpose::OriginalTests, [old], _)
                if old.passed && old.signs.tests_skipped && !old.lacks.is_empty() =>
            {
                unknown(Doubt::SkipsInCopy { lacks: first_few(old.lacks) })
            }
            (CopyCheckPurpose::OriginalTests, [old], _) if old.passed => Finding::OriginalsPass,
            (CopyCheckPurpose::OriginalTests, [old, new, ..], _) => self.compare_tests(old, new),
            (CopyCheckPurpose::Proof, [new], _) if new.ran_nothing => Finding::NoTests,
            (CopyCheckPurpose::Proof, [new], _) if !new.passed => self.suite_fails(new),
            (CopyCheckPurpose::Proof, [_, old, ..], _) if old.passed || old.ran_nothing => {
                Finding::NoTestFails
            }
            (CopyCheckPurpose::Proof, [_, old, ..], _) => {
                old.proof(second.as_ref().is_some_and(|it| !it.replaced.is_empty()))
            }
            (_, [_], Some(second)) => return Progress::Run { line, contents: second },
            (_, [_], None) => Finding::NoTestFails,
        })
    }

    /// The original tests failed. Whatever fails with the new tests too is not their doing.
    fn compare_tests(&self, old: &Ended, new: &Ended) -> Finding {
        let (failing, shared) = (old.failing(), new.failing());
        let own: Vec<String> = failing.iter().filter(|test| !shared.contains(test)).cloned().collect();
        let fail_here_too =
            old.failures.ran_everything() && failing.iter().all(|test| self.failing_here.contains(test));
        match () {
            _ if new.passed || new.ran_nothing || (new.failures.ran_everything() && !own.is_empty()) => {
                Finding::OriginalsFail { tests: first_few(&own) }
            }
            _ if fail_here_too => Finding::OriginalsPass,
            _ => Finding::Unknown { why: new.doubt() },
        }
    }

    fn suite_fails(&self, run: &Ended) -> Finding {
        let is_in_doubt = self.passes_here || run.was_confined || !run.lacks.is_empty();
        match is_in_doubt && !self.fails_here {
            true => Finding::Unknown { why: run.doubt() },
            false => Finding::SuiteFails { tests: first_few(&run.failing()) },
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
            signs,
            failures: Failures::read(output, &Shown::All),
            output,
            lacks,
            was_confined,
        })
    }

    fn failing(&self) -> Vec<String> {
        self.failures.tests.iter().map(name_of).collect()
    }

    /// Of a failed run on the old code. Only a test's failure is a proof: a crash or a broken build is none.
    fn proof(&self, has_new_tests: bool) -> Finding {
        let by_missing_name = checks::lacks_only_names(self.output);
        let tests = first_few(&self.failing());
        match () {
            _ if self.was_confined => Finding::Unknown { why: Doubt::Confined },
            _ if self.signs.tests_failed || !tests.is_empty() || (by_missing_name && has_new_tests) => {
                Finding::Proven { tests, by_missing_name }
            }
            _ => Finding::Unknown { why: Doubt::NoFailingTest },
        }
    }

    fn doubt(&self) -> Doubt {
        match self.was_confined {
            true => Doubt::Confined,
            false => Doubt::FailsOnlyInCopy { lacks: first_few(self.lacks) },
        }
    }
}

fn first_few(names: &[String]) -> Vec<String> {
    names.iter().take(MOST_NAMED).cloned().collect()
}
