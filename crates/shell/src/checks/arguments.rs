//! Reads a runner's arguments into a scope.

use std::collections::BTreeMap;

use super::scope::EVERY_PACKAGE;
use super::{Inconclusive, Scope};
use crate::arg::among;
use crate::names;

/// A tool's options by what they do, each list separated by spaces. `-k=` takes a value and `-j?` may
/// take a number. A tool's own lists are consulted before [`COMMON`].
#[derive(Clone, Copy)]
pub(super) struct Options {
    /// Change how it runs or reports, not what it checks.
    pub neutral: &'static str,
    pub narrower: &'static str,
    pub wider: &'static str,
    /// Make it check something else than a plain run does, so neither run covers the other.
    pub different: &'static str,
    /// Name the folder to run in.
    pub directory: &'static str,
    pub runs_nothing: &'static str,
    pub watches: &'static str,
    pub cannot_fail: &'static str,
    pub rewrites: &'static str,
}

pub(super) const NO_OPTIONS: Options = Options {
    neutral: "",
    narrower: "",
    wider: "",
    different: "",
    directory: "",
    runs_nothing: "",
    watches: "",
    cannot_fail: "",
    rewrites: "",
};

const COMMON: Options = Options {
    neutral: "-v -vv -vvv -q -qq -s -x --verbose --quiet --silent --color --colors --no-color --no-colors \
        --no-ansi --no-progress --reporter= --reporters= --format= --output-format= --formatter= --verbosity= \
        --no-coverage --bail? --fail-fast --failfast --no-fail-fast --ci --run --no-watch --once \
        --timeout= --jobs= -j? --parallel? --workers= --maxWorkers= --runInBand --no-cache --cache --offline \
        --locked --frozen --passWithNoTests --forceExit --detectOpenHandles --exit --headless --headed --seed= \
        --pretty --json --check --diff --if-present --testTimeout= --retries= --force --no-daemon",
    narrower: "--filter= --grep= -g= -t= -k= --testNamePattern= --testPathPattern= --testPathPatterns= \
        --test-name-pattern= --exclude= --ignore= --include= --project= --shard= --spec= --tag= --tags= \
        --workspace= --scope=",
    wider: "--coverage --strict --max-warnings= --workspaces --recursive",
    different: "--config= -c=",
    directory: "--prefix= --cwd=",
    runs_nothing: "--dry-run --dryrun --list --list-tests --listTests --collect-only --showConfig --show-config \
        --print-config --init --clearCache",
    watches: "--watch --watchAll --watch-all --ui --continuous",
    cannot_fail: "--exit-zero",
    rewrites: "--fix --write --fix-only --apply --apply-unsafe --autocorrect --autocorrect-all --in-place \
        --updateSnapshot --update-snapshots --snapshot-update --update --bless",
};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Neutral,
    Narrower,
    Wider,
    Different,
    Directory,
    Inconclusive(Inconclusive),
    Rewrites,
}

impl Options {
    /// The option's role, and the mark after its name.
    fn find(&self, name: &str) -> Option<(Role, &'static str)> {
        [
            (self.neutral, Role::Neutral),
            (self.narrower, Role::Narrower),
            (self.wider, Role::Wider),
            (self.different, Role::Different),
            (self.directory, Role::Directory),
            (self.runs_nothing, Role::Inconclusive(Inconclusive::RunsNothing)),
            (self.watches, Role::Inconclusive(Inconclusive::Watches)),
            (self.cannot_fail, Role::Inconclusive(Inconclusive::CannotFail)),
            (self.rewrites, Role::Rewrites),
        ]
        .into_iter()
        .find_map(|(list, role)| {
            let mut marks = list.split_ascii_whitespace().filter_map(|option| option.strip_prefix(name));
            marks.find(|mark| matches!(*mark, "" | "=" | "?")).map(|mark| (role, mark))
        })
    }
}

#[derive(Default)]
pub(super) struct Reading {
    /// Its targets are the words that are not options, as written.
    pub scope: Scope,
    pub inconclusive: Option<Inconclusive>,
    pub rewrites: bool,
    pub asks_for_help: bool,
}

