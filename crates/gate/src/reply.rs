//! What follows from the person's reply.

use serde::{Deserialize, Serialize};
use tiller_text::Lang;
use tiller_text::typed::fold;

use crate::question::offers;
use crate::typed::{self, Typed};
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
#[serde(rename_all = "camelCase")]
pub struct GateOutcome {
    /// Why the call does not run, for the model. Absent when it runs.
    pub refusal: Option<String>,
    /// The call is risky, and was refused for want of the person's confirmation.
    pub unconfirmed: bool,
    /// To be recorded in the session before the call runs.
    pub grant: Option<GateGrant>,
    /// The grant is for the project.
    pub for_project: bool,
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
    let is_shared = request.holds(&GateRestriction::SharedFolder);
    let meant = match reply {
        GateReply::Wrote { text } => {
            choice_in(request, text, doubt, &finding).map(|choice| GateReply::Chose { choice })
        }
        _ => None,
    };
    let outcome = match meant.as_ref().unwrap_or(reply) {
        GateReply::Chose { choice: GateChoice::Refuse } => GateOutcome {
            rulings: Vec::from_iter((doubt == Doubt::FirstChange).then_some(GateRuling::ChangesRefused)),
            ..refused(refusal::declined(request, doubt))
        },
        GateReply::Chose { choice: GateChoice::Project } => {
            GateOutcome { for_project: true, ..allowed(request, &finding, doubt, true) }
        }
        GateReply::Chose { choice } => allowed(request, &finding, doubt, *choice == GateChoice::Always),
        GateReply::Wrote { text } if text.trim().is_empty() => refused(refusal::declined(request, doubt)),
        GateReply::Wrote { text } => refused(refusal::answered_in_words(request, text.trim())),
        GateReply::Dismissed => refused(refusal::dismissed(request)),
        GateReply::Unattended if doubt == Doubt::FirstChange && !is_shared => GateOutcome::default(),
        GateReply::Unattended => refused(refusal::unattended(request, &finding, doubt)),
    };
    GateOutcome { unconfirmed: doubt == Doubt::Risk && outcome.refusal.is_some(), ..outcome }
}

impl GateReply {
    /// To a question whose only options are to allow once and to deny.
    pub fn is_yes(&self) -> bool {
        match self {
            Self::Chose { choice } => *choice == GateChoice::Once,
            Self::Wrote { text } => {
                fold(text) == "1" || matches!(typed::read(text), Some(Typed::Yes | Typed::Once))
            }
            Self::Dismissed | Self::Unattended => false,
        }
    }
}

/// The option that typed words name by its label or number, or by a plain yes or no.
fn choice_in(request: &GateRequest, text: &str, doubt: Doubt, finding: &Finding) -> Option<GateChoice> {
    let folded = fold(text);
    let name = folded.trim_end_matches(['.', '!', '。']).split_whitespace().collect::<Vec<_>>().join(" ");
    let named =
        offers(request, doubt, finding).into_iter().zip(1..).find(|((_, label, _), number): &(_, u8)| {
            [fold(label.0), fold(label.1), number.to_string()].contains(&name)
        });
    named.map(|((choice, ..), _)| choice).or_else(|| {
        Some(match typed::read(text)? {
            // That question is about the task. The others are about one call.
            Typed::Yes if doubt == Doubt::FirstChange => GateChoice::Always,
            Typed::Yes | Typed::Once => GateChoice::Once,
            Typed::No => GateChoice::Refuse,
        })
    })
}

fn allowed(request: &GateRequest, finding: &Finding, doubt: Doubt, lasting: bool) -> GateOutcome {
    let mut outcome = GateOutcome::default();
    match doubt {
        Doubt::Effect => outcome.grant = lasting.then(|| GateGrant::of(request, finding)),
        Doubt::Unconfined => {}
        Doubt::FirstChange => outcome.rulings.extend(lasting.then_some(GateRuling::ChangesAllowed)),
        Doubt::Risk => {
            // Whoever confirms a deploy has also said that the task is not read-only, but has not been
            // told of a shared folder.
            let guessed = request.holds(&GateRestriction::GuessedReadOnly)
                && !request.holds(&GateRestriction::SharedFolder);
            outcome.rulings.extend(guessed.then_some(GateRuling::ChangesAllowed));
            outcome.rulings.extend(lasting.then_some(GateRuling::RiskConfirmed));
        }
    }
    outcome
}
