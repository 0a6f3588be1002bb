//! Reads what git prints about two trees in the store.

use serde::{Deserialize, Serialize};

use crate::{ChangeKind, FileChange, FileChanges, LineCounts, NoContent, looks_secret};

const ABSENT: &str = "000000";
const LINK: &str = "120000";

/// A path as text. A byte that is not UTF-8 is written `\xNN`, so that two such names stay apart.
pub fn shown_path(bytes: &[u8]) -> String {
    let mut path = String::new();
    for chunk in bytes.utf8_chunks() {
        path.push_str(chunk.valid());
        path.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    path
}

/// Whether git's complaint is about the store's own data, and not a passing fault or a bad request.
pub fn is_corruption(complaint: &str) -> bool {
    const STARTS: &[&str] = &[
        "bad config line ",
        "bad object ",
        "bad tree object ",
        "corrupt loose object ",
        "inflate: ",
        "loose object ",
        "not a git repository: ",
        "object file ",
        "unable to read tree ",
        "unable to unpack ",
    ];
    // Only a message's start counts, since the rest may quote any file's name.
    let mut messages =
        complaint.lines().filter_map(|line| line.strip_prefix("fatal: ").or(line.strip_prefix("error: ")));
    messages.any(|message| STARTS.iter().any(|start| message.starts_with(start)))
}

/// A file's content before and after, as object ids.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct BlobPair {
    pub old: Option<String>,
    pub new: Option<String>,
    /// Set if no lines may be shown, whatever the content is.
    pub hidden: Option<NoContent>,
}

struct Entry {
    path: String,
    old: Option<String>,
    new: Option<String>,
    is_link: bool,
}

/// The files that differ between two trees.
pub struct Comparison {
    entries: Vec<Entry>,
}

impl Comparison {
    /// Starts the made-up object id of a file that could not be read.
    pub const UNREADABLE_PREFIX: &str = "00000000000000000000";

    /// Reads `diff-tree -r -z`.
    pub fn parse(raw: &[u8]) -> Self {
        let mut records = raw.split(|&byte| byte == 0);
        let mut entries = Vec::new();
        while let (Some(head), Some(path)) = (records.next(), records.next()) {
            let head = String::from_utf8_lossy(head);
            let fields: Vec<_> = head.trim_start_matches(':').split(' ').collect();
            let [old_mode, new_mode, old, new, _] = fields[..] else { break };
            entries.push(Entry {
                path: shown_path(path),
                old: (old_mode != ABSENT).then(|| old.into()),
                new: (new_mode != ABSENT).then(|| new.into()),
                is_link: old_mode == LINK || new_mode == LINK,
            });
        }
        Self { entries }
    }

    /// For `cat-file --batch-check`: two lines to a file, so that the answers line up.
    pub fn size_query(&self) -> String {
        let ids = self.entries.iter().flat_map(|entry| [&entry.old, &entry.new]);
        let none = "0".repeat(40);
        ids.flat_map(|id| [id.as_deref().unwrap_or(&none), "\n"]).collect()
    }

    /// For `mktree --batch`: two flat trees of the files whose lines can be counted, named by their place in
    /// the list. git refuses to compare the real trees, which name content that was not kept.
    pub fn countable_trees(&self, sizes: &str) -> String {
        let mut trees = [String::new(), String::new()];
        for (place, (entry, sizes)) in self.entries.iter().zip(size_pairs(sizes)).enumerate() {
            if entry.hidden(sizes, u64::MAX).is_none() {
                for (tree, id) in trees.iter_mut().zip([&entry.old, &entry.new]) {
                    tree.extend(id.iter().map(|id| format!("100644 blob {id}\t{place}\n")));
                }
            }
        }
        format!("{}\n{}\n", trees[0], trees[1])
    }

    /// `numstat` is `diff-tree --numstat` of the countable trees.
    pub fn changes(&self, numstat: &str, limit: usize) -> FileChanges {
        let mut files: Vec<_> = self.entries.iter().take(limit).map(Entry::change).collect();
        for line in numstat.lines() {
            let fields: Vec<_> = line.split('\t').map(str::parse::<u32>).collect();
            if let [Ok(added), Ok(removed), Ok(place)] = fields[..]
                && let Some(file) = files.get_mut(place as usize)
            {
                file.lines = Some(LineCounts { added, removed });
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        FileChanges { files, more: self.entries.len() > limit }
    }

    pub fn first(&self, sizes: &str, text_bytes: u64) -> Option<BlobPair> {
        let entry = self.entries.first()?;
        let hidden = entry.hidden(size_pairs(sizes).next()?, text_bytes);
        Some(BlobPair { old: entry.old.clone(), new: entry.new.clone(), hidden })
    }
}

impl Entry {
    fn change(&self) -> FileChange {
        let kind = match (&self.old, &self.new) {
            (None, _) => ChangeKind::Added,
            (_, None) => ChangeKind::Removed,
            _ => ChangeKind::Modified,
        };
        let lines = (self.old == self.new).then(LineCounts::default);
        FileChange { path: self.path.clone(), kind, lines }
    }

    fn hidden(&self, sizes: [Option<u64>; 2], text_bytes: u64) -> Option<NoContent> {
        let ids = [&self.old, &self.new];
        let sides = || ids.into_iter().zip(sizes).filter_map(|(id, size)| Some((id.as_ref()?, size)));
        if self.is_link {
            Some(NoContent::Link)
        } else if self.old == self.new {
            Some(NoContent::ModeOnly)
        } else if looks_secret(&self.path) {
            Some(NoContent::Secret)
        } else if sides().any(|(id, _)| id.starts_with(Comparison::UNREADABLE_PREFIX)) {
            Some(NoContent::Unreadable)
        } else {
            sides().any(|(_, size)| size.is_none_or(|size| size > text_bytes)).then_some(NoContent::TooLarge)
        }
    }
}

/// Each line is `<id> blob <size>` or `<id> missing`.
fn size_pairs(sizes: &str) -> impl Iterator<Item = [Option<u64>; 2]> {
    let mut sizes = sizes.lines().map(|line| line.rsplit(' ').next()?.parse().ok());
    std::iter::from_fn(move || Some([sizes.next()?, sizes.next()?]))
}
