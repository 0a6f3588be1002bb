//! Shell syntax must neither hide a change nor make a read look like one.

use tiller_shell::Effect::{self, Change, Read, Unknown};
use tiller_shell::{MAX_BYTES, MAX_DEPTH, ShellDialect, analyze};
use tiller_text::Lang;

#[track_caller]
fn check(dialect: ShellDialect, expected: Effect, commands: &[&str]) {
    let wrong: Vec<_> = commands
        .iter()
        .map(|command| (command, analyze(command, dialect, &[])))
        .filter(|(_, analysis)| analysis.effect != expected)
        .map(|(command, analysis)| format!("{command:.200} => {}", analysis.reason.text(Lang::En)))
        .collect();
    assert!(wrong.is_empty(), "expected {expected:?}: {wrong:#?}");
}

#[track_caller]
fn bash(expected: Effect, commands: &[&str]) {
    check(ShellDialect::Bash, expected, commands);
}

#[test]
fn quoting_and_comments() {
    bash(
        Read,
        &[
            "",
            "  \n",
            "# rm a",
            "ls # ; rm a",
            "echo '$(rm a)' \"; rm a\" \\> b",
            r#"echo "\$(rm a)""#,
            r"echo $'\'; rm a'",
            "l\\\ns",
            "ls\r\npwd\r\n",
            "echo if then }",
        ],
    );
    bash(
        Change,
        &[
            "r''m a",
            r"\rm a",
            r"$'\x72\155' a",
            "echo a#b; rm a",
            "ls #\\\nrm a",
            r"echo \$'\'; rm a #'",
            "echo a \\\r\nrm a",
            r#"echo "'$(rm a)'""#,
            "echo ''#; rm a",
        ],
    );
    bash(
        Unknown,
        &[
            "echo 'a",
            "echo \"a",
            "ls |",
            "ls )",
            "ls\0",
            "ＬＳ",
            "{rm,a}",
            "r? a",
            "$x a",
            "echo \"$\\\n(rm a)\"",
            r"sort $'-o\0x' a",
        ],
    );
}

#[test]
fn redirects() {
    bash(
        Read,
        &[
            "ls 2>/dev/null",
            "ls &>/dev/null",
            "ls >&2 2>&1 3>&-",
            "ls |& wc",
            "wc < a",
            "wc <<< a",
            "exec 2>&1",
            "ls > >(wc)",
        ],
    );
    bash(
        Change,
        &[
            "printf x >> n.txt",
            "> a",
            ">a ls",
            "ls >& a",
            "ls 1<> a",
            "{ ls; } > a",
            "ls > $f",
            "ls >&$f",
            "ls > /dev/null.txt",
            "ls {fd}> a",
            "ls 99999999999>a",
            "[[ a ]] > b",
            "[ a > b ]",
            "ls >&1a",
            "ls >&2030-01-01",
        ],
    );
    bash(Unknown, &["cat < /dev/tcp/localhost/1"]);
}

#[test]
fn here_documents() {
    bash(
        Read,
        &[
            "cat <<'E'\n$(rm a)\nE",
            "cat <<E\nrm a\n\\$(rm a)\nE",
            "cat <<-E\n\trm a\n\tE\nls",
            "cat <<E\n E\nrm a",
            "cat <<A <<B\nrm\nA\nrm\nB",
            "cat <<E\r\nrm a\r\nE\r\n",
            "cat <<'' ",
        ],
    );
    bash(
        Change,
        &[
            "cat <<E\n'$(rm a)'\nE",
            "cat <<E\n`rm a`\nE",
            "cat <<E\nE\nrm a",
            "cat <<E $(rm a)\nE",
            "cat <<E | grep \"$(rm a)\"\nE",
            "cat <<EF\nE\\\nF\nrm a\nEF",
            "cat <<E; rm a\nE",
            "cat <<E\r\nE\r\nrm a",
            "echo $((1<<2))\nrm a\n2",
        ],
    );
    bash(Unknown, &["echo $(cat <<E\nE)\nrm a\nE\n)", "bash <<E\nrm a\nE"]);
}

