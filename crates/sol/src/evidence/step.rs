//! One command of a line, as the state may hold it, and the commands that the person names as checks.

use serde::{Deserialize, Serialize};
use tiller_shell::checks::{self, Check, CheckKind};
use tiller_shell::{Effect, ShellDialect, analyze};

use super::redact;

/// A longer entry of `checkCommands` must match a command in full.
const MAX_PREFIX_WORDS: usize = 8;
const MAX_SCOPE_ITEMS: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Deed {
    Check(Check),
    /// `files` is empty unless all are known. `edits` means that it writes their content.
    Change {
        files: Vec<String>,
        edits: bool,
    },
    /// A script that may change files, or be a check that `checkCommands` names.
    Unknown,
    /// It changes something, but nothing that a check reads: a commit, a push, an empty folder.
    Aside,
    Nothing,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    /// Shortened, and without credentials.
    pub command: String,
    pub directory: String,
    pub deed: Deed,
    /// The line's exit status speaks for it.
    pub trusted: bool,
    /// The line's output showed tests running.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub showed_tests: bool,
    /// What a package script turned out to be, where that is not what its name says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub true_kind: Option<CheckKind>,
    /// The runner that a package script said it ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stands_for: Option<Check>,
    /// Digests of its first word, its first two, and so on; the last is of them all. They let commands
    /// be compared exactly, though their text is not kept.
    starts: Vec<u32>,
    /// A digest of the command as written.
    spelling: u32,
}

impl Step {
    pub fn new(argv: &[String], directory: &str, mut deed: Deed, trusted: bool) -> Self {
        if let Deed::Check(check) = &mut deed {
            conceal(check, argv);
        }
        Self {
            command: redact::command(argv, matches!(deed, Deed::Check(_))),
            directory: redact::path(directory),
            deed,
            trusted,
            showed_tests: false,
            true_kind: None,
            stands_for: None,
            starts: starts(argv),
            spelling: redact::digest(argv.iter().map(String::as_str)),
        }
    }

    pub fn check(&self) -> Option<&Check> {
        if let Deed::Check(check) = &self.deed { Some(check) } else { None }
    }

    pub fn kind(&self) -> Option<CheckKind> {
        self.check().map(|check| self.true_kind.unwrap_or(check.kind))
    }

    pub fn runs_tests(&self) -> bool {
        self.kind().is_some_and(CheckKind::runs_tests)
    }

    /// `make build test` is two checks, and `TEST=a make test` is not `make test`.
    pub fn is_same(&self, other: &Self) -> bool {
        let same_part = match (self.check(), other.check()) {
            (Some(own), Some(other)) => own.kind == other.kind && own.scope == other.scope,
            _ => true,
        };
        self.spelling == other.spelling && self.directory == other.directory && same_part
    }

    pub fn is_start_of(&self, other: &Self) -> bool {
        self.directory == other.directory && self.starts.last().is_some_and(|all| other.starts.contains(all))
    }
}

fn starts(argv: &[String]) -> Vec<u32> {
    let launch = checks::launched(argv);
    let program = launch.path.replace('\\', "/").trim_start_matches("./").to_lowercase();
    let words = || [&program].into_iter().chain(&launch.arguments).map(String::as_str);
    let count = if program.is_empty() { 0 } else { words().count() };
    let lengths = (1..=count).filter(|length| *length <= MAX_PREFIX_WORDS || *length == count);
    lengths.map(|length| redact::digest(words().take(length))).collect()
}

/// Makes a check safe and small to keep. Equal scopes stay equal, and no scope grows wider.
fn conceal(check: &mut Check, argv: &[String]) {
    let secrets = redact::announced_secrets(argv);
    if check.via == checks::Via::File {
        check.runner = redact::comparable(&check.runner);
    }
    let scope = &mut check.scope;
    scope.directory = redact::path(&scope.directory);
    for list in [&mut scope.targets, &mut scope.filters, &mut scope.extras] {
        if list.len() > MAX_SCOPE_ITEMS {
            *list = vec![redact::stand_in(&list.join(" "))];
        }
        for item in list {
            *item = if secrets.iter().any(|secret| secret.contains(&**item)) {
                redact::stand_in(item)
            } else {
                redact::comparable(item)
            };
        }
    }
}

/// The config key `checkCommands`.
pub struct OwnChecks(Vec<u32>);

impl OwnChecks {
    pub fn new(prefixes: &[String]) -> Self {
        let digest = |prefix: &String| {
            let prefix = prefix.trim().trim_end_matches(" *").replace('\\', "/");
            let commands = analyze(&prefix, ShellDialect::Bash, &[]).commands;
            // Of `cd tools && ./gate`, the check is `./gate`.
            let command = commands.iter().max_by_key(|command| command.effect != Effect::Read)?;
            starts(&command.argv).pop()
        };
        Self(prefixes.iter().filter_map(digest).collect())
    }

    pub fn names(&self, step: &Step) -> bool {
        self.0.iter().any(|prefix| step.starts.contains(prefix))
    }

    pub fn counts_as_check(&self, step: &Step) -> bool {
        step.check().is_some() || self.names(step)
    }
}
