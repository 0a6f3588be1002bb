//! What the session decides for `/sol restore`, in the order that the host needs it.

use std::collections::BTreeSet;

use serde::Deserialize;
use tiller_text::{Lang, say};
use tiller_workspace::{
    LeftAlone, RewriteFailure, RewriteOutcome, RewritePreview, RewriteRequest, Rewritten, Snapshot,
};

use super::state::SolSession;
use crate::evidence::{SolVerdict, redact};
use crate::restore::{
    Obstacle, RestoreRecord, SolFolderUser, SolRestoreAsk, SolRestoreFile, SolRestoreOffer,
    SolRestorePreview, Undoable, Written,
};
use crate::stop::Stop;
use crate::{SolAnswer, SolRecord};

/// A record, and so the model, is given this many names.
const MOST_NAMED: usize = 30;

/// What the host has found out.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolRestoreFacts {
    pub user: Option<SolFolderUser>,
    /// Of [`SolSession::restore_request`].
    pub preview: Option<RewritePreview>,
    pub lang: Lang,
}

impl SolSession {
    /// `inactive` says why Sol does not govern the session, which is no reason to refuse an undo.
    pub(crate) fn restore_command(&self, words: &str, inactive: Option<String>, lang: Lang) -> SolAnswer {
        match (self.restores.ask(words), inactive) {
            (Err(obstacle), _) => SolAnswer::refuse(obstacle.text(lang)),
            (Ok(SolRestoreAsk::Preview | SolRestoreAsk::Confirm { .. }), Some(why)) => SolAnswer::refuse(why),
            (Ok(ask), _) => SolAnswer { restore: Some(ask), ..SolAnswer::default() },
        }
    }

    /// The snapshots from which, and to which, a restore would go.
    pub fn restore_span(&self) -> Option<(&str, &str)> {
        let Some(Snapshot::Taken { id }) = self.evidence.disk.now() else { return None };
        Some((id, self.evidence.last_pass()?))
    }

    pub fn restore_request(&self) -> Option<RewriteRequest> {
        let (from, to) = self.restore_span()?;
        let paths = self.evidence.changes_since_pass()?.into_iter().map(|file| file.path).collect();
        Some(RewriteRequest {
            from: from.into(),
            to: to.into(),
            paths,
            to_time: Some(self.restores.passed_at),
        })
    }

    pub fn restore_preview(&self, facts: &SolRestoreFacts) -> SolRestorePreview {
        let refusal = |obstacle: Obstacle| obstacle.text(facts.lang);
        self.preview(facts)
            .unwrap_or_else(|it| SolRestorePreview { heading: refusal(it), ..Default::default() })
    }

    fn preview(&self, facts: &SolRestoreFacts) -> Result<SolRestorePreview, Obstacle> {
        if let Some(user) = &facts.user {
            return Err(Obstacle::InUse(user.clone()));
        }
        let Some((now, pass)) = self.restore_span() else {
            return Err(match (self.evidence.last_pass(), self.evidence.disk.now()) {
                (Some(_), Some(Snapshot::Failed { why })) => Obstacle::NoSnapshot(why.clone()),
                _ => Obstacle::NoPass,
            });
        };
        if self.evidence.disk.changes(pass, now).is_some_and(|changes| changes.more) {
            return Err(Obstacle::TooManyFiles);
        }
        let (changes, preview) =
            self.evidence.changes_since_pass().zip(facts.preview.as_ref()).ok_or(Obstacle::Gone)?;
        let listed: BTreeSet<&String> = preview.paths.iter().collect();
        let files = changes.iter().filter(|file| listed.contains(&file.path));
        let uncovered = self.evidence.uncovered_work().into_iter().map(|path| (path, LeftAlone::Uncovered));
        let left = preview.left.iter().map(|file| (&file.path[..], file.why)).chain(uncovered);
        Ok(SolRestorePreview::new(
            &preview.key,
            files.map(|file| SolRestoreFile::reversing(file, facts.lang)).collect(),
            left.map(|(path, why)| SolRestoreFile::left(path, why, facts.lang)).collect(),
            facts.lang,
        ))
    }

