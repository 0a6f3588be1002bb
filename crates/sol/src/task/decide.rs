//! Picks the profile. A wrong read-only guess interrupts the person, so doubt falls on the side of writing.

use super::message::Message;
use super::tag::{Tags, role::*};
use super::{Reading, SolProfile};

/// A message of at most this many terms leans on the conversation for its meaning.
const FRAGMENT_TERMS: usize = 3;
/// Up to this length, "it" more likely means something from an earlier turn than from this one.
const SHORT_TERMS: usize = 9;

pub fn decide(message: &Message, previous: Option<SolProfile>) -> Reading {
    let forbids_changes = message.forbids_changes();
    let wants_words = forbids_changes || wants_words(message);
    let continued = previous.filter(|_| continues(message, wants_words));
    let profile = match continued {
        None if wants_words => reading_profile(message),
        None => writing_profile(message, None),
        Some(previous) if wants_words => match reading_profile(message) {
            // A question in the middle of the work does not end the work.
            _ if !previous.is_read_only() && !forbids_changes => previous,
            SolProfile::Answer if previous.is_read_only() => previous,
            profile => profile,
        },
        Some(previous) if previous.is_read_only() && only_carries_on(message) => previous,
        Some(previous) => writing_profile(message, Some(previous)),
    };
    Reading { profile, forbids_changes, continues: continued.is_some() }
}

fn wants_words(message: &Message) -> bool {
    let roles = message.roles();
    let is_wish = !roles.is(Myself)
        && (message.ends_leaning
            || message.ends_wishing && (roles.is(Ui) || reading_profile(message) == SolProfile::Answer));
    let approves = message.agrees && message.terms.iter().any(|term| term.is(GoAhead) && term.is(Back));
    (message.asks.is_some() || roles.is(Myself) && !message.leans)
        && !(message.orders || is_wish || approves || message.is_foreign())
}

/// "Continue", "thanks", or one more fact for a diagnosis: nothing that asks for a change.
fn only_carries_on(message: &Message) -> bool {
    let roles = message.roles();
    let resumes = roles.is(Resume) && !message.terms.iter().any(|term| term.is(GoAhead) && term.is(Back));
    let informs =
        !message.agrees && (roles.is(Symptom | Subject) || message.limits || message.terms.is_empty());
    !(message.orders || message.leans || message.is_foreign()) && (resumes || informs)
}

fn continues(message: &Message, wants_words: bool) -> bool {
    let roles = message.roles();
    let is_request = message.orders || message.leans || message.asks.is_some();
    let length = message.terms.len() - message.count(Filler | Request | Firm);
    // A pronoun refers back only if nothing before it in the message could be what it means.
    let mut content = message
        .terms
        .iter()
        .skip_while(|term| !term.is(Pronoun) && !term.is_unknown() && !term.is(Plain | File | Ui | Backend));
    let points_back = content.next().is_some_and(|term| {
        term.is(Pronoun) && !term.is(Determiner)
            || term.is(Pronoun)
                && content.next().is_none_or(|next| next.is(Grammar | Filler | Aux | Change | Question))
    });
    let opens_back = message.terms.iter().take(4).any(|term| term.is(Back | Resume));
    !roles.is(NewTask)
        && (message.agrees
            || opens_back
            || length <= SHORT_TERMS && (points_back || roles.is(Back))
            || !is_request && (length <= FRAGMENT_TERMS || message.limits)
            || length <= 1 && (wants_words || message.orders))
}

fn reading_profile(message: &Message) -> SolProfile {
    let asks = message.asks.unwrap_or_default();
    let has = |wanted: Tags| message.roles().is(wanted);
    let is_long = message.terms.len() > SHORT_TERMS;
    let strategy = message.count(Strategy);

    let seeks_cause =
        has(Why) && (has(Symptom) || !has(Concept) && !asks.is(HowTo) && (asks.is(Why) || !asks.is(Explain)));
    let is_general = has(Concept) || asks.is(HowTo | Aux | Explain) && !message.pasted.is(Symptom);
    let has_fault = has(Symptom) && (!is_general || asks.is(Look | Study));
    let is_strategic = has(Deep) && strategy > 0 || strategy >= 2 && is_long;
    let is_study = asks.is(Study) && (strategy > 0 || is_long || !asks.is(Look));
    let is_deep = is_strategic
        || (has(Deep) || is_study)
            && (strategy > 0
                || !has(Symptom | Work) && !seeks_cause && (has(Deep) && asks.is(Study) || !has(Flaw)));
    let seeks_flaws =
        has(Flaw) && (has(Work) || asks.is(Look | Aux | Study)) || has(Work) && asks.is(Look | Study);

    if asks.is(Review) && (!is_strategic || has(Work)) {
        SolProfile::Review
    } else if is_deep && !(has(Symptom) && asks.is(Diagnose)) {
        SolProfile::DeepAnalysis
    } else if asks.is(Diagnose) || seeks_cause {
        SolProfile::Diagnose
    } else if seeks_flaws && !message.pasted.is(Symptom) && (!has_fault || has(Work) && has(Flaw)) {
        SolProfile::Review
    } else if has_fault {
        SolProfile::Diagnose
    } else {
        SolProfile::Answer
    }
}

fn writing_profile(message: &Message, previous: Option<SolProfile>) -> SolProfile {
    let interface = 3 * message.count(Ui) + 2 * message.count(MaybeUi);
    let backend = 2 * message.count(Backend);
    let is_frontend = match previous {
        Some(SolProfile::Frontend) => interface >= backend,
        Some(SolProfile::Modify) => message.count(Ui) > 0 && interface > backend,
        _ => interface > backend,
    };
    if is_frontend { SolProfile::Frontend } else { SolProfile::Modify }
}
