//! Finds the bans that cover everything. A ban leads to hard denials, so any word that could narrow it, or turn
//! it into a description, means there is none.

use crate::tag::{ASK, Tags, role::*};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// "No code changes", "don't fix it": a ban beside a question, but only a limit beside other work.
    Contextual,
    /// "Don't implement anything", 先别改: a ban by itself, but it may leave room for an order beside it.
    Broad,
    /// "Don't change anything".
    Total,
}

#[derive(Debug, Clone, Copy)]
pub struct Prohibition {
    pub strength: Strength,
    /// It puts the work off: "not yet".
    pub defers: bool,
}

/// Where a clause's negated part begins, or its length.
pub fn negation_start(terms: &[Tags]) -> usize {
    let negates = |at: &usize| {
        let next = terms[at + 1..].iter().take(4).find(|term| !term.is(Filler) || term.is(Only));
        let is_verb = next
            .is_some_and(|next| next.is(Change | Touch | Light | Code | Everything | Fronting | Only | ASK));
        // "Read-only" is an adjective unless it ends the clause.
        let is_ban =
            terms[*at].is(Ban) && (!terms[*at].is(Mild) || next.is_none_or(|next| next.is(Hold | Request)));
        is_ban || terms[*at].is(Not) && (is_verb || !terms[*at].is(Mild) && *at == 0)
    };
    (0..terms.len()).find(negates).unwrap_or(terms.len())
}

/// Reads a clause that was split at `negation_start`.
pub fn prohibition(before: &[Tags], negated: &[Tags]) -> Option<Prohibition> {
    let (&negation, rest) = negated.split_first()?;
    // A run-on ends the ban: "dont change anything just explain".
    let runs_on = rest.iter().skip(1).position(|term| term.is(Only | Myself | ASK) && !term.is(Touch));
    let scope = &rest[..runs_on.map_or(rest.len(), |at| at + 1)];
    let inside = Tags::of(scope);
    let neutral = Filler | Request | Everything | Code | Hold | Here;
    let general = neutral | Touch | Light | Or | Determiner | Pronoun | Fronting | Aspect;
    // "Don't commit or change anything" lists verbs; "don't edit build or deploy files" lists nouns.
    let first_touch = scope.iter().position(|term| term.is(Touch)).unwrap_or(0);
    let is_general = |(at, term): (usize, &Tags)| {
        let is_listed_verb = term.is(Change) && inside.is(Or) && (at < first_touch || !term.is(Nounish));
        (term.is(general) || is_listed_verb) && !term.is(Except | Only)
    };
    let is_about_changing =
        negation.is(Ban) || inside.is(Touch) || negation.is(Mild | Han) && inside.is(Code);
    let stands_alone = before.iter().all(|term| term.is(neutral | Wish | Fronting | GoAhead));
    if !(is_about_changing
        && scope.iter().enumerate().all(is_general)
        && (stands_alone || follows_an_ask(before, negation, inside)))
    {
        return None;
    }
    // Chinese may put the object first: 代码别动.
    let named = negation | inside | if stands_alone { Tags::of(before) } else { Tags::default() };
    let is_particular = scope.iter().any(|term| term.is(Determiner | Pronoun) && !term.is(Everything | Here));
    let covers_all = named.is(Everything | Ban) || scope.len() == 1;
    let is_total = !named.is(Code)
        && (covers_all && !is_particular && !negation.is(Mild) || negation.is(Han) && named.is(Everything));
    let strength = match is_total {
        true if named.is(Everything | Ban) && !inside.is(Partial) => Strength::Total,
        true => Strength::Broad,
        false => Strength::Contextual,
    };
    Some(Prohibition { strength, defers: named.is(Hold) })
}

/// "Find the cause without changing anything" bans; "these flags don't change anything" and 测试不用改 do not.
fn follows_an_ask(before: &[Tags], negation: Tags, inside: Tags) -> bool {
    let said = Tags::of(before);
    let Some(last) = before.last() else { return false };
    let is_asked =
        before.iter().find(|term| !term.is(Filler | Request | Only)).is_some_and(|head| head.is(ASK));
    // Inside a question, the negation may be part of what is asked about.
    let is_plainly_asked = is_asked && !said.is(Question);
    let is_any_ask = is_asked || said.is(Question);
    if said.is(HowTo | If | Except) || last.is(Subject | Aux) && !last.is(Pronoun) {
        false
    } else if negation.is(Ban) {
        is_plainly_asked && (negation.is(Han) || last.is(ASK | Pronoun | File))
    } else if negation.is(Han) {
        let is_addressed = if negation.is(Mild) { is_plainly_asked } else { is_any_ask };
        is_asked && last.is(ASK | Firm) || is_addressed && inside.is(Code | Everything)
    } else if negation.is(Mild) {
        let is_without = negation.is(Grammar);
        is_plainly_asked && !said.is(Symptom)
            || is_asked && is_without && (inside.is(Everything) || !said.is(Symptom))
    } else {
        let may_be_subject = last.is(Inflected | Subject) || last.is_unknown();
        is_any_ask && (!may_be_subject || !said.is(Question) || inside.is(Hold | Request))
    }
}
