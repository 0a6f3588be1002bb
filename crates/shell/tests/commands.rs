//! What the analysis says besides the effect: statuses, directories, pipes, risks, reasons and prefixes.

use tiller_shell::{Analysis, Effect, Mask, RiskKind, ShellDialect, SimpleCommand, analyze};
use tiller_text::Lang;

fn bash(command: &str) -> Analysis {
    analyze(command, ShellDialect::Bash, &[])
}

fn allowing(prefixes: &[&str], command: &str) -> Effect {
    let prefixes: Vec<String> = prefixes.iter().map(|prefix| prefix.to_string()).collect();
    analyze(command, ShellDialect::Bash, &prefixes).effect
}

fn pytest_in(line: &str) -> SimpleCommand {
    bash(line)
        .commands
        .into_iter()
        .find(|command| command.argv.first().is_some_and(|name| name == "pytest"))
        .expect(line)
}

#[test]
fn commands_come_in_order_without_their_wrappers() {
    let commands = bash("A=1 timeout 5 env B=2 cargo test \"a b\" $(pwd) && bash -c 'ls | wc -l'").commands;
    let argvs: Vec<_> = commands.iter().map(|command| command.argv.join(",")).collect();
    assert_eq!(argvs, ["pwd", "cargo,test,a b,$(pwd)", "ls", "wc,-l"]);
}

#[test]
fn an_exit_status_speaks_only_for_commands_that_must_have_passed() {
    let trusted = [
        "pytest",
        "cd a && pytest && echo ok",
        "ls; pytest;",
        "ls | pytest",
        "set -o pipefail; pytest | tail",
        "set -euo pipefail\npytest | tail\necho ok",
        "set -o pipefail && pytest 2>&1 | tail",
        "bash -o pipefail -c 'pytest | tail'",
        "(cd a; pytest)",
        "pytest || exit 1; ls",
        "pytest || { echo no; exit 2; }",
        "pytest; exit $?",
        "cd a && pytest 2>&1 | tail; exit ${PIPESTATUS[0]}",
        "cd a || exit; pytest",
        "ls || true && pytest",
        "time pytest",
        "exec pytest",
    ];
    for line in trusted {
        assert_eq!(pytest_in(line).masked_by, None, "{line}");
    }
    let masked = [
        (
            Mask::Pipe,
            &[
                "pytest | tail -3",
                "ls | pytest; exit ${PIPESTATUS[0]}",
                "(set -o pipefail); pytest | tail",
                "set -o pipefail; set +o pipefail; pytest | tail",
                "set -o pipefail; sh -c 'pytest | tail'",
            ][..],
        ),
        (
            Mask::Fallback,
            &[
                "pytest || true",
                "ls || pytest",
                "pytest && echo ok || echo no",
                "pytest || exit 0",
                "pytest || { echo no; exit; }",
                "pytest || exit 256",
            ],
        ),
        (
            Mask::Sequence,
            &[
                "pytest; ls",
                "ls | grep a && pytest; exit ${PIPESTATUS[0]}",
                "pytest | tail; ls; exit ${PIPESTATUS[0]}",
                "pytest\necho $?",
                "set -e; pytest && ls; ls",
                "set -e; (pytest; ls) && ls",
                "set -e; set +e; pytest; ls",
                "trap 'exit 0' EXIT; pytest",
            ],
        ),
        (Mask::Background, &["pytest &", "pytest & wait"]),
        (Mask::Negation, &["! pytest"]),
        (Mask::Substitution, &["echo $(pytest)", "cat <(pytest)"]),
        (
            Mask::Conditional,
            &[
                "if pytest; then ls; fi",
                "for a in b; do pytest; done",
                "f() { pytest; }",
                "exit 0; pytest",
                "exec ls; pytest",
                "ls && exit; pytest",
            ],
        ),
        (Mask::Wrapper, &["ls | xargs -r pytest", r"find . -exec pytest {} \;"]),
    ];
    for (mask, lines) in masked {
        for line in lines {
            assert_eq!(pytest_in(line).masked_by, Some(mask), "{line}");
        }
    }
}

#[test]
fn powershell_statuses_and_directories() {
    let commands =
        analyze(r"ls; cd a\b && cargo test | select -Last 3", ShellDialect::PowerShell, &[]).commands;
    let seen: Vec<_> =
        commands.iter().map(|command| (command.masked_by, command.directory.as_deref().unwrap())).collect();
    assert_eq!(
        seen,
        [(Some(Mask::Sequence), "."), (Some(Mask::Pipe), "."), (Some(Mask::Pipe), "a/b"), (None, "a/b")]
    );
}

