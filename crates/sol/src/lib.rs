//! Sol: a workflow whose "done" rests on evidence.
//!
//! [`SolConfig::governs`] says which sessions it applies to. For those, a [`SolSession`] folds the log's
//! [`SolEvent`]s and answers everything else: what the model is told, what the gate enforces, when a turn
//! must stop or go on, and what `/sol` and the panel show. Nothing here reads a clock or does I/O.

mod answer;
mod budget;
mod command;
mod config;
mod event;
pub mod evidence;
mod host_action;
mod loops;
mod mode;
mod notice;
mod phase;
mod policy;
mod preset;
mod project;
mod prompt;
mod record;
mod recovery;
pub mod restore;
mod route;
mod session;
mod stop;
mod summary;
mod tool_error;
mod tuning;
mod usage;
pub mod view;

pub use answer::{SolAnswer, SolHostAction};
pub use command::{COMMAND_DESCRIPTION, SolCommand};
pub use config::SolConfig;
pub use event::{SolCall, SolEvent};
pub use evidence::SolVerdict;
pub use host_action::SolHostActionOutcome;
pub use mode::SolMode;
pub use notice::SolNotice;
pub use phase::SolPhase;
pub use preset::SolPresetProblem;
pub use project::kinds::is_code_under_test;
pub use prompt::{SECTION, SECTION_HEADING};
pub use record::{SolRecord, SolRecordHead};
pub use recovery::SolFailure;
pub use route::{PRESET_ID, SolRoute};
pub use session::{
    SolCopyCheckStep, SolOwnRun, SolOwnRunDone, SolOwnRunEnd, SolRestoreFacts, SolSession, SolStep, SolStop,
    SolStopStep, SolTuned,
};
pub use stop::is_stop;
pub use summary::{SolSummary, SolTestRun};
pub use tiller_intent::SolProfile;
pub use tuning::{SolCapabilities, SolTuning};
pub use usage::{SolExchange, SolUsage};
