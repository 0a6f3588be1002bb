//! Says why a command prefix, as a person wrote it, could never match.

use tiller_text::{Phrase, Words, say};

use crate::allow::{bare, split};
use crate::{ShellDialect, analyze};

const SEVERAL: Phrase =
    say!("is more than one command. Put each on a line of its own", "不止一条命令。请每行只写一条");
const UNCLOSED: Phrase = say!("has a quote that is never closed", "有未闭合的引号");
const CURLY: Phrase =
    say!("has curly quotes, which a shell does not read as quotes", "含有弯引号，shell 不会把它当作引号");
const NOT_PLAIN: Phrase = say!(
    "is not plain words. Write how the command starts, with no redirect, variable or wildcard",
    "不是普通的单词。请只写命令的开头，不要带重定向、变量或通配符",
);

/// For a prefix that is to count as a read.
pub fn check_allowed_prefix(entry: &str, dialect: ShellDialect) -> Result<(), Words> {
    let flaw = match split(bare(entry), dialect) {
        Some(words) => mistyped(&words),
        None if is_unclosed(entry) => Some(UNCLOSED),
        None if entry.contains(['&', '|', ';']) => Some(SEVERAL),
        None => Some(NOT_PLAIN),
    };
    refuse(entry, flaw)
}

/// For a prefix that is to count as a check, which may be a whole line such as `cd tools && ./gate`.
pub fn check_own_check(entry: &str) -> Result<(), Words> {
    let flaw = match split(bare(entry), ShellDialect::Bash) {
        Some(words) => mistyped(&words),
        None if is_unclosed(entry) => Some(UNCLOSED),
        None => analyze(bare(entry), ShellDialect::Bash, &[]).commands.is_empty().then_some(NOT_PLAIN),
    };
    refuse(entry, flaw)
}

fn refuse(entry: &str, flaw: Option<Phrase>) -> Result<(), Words> {
    let Some(flaw) = flaw else { return Ok(()) };
    Err(Words::from_fn(|lang| {
        let flaw = flaw.get(lang);
        say!(lang, "“{entry}” {flaw}.", "“{entry}”{flaw}。")
    }))
}

/// A comma may belong to a command, as in `cut -d, -f1` or `--features a,b`.
fn mistyped(words: &[String]) -> Option<Phrase> {
    let separates_commands = |word: &String| {
        word.contains(['，', '、', '；'])
            || !word.starts_with('-')
                && word.split(',').skip(1).any(|next| next.is_empty() || next == words[0])
    };
    let is_curly = |word: &String| word.starts_with(['“', '‘']);
    words.iter().any(separates_commands).then_some(SEVERAL).or(words.iter().any(is_curly).then_some(CURLY))
}

fn is_unclosed(entry: &str) -> bool {
    let step = |open: Option<char>, c: char| match open {
        Some(quote) => (c != quote).then_some(quote),
        None => matches!(c, '"' | '\'').then_some(c),
    };
    entry.chars().fold(None, step).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_that_could_never_match_is_refused_with_the_cause() {
        for (entry, cause) in [
            ("npm test, npm run lint", SEVERAL),
            ("npm test,npm run lint", SEVERAL),
            ("npm test，npm run lint", SEVERAL),
            ("npm test && npm run lint", SEVERAL),
            ("npm test; make", SEVERAL),
            ("npm \"test", UNCLOSED),
            ("npm “test”", CURLY),
            ("npm test > out.txt", NOT_PLAIN),
            ("npm run $TASK", NOT_PLAIN),
        ] {
            assert_eq!(check_allowed_prefix(entry, ShellDialect::Bash), refuse(entry, Some(cause)));
        }
        for entry in ["./ci, make check", "./ci 'fast"] {
            assert!(check_own_check(entry).is_err(), "{entry}");
        }
    }

    #[test]
    fn a_prefix_that_can_match_is_accepted() {
        for entry in ["npm test *", "npm test:*", "cut -d, -f1", "cargo test --features a,b", "grep 'a, b'"] {
            assert_eq!(check_allowed_prefix(entry, ShellDialect::Bash), Ok(()), "{entry}");
        }
        assert_eq!(check_allowed_prefix(r".\ci.ps1 -Fast", ShellDialect::PowerShell), Ok(()));
        assert_eq!(check_own_check("cd tools && ./gate"), Ok(()));
    }
}
