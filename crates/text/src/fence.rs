//! Frames text for a model, so that it stays text.

/// In a Markdown fence that nothing in `text` can close.
pub fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(3) + 1);
    format!("{fence}\n{text}\n{fence}")
}
