//! A command as the evidence keeps it, and the commands that the person names as checks.

use tiller_shell::checks::{self, Check, CheckKind, Ecosystem, Selection};
use tiller_shell::{Effect, ShellDialect, analyze};

use super::redact;
use crate::project::paths;

/// A longer entry of `checkCommands` must match a command in full.
const MAX_PREFIX_WORDS: usize = 8;
const MAX_SCOPE_ITEMS: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    /// Shortened, and without credentials.
    pub text: String,
    pub directory: String,
    pub check: Option<Check>,
    /// What a package script turned out to be, where that is not what its name says.
    pub true_kind: Option<CheckKind>,
    /// The runner that a package script said it ran.
    pub stands_for: Option<Check>,
    pub selection: Selection,
    /// Digests of its first word, its first two, and so on; the last is of them all. They let commands
    /// be compared exactly, though their text is not kept.
    pub starts: Vec<u32>,
    /// A digest of the command as written.
    pub spelling: u32,
}

impl Command {
    pub fn new(argv: &[String], directory: &str, mut check: Option<Check>) -> Self {
        let mut selection = check.as_ref().map(Check::selection).unwrap_or_default();
        let secrets = redact::announced_secrets(argv);
        let mut lists = vec![&mut selection.names, &mut selection.excluded, &mut selection.packages];
        if let Some(Check { runner, via, scope, .. }) = &mut check {
            if *via == checks::Via::File {
                *runner = redact::comparable(runner);
            }
            scope.directory = redact::path(&scope.directory);
            lists.extend([&mut scope.targets, &mut scope.filters, &mut scope.extras]);
        }
        lists.into_iter().for_each(|list| conceal(list, &secrets));
        Self {
            text: redact::command(argv, check.is_some()),
            directory: redact::path(directory),
            check,
            true_kind: None,
            stands_for: None,
            selection,
            starts: starts(argv),
            spelling: redact::digest(argv.iter().map(String::as_str)),
        }
    }

    pub fn kind(&self) -> Option<CheckKind> {
        self.check.as_ref().map(|check| self.true_kind.unwrap_or(check.kind))
    }

    pub fn runs_tests(&self) -> bool {
        self.kind().is_some_and(CheckKind::runs_tests)
    }

    /// The check whose scope says what ran. A project's own `test` is its whole suite, whatever that runs.
    pub fn scoped_check(&self) -> Option<&Check> {
        let check = self.check.as_ref()?;
        Some(self.stands_for.as_ref().filter(|_| !check.scope.is_whole()).unwrap_or(check))
    }

    /// The folder that it checks. The workspace stands for a folder above it too, and a build folder for
    /// the project that it is in.
    pub fn folder(&self, workspace: &str) -> String {
        let scope = self.scoped_check().map(|check| &check.scope);
        let filters = scope.iter().flat_map(|scope| &scope.filters);
        let manifest = filters.filter_map(|filter| filter.strip_prefix("--manifest-path=")).next_back();
        let directory = scope.map_or(&self.directory, |scope| &scope.directory);
        let folder = paths::resolve(workspace, directory, manifest.map_or("", paths::folder));
        let is_native = self
            .check
            .as_ref()
            .is_some_and(|check| matches!(check.ecosystem, Ecosystem::Native | Ecosystem::Any));
        match paths::file_name(&folder) {
            _ if paths::is_absolute(&folder) && paths::holds(&folder, workspace) => String::new(),
            name if is_native && (name.contains("build") || name == "out") => paths::folder(&folder).into(),
            _ => folder,
        }
    }

    /// With the folder that it must run in.
    pub fn runnable(&self) -> String {
        match &self.directory[..] {
            "" => self.text.clone(),
            directory => format!("cd {directory} && {}", self.text),
        }
    }

    /// `make build test` is two checks, and `TEST=a make test` is not `make test`.
    pub fn is_same(&self, other: &Self) -> bool {
        let same_part = match (&self.check, &other.check) {
            (Some(own), Some(other)) => own.kind == other.kind && own.scope == other.scope,
            _ => true,
        };
        self.spelling == other.spelling && self.directory == other.directory && same_part
    }

    /// Whether a pass of this command shows that whatever failed in `earlier` now works.
    pub fn covers(&self, earlier: &Self) -> bool {
        match (&self.check, &earlier.check) {
            _ if self.is_same(earlier) => true,
            // Where a script said what it ran, that decides against a runner called directly.
            (Some(check), Some(old)) => match (&self.stands_for, &earlier.stands_for) {
                (Some(inner), _) if old.via != checks::Via::Script => inner.covers(old) || check.covers(old),
                (_, Some(inner)) if check.via != checks::Via::Script => check.covers(inner),
                _ => check.covers(old),
            },
            // The same script with fewer arguments is taken to do more.
            (None, None) => {
                self.directory == earlier.directory
                    && self.starts.last().is_some_and(|all| earlier.starts.contains(all))
            }
            _ => false,
        }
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

/// Makes a list safe and small to keep. Equal lists stay equal, and no scope grows wider.
fn conceal(list: &mut Vec<String>, secrets: &[&str]) {
    if list.len() > MAX_SCOPE_ITEMS {
        *list = vec![redact::stand_in(&list.join(" "))];
    }
    for item in list {
        let is_secret = secrets.iter().any(|secret| secret.contains(&**item));
        *item = if is_secret { redact::stand_in(item) } else { redact::comparable(item) };
    }
}

/// The config key `checkCommands`.
#[derive(Clone, Debug, Default)]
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

    pub fn names(&self, command: &Command) -> bool {
        self.0.iter().any(|prefix| command.starts.contains(prefix))
    }

    pub fn counts_as_check(&self, command: &Command) -> bool {
        command.check.is_some() || self.names(command)
    }
}
