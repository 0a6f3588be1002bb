//! Decides whether a tool call may run while a session is read-only.

mod restriction;

pub use restriction::{GateRestriction, GateRuling};
