//! A session's evidence in a few facts, to set beside another session's.

use serde::{Deserialize, Serialize};
use tiller_shell::checks::TestCounts;
use tiller_text::{Lang, say};

use crate::evidence::{CheckReport, CheckResult, EvidenceNext};
use crate::{SolMode, SolRecord, SolSession, SolVerdict};

/// Its texts are in the reader's language.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SolSummary {
    pub verdict: SolVerdict,
    /// The test run that says most about the files as they are.
    pub tests: Option<SolTestRun>,
    /// `PROVEN`, `UNPROVEN` or `UNKNOWN`, if a proof was made of the files as they are.
    pub proof: Option<String>,
    pub next_action: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolTestRun {
    pub command: String,
    /// Such as "3 passed, 1 failed", or only whether it passed if the runner gave no count.
    pub result: String,
    /// It saw what was installed up to this time, in milliseconds.
    pub time: u64,
}

impl SolSession {
    pub fn summary(&self, lang: Lang) -> SolSummary {
        let report = self.report();
        let has_result = |check: &&CheckReport| {
            check.fresh
                && check.kind.runs_tests()
                && matches!(check.result, CheckResult::Passed | CheckResult::Failed)
        };
        // A failure is never hidden behind a wider run that passed.
        let telling = (report.checks.iter().filter(has_result)).max_by_key(|check| {
            (check.result == CheckResult::Failed, check.counts.map(|it| it.passed + it.failed))
        });
        SolSummary {
            verdict: report.verdict,
            tests: telling.map(|check| test_run(check, lang)),
            proof: report.proof.as_ref().filter(|proof| proof.fresh).map(|proof| proof.finding.name().into()),
            next_action: (report.next != EvidenceNext::Nothing).then(|| report.next.text(lang)),
        }
    }

    /// Turns Sol on for a trial, which may change files whatever the default mode is.
    pub fn trial_record(&self) -> SolRecord {
        match self.policy().denies_changes() {
            true => SolRecord::Mode { mode: SolMode::Auto, on: true },
            false => SolRecord::Switch { on: true },
        }
    }
}

fn test_run(check: &CheckReport, lang: Lang) -> SolTestRun {
    let has_failed = check.result == CheckResult::Failed;
    // A run can fail outside its tests, as when one file does not compile.
    let counts = check.counts.filter(|counts| has_failed == (counts.failed > 0));
    let result = match counts {
        Some(TestCounts { passed, failed }) => {
            say!(lang, "{passed} passed, {failed} failed", "{passed} 个通过，{failed} 个失败")
        }
        None if has_failed => say!(lang, "failed", "失败"),
        None => say!(lang, "passed", "通过"),
    };
    SolTestRun { command: check.command.clone(), result, time: check.time }
}
