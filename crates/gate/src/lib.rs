//! Decides whether a tool call may run while a session is read-only.
//!
//! [`judge`] answers allow, deny or ask. After an ask, [`question`] words it for the person and
//! [`settle`] turns their reply into an outcome. [`how_to_run`] says how far to confine a command that is
//! let through, and [`aftermath`] what to tell the model about it.
//!
//! Under a strict restriction, only what is known to read, or will run sealed, is allowed. A call whose
//! input is missing is never allowed there.

mod aftermath;
mod call;
mod check;
mod config;
mod discarded;
mod excerpt;
mod finding;
mod grant;
mod program;
mod project;
mod push;
mod question;
mod refusal;
mod restriction;
mod run;
mod settle;
mod tools;
mod typed;
mod verdict;

use finding::{CallEffect, Finding, examine};

pub use aftermath::{Aftermath, ConfinedEnd, aftermath, changes_line};
pub use call::GateCall;
pub use check::{check, typed_command};
pub use config::GateConfig;
pub use discarded::{DiscardedWrite, is_product, spoiled_caches};
pub use finding::only_reads;
pub use grant::{GateGrant, GrantRecord};
pub use project::{project_grants, with_project_grant};
pub use push::Checkout;
pub use question::{GateChoice, GateOption, GateQuestion, question};
pub use refusal::RefusalCause;
pub use restriction::{GateRestriction, GateRuling};
pub use run::{EarlierRun, GateRun, how_to_run, run_key};
pub use settle::{GateOutcome, GateReply, settle};
pub use verdict::{GateRequest, GateVerdict, judge};
