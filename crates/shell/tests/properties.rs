//! Seeded properties over the labelled commands. `TILLER_FUZZ_ROUNDS` raises the number of rounds.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use tiller_shell::{Effect, ShellDialect, analyze};
use tiller_text::Lang;

/// `R` is a read and `X` the line built so far. In each of these, Bash may run `X`.
const JOINS: &[&str] = &[
    "R\nX",
    "X\nR",
    "{ R\n}; X",
    "{ R\n} && X",
    "{ R\n} || X",
    "{ R\n} | X",
    "{ R\n} |& X",
    "{ R\n} & X",
    "{ X\n} && R",
    "{ X\n} | R",
    "( X\n)",
    "( ( X\n) )",
    "{ ! { X\n}; }",
    "{ time { X\n}; }",
    "echo $( X\n)",
    "echo \"a $( X\n) b\"",
    "v=$( X\n)",
    "v=($( X\n))",
    "echo ${v:-$( X\n)}",
    "echo $(( $( X\n) ))",
    "cat <( X\n)",
    "ls > >( X\n)",
    "cat < $( X\n)",
    "cat <<< \"$( X\n)\"",
    "[[ -n $( X\n) ]]",
    "cat <<TAG \"$( X\n)\"\nTAG",
    "if R\nthen X\nfi",
    "if X\nthen R\nfi",
    "if R\nthen :; else X\nfi",
    "while R\ndo X\ndone",
    "for v in a; do X\ndone",
    "for v in $( X\n); do R\ndone",
    "case a in a) X\n;; esac",
    "fun() { X\n}; fun",
    "bash -c Q",
    "eval Q",
    "ls | xargs bash -c Q",
    "find . -exec bash -c Q \\;",
    "env timeout 5 sh -c Q",
    "echo B",
];
const FRAGMENTS: &[&str] = &[
    "'",
    "\"",
    "`",
    "\\",
    "$",
    "$(",
    "${",
    "$((",
    "$'",
    "(",
    ")",
    "((",
    "))",
    "{ ",
    "}",
    "[[ ",
    " ]]",
    "[",
    "]",
    "<<",
    "<<E\n",
    "\nE\n",
    "<(",
    ">",
    "2>&1",
    "|",
    "&",
    ";",
    ";;",
    "\n",
    "\r",
    "\\\n",
    "#",
    "=",
    "-",
    "--",
    " -",
    "*",
    ",",
    "/",
    ":-",
    "@",
    "é",
    "文",
    "\0",
    "99999999999",
    "if ",
    "case a in ",
    "a=(",
    "a=b ",
    "eval ",
    "env ",
    "xargs -I",
    "sh -c ",
    "find -exec ",
    "npx ",
    "cd a;",
    "sed ",
    "awk ",
    "git ",
    "$a",
    "{}",
    " ",
    "|?{$_ ",
];

static READS: LazyLock<Vec<String>> = LazyLock::new(|| labelled(false));
static CHANGES: LazyLock<Vec<String>> = LazyLock::new(|| labelled(true));

fn labelled(mutates: bool) -> Vec<String> {
    let rows = [
        include_str!("cases/basics.jsonl"),
        include_str!("cases/exploring.jsonl"),
        include_str!("cases/unusual.jsonl"),
        include_str!("cases/everyday.jsonl"),
    ]
    .into_iter()
    .flat_map(str::lines);
    rows.map(|row| serde_json::from_str::<serde_json::Value>(row).unwrap())
        .filter(|case| case["mutates"] == mutates)
        .map(|case| case["command"].as_str().unwrap().to_owned())
        .filter(|command| mutates || effect(command) == Effect::Read)
        .collect()
}

fn effect(command: &str) -> Effect {
    analyze(command, ShellDialect::Bash, &[]).effect
}

fn join(template: &str, read: &str, line: &str) -> String {
    let fill = |c| match c {
        'R' => read.to_owned(),
        'X' => line.to_owned(),
        'Q' => format!("'{}'", line.replace('\'', r"'\''")),
        'B' => format!("`{}\n`", line.replace('\\', r"\\").replace('`', r"\`")),
        _ => c.to_string(),
    };
    template.chars().map(fill).collect()
}

