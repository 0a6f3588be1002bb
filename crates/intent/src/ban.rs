//! Finds the bans on changing anything. A ban leads to hard denials, so any word that could narrow it, or turn
//! it into a description, means there is none.

use crate::role::*;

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
pub struct ChangeBan {
    pub strength: Strength,
    /// It puts the work off: "not yet".
    pub defers: bool,
}

/// Where a clause's negated part begins, or its length.
pub fn negation_start(terms: &[Roles]) -> usize {
    let negates = |at: &usize| {
        let next = terms[at + 1..].iter().take(4).find(|term| !term.is(Filler) || term.is(Only));
        let is_verb = next.is_some_and(|next| {
            next.is(Change | GeneralChange | LightVerb | Code | Everything | ObjectMarker | Only | AskVerb)
        });
        // "Read-only" is an adjective unless it ends the clause.
        let is_ban = terms[*at].is(Ban)
            && (!terms[*at].is(WeakNot) || next.is_none_or(|next| next.is(NotYet | Request)));
        is_ban || terms[*at].is(Not) && (is_verb || !terms[*at].is(WeakNot) && *at == 0)
    };
    (0..terms.len()).find(negates).unwrap_or(terms.len())
}

/// Words that neither narrow a ban nor turn it into a description.
const HARMLESS: [Roles; 6] = [Filler, Request, Everything, Code, NotYet, InProject];

/// Reads a clause that was split at `negation_start`.
pub fn ban(before: &[Roles], negated: &[Roles]) -> Option<ChangeBan> {
    let (&negation, rest) = negated.split_first()?;
    // A run-on ends the ban: "dont change anything just explain".
    let runs_on =
        rest.iter().skip(1).position(|term| term.is(Only | Myself | AskVerb) && !term.is(GeneralChange));
    let scope = &rest[..runs_on.map_or(rest.len(), |at| at + 1)];
    let inside = Roles::of(scope);
    let is_about_changing =
        negation.is(Ban) || inside.is(GeneralChange) || negation.is(WeakNot | Chinese) && inside.is(Code);
    let stands_alone =
        before.iter().all(|term| term.is(Roles::of(&HARMLESS) | Want | ObjectMarker | GoAhead));
    if !(is_about_changing && is_general(scope) && (stands_alone || follows_an_ask(before, negation, inside)))
    {
        return None;
    }
    // Chinese may put the object first: 代码别动.
    let named = negation | inside | if stands_alone { Roles::of(before) } else { Roles::default() };
    Some(ChangeBan { strength: strength(negation, scope, named), defers: named.is(NotYet) })
}

/// Whether what is negated names nothing in particular: "change anything", but not "change the API".
fn is_general(scope: &[Roles]) -> bool {
    let general =
        Roles::of(&HARMLESS) | GeneralChange | LightVerb | Or | Determiner | Pronoun | ObjectMarker | Aspect;
    let is_list = Roles::of(scope).is(Or);
    let general_verb = scope.iter().position(|term| term.is(GeneralChange)).unwrap_or(0);
    scope.iter().enumerate().all(|(at, term)| {
        // "Don't commit or change anything" lists verbs; "don't edit build or deploy files" lists nouns.
        let is_listed_verb = is_list && term.is(Change) && (at < general_verb || !term.is(AlsoNoun));
        (term.is(general) || is_listed_verb) && !term.is(Except | Only)
    })
}

/// `named` holds the roles of the whole ban.
fn strength(negation: Roles, scope: &[Roles], named: Roles) -> Strength {
    // "Don't fix it".
    let has_object =
        scope.iter().any(|term| term.is(Determiner | Pronoun) && !term.is(Everything | InProject));
    let says_everything = named.is(Everything | Ban);
    let covers_all = (says_everything || scope.len() == 1) && !has_object && !negation.is(WeakNot)
        || negation.is(Chinese) && named.is(Everything);
    if !covers_all || named.is(Code) {
        Strength::Contextual
    } else if says_everything && !Roles::of(scope).is(PartialChange) {
        Strength::Total
    } else {
        Strength::Broad
    }
}

/// "Find the cause without changing anything" bans; "these flags don't change anything" and 测试不用改 do not.
fn follows_an_ask(before: &[Roles], negation: Roles, inside: Roles) -> bool {
    let said = Roles::of(before);
    let Some(last) = before.last() else { return false };
    let is_asked =
        before.iter().find(|term| !term.is(Filler | Request | Only)).is_some_and(|head| head.is(AskVerb));
    // Inside a question, the negation may be part of what is asked about.
    let is_plainly_asked = is_asked && !said.is(Question);
    let is_any_ask = is_asked || said.is(Question);
    if said.is(HowTo | If | Except) || last.is(Subject | Aux) && !last.is(Pronoun) {
        false
    } else if negation.is(Ban) {
        is_plainly_asked && (negation.is(Chinese) || last.is(AskVerb | Pronoun | File))
    } else if negation.is(Chinese) {
        let is_addressed = if negation.is(WeakNot) { is_plainly_asked } else { is_any_ask };
        is_asked && last.is(AskVerb | OrderMarker) || is_addressed && inside.is(Code | Everything)
    } else if negation.is(WeakNot) {
        let is_without = negation.is(Grammar);
        is_plainly_asked && !said.is(Symptom)
            || is_asked && is_without && (inside.is(Everything) || !said.is(Symptom))
    } else {
        let may_be_subject = last.is(Inflected | Subject) || last.is_unknown();
        is_any_ask && (!may_be_subject || !said.is(Question) || inside.is(NotYet | Request))
    }
}
