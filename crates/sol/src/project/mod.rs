//! What a project's files are, from their names and their text.

pub mod imports;
pub mod kinds;
pub mod paths;
pub mod rust_tests;
pub mod test_cases;
pub mod test_changes;
pub mod test_config;

pub use tiller_text::among;

/// The names in a text: runs of letters, digits and underscores.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
