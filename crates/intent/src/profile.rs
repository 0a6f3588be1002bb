use serde::{Deserialize, Serialize};

/// The kind of work a task asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum SolProfile {
    Answer,
    Diagnose,
    Review,
    DeepAnalysis,
    Modify,
    Frontend,
}

impl SolProfile {
    pub fn is_read_only(self) -> bool {
        !matches!(self, Self::Modify | Self::Frontend)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Answer => "answer",
            Self::Diagnose => "diagnose",
            Self::Review => "review",
            Self::DeepAnalysis => "deep-analysis",
            Self::Modify => "modify",
            Self::Frontend => "frontend",
        }
    }
}
