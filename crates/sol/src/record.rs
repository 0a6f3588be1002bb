//! The decisions that Sol stores in a session's log, because no host event implies them.

use serde::{Deserialize, Serialize};
use tiller_gate::PersonDecision;
use tiller_text::{Lang, Phrase};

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
        mode: SolMode,
        /// It also turns Sol on.
        #[serde(default)]
        on: bool,
    },
    /// Sol for this session, whatever its model.
    Switch {
        on: bool,
    },
    Ruling {
        ruling: PersonDecision,
    },
    /// Forgets the chosen mode and the task.
    Reset,
    /// The request fields that are Sol's rather than the person's.
    Tuned {
        own: SolTuning,
        /// The person's own effort, which `max` or `pro` took the place of.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        displaced: Option<String>,
    },
    /// The time since the last event went on a question to the person, which the host does not log.
    Waited,
    /// What child agents have spent over the whole session, which otherwise stands only in their own logs.
    Children {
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
            Self::Accepted { .. } => Phrase("Accepted", "已接受"),
            Self::Switch { on: true } => Phrase("Sol turned on", "已开启 Sol"),
            Self::Switch { on: false } => Phrase("Sol turned off", "已关闭 Sol"),
            Self::Mode { .. } => Phrase("Mode saved", "已保存模式"),
            Self::Ruling { ruling: PersonDecision::ChangesAllowed } => {
                Phrase("This task may change files", "此任务可以修改文件")
            }
            Self::Ruling { ruling: PersonDecision::ChangesRefused } => {
                Phrase("This task stays read-only", "此任务保持只读")
            }
            Self::Ruling { ruling: PersonDecision::RiskConfirmed } => {
                Phrase("Risky actions confirmed", "已确认高风险操作")
            }
            Self::Reset => Phrase("Mode and task forgotten", "已清除模式和任务"),
            Self::Tuned { .. } => Phrase("Request settings adjusted", "已调整请求设置"),
            Self::Waited => Phrase("Waiting is not counted as working time", "等待时间不计入工作时长"),
            Self::Children { .. } => Phrase("A subagent's work was counted", "已计入子代理的工作"),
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

    /// Whether a stored record is the person's answer about changes or risky actions. It does not parse,
    /// so that the page needs no JSON reader.
    pub fn is_ruling(json: &str) -> bool {
        json.contains(r#""kind":"ruling""#)
    }

    /// Nothing, for a malformed record or one of a later version.
    pub fn read(json: &str) -> Option<Self> {
        serde_json::from_str::<Versioned<Self>>(json)
            .ok()
            .filter(|it| (1..=VERSION).contains(&it.v))
            .map(|it| it.record)
    }
}

/// The part of Sol Kit's logged state that carries over.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SolKitSnapshot {
    schema_version: u32,
    mode: SolMode,
    mode_explicitly_selected: bool,
}

impl SolKitSnapshot {
    pub fn read(json: &str) -> Option<Self> {
        serde_json::from_str::<Self>(json).ok().filter(|snapshot| matches!(snapshot.schema_version, 1 | 2))
    }

    pub fn chosen_mode(&self) -> Option<SolMode> {
        self.mode_explicitly_selected.then_some(self.mode)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ruling_is_told_from_other_records_without_parsing() {
        assert!(SolRecord::is_ruling(&SolRecord::Ruling { ruling: PersonDecision::ChangesAllowed }.json()));
        assert!(!SolRecord::is_ruling(&SolRecord::Mode { mode: SolMode::Review, on: true }.json()));
    }
}
