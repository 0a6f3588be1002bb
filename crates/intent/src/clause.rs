//! Groups a line's terms into clauses.

use crate::lexicon::LEXICON;
use crate::prose::Line;
use crate::role::*;
use crate::words::{Token, tokens};

/// How a clause is tied to the one before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Link {
    #[default]
    Sentence,
    Comma,
    And,
    But,
    Then,
}

#[derive(Debug, Default)]
pub struct Clause {
    pub link: Link,
    pub terms: Vec<Roles>,
    /// A question mark ends it.
    pub asked: bool,
}

/// The clauses of a line. In program output, only those from where the person's own words resume.
pub fn clauses(line: &Line) -> Vec<Clause> {
    let (line, in_output) = match line {
        Line::Own(own) => (own, false),
        Line::Output(output) => (output, true),
        Line::Trace | Line::Diff | Line::Code => return Vec::new(),
    };
    let mut builder = Builder { in_output, ..Builder::default() };
    let tokens = tokens(line);
    let mut words = Vec::new();
    for token in tokens.iter().chain([&Token::Stop]) {
        if let Token::Word(word) = token {
            words.push(word.as_str());
            continue;
        }
        let terms = LEXICON.terms(&std::mem::take(&mut words));
        for (at, term) in terms.iter().enumerate() {
            builder.push(*term, terms.get(at + 1).copied());
        }
        match token {
            Token::Word(_) => {}
            Token::Name(extension) => builder.push(LEXICON.name(extension.as_deref()), None),
            Token::Foreign => builder.push(Foreign, None),
            Token::Comma => builder.cut(Link::Comma),
            Token::Stop | Token::QuestionMark => {
                builder.open.asked = *token == Token::QuestionMark;
                builder.cut(Link::Sentence);
            }
        }
    }
    builder.done
}

#[derive(Default)]
struct Builder {
    done: Vec<Clause>,
    open: Clause,
    /// Every role in the open clause.
    seen: Roles,
    /// The person's own words have not resumed yet.
    in_output: bool,
}

impl Builder {
    fn push(&mut self, term: Roles, next: Option<Roles>) {
        // Programs say "please" too, but not "please fix".
        let next_is = |roles| next.is_some_and(|next| next.is(roles));
        let resumes = term.is(OwnWords)
            && (!term.is(Request) || next_is(SureChange | Explain | Diagnose | Chinese))
            || term.is(SureChange) && next_is(Pronoun);
        self.in_output &= !resumes;
        if self.in_output {
            return;
        }
        let joiner = [(And, Link::And), (But, Link::But), (Then, Link::Then)]
            .into_iter()
            .find(|(role, _)| term.is(*role));
        if let Some((_, link)) = joiner {
            // "And in Python?" carries on from something said before.
            let is_first = self.done.is_empty()
                && self.open.terms.len() <= 2
                && self.open.terms.iter().all(|term| term.is(Filler));
            if link != Link::Then && is_first {
                return self.open.terms.push(Filler | RefersBack);
            }
            self.cut(link);
            if !term.is(RefersBack) {
                return;
            }
        } else if next.is_some_and(|next| self.runs_on(term, next)) {
            self.cut(Link::Comma);
        }
        self.open.terms.push(term);
        self.seen = self.seen | term;
    }

    /// Whether a new clause starts here with no punctuation: "it broke can you look", "thats wrong fix it".
    fn runs_on(&self, term: Roles, next: Roles) -> bool {
        let (Some(first), Some(last)) = (self.open.terms.first(), self.open.terms.last()) else {
            return false;
        };
        if term.is(Chinese) {
            return term.is(Request)
                && term.is(OwnWords)
                && !last.is(Not | Request | Filler | Want | Subject | Question);
        }
        let leads_on = Subject | Grammar | Aux | Not | Request | Want | Question | HowTo | Determiner | Or;
        let is_bound = last.is(leads_on) && !last.is(Pronoun);
        let is_order = term.is(SureChange) && next.is(Pronoun | Determiner) && !last.is(Filler);
        let is_restart = term.is(Only) && next.is(Change | Explain) && !next.is(AlsoNoun | Inflected);
        let in_question = first.is(Aux) || self.seen.is(HowTo | If);
        !is_bound
            && (term.is_all(Request | OwnWords) && !last.is(Filler)
                || (is_order || is_restart) && !in_question && !last.is(Filler))
    }

    fn cut(&mut self, link: Link) {
        if self.open.terms.is_empty() {
            if link == Link::Then || self.open.link != Link::Sentence && link != Link::Comma {
                self.open.link = link;
            }
            self.open.asked = false;
            return;
        }
        self.seen = Roles::default();
        let clause = std::mem::replace(&mut self.open, Clause { link, ..Clause::default() });
        match self.done.last_mut() {
            Some(last) if extends_negated_list(last, &clause) => last.terms.extend(clause.terms),
            _ => self.done.push(clause),
        }
    }
}

/// "Don't create, edit or delete files" is one clause.
fn extends_negated_list(last: &Clause, clause: &Clause) -> bool {
    const LONGEST_LIST: usize = 8;
    let is_verb = |term: &Roles| term.is(Change | GeneralChange);
    let before_verbs = last.terms.iter().rev().take(LONGEST_LIST).find(|term| !is_verb(term));
    clause.link == Link::Comma
        && before_verbs.is_some_and(|term| term.is(Not) && !term.is(WeakNot | Chinese))
        && last.terms.last().is_some_and(is_verb)
        && match clause.terms[..] {
            [only] => is_verb(&only),
            [first, second, ..] => first.is(Or) || is_verb(&first) && second.is(Or),
            [] => false,
        }
}
