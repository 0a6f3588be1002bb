//! One file's difference, ready to draw.

use serde::{Deserialize, Serialize};
use tiller_text::{Lang, say};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum FileDiff {
    Lines {
        hunks: Vec<DiffHunk>,
        /// How many lines lie past the first 10,000.
        omitted: u32,
    },
    Hidden {
        why: NoContent,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct DiffHunk {
    /// The nearest line above that looks like the start of a definition. May be empty.
    pub heading: String,
    pub lines: Vec<DiffLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DiffLine {
    pub kind: DiffLineKind,
    /// Counted from 1. An added line has no old number, and a removed one no new.
    pub old: Option<u32>,
    pub new: Option<u32>,
    /// Without its line feed; a carriage return stays. Ends with `…` if cut at 2,000 characters.
    pub text: String,
    /// The file ends here, without a line break.
    pub no_newline: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum DiffLineKind {
    Context,
    Added,
    Removed,
}

/// Why a diff shows no lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum NoContent {
    Secret,
    Binary,
    TooLarge,
    Unreadable,
    ModeOnly,
    Link,
    Empty,
    Unchanged,
}

impl NoContent {
    pub fn text(self, lang: Lang) -> &'static str {
        let phrase = match self {
            Self::Secret => say!(
                "This file looks like a secret, so its content is not kept.",
                "此文件疑似包含机密，因此未保存其内容。"
            ),
            Self::Binary => say!("This is a binary file.", "这是二进制文件。"),
            Self::TooLarge => say!("This file is too large to show.", "此文件过大，无法显示。"),
            Self::Unreadable => say!("This file could not be read.", "无法读取此文件。"),
            Self::ModeOnly => say!("Only the executable bit changed.", "仅可执行权限有变化。"),
            Self::Link => say!("This is a symbolic link.", "这是符号链接。"),
            Self::Empty => say!("This file is empty.", "此文件为空。"),
            Self::Unchanged => say!("This file did not change.", "此文件没有改动。"),
        };
        phrase.get(lang)
    }
}

impl FileDiff {
    pub const MAX_LINES: usize = 10_000;
    pub const MAX_LINE_CHARS: usize = 2_000;

    /// Reads git's unified diff of one file.
    pub fn parse(patch: &str) -> Self {
        let mut hunks: Vec<DiffHunk> = Vec::new();
        let (mut old, mut new, mut shown, mut omitted) = (0, 0, 0, 0);
        for line in patch.split('\n') {
            if let Some((starts, heading)) = hunk_header(line) {
                (old, new) = starts;
                if shown < Self::MAX_LINES {
                    hunks.push(DiffHunk { heading: heading.into(), lines: Vec::new() });
                }
                continue;
            }
            let Some(hunk) = hunks.last_mut() else {
                if line.starts_with("Binary files ") {
                    return Self::Hidden { why: NoContent::Binary };
                }
                continue;
            };
            let kind = match line.bytes().next() {
                Some(b' ') => DiffLineKind::Context,
                Some(b'+') => DiffLineKind::Added,
                Some(b'-') => DiffLineKind::Removed,
                Some(b'\\') if omitted == 0 => {
                    if let Some(last) = hunk.lines.last_mut() {
                        last.no_newline = true;
                    }
                    continue;
                }
                _ => continue,
            };
            if shown == Self::MAX_LINES {
                omitted += 1;
                continue;
            }
            shown += 1;
            hunk.lines.push(DiffLine {
                kind,
                old: (kind != DiffLineKind::Added).then(|| take(&mut old)),
                new: (kind != DiffLineKind::Removed).then(|| take(&mut new)),
                text: cut(&line[1..]),
                no_newline: false,
            });
        }
        if hunks.is_empty() { Self::Hidden { why: NoContent::Empty } } else { Self::Lines { hunks, omitted } }
    }
}

/// `@@ -3,7 +3,8 @@ heading`
fn hunk_header(line: &str) -> Option<((u32, u32), &str)> {
    let (ranges, heading) = line.strip_prefix("@@ -")?.split_once(" @@")?;
    let (old, new) = ranges.split_once(" +")?;
    let start = |range: &str| range.split(',').next()?.parse().ok();
    Some(((start(old)?, start(new)?), heading.trim()))
}

fn take(number: &mut u32) -> u32 {
    *number += 1;
    *number - 1
}

fn cut(text: &str) -> String {
    match text.char_indices().nth(FileDiff::MAX_LINE_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
