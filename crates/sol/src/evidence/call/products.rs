//! Tells what checks make from changes to the work.

use tiller_workspace::{ChangeKind, FileChange, FileChanges, Snapshot};

use super::WrittenFile;
use super::line::Step;
use crate::evidence::command::OwnChecks;
use crate::evidence::state::Evidence;
use crate::evidence::stored::DiskChange;
use crate::project::kinds;

/// A record lists at most this many files, and as many products.
const MAX_LISTED: usize = 100;

/// What ran while files changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writer {
    Checks,
    ChecksAndOthers,
    /// A check in the background, while the person may be at work too.
    Job,
    Other,
}

impl Writer {
    pub fn of(steps: &[Step], own: &OwnChecks) -> Self {
        match (
            steps.iter().any(|step| own.counts_as_check(&step.command)),
            steps.iter().any(|step| step.may_change(own)),
        ) {
            (true, false) => Self::Checks,
            (true, true) => Self::ChecksAndOthers,
            (false, _) => Self::Other,
        }
    }
}

impl Evidence {
    pub(super) fn sort_changes(
        &self,
        snapshot: Snapshot,
        changes: Option<&FileChanges>,
        writer: Writer,
    ) -> DiskChange {
        let mut sorted =
            DiskChange { more: changes.is_none_or(|changes| changes.more), ..DiskChange::nothing(snapshot) };
        for file in
            changes.iter().flat_map(|changes| &changes.files).filter(|file| !kinds::is_cache(&file.path))
        {
            let is_made_again = match writer {
                Writer::Checks | Writer::Job => true,
                Writer::ChecksAndOthers => kinds::is_report(&file.path),
                Writer::Other => false,
            };
            if self.is_product(&file.path) && (is_made_again || file.kind == ChangeKind::Removed) {
                continue;
            }
            match self.as_product(file, writer) {
                Some(product) if sorted.products.iter().any(|known| known == product) => {}
                Some(product) if sorted.products.len() < MAX_LISTED => sorted.products.push(product.into()),
                _ if sorted.files.len() < MAX_LISTED => sorted.files.push(file.path.clone()),
                _ => sorted.more = true,
            }
        }
        sorted
    }

    /// The file, or its whole folder, if a check made it. A changed source file is never a product.
    fn as_product<'a>(&self, file: &'a FileChange, writer: Writer) -> Option<&'a str> {
        let path = &file.path[..];
        let is_made = match (writer, file.kind) {
            (Writer::Other, _) => return None,
            (_, ChangeKind::Added) if self.by_model.files.contains_key(path) => return None,
            (Writer::Checks, ChangeKind::Added) => true,
            (Writer::Checks, ChangeKind::Modified) => !kinds::is_source(path),
            (_, ChangeKind::Modified) => false,
            _ => kinds::is_report(path),
        };
        // Beside other commands, only a check that builds is likely to have rewritten a file that was there.
        let is_output = |_: &&str| writer == Writer::Checks || file.kind == ChangeKind::Added;
        kinds::output_folder(path).filter(is_output).or(is_made.then_some(path))
    }

    /// A file in a folder of products is one too, until somebody edits it.
    pub(in crate::evidence) fn is_product(&self, path: &str) -> bool {
        let is_edited = || self.by_model.files.contains_key(path) || self.by_person.files.contains_key(path);
        kinds::is_cache(path)
            || self.products.contains(path)
            || (kinds::output_folder(path).is_some_and(|folder| self.products.contains(folder))
                && !is_edited())
    }
}

impl DiskChange {
    pub(super) fn nothing(snapshot: Snapshot) -> Self {
        Self { snapshot, files: Vec::new(), more: false, products: Vec::new() }
    }

    /// Whatever else changed during a file tool's call was not the tool's doing.
    pub(super) fn keep_only(&mut self, written: &[WrittenFile]) {
        if !self.more {
            self.files.retain(|path| written.iter().any(|file| file.path == *path));
        }
    }
}
