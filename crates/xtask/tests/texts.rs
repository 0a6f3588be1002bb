//! A translator finds every text for people by searching for `say!`. This fails on Chinese anywhere else.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

const SOURCES: [&str; 3] = ["client-modules", "crates", "server-plugin"];
/// Files and folders that hold nothing which ships.
const SKIPPED: [&str; 7] =
    ["examples", "gallery", "generated", "node_modules", "target", "tests", "tests.rs"];
/// Files and folders whose Chinese is what they read, not what they say.
const READ_CHINESE: &[&str] = &[
    "crates/gate/src/typed.rs",
    "crates/intent/src",
    "crates/repair/src/prose.rs",
    "crates/repair/src/protocol.rs",
    "crates/sol/src/evidence/plan_text.rs",
    "crates/shortcut/src/shortcut.rs",
];

fn is_chinese(text: &str) -> bool {
    text.contains(|c| ('\u{4E00}'..='\u{9FFF}').contains(&c))
}

/// The Chinese literals outside `say!`, comments and test modules.
fn stray_in_rust(source: TokenStream) -> Vec<String> {
    let tokens: Vec<TokenTree> = source.into_iter().collect();
    let follows = |at: usize, words: &[&str]| {
        at >= words.len()
            && tokens[at - words.len()..at].iter().zip(words).all(|(it, word)| it.to_string() == *word)
    };
    let stray = |(at, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) => {
            let is_attribute =
                group.delimiter() == Delimiter::Bracket && (follows(at, &["#"]) || follows(at, &["#", "!"]));
            match is_attribute || follows(at, &["say", "!"]) || follows(at, &["mod", "tests"]) {
                true => vec![],
                false => stray_in_rust(group.stream()),
            }
        }
        TokenTree::Literal(literal) => Vec::from_iter(Some(literal.to_string()).filter(|it| is_chinese(it))),
        TokenTree::Ident(_) | TokenTree::Punct(_) => vec![],
    };
    tokens.iter().enumerate().flat_map(stray).collect()
}

fn stray_in(path: &Path) -> Vec<String> {
    let source = || fs::read_to_string(path).unwrap();
    match path.extension().and_then(|it| it.to_str()) {
        Some("rs") => stray_in_rust(source().parse().unwrap()),
        Some("ts") => {
            source().lines().filter(|line| is_chinese(line)).map(|line| line.trim().into()).collect()
        }
        _ => vec![],
    }
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(&path) else { return vec![path] };
    let wanted = entries.flatten().filter(|entry| !SKIPPED.iter().any(|name| entry.file_name() == *name));
    wanted.flat_map(|entry| files_under(entry.path())).collect()
}

#[test]
fn every_text_is_written_with_say() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let mut strays = Vec::new();
    for path in SOURCES.iter().flat_map(|folder| files_under(root.join(folder))) {
        let name = path.strip_prefix(root).unwrap();
        if !READ_CHINESE.iter().any(|reader| name.starts_with(reader)) {
            strays.extend(stray_in(&path).iter().map(|text| format!("{}: {text}", name.display())));
        }
    }
    assert!(
        strays.is_empty(),
        "Write these with say!, or list the file in READ_CHINESE:\n{}",
        strays.join("\n")
    );
    for reader in READ_CHINESE {
        let reads = files_under(root.join(reader)).iter().any(|path| !stray_in(path).is_empty());
        assert!(reads, "{reader} no longer belongs in READ_CHINESE");
    }
}

#[test]
fn only_a_literal_outside_say_is_stray() {
    let source = r#"
        /// 注释
        fn title() { view! { <p>{say!(lang, "Yes", "是")} "否"</p> } }
        mod tests { const INPUT: &str = "好"; }
    "#;
    assert_eq!(stray_in_rust(source.parse().unwrap()), [r#""否""#]);
}
