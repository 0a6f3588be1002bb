//! Whether a message belongs to the task before it.
//!
//! The two mistakes cost differently. Ending a writing task forgets its unverified changes, and continuing a
//! read-only one holds a new request back. So doubt continues the first kind and ends the second.

use crate::SolProfile;
use crate::message::Message;
use crate::role::*;
use crate::target::{is_topic, points_back};

/// A remark of at most this many words only makes sense as a follow-up.
const FRAGMENT_WORDS: usize = 5;
/// Up to this length, "it" or "again" more likely means something from an earlier turn than from this one.
const SHORT_WORDS: usize = 9;
/// How many terms make up a message's opening.
const OPENING_TERMS: usize = 4;

pub fn continues(message: &Message, previous: SolProfile, wants_only_words: bool) -> bool {
    let roles = message.roles();
    let opening = Roles::of(&message.terms[..message.terms.len().min(OPENING_TERMS)]);
    let was_writing = !previous.is_read_only();
    let is_remark = !(message.orders() || message.wants() || message.asks().is_some());
    let length = words(message, |term| !term.is(Filler | Request | OrderMarker));
    let is_short = length <= SHORT_WORDS;
    let topics = words(message, is_topic) + usize::from(message.has_code);
    // "Thanks" and "now" lead into a new request as readily as into a follow-up.
    let has_lead_in = message.agrees() || opening.is(Transition | Resume);

    let refers_back = opening.is(RefersBack)
        || roles.is(RefersBack) && is_short
        || message.terms.iter().any(|term| term.is_all(RefersBack | Subject))
        || (is_short || was_writing) && !message.has_code && points_back(&message.terms);
    let has_no_subject = topics == 0 || has_lead_in && topics == 1 && !is_remark && !wants_only_words;
    let takes_up_proposal = message.agrees() && !was_writing && !wants_only_words;
    let comments = is_remark && (has_lead_in || length <= FRAGMENT_WORDS);
    let corrects = is_short && roles.is(Instead) && !wants_only_words;
    !roles.is(NewTask)
        && (refers_back || has_no_subject || takes_up_proposal || was_writing && (comments || corrects))
}

/// "Continue", "thanks", or one more fact: nothing that asks for a change.
pub fn only_carries_on(message: &Message, previous: SolProfile) -> bool {
    let roles = message.roles();
    let resumes = roles.is(Resume) && !message.approves();
    let describes = roles.is(Subject) || message.limits() || message.terms.is_empty();
    // Only a diagnosis is waiting for symptoms. Anywhere else they report a bug.
    let informs = !message.agrees()
        && match previous {
            SolProfile::Diagnose => {
                describes || roles.is(Symptom | RefersBack) || roles.is(Aux | Aspect) && !roles.is(Change)
            }
            _ => describes && !roles.is(Symptom | Flaw),
        };
    !(message.orders() || message.wants() || message.is_foreign()) && (resumes || informs)
}

/// Counts the wanted terms. An unlisted Chinese word is a term for each character, and most have two.
fn words(message: &Message, wanted: impl Fn(Roles) -> bool) -> usize {
    let halves = |term: &Roles| if term.is(Chinese) && term.is_unknown() { 1 } else { 2 };
    message.terms.iter().filter(|term| wanted(**term)).map(halves).sum::<usize>() / 2
}
