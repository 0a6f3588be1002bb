use crate::role::Roles;

/// What one clause is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// An order to change something.
    Order,
    /// An order unless a question follows: "I want to add a cache".
    LikelyOrder,
    /// How things ought to be, which may be only the background to a question: "it should return 404".
    Expectation,
    /// A request for words, with the roles of the term that makes it one.
    Ask(Roles),
    Statement,
}
