//! An English clause shows its intent in its first word after the politeness.

use crate::intent::Intent;
use crate::tag::{ASK, Tags, role::*};

/// `lead` holds the roles of the opening politeness, and `body` is the rest, never empty.
pub fn intent(lead: Tags, body: &[Tags], asked: bool) -> Intent {
    let all = Tags::of(body);
    let head = body[0];
    let next = body.get(1).copied().unwrap_or_default();
    let requested = lead.is(Request);
    let is_verb = requested || !head.is(Inflected) && !next.is(Aux);
    let has_object = next.is(Determiner | Pronoun | Everything);
    let is_inverted = head.is(Aux)
        && (asked || !head.is(Change) && next.is(Subject | Determiner | Pronoun | Here | Inflected));
    let is_unlisted_verb = head.without(Ui | MaybeUi | Backend | Flaw | Work) == Tags::default()
        && (has_object && !asked || requested && body.len() > 1)
        && !all.is(Aux | Question);

    // With no inversion, a question word only opens a subject or a place: "where it says X it should say Y".
    let is_relative =
        head.is(Question) && !head.is(Why | HowTo | ASK) && !asked && next.is(Subject) && all.is(Wish);

    // "Count retries per host instead of globally" says how the program should work.
    let redirects = head.is(Look | Nounish) && all.is(Instead) && !all.is(Question | HowTo | If | Strategy);

    if is_relative || redirects {
        Intent::Leaning
    } else if head.is(ASK) && is_verb {
        if !requested && opens_with_noun(body) { Intent::Statement } else { Intent::Ask(head) }
    } else if head.is(Question | HowTo) || is_inverted {
        Intent::Ask(head)
    } else if head.is(Change) && is_verb {
        if lead.is(Wish) && !requested {
            Intent::Leaning
        } else if requested || !head.is(Nounish) || !asked && (has_object || body.len() == 1) {
            Intent::Order
        } else if asked || next.is(Symptom | Inflected) && all.is(Symptom) {
            // "Build fails on Windows."
            Intent::Wish
        } else {
            Intent::Leaning
        }
    } else if is_unlisted_verb {
        Intent::Order
    } else {
        without_opening_verb(lead, body, asked)
    }
}

/// "Review page needs a spinner", "report generation takes minutes".
fn opens_with_noun(body: &[Tags]) -> bool {
    let head = body[0];
    let opens_object = Determiner | Pronoun | Question | HowTo | If | Grammar | Work;
    let mut subject = body[1..].iter().take(3).take_while(|term| !term.is(opens_object));
    let mut predicate =
        body.iter().skip(2).take_while(|term| !term.is(Question | HowTo | Subject | Determiner));
    let is_compound = head.is(Nounish)
        && head.is(Explain)
        && body.get(1).is_some_and(|next| !next.is(opens_object | Inflected | Report | Filler));
    subject.any(|term| term.is(Wish) || head.is(Nounish) && term.is(Aux))
        || is_compound && predicate.any(|term| term.is(Aux | Symptom | Inflected))
}

fn without_opening_verb(lead: Tags, body: &[Tags], asked: bool) -> Intent {
    let all = Tags::of(body);
    // "Async please."
    let is_terse_request = body.len() <= 4 && body[0].is_unknown() && body[body.len() - 1].is(Request);
    // "The build is red any idea why".
    // After a verb it is only an object: "the parser is what's wrong", "and returns why it failed".
    let run_on_question = body.iter().enumerate().find_map(|(at, term)| {
        let is_object = at > 0
            && (body[at - 1].is(Aux) && !body[at - 1].is(Symptom)
                || at == 1 && body[0].is(Inflected) && body[0].is(Change));
        (term.is(Question) && term.is(HowTo | Why | Voice) && (asked || !is_object)).then_some(term)
    });
    // "If I delete it will anything break".
    let inverts =
        body[0].is(If) && body.windows(2).any(|pair| pair[0].is(Aux) && pair[1].is(Subject | Everything));
    let is_english = !all.is(Foreign) && !(all | lead).is_unknown();
    // A question mark alone also softens complaints and suggestions.
    let is_question = asked
        && is_english
        && (all.is(Question | Or | Strategy) || !all.is(Symptom | Change | Filler | Ui | MaybeUi));

    if is_terse_request || lead.is(Wish | Request) && !all.is(Question) {
        Intent::Leaning
    } else if all.is(Wish) && !all.is(HowTo | Why) {
        Intent::Wish
    } else if let Some(question) = run_on_question {
        Intent::Ask(*question)
    } else if inverts {
        Intent::Ask(Aux)
    } else if is_question {
        Intent::Ask(Question)
    } else if all.is(Strategy) && (all | lead).is(Deep) {
        Intent::Ask(Study)
    } else {
        Intent::Statement
    }
}
