//! Decides whether a tool call may run while a session is read-only.
//!
//! [`judge`] answers allow, deny or ask. After an ask, [`question`] words it for the person and
//! [`settle`] turns their reply into an outcome.
//!
//! Only what is known to read is allowed under a strict restriction. A call that could not be
//! read, for any cause, is never allowed there.

mod call;
mod check;
mod config;
mod excerpt;
mod finding;
mod grant;
mod program;
mod question;
mod refusal;
mod restriction;
mod settle;
mod tools;
mod typed;
mod verdict;

use finding::{CallEffect, Finding, examine};

pub use call::GateCall;
pub use check::{check, typed_command};
pub use config::GateConfig;
pub use finding::only_reads;
pub use grant::{GateGrant, GrantRecord};
pub use question::{GateChoice, GateOption, GateQuestion, question};
pub use restriction::{GateRestriction, GateRuling};
pub use settle::{GateOutcome, GateReply, settle};
pub use verdict::{GateRequest, GateVerdict, judge};
