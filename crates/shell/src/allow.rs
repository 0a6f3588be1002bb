//! Command prefixes that count as reads: matching them, and spelling one so that it matches again.

use std::cell::OnceCell;

use crate::arg::Arg;
use crate::{ShellDialect, bash, powershell};

pub struct AllowList<'a> {
    entries: &'a [String],
    dialect: ShellDialect,
    /// Split on first use, since most lines only read.
    prefixes: OnceCell<Vec<Vec<String>>>,
}

impl<'a> AllowList<'a> {
    pub fn new(entries: &'a [String], dialect: ShellDialect) -> Self {
        Self { entries, dialect, prefixes: OnceCell::new() }
    }

    /// For each prefix that spans `lead` and goes on into `argv`, how many words of `argv` it covers.
    pub fn matches(&self, lead: &[Arg], argv: &[Arg]) -> Vec<usize> {
        let same = |(word, arg): (&String, &Arg)| match self.dialect {
            ShellDialect::Bash => arg.is(word),
            ShellDialect::PowerShell => arg.known().is_some_and(|text| text.eq_ignore_ascii_case(word)),
        };
        self.prefixes()
            .iter()
            .filter(|prefix| (lead.len() + 1..=lead.len() + argv.len()).contains(&prefix.len()))
            .filter(|prefix| prefix.iter().zip(lead.iter().chain(argv)).all(same))
            .map(|prefix| prefix.len() - lead.len())
            .collect()
    }

    /// `None` if a word is only known at run time.
    pub fn spell<'w>(&self, words: impl Iterator<Item = &'w Arg>) -> Option<String> {
        let (bare, quote) = match self.dialect {
            ShellDialect::Bash => ("-_./:=@%+,~", r"'\''"),
            ShellDialect::PowerShell => (r"-_./:=\", "''"),
        };
        let spell = |text: &str| {
            let plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || bare.contains(c));
            if plain { text.to_owned() } else { format!("'{}'", text.replace('\'', quote)) }
        };
        let spelled = words.map(|word| word.known().map(spell)).collect::<Option<Vec<_>>>()?.join(" ");
        split(&spelled, self.dialect).map(|_| spelled)
    }

    fn prefixes(&self) -> &[Vec<String>] {
        self.prefixes.get_or_init(|| {
            self.entries.iter().filter_map(|entry| split(bare(entry), self.dialect)).collect()
        })
    }
}

/// Other tools write a prefix as `npm test *` or `npm test:*`.
pub fn bare(entry: &str) -> &str {
    entry.trim().trim_end_matches(" *").trim_end_matches(":*")
}

pub fn split(entry: &str, dialect: ShellDialect) -> Option<Vec<String>> {
    match dialect {
        _ if entry.len() > crate::MAX_BYTES => None,
        ShellDialect::Bash => bash::literal_words(entry),
        ShellDialect::PowerShell => powershell::literal_words(entry),
    }
}
