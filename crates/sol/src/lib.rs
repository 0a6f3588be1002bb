//! Task, phase, evidence, budget and recovery.

mod mode;
mod phase;
pub mod evidence;
pub mod task;
pub mod view;

pub use mode::SolMode;
pub use phase::SolPhase;
