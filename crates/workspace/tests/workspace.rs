//! The crate's decisions. e2e/tests/workspace.test.mjs runs them against real git.

use tiller_text::Lang;
use tiller_workspace::*;

const HOUR: u64 = 3_600_000;

fn id(digit: char) -> String {
    digit.to_string().repeat(40)
}

/// One record of `diff-tree -r -z`. A side is a mode and the digit that fills its id.
fn record(path: &str, old: (&str, char), new: (&str, char)) -> String {
    format!(":{} {} {} {} M\0{path}\0", old.0, new.0, id(old.1), id(new.1))
}

fn sizes(sizes: &[Option<u64>]) -> String {
    let line = |size: &Option<u64>| size.map_or("x missing\n".into(), |size| format!("x blob {size}\n"));
    sizes.iter().map(line).collect()
}

const ABSENT: (&str, char) = ("000000", '0');
const ONE: (&str, char) = ("100644", '1');
const TWO: (&str, char) = ("100644", '2');

#[test]
fn secrets_are_known_by_their_path() {
    let secrets = ".env .ENV api/.env.production .env.local .env~ .env.swp prod.env .envrc .npmrc \
        certs/site.pem site.key.bak id_rsa id_ed25519_work .ssh/anything a/.aws/config credentials \
        client_secret_1.json config/secrets.yml secrets/db prod.tfvars a.tfvars.json \
        terraform.tfstate.backup .docker/config.json";
    for path in secrets.split_whitespace() {
        assert!(looks_secret(path), "{path}");
    }
    let others = ".env.example .env.sample id_rsa.pub src/env.ts environment.yml src/secret.rs \
        secrets/index.js credentials.py id_rsa_test.go keyboard.json package.json docs/secrets.md Makefile";
    for path in others.split_whitespace() {
        assert!(!looks_secret(path), "{path}");
    }
}

#[test]
fn secret_and_large_files_are_not_kept() {
    assert!(WorkspaceLimits::keeps("a.js", 8 << 20));
    assert!(!WorkspaceLimits::keeps("a.js", (8 << 20) + 1));
    assert!(!WorkspaceLimits::keeps(".env", 1));
}

