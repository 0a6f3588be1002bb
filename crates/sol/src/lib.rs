//! Task, phase, evidence, budget and recovery.
