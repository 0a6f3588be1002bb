//! Looks words up in the vocabulary: the longest phrase wins, then a stem, then a near miss.
//!
//! In a vocabulary file, `[Role Role]` gives roles to the comma-separated phrases under it, and `(a|b|)` spells
//! out alternatives. A phrase listed twice has both sets of roles.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use crate::role::*;
use crate::words::{Token, is_han, tokens};

const FILES: &[&str] = &[
    include_str!("vocabulary/en/asks.txt"),
    include_str!("vocabulary/en/changes.txt"),
    include_str!("vocabulary/en/grammar.txt"),
    include_str!("vocabulary/en/topics.txt"),
    include_str!("vocabulary/en/turns.txt"),
    include_str!("vocabulary/zh/asks.txt"),
    include_str!("vocabulary/zh/changes.txt"),
    include_str!("vocabulary/zh/grammar.txt"),
    include_str!("vocabulary/zh/topics.txt"),
    include_str!("vocabulary/zh/turns.txt"),
    include_str!("vocabulary/other.txt"),
];

#[derive(Default)]
pub struct Lexicon {
    /// Every phrase, and with no roles every beginning of one. Each word is followed by a space.
    phrases: HashMap<String, Roles>,
    /// Every English word of any phrase.
    spellings: BTreeSet<String>,
}

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon::default();
    let mut roles = Roles::default();
    for line in FILES.iter().flat_map(|file| file.lines()).filter(|line| !line.starts_with('#')) {
        match heading(line) {
            Some(names) => roles = Roles::of(&names.filter_map(Roles::named).collect::<Vec<_>>()),
            None => line.split(',').flat_map(spell_out).for_each(|phrase| lexicon.add(&phrase, roles)),
        }
    }
    lexicon
});

fn heading(line: &str) -> Option<impl Iterator<Item = &str>> {
    Some(line.strip_prefix('[')?.strip_suffix(']')?.split(' '))
}

fn spell_out(pattern: &str) -> Vec<String> {
    let group = pattern.split_once('(').and_then(|(before, rest)| Some((before, rest.split_once(')')?)));
    let Some((before, (choices, after))) = group else { return vec![pattern.to_owned()] };
    choices.split('|').flat_map(|choice| spell_out(&format!("{before}{choice}{after}"))).collect()
}

impl Lexicon {
    fn add(&mut self, phrase: &str, roles: Roles) {
        let mut key = String::new();
        for token in tokens(phrase) {
            let Token::Word(word) = token else { continue };
            key.extend([&word, " "]);
            self.phrases.entry(key.clone()).or_default();
            if word.is_ascii() {
                self.spellings.insert(word);
            }
        }
        self.phrases.entry(key).and_modify(|known| *known = *known | roles);
    }

    /// Roles a run of words that no punctuation interrupts.
    pub fn terms(&self, words: &[&str]) -> Vec<Roles> {
        let words: Vec<&str> = words.iter().map(|word| self.respell(word)).collect();
        let mut terms = Vec::new();
        let mut rest = &words[..];
        while let Some(first) = rest.first() {
            let (length, roles) = self.longest(rest).unwrap_or_else(|| (1, self.inflected(first)));
            terms.push(match first {
                _ if first.starts_with(is_han) => roles | Chinese,
                _ if !first.is_ascii() && roles.is_unknown() => Foreign,
                _ => roles,
            });
            rest = &rest[length..];
        }
        terms
    }

    pub fn name(&self, extension: Option<&str>) -> Roles {
        extension.and_then(|extension| self.longest(&["dot", extension])).map_or(Neutral, |(_, roles)| roles)
    }

    fn longest(&self, words: &[&str]) -> Option<(usize, Roles)> {
        let mut key = String::new();
        let matches = words.iter().enumerate().map_while(|(at, word)| {
            key.extend([word, " "]);
            Some((at + 1, *self.phrases.get(&key)?))
        });
        matches.filter(|(_, roles)| !roles.is_unknown()).last()
    }

