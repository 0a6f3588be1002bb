//! Whether the files on disk are done.
//!
//! [`call`] turns what was seen of a tool call into a record, `history` folds the records, and `verdict`
//! weighs them against the files as they are now. It learns about those by asking [`Disk`].

pub(crate) mod call;
mod command;
pub(crate) mod copy_check;
mod disk;
mod history;
mod plan_text;
mod planned;
pub(crate) mod redact;
mod refusal;
mod report;
mod restore;
mod run;
pub(crate) mod stored;
mod text;
mod unwatched;
mod verdict;

pub use call::{CallFacts, CallStatus, OutputCut, ShellLine, WrittenFile};
pub use copy_check::SolCopyCheck;
pub use disk::{DiskAnswer, DiskQuestion};
pub(crate) use history::{Effects, Evidence};
pub(crate) use report::{
    BrowserEvidence, CheckReport, CheckResult, EvidenceBlock, EvidenceContext, EvidenceNext, EvidenceReport,
    FailureAge, PlannedReport, PlannedState, ProofReport, WeakenedTest, Weakening,
};
pub use report::{ChangeAuthor, ChangedFile, SolVerdict};
pub(crate) use restore::Abandoned;
pub(crate) use verdict::OwnRun;
