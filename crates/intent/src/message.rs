//! Adds a message's clauses up, minding how far questions, conditions and negations reach.

use crate::ban::{Prohibition, Strength, negation_start, prohibition};
use crate::clause::{Clause, Link, clauses};
use crate::intent::{Intent, intent, read_only_ask};
use crate::prose::{Line, lines};
use crate::sentence::{
    Sentence, asks_for_plan, changes_project, is_exception, is_next_step, is_unexplained, makes_background,
    names_scope, wants_thing,
};
use crate::tag::{ASK, Tags, role::*};

#[derive(Debug, Default)]
pub struct Message {
    /// The person's own terms, less the negated ones.
    pub terms: Vec<Tags>,
    /// What the pasted material is: a `Symptom`, or `Work`.
    pub pasted: Tags,
    pub has_code: bool,
    /// The roles of the terms that ask for words, if any do.
    pub asks: Option<Tags>,
    pub orders: bool,
    /// Some clause leans or wishes.
    pub leans: bool,
    /// A leaning or a wish comes after the last question, so it is not the question's background.
    pub ends_leaning: bool,
    /// Some clause opens with a go-ahead.
    pub agrees: bool,
    /// Some clause rules something out.
    pub limits: bool,
    /// Some clause states something, beyond politeness.
    states: bool,
    ban: Option<Prohibition>,
    /// Some clause may well be an order, though it is not sure enough to outweigh a question.
    may_order: bool,
    orders_after_ban: bool,
    /// The verb of some order or wish can only mean a change.
    names_change: bool,
    /// Some order or wish can only be about the project.
    changes_project: bool,
    /// A leaning names work to be done, and no question since has made it background.
    wants_work: bool,
    /// Words are asked for in place of the work: "just tell me how".
    wants_plan: bool,
    after_question: bool,
}

impl Message {
    pub fn read(text: &str) -> Self {
        let mut message = Self::default();
        let mut all = Vec::new();
        for line in lines(text) {
            match &line {
                Line::Own(own) => all.extend(clauses(own, false)),
                Line::Output(output) => all.extend(clauses(output, true)),
                Line::Trace | Line::Diff | Line::Code => {}
            }
            match line {
                Line::Output(_) | Line::Trace => message.pasted = message.pasted | Symptom,
                Line::Diff => message.pasted = message.pasted | Work,
                Line::Code => message.has_code = true,
                Line::Own(_) => {}
            }
        }
        let mut sentence = Sentence::default();
        for (at, clause) in all.iter().enumerate() {
            if clause.link == Link::Sentence {
                sentence = Sentence::default();
            }
            message.add(clause, all.get(at + 1), &mut sentence);
        }
        message
    }

    fn add(&mut self, clause: &Clause, next: Option<&Clause>, sentence: &mut Sentence) {
        let (stated, negated) = clause.terms.split_at(negation_start(&clause.terms));
        let roles = Tags::of(stated);
        let is_topic_of_negation = !negated.is_empty() && roles.is(Han) && !roles.is(ASK | Change | Question);
        if !is_topic_of_negation {
            self.terms.extend(stated);
        }
        self.limits |= !negated.is_empty();
        let head = stated.iter().find(|term| !term.is(Filler | Request | Only) || term.is(GoAhead));
        let is_whole =
            stated.iter().all(|term| term.is(GoAhead | Filler | Request | Pronoun | Resume | Aspect));
        self.agrees |=
            head.is_some_and(|head| head.is(GoAhead) && (is_whole || head.is(Back))) && !clause.asked;

        let found = match intent(stated, clause.asked && negated.is_empty()) {
            Intent::Order | Intent::Leaning if sentence.absorbs(clause, roles) => Intent::Statement,
            Intent::Order | Intent::Leaning | Intent::Wish if is_topic_of_negation => Intent::Statement,
            // Whatever is to be done after a question is answered may well be a change.
            Intent::Statement | Intent::Leaning
                if self.asks.is_some() && !is_whole && is_next_step(clause.link, stated) =>
            {
                Intent::Order
            }
            Intent::Statement
                if self.asks.is_some()
                    && !is_whole
                    && negated.is_empty()
                    && is_unexplained(clause.link, stated, self.after_question) =>
            {
                Intent::Leaning
            }
            found => found,
        };
        self.note(found);
        self.weigh(found, stated, clause.asked);
        self.states |=
            found == Intent::Statement && !is_whole && negated.is_empty() && !roles.is(Myself | Hold);

        let is_read_only_ask = matches!(found, Intent::Ask(_))
            && !roles.is(Question)
            && (stated.windows(2).any(|pair| pair[0].is(Ban) && pair[1].is(ASK))
                || read_only_ask(stated).is_some());
        let ban = prohibition(stated, negated)
            .or(is_read_only_ask.then_some(Prohibition { strength: Strength::Contextual, defers: false }))
            .filter(|_| {
                !sentence.is_conditional && found != Intent::Order && !self.only_describes(clause, negated)
            });
        if ban.is_some() && next.is_some_and(is_exception) {
            self.note(Intent::Order);
        } else if let Some(ban) = ban {
            self.orders_after_ban = false;
            self.ban = Some(self.ban.map_or(ban, |earlier| Prohibition {
                strength: earlier.strength.max(ban.strength),
                defers: earlier.defers || ban.defers,
            }));
        }
        // What runs on from a negation is not negated: 别解释了直接改.
        if let Some(at) =
            negated.iter().skip(2).position(|term| term.is(Only) || ban.is_some() && term.is(ASK))
        {
            self.terms.extend(&negated[at + 2..]);
            self.note(intent(&negated[at + 2..], clause.asked));
            self.wants_plan |= asks_for_plan(&negated[at + 2..]);
        }
        self.after_question = clause.asked;
        sentence.advance(clause, roles, found);
    }

