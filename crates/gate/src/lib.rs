//! Decides whether a tool call may run while a session is read-only.
//!
//! [`judge`] answers allow, deny or ask. After an ask, [`question`] words it for the person and
//! [`outcome_of`] turns their reply into an outcome. [`final_refusal`] checks again just before the call runs.
//! [`how_to_run`] says how far to confine a command that is
//! let through, and [`report_run`] what to tell the model about it.
//!
//! Under a strict restriction, only what is known to read, or will run sealed, is allowed. A call whose
//! input is missing is never allowed there.

mod answer;
mod call;
mod check;
mod config;
mod discarded;
mod excerpt;
mod finding;
mod grant;
mod own_copy;
mod program;
mod project;
mod push;
mod question;
mod refusal;
mod reply;
mod report;
mod restriction;
mod run;
mod tools;
mod typed;
mod verdict;

use finding::{CallEffect, Finding, examine};

pub use answer::{final_refusal, is_same_question};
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
pub use reply::{GateOutcome, GateReply, NewGrant, outcome_of};
pub use report::{ConfinedEnd, RAN_CONFINED, RunReport, changes_line, report_run};
pub use restriction::{GateNeeds, GateRestriction, PersonDecision};
pub use run::{EarlierRun, GateRun, how_to_run, run_key};
pub use verdict::{GateRequest, GateVerdict, judge};
