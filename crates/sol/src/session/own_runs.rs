//! What Sol runs itself: checks when the model stops, and copy checks in copies.

use serde::{Deserialize, Serialize};
use tiller_gate::GateQuestion;
use tiller_text::{Lang, say};
use tiller_workspace::{CopyContents, CopyFailure, CopyRun};

use super::state::SolSession;
use super::task::LastAction;
use crate::evidence::copy_check::{CopyCheckPurpose, Doubt, Finding, Progress, SolCopyCheck};
use crate::evidence::{CallStatus, EvidenceNext, OwnRun};
use crate::{SolNotice, SolRecord};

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

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolOwnRunDone {
    pub key: u32,
    pub end: SolOwnRunEnd,
    pub output: String,
}

/// What has happened since the model stopped.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SolStop {
    pub done: Vec<SolOwnRunDone>,
    /// A message of theirs is queued, which must not wait for more runs.
    pub person_waits: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum SolStopStep {
    Run {
        run: SolOwnRun,
    },
    SendBack {
        notice: SolNotice,
    },
    /// The turn ends after it.
    CopyCheck {
        copy_check: Box<SolCopyCheck>,
    },
    End,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum SolCopyCheckStep {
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
        let command = &self.shown;
        say!(lang, "Running `{command}`", "正在运行 `{command}`")
    }

    /// The line for the transcript.
    pub fn account(&self, end: SolOwnRunEnd, lang: Lang) -> String {
        let (command, seconds) = (&self.shown, self.timeout_ms / 1000);
        match end {
            SolOwnRunEnd::Succeeded => {
                say!(lang, "Sol ran `{command}`, and it succeeded.", "Sol 运行了 `{command}`：成功。")
            }
            SolOwnRunEnd::Failed => {
                say!(lang, "Sol ran `{command}`, and it failed.", "Sol 运行了 `{command}`：失败。")
            }
            SolOwnRunEnd::TimedOut => say!(
                lang,
                "Sol's run of `{command}` was killed, or took over {seconds} s. The setting checkTimeoutSeconds can give it longer.",
                "Sol 对 `{command}` 的运行被终止，或超过了 {seconds} 秒。可通过 checkTimeoutSeconds 设置延长时间。"
            ),
            SolOwnRunEnd::Stopped => {
                say!(lang, "Sol's run of `{command}` was stopped.", "Sol 对 `{command}` 的运行已停止。")
            }
            SolOwnRunEnd::NotRun => {
                say!(lang, "Sol was not allowed to run `{command}`.", "Sol 未获准运行 `{command}`。")
            }
        }
    }
}

impl SolSession {
    /// Whether the model has stopped with work that it has just changed or checked.
    fn may_check_itself(&self) -> bool {
        let has_worked = self.task.changed_lately || self.task.last_action == LastAction::Checking;
        self.runs_checks() && self.has_stopped_building() && has_worked && self.evidence.has_open_changes()
    }

    /// If not, there is no need to look at the disk.
    pub fn may_act_on_stop(&self) -> bool {
        self.may_check_itself() || self.may_send_back()
    }

    pub fn stop_step(&self, stop: &SolStop, lang: Lang) -> SolStopStep {
        let (context, last) = (self.evidence_context(), stop.done.last());
        let end = last.map(|last| last.end);
        let may_run = self.may_check_itself() && !stop.person_waits && end != Some(SolOwnRunEnd::TimedOut);
        let rerun = || {
            let done: Vec<u32> = stop.done.iter().map(|run| run.key).collect();
            let is_due = may_run && self.task.changed_lately && self.task.has_news;
            let OwnRun { key, line, directory, shown } =
                is_due.then(|| self.evidence.next_own_run(context, &done))??;
            Some(SolStopStep::Run {
                run: SolOwnRun { key, line, directory, timeout_ms: self.check_timeout_ms(), shown },
            })
        };
        let send_back = || {
            let failure = last.filter(|last| last.end == SolOwnRunEnd::Failed).map(|last| &last.output[..]);
            Some(SolStopStep::SendBack { notice: self.send_back(failure, lang)? })
        };
        let try_originals = || {
            Some(SolStopStep::CopyCheck {
                copy_check: Box::new(may_run.then(|| self.evidence.owed_copy_check(context))??),
            })
        };
        match end {
            Some(SolOwnRunEnd::Stopped) => SolStopStep::End,
            _ => rerun().or_else(send_back).or_else(try_originals).unwrap_or(SolStopStep::End),
        }
    }

    pub(crate) fn asked_copy_checks(&self) -> Vec<SolCopyCheck> {
        self.evidence.asked_copy_checks(self.evidence_context())
    }

    /// `runs` are those that the copy check has made so far.
    pub fn copy_check_step(
        &self,
        copy_check: &SolCopyCheck,
        runs: &[CopyRun],
        lang: Lang,
    ) -> SolCopyCheckStep {
        let finding = match copy_check.progress(runs) {
            Progress::Found(finding) => finding,
            Progress::Run { line, contents } => {
                let activity = match (copy_check.purpose, runs.is_empty()) {
                    (CopyCheckPurpose::OriginalTests, true) => {
                        say!("Running the original tests in a copy", "正在副本中运行原有的测试")
                    }
                    (CopyCheckPurpose::Proof, false) => {
                        say!("Running the tests without the change", "正在去掉改动后运行测试")
                    }
                    _ => say!("Running the suite in a copy", "正在副本中运行全部测试"),
                };
                return SolCopyCheckStep::Run {
                    contents: contents.clone(),
                    line: line.into(),
                    timeout_ms: self.check_timeout_ms(),
                    activity: activity.get(lang).into(),
                    question: GateQuestion::about_unconfined_copy(line, lang),
                };
            }
        };
        let was_stopped = finding == Finding::Unknown { why: Doubt::Copy { failure: CopyFailure::Stopped } };
        let record = SolRecord::CopyCheck {
            purpose: copy_check.purpose,
            from: copy_check.from.clone(),
            snapshot: copy_check.snapshot.clone(),
            finding: finding.clone(),
        };
        SolCopyCheckStep::Done {
            record: (!was_stopped).then(|| record.json()),
            text: account(copy_check, &finding, lang),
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

fn account(copy_check: &SolCopyCheck, finding: &Finding, lang: Lang) -> Option<String> {
    let caution = say!(
        lang,
        "\nExisting tests were changed, and you have not accepted that yet. A test that was bent to fit the code fails \
         without the change too.",
        "\n已有的测试被修改，且你尚未接受。为迁就代码而改写的测试，在去掉改动后同样会失败。"
    );
    match copy_check.purpose {
        CopyCheckPurpose::OriginalTests if *finding == Finding::OriginalsPass => None,
        CopyCheckPurpose::OriginalTests => Some(EvidenceNext::AcceptTests(Some(finding.clone())).text(lang)),
        CopyCheckPurpose::Proof => {
            let is_suspect = copy_check.has_changed_tests && matches!(finding, Finding::Proven { .. });
            Some(format!(
                "{}\n{}{}",
                finding.name(),
                finding.text(lang),
                if is_suspect { &caution } else { "" }
            ))
        }
    }
}