pub(super) fn read(arguments: &[String], options: &Options) -> Reading {
    let mut reading = Reading::default();
    let mut filters = BTreeMap::<&str, Vec<&str>>::new();
    let find = |name: &str| options.find(name).or_else(|| COMMON.find(name));
    let mut words = arguments.iter().map(String::as_str).filter(|word| *word != "--").peekable();
    while let Some(word) = words.next() {
        if !word.starts_with('-') {
            reading.scope.targets.push(word.to_owned());
            continue;
        }
        let (mut name, mut value) = word.split_once('=').map_or((word, None), |(n, v)| (n, Some(v)));
        // A short option with its value attached: `-j8`, `-rA`.
        if find(name).is_none()
            && let Some((short, attached)) = word.split_at_checked(2)
            && find(short).is_some_and(|(_, mark)| !mark.is_empty())
        {
            (name, value) = (short, Some(attached));
        }
        let found = find(name);
        reading.asks_for_help |= found.is_none() && among("-h --help -help --version -version -V", name);
        // `--init` checks nothing, and writes a configuration.
        reading.rewrites |= name == "--init";
        let unknown = || if sounds_rewriting(name, value, options) { Role::Rewrites } else { Role::Narrower };
        let (role, mark) = found.unwrap_or_else(|| (unknown(), ""));
        if value.is_none() {
            value = words.next_if(|next| {
                mark == "=" || (mark == "?" && next.parse::<u32>().is_ok()) || among("true false", next)
            });
        }
        match role {
            Role::Neutral => {}
            Role::Different
                if value.is_some_and(|value| {
                    among(". tsconfig.json ./tsconfig.json Cargo.toml Makefile", value)
                }) => {}
            Role::Different => {
                filters.entry(name).or_default().extend(value);
                reading.scope.extras.push(format!("{name}={}", value.unwrap_or_default()));
            }
            Role::Inconclusive(_) | Role::Rewrites if value == Some("false") => {}
            Role::Narrower => filters.entry(name).or_default().extend(value),
            Role::Wider if among("--all --workspaces --recursive -r", name) => {
                reading.scope.extras.push(EVERY_PACKAGE.to_owned());
            }
            Role::Wider => {
                reading.scope.extras.push(value.map_or(name.to_owned(), |v| format!("{name}={v}")))
            }
            Role::Directory => reading.scope.enter(value.unwrap_or_default()),
            Role::Inconclusive(inconclusive) => reading.inconclusive = Some(inconclusive),
            Role::Rewrites => reading.rewrites = true,
        }
    }
    // One filter for each option, so that `-p a` is not mistaken for as much as `-p a -p b`.
    for (name, mut values) in filters {
        values.sort_unstable();
        reading.scope.filters.push(format!("{name}={}", values.join(",")));
    }
    reading
}

/// For an option that no list has: `--update-goldens`, `--inline-snapshot=fix`, or the cluster `-lw`.
fn sounds_rewriting(name: &str, value: Option<&str>, options: &Options) -> bool {
    const WORDS: &str = "fix write update regen accept promote alter bless noqa gen generate";
    let in_cluster = name.len() <= 4
        && !name.starts_with("--")
        && name.chars().skip(1).any(|letter| among(options.rewrites, &format!("-{letter}")));
    in_cluster
        || (names::has(name, WORDS) && !names::has(name, "no dry skip disable"))
        || (name.contains("snapshot") && value.is_some_and(|value| names::has(value, "fix create update")))
}

/// Spells paths one way, and drops them all when one of them is the whole folder.
pub(super) fn tidy_targets(targets: &mut Vec<String>) {
    for target in targets.iter_mut() {
        *target = target.replace('\\', "/").trim_start_matches("./").trim_end_matches('/').to_owned();
    }
    if targets.iter().any(|target| matches!(&target[..], "" | "." | "..." | "//...")) {
        targets.clear();
    }
}
