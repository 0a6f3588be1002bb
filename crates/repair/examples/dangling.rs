//! Measures the mid-sentence rule on a folder of Markdown.
//!
//! `cargo run -p tiller-repair --example dangling -- <file.md>...`
//!
//! Every paragraph outside a code block stands for a whole reply, and each of its prefixes that ends between two
//! words, or before a Chinese character, for a cut one.

use std::collections::BTreeSet;

use tiller_repair::{Block, Content, Ending, Finish, Refusal, Remedy, judge};

fn refusal(text: &str) -> Option<Refusal> {
    let ending = Ending {
        covered: true,
        finish: Finish::Error { message: "Stream ended without finish_reason".into(), unclassified: false },
        blocks: vec![Block { closed: true, content: Content::Text(text.into()) }],
        ..Ending::default()
    };
    match judge(&ending).remedy {
        Remedy::Refuse { refusal, .. } => Some(refusal),
        _ => None,
    }
}

fn main() -> std::io::Result<()> {
    let mut paragraphs = BTreeSet::new();
    let (mut files, mut files_refused) = (0, 0);
    for path in std::env::args().skip(1) {
        let text = std::fs::read_to_string(path)?;
        files += 1;
        files_refused += usize::from(refusal(&text).is_some());
        let prose = text.split("\n```").step_by(2).flat_map(|part| part.split("\n\n"));
        paragraphs.extend(prose.map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned));
    }
    // One that ends in a colon introduces what follows, so it is no whole reply.
    paragraphs.retain(|text| !text.ends_with([':', '：']));

    let doubted = |text: &&str| refusal(text) == Some(Refusal::MidSentence);
    let wholes = || paragraphs.iter().map(String::as_str);
    let is_break = |c: char| c == ' ' || matches!(c, '\u{4e00}'..='\u{9fff}');
    let cuts = || wholes().flat_map(|text| text.match_indices(is_break).map(|(at, _)| &text[..at]));
    println!("whole files refused: {files_refused} of {files}");
    println!("whole paragraphs doubted: {} of {}", wholes().filter(doubted).count(), wholes().count());
    let bare = || wholes().filter_map(|text| text.strip_suffix(['.', '。']));
    println!(
        "the same without their last full stop: {} of {}",
        bare().filter(doubted).count(),
        bare().count()
    );
    println!("cut paragraphs doubted: {} of {}", cuts().filter(doubted).count(), cuts().count());
    Ok(())
}
