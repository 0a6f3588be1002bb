//! Judges how a model stream ended.

mod pattern;

pub use pattern::{PatternError, check_pattern};
