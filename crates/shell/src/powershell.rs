//! PowerShell.
use crate::line::Line;
pub fn walk(source: &str, line: &mut Line) {
    line.note(crate::why::UNPARSED, source);
}
pub fn literal_words(_: &str) -> Option<Vec<String>> {
    None
}
