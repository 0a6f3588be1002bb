//! What is known of a session's work. It stays small however long the session is.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use tiller_workspace::Snapshot;

use super::call::Job;
use super::command::{Command, OwnChecks};
use super::copy_check::{CopyCheckPurpose, Finding};
use super::disk::Disk;
use super::planned::Planned;
use super::recipe::Recipe;
use super::refusal::Refusal;
use super::run::Run;
use super::stored::{CallStart, OutsideWrite};
use super::{EvidenceBlock, redact};

pub const MAX_FILES: usize = 500;

/// A state of the files with no open work in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Base {
    pub snapshot: String,
    /// It got PASS. Otherwise it is how Sol found the files.
    pub passed: bool,
    pub at: u32,
}

#[derive(Clone, Debug)]
pub(super) struct PastRun {
    pub run: Run,
    pub at: u32,
    /// It saw what was installed up to this time, in milliseconds.
    pub time: f64,
    /// The model had not changed the code yet, or had stashed its change.
    pub before_change: bool,
}

#[derive(Clone, Debug)]
pub(super) struct PastCopyCheck {
    pub purpose: CopyCheckPurpose,
    /// The snapshots on either side of the change that it was about.
    pub from: String,
    pub snapshot: String,
    pub finding: Finding,
    pub at: u32,
}

/// Something that failed before the model's change.
#[derive(Clone, Debug)]
pub(super) struct OldFailure {
    pub key: u32,
    pub command: Command,
}

#[derive(Clone, Debug)]
pub(super) struct OutsideFile {
    pub write: OutsideWrite,
    pub at: u32,
    /// When a check last passed there, in milliseconds.
    pub checked: Option<f64>,
}

impl OutsideFile {
    /// What the person accepts when no check can be run beside it.
    pub fn key(&self) -> u32 {
        redact::digest([&self.write.path[..], &self.at.to_string()])
    }
}

/// Who last changed which file, by the clock.
#[derive(Clone, Debug, Default)]
pub(super) struct Edits {
    pub files: BTreeMap<String, u32>,
    /// The last change to files that are not listed.
    pub unlisted_at: u32,
    pub last_at: u32,
}

impl Edits {
    pub fn add(&mut self, files: &[String], more: bool, at: u32) {
        for file in files {
            if self.files.len() < MAX_FILES || self.files.contains_key(file) {
                self.files.insert(file.clone(), at);
            } else {
                self.unlisted_at = at;
            }
        }
        if more {
            self.unlisted_at = at;
        }
        if more || !files.is_empty() {
            self.last_at = at;
        }
    }

    pub fn forget_until(&mut self, until: u32) {
        self.files.retain(|_, at| *at > until);
        if self.unlisted_at <= until {
            self.unlisted_at = 0;
        }
    }
}

/// What a record means for the task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub changed: bool,
    pub checked: bool,
    pub failed: bool,
    /// It ran a check or a script, so a change may be that program's doing.
    pub ran: bool,
    /// A check had a result that it had not had on these files.
    pub is_news: bool,
}

/// What ends with the process, and so is in no record.
#[derive(Clone, Debug, Default)]
pub(super) struct Live {
    pub jobs: Vec<Job>,
    /// Where each agent's persistent shell is.
    pub shell_directories: BTreeMap<String, String>,
    /// The first snapshot, until a call needs it recorded.
    pub first: Option<Snapshot>,
}

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub(super) workspace: String,
    pub(super) own: OwnChecks,
    pub disk: Disk,
    pub(super) live: Live,

    /// Orders everything below; 0 means never.
    pub(super) clock: u32,
    /// The latest recorded snapshot.
    pub(super) recorded: Option<Snapshot>,
    /// Where the open work began.
    pub(super) base: Option<Base>,
    /// Earlier bases, to which the work may be undone.
    pub(super) earlier: VecDeque<Base>,
    /// Where the list of changed files begins. It stays behind `base`, so that a PASS shows its work.
    pub(super) listed_from: Option<String>,
    pub(super) listed_at: u32,
    /// Where the list before this one began.
    pub(super) listed_earlier: Option<String>,
    /// The list holds work that no snapshot shows.
    pub(super) lists_unseen_work: bool,
    /// The base when the person last wrote.
    pub(super) seen_by_person: Option<Base>,
    /// A new task has begun, and its first change starts a new list.
    pub(super) starts_new_list: bool,
    /// The files just before the model's first change in this work.
    pub(super) start: Option<String>,
    /// The model has changed code since `start`.
    pub(super) code_changed: bool,
    /// The model has changed more than prose since `start`.
    pub(super) start_is_fixed: bool,
    /// When the model last changed more than prose.
    pub(super) worked_at: u32,

    pub(super) by_model: Edits,
    pub(super) by_person: Edits,
    pub(super) products: BTreeSet<String>,
    pub(super) outside: Vec<OutsideFile>,
    /// Work was done before Sol had a snapshot, so what it changed is not known.
    pub(super) has_unseen_work: bool,
    /// A call ran unwatched since `recorded`, so what differs from that is the model's.
    pub(super) missed_a_call: bool,
    /// Calls that have a record, and whose result the host has yet to log.
    pub(super) awaited_calls: VecDeque<(String, Option<CallStart>)>,

    /// Oldest first.
    pub(super) runs: Vec<PastRun>,
    pub(super) recipes: Vec<Recipe>,
    pub(super) copy_checks: VecDeque<PastCopyCheck>,
    pub(super) planned: Vec<Planned>,
    pub(super) old_failures: Vec<OldFailure>,
    pub(super) accepted: BTreeSet<u32>,
    /// The snapshot that a browser tool last looked at, and when.
    pub(super) browsed: Option<(String, u32)>,
    pub(super) refusals: Vec<Refusal>,
    pub(super) provider: Option<EvidenceBlock>,
}

impl Evidence {
    pub fn new(workspace: String, check_commands: &[String]) -> Self {
        Self { workspace, own: OwnChecks::new(check_commands), ..Self::default() }
    }

    /// Scripts are remembered whatever the setting says, so naming one later counts the runs already made.
    pub fn name_checks(&mut self, check_commands: &[String]) {
        self.own = OwnChecks::new(check_commands);
    }

    pub fn forget(&mut self) {
        *self = Self { workspace: self.workspace.clone(), own: self.own.clone(), ..Self::default() };
    }

    pub(super) fn tick(&mut self) -> u32 {
        self.clock = self.clock.saturating_add(1);
        self.clock
    }
}