#[test]
fn the_directory_follows_cd() {
    let cases = [
        ("pytest", Some(".")),
        ("cd a/b && cd ../c/ && pytest", Some("a/c")),
        ("cd ..; pytest", Some("..")),
        ("(cd a); cd b | ls; pytest", Some(".")),
        ("cd a; cd /srv; pytest", Some("/srv")),
        ("cd; pytest", Some("~")),
        ("env -C a pytest", Some("a")),
        ("cd $x; pytest", None),
        ("cd -; pytest", None),
        ("if ls; then cd a; fi; pytest", None),
    ];
    for (line, directory) in cases {
        assert_eq!(pytest_in(line).directory.as_deref(), directory, "{line}");
    }
}

#[test]
fn output_is_followed_through_pipes_and_redirects() {
    let commands = bash("(pytest | grep a; ls) | tail -1; pwd").commands;
    let pipes: Vec<_> = commands.iter().map(|command| command.piped_into.clone()).collect();
    assert_eq!(pipes, [1..4, 3..4, 3..4, 0..0, 0..0]);
    let logged = pytest_in("pytest > log");
    assert_eq!((logged.effect, logged.program_effect), (Effect::Change, Effect::Unknown));
}

#[test]
fn only_actions_that_are_hard_to_undo_are_risks() {
    let cases: [(Option<RiskKind>, &[&str]); 6] = [
        (
            None,
            &[
                "rm a.txt",
                "rm -f src/*.bak",
                "rm -rf target node_modules web/dist/*",
                "rm -rf /tmp/scratch",
                "rm -rf old.txt",
                "d=$(mktemp -d); rm -rf \"$d\"",
                "find . -name __pycache__ -exec rm -rf {} +",
                "find . -name '*.pyc' -o -name '*.o' | xargs rm -f",
                "find . -type d -empty -delete",
                "find target -mtime +7 -delete",
                "git push --dry-run",
                "make MODE=release",
                "./gradlew clean assembleRelease",
                "swift build -c release",
                "git restore --staged .",
                "git checkout -- a",
                "git branch -d a",
                "npm publish --dry-run",
                "echo npm publish",
                "cat deploy.sh",
                "npm run test:deploy",
                "pytest tests/deploy",
                "kubectl apply --dry-run=client -f a",
                "docker compose down",
                "cargo build --release",
                "git stash drop --help",
            ],
        ),
        (
            Some(RiskKind::Publish),
            &[
                "npm test && npm publish",
                "cargo publish -p a",
                "gh pr create --fill",
                "./gradlew clean publishToSonatype",
                "docker push a",
                "gh release create v1",
                "npm run release",
                "python -m twine upload a",
                "npm publish --dry-run=false",
            ],
        ),
        (
            Some(RiskKind::Deploy),
            &[
                "kubectl apply -f a",
                "terraform apply",
                "./scripts/deploy.sh",
                "bash deploy.sh",
                "make deploy",
                "mvn clean deploy",
                "make clean deploy",
                "npx wrangler deploy",
                "pnpm deploy:prod",
            ],
        ),
        (
            Some(RiskKind::Delete),
            &[
                "rm -rf src",
                "sudo rm -fr /",
                "rm -r ~",
                "rm *",
                "rm -rf .git",
                "rm -rf build/../src",
                "rm -rf \"$dir\"/",
                "rm -rf $HOME",
                "d=src; rm -rf $d",
                "rm -rf $(pwd)",
                "git reset --hard",
                "git clean -fdx",
                "git checkout -- .",
                "git branch -D a",
                "psql -c 'DROP TABLE a'",
                "find . -delete",
                "find . -name '*.ts' -delete",
                "find . ! -name '*.log' -delete",
                "find . -name '*.pyc' -o -type f -delete",
                "find . -name fixtures -exec rm -rf {} +",
                "ls | xargs rm -rf",
                "git ls-files | xargs -I% rm %",
                "fd -e rs -x rm",
                "npx rimraf src",
                "ssh a rm -rf b",
                "rm -rf example.com/",
            ],
        ),
        (
            Some(RiskKind::ForcePush),
            &["git push -f", "git -C a push --force-with-lease", "git push origin +a", "git push origin :a"],
        ),
        (Some(RiskKind::System), &["dd if=a of=/dev/sda", "cat a > /dev/nvme0n1", "shutdown now"]),
    ];
    let wrong: Vec<_> = cases
        .iter()
        .flat_map(|(kind, lines)| {
            lines.iter().filter(move |line| bash(line).risk.map(|risk| risk.kind) != *kind)
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(analyze("npm publish", ShellDialect::Bash, &["npm publish".into()]).risk.is_some());
}

#[test]
fn the_reason_names_the_deciding_part_and_its_rule() {
    let reason = bash("ls && ./x && sort -uo a b; rm c").reason;
    assert_eq!(reason.text(Lang::En), "`sort -uo a b` writes a file (rule: sort -o)");
    assert_eq!(reason.text(Lang::Zh), "`sort -uo a b` 会写入文件（规则：sort -o）");
    assert_eq!(bash("ls > a").reason.text(Lang::En), "`> a` redirects output into a file");
    assert_eq!(bash("ls | wc").reason.text(Lang::En), "`ls | wc` only reads");
    let part = bash(&format!("rm '`\n{}'", "长".repeat(500))).reason.part;
    assert!(part.chars().count() == 120 && part.ends_with('…') && !part.contains(['`', '\n']), "{part}");
}

#[test]
fn launchers_and_runners_are_judged_without_a_rule_of_their_own() {
    for (expected, lines) in [
        (Effect::Read, "npx --version; eslint --version; pytest --version"),
        (
            Effect::Unknown,
            "npx cowsay; pnpm exec ls; eslint .; uv run pytest; pytest -q; pytest --collect-only; mypy .",
        ),
        (
            Effect::Change,
            "npx prettier --write .; biome check --write; prettier -w .; jest -u; poetry run black .; ruff check --fix",
        ),
    ] {
        for line in lines.split("; ") {
            assert_eq!(bash(line).effect, expected, "{line}");
        }
    }
}

#[track_caller]
fn assert_risk(expected: Option<RiskKind>, lines: &[&str]) {
    let risks = lines.iter().map(|line| (format!("{line:.80}"), bash(line).risk.map(|risk| risk.kind)));
    assert_eq!(risks.filter(|(_, kind)| *kind != expected).collect::<Vec<_>>(), [], "not {expected:?}");
}

#[test]
fn a_push_is_plain_only_when_it_is_the_lines_one_risk() {
    assert_risk(
        Some(RiskKind::Push),
        &[
            "git add -A && git commit -m 'Fix it' && git push",
            "git push -u origin feature/a 2>&1 | tail",
            "rtk git push origin HEAD",
            "git push -u origin \"$(git branch --show-current)\"",
        ],
    );
    assert_risk(
        Some(RiskKind::Publish),
        &[
            "git push && npm publish",
            "git push --tags",
            "git push --no-verify",
            "git push origin v1.2.0",
            "git push origin HEAD:main",
            "git push origin a b",
            "git push origin $target",
            "git push heroku main",
            "git -c remote.origin.mirror=true push",
            "ssh host git push",
            "wrap git push",
        ],
    );
    assert_risk(Some(RiskKind::ForcePush), &["git push || git push -f", "git push origin +main"]);
}

#[test]
fn a_wrapper_does_not_hide_a_risk() {
    assert_risk(
        Some(RiskKind::ForcePush),
        &[
            "rtk git push --force",
            "rtk proxy git push --force",
            "rtk test git push --force",
            "rtk --new-option git push --force",
            "chronic git push --force",
            "./bin/with-env staging git push -f",
            "flock /tmp/lock git push -f",
            "op run --env-file=.env -- git push -f",
            "sudo -i git push -f",
            "python3 retry.py 3 git push -f",
            "uv run wrap git push -f",
            "nix-shell --run 'cd a && git push -f'",
            "su dev -c 'git push -f'",
            "ssh host 'git push -f'",
            "bash <<'EOF'\ncd a\ngit push -f\nEOF",
        ],
    );
    assert_risk(
        Some(RiskKind::Deploy),
        &["aws-vault exec prod -- terraform apply", "chronic ./deploy.sh", "wrap make deploy"],
    );
    assert_risk(
        None,
        &[
            "chronic git status",
            "notes add shutdown",
            "notes add deploy",
            "npx jest -t 'git push -f'",
            "git commit -m 'Stop using git push -f'",
            "node -e \"console.log('git push -f')\"",
            "python3 - <<'EOF'\nprint('git push -f')\nEOF",
        ],
    );
    assert_eq!(bash("rtk git status").effect, Effect::Read);
    assert_eq!(bash("rtk test touch a").effect, Effect::Change);
    let [tests] = &bash("rtk node --test").commands[..] else { panic!("one command") };
    assert_eq!((tests.argv.join(" "), tests.masked_by), ("node --test".into(), None));
}

#[test]
fn what_is_not_parsed_is_not_harmless() {
    let document = format!("cat > a.txt <<'EOF'\n{}EOF\n", "一行 text\n".repeat(7000));
    let deep = format!("{}ls{}", "( ".repeat(100), " )".repeat(100));
    let buried = format!("{document}rm -rf data\n{document}");
    assert_risk(Some(RiskKind::Unparsed), &[&document, &deep, &buried]);
    assert_risk(
        Some(RiskKind::Delete),
        &[
            &format!("{document}git reset --hard; rm -rf data"),
            "git reset --hard\necho 'unclosed",
            "select a in b; do rm -rf data; done",
            "rm -rf src/!(keep)",
        ],
    );
    assert_risk(Some(RiskKind::Publish), &[&format!("{document}git push"), "git push\necho 'unclosed"]);
    assert_risk(None, &["echo 'unclosed", "ls !(keep)"]);
    let in_block = analyze("if ($a) { Remove-Item -Recurse -Force data }", ShellDialect::PowerShell, &[]);
    assert_eq!(in_block.risk.map(|risk| risk.kind), Some(RiskKind::Delete));
}

#[test]
fn allowed_prefixes_count_as_reads_and_excuse_nothing_else() {
    let allowed = [
        "cargo  test",
        " make lint ",
        "npm test:*",
        "git fetch",
        "git",
        "eslint",
        "./check.sh",
        "timeout 5 probe",
        "env",
        "",
        "a; b",
    ];
    for line in [
        "cargo test -p a | tail",
        "timeout 9 cargo 'test'",
        "make lint",
        "npm test -- a",
        "git fetch -p",
        "./check.sh a",
        "timeout 5 probe",
        "eslint .",
    ] {
        assert_eq!(allowing(&allowed, line), Effect::Read, "{line}");
    }
    for line in [
        "cargo testify",
        "make lint-fix",
        "./cargo test",
        "sudo cargo test",
        "PATH=. cargo test",
        "env probe",
        "a",
        "cargo test; probe",
    ] {
        assert_eq!(allowing(&allowed, line), Effect::Unknown, "{line}");
    }
    for line in ["cargo test > log", "cargo test && rm a", "cargo test $(rm a)", "git push", "eslint --fix ."]
    {
        assert_eq!(allowing(&allowed, line), Effect::Change, "{line}");
    }
    assert_eq!(
        analyze("invoke-pester a", ShellDialect::PowerShell, &["Invoke-Pester".into()]).effect,
        Effect::Read
    );
}

#[test]
fn unknown_prefixes_are_narrow_and_sufficient() {
    let cases: [(&str, &[&str]); 12] = [
        ("python3 manage.py test shop", &["python3 manage.py test"]),
        ("python3 manage.py showmigrations --plan", &["python3 manage.py showmigrations"]),
        ("php artisan test --parallel", &["php artisan test"]),
        ("cargo test -p a | tail && cargo test -p b", &["cargo test"]),
        ("python3 gen.py --all; npm run lint -- a", &["python3 gen.py", "npm run lint"]),
        ("timeout 9 python -m pytest -q a", &["python -m pytest"]),
        ("npx tsc --noEmit", &["npx tsc"]),
        ("python3 -c \"exec('a')\"", &[r"python3 -c 'exec('\''a'\'')'"]),
        ("PYTHONPATH=. pytest a", &["PYTHONPATH=. pytest"]),
        ("sudo cat a", &["sudo cat a"]),
        ("probe status --all", &["probe status"]),
        ("make -C a test", &["make -C a test"]),
    ];
    for (line, prefixes) in cases {
        assert_eq!(bash(line).unknown_prefixes, prefixes, "{line}");
        assert_eq!(allowing(prefixes, line), Effect::Read, "{line}");
    }
    for line in [
        "ls",
        "pytest; rm a",
        "pytest; python3 - <<E\nE",
        "cat a | sh",
        "$x",
        "sort $x",
        "pytest 'a",
        "export PATH=.; pytest",
        "npx",
        "sudo -i",
    ] {
        assert_eq!(bash(line).unknown_prefixes, [""; 0], "{line}");
    }
}
