//! Picks the profile. A wrong read-only guess interrupts the person, so doubt falls on the side of writing.

use crate::follow_up::{continues, only_carries_on};
use crate::message::Message;
use crate::tag::{ASK, Tags, role::*};
use crate::{Reading, SolProfile};

/// Past this many terms, a request for study is taken to want depth.
const SHORT_TERMS: usize = 9;

pub fn decide(text: &str, previous: Option<SolProfile>) -> Reading {
    let message = &Message::read(text);
    let forbids_changes = message.forbids_changes();
    let wants_words = forbids_changes || wants_words(message);
    let continued = previous.filter(|previous| continues(message, *previous, wants_words));
    let profile = match continued {
        None if wants_words => reading_profile(message),
        None => writing_profile(message, None),
        Some(previous) if wants_words => match reading_profile(message) {
            // A question in the middle of the work does not end the work.
            _ if !previous.is_read_only() && !forbids_changes => previous,
            SolProfile::Answer if previous.is_read_only() => previous,
            profile => profile,
        },
        Some(previous) if previous.is_read_only() && only_carries_on(message, previous) => previous,
        Some(previous) => writing_profile(message, Some(previous)),
    };
    let asks_for_change = !wants_words && message.asks_for_change();
    Reading {
        profile,
        forbids_changes,
        asks_for_change,
        continues: continued.is_some(),
        test_order: crate::testing::test_order(text),
        build_ban: crate::testing::build_ban(text),
        asks_for_push: crate::pushing::asks_for_push(text),
    }
}

/// A read-only guess needs a request for words, and nothing beside it that could be an order or a wish.
fn wants_words(message: &Message) -> bool {
    let roles = message.roles();
    // Programs check, read and verify too, so such a verb counts only with something to find out.
    let seeks = Question | If | Why | Flaw | Work | Symptom | Deep | Strategy | Report | Myself;
    let asks = message.asks.is_some_and(|asks| {
        asks.is(ASK.without(Look) | Question | HowTo | Aux) || roles.is(seeks) || message.limits
    });
    let is_wish = message.ends_leaning && !roles.is(Myself);
    (asks || roles.is(Myself) && !message.leans)
        && !(message.orders || is_wish || message.approves() || message.is_foreign())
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
    let looks_into_fault = seeks_cause || asks.is(Look) && has(Symptom) && !has(Flaw);

    if asks.is(Review) && (has(Work) || !is_strategic && !looks_into_fault) {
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
