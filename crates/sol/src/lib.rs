//! Task, phase, evidence, budget and recovery.

mod mode;
mod phase;
pub mod task;
pub mod view;

pub use mode::SolMode;
pub use phase::SolPhase;
