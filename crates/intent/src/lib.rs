//! Reads what kind of work a message asks for, with no model call.
//!
//! `prose` sets pasted material aside, `words` and `lexicon` turn the rest into tagged terms, `clause` groups
//! them, `intent` and `ban` read each clause, `sentence` reads it beside its neighbours, `message` adds the
//! clauses up, `follow_up` ties them to the task before, and `decide` picks the profile. The words themselves
//! are data, in `vocabulary/`.

mod ban;
mod chinese;
mod clause;
mod decide;
mod english;
mod follow_up;
mod intent;
mod lexicon;
mod message;
mod profile;
mod prose;
mod pushing;
mod sentence;
mod tag;
mod testing;
mod words;

pub use profile::SolProfile;
pub use testing::RunOrder;

/// What one message from the person asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reading {
    pub profile: SolProfile,
    /// This message says outright that nothing may change; the profile is then read-only.
    /// An earlier ban is the caller's to keep, while the task continues and stays read-only.
    pub forbids_changes: bool,
    /// The message asks for a change to the project, and cannot mean one to the reply.
    pub asks_for_change: bool,
    /// The message belongs to the previous task. Never true without one.
    pub continues: bool,
    /// The last thing it says about running the tests.
    pub test_order: Option<RunOrder>,
    /// It says not to run the build. Never [`RunOrder::Run`].
    pub build_ban: Option<RunOrder>,
    /// It orders a `git push`, and nowhere rules one out.
    pub asks_for_push: bool,
}

/// Reads a message, given the profile of the task before it.
pub fn read(text: &str, previous: Option<SolProfile>) -> Reading {
    decide::decide(text, previous)
}
