//! Bash: `lexer` and `words` read the text, brush-parser finds its structure, and `walk` visits every command.

mod alone;
mod builtins;
mod environment;
mod exits;
mod expand;
mod finders;
mod lexer;
mod simple;
mod state;
mod syntax;
mod walk;
mod words;
mod wrappers;

pub use alone::{Alone, commands_alone};
pub use lexer::literal_words;
pub use walk::walk;
