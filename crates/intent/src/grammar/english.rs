//! An English clause shows its purpose in its first word after the politeness.

use crate::purpose::Purpose;
use crate::role::*;

/// `lead` holds the roles of the opening politeness, and `body` is the rest, never empty.
pub fn purpose(lead: Roles, body: &[Roles], asked: bool) -> Purpose {
    let all = Roles::of(body);
    let head = body[0];
    let next = body.get(1).copied().unwrap_or_default();
    let requested = lead.is(Request);
    let is_verb = requested || !head.is(Inflected) && !next.is(Aux);
    let has_object = next.is(Determiner | Pronoun | Everything);
    let is_inverted = head.is(Aux)
        && (asked || !head.is(Change) && next.is(Subject | Determiner | Pronoun | InProject | Inflected));
    let is_unlisted_verb = head.without(Ui | MaybeUi | Backend | Flaw | Reviewable) == Roles::default()
        && (has_object && !asked || requested && body.len() > 1)
        && !all.is(Aux | Question);

    // With no inversion, a question word only opens a subject or a place: "where it says X it should say Y".
    let is_relative =
        head.is(Question) && !head.is(Why | HowTo | AskVerb) && !asked && next.is(Subject) && all.is(Want);

    // "Count retries per host instead of globally" says how the program should work.
    let describes_program =
        head.is(Look | AlsoNoun) && all.is(Instead) && !all.is(Question | HowTo | If | Design);

    if is_relative || describes_program {
        Purpose::LikelyOrder
    } else if head.is(AskVerb) && is_verb {
        if !requested && opens_with_noun(body) { Purpose::Statement } else { Purpose::Ask(head) }
    } else if head.is(Question | HowTo) || is_inverted {
        Purpose::Ask(head)
    } else if head.is(Change) && is_verb {
        if lead.is(Want) && !requested {
            Purpose::LikelyOrder
        } else if requested || !head.is(AlsoNoun) || !asked && (has_object || body.len() == 1) {
            Purpose::Order
        } else if asked || next.is(Symptom | Inflected) && all.is(Symptom) {
            // "Build fails on Windows."
            Purpose::Expectation
        } else {
            Purpose::LikelyOrder
        }
    } else if is_unlisted_verb {
        Purpose::Order
    } else {
        without_opening_verb(lead, body, asked)
    }
}

/// "Review page needs a spinner", "report generation takes minutes".
fn opens_with_noun(body: &[Roles]) -> bool {
    let head = body[0];
    let opens_object = Determiner | Pronoun | Question | HowTo | If | Grammar | Reviewable;
    let mut subject = body[1..].iter().take(3).take_while(|term| !term.is(opens_object));
    let mut predicate =
        body.iter().skip(2).take_while(|term| !term.is(Question | HowTo | Subject | Determiner));
    let is_compound = head.is(AlsoNoun)
        && head.is(Explain)
        && body.get(1).is_some_and(|next| !next.is(opens_object | Inflected | Report | Filler));
    subject.any(|term| term.is(Want) || head.is(AlsoNoun) && term.is(Aux))
        || is_compound && predicate.any(|term| term.is(Aux | Symptom | Inflected))
}

fn without_opening_verb(lead: Roles, body: &[Roles], asked: bool) -> Purpose {
    let all = Roles::of(body);
    // "Async please."
    let is_terse_request = body.len() <= 4 && body[0].is_unknown() && body[body.len() - 1].is(Request);
    // "The build is red any idea why".
    // After a verb it is only an object: "the parser is what's wrong", "and returns why it failed".
    let run_on_question = body.iter().enumerate().find_map(|(at, term)| {
        let is_object = at > 0
            && (body[at - 1].is(Aux) && !body[at - 1].is(Symptom)
                || at == 1 && body[0].is_all(Inflected | Change));
        (term.is(Question) && term.is(HowTo | Why | OwnWords) && (asked || !is_object)).then_some(term)
    });
    // "If I delete it will anything break".
    let is_inverted =
        body[0].is(If) && body.windows(2).any(|pair| pair[0].is(Aux) && pair[1].is(Subject | Everything));
    let is_english = !all.is(Foreign) && !(all | lead).is_unknown();
    // A question mark alone also softens complaints and suggestions.
    let is_question = asked
        && is_english
        && (all.is(Question | Or | Design) || !all.is(Symptom | Change | Filler | Ui | MaybeUi));

    if is_terse_request || lead.is(Want | Request) && !all.is(Question) {
        Purpose::LikelyOrder
    } else if all.is(Want) && !all.is(HowTo | Why) {
        Purpose::Expectation
    } else if let Some(question) = run_on_question {
        Purpose::Ask(*question)
    } else if is_inverted {
        Purpose::Ask(Aux)
    } else if is_question {
        Purpose::Ask(Question)
    } else if all.is(Design) && (all | lead).is(Depth) {
        Purpose::Ask(Study)
    } else {
        Purpose::Statement
    }
}
