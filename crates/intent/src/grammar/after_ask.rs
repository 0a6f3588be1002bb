//! Clauses that would be statements alone, but may be orders when they follow a request for words.

use crate::clause::Link;
use crate::role::*;

/// "…, if not nuke it", 顺手修了: after an ask, a clause with no subject is an order, even if its verb is not listed.
pub fn is_next_step(link: Link, terms: &[Roles]) -> bool {
    let roles = Roles::of(terms);
    let Some(head) = terms.iter().find(|term| !term.is(Filler | Only | RefersBack) || term.is(Change)) else {
        return false;
    };
    let is_plain_verb = |term: &Roles| term.is(Change) && !term.is(AlsoNoun | Inflected);
    if roles.is(Chinese) {
        let ends_with_verb = terms.last().is_some_and(is_plain_verb);
        let acts = terms.windows(2).any(|pair| {
            pair[1].is(OrderMarker)
                && (pair[0].is(Change)
                    || !pair[1].is(Determiner) && !pair[0].is(AskVerb | Filler) && pair[1].is(VerbMarker))
        }) || terms.iter().any(|term| term.is_all(Change | OrderMarker))
            || terms.iter().rev().take(2).any(is_plain_verb)
            || terms.last().is_some_and(|last| last.is(Change));
        let describes =
            roles.is(Subject | Myself | LightVerb | Report) || roles.is(Symptom) && !ends_with_verb;
        (acts || link == Link::Then) && !describes
            || roles.is(SureChange) && !roles.is(Subject | Aspect | Determiner)
    } else {
        let ends_with_order = terms.windows(3).rev().take(2).any(|end| {
            !end[0].is(Subject | Aux | Grammar)
                && end[1].is(Change)
                && !end[1].is(Inflected)
                && end[2].is(Pronoun)
        });
        let may_be_verb = head.is(Change) && !head.is(Inflected) || *head == Roles::default();
        link == Link::Then && may_be_verb && !roles.is(Aux) || head.is(If) && ends_with_order
    }
}

/// "Why two helpers? One will do": a few words after an ask that neither describe nor qualify it,
/// and so may be an order.
pub fn is_terse_remark(link: Link, terms: &[Roles], after_question: bool) -> bool {
    let roles = Roles::of(terms);
    let describes = Subject | Aux | Symptom | Flaw | Reviewable | File | Myself | NotYet;
    let qualifies = Depth | Design | Only | Report | Why | AskVerb;
    let has_verb = terms.iter().any(|term| term.is(Change) && !term.is(Inflected));
    if roles.is(describes | qualifies) || link == Link::And {
        return false;
    }
    if roles.is(Chinese) {
        // 了 may end an order, as in 都做了; anywhere else it reports.
        let reports = roles.is(Aspect) && !terms.iter().rev().nth(1).is_some_and(|verb| verb.is(Change));
        let is_name = !terms[0].is(Chinese) && !has_verb || terms[terms.len() - 1].is(Backend);
        return !reports && !is_name && (2..=8).contains(&terms.len());
    }
    let opens_plainly =
        terms.first().is_some_and(|head| !head.is(Determiner | Grammar | Inflected | Neutral | Not));
    let has_unknown_word = terms.iter().any(|term| term.is_unknown());
    let stands_apart = after_question || link == Link::Sentence;
    (2..=6).contains(&terms.len()) && opens_plainly && (has_verb || has_unknown_word && stands_apart)
}
