//! What a feature can hold a session to.

use serde::{Deserialize, Serialize};
use tiller_workspace::CopyMove;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum GateRestriction {
    /// Plan mode: reads run, changes are refused, the person is asked about the rest.
    Plan,
    /// The same as Plan, for another cause. `way_out` is one English sentence that tells the
    /// model how the restriction is lifted.
    ReadOnly { way_out: String },
    /// The task only looks read-only. Checks run, and anything else that is not a read asks
    /// whether changes are wanted. Where nobody can be asked, everything runs.
    GuessedReadOnly,
    /// Other sessions work in the same folder. As for a guess, but where nobody can be asked, no change runs.
    SharedFolder,
    /// Everything runs, except that publishing, deploying and destroying ask first.
    ConfirmRisky,
    /// The same, but for a plain push, which the person has asked for.
    ConfirmRiskyExceptPush,
    /// A trial may change only its copy of the project. What cannot be kept inside that asks first.
    OwnCopy { paths: CopyMove, may_run_unconfined: bool },
    /// Nothing runs. `reason` is the whole refusal, in English: why, and what to do next.
    Stopped { reason: String },
}

impl GateRestriction {
    /// Whether changes are refused outright.
    pub fn is_strict(&self) -> bool {
        matches!(self, Self::Plan | Self::ReadOnly { .. })
    }

    pub fn asks_before_changes(&self) -> bool {
        matches!(self, Self::GuessedReadOnly | Self::SharedFolder)
    }
}

/// What the server must find out before a call can be judged. Each takes time, so it is done only if needed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct GateNeeds {
    /// How commands can be confined. Needed exactly when the session is read-only.
    pub confinement: bool,
    /// The current branch.
    pub checkout: bool,
    /// Whether the call stays in a trial's copy.
    pub copy: bool,
}

impl GateNeeds {
    pub fn of(restrictions: &[GateRestriction]) -> Self {
        Self {
            confinement: restrictions.iter().any(|held| held.is_strict() || held.asks_before_changes()),
            checkout: restrictions.contains(&GateRestriction::ConfirmRiskyExceptPush),
            copy: restrictions.iter().any(|held| matches!(held, GateRestriction::OwnCopy { .. })),
        }
    }
}

/// What the person decided about a restriction, for the feature that imposed it to record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum PersonDecision {
    /// The answer to the question before a first change: this task may change things.
    ChangesAllowed,
    /// The other answer: it stays read-only.
    ChangesRefused,
    /// Risky actions need no more confirmation in this task.
    RiskConfirmed,
}
