//! One clause once it has been read, and what can be asked of it.

use crate::ban::ChangeBan;
use crate::purpose::Purpose;
use crate::role::*;

#[derive(Debug)]
pub struct Part {
    pub purpose: Purpose,
    /// Its terms, less the negated ones.
    pub terms: Vec<Roles>,
    /// A question mark ends it.
    pub asked: bool,
    /// It opens with a go-ahead.
    pub agrees: bool,
    /// It states a fact, and is more than politeness.
    pub states: bool,
    /// It rules something out, whether or not that is a ban.
    pub limits: bool,
    pub ban: Option<ChangeBan>,
}

impl Part {
    pub fn new(purpose: Purpose, terms: &[Roles], asked: bool) -> Self {
        Self { purpose, terms: terms.to_vec(), asked, agrees: false, states: false, limits: false, ban: None }
    }

    fn has(&self, roles: Roles) -> bool {
        Roles::of(&self.terms).is(roles)
    }

    /// The roles of the term that asks for words, if one does.
    pub fn ask(&self) -> Option<Roles> {
        if let Purpose::Ask(roles) = self.purpose { Some(roles) } else { None }
    }

    pub fn is_order(&self) -> bool {
        self.purpose == Purpose::Order
    }

    /// It wants something, but falls short of an order.
    pub fn is_want(&self) -> bool {
        matches!(self.purpose, Purpose::LikelyOrder | Purpose::Expectation)
    }

    /// It names work to be done: "I want to add a cache", "I need a script".
    pub fn wants_work(&self) -> bool {
        let wants_thing = self.terms.windows(2).any(|pair| pair[0].is(Want) && pair[1].is(Determiner));
        self.purpose == Purpose::LikelyOrder && (self.has(Change) || wants_thing)
    }

    /// "Update docs": an order, but for a verb that could be a noun.
    pub fn is_almost_order(&self) -> bool {
        self.purpose == Purpose::LikelyOrder && self.has(Change) && !self.has(Want)
    }

    /// Its verb can only mean a change.
    pub fn names_change(&self) -> bool {
        let verb = self.terms.iter().find(|term| term.is(Change | LightVerb));
        verb.is_some_and(|verb| verb.is(Change) && !verb.is(WeakChange | Reviewable))
    }

    /// It asks for words in place of the work: "just tell me how".
    pub fn asks_for_plan(&self) -> bool {
        self.ask().is_some() && self.has(Only | HowTo | Report | Design) && !self.has(If)
    }

    /// Whether this ask turns the work named before it into background. "I want to add a cache, how would I?"
    /// does. "Update the docs, then summarise" and "I need an export, is that doable?" do not.
    pub fn makes_background(&self) -> bool {
        let Some(ask) = self.ask() else { return false };
        let is_open_question = self.asked && ask.is(Question) && !ask.is(Aux);
        ask.is(Diagnose | Review | Study)
            || self.has(Why | Concept)
            || self.asks_for_plan()
            || is_open_question
    }

    /// "Comments only" and "only the title should differ" say what may change. "Analysis only" does not.
    pub fn names_scope(&self) -> bool {
        let starts_with_only = self.terms.first().is_some_and(|first| first.is(Only))
            && self.terms.iter().skip(2).any(|term| term.is(Want));
        let said: Vec<_> = self.terms.iter().filter(|term| !term.is(Filler | Request)).collect();
        let ends_with_only = matches!(said[..], [noun, last] | [_, noun, last]
            if last.is(Only) && !noun.is(AskVerb | Report | Question | Why | RefersBack));
        self.ask().is_none() && (starts_with_only || ends_with_only)
    }
}
