//! Groups a line's terms into clauses.

use crate::lexicon::LEXICON;
use crate::tag::{Tags, role::*};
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
    pub terms: Vec<Tags>,
    /// A question mark ends it.
    pub asked: bool,
}

/// The clauses of a line. In program output, only those from where the person's own words resume.
pub fn clauses(line: &str, is_output: bool) -> Vec<Clause> {
    let mut builder = Builder { muted: is_output, ..Builder::default() };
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
    seen: Tags,
    muted: bool,
}

impl Builder {
    fn push(&mut self, term: Tags, next: Option<Tags>) {
        // Programs say "please" too, but not "please fix".
        let next_is = |roles| next.is_some_and(|next| next.is(roles));
        let resumes = term.is(Voice) && (!term.is(Request) || next_is(Repair | Explain | Diagnose | Han))
            || term.is(Repair) && next_is(Pronoun);
        self.muted &= !resumes;
        if self.muted {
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
                return self.open.terms.push(Filler | Back);
            }
            self.cut(link);
            if !term.is(Back) {
                return;
            }
        } else if next.is_some_and(|next| self.runs_on(term, next)) {
            self.cut(Link::Comma);
        }
        self.open.terms.push(term);
        self.seen = self.seen | term;
    }

    /// Whether a new clause starts here with no punctuation: "it broke can you look", "thats wrong fix it".
    fn runs_on(&self, term: Tags, next: Tags) -> bool {
        let (Some(first), Some(last)) = (self.open.terms.first(), self.open.terms.last()) else {
            return false;
        };
        if term.is(Han) {
            return term.is(Request)
                && term.is(Voice)
                && !last.is(Not | Request | Filler | Wish | Subject | Question);
        }
        let leads_on = Subject | Grammar | Aux | Not | Request | Wish | Question | HowTo | Determiner | Or;
        let is_bound = last.is(leads_on) && !last.is(Pronoun);
        let is_order = term.is(Repair) && next.is(Pronoun | Determiner) && !last.is(Filler);
        let is_restart = term.is(Only) && next.is(Change | Explain) && !next.is(Nounish | Inflected);
        let in_question = first.is(Aux) || self.seen.is(HowTo | If);
        !is_bound
            && (term.is(Request) && term.is(Voice) && !last.is(Filler)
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
        self.seen = Tags::default();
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
    let is_verb = |term: &Tags| term.is(Change | Touch);
    let before_verbs = last.terms.iter().rev().take(LONGEST_LIST).find(|term| !is_verb(term));
    clause.link == Link::Comma
        && before_verbs.is_some_and(|term| term.is(Not) && !term.is(Mild | Han))
        && last.terms.last().is_some_and(is_verb)
        && match clause.terms[..] {
            [only] => is_verb(&only),
            [first, second, ..] => first.is(Or) || is_verb(&first) && second.is(Or),
            [] => false,
        }
}
