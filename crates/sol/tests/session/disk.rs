//! A project in memory, which answers as the workspace service does.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use tiller_sol::evidence::{DiskAnswer, DiskQuestion};
use tiller_text::typed::fits;
use tiller_workspace::{ChangeKind, FileChange, FileChanges, LineCounts, Snapshot, SnapshotFailure};

type Files = BTreeMap<String, String>;

#[derive(Clone, Default)]
pub struct Disk {
    pub files: Files,
    pub failure: Option<SnapshotFailure>,
    snapshots: BTreeMap<String, Files>,
}

impl Disk {
    pub fn snapshot(&mut self) -> Snapshot {
        if let Some(why) = self.failure.clone() {
            return Snapshot::Failed { why };
        }
        let mut hasher = DefaultHasher::new();
        self.files.hash(&mut hasher);
        let id = format!("{:016x}", hasher.finish());
        self.snapshots.entry(id.clone()).or_insert_with(|| self.files.clone());
        Snapshot::Taken { id }
    }

    pub fn changes(&self, from: &str, to: &str, with_lines: bool) -> Option<FileChanges> {
        let (from, to) = (self.snapshots.get(from)?, self.snapshots.get(to)?);
        let paths: BTreeSet<&String> = from.keys().chain(to.keys()).collect();
        let change = |path: &String| {
            let (kind, before, after) = match (from.get(path), to.get(path)) {
                (Some(before), Some(after)) if before != after => (ChangeKind::Modified, &**before, &**after),
                (None, Some(after)) => (ChangeKind::Added, "", &**after),
                (Some(before), None) => (ChangeKind::Removed, &**before, ""),
                _ => return None,
            };
            let lines = LineCounts { added: only_in(after, before), removed: only_in(before, after) };
            Some(FileChange { path: path.clone(), kind, lines: with_lines.then_some(lines) })
        };
        Some(FileChanges { files: paths.into_iter().filter_map(change).collect(), more: false })
    }

    pub fn answer(&self, question: &DiskQuestion) -> DiskAnswer {
        let answer = match question {
            DiskQuestion::Changes { from, to, with_lines } => {
                self.changes(from, to, *with_lines).map(DiskAnswer::Changes)
            }
            DiskQuestion::Read { snapshot, path } => {
                self.snapshots.get(snapshot).and_then(|files| files.get(path)).cloned().map(DiskAnswer::Text)
            }
            DiskQuestion::Search { snapshot, globs, text, .. } => self.snapshots.get(snapshot).map(|files| {
                let is_found = |(path, content): &(&String, &String)| {
                    let is_fit = |glob: &String| {
                        [*path, &format!("/{path}")].iter().any(|it| fits(&glob.replace("**", "*"), it))
                    };
                    globs.iter().any(is_fit)
                        && (text.is_empty() || text.iter().any(|text| content.contains(text)))
                };
                DiskAnswer::Paths(files.iter().filter(is_found).map(|(path, _)| path.clone()).collect())
            }),
            // Snapshots cover every file here.
            DiskQuestion::ChangedAt { .. } => None,
        };
        answer.unwrap_or(DiskAnswer::Unknown)
    }
}

fn only_in(text: &str, other: &str) -> u32 {
    text.lines().filter(|line| !other.lines().any(|other| other == *line)).count() as u32
}
