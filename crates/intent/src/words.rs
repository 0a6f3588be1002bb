//! Cuts folded text into English words, single Chinese characters and punctuation.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Debug, PartialEq, Eq)]
pub enum Token {
    Word(String),
    /// An identifier, path or quotation, with its file extension if it has one.
    Name(Option<String>),
    /// A letter of a script that the vocabulary does not cover.
    Foreign,
    Comma,
    Stop,
    QuestionMark,
}

static SIMPLIFIED: LazyLock<HashMap<char, char>> = LazyLock::new(|| {
    let lines = include_str!("vocabulary/zh/traditional.txt").lines().filter(|line| !line.starts_with('#'));
    let pairs = lines.flat_map(str::split_whitespace).map(str::chars);
    pairs.filter_map(|mut pair| Some((pair.next()?, pair.next()?))).collect()
});

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9FFF}')
}

fn is_latin(c: char) -> bool {
    c.is_alphanumeric() && c < '\u{250}'
}

pub fn tokens(line: &str) -> Vec<Token> {
    let is_dropped = |c: &char| matches!(c, '\'' | '´' | '\u{200B}'..='\u{200D}' | '\u{FEFF}');
    let chars: Vec<char> = line.chars().filter(|c| !is_dropped(c)).collect();
    let in_word = |at: usize| chars.get(at).is_some_and(|c| is_latin(*c) || *c == '_');
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(&c) = chars.get(at) {
        let start = at;
        at += 1;
        if in_word(start) {
            while in_word(at) || matches!(chars.get(at), Some('.' | '/' | '\\')) && in_word(at + 1) {
                at += 1;
            }
            let word: String = chars[start..at].iter().collect();
            tokens.push(
                if word.contains(['.', '/', '\\', '_']) || chars.get(at..at + 2) == Some(&['(', ')']) {
                    Token::Name(word.rsplit_once('.').map(|(_, extension)| extension.to_owned()))
                } else {
                    Token::Word(word)
                },
            );
            continue;
        }
        let after_han = start > 0 && is_han(chars[start - 1]);
        tokens.push(match c {
            _ if is_han(c) => Token::Word(SIMPLIFIED.get(&c).unwrap_or(&c).to_string()),
            _ if c.is_alphabetic() => Token::Foreign,
            '、' => Token::Word("或".into()),
            '&' | '+' if !in_word(at) => Token::Word("and".into()),
            '👍' => Token::Word("ok".into()),
            '?' => Token::QuestionMark,
            '.' if in_word(at) => continue,
            ';' if chars[..start].ends_with(&['t', 'l']) && chars[at..].starts_with(&['d', 'r']) => continue,
            '.' | '。' | '!' | ';' | '…' => Token::Stop,
            ',' | ':' | '—' | '–' => Token::Comma,
            '(' if start == 0 || !in_word(start - 1) => Token::Comma,
            '-' if chars.get(at) == Some(&'-') && in_word(at + 1) => continue,
            '-' if !in_word(at) => Token::Comma,
            // Chinese is often typed with spaces for commas.
            ' ' if after_han && chars[at..].iter().find(|c| **c != ' ').is_some_and(|c| is_han(*c)) => {
                Token::Comma
            }
            _ => continue,
        });
    }
    tokens
}
