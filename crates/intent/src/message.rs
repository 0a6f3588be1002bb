//! What a whole message says, from its parts.

use crate::ban::Strength;
use crate::clause::{Clause, clauses};
use crate::context;
use crate::part::Part;
use crate::prose::Line;
use crate::role::*;
use crate::target::changes_project;

#[derive(Debug)]
pub struct Message {
    parts: Vec<Part>,
    /// The person's own terms, less the negated ones.
    pub terms: Vec<Roles>,
    /// `Symptom` for pasted output, and `Reviewable` for a pasted diff.
    pub pasted: Roles,
    pub has_code: bool,
}

impl Message {
    pub fn read(lines: &[Line]) -> Self {
        let clauses: Vec<Clause> = lines.iter().flat_map(clauses).collect();
        let parts = context::read(&clauses);
        let terms = parts.iter().flat_map(|part| &part.terms).copied().collect();
        let pasted = lines.iter().fold(Roles::default(), |pasted, line| match line {
            Line::Output(_) | Line::Trace => pasted | Symptom,
            Line::Diff => pasted | Reviewable,
            Line::Own(_) | Line::Code => pasted,
        });
        Self { parts, terms, pasted, has_code: lines.contains(&Line::Code) }
    }

    pub fn roles(&self) -> Roles {
        Roles::of(&self.terms) | self.pasted
    }

    pub fn count(&self, roles: Roles) -> usize {
        self.terms.iter().filter(|term| term.is(roles)).count()
    }

    /// The roles of the terms that ask for words, if any do.
    pub fn asks(&self) -> Option<Roles> {
        self.parts.iter().filter_map(Part::ask).reduce(|all, ask| all | ask)
    }

    pub fn orders(&self) -> bool {
        self.parts.iter().any(Part::is_order)
    }

    /// It wants something, short of ordering it.
    pub fn wants(&self) -> bool {
        self.parts.iter().any(Part::is_want)
    }

    /// It wants something that is not just the background to a later question.
    pub fn has_open_want(&self) -> bool {
        self.after_last(|part| part.ask().is_some()).any(Part::is_want)
            || self.after_last(Part::makes_background).any(Part::wants_work)
    }

    pub fn limits(&self) -> bool {
        self.parts.iter().any(|part| part.limits)
    }

    pub fn agrees(&self) -> bool {
        self.parts.iter().any(|part| part.agrees)
    }

    /// "Go ahead", which unlike "ok" can mean nothing else.
    pub fn approves(&self) -> bool {
        self.agrees() && self.terms.iter().any(|term| term.is_all(GoAhead | RefersBack))
    }

    /// A few English words in another language say too little to take write access away.
    pub fn is_foreign(&self) -> bool {
        let foreign = self.count(Foreign);
        foreign >= 2 && foreign * 5 >= self.terms.len()
    }

    /// Whether a change to the project is asked for or agreed to outright.
    pub fn asks_for_change(&self) -> bool {
        let roles = self.roles();
        let requests = || self.parts.iter().filter(|part| part.is_order() || part.is_want());
        let has_sure_verb = self.terms.iter().any(|term| term.is(SureChange) && !term.is(Reviewable));
        if roles.is(TextWork) {
            false
        } else if requests().any(|part| has_sure_verb || part.names_change()) {
            roles.is(NewTask) || requests().any(|part| changes_project(&part.terms))
        } else {
            self.approves() || self.agrees() && roles.is(Yes) && !self.states()
        }
    }

    /// Whether a ban holds, given everything else the message says.
    pub fn forbids_changes(&self) -> bool {
        let bans = || self.parts.iter().filter_map(|part| part.ban);
        let Some(strength) = bans().map(|ban| ban.strength).max() else { return false };
        let defers = bans().any(|ban| ban.defers);
        if self.after_last(|part| part.ban.is_some()).any(Part::is_order) {
            return false;
        }
        if self.may_order() {
            // In "commit it, don't change anything" the ban only limits the order. It cancels the order if it
            // puts the work off, or if a plan is wanted.
            return defers && strength == Strength::Total
                || strength > Strength::Contextual && self.parts.iter().any(Part::asks_for_plan);
        }
        let wants_words = self.asks().is_some() || self.roles().is(Myself);
        match strength {
            _ if wants_words => true,
            Strength::Total => true,
            Strength::Broad => defers || !self.states(),
            Strength::Contextual => defers && !self.states() && !self.agrees(),
        }
    }

    fn may_order(&self) -> bool {
        // After a request for a review, "comments only" means remarks.
        let mut before_review =
            self.parts.iter().take_while(|part| !part.ask().is_some_and(|ask| ask.is(Review)));
        self.orders() || self.parts.iter().any(Part::is_almost_order) || before_review.any(Part::names_scope)
    }

    fn states(&self) -> bool {
        self.parts.iter().any(|part| part.states)
    }

    /// The parts after the last one that fits, or all if none does.
    fn after_last(&self, fits: impl Fn(&Part) -> bool) -> impl Iterator<Item = &Part> {
        self.parts.iter().rev().take_while(move |part| !fits(part))
    }
}
