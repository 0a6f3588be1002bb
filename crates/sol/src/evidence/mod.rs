//! Whether the files on disk are done.
//!
//! [`call`] turns what was seen of a tool call into a record, `fold` adds the records up in `state`, and `verdict`
//! weighs them against the files as they are now. It learns about those by asking [`Disk`].

mod blocks;
pub(crate) mod call;
mod command;
pub(crate) mod copy_check;
mod disk;
mod fold;
mod past_runs;
mod plan_approval;
mod plan_text;
mod planned;
mod recipe;
pub(crate) mod redact;
mod refusal;
mod report;
mod restore;
mod run;
mod state;
pub(crate) mod stored;
mod text;
mod unwatched;
mod verdict;

pub use call::{CallConfinement, CallFacts, CallStatus, OutputCut, ShellLine, WrittenFile};
pub use copy_check::SolCopyCheck;
pub use disk::{DiskAnswer, DiskQuestion};
pub(crate) use report::{
    BrowserEvidence, CheckReport, EvidenceBlock, EvidenceContext, EvidenceNext, EvidenceReport, FailureAge,
    PlannedReport, PlannedState, ProofReport, WeakenedTest, Weakening,
};
pub use report::{ChangeAuthor, ChangedFile, SolVerdict};
pub(crate) use restore::Abandoned;
pub(crate) use run::CheckResult;
pub(crate) use state::{Effects, Evidence};
pub(crate) use verdict::OwnRun;
