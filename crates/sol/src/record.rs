//! The decisions that Sol stores in a session's log, because no host event implies them.

use serde::{Deserialize, Serialize};
use tiller_config::{Lang, Phrase};
use tiller_gate::GateRuling;

use crate::evidence::Evidence;
use crate::session::Activity;
use crate::{SolMode, SolPhase, SolTuning, SolUsage};

/// A children's record holds an [`Evidence`], so a change to that shape must still read the old one.
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum SolRecord {
    Mode {
        mode: SolMode,
    },
    Ruling {
        ruling: GateRuling,
    },
    /// Forgets the chosen mode and the task.
    Reset,
    /// The request fields that are Sol's rather than the person's.
    Tuned {
        own: SolTuning,
    },
    /// The time since the last event went on a question to the person, which the host does not log.
    Waited,
    Children(Box<ChildrenRecord>),
}

/// What child agents did, which otherwise stands only in their own logs.
///
/// It holds the resulting evidence instead of their calls, so no command output is copied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ChildrenRecord {
    /// Of all children, over the whole session.
    pub(crate) tokens: SolUsage,
    /// How many of the children's calls, and how many of the session's own events, `work` reflects.
    pub(crate) child_calls: u64,
    pub(crate) own_events: u64,
    pub(crate) work: Option<Work>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Work {
    pub evidence: Evidence,
    pub activity: Activity,
    pub visited: Vec<SolPhase>,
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

    /// What the transcript shows for it.
    pub fn line(&self, lang: Lang) -> &'static str {
        let phrase = match self {
            Self::Mode { .. } => Phrase("Mode saved", "已保存模式"),
            Self::Ruling { ruling: GateRuling::ChangesAllowed } => {
                Phrase("This task may change files", "此任务可以修改文件")
            }
            Self::Ruling { ruling: GateRuling::ChangesRefused } => {
                Phrase("This task stays read-only", "此任务保持只读")
            }
            Self::Ruling { ruling: GateRuling::RiskConfirmed } => {
                Phrase("Risky actions confirmed", "已确认高风险操作")
            }
            Self::Reset => Phrase("Mode and task forgotten", "已清除模式和任务"),
            Self::Tuned { .. } => Phrase("Request settings adjusted", "已调整请求设置"),
            Self::Waited => Phrase("Waiting is not counted as working time", "等待时间不计入工作时长"),
            Self::Children(_) => Phrase("A subagent's work was counted", "已计入子代理的工作"),
        };
        phrase.get(lang)
    }

    /// Whether a stored record is the person's answer about changes or risky actions. It does not parse,
    /// so that the page needs no JSON reader.
    pub fn is_ruling(json: &str) -> bool {
        json.contains(r#""kind":"ruling""#)
    }

    /// Nothing, for a malformed record or one of a later version.
    pub fn read(json: &str) -> Option<Self> {
        serde_json::from_str::<Versioned<Self>>(json).ok().filter(|it| it.v == VERSION).map(|it| it.record)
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
        assert!(SolRecord::is_ruling(&SolRecord::Ruling { ruling: GateRuling::ChangesAllowed }.json()));
        assert!(!SolRecord::is_ruling(&SolRecord::Mode { mode: SolMode::Review }.json()));
    }
}
