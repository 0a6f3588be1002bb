//! What the chip and the panel show, and how they get it.
//!
//! | Need | Call |
//! |---|---|
//! | The view | RPC `sol/view` with [`SolViewRequest`], answering [`SolView`] |
//! | One file's diff | RPC `sol/diff` with [`SolDiffRequest`], answering a `FileDiff`, or nothing if it is gone |
//! | Accept, prove, stop, turn on or off | The `/sol` command of that name |
//! | Switch mode | The command `/sol mode <name>`, with `--confirm` after the person has confirmed |
//! | Add the preset | RPC `sol/preset` with [`SolPresetRequest`], answering [`SolPresetReply`]; loopback only |
//!
//! Fetch the view on mount, and again when the session's `tillerSol` projection ([`SolSignal`]),
//! its selected model, the language or Sol's settings change. Picking a model and editing settings
//! write no session event, so the projection cannot announce them. Nor does an edit made in an editor.
//!
//! Sol stores its decisions as runs of the command `sol-record`, each with a line for the transcript.
//!
//! Every `String` here is plain text in the requested language, ready to show.

use serde::{Deserialize, Serialize};
use tiller_intent::SolProfile;
use tiller_text::Lang;

use crate::evidence::{ChangedFile, SolVerdict};
use crate::restore::SolRestoreOffer;
use crate::{SolMode, SolPhase};

/// The value of the `tillerSol` projection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolSignal {
    /// Differs whenever the log has changed the view.
    pub revision: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolViewRequest {
    pub session: String,
    pub lang: Lang,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolDiffRequest {
    pub session: String,
    pub path: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SolView {
    /// Sol governs this session. When it does not, the rest is [`SolView::inactive`].
    pub active: bool,
    /// `/sol on` would make it so.
    pub available: bool,
    /// `provider/model`.
    pub route: String,
    pub mode: SolMode,
    /// Every mode, in the picker's order.
    pub modes: Vec<SolViewMode>,
    /// Absent in `auto` until the first message.
    pub profile: Option<SolProfile>,
    /// One sentence on what the model may do now.
    pub policy: String,
    pub phase: SolPhase,
    /// The phases this task can go through, in order. `idle` and `blocked` are never on it.
    pub track: Vec<SolViewPhase>,
    /// Absent where it would be `UNCHANGED`.
    pub verdict: Option<SolVerdict>,
    /// Why the phase is `blocked`, and the way on.
    pub blocked: Option<String>,
    /// `/sol continue` would take up work that a limit stopped.
    pub can_continue: bool,
    pub changed: Vec<ChangedFile>,
    /// At least this many changes are not in `changed`.
    pub changed_omitted: u32,
    pub checks: Vec<SolViewCheck>,
    /// Those that the approved plan lists.
    pub planned: Vec<SolViewCheck>,
    pub changed_tests: Vec<SolViewTest>,
    /// Its `command` is `PROVEN`, `UNPROVEN` or `UNKNOWN`.
    pub proof: Option<SolViewCheck>,
    /// What Sol is running now.
    pub activity: Option<String>,
    pub next_action: Option<String>,
    /// `/sol accept` has something to vouch for.
    pub acceptable: bool,
    pub restore: Option<SolRestoreOffer>,
    pub budgets: Vec<SolViewBudget>,
    /// A reached budget stops the work instead of warning.
    pub hard_budgets: bool,
    /// Limits reached and loops seen. The chip should show that there are some.
    pub warnings: Vec<String>,
}

impl SolView {
    pub fn inactive(available: bool) -> Self {
        Self {
            active: false,
            available,
            route: String::new(),
            mode: SolMode::Auto,
            modes: Vec::new(),
            profile: None,
            policy: String::new(),
            phase: SolPhase::Idle,
            track: Vec::new(),
            verdict: None,
            blocked: None,
            can_continue: false,
            changed: Vec::new(),
            changed_omitted: 0,
            checks: Vec::new(),
            planned: Vec::new(),
            changed_tests: Vec::new(),
            proof: None,
            activity: None,
            next_action: None,
            acceptable: false,
            restore: None,
            budgets: Vec::new(),
            hard_budgets: false,
            warnings: Vec::new(),
        }
    }
}

/// One entry of the mode picker. Its name and description come from [`SolMode`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SolViewMode {
    pub mode: SolMode,
    /// Ask the person first, then pass `--confirm`.
    pub needs_confirmation: bool,
    /// Why this mode cannot be picked on this model.
    pub unavailable: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolViewPhase {
    pub phase: SolPhase,
    /// The task has been in this phase, or is in it now.
    pub visited: bool,
}

/// An existing test that the model removed, skipped or edited.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolViewTest {
    pub path: String,
    pub detail: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolViewCheck {
    pub command: String,
    pub outcome: SolViewOutcome,
    /// The outcome in words, such as "passed · fresh".
    pub detail: String,
    /// The files are as it saw them.
    pub fresh: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum SolViewOutcome {
    Passed,
    Failed,
    /// It proves nothing either way; `detail` says why.
    Unproven,
}

/// One budget bar. Without a limit there is no bar, only `text`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolViewBudget {
    /// Stable across fetches and languages, such as `steps` or `cachedTokens`.
    pub id: String,
    pub label: String,
    /// May exceed `limit`, which may be zero.
    pub used: f64,
    pub limit: Option<f64>,
    /// Such as `12 / 40`, `1,250` or `unknown`.
    pub text: String,
    pub reached: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolPresetRequest {
    pub lang: Lang,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolPresetReply {
    /// The preset is in the picker now, whether or not this call put it there.
    pub installed: bool,
    pub message: String,
}
