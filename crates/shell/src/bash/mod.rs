//! Bash: `lexer` and `words` read the text, brush-parser finds its structure, and `walk` visits every command.

mod builtins;
mod environment;
mod exits;
mod expand;
mod finders;
mod lexer;
mod simple;
mod standalone;
mod state;
mod syntax;
mod walk;
mod words;
mod wrappers;

pub use lexer::literal_words;
pub use standalone::{Standalone, standalone_commands};
pub use walk::walk;
