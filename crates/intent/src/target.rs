//! What a clause is about: a topic of its own, a part of the project, or something said before.

use crate::role::*;

/// Whether a term can be what a message is about.
pub fn is_topic(term: Roles) -> bool {
    term.is_unknown()
        || term.is(Neutral | File | Ui | MaybeUi | Backend)
        || term.is(Reviewable) && !term.is(Change)
}

/// A pronoun refers back only if nothing before it could be what it means, and no noun follows it.
pub fn points_back(terms: &[Roles]) -> bool {
    let mut rest = terms.iter().skip_while(|term| !term.is(Pronoun) && !is_topic(**term));
    let is_noun = |next: &Roles| is_topic(*next) && !next.is(Inflected) || next.is(Reviewable | Ui | Backend);
    rest.next()
        .is_some_and(|term| term.is(Pronoun) && !(term.is(Determiner) && rest.next().is_some_and(is_noun)))
}

/// "Make it shorter" and "add more detail" may be about the last reply. "Fix it" and "add a test" are not.
pub fn changes_project(terms: &[Roles]) -> bool {
    let Some(at) = terms.iter().position(|term| term.is(Change | LightVerb)) else { return false };
    let (verb, after, roles) = (terms[at], &terms[at + 1..], Roles::of(terms));
    // A preposition leads to what a text is about: "write an email about the API". Chinese may put the object first.
    let object_end =
        after.iter().position(|term| term.is(Grammar | Confining) && !term.is(Determiner | Pronoun));
    let object = if verb.is(Chinese) { terms } else { &after[..object_end.unwrap_or(after.len())] };
    let names_part = Roles::of(object).is(File | Code | Everything | Ui | Backend | Symptom)
        && !roles.is(Report)
        && !points_back(object);
    let names_file = roles.is(File)
        && (roles.is(Destination) || terms.windows(2).any(|it| it[0].is(Onto) && it[1].is(File)));
    // "Make the changes", 按你说的改.
    let takes_up_proposal = match after {
        [] => terms[..at].iter().any(|term| term.is_all(GoAhead | RefersBack)),
        _ if !verb.is(LightVerb) || verb.is(AlsoNoun | PartialChange | Chinese) => false,
        [first, second, ..] if first.is(Determiner) => second.is(GeneralChange),
        [first, ..] => first.is(RefersBack) && !first.is(Pronoun),
    };
    verb.is(ProjectChange) || names_part || names_file || takes_up_proposal
}
