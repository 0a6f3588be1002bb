//! What is known about one config key.

use serde_json::{Value, json};
use tiller_text::Phrase;

#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    pub kind: Kind,
    pub section: Section,
    pub label: Phrase,
    pub help: Phrase,
}

/// A key's type, with its default.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Flag(bool),
    Text(&'static str),
    /// A JavaScript regular expression.
    Pattern(&'static str),
    /// One name or glob. Empty by default.
    Name,
    /// Typed as one text, names may be separated by commas.
    Names(&'static [&'static str]),
    /// Command prefixes, which may hold commas. None by default.
    Commands,
    /// The first is the default.
    Choice(&'static [&'static str]),
    Count {
        default: Option<u32>,
        min: u32,
        max: u32,
    },
    /// A number that is not negative.
    Amount(Option<f64>),
    /// Unset by default.
    Model,
    Shortcut(&'static str),
}

/// Where Settings shows a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// One of the few that a new user needs.
    Main,
    /// Behind "More settings".
    More,
    /// In a row of its own under General.
    General,
}

impl Kind {
    pub const fn at_least(min: u32, default: u32) -> Self {
        Self::Count { default: Some(default), min, max: u32::MAX }
    }

    pub const OPTIONAL_COUNT: Self = Self::Count { default: None, min: 1, max: u32::MAX };

    pub fn default_value(self) -> Value {
        match self {
            Self::Flag(on) => json!(on),
            Self::Text(text) | Self::Pattern(text) | Self::Shortcut(text) => json!(text),
            Self::Name => json!(""),
            Self::Names(names) => json!(names),
            Self::Commands => json!([]),
            Self::Choice(options) => json!(options[0]),
            Self::Count { default, .. } => json!(default),
            Self::Amount(default) => json!(default),
            Self::Model => Value::Null,
        }
    }
}

pub(crate) const fn main(name: &'static str, kind: Kind, label: Phrase, help: Phrase) -> Key {
    Key { name, kind, section: Section::Main, label, help }
}

pub(crate) const fn more(name: &'static str, kind: Kind, label: Phrase, help: Phrase) -> Key {
    Key { name, kind, section: Section::More, label, help }
}
