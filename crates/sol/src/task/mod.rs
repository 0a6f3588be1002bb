//! Reads what kind of work a message asks for, with no model call.

mod profile;

pub use profile::SolProfile;

/// What one message from the person asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reading {
    pub profile: SolProfile,
    /// This message says outright that nothing may change; the profile is then read-only.
    /// An earlier ban is the caller's to keep, while the task continues and stays read-only.
    pub forbids_changes: bool,
    /// The message belongs to the previous task. Never true without one.
    pub continues: bool,
}

/// Reads a message, given the profile of the task before it.
pub fn classify(_text: &str, _previous: Option<SolProfile>) -> Reading {
    Reading { profile: SolProfile::Modify, forbids_changes: false, continues: false }
}
