//! The roles a word or phrase can play. The vocabulary files name them in their headings.

#![allow(non_upper_case_globals)]

macro_rules! roles {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        enum Bit { $($name,)* }
        $($(#[$doc])* pub const $name: Roles = Roles(1 << Bit::$name as u32);)*
        const NAMES: &[(&str, Roles)] = &[$((stringify!($name), $name),)*];
    };
}

roles! {
    /// A verb that changes something.
    Change,
    /// A change verb that is hardly ever anything but an order: "fix".
    SureChange,
    /// A change verb for what is done to a project and not to a reply, whatever its object: "refactor".
    ProjectChange,
    /// Says that text is the work, which a reply can hold as well as a file: "translate".
    TextWork,
    /// A change verb that is as often a noun: "build".
    AlsoNoun,
    /// A change verb that as often only says what to look at: "show", "skip".
    WeakChange,
    /// A verb for changing in general, which a ban can be made of: "touch".
    GeneralChange,
    /// A `GeneralChange` verb for one kind of change, whose ban leaves room for others: "implement".
    PartialChange,
    /// A verb whose object says what is wanted: "do a review", "write a parser".
    LightVerb,
    /// A noun for something delivered in the reply: "summary".
    Report,
    /// This and the next three are verbs that ask for words, one for each read-only profile.
    Explain,
    Diagnose,
    Review,
    Study,
    /// Asks for attention without saying what for: "check".
    Look,
    /// A question word.
    Question,
    /// Opens a question about acting, so that the verbs after it are not orders: "how do I".
    HowTo,
    /// A question word that asks for a cause.
    Why,
    /// Marks a question as one about meaning or design, not about a fault.
    Concept,
    /// An auxiliary verb, or a particle that makes a yes-or-no question.
    Aux,
    /// 是, which with 还是 makes a question of alternatives.
    Copula,
    /// Makes what follows a request: "can you".
    Request,
    /// Says how things ought to be: "should".
    Want,
    /// Politeness and hedging.
    Filler,
    Subject,
    Determiner,
    Pronoun,
    /// Any other word of grammar.
    Grammar,
    /// A preposition that confines what is said to a place or an occasion.
    Confining,
    And,
    But,
    Then,
    Or,
    If,
    /// After a Chinese verb, marks an order: 一下.
    OrderMarker,
    /// 一下, which shows that the word before it is a verb, listed or not.
    VerbMarker,
    /// After a Chinese verb, marks a description: 了, 的.
    Aspect,
    /// Puts a Chinese object before its verb: 把.
    ObjectMarker,
    Not,
    /// A negation that as often describes as forbids: "no", "without".
    WeakNot,
    /// A whole ban in a phrase: "change nothing".
    Ban,
    /// "Anything", "any files".
    Everything,
    Code,
    /// "Yet", "for now".
    NotYet,
    /// "In this repo": a place that does not narrow a ban.
    InProject,
    Except,
    Only,
    /// Sets one way of working against another: "rather than".
    Instead,
    /// "I'll fix it myself".
    Myself,
    /// A sign that something is broken: "crash".
    Symptom,
    /// What reviews look for: "bugs".
    Flaw,
    /// What gets reviewed: "diff".
    Reviewable,
    /// Asks for depth: "thorough".
    Depth,
    /// A subject that calls for depth: "architecture".
    Design,
    Ui,
    /// Part of an interface in some contexts only: "table".
    MaybeUi,
    Backend,
    File,
    /// Names a file as the place for a result: "in the README".
    Destination,
    /// Makes the file after it a destination.
    Onto,
    GoAhead,
    /// A go-ahead that answers a question, where "ok" may only acknowledge.
    Yes,
    /// Carries the task on as it is: "continue", "thanks".
    Resume,
    /// Points back at earlier turns.
    RefersBack,
    /// Leads into a follow-up or into a new request: "now".
    Transition,
    NewTask,
    /// Where the person's own words resume on a pasted line.
    OwnWords,
    Foreign,
    /// Set by the lexicon on "fixed", "fixing" and "fixes".
    Inflected,
    /// Set by the lexicon on Chinese terms.
    Chinese,
    /// Listed only so that it is not read as a typo, or as its parts.
    Neutral,
}

/// A set of roles. Once looked up, a word or phrase is nothing but its roles, and is called a term.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Roles(u128);

impl Roles {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(known, _)| *known == name).map(|(_, roles)| *roles)
    }

    /// Whether any of `roles` is in the set.
    pub fn is(self, roles: Self) -> bool {
        self.0 & roles.0 != 0
    }

    /// Whether all of `roles` are in the set.
    pub fn is_all(self, roles: Self) -> bool {
        self.0 & roles.0 == roles.0
    }

    pub fn without(self, roles: Self) -> Self {
        Self(self.0 & !roles.0)
    }

    /// Whether this is a term the vocabulary does not list.
    pub fn is_unknown(self) -> bool {
        self.without(Chinese | Inflected).0 == 0
    }

    pub fn of(terms: &[Self]) -> Self {
        terms.iter().fold(Self::default(), |all, term| all | *term)
    }
}

impl std::ops::BitOr for Roles {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Every verb that asks for something other than a change.
pub const AskVerb: Roles = Roles(Explain.0 | Diagnose.0 | Review.0 | Study.0 | Look.0);
