//! Reads what one clause asks for.

use crate::tag::{ASK, Tags, role::*};
use crate::{chinese, english};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    /// An order to change something.
    Order,
    /// An order unless a question follows: "I want to add a cache".
    Leaning,
    /// How things ought to be, which may be only the background to a question: "it should return 404".
    Wish,
    /// A request for words, with the roles that say of which kind.
    Ask(Tags),
    Statement,
}

/// How far after a light verb its object may stand: "do a quick but careful security review".
const OBJECT_REACH: usize = 7;

/// Reads the part of a clause that is not negated. `asked` says that a question mark ends it.
pub fn intent(terms: &[Tags], asked: bool) -> Intent {
    let terms = read_only_ask(terms).unwrap_or(terms);
    let opening = Filler | Request | Wish | Only | GoAhead | Resume | Then | NewTask | Hold | Deep;
    let is_opening = |term: &Tags| term.is(opening) && !term.is(ASK | Change | Question | HowTo);
    let (lead, body) = terms.split_at(terms.iter().take_while(|term| is_opening(term)).count());
    if body.is_empty() {
        return Intent::Statement;
    }
    let lead = Tags::of(lead);
    let found = match (report(lead, body), Tags::of(terms).is(Han)) {
        (Some(report), _) => Intent::Ask(if report.is(ASK) { report } else { Explain }),
        (None, true) => chinese::intent(lead, body, asked),
        (None, false) => english::intent(lead, body, asked),
    };
    if matches!(found, Intent::Ask(_)) && names_destination(body) { Intent::Order } else { found }
}

/// The ask that follows an opening "read-only": "a read-only security review of the parser".
pub fn read_only_ask(terms: &[Tags]) -> Option<&[Tags]> {
    const ADJECTIVES: usize = 2;
    let at = terms.iter().position(|term| term.is(Ban) || !term.is(Filler | Request | Determiner | Only))?;
    let rest = terms[at].is(Ban).then(|| &terms[at + 1..])?;
    let ask = rest.iter().take(ADJECTIVES + 1).position(|term| term.is(ASK))?;
    // In "read-only users check in twice" and "read-only check fails", it describes a subject.
    let is_adjective = |term: &Tags| {
        term.is(Filler | Flaw | Deep | Code | Strategy | Work) || term.is(Han) && !term.is(Change) && ask == 1
    };
    let is_subject = rest.get(ask + 1).is_some_and(|next| next.is(Symptom | Aux));
    (rest[..ask].iter().all(is_adjective) && !is_subject).then(|| &rest[ask..])
}

/// Words that are to go into a file are a change: "summarise the commits into NOTES.md".
fn names_destination(body: &[Tags]) -> bool {
    let is_written_to = |pair: &[Tags]| pair[0].is(Onto) && pair[1].is(File);
    let ends_with_place = body.last().is_some_and(|last| last.is(Destination)) && !body[0].is(Question | Aux);
    ends_with_place
        || !Tags::of(body).is(Question)
            && (Tags::of(body).is(Destination) || body.windows(2).any(is_written_to))
}

/// The noun that makes a clause ask for words: "write a summary", but not "write a summary function".
fn report(lead: Tags, body: &[Tags]) -> Option<Tags> {
    let head = body[0];
    let wants_thing = head.is(Determiner) && !head.is(Pronoun) && lead.is(Wish | Request) || lead.is(Deep);
    let mut object = if Tags::of(body).is(Han) {
        let verb = body.iter().position(|term| term.is(Light | Change));
        let start = match verb {
            Some(verb) => body[verb].is(Light).then_some(verb),
            None => (wants_thing || lead.is(Wish)).then_some(0),
        };
        start?..body.len()
    } else if head.is(Light) || wants_thing {
        // A second determiner opens another phrase: "write a script that prints a report".
        let mut determiners = usize::from(head.is(Determiner));
        let in_object = |term: &&Tags| {
            determiners += usize::from(term.is(Determiner));
            (determiners < 2 || Tags::of(body).is(Work)) && !term.is(Grammar | Question)
        };
        0..1 + body.iter().skip(1).take(OBJECT_REACH).take_while(in_object).count()
    } else {
        return None;
    };
    let ends_phrase =
        |at: usize| body.get(at + 1).is_none_or(|next| next.is(Grammar | Filler | Question | Report | Here));
    // "Make a todo list" and "create a sales report" name things to build.
    let is_artefact = |at: usize| {
        let is_making = head.is(Change) && !head.is(Nounish);
        is_making
            && body[at].is(Explain)
            && at > 0
            && !body[at - 1].is(Determiner | Filler | Deep | Strategy | Backend | Han)
    };
    object.find(|at| body[*at].is(Report) && ends_phrase(*at) && !is_artefact(*at)).map(|at| body[at])
}
