//! What follows from the person's reply.

use serde::{Deserialize, Serialize};
use tiller_config::Lang;

use crate::verdict::{Doubt, Stand};
use crate::{Finding, GateChoice, GateGrant, GateRequest, GateRestriction, GateRuling, refusal};

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum GateReply {
    Chose {
        choice: GateChoice,
    },
    /// The person typed an answer of their own, or skipped the question and left it empty.
    Wrote {
        text: String,
    },
    Dismissed,
    /// There is nobody to ask.
    Unattended,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct GateOutcome {
    /// Why the call does not run, for the model. Absent when it runs.
    pub refusal: Option<String>,
    /// The call is risky, and was refused for want of the person's confirmation.
    pub unconfirmed: bool,
    /// To be recorded in the session before the call runs.
    pub grant: Option<GateGrant>,
    /// For the features that imposed the restrictions.
    pub rulings: Vec<GateRuling>,
}

pub fn settle(request: &GateRequest, reply: &GateReply) -> GateOutcome {
    let refused = |reason| GateOutcome { refusal: Some(reason), ..GateOutcome::default() };
    let (stand, finding) = request.weigh(Lang::En);
    let doubt = match stand {
        Stand::Allow => return GateOutcome::default(),
        Stand::Deny => return refused(refusal::forbidden(request, &finding)),
        Stand::Ask(doubt) => doubt,
    };
    let outcome = match reply {
        GateReply::Chose { choice: GateChoice::Refuse } => GateOutcome {
            rulings: Vec::from_iter((doubt == Doubt::Guess).then_some(GateRuling::ChangesRefused)),
            ..refused(refusal::declined(request, doubt, None))
        },
        GateReply::Chose { choice } => allowed(request, &finding, doubt, *choice == GateChoice::Always),
        GateReply::Wrote { text } => {
            let feedback = Some(text.trim()).filter(|text| !text.is_empty());
            refused(refusal::declined(request, doubt, feedback))
        }
        GateReply::Dismissed => refused(refusal::dismissed(request)),
        GateReply::Unattended if doubt == Doubt::Guess => GateOutcome::default(),
        GateReply::Unattended => refused(refusal::unattended(request, &finding, doubt)),
    };
    GateOutcome { unconfirmed: doubt == Doubt::Risk && outcome.refusal.is_some(), ..outcome }
}

fn allowed(request: &GateRequest, finding: &Finding, doubt: Doubt, lasting: bool) -> GateOutcome {
    let mut outcome = GateOutcome::default();
    match doubt {
        Doubt::Effect => outcome.grant = lasting.then(|| GateGrant::of(request, finding)),
        Doubt::Guess => outcome.rulings.extend(lasting.then_some(GateRuling::ChangesAllowed)),
        Doubt::Risk => {
            // Whoever confirms a deploy has also said that the task is not read-only.
            let guessed = request.holds(&GateRestriction::GuessedReadOnly);
            outcome.rulings.extend(guessed.then_some(GateRuling::ChangesAllowed));
            outcome.rulings.extend(lasting.then_some(GateRuling::RiskConfirmed));
        }
    }
    outcome
}
