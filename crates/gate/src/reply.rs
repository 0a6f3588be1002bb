//! What follows from the person's reply.

use serde::{Deserialize, Serialize};
use tiller_text::Lang;
use tiller_text::typed::fold;

use crate::question::offers;
use crate::typed::{self, Typed};
use crate::verdict::{AskReason, Verdict};
use crate::{Finding, GateChoice, GateGrant, GateRequest, GateRestriction, PersonDecision, refusal};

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
    /// To be stored before the call runs.
    pub grant: Option<NewGrant>,
    /// For the features that imposed the restrictions.
    pub decisions: Vec<PersonDecision>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "scope", content = "grant", rename_all = "camelCase")]
pub enum NewGrant {
    Session(GateGrant),
    Project(GateGrant),
}

pub fn outcome_of(request: &GateRequest, reply: &GateReply) -> GateOutcome {
    let refused = |reason| GateOutcome { refusal: Some(reason), ..GateOutcome::default() };
    let (verdict, finding) = request.assess(Lang::En);
    let ask_reason = match verdict {
        Verdict::Allow => return GateOutcome::default(),
        Verdict::Deny => return refused(refusal::forbidden(request, &finding)),
        Verdict::Ask(ask_reason) => ask_reason,
    };
    let is_shared = request.holds(&GateRestriction::SharedFolder);
    let meant = match reply {
        GateReply::Wrote { text } => {
            choice_in(request, text, ask_reason, &finding).map(|choice| GateReply::Chose { choice })
        }
        _ => None,
    };
    let outcome = match meant.as_ref().unwrap_or(reply) {
        GateReply::Chose { choice: GateChoice::Refuse } => GateOutcome {
            decisions: Vec::from_iter(
                (ask_reason == AskReason::FirstChange).then_some(PersonDecision::ChangesRefused),
            ),
            ..refused(refusal::declined(request, ask_reason))
        },
        GateReply::Chose { choice } => allowed(request, &finding, ask_reason, *choice),
        GateReply::Wrote { text } if text.trim().is_empty() => {
            refused(refusal::declined(request, ask_reason))
        }
        GateReply::Wrote { text } => refused(refusal::answered_in_words(request, text.trim())),
        GateReply::Dismissed => refused(refusal::dismissed(request)),
        GateReply::Unattended if ask_reason == AskReason::FirstChange && !is_shared => GateOutcome::default(),
        GateReply::Unattended => refused(refusal::unattended(request, &finding, ask_reason)),
    };
    GateOutcome { unconfirmed: ask_reason == AskReason::Risk && outcome.refusal.is_some(), ..outcome }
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
fn choice_in(
    request: &GateRequest,
    text: &str,
    ask_reason: AskReason,
    finding: &Finding,
) -> Option<GateChoice> {
    let folded = fold(text);
    let name = folded.trim_end_matches(['.', '!', '。']).split_whitespace().collect::<Vec<_>>().join(" ");
    let named = offers(request, ask_reason, finding).into_iter().zip(1..).find(
        |((_, label, _), number): &(_, u8)| {
            name == number.to_string() || Lang::ALL.iter().any(|&lang| fold(label.get(lang)) == name)
        },
    );
    named.map(|((choice, ..), _)| choice).or_else(|| {
        Some(match typed::read(text)? {
            // That question is about the task. The others are about one call.
            Typed::Yes if ask_reason == AskReason::FirstChange => GateChoice::Always,
            Typed::Yes | Typed::Once => GateChoice::Once,
            Typed::No => GateChoice::Refuse,
        })
    })
}

fn allowed(
    request: &GateRequest,
    finding: &Finding,
    ask_reason: AskReason,
    choice: GateChoice,
) -> GateOutcome {
    let lasting = choice != GateChoice::Once;
    let mut outcome = GateOutcome::default();
    match ask_reason {
        AskReason::Effect => {
            let scope = if choice == GateChoice::Project { NewGrant::Project } else { NewGrant::Session };
            outcome.grant = lasting.then(|| scope(GateGrant::of(request, finding)));
        }
        AskReason::Unconfined => {}
        AskReason::FirstChange | AskReason::LeavesCopy => {
            outcome.decisions.extend(lasting.then_some(PersonDecision::ChangesAllowed))
        }
        AskReason::Risk => {
            // Confirming a deploy shows that the task is not read-only. It says nothing about a shared folder,
            // which this question did not mention.
            let guessed = request.holds(&GateRestriction::GuessedReadOnly)
                && !request.holds(&GateRestriction::SharedFolder);
            outcome.decisions.extend(guessed.then_some(PersonDecision::ChangesAllowed));
            outcome.decisions.extend(lasting.then_some(PersonDecision::RiskConfirmed));
        }
    }
    outcome
}