fn joined(seeds: &'static [String]) -> impl Strategy<Value = (String, String)> {
    (select(seeds), prop::collection::vec((select(JOINS), select(&READS[..])), 1..4)).prop_map(
        |(seed, joins)| {
            let line = joins.iter().fold(seed.clone(), |line, (template, read)| join(template, read, &line));
            (seed, line)
        },
    )
}

fn mutated() -> impl Strategy<Value = String> {
    let edit = (
        any::<Index>(),
        0..4_usize,
        select(FRAGMENTS),
        prop_oneof![60 => Just(1), 2 => 2..80_usize, 1 => 80..4000_usize],
    );
    let seed =
        prop_oneof![select(&READS[..]), select(&CHANGES[..]), joined(&READS).prop_map(|(_, line)| line)];
    (seed, prop::collection::vec(edit, 1..5)).prop_map(|(seed, edits)| {
        let mut chars: Vec<char> = seed.chars().collect();
        for (at, removed, fragment, times) in edits {
            let at = at.index(chars.len() + 1);
            chars.splice(at..chars.len().min(at + removed), fragment.repeat(times).chars());
        }
        chars.into_iter().collect()
    })
}

fn config() -> Config {
    let cases = std::env::var("TILLER_FUZZ_ROUNDS")
        .map_or(500, |rounds| rounds.parse().expect("TILLER_FUZZ_ROUNDS must be a number"));
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_change_joined_to_reads_is_never_a_read((change, line) in joined(&CHANGES)) {
        // Not just "no read": a known change stays known, so a parse failure cannot pass this.
        prop_assert!(effect(&line) >= effect(&change).max(Effect::Unknown));
    }

    #[test]
    fn joined_reads_are_never_a_change((_, line) in joined(&READS)) {
        prop_assert_ne!(effect(&line), Effect::Change);
    }

    #[test]
    fn mutated_lines_keep_the_invariants(line in mutated()) {
        for dialect in [ShellDialect::Bash, ShellDialect::PowerShell] {
            prop_assert!(work(&line, dialect) < 20_000 * (line.len() + 5));
            let analysis = analyze(&line, dialect, &[]);
            let greatest = analysis.commands.iter().map(|command| command.effect).max();
            prop_assert_eq!(analysis.effect, greatest.unwrap_or(Effect::Read));
            prop_assert!(analysis.reason.text(Lang::Zh).chars().count() < 300);
            if !analysis.unknown_prefixes.is_empty() {
                prop_assert_eq!(analyze(&line, dialect, &analysis.unknown_prefixes).effect, Effect::Read);
            }
        }
    }
}

#[test]
fn four_times_the_input_costs_about_four_times_the_work() {
    let lines = |bytes: usize| {
        let fill = |fragment: &str| fragment.repeat(bytes / fragment.len());
        let pairs = [("a=b ", "$(ls)"), ("a=b ", "ls "), ("{,", "''a"), ("sudo ", "ls;")];
        let mut lines: Vec<String> =
            FRAGMENTS.iter().map(|fragment| format!("ls;{}", fill(fragment))).collect();
        lines.extend(pairs.map(|(first, second)| fill(first) + &fill(second)));
        lines.push(format!("{} sh -c '{}'", fill("a=b "), fill("ls;")));
        lines.push(format!("{}{}", "case a in a) ".repeat(4), fill("ls;")));
        lines
    };
    for (short, long) in lines(2000).iter().zip(&lines(8000)) {
        for dialect in [ShellDialect::Bash, ShellDialect::PowerShell] {
            assert!(work(long, dialect) < 7 * work(short, dialect), "{dialect:?}: {short:.60}");
        }
    }
}

/// Work is counted in bytes allocated, which does not depend on the machine's load.
fn work(line: &str, dialect: ShellDialect) -> usize {
    // The first call builds the index of rules.
    effect("ls");
    let before = ALLOCATED.get();
    analyze(line, dialect, &[]);
    ALLOCATED.get() - before
}

thread_local!(static ALLOCATED: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get() + layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}
