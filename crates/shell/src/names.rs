//! What the name of a script, target, option or variable says about it.

use crate::arg::among;
use crate::checks::CheckKind;
use crate::why::{self, Why};

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Check(CheckKind),
    Rewrite,
    Harmless,
    Unknown,
}

pub fn meaning(name: &str) -> Meaning {
    let parts = parts(name);
    let has = |words: &str| parts.iter().any(|part| among(words, part));
    let at_an_end =
        |words: &str| [parts.first(), parts.last()].into_iter().flatten().any(|part| among(words, part));
    // `test:server` is a test, and `server:test` starts a server.
    let leads =
        parts.first().is_some_and(|first| among("test tests build compile assemble lint typecheck", first));
    let formats = has("format fmt prettier spotless");
    if has("fix write update apply") || (formats && !has("check lint verify")) {
        Meaning::Rewrite
    } else if has(
        "setup seed reset generate gen codegen migrate deploy publish install init create prepare bump \
         push regen regenerate",
    ) || (!leads
        && has(
            "release add new make sync data fixtures db upload remove delete rename move convert rewrite record",
        ))
    {
        Meaning::Unknown
    } else if has("clean help")
        || (!leads && has("serve server start preview report list"))
        || parts == ["dev"]
        || parts == ["watch"]
    {
        Meaning::Harmless
    } else if has(
        "lint eslint stylelint clippy ruff flake8 rubocop checkstyle detekt ktlint vet validate style",
    ) || formats
    {
        Meaning::Check(CheckKind::Lint)
    } else if has("typecheck types type tsc mypy pyright typing") {
        Meaning::Check(CheckKind::Types)
    } else if at_an_end("build compile assemble bundle") {
        Meaning::Check(CheckKind::Build)
    } else if has("e2e playwright cypress cy") || (has("browser") && has("test tests")) {
        Meaning::Check(CheckKind::Browser)
    } else if at_an_end("test tests spec specs unit unittest pytest coverage")
        || matches!(&parts[..], [only] if among("ci verify", only))
    {
        Meaning::Check(CheckKind::Test)
    } else if at_an_end("check") {
        Meaning::Check(CheckKind::Lint)
    } else {
        Meaning::Unknown
    }
}

/// `deploy.sh` and `release:prod` are risks. `test:deploy`, `release-notes` and `MODE=release` are not.
pub fn risk(script: &str) -> Option<Why> {
    const HARMLESS: &str =
        "test tests spec check lint dry dryrun notes preview status plan validate verify build";
    let name = script.rsplit('/').next()?;
    if script.contains('=') || has(name, HARMLESS) {
        None
    } else if has(name, "deploy") {
        Some(why::MAY_DEPLOY)
    } else {
        // Gradle's `installRelease` is about a kind of build.
        (has(name, "publish") || (has(name, "release") && !name.contains("Release")))
            .then_some(why::MAY_PUBLISH)
    }
}

/// Whether one of the name's parts is among `words`.
pub fn has(name: &str, words: &str) -> bool {
    parts(name).iter().any(|part| among(words, part))
}

/// The words of `test:unit`, `type-check` or `testDebugUnitTest`, in lower case.
pub fn parts(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len());
    let mut after_lower = false;
    for c in name.chars() {
        if c.is_uppercase() && after_lower {
            spaced.push(' ');
        }
        after_lower = c.is_lowercase();
        spaced.push(if c.is_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