    /// The answer, unless the files are to be written. Then [`Self::restore_outcome`] gives it.
    pub fn restore_answer(&self, ask: &SolRestoreAsk, facts: &SolRestoreFacts) -> Option<SolAnswer> {
        let lang = facts.lang;
        if let SolRestoreAsk::Undo { .. } = ask {
            return facts.user.as_ref().map(|user| SolAnswer::refuse(user.text(lang)));
        }
        let preview = match self.preview(facts) {
            Ok(preview) => preview,
            Err(obstacle) => return Some(SolAnswer::refuse(obstacle.text(lang))),
        };
        let Some(key) = preview.key.clone() else { return Some(SolAnswer::say(preview.text(lang))) };
        let opening = match ask {
            SolRestoreAsk::Confirm { key: Some(seen) } if *seen == key => return None,
            SolRestoreAsk::Confirm { key: Some(_) } => say!(
                "Nothing was changed: the files differ from the last preview. Here is a new one.\n",
                "未作任何改动：文件与上次预览不同。以下是新的预览。\n"
            )
            .get(lang),
            SolRestoreAsk::Confirm { key: None } => say!(
                "Nothing was changed: a restore needs a preview first. Here it is.\n",
                "未作任何改动：恢复前需要先预览。以下是预览。\n"
            )
            .get(lang),
            _ => "",
        };
        let record = SolRecord::Restore { restore: RestoreRecord::Previewed { key } };
        let answer = SolAnswer::store(record, [opening, &preview.text(lang)].concat());
        Some(SolAnswer { refused: !opening.is_empty(), ..answer })
    }

    /// `preview` is what was confirmed, and absent for an undo.
    pub fn restore_outcome(
        preview: Option<&SolRestorePreview>,
        outcome: &RewriteOutcome,
        lang: Lang,
    ) -> SolAnswer {
        let trouble = outcome.text(lang);
        if outcome.failure.is_some() {
            let again = say!(lang, "\n/sol restore shows a new preview.", "\n/sol restore 可显示新的预览。");
            let is_outdated = preview.is_some() && outcome.failure == Some(RewriteFailure::Outdated);
            return SolAnswer::refuse(trouble + if is_outdated { &again } else { "" });
        }
        let undone = say!(
            lang,
            "The restore is undone: the files are as they were before it.",
            "已撤销恢复：文件与恢复前相同。"
        );
        let done = preview.map_or(undone, |preview| preview.done(lang));
        SolAnswer { shows_verdict: true, ..SolAnswer::say(format!("{done}\n{trouble}").trim_end()) }
    }

    /// Ask after a look at the files that were written.
    pub fn restore_record(&self, rewrite: &Rewritten) -> Option<SolRecord> {
        let written = Written {
            id: rewrite.id.clone(),
            snapshot: self.evidence.disk.now()?.clone(),
            files: rewrite.paths.iter().take(MOST_NAMED).map(|path| redact::path(path)).collect(),
            count: rewrite.paths.len() as u32,
        };
        let restore = if rewrite.is_undo {
            RestoreRecord::Undone { written }
        } else {
            let is_back = self.evidence.changes_since_pass().is_some_and(|files| files.is_empty());
            RestoreRecord::Restored { written, whole: is_back && self.evidence.uncovered_work().is_empty() }
        };
        Some(SolRecord::Restore { restore })
    }

    pub(super) fn apply_restore(&mut self, record: RestoreRecord) {
        let restores = &mut self.restores;
        let position = |id: &str| restores.undoable.iter().position(|restore| restore.id == id);
        // One that was interrupted just after its record is recorded again.
        match &record {
            RestoreRecord::Previewed { key } => {
                restores.previewed = Some(key.clone());
                return;
            }
            RestoreRecord::Restored { written: Written { id, snapshot, .. }, whole } => {
                if position(id).is_some() {
                    return;
                }
                let work = self.evidence.add_restore(snapshot, *whole);
                restores.push(Undoable { id: id.clone(), snapshot: snapshot.clone(), work });
                self.task.stop.take_if(|stop| matches!(stop, Stop::Refused(_)));
            }
            RestoreRecord::Undone { written } => {
                let Some(at) = position(&written.id) else { return };
                self.evidence.add_undo(&written.snapshot, &restores.undoable.remove(at).work);
            }
        }
        restores.previewed = None;
        restores.untold.push(record);
        self.task.changed_lately = false;
    }

    pub(super) fn restore_offer(&self, verdict: SolVerdict) -> Option<SolRestoreOffer> {
        let last = self.restores.undoable.last();
        if self.turn.is_some() {
            None
        } else if last.is_some_and(|restore| Some(&restore.snapshot) == self.evidence.disk.now()) {
            Some(SolRestoreOffer::Undo)
        } else {
            let differs = || self.evidence.changes_since_pass().is_some_and(|files| !files.is_empty());
            (verdict != SolVerdict::Pass && differs()).then_some(SolRestoreOffer::Restore)
        }
    }
}
