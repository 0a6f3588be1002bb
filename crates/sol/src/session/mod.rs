//! One session as Sol sees it: a fold over its log, and the decisions that follow from it.
//!
//! The fold is bounded however long the log is, and holds no message, reply or output: only the lines
//! of the checks that it may run again. It never depends on the disk:
//! only the answers that hold a verdict do, and those may leave questions for [`SolSession::take_questions`].

mod children;
mod describe;
mod disk;
mod fold;
mod fold_child;
mod own_runs;
mod restore;
mod state;
mod step;
mod task;

pub use own_runs::{SolCopyCheckStep, SolOwnRun, SolOwnRunDone, SolOwnRunEnd, SolStop, SolStopStep};
pub use restore::SolRestoreFacts;
pub use step::{SolStep, SolTuned};

pub use state::SolSession;
