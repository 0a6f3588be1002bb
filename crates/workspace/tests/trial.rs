//! The room for trials' copies, and merging one's changes.

use tiller_workspace::*;

const FILE: u32 = 0o100_644;
const EXECUTABLE: u32 = 0o100_755;
const LINK: u32 = 0o120_000;
const MB: u64 = 1 << 20;

fn version(blob: &str, mode: u32) -> Option<FileVersion> {
    Some(FileVersion { blob: blob.into(), mode, bytes: Some(1) })
}

fn file(blob: &str) -> Option<FileVersion> {
    version(blob, FILE)
}

#[test]
fn each_file_is_taken_merged_or_in_conflict() {
    let take = |version| FileMerge::Take { version };
    let lines = |mode| FileMerge::Lines { versions: vec!["a".into(), "b".into()], now: "c".into(), mode };
    let large = |blob| file(blob).map(|it| FileVersion { bytes: None, ..it });
    for (case, old, new, now, expected) in [
        ("edited", file("a"), file("b"), file("a"), take(file("b"))),
        ("added", None, file("b"), None, take(file("b"))),
        ("removed", file("a"), None, file("a"), take(None)),
        ("the same edit", file("a"), file("b"), file("b"), take(file("b"))),
        ("both removed", file("a"), None, None, take(None)),
        ("both edited", file("a"), file("b"), file("c"), lines(FILE)),
        (
            "a mode beside an edit",
            file("a"),
            version("a", EXECUTABLE),
            file("c"),
            take(version("c", EXECUTABLE)),
        ),
        (
            "an edit beside a mode",
            file("a"),
            file("b"),
            version("a", EXECUTABLE),
            take(version("b", EXECUTABLE)),
        ),
        ("both added", None, file("b"), file("c"), FileMerge::Conflict),
        ("removed, but edited since", file("a"), None, file("c"), FileMerge::Conflict),
        ("edited, but removed since", file("a"), file("b"), None, FileMerge::Conflict),
        ("a link", version("a", LINK), version("b", LINK), version("c", LINK), FileMerge::Conflict),
        ("grown large since", file("a"), file("b"), large("c"), FileMerge::Conflict),
        ("too large", file("a"), large("b"), file("a"), FileMerge::Leave { why: LeftAlone::TooLarge }),
    ] {
        let change = RewriteStep { path: "a.txt".into(), old: old.clone(), new };
        assert_eq!(MergeFile { change, applied: old, now }.merge(), expected, "{case}");
    }
}

#[test]
fn a_second_apply_goes_by_way_of_the_first() {
    let lines = |versions: &str| FileMerge::Lines {
        versions: versions.split(' ').map(String::from).collect(),
        now: "mine".into(),
        mode: FILE,
    };
    for (case, old, applied, new, expected) in [
        ("edited further", file("a"), file("b"), file("c"), lines("a b c")),
        ("taken back", file("a"), file("b"), file("a"), lines("a b a")),
        ("added, then edited", None, file("b"), file("c"), lines("b c")),
        ("added, then removed", None, file("b"), None, FileMerge::Conflict),
        ("removed, then brought back", file("a"), None, file("a"), FileMerge::Conflict),
    ] {
        let change = RewriteStep { path: "a.txt".into(), old, new };
        assert_eq!(MergeFile { change, applied, now: file("mine") }.merge(), expected, "{case}");
    }
}

#[test]
fn a_duplicate_must_be_installed_after_its_change_and_before_the_tests() {
    let is_doubted = |changed_at, installed_at, tested_at| {
        let duplicates = vec![ChangedDuplicate { source: "lib".into(), changed_at, installed_at }];
        TrialGaps { duplicates, ..TrialGaps::default() }
            .doubt(Some(tested_at), tiller_text::Lang::En)
            .is_some()
    };
    assert!(!is_doubted(1, 2, 3));
    assert!(is_doubted(2, 1, 3));
    assert!(is_doubted(1, 3, 2));
}

#[test]
fn copies_must_be_within_the_limit_and_leave_room() {
    let refusal = |copies, each: u64, free: u64| {
        TrialRoom { copies, bytes_each: each * MB, free_bytes: free * MB }.refusal()
    };
    assert_eq!(refusal(3, 100, 556), None);
    assert_eq!(refusal(3, 100, 555), Some(TrialFailure::NoRoom { needed: 556, free: 555 }));
    assert_eq!(refusal(1, 4097, 1_000_000), Some(TrialFailure::TooLarge { megabytes: 4097 }));
}
