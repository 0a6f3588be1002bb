//! What a command line does: reads, changes, or runs a check.

pub mod checks;
