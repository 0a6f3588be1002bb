//! What `/sol` answers, and what the host must still do for it.

use serde::Serialize;

use crate::evidence::SolCopyCheck;
use crate::restore::SolRestoreAsk;
use crate::{SolNotice, SolRecord};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SolAnswer {
    pub text: String,
    pub refused: bool,
    /// To be written before the answer is given.
    pub record: Option<String>,
    /// The answer is still to come, from carrying this out.
    pub restore: Option<SolRestoreAsk>,
    /// Its outcome is added to `text`.
    pub action: Option<SolHostAction>,
    /// The record may change the verdict, which is then added to `text`.
    pub shows_verdict: bool,
    /// To be run. What they find is the answer.
    pub copy_checks: Vec<SolCopyCheck>,
    /// What Sol is running is to be stopped.
    pub stops: bool,
    /// Starts a turn.
    pub wake: Option<SolNotice>,
}

/// What `/sol` has the host do outside the session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum SolHostAction {
    AddPreset,
    /// Says what `ClearSettings` would remove.
    ListSettings,
    ClearSettings,
}

impl SolAnswer {
    pub(crate) fn say(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(crate) fn refuse(text: impl Into<String>) -> Self {
        Self { refused: true, ..Self::say(text) }
    }

    pub(crate) fn store(record: SolRecord, text: impl Into<String>) -> Self {
        Self { record: Some(record.json()), ..Self::say(text) }
    }
}
