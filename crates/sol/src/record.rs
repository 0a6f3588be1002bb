//! The decisions that Sol stores in a session's log, because no host event implies them.

use serde::{Deserialize, Serialize};
use tiller_gate::PersonDecision;
use tiller_text::{Lang, say};

use crate::evidence::copy_check::{CopyCheckPurpose, Finding};
use crate::evidence::stored::{DiskChange, EvidenceV1, StoredCall};
use crate::restore::RestoreRecord;
use crate::{SolMode, SolTuning, SolUsage};

/// Version 1 had no records of the disk, and kept subagents' evidence beside their tokens.
const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum SolRecord {
    Mode {
        #[serde(with = "StoredMode")]
        mode: SolMode,
        /// It also turns Sol on.
        #[serde(default)]
        on: bool,
    },
    /// Sol for this session, whatever its model.
    Switch {
        on: bool,
    },
    #[serde(rename = "ruling")]
    Decision {
        #[serde(rename = "ruling")]
        decision: PersonDecision,
    },
    /// Forgets the chosen mode and the task.
    Reset,
    /// The request fields that are Sol's rather than the person's.
    Tuned {
        #[serde(with = "StoredTuning")]
        own: SolTuning,
        /// The person's own effort, which `max` or `pro` took the place of.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        displaced: Option<String>,
    },
    /// The time since the last event went on a question to the person, which the host does not log.
    Waited,
    /// What child agents have spent over the whole session, which otherwise stands only in their own logs.
    Children {
        #[serde(with = "StoredUsage")]
        tokens: SolUsage,
        #[serde(default, skip_serializing)]
        work: Option<WorkV1>,
    },
    /// What was found on disk between two calls.
    Look {
        disk: DiskChange,
        by_model: bool,
    },
    Call(Box<StoredCall>),
    /// Open work got PASS on this snapshot.
    Passed {
        snapshot: String,
    },
    Accepted {
        keys: Vec<u32>,
    },
    /// What runs in copies showed about the change between two snapshots.
    #[serde(rename = "trial")]
    CopyCheck {
        purpose: CopyCheckPurpose,
        from: String,
        snapshot: String,
        finding: Finding,
    },
    Restore {
        restore: RestoreRecord,
    },
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct WorkV1 {
    pub evidence: EvidenceV1,
}

// These three also cross to TypeScript, where they are free to change. Their stored form is fixed here.

#[derive(Serialize, Deserialize)]
#[serde(remote = "SolMode", rename_all = "kebab-case")]
enum StoredMode {
    Auto,
    Balanced,
    Coding,
    Frontend,
    Review,
    DeepAnalysis,
    Max,
    Pro,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "SolTuning", rename_all = "camelCase")]
struct StoredTuning {
    reasoning_effort: Option<String>,
    max_tokens: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "SolUsage")]
struct StoredUsage {
    input: u64,
    cached: u64,
    output: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    estimated: bool,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    v: u32,
    #[serde(flatten)]
    record: T,
}

impl SolRecord {
    pub fn json(&self) -> String {
        serde_json::to_string(&Versioned { v: VERSION, record: self }).unwrap_or_default()
    }

    /// What the transcript shows for it where Tiller's page is not there to hide it.
    pub fn line(&self, lang: Lang) -> Option<&'static str> {
        let phrase = match self {
            Self::Look { .. } | Self::Call(_) | Self::Passed { .. } | Self::CopyCheck { .. } => return None,
            Self::Restore { .. } => return None,
            Self::Accepted { .. } => say!("Accepted", "已接受"),
            Self::Switch { on: true } => say!("Sol turned on", "已开启 Sol"),
            Self::Switch { on: false } => say!("Sol turned off", "已关闭 Sol"),
            Self::Mode { .. } => say!("Mode saved", "已保存模式"),
            Self::Decision { decision: PersonDecision::ChangesAllowed } => {
                say!("This task may change files", "此任务可以修改文件")
            }
            Self::Decision { decision: PersonDecision::ChangesRefused } => {
                say!("This task stays read-only", "此任务保持只读")
            }
            Self::Decision { decision: PersonDecision::RiskConfirmed } => {
                say!("Risky actions confirmed", "已确认高风险操作")
            }
            Self::Reset => say!("Mode and task forgotten", "已清除模式和任务"),
            Self::Tuned { .. } => say!("Request settings adjusted", "已调整请求设置"),
            Self::Waited => say!("Waiting is not counted as working time", "等待时间不计入工作时长"),
            Self::Children { .. } => say!("A subagent's work was counted", "已计入子代理的工作"),
        };
        Some(phrase.get(lang))
    }

    /// Whether it turns Sol on or off.
    pub fn switch(&self) -> Option<bool> {
        match *self {
            Self::Switch { on } => Some(on),
            Self::Mode { on, .. } => on.then_some(true),
            _ => None,
        }
    }

    /// The record that is due after a call waited this long to be admitted. The gate's questions leave nothing
    /// in the log, so the wait would count as working time.
    pub fn after_wait(waited_ms: f64) -> Option<Self> {
        const LONGEST_WITHOUT_A_QUESTION_MS: f64 = 15_000.0;
        (waited_ms >= LONGEST_WITHOUT_A_QUESTION_MS).then_some(Self::Waited)
    }

    /// Nothing, for a malformed record or one of a later version.
    pub fn read(json: &str) -> Option<Self> {
        serde_json::from_str::<Versioned<Self>>(json)
            .ok()
            .filter(|it| (1..=VERSION).contains(&it.v))
            .map(|it| it.record)
    }
}

/// As much of a record as the page reads, which spares it the code for the rest.
#[derive(Deserialize)]
pub struct SolRecordHead {
    kind: HeadKind,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
enum HeadKind {
    #[serde(rename = "ruling")]
    Decision,
    #[serde(other)]
    Other,
}

impl SolRecordHead {
    /// Whether it is the person's answer about changes or risky actions.
    pub fn is_decision(&self) -> bool {
        self.kind == HeadKind::Decision
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decision_is_told_from_other_records_by_its_kind() {
        let is_decision = |json: &str| serde_json::from_str::<SolRecordHead>(json).unwrap().is_decision();
        assert!(is_decision(&SolRecord::Decision { decision: PersonDecision::ChangesAllowed }.json()));
        assert!(!is_decision(&SolRecord::Mode { mode: SolMode::Review, on: true }.json()));
        assert!(!is_decision(r#"{"v":2,"kind":"call","disk":{"kind":"ruling"}}"#));
    }

    #[test]
    fn only_a_long_wait_is_recorded() {
        assert_eq!([14_999.0, 15_000.0].map(SolRecord::after_wait), [None, Some(SolRecord::Waited)]);
    }
}
