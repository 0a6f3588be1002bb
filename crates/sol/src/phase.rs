//! Where a task stands. A phase reports what happened; only `blocked` restrains anything.

use serde::{Deserialize, Serialize};
use tiller_text::{Phrase, say};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum SolPhase {
    /// No task has begun.
    #[default]
    Idle,
    Inspect,
    Implement,
    Verify,
    Review,
    Fix,
    Complete,
    Blocked,
}

impl SolPhase {
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Inspect => "inspect",
            Self::Implement => "implement",
            Self::Verify => "verify",
            Self::Review => "review",
            Self::Fix => "fix",
            Self::Complete => "complete",
            Self::Blocked => "blocked",
        }
    }

    pub fn label(self) -> Phrase {
        match self {
            Self::Idle => say!("Idle", "空闲"),
            Self::Inspect => say!("Inspect", "查看"),
            Self::Implement => say!("Implement", "实现"),
            Self::Verify => say!("Verify", "验证"),
            Self::Review => say!("Review", "复查"),
            Self::Fix => say!("Fix", "修复"),
            Self::Complete => say!("Complete", "完成"),
            Self::Blocked => say!("Blocked", "受阻"),
        }
    }
}
