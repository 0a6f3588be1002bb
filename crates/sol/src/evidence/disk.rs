//! What the verdict knows about the files. It does no I/O: whatever it lacks becomes a question, and the
//! verdict is worked out again once those are answered. Until then, the thing asked about is unknown.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tiller_workspace::{FileChange, FileChanges, Snapshot};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum DiskQuestion {
    Changes {
        from: String,
        to: String,
        /// Counting lines costs several times as much as listing the files.
        with_lines: bool,
    },
    Read {
        snapshot: String,
        path: String,
    },
    /// The files that fit a glob and, unless `text` is empty, hold one of those texts.
    Search {
        snapshot: String,
        globs: Vec<String>,
        text: Vec<String>,
        limit: u32,
    },
    /// When a file that no snapshot covers was last changed.
    ChangedAt {
        path: String,
    },
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum DiskAnswer {
    Changes(FileChanges),
    Text(String),
    Paths(Vec<String>),
    /// In milliseconds.
    Time(f64),
    /// The file is not there.
    Absent,
    Unknown,
}

pub const MAX_FOUND: usize = 3000;

#[derive(Clone, Debug, Default)]
pub struct Disk {
    now: Option<Snapshot>,
    answers: BTreeMap<DiskQuestion, DiskAnswer>,
    unanswered: RefCell<BTreeSet<DiskQuestion>>,
}

static NO_CHANGES: FileChanges = FileChanges { files: Vec::new(), more: false };

pub fn id_of(snapshot: &Snapshot) -> Option<&str> {
    if let Snapshot::Taken { id } = snapshot { Some(id) } else { None }
}

pub fn change_to<'a>(changes: &'a FileChanges, path: &str) -> Option<&'a FileChange> {
    let at = changes.files.binary_search_by(|file| file.path[..].cmp(path)).ok()?;
    Some(&changes.files[at])
}

impl Disk {
    pub fn now(&self) -> Option<&Snapshot> {
        self.now.as_ref()
    }

    pub fn move_to(&mut self, snapshot: &Snapshot) {
        let is_same = self.now.as_ref() == Some(snapshot);
        self.answers.retain(|question, answer| {
            is_same && *answer != DiskAnswer::Unknown && !matches!(question, DiskQuestion::ChangedAt { .. })
        });
        self.now = Some(snapshot.clone());
    }

    pub fn take_questions(&self) -> Vec<DiskQuestion> {
        self.unanswered.take().into_iter().collect()
    }

    pub fn learn(&mut self, question: DiskQuestion, answer: DiskAnswer) {
        self.answers.insert(question, answer);
    }

    fn ask(&self, question: DiskQuestion) -> &DiskAnswer {
        self.answers.get(&question).unwrap_or_else(|| {
            self.unanswered.borrow_mut().insert(question);
            &DiskAnswer::Unknown
        })
    }

    /// Without counts of lines.
    pub fn changes(&self, from: &str, to: &str) -> Option<&FileChanges> {
        self.compare(from, to, false)
    }

    pub fn changes_with_lines(&self, from: &str, to: &str) -> Option<&FileChanges> {
        self.compare(from, to, true)
    }

    fn compare(&self, from: &str, to: &str, with_lines: bool) -> Option<&FileChanges> {
        if from == to {
            return Some(&NO_CHANGES);
        }
        match self.ask(DiskQuestion::Changes { from: from.into(), to: to.into(), with_lines }) {
            DiskAnswer::Changes(changes) => Some(changes),
            _ => None,
        }
    }

    pub fn read(&self, snapshot: &str, path: &str) -> Option<&str> {
        match self.ask(DiskQuestion::Read { snapshot: snapshot.into(), path: path.into() }) {
            DiskAnswer::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn search(
        &self,
        snapshot: &str,
        globs: &[impl AsRef<str>],
        text: &[impl AsRef<str>],
    ) -> Option<&[String]> {
        let question = DiskQuestion::Search {
            snapshot: snapshot.into(),
            globs: globs.iter().map(|glob| glob.as_ref().into()).collect(),
            text: text.iter().map(|text| text.as_ref().into()).collect(),
            limit: MAX_FOUND as u32,
        };
        match self.ask(question) {
            DiskAnswer::Paths(paths) => Some(paths),
            _ => None,
        }
    }

    pub fn changed_at(&self, path: &str) -> &DiskAnswer {
        self.ask(DiskQuestion::ChangedAt { path: path.into() })
    }
}
