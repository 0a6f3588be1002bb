//! Text for people, in each language ([`say!`]); words as people type them; paths; and text framed for a model.

mod fence;
mod lang;
pub mod path;
pub mod typed;

pub use fence::fenced;
pub use lang::{Lang, Phrase, Words};

/// Whether `word` is one of `words`, which are separated by white space.
pub fn among(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|listed| listed == word)
}
