//! Reads what a person's message asks for, with no model call. [`read`] is the way in.
//!
//! | Step | Modules |
//! |---|---|
//! | Set pasted material aside | `prose` |
//! | Turn words into terms, each a set of `role`s listed in `vocabulary/` | `words`, `lexicon` |
//! | Group the terms into clauses | `clause` |
//! | Find each clause's `purpose` and `ban`, alone and then among its neighbours, which gives a `part` | `grammar`, `context` |
//! | Add the parts up | `message` |
//! | Tie the message to the task before, and pick the profile | `follow_up`, `decide` |
//!
//! Orders about the tests, the build and a push are found apart from that, in `run_order` and `push`.

mod ban;
mod clause;
mod context;
mod decide;
mod follow_up;
mod grammar;
mod lexicon;
mod message;
mod part;
mod profile;
mod prose;
mod purpose;
mod push;
mod role;
mod run_order;
mod target;
mod words;

pub use profile::SolProfile;
pub use run_order::RunOrder;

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
    let lines = prose::lines(text);
    let message = message::Message::read(&lines);
    let wants_only_words = decide::wants_only_words(&message);
    let continued = previous.filter(|task| follow_up::continues(&message, *task, wants_only_words));
    Reading {
        profile: decide::profile(&message, wants_only_words, continued),
        forbids_changes: message.forbids_changes(),
        asks_for_change: !wants_only_words && message.asks_for_change(),
        continues: continued.is_some(),
        test_order: run_order::test_order(&lines),
        build_ban: run_order::build_ban(&lines),
        asks_for_push: push::asks_for_push(&lines),
    }
}
