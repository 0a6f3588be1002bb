//! Reads a reply's text for signs that more was to come.

use crate::fence::strip_list_marker;

/// English words that lead into another. A finished reply does not end on one.
const LEADING_WORDS: &[&str] = &[
    "although", "an", "and", "because", "but", "its", "my", "of", "or", "our", "than", "the", "their",
    "unless", "whereas", "whether", "whose", "your",
];

/// These can end a terse reply ("Logged in", "Option a"), so they count only after the writer has shown a full stop.
const OFTEN_LEADING_WORDS: &[&str] = &[
    "a", "are", "as", "at", "be", "between", "by", "can", "could", "for", "from", "has", "have", "if", "in",
    "into", "is", "must", "should", "to", "was", "we", "were", "when", "which", "will", "with", "would",
];

const LEADING_MARKS: &[char] = &[',', ':', '，', '：', '、', '（', '“', '「', '《'];

/// How much of the last line identifies an ending.
const LAST_WORDS_CHARS: usize = 40;

/// The text after any reasoning that the endpoint left inline, without blank or invisible edges.
pub(crate) fn answer(text: &str) -> &str {
    let text = trim(text);
    match text.strip_prefix("<think>") {
        Some(thought) => thought.split_once("</think>").map_or("", |(_, answer)| trim(answer)),
        None => text,
    }
}

fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
    })
}

/// The last words, if they plainly stop mid-sentence. A missing full stop alone is no sign: many whole replies
/// end in a number, a path or a list item.
pub(crate) fn dangling_words(answer: &str) -> Option<&str> {
    let line = answer.rsplit(['\n', '\r']).next()?;
    let start = line.char_indices().rev().nth(LAST_WORDS_CHARS - 1).map_or(0, |(at, _)| at);
    dangles(line, answer).then_some(&line[start..])
}

fn dangles(line: &str, answer: &str) -> bool {
    let Some((before, word)) = line.rsplit_once(' ') else {
        return line.ends_with(LEADING_MARKS) && line.chars().count() > "C:".len();
    };
    if word.ends_with(LEADING_MARKS) {
        // "drive C:" and "D:" are whole.
        return !(word.len() == 2
            && word.starts_with(|c: char| c.is_ascii_uppercase())
            && word.ends_with(':'));
    }
    // In "Answer: a", "x = a" and "- the", the word is a value and not grammar.
    if before.ends_with([':', '=']) || !before.contains(char::is_alphabetic) {
        return false;
    }
    // Items and headings go without a full stop even when the rest has them.
    let is_label = strip_list_marker(line.trim_start()).is_some() || line.starts_with(['#', '|']);
    let punctuates = || has_full_stop(if is_label { line } else { answer });
    LEADING_WORDS.contains(&word) || (OFTEN_LEADING_WORDS.contains(&word) && punctuates())
}

fn has_full_stop(text: &str) -> bool {
    text.as_bytes().windows(3).any(|three| {
        !three[0].is_ascii_digit() && matches!(three[1], b'.' | b'!' | b'?') && three[2].is_ascii_whitespace()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_answer() {
        for (text, expected) in [
            (" \r\n\u{3000}\u{200b}\u{feff}\0", ""),
            ("<think>First I should", ""),
            ("\n<think>Easy.</think>\n\n", ""),
            ("<think>Easy.</think>\nTwelve.\n", "Twelve."),
            ("Models write <think> first.", "Models write <think> first."),
        ] {
            assert_eq!(answer(text), expected, "{text:?}");
        }
    }

    #[test]
    fn notices_a_sentence_that_plainly_goes_on() {
        for text in [
            "Step 1 of",
            "I changed the parser and",
            "It builds. Next, add a",
            "Tests pass.\n\nThe remaining work is",
            "- Rename the",
            "First,",
            "I will write the file now:",
            "我先读取文件，",
            "步骤如下：",
        ] {
            assert!(dangling_words(text).is_some(), "{text:?}");
        }
    }

    #[test]
    fn lets_unpunctuated_whole_replies_be() {
        for text in [
            "12",
            "OK",
            "the",
            "Logged in",
            "Sure. The answer is 42",
            "Done. See src/main.rs",
            "Done. The light is on",
            "Pick option a",
            "Easy. Answer: a",
            "Use plan A",
            "It is on drive C:",
            "Two steps.\n1. Open the page\n2. Sign in",
            "Articles:\n- a\n- the",
            "That is what it is for.",
            "Thanks :)",
            "for (;;) run();",
            "好的",
            "https://example.com/a",
        ] {
            assert_eq!(dangling_words(text), None, "{text:?}");
        }
    }
}