    /// Keeps track of the clauses that fall short of an order, and of the asks that outweigh them.
    fn weigh(&mut self, found: Intent, stated: &[Tags], asked: bool) {
        let roles = Tags::of(stated);
        if let Intent::Ask(ask) = found {
            self.wants_plan |= asks_for_plan(stated);
            self.wants_work &= !makes_background(ask, stated, asked);
            self.ends_leaning |= self.wants_work;
            return;
        }
        let verb = stated.iter().find(|term| term.is(Change | Light));
        self.names_change |=
            found != Intent::Statement && verb.is_some_and(|verb| verb.is(Change) && !verb.is(Loose | Work));
        self.changes_project |= found != Intent::Statement && changes_project(stated);
        if found == Intent::Leaning {
            self.may_order |= roles.is(Change) && !roles.is(Wish);
            self.wants_work |= roles.is(Change) || wants_thing(stated);
        }
        // In a review, "comments only" means remarks.
        self.may_order |= names_scope(stated) && !self.asks.is_some_and(|asks| asks.is(Review));
    }

    /// "Add a dry run: list the files and don't touch them" describes a feature; "I reran it, no changes", a result.
    fn only_describes(&self, clause: &Clause, negated: &[Tags]) -> bool {
        let is_mild = negated.first().is_some_and(|negation| negation.is(Mild) && !negation.is(Ban));
        let is_result = is_mild && self.states && self.asks.is_none() && !Tags::of(negated).is(Hold | Code);
        is_result || self.orders && matches!(clause.link, Link::And | Link::Then)
    }

    fn note(&mut self, intent: Intent) {
        match intent {
            Intent::Order => (self.orders, self.orders_after_ban) = (true, true),
            Intent::Leaning | Intent::Wish => (self.leans, self.ends_leaning) = (true, true),
            Intent::Ask(roles) => {
                self.asks = Some(self.asks.unwrap_or_default() | roles);
                self.ends_leaning = false;
            }
            Intent::Statement => {}
        }
    }

    pub fn roles(&self) -> Tags {
        Tags::of(&self.terms) | self.pasted
    }

    pub fn count(&self, roles: Tags) -> usize {
        self.terms.iter().filter(|term| term.is(roles)).count()
    }

    /// "Go ahead", which unlike "ok" can mean nothing else.
    pub fn approves(&self) -> bool {
        self.agrees && self.terms.iter().any(|term| term.is(GoAhead) && term.is(Back))
    }

    /// Whether a change to the project is asked for or agreed to in so many words.
    pub fn asks_for_change(&self) -> bool {
        let names_change =
            self.names_change || self.terms.iter().any(|term| term.is(Repair) && !term.is(Work));
        let says_yes = self.agrees && !self.states && self.roles().is(Yes);
        let is_meant = if (self.orders || self.leans) && names_change {
            self.changes_project || self.roles().is(NewTask)
        } else {
            says_yes || self.approves()
        };
        is_meant && !self.roles().is(Wording)
    }

    /// A few English words in another language say too little to take write access away.
    pub fn is_foreign(&self) -> bool {
        let foreign = self.count(Foreign);
        foreign >= 2 && foreign * 5 >= self.terms.len()
    }

    /// Whether a ban stands, given everything else the message says.
    pub fn forbids_changes(&self) -> bool {
        let Some(ban) = self.ban.filter(|_| !self.orders_after_ban) else { return false };
        let wants_words = self.asks.is_some() || self.roles().is(Myself);
        if self.orders || self.may_order {
            // "Commit it, don't change anything" limits the order. Only putting it off, or wanting a plan, cancels it.
            let puts_off = ban.defers && ban.strength == Strength::Total;
            return puts_off || self.wants_plan && ban.strength > Strength::Contextual;
        }
        wants_words
            || match ban.strength {
                Strength::Total => true,
                Strength::Broad => ban.defers || !self.states,
                Strength::Contextual => ban.defers && !self.states && !self.agrees,
            }
    }
}
