//! How the files differ from an earlier state, and who made them so.

use tiller_workspace::{ChangeKind, FileChange};

use super::suite::Suite;
use crate::evidence::copy_check::{CopyCheckPurpose, Finding};
use crate::evidence::disk::{change_to, id_of};
use crate::evidence::state::{Base, Edits, Evidence, OutsideFile, PastCopyCheck};
use crate::evidence::{ChangeAuthor, ChangedFile, DiskAnswer, redact};
use crate::project::{kinds, paths, test_config};

/// Past this many changed files, none is searched for.
const MOST_SEARCHED: usize = 40;

#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub evidence: &'a Evidence,
    /// Absent if the disk cannot be seen.
    pub now: Option<&'a str>,
    /// The person's edits are left out.
    models_only: bool,
}

/// What has changed since the last PASS, or since Sol first looked.
#[derive(Default)]
pub struct Work<'a> {
    /// The snapshot that it began from.
    pub from: &'a str,
    pub files: Vec<&'a FileChange>,
    pub has_prose: bool,
    /// There is no telling what changed.
    pub is_unknown: bool,
    /// Files that snapshots do not cover, and beside which no check has passed.
    pub outside: Vec<&'a OutsideFile>,
    pub checked_outside: bool,
    pub follows_pass: bool,
}

impl Work<'_> {
    pub fn is_open(&self) -> bool {
        let needs_check = self.is_unknown || !self.files.is_empty() || !self.outside.is_empty();
        needs_check || (!self.follows_pass && (self.has_prose || self.checked_outside))
    }
}

impl<'a> Files<'a> {
    pub fn new(evidence: &'a Evidence, models_only: bool) -> Self {
        Self { evidence, now: evidence.disk.now().and_then(id_of), models_only }
    }

