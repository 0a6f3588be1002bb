//! What is read from the output of real runners. `outputs/` holds each one's, with both streams together and
//! the machine's paths shortened, on a project of two tests. Where a test fails, it is the one about adding.

use tiller_shell::checks::{Shown, count_tests, passing_summaries, read_failures};

const RUNNERS: [&str; 6] = ["node", "tap", "pytest", "unittest", "go", "cargo"];
const OTHER_FAILURES: [&str; 5] =
    ["pytest-stops", "pytest-unbuilt", "go-unbuilt", "go-panics", "cargo-crashes"];

fn output(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/outputs/{name}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Runs `head`, `tail` and `grep -E` on plain texts, and gives how many passing runs are then seen.
fn summaries_through(name: &str, pipe: &str) -> usize {
    let text = output(name);
    let (mut lines, mut shown): (Vec<&str>, _) = (text.lines().collect(), Shown::All);
    for filter in pipe.split(" | ") {
        let argv: Vec<&str> = filter.splitn(3, ' ').collect();
        let holds = |line: &str, texts: &str| texts.split('|').any(|text| line.contains(text));
        match argv[..] {
            ["cat"] => {}
            ["head", "-n", count] => lines.truncate(count.parse().unwrap()),
            ["tail", "-n", count] => _ = lines.drain(..lines.len().saturating_sub(count.parse().unwrap())),
            ["grep", "-E", texts] => lines.retain(|line| holds(line, texts)),
            ["grep", "-vE", texts] => lines.retain(|line| !holds(line, texts)),
            _ => panic!("{filter}"),
        }
        shown = shown.through(&argv.into_iter().map(str::to_owned).collect::<Vec<_>>());
    }
    passing_summaries(&lines.join("\n"), &shown)
}

#[test]
fn a_whole_summary_counts_once_for_each_package_or_test_program() {
    for runner in RUNNERS {
        let name = format!("{runner}-passes");
        let [in_all, at_end] = match runner {
            "go" => [2, 2],
            "cargo" => [3, 2],
            _ => [1, 1],
        };
        assert_eq!(
            ["cat", "tail -n 8"].map(|pipe| summaries_through(&name, pipe)),
            [in_all, at_end],
            "{runner}"
        );
        let windows = format!("\u{1b}[32m{}", output(&name).replace('\n', "\u{1b}[0m\r\n"));
        assert_eq!(passing_summaries(&windows, &Shown::All), in_all, "{runner}");
        assert_eq!(passing_summaries(&output(&name), &Shown::Altered), 0, "{runner}");
    }
}

#[test]
fn a_part_of_the_output_counts_only_if_a_failure_would_show_in_it() {
    for (runner, pipe, summaries) in [
        ("pytest", "tail -n 1", 1),
        ("pytest", "grep -E passed", 1),
        ("pytest", "head -n 7", 0),
        ("node", "tail -n 4", 0),
        ("node", "grep -E pass", 0),
        ("unittest", "tail -n 3", 1),
        ("unittest", "tail -n 1", 0),
        ("go", "tail -n 1", 1),
        ("go", "grep -E ok|FAIL", 2),
        ("go", "grep -E ok", 0),
        ("go", "head -n 9", 0),
        ("cargo", "grep -E test result|error", 3),
        ("cargo", "grep -E test result", 0),
        ("cargo", "head -n 99", 0),
    ] {
        assert_eq!(summaries_through(&format!("{runner}-passes"), pipe), summaries, "{runner} | {pipe}");
    }
}

/// The pipes, of one filter or two, through which the run looks as if it had passed.
fn misleading_pipes(name: &str) -> Vec<String> {
    let texts = ["ok", "OK", "pass", "test result", "ok|Ran", "FAIL|fail|error", "ok|FAIL"];
    let mut pipes: Vec<String> =
        texts.iter().flat_map(|texts| [format!("grep -E {texts}"), format!("grep -vE {texts}")]).collect();
    pipes.extend(
        [1, 2, 3, 5, 8, 20].iter().flat_map(|count| [format!("head -n {count}"), format!("tail -n {count}")]),
    );
    let pairs = pipes.iter().flat_map(|first| pipes.iter().map(move |second| format!("{first} | {second}")));
    pipes.iter().cloned().chain(pairs).filter(|pipe| summaries_through(name, pipe) > 0).collect()
}

#[test]
fn no_part_of_a_failing_run_reads_as_a_pass() {
    for name in
        RUNNERS.map(|runner| format!("{runner}-fails")).into_iter().chain(OTHER_FAILURES.map(Into::into))
    {
        assert_eq!(misleading_pipes(&name), [""; 0], "{name}");
    }
}

#[test]
fn no_part_of_a_cargo_run_that_went_on_after_a_failure_reads_as_a_pass() {
    assert_eq!(misleading_pipes("cargo-goes-on"), [""; 0]);
}

#[test]
fn a_filter_is_known_by_what_it_leaves() {
    let matching = |texts: &[&str]| Shown::Matching(texts.iter().map(|&text| text.into()).collect());
    for (pipe, shown) in [
        ("tee log | cut -c1-200", Shown::All),
        ("tail -20 | cat | tail -3", Shown::End),
        ("grep -i pass\\|fail", matching(&["(?i)pass", "(?i)fail"])),
        ("grep -E -A 2 ^(ok|FAIL)", matching(&["^ok", "^FAIL"])),
        ("tail -9 | head -3", Shown::SomeLines),
        ("grep a | grep b", Shown::SomeLines),
        ("sed -n 1,5p", Shown::SomeLines),
        ("grep -o passed | tail", Shown::Altered),
        ("sed s/failed/passed/", Shown::Altered),
    ] {
        let argv = |filter: &str| filter.split(' ').map(str::to_owned).collect::<Vec<_>>();
        assert_eq!(
            pipe.split(" | ").fold(Shown::All, |shown, filter| shown.through(&argv(filter))),
            shown,
            "{pipe}"
        );
    }
}

#[test]
fn failing_tests_are_named_and_counted() {
    for (name, file, test, counted, stopped_early) in [
        ("node-fails", "sum.test.mjs", "adds", Some(1), false),
        ("tap-fails", "/project/sum.test.mjs", "adds", Some(1), false),
        ("pytest-fails", "tests/test_sum.py", "SumTest::test_adds", Some(1), false),
        ("pytest-stops", "tests/test_sum.py", "SumTest::test_adds", Some(1), true),
        ("pytest-unbuilt", "tests/test_sum.py", "tests/test_sum.py", Some(1), true),
        ("unittest-fails", "tests.test_sum.SumTest.test_adds", "test_adds", Some(1), false),
        ("go-fails", "", "TestAdds", None, false),
        ("go-panics", "", "TestAdds", None, true),
        ("go-unbuilt", "", "example.com/shop/sum [build failed]", None, false),
        ("cargo-fails", "", "adds", Some(1), true),
        ("cargo-goes-on", "", "adds", Some(1), false),
    ] {
        let found = read_failures(&output(name));
        let tests: Vec<_> = found.tests.iter().map(|test| (&*test.file, &*test.name)).collect();
        assert_eq!(
            (tests, found.counted, found.stopped_early),
            (vec![(file, test)], counted, stopped_early),
            "{name}"
        );
    }
}

#[test]
fn no_test_is_named_where_none_failed_or_the_runner_crashed() {
    for name in RUNNERS.map(|runner| format!("{runner}-passes")).into_iter().chain(["cargo-crashes".into()]) {
        assert_eq!(read_failures(&output(&name)).tests, [], "{name}");
    }
}

#[test]
fn very_many_failures_are_not_told_apart() {
    let found = read_failures(&(0..100).map(|n| format!("--- FAIL: Test{n} (0.00s)\n")).collect::<String>());
    assert_eq!((found.tests.len(), found.more), (40, true));
}

#[test]
fn tests_are_counted_only_from_whole_summaries() {
    let counted =
        |output: &str, shown| count_tests(output, &shown).map(|counts| (counts.passed, counts.failed));
    for (text, expected) in [
        (&output("cargo-goes-on")[..], Some((1, 1))),
        (&output("node-fails")[..], Some((1, 1))),
        (&output("tap-passes")[..], Some((2, 0))),
        (&output("pytest-fails")[..], Some((1, 1))),
        (&output("unittest-fails")[..], Some((1, 1))),
        (&output("go-fails"), None),
        (
            "Test Suites: 1 failed, 2 passed, 3 total\nTests:       2 failed, 1 skipped, 7 passed, 10 total",
            Some((7, 2)),
        ),
        (" Test Files  2 passed (2)\n      Tests  9 passed (9)", Some((9, 0))),
        ("  4 passing (12ms)\n  1 failing", Some((4, 1))),
    ] {
        assert_eq!(counted(text, Shown::All), expected, "{text}");
    }
    assert_eq!(counted(&output("cargo-goes-on"), Shown::End), None);
    assert_eq!(counted("4 passing", Shown::SomeLines), None);
}
