//! Loops are stopped early, and honest repetition never.

use super::*;

const PROMISED_BYTES: usize = 14_000;
const ENGLISH: [&str; 5] = [
    "Wait, let me check the config again. ",
    "The value of `items[0]` should be 3.5, I think.\n\n",
    "Actually, is that right? ",
    "Hmm. ",
    "Let me look at src/main.rs once more.\n",
];
const CHINESE: [&str; 3] = ["让我再检查一下配置。", "等等，这样不对！", "也许问题出在别处？"];

/// How many bytes had been read when it was stopped.
fn stopped_at(text: &str, piece: usize) -> Option<usize> {
    let (mut recent, mut at) = (RecentText::default(), 0);
    while at < text.len() {
        let end =
            (at + piece..).find(|&end| end >= text.len() || text.is_char_boundary(end))?.min(text.len());
        match recent.read(&text[at..end]) {
            Some(next) => recent = next,
            None => return Some(end),
        }
        assert!(recent.0.len() <= 64 * 1024);
        at = end;
    }
    None
}

fn drawn<T: AsRef<str>>(pool: &[T], mut seed: u64, bytes: usize) -> String {
    let mut text = String::new();
    while text.len() < bytes {
        seed = seed * 48271 % 2_147_483_647;
        text += pool[(seed / 7) as usize % pool.len()].as_ref();
    }
    text
}

fn counted(lines: usize, line: impl Fn(usize) -> String) -> String {
    (0..lines).map(line).collect()
}

fn varied(sentences: usize) -> String {
    counted(sentences, |n| format!("Case {n} of the parser needs a closer look. "))
}

#[test]
fn a_loop_is_stopped_soon_after_it_begins() {
    let thirty: Vec<_> = varied(30).split_inclusive(". ").map(String::from).collect();
    let exact =
        ["!", "\n", "the ", "春水、", "    x = x + 1;\n", &varied(60)].map(|it| it.repeat(20_000 / it.len()));
    let shuffled = (1..6).flat_map(|seed| {
        [drawn(&ENGLISH, seed, 20_000), drawn(&CHINESE, seed, 20_000), drawn(&thirty, seed, 20_000)]
    });
    for (n, circles) in exact.into_iter().chain(shuffled).enumerate() {
        let start = varied(n * 97);
        let at = stopped_at(&format!("{start}{circles}"), 1 + n * 23);
        assert!(at.is_some_and(|at| at > start.len() && at < start.len() + PROMISED_BYTES), "{n}: {at:?}");
    }
}

#[test]
fn a_long_round_is_stopped_later() {
    assert!(stopped_at(&varied(300).repeat(8), 500).is_some());
}

#[test]
fn a_loop_inside_one_piece_is_seen() {
    assert!(
        stopped_at(&[varied(500), "again ".repeat(3000), varied(500)].concat(), usize::MAX / 2).is_some()
    );
}

#[test]
fn honest_repetition_goes_on() {
    for (name, text) in [
        ("numbers", counted(9000, |n| format!("{n}\n"))),
        ("a list", counted(900, |n| format!("{n}. I will not repeat myself in class.\n"))),
        ("a table", counted(900, |n| format!("| key{n} | Not set. Ask the owner. See the manual. |\n"))),
        ("rows of a few kinds", drawn(&["| yes | no |\n", "| no | no |\n", "| no | yes |\n"], 1, 40_000)),
        (
            "comments",
            drawn(
                &["  // The type of the input. Always text.\n", " * The role of the message.\n"],
                1,
                40_000,
            ),
        ),
        ("bits", drawn(&["0,\n", "1,\n"], 1, 40_000)),
        ("fixtures", counted(900, |n| format!("{{\n  \"id\": {n},\n  \"ok\": true,\n  \"tags\": []\n}},\n"))),
        ("three drafts", varied(100).repeat(3)),
        ("a short chorus", [varied(200), "la ".repeat(3000), varied(200)].concat()),
    ] {
        assert_eq!(stopped_at(&text, 700), None, "{name}");
    }
}
