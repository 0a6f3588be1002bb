//! Where a task stands. A phase reports what happened; only `blocked` restrains anything.

use serde::{Deserialize, Serialize};
use tiller_text::Phrase;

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
            Self::Idle => Phrase("Idle", "空闲"),
            Self::Inspect => Phrase("Inspect", "查看"),
            Self::Implement => Phrase("Implement", "实现"),
            Self::Verify => Phrase("Verify", "验证"),
            Self::Review => Phrase("Review", "复查"),
            Self::Fix => Phrase("Fix", "修复"),
            Self::Complete => Phrase("Complete", "完成"),
            Self::Blocked => Phrase("Blocked", "受阻"),
        }
    }
}
