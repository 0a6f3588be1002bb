//! Judges how a model stream ended, and whether it should be ended early.
//!
//! The caller passes every chunk on, folds each call's raw arguments through [`Arguments`] and the words
//! through [`RecentText`], and at the finish asks [`judge`] what to do with the [`Ending`]. Nothing here outlives
//! a call: all state is plain values that the caller holds, so an abandoned stream leaves nothing behind.

mod arguments;
mod ending;
mod fence;
mod history;
mod judge;
mod leak;
mod notice;
mod pattern;
mod prose;
mod protocol;
mod refusal;
mod repetition;
mod route;

pub use arguments::Arguments;
pub use ending::{Block, Content, Ending, Finish, Parameters, Purpose, RawCall};
pub use history::{RepairHistory, SessionHistory, TurnHistory};
pub use judge::{Judgement, Remedy, Repaired, judge};
pub use notice::{RepairNotice, RepairStatus, RepairTally};
pub use pattern::{PatternError, check_pattern};
pub use refusal::{Refusal, is_stream_fault};
pub use repetition::RecentText;
pub use route::{ModelMatch, RepairConfig, RepairRoute};
