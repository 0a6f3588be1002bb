//! Text for people, in each language ([`say!`]); words as people type them; paths; and text framed for a model.

mod fence;
mod lang;
pub mod path;
pub mod typed;

pub use fence::fenced;
pub use lang::{Lang, Phrase, Words};
