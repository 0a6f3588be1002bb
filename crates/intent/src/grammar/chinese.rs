//! Chinese verbs do not inflect and need not come first, so the words around one tell an order from a description.

use crate::purpose::Purpose;
use crate::role::*;

/// `lead` holds the roles of the opening politeness, and `body` is the rest, never empty.
pub fn purpose(lead: Roles, body: &[Roles], asked: bool) -> Purpose {
    let clause = Clause::new(lead, body, asked);
    if clause.changes_marked_object() || clause.says_whatever() {
        return Purpose::Order;
    }
    let mut before = lead;
    for (at, &term) in body.iter().enumerate() {
        if term.is(Question | HowTo) {
            return Purpose::Ask(term);
        }
        if clause.asks(at, before) {
            return if clause.orders_after(at) { Purpose::Order } else { Purpose::Ask(term) };
        }
        if clause.orders(at, before) {
            return if lead.is(Want) && !before.is(Request) { Purpose::LikelyOrder } else { Purpose::Order };
        }
        before = before | term;
    }
    let all = clause.all | lead;
    let is_polite_request =
        lead.is(Request) || all.is(Request) && all.is(Change | ObjectMarker | OrderMarker);
    let opens_with_verb = body[0].is(Change) && !lead.is(Subject) && !clause.next(0).is(Aspect);
    if clause.is_yes_no && !is_polite_request {
        Purpose::Ask(Question | Aux)
    } else if all.is(ObjectMarker) && !all.is(Subject | If) {
        Purpose::Order
    } else if opens_with_verb && !all.is(Symptom | Aspect) || all.is(Request) {
        Purpose::LikelyOrder
    } else if opens_with_verb || all.is(Want) {
        Purpose::Expectation
    } else {
        Purpose::Statement
    }
}

struct Clause<'a> {
    lead: Roles,
    body: &'a [Roles],
    all: Roles,
    last: Roles,
    is_yes_no: bool,
    /// Where the last 需要 or 应该 before the first question word stands.
    last_want: Option<usize>,
}

impl<'a> Clause<'a> {
    fn new(lead: Roles, body: &'a [Roles], asked: bool) -> Self {
        let last = body[body.len() - 1];
        // A question that ends in 吧 is a polite statement.
        let offers_choice =
            body.iter().skip_while(|term| !term.is(Copula)).any(|term| term.is_all(Or | RefersBack));
        let is_yes_no =
            offers_choice || asked && !last.is(Filler) || body.iter().any(|term| term.is_all(Aux | Chinese));
        let question = body.iter().position(|term| term.is(Question)).unwrap_or(0);
        let last_want = body[..question].iter().rposition(|term| term.is(Want));
        Self { lead, body, all: Roles::of(body), last, is_yes_no, last_want }
    }

    fn next(&self, at: usize) -> Roles {
        self.body.get(at + 1).copied().unwrap_or_default()
    }

    fn is_marked_order(&self, at: usize) -> bool {
        (self.body[at] | self.next(at)).is(OrderMarker)
    }

    /// A verb used as a noun: 这段修改, 我的实现.
    fn is_noun(&self, at: usize) -> bool {
        let previous = at.checked_sub(1).map(|previous| self.body[previous]).unwrap_or_default();
        !previous.is(OrderMarker | Pronoun)
            && (previous.is(Determiner) || previous.is(Aspect) && !self.next(at).is(OrderMarker))
    }

    /// 把…加到… is an order, even with a question word in its object.
    fn changes_marked_object(&self) -> bool {
        self.body[0].is(ObjectMarker)
            && self.body.iter().any(|term| term.is_all(Change | OrderMarker))
            && !self.is_yes_no
            && !self.last.is(Question | Flaw | Design | Symptom)
    }

    /// 哪里有问题改哪里, 该怎么改就怎么改: a question word said twice means "whatever".
    fn says_whatever(&self) -> bool {
        let end = &self.body[self.body.len().saturating_sub(2)..];
        let repeats =
            |word: &Roles| word.is(Question) && self.body.iter().filter(|term| *term == word).count() > 1;
        !self.is_yes_no && Roles::of(end).is(Change) && end.iter().any(repeats)
    }

    fn asks(&self, at: usize, before: Roles) -> bool {
        let (term, next) = (self.body[at], self.next(at));
        // 按照评审意见 names a source; 分析模块 names a part.
        let is_source = before.is(Grammar) && !self.is_marked_order(at);
        let is_compound = next.is(MaybeUi | Ui | Backend) && !self.lead.is(Request);
        let is_verb = !term.is(AlsoNoun)
            || self.is_marked_order(at)
            || at + 1 == self.body.len()
            || at == 0 && !is_compound
            || before.is(Depth);
        term.is(AskVerb) && is_verb && !is_source && !self.is_noun(at) && !next.is(Aspect)
    }

    /// 定位到问题后直接修复: an order that runs on from an ask.
    fn orders_after(&self, ask: usize) -> bool {
        let is_order = |at: usize| {
            let (term, next) = (self.body[at], self.next(at));
            let is_final_repair = term.is(SureChange) && at + 1 == self.body.len() && !self.is_noun(at);
            let is_direct = self.body[at - 1].is(Only);
            term.is(Change) && (next.is(OrderMarker) && !next.is(Determiner) || is_final_repair || is_direct)
        };
        !self.all.is(Question) && (ask + 1..self.body.len()).any(is_order)
    }

    fn orders(&self, at: usize, before: Roles) -> bool {
        let term = self.body[at];
        let requested = before.is(Request);
        let is_question = self.all.is(Question);
        let is_told =
            requested || before.is(ObjectMarker) || self.body[0].is(Grammar) && self.body[0].is(Chinese);
        // The change is only reported: 我改了配置, 删除之后.
        let is_narrated = before.is(Subject | If) && !requested || self.next(at).is(Aspect) && !is_told;
        // The change is the subject of a question: 加索引会锁表吗, 删掉分支怎么操作, 加个路由需要改哪里.
        let is_asked_about = !requested
            && (self.is_yes_no && !self.all.is(Request)
                || self.all.is(HowTo) && !term.is(SureChange)
                || is_question && self.last.is(Question | Aux | Flaw | Design)
                || self.last_want.is_some_and(|want| want > at));
        let is_bare_order = !is_question
            && (term.is(SureChange) || at == 0 && !term.is(AlsoNoun) && !self.all.is(Symptom | Aspect));
        let is_marked = self.is_marked_order(at) || is_told && (!is_question || at == 0) || is_bare_order;
        term.is(Change) && is_marked && !self.is_noun(at) && !is_narrated && !is_asked_about
    }
}
