//! Builtins and wrappers. What they do to the rest of the line is in `bash::builtins` and `bash::wrappers`.

use super::rule::{When::*, *};
use crate::options::Args;
use crate::why::*;

pub const RULES: &[Rule] = &[
    reads(
        ":, \
        true|false|test|[|[[|cd|pushd|popd|dirs|exit|return|break|continue|shift|wait|sleep|read|\
        unset",
    )
    .examples(&["cd src && test -f lib.rs", "[[ -d a && $b == c* ]]"], &["read PATH", "cd a > b"]),
    reads("echo|printf|yes|expr|bc|factor|cal|type|help|times|export|readonly").examples(
        &["echo rm -rf x", "export LC_ALL=C"],
        &["echo a > b", "export PATH=.", "printf -v PATH ."],
    ),
    reads("declare|typeset|local")
        .when(&[(With("-n"), ALTERS_COMMANDS)])
        .examples(&["declare -p PATH", "declare -A seen"], &["declare -n p=PATH", "declare -x GIT_DIR=x"]),
    reads("mapfile|readarray")
        .when(&[(With("-C"), RUNS_CODE)])
        .examples(&["mapfile -t lines < a"], &["mapfile -C ./x lines"]),
    reads("set")
        .values("-o")
        .when(&[(With("-k -a -H"), ALTERS_COMMANDS), (Test(sets_unusual_option), ALTERS_COMMANDS)])
        .examples(&["set -euo pipefail", "set +e", "set -o"], &["set -k", "set -o keyword"]),
    reads("shopt")
        .when(&[(Test(shopt_changes_more_than_globs), ALTERS_COMMANDS)])
        .examples(&["shopt -s globstar nullglob"], &["shopt -s expand_aliases"]),
    reads("alias|hash|umask|trap|enable")
        .when(&[(Operands(1), ALTERS_COMMANDS)])
        .examples(&["alias", "umask"], &["alias ls=rm", "hash -p ./x ls", "trap 'rm a' EXIT"]),
    reads("jobs").when(&[(With("-x"), RUNS_PROGRAM)]).examples(&["jobs -l"], &["jobs -x rm a"]),
    reads("ulimit").when(&[(Operands(1), ALTERS_COMMANDS)]).examples(&["ulimit -n"], &["ulimit -n 4096"]),
    reads("history").when(&[(With("-c -d -w -a -s"), WRITES)]).examples(&["history 20"], &["history -c"]),
    reads("compgen").when(&[(With("-C -F -W -V"), RUNS_CODE)]).examples(&["compgen -c"], &["compgen -C ./x"]),
    rule("source|.|eval|fc", RUNS_SCRIPT)
        .runs(Runs::Operands)
        .examples(&[], &["source .env", ". ./x", "eval \"$x\""]),
    // A wrapper reaches its rule only when it has no command, or an option that is not understood.
    rule("command", UNKNOWN_OPTION)
        .runs(Runs::Operands)
        .when(&[(With("-v -V"), READS)])
        .prints(NAMES)
        .examples(&["command -v rm", "command ls"], &["command rm -v a"]),
    rule("env", UNKNOWN_OPTION)
        .values("-u")
        .when(&[(
            Test(|args| {
                args.within("-0 -i -u")
                    && args.operands.iter().all(|arg| arg.certain().contains('=') && arg.more().is_none())
            }),
            READS,
        )])
        .examples(&["env", "env -i A=1", "env A=1 ls"], &["env -S 'rm a'", "env rm a", "env PATH=. ls"]),
    rule("time|timeout|nice|ionice|stdbuf|nohup|setsid|xargs|watch|exec", RUNS_PROGRAM)
        .when(&[(Test(|args| args.operands.is_empty() && args.within("-0 -n -r -L")), READS)])
        .values("-n -L")
        .examples(&["ls | xargs -n 2", "timeout 5 ls"], &["/usr/bin/time -o log ls", "xargs rm"]),
    rule("parallel|flock|strace|ltrace", RUNS_PROGRAM)
        .runs(Runs::Command(0))
        .examples(&[], &["parallel rm ::: a", "cat jobs | parallel"]),
    rule("sudo|doas|su|pkexec", ELEVATES).runs(Runs::Command(0)).examples(&[], &["sudo -i", "sudo ls"]),
];

fn shopt_changes_more_than_globs(args: &Args) -> bool {
    const GLOBS: &str = "globstar nullglob dotglob nocaseglob failglob extglob";
    args.has("-s -u") && !args.operands.iter().all(|name| name.is_one_of(GLOBS))
}

fn sets_unusual_option(args: &Args) -> bool {
    args.values("-o")
        .any(|name| !name.is_one_of("pipefail errexit nounset xtrace noglob noclobber verbose errtrace"))
}