    /// An inflected word keeps what its stem is about, but none of its stem's grammar.
    fn inflected(&self, word: &str) -> Roles {
        let kept = AskVerb
            | Change
            | GeneralChange
            | LightVerb
            | Report
            | Symptom
            | Flaw
            | Reviewable
            | Design
            | Ui
            | MaybeUi
            | Backend;
        let repeated = word.strip_prefix("re").and_then(|verb| self.longest(&[verb]));
        if word.len() > 6 && repeated.is_some_and(|(_, roles)| roles.is(Change)) {
            return Change;
        }
        let mut stems = stems(word).peekable();
        if stems.peek().is_none() {
            return Roles::default();
        }
        let roles = stems.find_map(|stem| self.longest(&[&stem])).map(|(_, roles)| roles).unwrap_or_default();
        roles.without(roles.without(kept)) | Inflected
    }

    fn respell<'a>(&'a self, word: &'a str) -> &'a str {
        let is_word = (3..20).contains(&word.len()) && word.bytes().all(|b| b.is_ascii_lowercase());
        if !is_word || self.spellings.contains(word) || stems(word).any(|stem| self.spellings.contains(&stem))
        {
            return word;
        }
        let initial = &word[..1];
        let from_initial = self.spellings.range(initial.to_owned()..);
        let mut candidates = from_initial.take_while(|known| known.starts_with(initial));
        candidates.find(|known| is_typo(word.as_bytes(), known.as_bytes())).map_or(word, String::as_str)
    }
}

fn stems(word: &str) -> impl Iterator<Item = String> {
    const ENDINGS: [(&str, &str); 8] = [
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ed", ""),
        ("ed", "e"),
        ("ied", "y"),
        ("ing", "e"),
        ("ing", ""),
    ];
    let stems = ENDINGS.into_iter().filter_map(move |(ending, restored)| {
        let stem = word.strip_suffix(ending).filter(|stem| stem.len() >= 3 && stem.is_ascii())?;
        Some(format!("{stem}{restored}"))
    });
    stems.flat_map(|stem| {
        let undoubled =
            matches!(stem.as_bytes(), [.., a, b] if a == b).then(|| stem[..stem.len() - 1].to_owned());
        std::iter::once(stem).chain(undoubled)
    })
}

/// One slip of the fingers. Short words allow fewer kinds of slip, because "charge" is no typo of "change".
fn is_typo(typed: &[u8], known: &[u8]) -> bool {
    let same = typed.iter().zip(known).take_while(|(a, b)| a == b).count();
    let is_long = known.len() >= 7;
    match (&typed[same..], &known[same..]) {
        ([a, b, rest @ ..], [c, d, others @ ..]) if a == d && b == c && rest == others => true,
        (rest, [_, others @ ..]) if rest == others => known.len() >= 6,
        ([extra, rest @ ..], others) if rest == others => is_long || typed[..same].last() == Some(extra),
        ([_, rest @ ..], [_, others @ ..]) => is_long && rest == others,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vocabulary_is_well_formed() {
        for line in FILES.iter().flat_map(|file| file.lines()).filter(|line| !line.starts_with('#')) {
            match heading(line) {
                Some(mut names) => assert!(names.all(|name| Roles::named(name).is_some()), "{line}"),
                None => {
                    let is_spelling =
                        |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == ' ' || !c.is_ascii();
                    let mut phrases = line.split(',').flat_map(spell_out);
                    assert!(phrases.all(|phrase| phrase.chars().all(is_spelling)), "{line}");
                }
            }
        }
    }

    #[test]
    fn slips_are_respelled_and_other_words_are_not() {
        for (typed, meant) in
            [("reveiw", "review"), ("explan", "explain"), ("fixx", "fix"), ("charge", "charge")]
        {
            assert_eq!(LEXICON.respell(typed), meant);
        }
    }
}