#[test]
fn substitutions_and_arithmetic() {
    bash(
        Read,
        &[
            "echo $(ls) `pwd` ${a:-b} ${#a} $((1 > 2))",
            "((i++))",
            "for ((i=0; i<3; i++)); do sed -n \"${i}p\" a; done",
            "echo $(case a in a) ls;; esac)",
            "a=(x y); echo \"${a[@]}\" ${!a[@]}",
            "[[ a < b && ( -f c ) ]]",
        ],
    );
    bash(
        Change,
        &[
            "echo ${a:-$(rm a)}",
            "echo ${a[$(rm a)]}",
            "echo $(($(rm a)))",
            "( (rm a) )",
            "a=($(rm a))",
            "[[ -n $(rm a) ]]",
            "case $(rm a) in a) ;; esac",
            "case a in $(rm a)) ;; esac",
            r"echo `echo \`rm a\``",
            "cat a<(rm b)",
            "echo $(ls # )\nrm a)",
            "echo $(case a in a) rm a;; esac)",
            "echo [[ a || rm b ]]",
        ],
    );
    bash(
        Unknown,
        &[
            "((rm a) )",
            "echo $((rm a) )",
            "x='a[$(rm b)]'; echo $((x))",
            "[[ 'a[$(rm b)]' -eq 1 ]]",
            "test -v 'a[$(rm b)]'",
            "echo ${x@P}",
            "echo ${!x}",
            "echo \"${x:-'$(rm a)'}\"",
            "echo ${ rm a; }",
            "echo @($(rm a))",
            "coproc ls",
            "let x",
            "echo ${x:-<(rm a)}",
        ],
    );
}

#[test]
fn every_branch_counts_and_functions_are_their_bodies() {
    bash(
        Read,
        &[
            "f() { cat \"$1\"; }; f a",
            "function f { ls; }; f",
            "until ls; do sleep 1; done",
            "case a in (a|b) ls;; *) pwd;; esac",
            "time { ls; }",
            "! ls",
        ],
    );
    bash(
        Change,
        &[
            "if false; then ls; elif true; then ls; else rm a; fi",
            "f() { rm a; }",
            "f() { ls; } > a",
            "while rm a; do :; done",
        ],
    );
    bash(
        Unknown,
        &[
            "ls() { pwd; }",
            ":(){ :|:& };:",
            "f() { f; }",
            "(f() { ls; }); f",
            "false && f() { ls; }; f",
            "f() { ls; }; unset -f f; f",
            "f() { ls; }; env f",
            "f() { sort $1; }",
        ],
    );
}

#[test]
fn assignments_that_change_what_runs() {
    bash(
        Read,
        &["A=1 ls", "GIT_PAGER=cat git log", "FILE_PATH=a; cat $FILE_PATH", "IFS=: read a b", "IFS=$'\\n'"],
    );
    bash(
        Unknown,
        &[
            "PATH=. ls",
            "PATH+=:.; ls",
            "LD_PRELOAD=a ls",
            "GIT_EXTERNAL_DIFF=a git diff",
            "env 'BASH_ENV=a' bash -c ls",
            "for PATH in .; do ls; done",
            ": ${PATH:=.}",
            "((PATH=1))",
            "export $x",
            "RIPGREP_CONFIG_PATH=a rg b",
            "PATH=. bash -c 'ls; pwd'",
        ],
    );
}

#[test]
fn options_that_arrive_through_an_expansion() {
    bash(
        Read,
        &[
            "cat $x",
            "f=a.txt; sort $f",
            "sort ./\"$x\"",
            "sort -k \"$k\" a",
            "sort -- $x",
            "sort \"$HOME/a\"",
            "for f in *.c; do sed -n 1p \"${f%.c}.h\"; done",
        ],
    );
    bash(
        Unknown,
        &[
            "o=-o; sort $o a a",
            "x=\"$(pwd) -o $(pwd)\"; sort $x",
            "e=; x=$e-o; sort $x a",
            "x=expire; git reflog $x --all",
            "x='a -o b'; sort $x",
            "x=\"a -o $(pwd)\"; sort $x",
            "sort ./$x",
            "sort {-o,a} b",
            "sort -{u,o} a",
            "sort -$x a",
            "sort $(echo -o) a",
            "echo -o a | xargs sort",
            "sort -k $k a",
            "ls | xargs uniq",
            "a=(b -o c); sort \"${a[@]}\"",
            "x=a; for i in 1 2; do sort $x b; x=-o; done",
            "sed \"$program\" a",
            "sed \"s/a/$b/\" c",
            "set -- -o; sort $1 a",
            "x=a; read x; sort $x",
            "x=; sort $x-o a",
            "ls -l | xargs sort",
            "bash -c 'sort $1 a' _ -o",
            "x=a; f() { x=-o; }; sort $x b",
        ],
    );
}

