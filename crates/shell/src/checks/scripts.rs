//! Checks known by a name that the project chose: package scripts, make targets, Maven goals.

use super::arguments::{self, NO_OPTIONS, Options, Reading};
use super::test_files::test_file;
use super::{
    Act, Check, CheckKind, Ecosystem, Inconclusive, Launched, PACKAGE_SCRIPT, Via, launched, runners,
};
use crate::arg::among;
use crate::names::{Meaning, meaning, parts};

/// Goals past these count as one unknown script.
const MAX_GOALS: usize = 16;

const SCRIPT: Options = Options { narrower: "-w=", rewrites: "-u", ..NO_OPTIONS };

const MAKE: Options = Options {
    neutral: "-k -B --keep-going --no-print-directory",
    different: "-f= --file=",
    directory: "-C= --directory=",
    runs_nothing: "-n -q -t -l -p -v -T -D -P --tasks --just-print --question --touch --summary --dry",
    cannot_fail: "-i --ignore-errors",
    ..NO_OPTIONS
};

const MAVEN: Options = Options {
    neutral: "-B -o -e -U -X -T= -ntp -am --update-snapshots --batch-mode -DskipTests -Dmaven.test.skip -DfailIfNoTests \
        -Dsurefire.failIfNoSpecifiedTests",
    narrower: "-pl= --projects= -f=",
    wider: "-P=",
    cannot_fail: "-fn --fail-never -Dmaven.test.failure.ignore",
    ..NO_OPTIONS
};

const GRADLE: Options = Options {
    neutral: "-i --info --stacktrace --console= --continue --rerun --rerun-tasks --build-cache --warning-mode=",
    narrower: "--tests= -x= --exclude-task=",
    directory: "-p= --project-dir=",
    runs_nothing: "-m",
    watches: "-t",
    ..NO_OPTIONS
};

const TOX: Options = Options {
    neutral: "-p -r",
    narrower: "-e= -s= --session=",
    runs_nothing: "-l -a --listenvs --notest --list-sessions",
    ..NO_OPTIONS
};

const MONOREPO: Options = Options { neutral: "-t --target --targets -p --continue", ..NO_OPTIONS };

/// A package manager's own verbs, which a script of the same name does not replace.
const BUILT_IN: &str = "install i ci add remove rm uninstall update up upgrade link unlink publish pack init \
    create audit outdated list ls why view info config cache store version prune dedupe rebuild patch import";

pub(super) fn acts(launch: &Launched) -> Option<Vec<Act>> {
    let words = &launch.arguments[..];
    let after =
        |verbs: &str| words.split_first().filter(|(verb, _)| among(verbs, verb)).map(|(_, rest)| rest);
    match &launch.program[..] {
        "npm" => match after("t tst") {
            Some(rest) => Some(script("test", rest, PACKAGE_SCRIPT, Ecosystem::Js)),
            None => package_script(after("run run-script").or(after("test start").map(|_| words))?),
        },
        "pnpm" | "yarn" | "bun" => {
            let own_verb = words.first().is_none_or(|verb| among(BUILT_IN, verb));
            package_script(after("run").or((!own_verb).then_some(words))?)
        }
        "node" | "tsx" | "ts-node" => match after("--run") {
            Some(rest) => package_script(rest),
            None => words
                .split_first()
                .filter(|(file, _)| !file.starts_with('-'))
                .and_then(|(file, rest)| runners::acts(&launched(words)).or_else(|| test_file(file, rest))),
        },
        "deno" => package_script(after("task")?),
        "composer" => {
            let (name, rest) = after("run run-script").unwrap_or(words).split_first()?;
            (!among(BUILT_IN, name)).then(|| script(name, rest, "composer", Ecosystem::Php))
        }
        "make" => Some(goals(words, "make", Ecosystem::Any, &MAKE, Some("build"))),
        name @ ("just" | "task" | "mage") => Some(goals(words, name, Ecosystem::Any, &MAKE, None)),
        "mise" => Some(goals(after("run")?, "mise", Ecosystem::Any, &MAKE, None)),
        "rake" => Some(goals(words, "rake", Ecosystem::Ruby, &MAKE, Some("test"))),
        "cargo" => {
            let (name, rest) = after("xtask make")?.split_first()?;
            Some(script(name, rest, "cargo xtask", Ecosystem::Rust))
        }
        "mvn" => Some(goals(words, "mvn", Ecosystem::Jvm, &MAVEN, None)),
        name @ ("gradle" | "sbt" | "ant") => Some(goals(words, name, Ecosystem::Jvm, &GRADLE, None)),
        name @ ("turbo" | "lerna" | "run-s" | "run-p" | "npm-run-all") => {
            Some(goals(after("run").unwrap_or(words), name, Ecosystem::Js, &MONOREPO, None))
        }
        "nx" => match after("run run-many affected") {
            Some(rest) => {
                let mut acts = goals(rest, "nx", Ecosystem::Js, &MONOREPO, None);
                if after("affected").is_some() {
                    narrow(&mut acts, "affected");
                }
                Some(acts)
            }
            None => words.split_first().map(|(name, rest)| script(name, rest, "nx", Ecosystem::Js)),
        },
        name @ ("tox" | "nox") => Some(environments(words, name)),
        "build" if launch.path == "build" && !launch.maybe_script => {
            Some(script("build", words, "python -m build", Ecosystem::Python))
        }
        name if launch.maybe_script && meaning(name) != Meaning::Unknown => {
            Some(script(name, words, "python script", Ecosystem::Python))
        }
        _ => test_file(&launch.path, words),
    }
}

