//! The modes a person can choose in place of automatic classification.

use serde::{Deserialize, Serialize};
use tiller_intent::SolProfile;
use tiller_text::{Phrase, say, typed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum SolMode {
    Auto,
    Balanced,
    Coding,
    Frontend,
    Review,
    DeepAnalysis,
    Max,
    Pro,
}

impl SolMode {
    pub const ALL: [Self; 8] = [
        Self::Auto,
        Self::Balanced,
        Self::Coding,
        Self::Frontend,
        Self::Review,
        Self::DeepAnalysis,
        Self::Max,
        Self::Pro,
    ];

    /// The word that follows `/sol mode`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Balanced => "balanced",
            Self::Coding => "coding",
            Self::Frontend => "frontend",
            Self::Review => "review",
            Self::DeepAnalysis => "deep-analysis",
            Self::Max => "max",
            Self::Pro => "pro",
        }
    }

    /// Reads a name as people type it: `Deep Analysis` and `deep_analysis` are `deep-analysis`.
    pub fn named(typed: &str) -> Option<Self> {
        let letters = |word: &str| typed::fold(word).replace([' ', '-', '_'], "");
        let wanted = letters(typed);
        Self::ALL.into_iter().find(|mode| letters(mode.name()) == wanted)
    }

    /// The profile this mode imposes on every task; `auto` leaves it to the request.
    pub fn profile(self) -> Option<SolProfile> {
        match self {
            Self::Auto => None,
            Self::Balanced => Some(SolProfile::Answer),
            Self::Coding | Self::Max | Self::Pro => Some(SolProfile::Modify),
            Self::Frontend => Some(SolProfile::Frontend),
            Self::Review => Some(SolProfile::Review),
            Self::DeepAnalysis => Some(SolProfile::DeepAnalysis),
        }
    }

    /// Whether choosing this mode allows changes.
    pub(crate) fn allows_changes(self) -> bool {
        !matches!(self, Self::Auto | Self::Review | Self::DeepAnalysis)
    }

    /// Its effort is all that sets it apart from `coding`.
    pub(crate) fn is_about_effort(self) -> bool {
        matches!(self, Self::Max | Self::Pro)
    }

    /// The reasoning effort this mode asks for.
    pub fn effort(self) -> Option<&'static str> {
        match self {
            Self::Auto => None,
            Self::Balanced => Some("medium"),
            Self::Coding | Self::Frontend | Self::Review => Some("high"),
            Self::DeepAnalysis => Some("xhigh"),
            Self::Max => Some("max"),
            Self::Pro => Some("pro"),
        }
    }

    pub fn description(self) -> Phrase {
        match self {
            Self::Auto => say!("Reads each request and picks a profile", "根据每个请求自动选择任务类型"),
            Self::Balanced => say!("Answers briefly; may make small edits", "简洁回答，可做小幅修改"),
            Self::Coding => say!("Changes code, then checks it", "修改代码并加以验证"),
            Self::Frontend => say!("Changes UI and checks it in a browser", "修改界面并在浏览器中验证"),
            Self::Review => say!("Read-only: reports findings by line", "只读：逐行报告发现的问题"),
            Self::DeepAnalysis => say!("Read-only: investigates in depth", "只读：深入调查分析"),
            Self::Max => say!("Coding at the highest effort; costs more", "以最高推理强度编码，费用更高"),
            Self::Pro => say!(
                "Coding on a model with a pro effort; costs more",
                "在支持 pro 强度的模型上编码，费用更高",
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_the_same_however_it_is_typed() {
        for typed in ["deep-analysis", " Deep Analysis", "DEEP_ANALYSIS", "ｄｅｅｐ－ａｎａｌｙｓｉｓ"]
        {
            assert_eq!(SolMode::named(typed), Some(SolMode::DeepAnalysis));
        }
        assert_eq!(SolMode::named("deep"), None);
    }
}
