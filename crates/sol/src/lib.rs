//! Task, phase, evidence, budget and recovery.

pub mod task;
