//! Reads each clause in the light of its neighbours: how far questions, conditions and negations reach.

use crate::ban::{ChangeBan, Strength, ban, negation_start};
use crate::clause::{Clause, Link};
use crate::grammar::{is_next_step, is_terse_remark, purpose, read_only_ask};
use crate::part::Part;
use crate::purpose::Purpose;
use crate::role::*;

pub fn read(clauses: &[Clause]) -> Vec<Part> {
    let mut context = Context::default();
    for (at, clause) in clauses.iter().enumerate() {
        context.read(clause, clauses.get(at + 1));
    }
    context.parts
}

/// What has been read so far.
#[derive(Default)]
struct Context {
    parts: Vec<Part>,
    has_ask: bool,
    has_order: bool,
    has_fact: bool,
    /// A question mark ended the last clause.
    after_question: bool,
    /// This sentence has set a condition, so a ban in it does not cover everything.
    in_condition: bool,
    /// The last clause only talks about acting, so "and" carries that on: "how do I branch and push".
    in_discussion: bool,
}

impl Context {
    fn read(&mut self, clause: &Clause, next: Option<&Clause>) {
        if clause.link == Link::Sentence {
            (self.in_condition, self.in_discussion) = (false, false);
        }
        let (stated, negated) = clause.terms.split_at(negation_start(&clause.terms));
        let roles = Roles::of(stated);
        let found = self.purpose(clause, stated, negated);
        let states = found == Purpose::Statement
            && !is_politeness(stated)
            && negated.is_empty()
            && !roles.is(Myself | NotYet);
        let at = self.parts.len();
        self.push(Part {
            agrees: opens_with_go_ahead(stated) && !clause.asked,
            states,
            limits: !negated.is_empty(),
            ..Part::new(found, if is_ruled_out(stated, negated) { &[] } else { stated }, clause.asked)
        });

        let ban = self.ban(clause, found, stated, negated);
        if ban.is_some() && next.is_some_and(is_exception) {
            // "Change nothing but the README" is an order to change the README.
            self.push(Part::new(Purpose::Order, &[], false));
        } else {
            self.parts[at].ban = ban;
        }
        // What runs on from a negation is not negated: 别解释了直接改.
        let restarts = |term: &Roles| term.is(Only) || ban.is_some() && term.is(AskVerb);
        if let Some(start) = (2..negated.len()).find(|at| restarts(&negated[*at])) {
            let rest = &negated[start..];
            self.push(Part::new(purpose(rest, clause.asked), rest, clause.asked));
        }
        self.advance(clause, roles, found);
    }

    fn purpose(&self, clause: &Clause, stated: &[Roles], negated: &[Roles]) -> Purpose {
        let is_discussed =
            self.in_discussion && clause.link == Link::And && !Roles::of(stated).is(Request | SureChange);
        // Whatever is to be done after a question is answered may well be a change.
        let follows_ask = self.has_ask && !is_politeness(stated);
        match purpose(stated, clause.asked && negated.is_empty()) {
            Purpose::Order | Purpose::LikelyOrder if is_discussed => Purpose::Statement,
            Purpose::Order | Purpose::LikelyOrder | Purpose::Expectation if is_ruled_out(stated, negated) => {
                Purpose::Statement
            }
            Purpose::Statement | Purpose::LikelyOrder if follows_ask && is_next_step(clause.link, stated) => {
                Purpose::Order
            }
            Purpose::Statement
                if follows_ask
                    && negated.is_empty()
                    && is_terse_remark(clause.link, stated, self.after_question) =>
            {
                Purpose::LikelyOrder
            }
            found => found,
        }
    }

    fn ban(&self, clause: &Clause, found: Purpose, stated: &[Roles], negated: &[Roles]) -> Option<ChangeBan> {
        // "I reran it, no changes".
        let is_result = negated.first().is_some_and(|negation| negation.is(WeakNot) && !negation.is(Ban))
            && self.has_fact
            && !self.has_ask
            && !Roles::of(negated).is(NotYet | Code);
        // "Add a dry run: list the files and don't touch them".
        let is_feature = self.has_order && matches!(clause.link, Link::And | Link::Then);
        if self.in_condition || found == Purpose::Order || is_result || is_feature {
            return None;
        }
        // "Do a read-only review".
        let is_read_only_ask = matches!(found, Purpose::Ask(_))
            && !Roles::of(stated).is(Question)
            && (stated.windows(2).any(|pair| pair[0].is(Ban) && pair[1].is(AskVerb))
                || read_only_ask(stated).is_some());
        ban(stated, negated)
            .or(is_read_only_ask.then_some(ChangeBan { strength: Strength::Contextual, defers: false }))
    }

    fn push(&mut self, part: Part) {
        self.has_ask |= part.ask().is_some();
        self.has_order |= part.is_order();
        self.has_fact |= part.states;
        self.parts.push(part);
    }

    fn advance(&mut self, clause: &Clause, roles: Roles, found: Purpose) {
        self.after_question = clause.asked;
        let head = clause.terms.iter().find(|term| !term.is(Filler));
        self.in_condition |= head
            .is_some_and(|head| head.is(If | Except) || head.is(Confining) && found == Purpose::Statement);
        let discusses = match found {
            Purpose::Ask(ask) => {
                roles.is(HowTo) && !ask.is(Diagnose | Look | Study)
                    || ask.is(Question | Aux) && (roles.is(Change) || !ask.is(Why))
            }
            Purpose::Statement => roles.is_all(Subject | Change) && !roles.is(Symptom),
            Purpose::Order | Purpose::LikelyOrder | Purpose::Expectation => false,
        };
        self.in_discussion = discusses || self.in_discussion && clause.link == Link::And;
    }
}

/// Chinese puts the object before the negation: in 测试不用改, 测试 is part of what is ruled out.
fn is_ruled_out(stated: &[Roles], negated: &[Roles]) -> bool {
    let roles = Roles::of(stated);
    !negated.is_empty() && roles.is(Chinese) && !roles.is(AskVerb | Change | Question)
}

/// "Ok thanks", "yes please".
fn is_politeness(terms: &[Roles]) -> bool {
    terms.iter().all(|term| term.is(GoAhead | Filler | Request | Pronoun | Resume | Aspect))
}

/// "Ok" counts only in a clause of its own, and "go ahead" before anything.
fn opens_with_go_ahead(terms: &[Roles]) -> bool {
    let head = terms.iter().find(|term| !term.is(Filler | Request | Only) || term.is(GoAhead));
    head.is_some_and(|head| head.is(GoAhead) && (is_politeness(terms) || head.is(RefersBack)))
}

/// "…but the README", "…, except for the tests".
fn is_exception(clause: &Clause) -> bool {
    let roles = Roles::of(&clause.terms);
    let is_noun_phrase = clause.link == Link::But
        && !roles.is(AskVerb | Question | HowTo | Subject | Aux | LightVerb | Chinese);
    let excepts = clause.terms.iter().take(3).any(|term| term.is(Except));
    is_noun_phrase
        || excepts && (clause.link != Link::Sentence || !roles.is(AskVerb | Question | HowTo | Aux))
}
