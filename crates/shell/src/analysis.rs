//! What [`analyze`](crate::analyze) answers.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tiller_text::{Lang, Phrase, say};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum ShellDialect {
    #[default]
    Bash,
    PowerShell,
}

/// Ordered, so the effect of several commands is the greatest of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Read,
    Unknown,
    Change,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    /// The greatest effect among `commands`.
    pub effect: Effect,
    /// About the first part that has that effect.
    pub reason: Reason,
    /// The first action that is hard to undo. Any other kind outranks a plain push. `allow_commands` does not clear it.
    pub risk: Option<Risk>,
    /// Narrow prefixes that make this line a read once added to `allow_commands`. Empty when the line is not
    /// `Unknown`, or when no prefix could allow it (a syntax error, a program read from standard input).
    pub unknown_prefixes: Vec<String>,
    /// In the order they start, so a substitution comes before the command that uses it.
    pub commands: Vec<SimpleCommand>,
}

/// One program run by the line, with wrappers such as `env`, `timeout`, `xargs` and `sh -c` taken off.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SimpleCommand {
    /// Unquoted; expansions stay as written. Empty for a part that runs no program: the redirect of a
    /// group, an assignment that matters, or text that could not be parsed.
    pub argv: Vec<String>,
    /// The wrappers and assignments that were taken off, or the assignment that an empty `argv` stands for.
    pub lead: Vec<String>,
    /// Of the program and its redirects.
    pub effect: Effect,
    /// Of the program alone: `Unknown` for `cargo test > log`, whose `effect` is `Change`.
    pub program_effect: Effect,
    /// The files that its output is sent to. `None` for a name that the shell computes.
    pub output_files: Vec<Option<String>>,
    /// `None` when exit status 0 for the line proves that this command ran and succeeded. A failure of the
    /// line belongs to one of the unmasked commands.
    pub masked_by: Option<Mask>,
    /// Where it runs: `.` is where the line starts, `~` is home. `None` after a `cd` that cannot be followed.
    pub directory: Option<String>,
    /// The line's commands that its output passes through. Always empty in PowerShell.
    pub piped_into: Range<usize>,
}

/// Why a line's exit status does not show whether one of its commands succeeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mask {
    Pipe,
    Fallback,
    Sequence,
    Background,
    Negation,
    Substitution,
    Conditional,
    Wrapper,
}

/// The part of the line that decided, and the rule that applied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// One line of at most 120 characters, with no backtick or control character.
    pub part: String,
    /// The command and option that the rule is about, such as `sort -o`. Empty for a rule about syntax.
    pub rule: String,
    pub(crate) says: Phrase,
}

impl Reason {
    /// One clause without a full stop, such as "`sort -uo a b` writes a file (rule: sort -o)".
    pub fn text(&self, lang: Lang) -> String {
        let Self { part, rule, says } = self;
        let says = says.get(lang);
        if part.is_empty() {
            say!(lang, "the command {says}", "该命令{says}")
        } else if rule.is_empty() || rule == part {
            format!("`{part}` {says}")
        } else {
            say!(lang, "`{part}` {says} (rule: {rule})", "`{part}` {says}（规则：{rule}）")
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Risk {
    pub kind: RiskKind,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RiskKind {
    /// Pushes a branch to `origin`, and no more.
    Push,
    /// Releases a package or image, or merges a pull request.
    Publish,
    /// Changes running infrastructure.
    Deploy,
    /// Removes a tree of files, uncommitted work, stored data or a remote resource.
    Delete,
    /// Overwrites or deletes history on a remote.
    ForcePush,
    /// Formats a disk or stops the machine.
    System,
    /// The line is past the limits, so it may do any of these.
    Unparsed,
}
