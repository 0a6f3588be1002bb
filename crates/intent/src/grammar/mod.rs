//! Finds the purpose of one clause from its own words.

mod after_ask;
mod chinese;
mod english;

pub use after_ask::{is_next_step, is_terse_remark};

use crate::purpose::Purpose;
use crate::role::*;

/// How far after a light verb its object may stand: "do a quick but careful security review".
const OBJECT_REACH: usize = 7;

/// Reads the part of a clause that is not negated. `asked` says that a question mark ends it.
pub fn purpose(terms: &[Roles], asked: bool) -> Purpose {
    let terms = read_only_ask(terms).unwrap_or(terms);
    let opening = Filler | Request | Want | Only | GoAhead | Resume | Then | NewTask | NotYet | Depth;
    let is_opening = |term: &Roles| term.is(opening) && !term.is(AskVerb | Change | Question | HowTo);
    let (lead, body) = terms.split_at(terms.iter().take_while(|term| is_opening(term)).count());
    if body.is_empty() {
        return Purpose::Statement;
    }
    let lead = Roles::of(lead);
    let found = match (report(lead, body), Roles::of(terms).is(Chinese)) {
        (Some(report), _) => Purpose::Ask(if report.is(AskVerb) { report } else { Explain }),
        (None, true) => chinese::purpose(lead, body, asked),
        (None, false) => english::purpose(lead, body, asked),
    };
    if matches!(found, Purpose::Ask(_)) && names_destination(body) { Purpose::Order } else { found }
}

/// The ask that follows an opening "read-only": "a read-only security review of the parser".
pub fn read_only_ask(terms: &[Roles]) -> Option<&[Roles]> {
    const ADJECTIVES: usize = 2;
    let at = terms.iter().position(|term| term.is(Ban) || !term.is(Filler | Request | Determiner | Only))?;
    let rest = terms[at].is(Ban).then(|| &terms[at + 1..])?;
    let ask = rest.iter().take(ADJECTIVES + 1).position(|term| term.is(AskVerb))?;
    // In "read-only users check in twice" and "read-only check fails", it describes a subject.
    let is_adjective = |term: &Roles| {
        term.is(Filler | Flaw | Depth | Code | Design | Reviewable)
            || term.is(Chinese) && !term.is(Change) && ask == 1
    };
    let is_subject = rest.get(ask + 1).is_some_and(|next| next.is(Symptom | Aux));
    (rest[..ask].iter().all(is_adjective) && !is_subject).then(|| &rest[ask..])
}

/// Words that are to go into a file are a change: "summarise the commits into NOTES.md".
fn names_destination(body: &[Roles]) -> bool {
    let is_written_to = |pair: &[Roles]| pair[0].is(Onto) && pair[1].is(File);
    let ends_with_place = body.last().is_some_and(|last| last.is(Destination)) && !body[0].is(Question | Aux);
    ends_with_place
        || !Roles::of(body).is(Question)
            && (Roles::of(body).is(Destination) || body.windows(2).any(is_written_to))
}

/// The noun that makes a clause ask for words: "write a summary", but not "write a summary function".
fn report(lead: Roles, body: &[Roles]) -> Option<Roles> {
    let head = body[0];
    let wants_thing = head.is(Determiner) && !head.is(Pronoun) && lead.is(Want | Request) || lead.is(Depth);
    let mut object = if Roles::of(body).is(Chinese) {
        let verb = body.iter().position(|term| term.is(LightVerb | Change));
        let start = match verb {
            Some(verb) => body[verb].is(LightVerb).then_some(verb),
            None => (wants_thing || lead.is(Want)).then_some(0),
        };
        start?..body.len()
    } else if head.is(LightVerb) || wants_thing {
        // A second determiner opens another phrase: "write a script that prints a report".
        let mut determiners = usize::from(head.is(Determiner));
        let in_object = |term: &&Roles| {
            determiners += usize::from(term.is(Determiner));
            (determiners < 2 || Roles::of(body).is(Reviewable)) && !term.is(Grammar | Question)
        };
        0..1 + body.iter().skip(1).take(OBJECT_REACH).take_while(in_object).count()
    } else {
        return None;
    };
    let ends_phrase = |at: usize| {
        body.get(at + 1).is_none_or(|next| next.is(Grammar | Filler | Question | Report | InProject))
    };
    // "Make a todo list" and "create a sales report" name things to build.
    let is_artefact = |at: usize| {
        let is_making = head.is(Change) && !head.is(AlsoNoun);
        is_making
            && body[at].is(Explain)
            && at > 0
            && !body[at - 1].is(Determiner | Filler | Depth | Design | Backend | Chinese)
    };
    object.find(|at| body[*at].is(Report) && ends_phrase(*at) && !is_artefact(*at)).map(|at| body[at])
}
