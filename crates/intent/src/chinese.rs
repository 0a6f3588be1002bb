//! Chinese verbs do not inflect and need not come first, so the words around one tell an order from a description.

use crate::intent::Intent;
use crate::tag::{ASK, Tags, role::*};

/// `lead` holds the roles of the opening politeness, and `body` is the rest, never empty.
pub fn intent(lead: Tags, body: &[Tags], asked: bool) -> Intent {
    let clause = Clause::new(lead, body, asked);
    if clause.disposes_of_something() || clause.leaves_the_choice() {
        return Intent::Order;
    }
    let mut before = lead;
    for (at, &term) in body.iter().enumerate() {
        if term.is(Question | HowTo) {
            return Intent::Ask(term);
        }
        if clause.asks(at, before) {
            return if clause.orders_after(at) { Intent::Order } else { Intent::Ask(term) };
        }
        if clause.orders(at, before) {
            return if lead.is(Wish) && !before.is(Request) { Intent::Leaning } else { Intent::Order };
        }
        before = before | term;
    }
    let all = clause.all | lead;
    let is_polite_request = lead.is(Request) || all.is(Request) && all.is(Change | Fronting | Firm);
    let opens_with_verb = body[0].is(Change) && !lead.is(Subject) && !clause.next(0).is(Aspect);
    if clause.is_yes_no && !is_polite_request {
        Intent::Ask(Question | Aux)
    } else if all.is(Fronting) && !all.is(Subject | If) {
        Intent::Order
    } else if opens_with_verb && !all.is(Symptom | Aspect) || all.is(Request) {
        Intent::Leaning
    } else if opens_with_verb || all.is(Wish) {
        Intent::Wish
    } else {
        Intent::Statement
    }
}

struct Clause<'a> {
    lead: Tags,
    body: &'a [Tags],
    all: Tags,
    last: Tags,
    is_yes_no: bool,
    /// Where the last 需要 or 应该 before the first question word stands.
    last_wish: Option<usize>,
}

impl<'a> Clause<'a> {
    fn new(lead: Tags, body: &'a [Tags], asked: bool) -> Self {
        let last = body[body.len() - 1];
        // With 吧, a question is a polite way of saying so.
        let offers_choice =
            body.iter().skip_while(|term| !term.is(Copula)).any(|term| term.is(Or) && term.is(Back));
        let is_yes_no = offers_choice
            || asked && !last.is(Filler)
            || body.iter().any(|term| term.is(Aux) && term.is(Han));
        let question = body.iter().position(|term| term.is(Question)).unwrap_or(0);
        let last_wish = body[..question].iter().rposition(|term| term.is(Wish));
        Self { lead, body, all: Tags::of(body), last, is_yes_no, last_wish }
    }

    fn next(&self, at: usize) -> Tags {
        self.body.get(at + 1).copied().unwrap_or_default()
    }

    fn is_firm(&self, at: usize) -> bool {
        (self.body[at] | self.next(at)).is(Firm)
    }

    /// 这段修改, 我的实现.
    fn is_noun(&self, at: usize) -> bool {
        let previous = at.checked_sub(1).map(|previous| self.body[previous]).unwrap_or_default();
        !previous.is(Firm | Pronoun)
            && (previous.is(Determiner) || previous.is(Aspect) && !self.next(at).is(Firm))
    }

    /// 把…加到…, whatever question words the object holds.
    fn disposes_of_something(&self) -> bool {
        self.body[0].is(Fronting)
            && self.body.iter().any(|term| term.is(Change) && term.is(Firm))
            && !self.is_yes_no
            && !self.last.is(Question | Flaw | Strategy | Symptom)
    }

    /// 哪里有问题改哪里, 该怎么改就怎么改: a question word said twice means "whatever".
    fn leaves_the_choice(&self) -> bool {
        let end = &self.body[self.body.len().saturating_sub(2)..];
        let repeats =
            |word: &Tags| word.is(Question) && self.body.iter().filter(|term| *term == word).count() > 1;
        !self.is_yes_no && Tags::of(end).is(Change) && end.iter().any(repeats)
    }

    fn asks(&self, at: usize, before: Tags) -> bool {
        let (term, next) = (self.body[at], self.next(at));
        // 按照评审意见 names a source; 分析模块 names a part.
        let is_source = before.is(Grammar) && !self.is_firm(at);
        let is_compound = next.is(MaybeUi | Ui | Backend) && !self.lead.is(Request);
        let is_verb = !term.is(Nounish)
            || self.is_firm(at)
            || at + 1 == self.body.len()
            || at == 0 && !is_compound
            || before.is(Deep);
        term.is(ASK) && is_verb && !is_source && !self.is_noun(at) && !next.is(Aspect)
    }

    /// 定位到问题后直接修复: an order that runs on from an ask.
    fn orders_after(&self, ask: usize) -> bool {
        let is_order = |at: usize| {
            let (term, next) = (self.body[at], self.next(at));
            let is_final_repair = term.is(Repair) && at + 1 == self.body.len() && !self.is_noun(at);
            let is_direct = self.body[at - 1].is(Only);
            term.is(Change) && (next.is(Firm) && !next.is(Determiner) || is_final_repair || is_direct)
        };
        !self.all.is(Question) && (ask + 1..self.body.len()).any(is_order)
    }

    fn orders(&self, at: usize, before: Tags) -> bool {
        let term = self.body[at];
        let requested = before.is(Request);
        let is_question = self.all.is(Question);
        let is_told = requested || before.is(Fronting) || self.body[0].is(Grammar) && self.body[0].is(Han);
        // 我改了配置, 删除之后.
        let is_narrated = before.is(Subject | If) && !requested || self.next(at).is(Aspect) && !is_told;
        // 加索引会锁表吗, 删掉分支怎么操作, 加个路由需要改哪里.
        let is_weighed = !requested
            && (self.is_yes_no && !self.all.is(Request)
                || self.all.is(HowTo) && !term.is(Repair)
                || is_question && self.last.is(Question | Aux | Flaw | Strategy)
                || self.last_wish.is_some_and(|wish| wish > at));
        let is_bare_order = !is_question
            && (term.is(Repair) || at == 0 && !term.is(Nounish) && !self.all.is(Symptom | Aspect));
        let is_marked = self.is_firm(at) || is_told && (!is_question || at == 0) || is_bare_order;
        term.is(Change) && is_marked && !self.is_noun(at) && !is_narrated && !is_weighed
    }
}
