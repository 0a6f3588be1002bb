//! What a clause means because of its neighbours.

use crate::clause::{Clause, Link};
use crate::follow_up::points_back;
use crate::intent::Intent;
use crate::tag::{ASK, Tags, role::*};

/// "…, if not nuke it", 顺手修了: a clause with no subject, whose verb the vocabulary need not know.
pub fn is_next_step(link: Link, terms: &[Tags]) -> bool {
    let roles = Tags::of(terms);
    let Some(head) = terms.iter().find(|term| !term.is(Filler | Only | Back) || term.is(Change)) else {
        return false;
    };
    let is_plain_verb = |term: &Tags| term.is(Change) && !term.is(Nounish | Inflected);
    if roles.is(Han) {
        let ends_with_verb = terms.last().is_some_and(is_plain_verb);
        let acts = terms.windows(2).any(|pair| {
            pair[1].is(Firm)
                && (pair[0].is(Change)
                    || !pair[1].is(Determiner) && !pair[0].is(ASK | Filler) && pair[1].is(Once))
        }) || terms.iter().any(|term| term.is(Change) && term.is(Firm))
            || terms.iter().rev().take(2).any(is_plain_verb)
            || terms.last().is_some_and(|last| last.is(Change));
        let describes = roles.is(Subject | Myself | Light | Report) || roles.is(Symptom) && !ends_with_verb;
        (acts || link == Link::Then) && !describes
            || roles.is(Repair) && !roles.is(Subject | Aspect | Determiner)
    } else {
        let ends_with_order = terms.windows(3).rev().take(2).any(|end| {
            !end[0].is(Subject | Aux | Grammar)
                && end[1].is(Change)
                && !end[1].is(Inflected)
                && end[2].is(Pronoun)
        });
        let may_be_verb = head.is(Change) && !head.is(Inflected) || *head == Tags::default();
        link == Link::Then && may_be_verb && !roles.is(Aux) || head.is(If) && ends_with_order
    }
}

/// "Why two helpers? One will do": a few words after an ask that neither describe nor qualify it.
pub fn is_unexplained(link: Link, terms: &[Tags], after_question: bool) -> bool {
    let roles = Tags::of(terms);
    let describes = Subject | Aux | Symptom | Flaw | Work | File | Myself | Hold;
    let qualifies = Deep | Strategy | Only | Report | Why | ASK;
    let has_verb = terms.iter().any(|term| term.is(Change) && !term.is(Inflected));
    if roles.is(describes | qualifies) || link == Link::And {
        return false;
    }
    if roles.is(Han) {
        // 了 may end an order, as in 都做了; anywhere else it reports.
        let reports = roles.is(Aspect) && !terms.iter().rev().nth(1).is_some_and(|verb| verb.is(Change));
        let is_name = !terms[0].is(Han) && !has_verb || terms[terms.len() - 1].is(Backend);
        return !reports && !is_name && (2..=8).contains(&terms.len());
    }
    let opens_plainly =
        terms.first().is_some_and(|head| !head.is(Determiner | Grammar | Inflected | Plain | Not));
    let has_unknown_word = terms.iter().any(|term| term.is_unknown());
    let stands_apart = after_question || link == Link::Sentence;
    (2..=6).contains(&terms.len()) && opens_plainly && (has_verb || has_unknown_word && stands_apart)
}

/// "Comments only" and "only the title should differ" say what may change. "Analysis only" does not.
pub fn names_scope(terms: &[Tags]) -> bool {
    let mut said = terms.iter().filter(|term| !term.is(Filler | Request));
    let singles_out =
        terms.first().is_some_and(|first| first.is(Only)) && terms.iter().skip(2).any(|term| term.is(Wish));
    singles_out
        || said.clone().count() <= 3
            && said.next_back().is_some_and(|last| last.is(Only))
            && said.next_back().is_some_and(|noun| !noun.is(ASK | Report | Question | Why | Back))
}