    pub fn suite(self) -> Option<Suite<'a>> {
        Some(Suite { disk: &self.evidence.disk, now: self.now?, workspace: &self.evidence.workspace })
    }

    fn first_look(self) -> Option<&'a str> {
        self.evidence.live.first.as_ref().and_then(id_of)
    }

    pub fn listed_from(self) -> Option<&'a str> {
        self.evidence.listed_from.as_deref().or(self.first_look())
    }

    /// Without products. `at` is when the files were as `snapshot` has them.
    pub fn since(self, snapshot: &str, at: u32) -> Option<Vec<&'a FileChange>> {
        let changes = self.evidence.disk.changes(snapshot, self.now?).filter(|changes| !changes.more)?;
        let counts = |file: &&FileChange| {
            let is_left_out = || self.models_only && self.author(&file.path, at) == ChangeAuthor::Person;
            !self.is_product(&file.path) && !is_left_out()
        };
        Some(changes.files.iter().filter(counts).collect())
    }

    /// The change to a file since the last record.
    fn unrecorded(self, path: &str) -> Option<&'a FileChange> {
        change_to(self.evidence.disk.changes(self.evidence.recorded_snapshot()?, self.now?)?, path)
    }

    /// Source that a check generated is no product once somebody edits it.
    fn is_product(self, path: &str) -> bool {
        let is_edited = || {
            let is_source = kinds::is_source(path) && !kinds::is_cache(path) && !kinds::is_coverage(path);
            is_source
                && self.evidence.live.jobs.is_empty()
                && self.unrecorded(path).is_some_and(|file| file.kind == ChangeKind::Modified)
        };
        self.evidence.is_product(path) && !is_edited()
    }

    /// Who has changed the file after `at`.
    pub fn author(self, path: &str, at: u32) -> ChangeAuthor {
        let evidence = self.evidence;
        let edited = |edits: &Edits| edits.files.get(path).is_some_and(|last| *last > at);
        let unrecorded = self.unrecorded(path).is_some();
        let by_person = edited(&evidence.by_person) || (unrecorded && !evidence.model_is_at_work());
        let by_model = edited(&evidence.by_model)
            || (unrecorded && evidence.model_is_at_work())
            || (!by_person && evidence.by_model.unlisted_at > at);
        match (by_model, by_person) {
            (true, true) => ChangeAuthor::Both,
            (true, false) => ChangeAuthor::Model,
            (false, _) => ChangeAuthor::Person,
        }
    }

    /// Whether a check that passed on `snapshot` would have the same files to look at now.
    pub fn keeps_pass(self, snapshot: &str, at: u32) -> bool {
        self.since(snapshot, at).is_some_and(|files| {
            files.len() <= MOST_SEARCHED
                && files.iter().all(|file| self.is_prose(file) || self.is_cleared_away(file))
        })
    }

    /// What the last such copy check of this very change found.
    pub fn finding(self, purpose: CopyCheckPurpose) -> Option<&'a Finding> {
        let is_about_these = |copy_check: &&PastCopyCheck| {
            copy_check.purpose == purpose
                && self.listed_from() == Some(&copy_check.from)
                && self.keeps_pass(&copy_check.snapshot, copy_check.at)
        };
        self.evidence.copy_checks.iter().rfind(is_about_these).map(|copy_check| &copy_check.finding)
    }

    pub fn keeps_failure(self, snapshot: &str, at: u32) -> bool {
        self.since(snapshot, at)
            .is_some_and(|files| files.len() <= MOST_SEARCHED && files.iter().all(|file| self.is_prose(file)))
    }

    /// Prose that no program reads.
    fn is_prose(self, file: &FileChange) -> bool {
        let Some(now) = self.now.filter(|_| kinds::is_prose(&file.path)) else { return false };
        let name = paths::file_name(&file.path);
        let quoted = ['"', '\'', '`'].map(|quote| format!("{name}{quote}"));
        // A packaging script reads the README, and no test comes of that. Rust runs the examples in one.
        let reads_it = |code: &String| {
            !kinds::is_standard_document(&file.path) || kinds::is_test_file(code) || code.ends_with(".rs")
        };
        let is_setting = name.starts_with('.');
        is_setting
            || self
                .evidence
                .disk
                .search(now, &kinds::code_globs(), &quoted)
                .is_some_and(|found| !found.iter().any(reads_it))
    }

    /// A scratch file that the model added and has now removed, and that nothing refers to.
    fn is_cleared_away(self, file: &FileChange) -> bool {
        let (path, disk) = (&file.path[..], &self.evidence.disk);
        let Some((from, now)) = self.listed_from().zip(self.now) else { return false };
        let stem = paths::stem(path);
        let references =
            ["/", "import ", "from ", ", ", ".", "mod ", "\"", "'"].map(|lead| format!("{lead}{stem}"));
        file.kind == ChangeKind::Removed
            && self.evidence.by_model.files.contains_key(path)
            && kinds::is_used_only_by_name(path)
            && !test_config::is_test_config(path)
            && disk
                .changes(from, now)
                .is_some_and(|all| !all.more && all.files.iter().all(|other| other.path != path))
            && disk.search(now, &kinds::code_globs(), &references).is_some_and(<[String]>::is_empty)
    }

    pub fn open_work(self) -> Work<'a> {
        let evidence = self.evidence;
        let closed_at = evidence.base.as_ref().map_or(0, |base| base.at);
        let mut work = self.work_in_snapshots();
        for file in &evidence.outside {
            let is_checked = match (evidence.disk.changed_at(&file.write.path), file.checked) {
                (DiskAnswer::Absent, _) => continue,
                (DiskAnswer::Time(changed), Some(checked)) => *changed <= checked || self.models_only,
                _ => false,
            };
            if is_checked || evidence.accepted.contains(&file.key()) {
                work.checked_outside |= file.at > closed_at;
            } else {
                work.outside.push(file);
            }
        }
        work
    }

    fn work_in_snapshots(self) -> Work<'a> {
        let evidence = self.evidence;
        let first = self.first_look().map(|snapshot| (snapshot, 0, false));
        let of_base = |base: &'a Base| (&base.snapshot[..], base.at, base.passed);
        let base = evidence.base.as_ref().map(of_base).or(first);
        let Some((from, at, follows_pass)) = base.filter(|_| self.now.is_some()) else {
            let has_work =
                evidence.has_unseen_work || evidence.missed_a_call || evidence.by_model.last_at > 0;
            return Work { is_unknown: has_work, ..Work::default() };
        };
        let mut work = Work { from, follows_pass, is_unknown: evidence.has_unseen_work, ..Work::default() };
        let Some(files) = self.since(from, at) else { return Work { is_unknown: true, ..work } };
        let is_undone =
            |base: &&Base| self.since(&base.snapshot, base.at).is_some_and(|files| files.is_empty());
        if !files.is_empty()
            && !work.is_unknown
            && let Some(earlier) = evidence.earlier.iter().rfind(is_undone)
        {
            return Work { from: &earlier.snapshot, follows_pass: earlier.passed, ..Work::default() };
        }
        let is_few = files.len() <= MOST_SEARCHED;
        for file in files {
            if if is_few { self.is_prose(file) } else { kinds::is_prose(&file.path) } {
                work.has_prose = true;
            } else if !(is_few && self.is_cleared_away(file)) {
                work.files.push(file);
            }
        }
        work
    }

    /// What the person accepts when only prose has changed.
    pub fn prose_key(self) -> u32 {
        redact::digest(["prose", self.now.unwrap_or_default()])
    }

    /// The changed files as they are shown, and whether there may be more.
    pub fn listed(self) -> (Vec<ChangedFile>, bool) {
        let evidence = self.evidence;
        let changes = self
            .listed_from()
            .zip(self.now)
            .and_then(|(from, now)| evidence.disk.changes_with_lines(from, now));
        let seen =
            changes.iter().flat_map(|changes| &changes.files).filter(|file| !self.is_product(&file.path));
        let mut listed: Vec<ChangedFile> = seen
            .map(|file| ChangedFile {
                path: file.path.clone(),
                kind: Some(file.kind),
                lines: file.lines,
                author: self.author(&file.path, evidence.listed_at),
            })
            .collect();
        let is_partly_unseen = evidence.lists_unseen_work || changes.is_none();
        let known_by_name = evidence.by_model.files.keys().filter(|_| is_partly_unseen);
        let is_there = |path: &&String| *evidence.disk.changed_at(path) != DiskAnswer::Absent;
        for path in known_by_name.chain(evidence.outside.iter().map(|file| &file.write.path).filter(is_there))
        {
            if !listed.iter().any(|file| file.path == *path) {
                listed.push(ChangedFile {
                    path: path.clone(),
                    kind: None,
                    lines: None,
                    author: ChangeAuthor::Model,
                });
            }
        }
        let more = changes.is_some_and(|changes| changes.more)
            || (is_partly_unseen && evidence.by_model.unlisted_at > 0);
        (listed, more)
    }
}
