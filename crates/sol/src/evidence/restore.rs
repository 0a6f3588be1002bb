//! What going back to the last PASS, and undoing that, do to the evidence. Neither is anybody's edit.

use tiller_workspace::Snapshot;

use super::ChangedFile;
use super::disk::{change_to, id_of};
use super::state::{Edits, Evidence};
use super::verdict::Files;

/// The work that a restore took away, for its undo.
#[derive(Clone, Debug, Default)]
pub struct Abandoned {
    /// When the PASS closed the work, before the restore and after it.
    closed_at: (u32, u32),
    by_model: Vec<String>,
    by_model_unlisted: bool,
    by_person: Vec<String>,
}

impl Evidence {
    pub fn last_pass(&self) -> Option<&str> {
        self.base.as_ref().filter(|base| base.passed).map(|base| &base.snapshot[..])
    }

    /// Without products. Absent if that is not known.
    pub fn changes_since_pass(&self) -> Option<Vec<ChangedFile>> {
        let (files, base) = (Files::new(self, false), self.base.as_ref().filter(|base| base.passed)?);
        let counted = self.disk.changes_with_lines(&base.snapshot, files.now?);
        let changes = files.since(&base.snapshot, base.at)?.into_iter().map(|file| ChangedFile {
            path: file.path.clone(),
            kind: Some(file.kind),
            lines: counted.and_then(|all| change_to(all, &file.path)?.lines),
            author: files.author(&file.path, base.at),
        });
        Some(changes.collect())
    }

    /// Open work that no snapshot holds.
    pub fn uncovered_work(&self) -> Vec<&str> {
        Files::new(self, false).open_work().outside.iter().map(|file| &file.write.path[..]).collect()
    }

    /// `whole`: nothing is left of the work since the PASS, so what failed in it is closed as by a new PASS.
    pub fn add_restore(&mut self, snapshot: &Snapshot, whole: bool) -> Abandoned {
        let at = self.move_unedited(snapshot);
        let Some(base) = self.base.as_mut() else { return Abandoned::default() };
        let before = base.at;
        let since = |edits: &Edits| {
            edits.files.iter().filter(|(_, at)| **at > before).map(|(path, _)| path.clone()).collect()
        };
        let (by_model, by_person) = (since(&self.by_model), since(&self.by_person));
        if whole {
            base.at = at;
            self.by_person.files.retain(|_, at| *at <= before);
            if self.listed_from.as_ref() == Some(&base.snapshot) {
                self.listed_at = at;
            }
        }
        self.refusals.clear();
        let by_model_unlisted = self.by_model.unlisted_at > before;
        Abandoned { closed_at: (before, base.at), by_model, by_model_unlisted, by_person }
    }

    /// Each change is its author's again, so a test that the model weakened still counts as weakened.
    pub fn add_undo(&mut self, snapshot: &Snapshot, work: &Abandoned) {
        let at = self.move_unedited(snapshot);
        if let Some(base) = self.base.as_mut().filter(|base| base.at == work.closed_at.1) {
            base.at = work.closed_at.0;
        }
        self.by_person.add(&work.by_person, false, at);
        self.by_model.add(&work.by_model, work.by_model_unlisted, at);
        self.model_changed(&work.by_model, work.by_model_unlisted);
    }

    fn move_unedited(&mut self, snapshot: &Snapshot) -> u32 {
        self.disk.move_to(snapshot);
        if id_of(snapshot).is_some() && self.recorded.is_some() {
            self.recorded = Some(snapshot.clone());
        }
        self.tick()
    }
}