#[test]
fn a_home_folder_and_all_above_it_are_refused() {
    let refused = |folder, home| refusal(folder, home) == Some(SnapshotFailure::NotAProject);
    for folder in ["/", "/home", "/home/li", "/home/li/"] {
        assert!(refused(folder, "/home/li"), "{folder}");
    }
    for folder in ["/home/li/app", "/home/l", "/home/lin", "/srv"] {
        assert!(!refused(folder, "/home/li"), "{folder}");
    }
    assert!(refused(r"D:\", r"C:\Users\li") && refused(r"C:\Users", r"C:\Users\li"));
    assert!(!refused(r"D:\app", r"C:\Users\li"));
}

#[test]
fn only_cached_bytecode_is_bytecode() {
    assert!(is_bytecode("__pycache__/a.pyc") && is_bytecode("x/__pycache__/a.cpython-312.pyc"));
    assert!(!is_bytecode("fixtures/a.pyc") && !is_bytecode("__pycache__/a.py"));
}

#[test]
fn nested_rules_keep_their_meaning_from_above() {
    let rules = "# note\n\n*.log\r\n/top\nout/\na/b\n!keep.log";
    let expected = "/x/**/*.log\n/x/top\n/x/**/out/\n/x/a/b\n!/x/**/keep.log\n";
    assert_eq!(nested_excludes("x", rules), expected);
    assert_eq!(nested_excludes("a[1]*/", "b"), "/a\\[1]\\*/**/b\n");
    assert_eq!(nested_excludes("a\nb", "c"), "");
}

#[test]
fn changes_are_sorted_counted_and_cut() {
    let raw = [
        record("z", ONE, TWO),
        record(".env", ABSENT, ONE),
        record("gone", TWO, ABSENT),
        record("run", ONE, ("100755", '1')),
    ]
    .concat();
    let comparison = Comparison::parse(raw.as_bytes());
    assert_eq!(comparison.size_query().lines().count(), 8);
    let sizes = sizes(&[Some(1), Some(1), None, Some(1), Some(1), None, Some(1), Some(1)]);
    let (one, two) = (id('1'), id('2'));
    assert_eq!(
        comparison.countable_trees(&sizes),
        format!("100644 blob {one}\t0\n100644 blob {two}\t2\n\n100644 blob {two}\t0\n\n")
    );

    let changes = comparison.changes("3\t1\t0\n-\t-\t2\n", 4);
    let listed: Vec<_> = (changes.files.iter())
        .map(|file| (&*file.path, file.kind, file.lines.map(|lines| (lines.added, lines.removed))))
        .collect();
    let expected = [
        (".env", ChangeKind::Added, None),
        ("gone", ChangeKind::Removed, None),
        ("run", ChangeKind::Modified, Some((0, 0))),
        ("z", ChangeKind::Modified, Some((3, 1))),
    ];
    assert_eq!((&listed[..], changes.more), (&expected[..], false));
    let cut = comparison.changes("1\t1\t3\n", 3);
    assert_eq!((cut.files.len(), cut.more), (3, true));
}

#[test]
fn hidden_content_has_its_reason() {
    let hidden = |raw: String, both: [Option<u64>; 2]| {
        Comparison::parse(raw.as_bytes()).first(&sizes(&both), 10).map(|pair| pair.hidden)
    };
    let small = [Some(10); 2];
    for (raw, both, why) in [
        (record("a", ONE, TWO), small, None),
        (record("a", ABSENT, TWO), [None, Some(1)], None),
        (record(".env", ONE, TWO), small, Some(NoContent::Secret)),
        (record("a", ONE, ("120000", '2')), small, Some(NoContent::Link)),
        (record("a", ONE, TWO), [Some(11), Some(1)], Some(NoContent::TooLarge)),
        (record("a", ONE, TWO), [Some(1), None], Some(NoContent::TooLarge)),
        (record("a", ONE, ("100644", '0')), [Some(1), None], Some(NoContent::Unreadable)),
    ] {
        assert_eq!(hidden(raw.clone(), both), Some(why), "{raw}");
    }
    assert_eq!(hidden(String::new(), small), None);
}

#[test]
fn a_files_name_is_never_taken_for_damage() {
    for complaint in [
        "error: object file objects/ab/cd is empty\n",
        "warning: x\nfatal: loose object abcd (stored in objects/ab/cd) is corrupt\n",
        "fatal: not a git repository: '/store'\n",
    ] {
        assert!(is_corruption(complaint), "{complaint}");
    }
    for complaint in [
        "error: 'abcd:bad object .pem': unable to read abcd\n",
        "warning: could not open directory 'this is corrupt/': Permission denied\n",
        "fatal: Unable to process path not a git repository: x\n",
    ] {
        assert!(!is_corruption(complaint), "{complaint}");
    }
}

#[test]
fn names_that_are_not_utf8_stay_apart() {
    assert_eq!(shown_path("中/é".as_bytes()), "中/é");
    assert_eq!(shown_path(b"a\xff\xfeb"), r"a\xff\xfeb");
}

#[test]
fn a_patch_becomes_numbered_lines() {
    let patch = "diff --git a/0 b/0\n--- a/0\n+++ b/0\n@@ -3,2 +3,2 @@ fn main\n @@ -1 +1 @@\n--- a\r\n+++ b\n\
        @@ -9 +9 @@\n-x\n\\ No newline at end of file\n+Binary files differ\n";
    let FileDiff::Lines { hunks, omitted: 0 } = FileDiff::parse(patch) else { panic!("no lines") };
    assert_eq!([&hunks[0].heading, &hunks[1].heading], ["fn main", ""]);
    let lines: Vec<_> = (hunks.iter().flat_map(|hunk| &hunk.lines))
        .map(|line| (line.old, line.new, &*line.text, line.no_newline))
        .collect();
    let expected = [
        (Some(3), Some(3), "@@ -1 +1 @@", false),
        (Some(4), None, "-- a\r", false),
        (None, Some(4), "++ b", false),
        (Some(9), None, "x", true),
        (None, Some(9), "Binary files differ", false),
    ];
    assert_eq!(lines, expected);
    let binary = FileDiff::parse("diff --git a/0 b/0\nBinary files a/0 and b/0 differ\n");
    assert_eq!(binary, FileDiff::Hidden { why: NoContent::Binary });
}

#[test]
fn a_long_patch_and_a_long_line_are_cut() {
    let (long, rest) = ("字".repeat(FileDiff::MAX_LINE_CHARS), "+x\n".repeat(FileDiff::MAX_LINES));
    let patch = format!("@@ -0,0 +1 @@\n+{long}字\n{rest}@@ -1 +1 @@\n+y\n\\ No newline at end of file\n");
    let FileDiff::Lines { hunks, omitted } = FileDiff::parse(&patch) else { panic!("no lines") };
    assert_eq!((hunks.len(), hunks[0].lines.len(), omitted), (1, FileDiff::MAX_LINES, 2));
    assert_eq!(hunks[0].lines[0].text, format!("{long}…"));
    assert!(hunks[0].lines.iter().all(|line| !line.no_newline));
}

#[test]
fn a_sweep_takes_the_expired_then_the_older_half_and_never_the_recent() {
    let limits = WorkspaceLimits { store_bytes: 100, ..WorkspaceLimits::default() };
    let plan = |bytes, hours: &[u64]| {
        let plan =
            StoreUse { bytes, idle_ms: hours.iter().map(|hours| hours * HOUR).collect() }.plan(&limits);
        (plan.remove_idle_ms.map(|ms| ms / HOUR), plan.full)
    };
    assert_eq!(plan(100, &[0, 2, 335]), (None, false));
    assert_eq!(plan(100, &[900, 2, 336]), (Some(336), false));
    assert_eq!(plan(101, &[5, 0, 2, 4, 3]), (Some(4), false));
    assert_eq!(plan(101, &[0, 2]), (Some(2), false));
    assert_eq!(plan(101, &[0, 1]), (None, true));
}

#[test]
fn a_failure_reads_as_sentences_in_both_languages() {
    let other = SnapshotFailure::other(&format!("git:\n  {}", "é".repeat(500)));
    assert_eq!(other, SnapshotFailure::Other { message: format!("git: {}", "é".repeat(195)) });
    for (why, fact) in [
        (SnapshotFailure::NoGit, "git"),
        (SnapshotFailure::NoFolder, ""),
        (SnapshotFailure::NotAProject, "Tiller"),
        (SnapshotFailure::TooManyFiles { limit: 7 }, "7"),
        (SnapshotFailure::TooLarge { megabytes: 8 }, "8 MB"),
        (SnapshotFailure::TooSlow { seconds: 9 }, "9"),
        (SnapshotFailure::StoreFull, "tiller/snapshots"),
        (other, "git: é"),
    ] {
        let (english, chinese) = (why.text(Lang::En), why.text(Lang::Zh));
        assert!(english.contains(fact) && english.matches(". ").count() == 1, "{english}");
        assert!(chinese.contains(fact) && chinese.matches('。').count() == 2, "{chinese}");
    }
}
