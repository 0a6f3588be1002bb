//! The one derivation of what a session may do. The gate enforces it; the prompt and the status quote it.

use tiller_gate::GateRestriction;
use tiller_intent::SolProfile;
use tiller_text::{Phrase, say};

use crate::SolMode;

/// How the refusal of a call begins while the task is blocked.
pub(crate) const STOP_DENIAL: &str = "Sol denied this call because the task is blocked.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Policy {
    /// No tool runs.
    Stopped,
    /// The mode forbids changes.
    ReadOnlyMode(SolMode),
    /// The person said to change nothing.
    Forbidden,
    /// The request only looks read-only.
    Guessed,
    Open,
}

impl Policy {
    pub fn derive(mode: SolMode, profile: Option<SolProfile>, forbidden: bool, stopped: bool) -> Self {
        match mode {
            _ if stopped => Self::Stopped,
            SolMode::Review | SolMode::DeepAnalysis => Self::ReadOnlyMode(mode),
            _ if forbidden => Self::Forbidden,
            SolMode::Auto if profile.is_some_and(SolProfile::is_read_only) => Self::Guessed,
            _ => Self::Open,
        }
    }

    pub fn denies_changes(self) -> bool {
        matches!(self, Self::Stopped | Self::ReadOnlyMode(_) | Self::Forbidden)
    }

    /// `stop_reason` is only asked for when the policy is [`Policy::Stopped`].
    pub fn restrictions(
        self,
        risks: Option<GateRestriction>,
        stop_reason: impl FnOnce() -> String,
    ) -> Vec<GateRestriction> {
        let read_only = |way_out: String| Some(GateRestriction::ReadOnly { way_out });
        let main = match self {
            Self::Stopped => Some(GateRestriction::Stopped { reason: stop_reason() }),
            Self::ReadOnlyMode(mode) => read_only(format!(
                "Sol is in {} mode; the user can allow changes with /sol mode coding or /sol mode auto.",
                mode.name(),
            )),
            Self::Forbidden => read_only(
                "The user said to change nothing; they can lift that by asking for the change, or with \
                 /sol mode coding."
                    .into(),
            ),
            Self::Guessed => Some(GateRestriction::GuessedReadOnly),
            Self::Open => None,
        };
        main.into_iter().chain(risks).collect()
    }

    pub fn description(self) -> Phrase {
        match self {
            Self::Stopped => say!("Stopped: no tool runs.", "已停止：不运行任何工具。"),
            Self::ReadOnlyMode(_) => say!("Read-only: this mode denies changes.", "只读：此模式拒绝改动。"),
            Self::Forbidden => say!("Read-only: you said to change nothing.", "只读：你要求不做任何改动。"),
            Self::Guessed => say!(
                "Looks read-only: reads and checks run, and the first change asks you.",
                "看起来是只读任务：可以读取和检查，首次改动前会询问你。",
            ),
            Self::Open => say!("Sol allows changes in this task.", "Sol 允许此任务修改文件。"),
        }
    }
}
