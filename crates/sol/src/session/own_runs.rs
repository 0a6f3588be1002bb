//! What Sol runs itself: checks when the model stops, and trials in copies.

use serde::{Deserialize, Serialize};
use tiller_config::{Lang, Phrase};
use tiller_gate::GateQuestion;
use tiller_workspace::{CopyContents, CopyFailure, CopyRun};

use super::SolSession;
use crate::SolRecord;
use crate::evidence::trial::{Doubt, Finding, Progress, SolTrial, TrialPurpose};
use crate::evidence::{CallStatus, EvidenceNext};

/// A check to run in the workspace, as the model would.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SolOwnRun {
    /// Tells it from the others of the same stop.
    pub key: u32,
    pub line: String,
    /// From the workspace.
    pub directory: String,
    pub timeout_ms: u32,
    /// Short, and without credentials.
    pub shown: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum SolOwnRunEnd {
    Succeeded,
    Failed,
    TimedOut,
    /// By the person.
    Stopped,
    NotRun,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum SolTrialStep {
    Run {
        contents: CopyContents,
        line: String,
        timeout_ms: u32,
        /// What the chip says meanwhile.
        activity: String,
        /// To be asked first, where the machine cannot confine.
        question: GateQuestion,
    },
    Done {
        record: Option<String>,
        /// For the person.
        text: Option<String>,
    },
}

impl SolOwnRunEnd {
    /// `status` is absent if the call could not be made, or the sandbox denied it.
    pub fn of(status: Option<CallStatus>, was_stopped: bool) -> Self {
        match status {
            _ if was_stopped => Self::Stopped,
            Some(CallStatus::Exited { code: 0 }) => Self::Succeeded,
            Some(CallStatus::Exited { .. }) => Self::Failed,
            None | Some(CallStatus::NotRun) => Self::NotRun,
            Some(_) => Self::TimedOut,
        }
    }
}

impl SolOwnRun {
    pub fn activity(&self, lang: Lang) -> String {
        lang.pick(format!("Running `{}`", self.shown), format!("正在运行 `{}`", self.shown))
    }

    /// The line for the transcript.
    pub fn account(&self, end: SolOwnRunEnd, lang: Lang) -> String {
        let (command, seconds) = (&self.shown, self.timeout_ms / 1000);
        let (en, zh) = match end {
            SolOwnRunEnd::Succeeded => {
                (format!("Sol ran `{command}`, and it succeeded."), format!("Sol 运行了 `{command}`：成功。"))
            }
            SolOwnRunEnd::Failed => {
                (format!("Sol ran `{command}`, and it failed."), format!("Sol 运行了 `{command}`：失败。"))
            }
            SolOwnRunEnd::TimedOut => (
                format!(
                    "Sol stopped `{command}` after {seconds} s. The setting checkTimeoutSeconds can give it longer."
                ),
                format!("Sol 在 {seconds} 秒后停止了 `{command}`。可通过 checkTimeoutSeconds 设置延长时间。"),
            ),
            SolOwnRunEnd::Stopped => (
                format!("Sol's run of `{command}` was stopped."),
                format!("Sol 对 `{command}` 的运行已停止。"),
            ),
            SolOwnRunEnd::NotRun => {
                (format!("Sol was not allowed to run `{command}`."), format!("Sol 未获准运行 `{command}`。"))
            }
        };
        lang.pick(en, zh)
    }
}

impl SolSession {
    pub(super) fn runs_checks(&self) -> bool {
        self.config.run_checks && !self.task.skips_tests && !self.never_tests
    }

    /// Whether the model has stopped with work that Sol may check. If not, there is no need to look at the disk.
    pub fn may_check_itself(&self) -> bool {
        self.runs_checks() && self.has_stopped_building() && self.evidence.has_open_changes()
    }

    /// `done` are the keys of what Sol has run since the model stopped.
    pub fn next_own_run(&self, done: &[u32]) -> Option<SolOwnRun> {
        if !(self.may_check_itself() && self.task.changed_lately && self.task.has_news) {
            return None;
        }
        let run = self.evidence.next_own_run(self.evidence_context(), done)?;
        let timeout_ms = self.check_timeout_ms();
        Some(SolOwnRun {
            key: run.key,
            line: run.line,
            directory: run.directory,
            timeout_ms,
            shown: run.shown,
        })
    }

    /// The trial of the original tests, if that is still to be made.
    pub fn owed_trial(&self) -> Option<SolTrial> {
        self.may_check_itself().then(|| self.evidence.owed_trial(self.evidence_context()))?
    }

    pub(crate) fn proof_trial(&self) -> Option<SolTrial> {
        self.evidence.proof_trial(self.evidence_context())
    }

    /// `runs` are those that the trial has made so far.
    pub fn trial_step(&self, trial: &SolTrial, runs: &[CopyRun], lang: Lang) -> SolTrialStep {
        let finding = match trial.progress(runs) {
            Progress::Found(finding) => finding,
            Progress::Run { line, contents } => {
                let activity = match (trial.purpose, runs.is_empty()) {
                    (TrialPurpose::OriginalTests, true) => {
                        Phrase("Running the original tests in a copy", "正在副本中运行原有的测试")
                    }
                    (TrialPurpose::Proof, false) => {
                        Phrase("Running the tests without the change", "正在去掉改动后运行测试")
                    }
                    _ => Phrase("Running the suite in a copy", "正在副本中运行全部测试"),
                };
                return SolTrialStep::Run {
                    contents: contents.clone(),
                    line: line.into(),
                    timeout_ms: self.check_timeout_ms(),
                    activity: activity.get(lang).into(),
                    question: GateQuestion::about_unconfined_copy(line, lang),
                };
            }
        };
        let was_stopped = finding == Finding::Unknown { why: Doubt::Copy { failure: CopyFailure::Stopped } };
        let record = SolRecord::Trial {
            purpose: trial.purpose,
            from: trial.from.clone(),
            snapshot: trial.snapshot.clone(),
            finding: finding.clone(),
        };
        SolTrialStep::Done {
            record: (!was_stopped).then(|| record.json()),
            text: account(trial, &finding, lang),
        }
    }

    /// What Sol is running now, for the chip. It ends with the process, and so is in no record.
    pub fn set_activity(&mut self, activity: Option<String>) {
        self.activity = activity;
    }

    fn check_timeout_ms(&self) -> u32 {
        self.config.check_timeout_seconds.saturating_mul(1000)
    }
}

fn account(trial: &SolTrial, finding: &Finding, lang: Lang) -> Option<String> {
    let caution = lang.pick(
        "\nExisting tests were changed, and you have not accepted that yet. A test that was bent to fit the code fails \
         without the change too.",
        "\n已有的测试被修改，且你尚未接受。为迁就代码而改写的测试，在去掉改动后同样会失败。",
    );
    match trial.purpose {
        TrialPurpose::OriginalTests if *finding == Finding::OriginalsPass => None,
        TrialPurpose::OriginalTests => Some(EvidenceNext::AcceptTests(Some(finding.clone())).text(lang)),
        TrialPurpose::Proof => {
            let is_suspect = trial.has_changed_tests && matches!(finding, Finding::Proven { .. });
            Some(format!(
                "{}\n{}{}",
                finding.name(),
                finding.text(lang),
                if is_suspect { caution } else { "" }
            ))
        }
    }
}
