//! The list of features and their config keys.

mod lang;
pub mod typed;

pub use lang::{Lang, Phrase};
