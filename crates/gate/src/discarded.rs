//! A confined check's writes are discarded. If it rewrote source files, its result is not about the workspace.

use serde::Deserialize;
use tiller_shell::checks::{Act, acts};
use tiller_shell::{Effect, ShellDialect, SimpleCommand, analyze, is_disposable};
use tiller_text::among;
use tiller_workspace::CACHES_BY_FILE_TIME;

/// A file that was made, changed or removed. A new folder, or one of products, stands for all in it.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DiscardedWrite {
    /// From the workspace.
    pub path: String,
    pub is_new: bool,
}

/// Build output, a report or a cache.
pub fn is_product(path: &str) -> bool {
    const REPORT_WORDS: &str = "junit coverage cover lcov clover cobertura report results";
    let parts: Vec<&str> = path.split('/').collect();
    let sources = parts.iter().position(|part| among("src lib pkg internal cmd", part));
    let is_made = |(at, part): (usize, &&str)| match *part {
        // `src/build` is source.
        _ if among("target build dist out obj coverage tmp temp", part) => sources.is_none_or(|it| at < it),
        _ => {
            is_disposable(part)
                || *part == ".hypothesis"
                || (part.starts_with('.') && part.ends_with("cache"))
        }
    };
    let (stem, extension) = parts.last().and_then(|name| name.rsplit_once('.')).unwrap_or_default();
    let is_report = among("xml json txt html info out", extension)
        && stem.split(['-', '_', '.']).all(|word| among(REPORT_WORDS, word) || among("test tests", word))
        && !among("test tests", stem)
        && !parts.iter().any(|part| among("fixtures testdata", part));
    is_report || path.ends_with(".git/index") || parts.iter().enumerate().any(is_made)
}

/// The discarded writes that the result may depend on. A file that a check creates is harmless, since every run
/// creates it. One that another command of the line creates, such as generated code, may be why the check passed.
pub(crate) fn rewritten<'a>(commands: &[SimpleCommand], writes: &'a [DiscardedWrite]) -> Vec<&'a str> {
    let is_check = |command: &SimpleCommand| {
        let acts = acts(&command.argv);
        !acts.is_empty() && acts.iter().all(|act| matches!(act, Act::Check(_) | Act::Harmless))
    };
    let only_checks = commands.iter().all(|it| it.program_effect == Effect::Read || is_check(it));
    let is_bookkeeping = |path: &str| path.starts_with(".git/") || path.ends_with(".lock");
    let matters = |write: &&DiscardedWrite| {
        !(is_product(&write.path) || (write.is_new && (only_checks || is_bookkeeping(&write.path))))
    };
    writes.iter().filter(matters).map(|write| write.path.as_str()).collect()
}

/// The caches that would take what was built from discarded changes for up to date.
pub fn spoiled_caches(line: &str, writes: &[DiscardedWrite]) -> &'static [&'static str] {
    let commands = analyze(line, ShellDialect::Bash, &[]).commands;
    if rewritten(&commands, writes).is_empty() { &[] } else { &CACHES_BY_FILE_TIME }
}
