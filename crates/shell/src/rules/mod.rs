//! What each program does, as data. `rule` is the vocabulary and `judge` applies it.

mod files;
mod index;
mod judge;
mod rule;
mod scripts;

pub use files::FIND_VALUES;
pub use judge::{Judgement, judge};

const TABLES: &[&[rule::Rule]] = &[files::RULES];

pub fn knows(program: &str) -> bool {
    index::program(program).is_some()
}