fn narrow(acts: &mut [Act], filter: &str) {
    for act in acts {
        if let Act::Check(check) = act {
            check.scope.filters.push(filter.to_owned());
        }
    }
}

/// `pnpm lint` is a script; `pnpm vitest run` starts an installed program.
fn package_script(words: &[String]) -> Option<Vec<Act>> {
    let words = &words[words.iter().take_while(|word| among("-s --silent --if-present", word)).count()..];
    let (name, rest) = words.split_first()?;
    if name.contains('/') || [".ts", ".js", ".mjs"].iter().any(|end| name.ends_with(end)) {
        return test_file(name, rest);
    }
    runners::acts(&launched(words)).or_else(|| Some(script(name, rest, PACKAGE_SCRIPT, Ecosystem::Js)))
}

/// One name, followed by arguments for whatever it runs.
fn script(name: &str, words: &[String], runner: &str, ecosystem: Ecosystem) -> Vec<Act> {
    let mut reading = arguments::read(words, &SCRIPT);
    arguments::tidy_targets(&mut reading.scope.targets);
    named(name, &reading, runner, ecosystem)
}

/// Several names, run in order.
fn goals(
    words: &[String],
    runner: &str,
    ecosystem: Ecosystem,
    options: &Options,
    default: Option<&str>,
) -> Vec<Act> {
    let mut reading = arguments::read(words, options);
    let (variables, mut names): (Vec<_>, Vec<_>) =
        std::mem::take(&mut reading.scope.targets).into_iter().partition(|word| word.contains(['=', '/']));
    reading.scope.filters.extend(variables);
    if names.is_empty() {
        names.extend(default.map(str::to_owned));
    }
    let skips_tests =
        words.iter().any(|word| among("-DskipTests -DskipTests=true -Dmaven.test.skip=true", word))
            || reading.scope.filters.iter().any(|filter| among("-x=test --exclude-task=test", filter));
    let mut acts = Vec::new();
    for name in names.iter().take(MAX_GOALS) {
        let names = match (runner, &name[..]) {
            ("mvn", "package" | "install" | "verify") | ("gradle", "build") if skips_tests => vec!["build"],
            ("mvn", "package" | "install" | "verify") | ("gradle", "build") => vec!["build", "test"],
            ("make" | "gradle", "check") => vec!["test"],
            ("make", "all") => vec!["build"],
            (_, name) => vec![name],
        };
        acts.extend(names.into_iter().flat_map(|name| named(name, &reading, runner, ecosystem)));
    }
    acts.extend((names.len() > MAX_GOALS).then_some(Act::Unknown));
    for act in &mut acts {
        if let Act::Check(check) = act
            && skips_tests
            && check.kind.runs_tests()
        {
            check.inconclusive = Some(Inconclusive::RunsNothing);
        }
    }
    acts
}

/// tox and nox run tests unless the chosen environment is named for something else.
fn environments(words: &[String], runner: &str) -> Vec<Act> {
    let words = words.strip_prefix(&["run".to_owned()][..]).unwrap_or(words);
    let reading = arguments::read(words, &TOX);
    let chosen = reading.scope.filters.iter().find_map(|filter| {
        ["-e=", "-s=", "--session="].iter().find_map(|option| filter.strip_prefix(option))
    });
    let name = chosen.filter(|name| !name.split(',').any(|one| one.starts_with("py"))).unwrap_or("test");
    named(name, &reading, runner, Ecosystem::Python)
}

fn named(name: &str, reading: &Reading, runner: &str, ecosystem: Ecosystem) -> Vec<Act> {
    let parts = parts(name);
    let has = |words: &str| parts.iter().any(|part| among(words, part));
    let kind = match meaning(name) {
        _ if reading.asks_for_help => return vec![Act::Harmless],
        Meaning::Check(kind) => kind,
        _ if reading.inconclusive == Some(Inconclusive::RunsNothing) => return vec![Act::Harmless],
        Meaning::Rewrite => return vec![Act::Rewrite],
        Meaning::Harmless => return vec![Act::Harmless],
        Meaning::Unknown => return vec![Act::Unknown],
    };
    let mut scope = reading.scope.clone();
    // `test:ci` is all of `test` and `test:unit` is a part of it, but `test:integration` is another suite.
    let variant: Vec<&str> = parts
        .iter()
        .map(String::as_str)
        .filter(|part| !among(PLAIN_PARTS, part) || (*part == "check" && kind == CheckKind::Lint))
        .collect();
    if !variant.is_empty() {
        let variant = variant.join(":");
        if variant != "unit" && !name.starts_with(':') {
            scope.extras.push(variant.clone());
        }
        scope.filters.push(variant);
    }
    let updates = (reading.rewrites && kind.runs_tests()).then_some(Inconclusive::CannotFail);
    let watches = (has("watch") || (kind.runs_tests() && has("ui open"))).then_some(Inconclusive::Watches);
    let inconclusive = reading.inconclusive.or(updates).or(watches);
    let check = Check { runner: runner.to_owned(), kind, ecosystem, via: Via::Script, scope, inconclusive };
    reading.rewrites.then_some(Act::Rewrite).into_iter().chain([Act::Check(check)]).collect()
}

/// Parts of a name that do not say which part of the project is meant.
const PLAIN_PARTS: &str = "test tests spec all ci run once cov coverage verbose build compile assemble lint \
    check type types typecheck tsc e2e";