#[test]
fn wrappers() {
    bash(
        Read,
        &[
            "env -u A nice -n 5 timeout -s KILL 5 /usr/bin/ls",
            "xargs -0 -n1 -I{} cat {}",
            "eval 'ls -l'",
            "watch -n1 'ls | wc'",
            "bash -euo pipefail -c ls",
        ],
    );
    bash(
        Change,
        &[
            "env -u ls rm a",
            "timeout 5 rm a",
            "xargs -I ls rm ls",
            "sudo -u ls rm a",
            "eval ls \\; rm a",
            "watch ls '>' a",
            r"find . -exec ls \; -delete",
            r"find . -exec echo + \; -exec rm {} +",
            "find . -exec sh -c 'rm \"$1\"' _ {} +",
            "busybox rm a",
            "exec rm a",
            "time -p rm a",
            "/bin/rm a",
            "find . -name -exec -delete",
        ],
    );
    bash(
        Unknown,
        &[
            "./ls",
            "bin/env ls",
            "/tmp/ls",
            "/bin/../tmp/ls",
            "sudo ls",
            "python3 gen.py",
            "sh -c '[[ a > b ]]'",
            "BASH_ENV=a bash -c ''",
            "sh -c \"ls $x\"",
            r"find . -exec {} \;",
            "xargs -I{} {}",
            "timeout $x ls",
            "ls | xargs env",
            "ls | xargs sh -c",
            "ls | xargs timeout 5",
        ],
    );
}

#[test]
fn limits_are_exact_and_never_give_a_read() {
    let long = |bytes: usize| format!("echo {}", "a".repeat(bytes - 5));
    bash(Read, &[&long(MAX_BYTES)]);
    bash(Unknown, &[&long(MAX_BYTES + 1)]);
    for (open, close) in [
        ("echo $(", ")"),
        ("{ ", "; }"),
        ("( ", " )"),
        ("if ls; then ", "; fi"),
        ("cat <(", ")"),
        ("env ", ""),
        ("eval ", ""),
    ] {
        let nested = |depth: usize| format!("{}ls{}", open.repeat(depth), close.repeat(depth));
        bash(Read, &[&nested(MAX_DEPTH)]);
        bash(Unknown, &[&nested(MAX_DEPTH + 1), &nested(4000)]);
    }
    for open in
        ["${a:-", "${a[", "$((", "((", "{ ", "a=(", "case a in a) ", "\"$(", "npx ", "find -exec ", "f() { "]
    {
        bash(Unknown, &[&open.repeat(4000)]);
    }
}

#[test]
fn powershell() {
    let powershell = |expected, commands| check(ShellDialect::PowerShell, expected, commands);
    powershell(
        Read,
        &[
            r"Get-ChildItem -Recurse src\ -Filter *.cs | Select-String 'rm > a' | select -First 5",
            "GET-CONTENT a.txt -Tail 5 2>$null",
            "cd src; git.exe status 2>&1\r\n",
            "ls | Where-Object { $_.Length -gt 1kb -and $_.Name -like '*.rs' } | % { $_.FullName }",
            "$env:PATH",
            "echo 'it''s; rm a' # rm a",
        ],
    );
    powershell(
        Change,
        &[
            "Remove-Item a",
            "ls > a",
            "ls *>> a",
            "ls | Out-File a",
            "echo (rm a)",
            "ls | % { rm $_ }",
            "git commit -m a",
            "ls\rrm a",
            "gc a | ? { Set-Content b c }",
            "ls > '$null'",
        ],
    );
    powershell(
        Unknown,
        &[
            r".\build.ps1",
            r".\git status",
            "& $x",
            "$a = 1",
            "iex a",
            "echo \"$(./a)\"",
            "ls | % Delete",
            "ls | ? { $_.Delete() }",
            "ls | ? { 2to3 }",
            "[IO.File]::Delete('a')",
            "sort.exe /o a",
            "echo ‘'’; a; ‘'’",
            "git log @options",
            "git log $x",
            "git log 'a'b",
            "curl a",
            "l`s",
            "echo 'a",
        ],
    );
}
