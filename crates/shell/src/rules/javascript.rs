//! Node, its package managers and its tools.

use super::inline;
use super::rule::{When::*, *};
use crate::options::Args;
use crate::why::*;

const MANAGER_VALUES: &str = "-C -F --prefix --workspace --filter --dir --cwd --registry --loglevel \
    --cache --userconfig --tag";

pub const RULES: &[Rule] = &[
    rule("node|nodejs", RUNS_SCRIPT)
        .runs(Runs::Operands)
        .values("-e -p -r --eval --print --require --import --loader")
        .when(&[
            (Test(|args| args.has("-c --check -v") && args.options.len() == 1), READS),
            (Test(inline::javascript::only_prints), READS),
            (With("-e -p --eval --print"), RUNS_CODE),
            (With("--test"), RUNS_CODE),
            (NoOperands, RUNS_INPUT),
            (Operand("-"), RUNS_INPUT),
        ])
        .examples(
            &["node -v", "node --check a.js", "node -p process.version"],
            &["node a.js", "node -e 'run()'", "node a.js --check", "node -r ./x -c a.js"],
        ),
    rule("tsx|ts-node|vite-node|zx|nodemon", RUNS_SCRIPT)
        .runs(Runs::Operands)
        .examples(&["tsx --version"], &["tsx a.ts"]),
    // `-w` takes a value for npm, and none for pnpm.
    family("npm")
        .values("-w -C --prefix --workspace --registry --loglevel --cache --userconfig")
        .when(&[(Test(asks_version), READS)])
        .examples(&["npm -v", "npm -w a ls"], &["npm -w ls install"]),
    rule("pnpm|bun|deno", RUNS_SCRIPT).values(MANAGER_VALUES).when(&[(Test(asks_version), READS)]).examples(
        &["pnpm -v", "pnpm --filter a list"],
        &["pnpm lint", "pnpm -w add list", "pnpm --filter list add a", "bun a.ts"],
    ),
    rule("yarn", RUNS_SCRIPT)
        .values(MANAGER_VALUES)
        .when(&[(Test(asks_version), READS), (NoOperands, INSTALLS)])
        .examples(&["yarn -v"], &["yarn", "yarn --frozen-lockfile", "yarn lint"]),
    reads(
        "npm ls|list|ll|la|view|v|info|show|outdated|explain|why|search|query|fund|whoami|ping|help|\
         diff, pnpm ls|list|ll|view|info|outdated|why, yarn list|info|why|outdated|versions, \
         npm|pnpm|yarn config get|list|ls, npm|pnpm pkg get, npm get, npm dist-tag|owner|cache ls, \
         pnpm|yarn licenses list, pnpm store path|status, yarn workspaces list|info, yarn npm info, \
         bun pm ls, bun outdated|why",
    )
    .examples(&["npm ls --depth=0", "npm view react version", "yarn why a", "npm config get registry"], &[]),
    reads("npm|pnpm root|prefix|bin").prints(NAMES).examples(&["find $(npm root -g) -maxdepth 1"], &[]),
    reads("npm|pnpm|yarn audit")
        .when(&[(With("--fix --ignore --ignore-unfixable"), INSTALLS), (Operand("fix"), INSTALLS)])
        .examples(&["npm audit --json"], &["npm audit fix", "pnpm audit --fix"]),
    reads("npm version").when(&[(Operands(1), EDITS)]).examples(&["npm version"], &["npm version patch"]),
    rule("npm|pnpm run|run-script", RUNS_SCRIPT)
        .runs(Runs::Operands)
        .values(MANAGER_VALUES)
        .when(&[(NoOperands, READS)])
        .examples(&["npm run"], &["npm run build", "npm run x --help"]),
    rule("yarn|bun|deno run, deno task, npm|pnpm|yarn start", RUNS_SCRIPT)
        .runs(Runs::Operands)
        .examples(&[], &["yarn run a"]),
    rule("npm|pnpm|yarn|bun|deno test, npm|pnpm t", BUILDS)
        .runs(Runs::Operands)
        .examples(&[], &["npm test", "yarn test --help"]),
    rule(
        "npm|pnpm|yarn|bun install|i|ci|add|remove|rm|uninstall|un|update|up|upgrade|link|unlink|\
         dedupe|prune|rebuild|import|patch, deno install|add|remove|cache|upgrade, \
         npm|yarn cache clean|verify, pnpm store prune, yarn global, \
         corepack enable|disable|prepare|use|install",
        INSTALLS,
    )
    .when(&[(Test(is_dry_run), RUNS_PROGRAM)])
    .examples(&[], &["npm i a", "pnpm -r add a", "npm install --dry-run"]),
    rule(
        "npm|pnpm|yarn|bun|deno init|create|pack, pnpm|yarn version, npm|pnpm pkg set|delete|fix",
        CHANGES_FILES,
    )
    .when(&[(Test(is_dry_run), RUNS_PROGRAM)])
    .examples(&[], &["npm init -y"]),
    rule("npm|pnpm|yarn config set|delete|edit, npm set|login|logout|adduser", CHANGES_SETTINGS)
        .examples(&[], &["npm config set a b"]),
    rule(
        "npm|pnpm|yarn|bun|deno|lerna|changeset|vsce publish, yarn npm publish, \
         npm unpublish|deprecate, npm dist-tag add|rm",
        PUBLISHES,
    )
    .when(&[(Test(is_dry_run), BUILDS)])
    .examples(&[], &["npm publish", "npm publish --dry-run"]),
    rule("semantic-release|release-it|np", PUBLISHES)
        .when(&[(Test(is_dry_run), BUILDS)])
        .examples(&[], &["semantic-release"]),
    rule("tsc|vue-tsc", BUILDS)
        .whole_words()
        .values("-p -project")
        .when(&[
            (With("-init"), WRITES),
            (
                Test(|args| {
                    args.has("-v -showConfig -listFilesOnly")
                        && args.within("-v -showConfig -listFilesOnly -p -project")
                }),
                READS,
            ),
        ])
        .examples(&["tsc -v", "tsc --showConfig -p a"], &["tsc", "tsc --noEmit", "tsc --init"]),
    rule("deno fmt", EDITS).when(&[(With("--check"), READS)]).examples(&["deno fmt --check"], &["deno fmt"]),
    rule("vite|webpack|rollup|esbuild|next|nuxt|ng|nx|turbo|lerna", RUNS_SCRIPT)
        .examples(&["vite --version"], &["vite build"]),
    reads("nvm|fnm|volta|asdf|mise|pyenv|rbenv ls|list|current|which|versions|version")
        .examples(&["nvm ls", "pyenv versions"], &[]),
    rule("nvm|fnm|volta|asdf|mise|pyenv|rbenv install|uninstall|use|global|local", INSTALLS)
        .examples(&[], &["nvm install 22"]),
];

fn asks_version(args: &Args) -> bool {
    args.is_only("-v -V -h")
}

/// A dry run of a release still runs its build scripts.
pub fn is_dry_run(args: &Args) -> bool {
    !args.has("--no-dry-run")
        && args.options.iter().any(|option| option.is("--dry-run") && option.value.is_none())
}
