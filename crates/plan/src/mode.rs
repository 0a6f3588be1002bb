//! The two modes, and what the host says about them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum PlanMode {
    #[default]
    Build,
    Plan,
}

impl PlanMode {
    pub const ALL: [Self; 2] = [Self::Build, Self::Plan];

    /// As config spells it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Build => "build",
            Self::Plan => "plan",
        }
    }

    pub fn of_id(id: &str) -> Self {
        if id == Self::Plan.id() { Self::Plan } else { Self::Build }
    }

    /// The same in every language, as in the host.
    pub fn name(self) -> &'static str {
        match self {
            Self::Build => "Build",
            Self::Plan => "Plan",
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Build => Self::Plan,
            Self::Plan => Self::Build,
        }
    }
}

/// The host's `plan` projection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct PlanProjection {
    pub active: bool,
    /// A switch away from `active` waits for the model's next step.
    pub pending: bool,
}

impl PlanProjection {
    pub fn target(self) -> PlanMode {
        if self.active == self.pending { PlanMode::Build } else { PlanMode::Plan }
    }
}
