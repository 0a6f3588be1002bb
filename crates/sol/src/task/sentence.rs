//! What a clause means because of its neighbours.

use super::clause::{Clause, Link};
use super::intent::Intent;
use super::tag::{ASK, Tags, role::*};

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

/// "Why two helpers? One will do": a few words after a question that neither describe nor qualify it.
pub fn is_terse_order(terms: &[Tags]) -> bool {
    let describes = Subject
        | Aux
        | Aspect
        | Symptom
        | Flaw
        | Work
        | File
        | Deep
        | Strategy
        | Myself
        | Only
        | Report
        | Hold;
    let opens_plainly =
        terms.first().is_some_and(|head| !head.is(Determiner | Grammar | Inflected | Plain | Not));
    let has_unknown_word = terms.iter().any(|term| term.is_unknown() || term.is(Change));
    (2..=6).contains(&terms.len()) && opens_plainly && has_unknown_word && !Tags::of(terms).is(describes)
}

/// "…but the README", "…, except for the tests".
pub fn is_exception(clause: &Clause) -> bool {
    let roles = Tags::of(&clause.terms);
    let is_noun_phrase =
        clause.link == Link::But && !roles.is(ASK | Question | HowTo | Subject | Aux | Light | Han);
    is_noun_phrase
        || clause.link != Link::Sentence && clause.terms.first().is_some_and(|first| first.is(Except))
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
