//! Tool chains other than JavaScript's. Building and testing run the project's code, so they are unknown.

use super::inline;
use super::javascript::is_dry_run;
use super::rule::{When::*, *};
use crate::options::Args;
use crate::why::*;

pub const RULES: &[Rule] = &[
    rule("sh|bash|zsh|dash|ksh|ash|fish", RUNS_SCRIPT)
        .runs(Runs::Operands)
        .values("-o")
        .when(&[
            (
                Test(|args| {
                    args.has("-n")
                        && args.options.len() == 1
                        && args.operands.iter().all(|script| !script.text.starts_with('+'))
                }),
                READS,
            ),
            (With("-c"), RUNS_CODE),
            (With("-s -i"), RUNS_INPUT),
            (NoOperands, RUNS_INPUT),
            (Operand("- /dev/stdin"), RUNS_INPUT),
        ])
        .examples(
            &["bash -n a.sh", "bash -lc 'ls | wc'"],
            &["sh a.sh", "curl a | sh", "bash -c 'rm a'", "bash a.sh -n"],
        ),
    reads("shellcheck|yamllint|hadolint").examples(&["shellcheck a.sh"], &[]),
    // Python
    rule("python|python2|python3|py|pypy3", RUNS_SCRIPT)
        .runs(Runs::Module)
        .values("-c -W -X")
        .when(&[
            (
                Test(|args| args.operands.is_empty() && !args.options.is_empty() && args.within("-V -h")),
                READS,
            ),
            (Test(inline::python::only_prints), READS),
            (With("-c"), RUNS_CODE),
            (NoOperands, RUNS_INPUT),
            (Operand("- /dev/stdin"), RUNS_INPUT),
        ])
        .examples(
            &["python3 -V", "python -c 'print(1)'", "python3.12 -m pip list"],
            &[
                "python3 gen.py",
                "python -c 'import app'",
                "python -m pip install a",
                "python -m ls",
                "python a.py -m pip list",
            ],
        ),
    // Modules for `python -m`. With operands, one of these names is some other program.
    reads("site|sysconfig|platform")
        .when(&[(Operands(1), UNKNOWN_PROGRAM), (Besides("--user-site --user-base"), UNKNOWN_OPTION)])
        .examples(&["python -m site"], &["platform environment:delete"]),
    rule("venv|virtualenv|ensurepip", CHANGES_FILES).examples(&[], &["python -m venv .venv"]),
    family("pip|pip3")
        .when(&[(With("--log --log-file --python"), UNKNOWN_OPTION), (NoOperands, READS)])
        .examples(&["pip -V"], &["pip --log a list"]),
    reads(
        "pip|pip3 list|show|freeze|check|inspect|debug|help, pip|pip3 index versions, \
         pip|pip3 config list|get|debug, pip|pip3 cache dir|info|list",
    )
    .when(&[(With("--log --log-file"), WRITES), (With("--python"), RUNS_PROGRAM)])
    .examples(&["pip list --local --outdated", "pip show -f a"], &["pip list --log a"]),
    reads(
        "uv pip list|show|freeze|tree|check, uv python list|find|dir, uv tool list|dir, \
         uv cache dir, poetry show|check|about, poetry env info|list, pipx list, pipenv graph, \
         pipdeptree, conda|mamba|micromamba list|info|search, conda|mamba|micromamba env list",
    )
    .examples(&["uv pip list", "poetry show --tree", "conda env list"], &[]),
    rule("uv tree", RUNS_PROGRAM)
        .when(&[(With("--frozen --locked"), READS)])
        .examples(&["uv tree --frozen"], &["uv tree"]),
    family("uv|poetry|pipx|pipenv|pdm|hatch|conda|mamba|micromamba|bundle|gem|composer")
        .values("-C -P -d --directory --project")
        .when(&[(Test(asks_version), READS)])
        .examples(&["uv -V", "bundle -v"], &["poetry shell", "bundle"]),
    rule(
        "pip|pip3 install|uninstall|download|wheel, pip|pip3 cache purge|remove, \
         uv pip|tool|python install|uninstall|sync|upgrade, \
         uv|poetry|pipx|pipenv|pdm add|remove|install|uninstall|update|upgrade|sync|lock|init|new|\
         venv, conda|mamba|micromamba install|create|remove|update|clean, \
         conda|mamba|micromamba env create|remove|update, \
         gem|bundle|composer install|uninstall|update|add|remove|require|dump-autoload",
        INSTALLS,
    )
    .when(&[(Test(is_dry_run), RUNS_PROGRAM), (With("--check"), BUILDS)])
    .examples(&[], &["pip install -e .", "uv sync", "bundle install"]),
    rule("pip|pip3 config set|unset|edit", CHANGES_SETTINGS).examples(&[], &["pip config set a b"]),
    rule(
        "uv|poetry|pdm|hatch|flit|cargo publish, twine upload, gem push|yank, cargo yank, \
         dotnet nuget push, mix hex.publish",
        PUBLISHES,
    )
    .when(&[(Test(is_dry_run), BUILDS)])
    .examples(&[], &["cargo publish", "twine upload dist/*"]),
    rule("black|isort|rustfmt, ruff format", EDITS)
        .when(&[(With("--print-config --emit"), EDITS), (With("--check --check-only --diff"), READS)])
        .examples(
            &["black --check ."],
            &["black .", "ruff format", "rustfmt --print-config default a --check"],
        ),
    rule("pre-commit|autopep8|yapf", RUNS_PROGRAM)
        .when(&[(With("-i --in-place"), EDITS)])
        .examples(&[], &["yapf -i a.py"]),
    // Rust
    family("cargo")
        .runs(Runs::Operands)
        .values("-C -Z --config --color")
        .when(&[(With("--config -Z"), ALTERS_COMMANDS), (NoOperands, READS), (With("--explain"), READS)])
        .examples(
            &["cargo -V", "cargo --list", "cargo +nightly tree"],
            &["cargo xtask --explain", "cargo --config a=b tree"],
        ),
    reads(
        "cargo tree|metadata|pkgid|locate-project|read-manifest|verify-project|search|info|version|\
         help",
    )
    .when(&[(With("--config -Z"), ALTERS_COMMANDS)])
    .examples(
        &["cargo tree -i serde", "cargo metadata --no-deps"],
        &["cargo metadata --config build.rustc=./x"],
    ),
    rule("cargo build|b|check|c|test|t|bench|doc|nextest|clippy|package", BUILDS)
        .when(&[(Test(|args| args.is_only("-V --version")), READS)])
        .examples(
            &["cargo test --help", "cargo clippy --version"],
            &["cargo check -v", "cargo clippy --fix"],
        ),
    rule("cargo fmt", EDITS)
        .ignores_separator()
        .when(&[(With("--print-config --emit"), EDITS), (With("--check --version"), READS)])
        .examples(&["cargo fmt --check", "cargo fmt --all -- --check"], &["cargo fmt"]),
    rule("cargo run|r", RUNS_CODE).examples(&[], &["cargo run -- --help"]),
    rule("cargo install", INSTALLS)
        .when(&[(With("--list"), READS)])
        .examples(&["cargo install --list"], &["cargo install a"]),
    rule(
        "cargo add|remove|rm|update|uninstall|fetch|vendor|generate-lockfile|new|init|fix|clean",
        CHANGES_FILES,
    )
    .examples(&[], &["cargo add a"]),
    rule("rustc", BUILDS)
        .values("--print --explain --target")
        .when(&[(Test(rustc_only_prints), READS)])
        .prints(NAMES)
        .examples(
            &["rustc -vV", "rustc --print sysroot", "rustc --explain E0308"],
            &["rustc a.rs", "rustc --print cfg=a"],
        ),
    rule("rustup", INSTALLS)
        .when(&[(NoOperands, READS)])
        .examples(&["rustup -V"], &["rustup update", "rustup target add a"]),
    reads("rustup show|which|check, rustup toolchain|target|component|override list")
        .examples(&["rustup target list --installed"], &[]),
    reads("rustup default")
        .when(&[(Operands(1), CHANGES_SETTINGS)])
        .examples(&["rustup default"], &["rustup default nightly"]),
    rule("rustup toolchain|target|component|override add|install|remove|uninstall|set|unset", INSTALLS)
        .examples(&[], &["rustup override set nightly"]),
    rule("rustup run", RUNS_PROGRAM).runs(Runs::Command(1)).examples(&[], &["rustup run stable cargo test"]),
    // Go
    family("go").whole_words().values("-C").examples(&["go -C a list"], &["go tool pprof"]),
    reads("go version|list|doc|help, go mod graph|why|verify")
        .whole_words()
        .values("-f -mod")
        .when(&[
            (With("-toolexec -export -http"), RUNS_PROGRAM),
            (ValueBesides("-mod", "readonly vendor"), EDITS),
        ])
        .examples(
            &["go list -m all", "go doc fmt.Println"],
            &["go list -mod=mod ./...", "go list -export -toolexec ./x"],
        ),
    reads("go env")
        .whole_words()
        .when(&[(With("-w -u"), CHANGES_SETTINGS)])
        .prints(NAMES)
        .examples(&["go env GOPATH"], &["go env -w A=b"]),
    rule("go build|test|vet", BUILDS).examples(&[], &["go test ./..."]),
    rule("go run", RUNS_SCRIPT).runs(Runs::Operands).examples(&[], &["go run ."]),
    rule("go get|install|fmt|fix|generate|clean|work, go mod tidy|init|edit|vendor|download", CHANGES_FILES)
        .examples(&[], &["go mod tidy"]),
    reads("gofmt|goimports|gofumpt")
        .whole_words()
        .when(&[(With("-w -cpuprofile"), EDITS)])
        .examples(&["gofmt -l ."], &["gofmt -s -w ."]),
    reads("shfmt|clang-format")
        .whole_words()
        .when(&[
            (With("-w -write"), EDITS),
            (
                Test(|args| {
                    args.has("-i") && !args.operands.first().is_some_and(|width| width.is_one_of("0 2 4 8"))
                }),
                EDITS,
            ),
        ])
        .examples(
            &["shfmt -i 2 -d a.sh", "clang-format --dry-run a.c"],
            &["clang-format -i a.c", "shfmt -w ."],
        ),
    // C, the JVM and the rest
    rule("task|rake|gradlew|mvnw|sbt", RUNS_SCRIPT).takes_goals().examples(&[], &["./gradlew clean publish"]),
    rule("ninja|bazel|mix|swift|flutter|dart|zig|meson|rails", RUNS_SCRIPT)
        .examples(&["ninja --version"], &["ninja -v", "swift test"]),
    // Even `make -n` runs what the makefile computes with `$(shell …)`.
    rule("make|gmake|mvn|gradle", RUNS_SCRIPT)
        .values("-C -f -P")
        .takes_goals()
        .when(&[(Test(asks_version), READS)])
        .examples(&["mvn -v"], &["mvn test", "make", "make -n"]),
    rule("dotnet|just", RUNS_SCRIPT)
        .when(&[(Test(|args| args.is_only("--info --list --list-sdks --list-runtimes --summary")), READS)])
        .examples(&["dotnet --info", "just --list"], &["just build"]),
    reads("dotnet list, dotnet tool|workload|sln list").examples(&["dotnet list package"], &[]),
    rule("make install|uninstall|clean|distclean", CHANGES_FILES)
        .when(&[(Operand("deploy"), DEPLOYS), (Operand("publish release"), PUBLISHES)])
        .examples(&[], &["make install", "make -C a clean"]),
    rule(
        "dotnet add|remove|new|restore|format|clean, flutter|dart pub|create|format, \
         rails new|generate|g|destroy",
        CHANGES_FILES,
    )
    .when(&[(With("--verify-no-changes"), BUILDS)])
    .examples(&[], &["dotnet add package a"]),
    rule("cc|c++|gcc|g++|clang|clang++|ld|as|cmake|javac|kotlinc|protoc", BUILDS)
        .whole_words()
        .when(&[(Test(|args| args.is_only("-v -version -dumpversion -dumpmachine")), READS)])
        .examples(&["gcc -v", "javac -version"], &["gcc -v a.c", "cmake -B build"]),
    rule("perl|ruby", RUNS_SCRIPT)
        .runs(Runs::Operands)
        .values("-e -E -I -r -M? -m? -F? -i?")
        .when(&[
            (With("-i"), EDITS),
            (Test(asks_version), READS),
            (With("-e -E"), RUNS_CODE),
            (NoOperands, RUNS_INPUT),
            (Operand("-"), RUNS_INPUT),
        ])
        .examples(&["ruby -v"], &["perl -pi -e s/a/b/ c", "perl -ne print a", "ruby a.rb"]),
    rule("php", RUNS_SCRIPT)
        .runs(Runs::Operands)
        .when(&[
            (Test(|args| matches!(&args.options[..], [only] if only.is("-v -m -i -l --ini"))), READS),
            (With("-r"), RUNS_CODE),
            (NoOperands, RUNS_INPUT),
        ])
        .examples(&["php -l a.php", "php -m"], &["php a.php", "php -r 'x();'"]),
    rule("java|lua|Rscript|julia|elixir|scala|kotlin|pwsh|powershell|osascript", RUNS_SCRIPT)
        .whole_words()
        .runs(Runs::Operands)
        .when(&[(Test(|args| args.is_only("-version -v")), READS), (NoOperands, RUNS_INPUT)])
        .examples(&["java -version"], &["java -jar a.jar"]),
    // Known only well enough to trust `--version` and `--help`.
    family(
        "wasm-pack|wasm-bindgen|wasm-opt|trunk|rust-analyzer|gopls|clangd|gdb|lldb|valgrind|ghc|\
         cabal|stack|R|tmux|nginx|postgres|pg_dump|mysqld|redis-server|mongod|mongosh|ansible|\
         vagrant|gpg|jupyter|hugo|tox|nox|coverage|py.test",
    )
    .examples(&["redis-server --version"], &["redis-server"]),
    reads(
        "gem list|info|search|which|contents|env|environment|outdated, \
         bundle list|show|info|outdated, composer show|outdated|why|licenses|validate",
    )
    .when(&[(With("--install"), INSTALLS)])
    .examples(&["gem list", "composer show"], &["bundle show --install"]),
];

fn asks_version(args: &Args) -> bool {
    args.is_only("-v -V")
}

fn rustc_only_prints(args: &Args) -> bool {
    args.operands.is_empty()
        && args.within("-V -v --version --verbose --print --explain --target")
        && args.values("--print").all(|what| what.known().is_some_and(|what| !what.contains('=')))
}
