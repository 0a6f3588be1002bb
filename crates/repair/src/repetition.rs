//! Notices text that goes round in circles, from its last few kilobytes.
//!
//! Honest tables and code repeat their shape but keep saying something new. A loop says nothing new at all.

use std::collections::HashMap;

/// A loop must fill this much, which leaves room to end it within 16 kB of its start.
const WINDOW: usize = 12 * 1024;
const STEP: usize = 1024;
/// A round too long for [`WINDOW`] is looked for in this much, which is all that is kept.
const LONG_WINDOW: usize = 64 * 1024;
const LONG_STEP: usize = 16 * 1024;
/// A draft, its revision and the final text are not yet a loop.
const MIN_ROUNDS: usize = 4;

/// The end of a reply's text, or of its reasoning, as UTF-8. The caller holds it between reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecentText(pub Vec<u8>);

impl RecentText {
    /// Nothing, once the text is a loop. It makes no difference how the text is split between reads.
    pub fn read(self, text: &str) -> Option<Self> {
        let (mut kept, mut unread) = (self.0, text.as_bytes());
        while let Some((step, rest)) = unread.split_at_checked(STEP - kept.len() % STEP) {
            kept.extend_from_slice(step);
            unread = rest;
            if kept.last_chunk::<WINDOW>().is_some_and(|window| is_loop(window)) {
                return None;
            }
            if kept.len() >= LONG_WINDOW {
                if is_loop(&kept) {
                    return None;
                }
                kept.drain(..LONG_STEP);
            }
        }
        kept.extend_from_slice(unread);
        Some(Self(kept))
    }
}

fn is_loop(window: &[u8]) -> bool {
    shortest_period(window) * MIN_ROUNDS <= window.len() || is_reshuffled(window)
}

/// From the longest prefix that is also a suffix, found as Knuth, Morris and Pratt do.
fn shortest_period(text: &[u8]) -> usize {
    let mut borders = vec![0; text.len()];
    let mut border = 0;
    for (at, &byte) in text.iter().enumerate().skip(1) {
        while border > 0 && text[border] != byte {
            border = borders[border - 1];
        }
        border += usize::from(text[border] == byte);
        borders[at] = border;
    }
    text.len() - border
}

/// The same few sentences in any order.
fn is_reshuffled(window: &[u8]) -> bool {
    // The window begins and ends anywhere, even inside a character.
    let text = String::from_utf8_lossy(window);
    let sentences = text.lines().flat_map(|line| {
        let pieces = line.split_inclusive(['.', '!', '?', '。', '！', '？']).map(str::trim);
        pieces.filter(|piece| !piece.is_empty()).map(move |sentence| (sentence, is_code(line)))
    });
    let mut counts: HashMap<(&str, bool), usize> = HashMap::new();
    let (mut total, mut distinct_bytes) = (0, 0);
    for (sentence, in_code) in sentences.skip(1) {
        let count = counts.entry((sentence, in_code)).or_default();
        distinct_bytes += if *count == 0 { sentence.len() } else { 0 };
        if distinct_bytes * MIN_ROUNDS > window.len() {
            return false;
        }
        *count += 1;
        total += 1;
    }
    // The last one is cut, and so is always new.
    let said_once = counts.values().filter(|&&count| count == 1).count().saturating_sub(1);
    // Lines of code and rows of data can be drawn from a few kinds, and mean something by their order.
    let prose = counts.iter().filter(|((sentence, in_code), _)| !in_code && is_prose(sentence));
    let prose_bytes: usize = prose.map(|((sentence, _), count)| sentence.len() * count).sum();
    said_once * 50 <= total && prose_bytes * 2 > window.len()
}

/// Indented, a comment or a statement.
fn is_code(line: &str) -> bool {
    ["  ", "\t", " *", "//", "/*"].iter().any(|margin| line.starts_with(margin)) || line.ends_with([';', '{'])
}

/// Several words, and few of the marks that code and tables are made of.
fn is_prose(sentence: &str) -> bool {
    let words = sentence.split(' ').filter(|word| word.starts_with(char::is_alphabetic)).count();
    let ideographs = sentence.chars().filter(|c| !c.is_ascii() && c.is_alphabetic()).count();
    let marks = sentence.matches(['|', '{', '}', '[', ']', '<', '>', '=', ';', '"', '*', '/', '\t']).count();
    words + ideographs / 2 >= 2 && marks * 12 < sentence.len()
}
