//! A parsed script. In brush-parser's tree each word is only a key into `words`.

use brush_parser::ast;

pub struct Script {
    pub program: ast::Program,
    pub words: Vec<Word>,
    /// Each word as it was written. Empty for one that the lexer made.
    pub sources: Vec<String>,
}

impl Script {
    pub fn key(index: usize) -> String {
        format!("@{index}")
    }

    pub fn word(&self, key: &str) -> Option<&Word> {
        self.words.get(Self::index(key)?)
    }

    pub fn source(&self, key: &str) -> Option<&str> {
        self.sources.get(Self::index(key)?).map(String::as_str).filter(|source| !source.is_empty())
    }

    fn index(key: &str) -> Option<usize> {
        key.strip_prefix('@')?.parse().ok()
    }
}

#[derive(Default)]
pub struct Word {
    pub parts: Vec<Part>,
}

pub struct Part {
    /// Literal text, or the source of the expansion.
    pub text: String,
    pub quoted: bool,
    pub expansion: Option<Expansion>,
}

pub enum Expansion {
    /// `$name`, or `${name…}` with whatever follows the name.
    Parameter {
        name: String,
        rest: Word,
    },
    /// `$(…)` or backticks.
    Command(Script),
    /// `<(…)` or `>(…)`.
    Process(Script),
    Arithmetic(Word),
    /// The `(a b)` of `list=(a b)`.
    Array(Vec<Word>),
}

impl Word {
    pub fn quoted(text: &str) -> Self {
        Self { parts: vec![Part { text: text.into(), quoted: true, expansion: None }] }
    }

    pub fn push(&mut self, c: char, quoted: bool) {
        match self.parts.last_mut() {
            Some(last) if last.expansion.is_none() && last.quoted == quoted => last.text.push(c),
            _ => self.parts.push(Part { text: c.into(), quoted, expansion: None }),
        }
    }

    /// The text, if no part of it is quoted or expanded. Only such a word can be a keyword.
    pub fn bare(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [Part { text, quoted: false, expansion: None }] => Some(text),
            _ => None,
        }
    }

    /// Unquoted, with expansions as written.
    pub fn text(&self) -> String {
        self.parts.iter().map(|part| part.text.as_str()).collect()
    }

    pub fn expands(&self) -> bool {
        self.parts.iter().any(|part| part.expansion.is_some())
    }

    pub fn is_assignment(&self) -> bool {
        self.parts.first().is_some_and(|first| !first.quoted && assigned_name(&first.text).is_some())
    }
}

/// The `NAME` of `NAME=value` or `NAME+=value`.
pub fn assigned_name(text: &str) -> Option<&str> {
    let name = text.split_once('=')?.0;
    Some(name.strip_suffix('+').unwrap_or(name)).filter(|name| is_name(name))
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
