//! The roles a word or phrase can play. The vocabulary files name them in their headings.

macro_rules! tags {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        enum Bit { $($name,)* }
        #[allow(non_upper_case_globals)]
        pub mod role {
            $($(#[$doc])* pub const $name: super::Tags = super::Tags(1 << super::Bit::$name as u32);)*
        }
        const NAMES: &[(&str, Tags)] = &[$((stringify!($name), role::$name),)*];
    };
}

tags! {
    /// A verb that changes something.
    Change,
    /// A change verb that is hardly ever anything but an order: "fix".
    Repair,
    /// A change verb for what is done to a project and not to a reply, whatever its object: "refactor".
    Mend,
    /// Says that text is the work, which a reply can hold as well as a file: "translate".
    Wording,
    /// A change verb that is as often a noun: "build".
    Nounish,
    /// A change verb that as often only directs the looking: "show", "skip".
    Loose,
    /// A verb for changing in general, which a ban can be made of: "touch".
    Touch,
    /// A `Touch` verb for one kind of change, whose ban leaves room for others: "implement".
    Partial,
    /// A verb whose object says what is wanted: "do a review", "write a parser".
    Light,
    /// A noun for something delivered in the reply: "summary".
    Report,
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
    Wish,
    /// Politeness and hedging.
    Filler,
    Subject,
    Determiner,
    Pronoun,
    /// Any other word of grammar.
    Grammar,
    /// A preposition that confines what is said to a place or an occasion.
    Place,
    And,
    But,
    Then,
    Or,
    If,
    /// After a Chinese verb, marks an order: 一下.
    Firm,
    /// 一下, which shows that the word before it is a verb, listed or not.
    Once,
    /// After a Chinese verb, marks a description: 了, 的.
    Aspect,
    /// Puts a Chinese object before its verb: 把.
    Fronting,
    Not,
    /// A negation that as often describes as forbids: "no", "without".
    Mild,
    /// A whole ban in a phrase: "change nothing".
    Ban,
    Everything,
    Code,
    /// "Yet", "for now".
    Hold,
    /// "In this repo": a place that does not narrow a ban.
    Here,
    Except,
    Only,
    /// Sets one way of working against another: "rather than".
    Instead,
    /// "I'll fix it myself".
    Myself,
    Symptom,
    /// What reviews look for.
    Flaw,
    /// What gets reviewed.
    Work,
    /// Asks for depth.
    Deep,
    /// A subject that calls for depth.
    Strategy,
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
    Back,
    /// Leads into a follow-up or into a new request: "now".
    Turn,
    NewTask,
    /// Where the person's own words resume on a pasted line.
    Voice,
    Foreign,
    /// Set by the lexicon on "fixed", "fixing" and "fixes".
    Inflected,
    /// Set by the lexicon on Chinese terms.
    Han,
    /// Listed only so that it is not read as a typo, or as its parts.
    Plain,
}

/// A set of roles.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tags(u128);

impl Tags {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(known, _)| *known == name).map(|(_, tags)| *tags)
    }

    /// Whether any of `roles` is in the set.
    pub fn is(self, roles: Self) -> bool {
        self.0 & roles.0 != 0
    }

    pub fn without(self, roles: Self) -> Self {
        Self(self.0 & !roles.0)
    }

    /// Whether this is a term the vocabulary does not list.
    pub fn is_unknown(self) -> bool {
        self.without(role::Han | role::Inflected).0 == 0
    }

    pub fn of(terms: &[Self]) -> Self {
        terms.iter().fold(Self::default(), |all, term| all | *term)
    }
}

impl std::ops::BitOr for Tags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Every way of asking for something other than a change.
pub const ASK: Tags =
    Tags(role::Explain.0 | role::Diagnose.0 | role::Review.0 | role::Study.0 | role::Look.0);