/// "Make it shorter" and "add more detail" may be about the last reply. "Fix it" and "add a test" are not.
pub fn changes_project(terms: &[Tags]) -> bool {
    let Some(at) = terms.iter().position(|term| term.is(Change | Light)) else { return false };
    let (verb, after, roles) = (terms[at], &terms[at + 1..], Tags::of(terms));
    // A preposition leads to what a text is about: "write an email about the API". Chinese may put the object first.
    let object_end = after.iter().position(|term| term.is(Grammar | Place) && !term.is(Determiner | Pronoun));
    let object = if verb.is(Han) { terms } else { &after[..object_end.unwrap_or(after.len())] };
    let names_part = Tags::of(object).is(File | Code | Everything | Ui | Backend | Symptom)
        && !roles.is(Report)
        && !points_back(object);
    let names_file = roles.is(File)
        && (roles.is(Destination) || terms.windows(2).any(|it| it[0].is(Onto) && it[1].is(File)));
    // "Make the changes", 按你说的改.
    let takes_up_proposal = match after {
        [] => terms[..at].iter().any(|term| term.is(GoAhead) && term.is(Back)),
        _ if !verb.is(Light) || verb.is(Nounish | Partial | Han) => false,
        [first, second, ..] if first.is(Determiner) => second.is(Touch),
        [first, ..] => first.is(Back) && !first.is(Pronoun),
    };
    verb.is(Mend) || names_part || names_file || takes_up_proposal
}

/// "I need a script".
pub fn wants_thing(terms: &[Tags]) -> bool {
    terms.windows(2).any(|pair| pair[0].is(Wish) && pair[1].is(Determiner))
}

/// Whether an ask turns the work named before it into its background. "I want to add a cache, how would I?" does;
/// "update the docs, then summarise" and "I need an export, is that doable?" do not.
pub fn makes_background(ask: Tags, terms: &[Tags], asked: bool) -> bool {
    let roles = Tags::of(terms);
    ask.is(Diagnose | Review | Study)
        || roles.is(Why | Concept)
        || asks_for_plan(terms)
        || asked && ask.is(Question) && !ask.is(Aux)
}

/// Of a clause that asks for words: whether they are to stand in for the work.
pub fn asks_for_plan(terms: &[Tags]) -> bool {
    let roles = Tags::of(terms);
    roles.is(Only | HowTo | Report | Strategy) && !roles.is(If)
}

/// "…but the README", "…, except for the tests".
pub fn is_exception(clause: &Clause) -> bool {
    let roles = Tags::of(&clause.terms);
    let is_noun_phrase =
        clause.link == Link::But && !roles.is(ASK | Question | HowTo | Subject | Aux | Light | Han);
    let excepts = clause.terms.iter().take(3).any(|term| term.is(Except));
    is_noun_phrase || excepts && (clause.link != Link::Sentence || !roles.is(ASK | Question | HowTo | Aux))
}

/// What earlier clauses of the same sentence mean for later ones.
#[derive(Default)]
pub struct Sentence {
    pub is_conditional: bool,
    /// The last clause talks about acting: "how do I branch…", "I pull…".
    discusses: bool,
}

impl Sentence {
    /// In "how do I branch and push", "push" is still part of the question.
    pub fn absorbs(&self, clause: &Clause, roles: Tags) -> bool {
        self.discusses && clause.link == Link::And && !roles.is(Request | Repair)
    }

    pub fn advance(&mut self, clause: &Clause, roles: Tags, found: Intent) {
        self.is_conditional |= clause
            .terms
            .iter()
            .find(|term| !term.is(Filler))
            .is_some_and(|head| head.is(If | Except) || head.is(Place) && found == Intent::Statement);
        let opens = match found {
            Intent::Ask(ask) => {
                roles.is(HowTo) && !ask.is(Diagnose | Look | Study)
                    || ask.is(Question | Aux) && (roles.is(Change) || !ask.is(Why))
            }
            Intent::Statement => roles.is(Subject) && roles.is(Change) && !roles.is(Symptom),
            Intent::Order | Intent::Leaning | Intent::Wish => false,
        };
        self.discusses = opens || self.discusses && clause.link == Link::And;
    }
}
