//! What the person and the model hear about a restore.

use tiller_text::{Lang, say};
use tiller_workspace::{ChangeKind, InterruptedRewrite, LeftAlone, LineCounts, Rewritten, SnapshotFailure};

use super::{RestoreRecord, SolFolderUser, SolRestoreFile, SolRestorePreview, Written};
use crate::evidence::{ChangeAuthor, ChangedFile, redact};
use crate::notice::{RESTORED_TAG, SolNotice};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    UnknownWords,
    NothingToUndo,
    InUse(SolFolderUser),
    NoPass,
    NoSnapshot(SnapshotFailure),
    TooManyFiles,
    Gone,
}

impl Obstacle {
    pub fn text(&self, lang: Lang) -> String {
        let phrase = match self {
            Self::InUse(user) => return user.text(lang),
            Self::NoSnapshot(why) => return why.text(lang),
            Self::UnknownWords => say!(
                "Nothing was done. Use /sol restore, /sol restore --confirm or /sol restore undo.",
                "未执行任何操作。请使用 /sol restore、/sol restore --confirm 或 /sol restore undo。",
            ),
            Self::NothingToUndo => say!("This session has no restore to undo.", "此会话没有可撤销的恢复。"),
            Self::NoPass => say!(
                "There is no PASS to go back to. There is one once a change has passed its tests in this session.",
                "没有可回到的 PASS。此会话中有改动通过测试之后才会有。",
            ),
            Self::TooManyFiles => say!(
                "Too many files have changed since the last PASS to list them all. List data and build output in .gitignore.",
                "自上次 PASS 以来改动的文件太多，无法全部列出。请把数据和构建产物写入 .gitignore。",
            ),
            Self::Gone => say!(
                "The snapshot of the last PASS has expired or cannot be read, so Sol cannot go back to it. Use your version control.",
                "上次 PASS 的快照已过期或无法读取，Sol 无法回到那里。请使用版本控制。",
            ),
        };
        phrase.get(lang).into()
    }
}

impl SolFolderUser {
    pub fn text(&self, lang: Lang) -> String {
        let who = match self {
            Self::ThisSession => say!(lang, "This session", "此会话"),
            Self::OtherSession => say!(lang, "Another session", "另一个会话"),
            Self::Subagent => say!(lang, "A subagent", "一个子代理"),
            Self::Job { command } => {
                // It may be another session's, and this goes into the log.
                let words: Vec<String> = command.split_whitespace().map(Into::into).collect();
                let command = redact::command(&words, false);
                say!(lang, "A background job ({command})", "一个后台任务（{command}）")
            }
        };
        say!(
            lang,
            "{who} is running in this folder, so nothing was changed. Stop it or let it finish, and try again.",
            "{who}正在此文件夹中运行，因此未作任何改动。请停止它或等它结束后重试。"
        )
    }
}

fn counted(count: usize, lang: Lang) -> String {
    match count {
        1 => say!(lang, "1 file", "1 个文件"),
        _ => say!(lang, "{count} files", "{count} 个文件"),
    }
}

impl SolRestoreFile {
    /// `file` is the change since the PASS, which a restore reverses.
    pub(crate) fn reversing(file: &ChangedFile, lang: Lang) -> Self {
        let fate = match file.kind {
            Some(ChangeKind::Added) => say!("to be deleted", "将被删除").get(lang),
            Some(ChangeKind::Removed) => say!("to be brought back", "将被找回").get(lang),
            _ => "",
        };
        let own_edit = match file.author {
            ChangeAuthor::Model => "",
            ChangeAuthor::Person => say!("your edit", "你的改动").get(lang),
            ChangeAuthor::Both => say!("partly your edit", "部分是你的改动").get(lang),
        };
        let lines = file.lines.map(|lines| LineCounts { added: lines.removed, removed: lines.added });
        Self { path: file.path.clone(), fate: fate.into(), own_edit: own_edit.into(), lines }
    }

    pub(crate) fn left(path: &str, why: LeftAlone, lang: Lang) -> Self {
        Self { path: path.into(), fate: why.text(lang).into(), own_edit: String::new(), lines: None }
    }

    fn line(&self, lang: Lang) -> String {
        let counts = self.lines.map(|it| format!("+{} -{}", it.added, it.removed)).unwrap_or_default();
        let facts: Vec<&str> =
            [&counts[..], &self.fate, &self.own_edit].into_iter().filter(|it| !it.is_empty()).collect();
        match facts.is_empty() {
            true => format!("- {}", redact::path(&self.path)),
            false => format!("- {} ({})", redact::path(&self.path), facts.join(say!(", ", "，").get(lang))),
        }
    }
}

impl SolRestorePreview {
    pub(crate) fn new(key: &str, files: Vec<SolRestoreFile>, left: Vec<SolRestoreFile>, lang: Lang) -> Self {
        let count = counted(files.len(), lang);
        let heading = match (files.is_empty(), left.is_empty()) {
            (false, _) => say!(
                lang,
                "Going back to the last PASS would change {count}:",
                "回到上次 PASS 将改动 {count}："
            ),
            (true, true) => say!(
                lang,
                "There is nothing to restore: the files are as at the last PASS.",
                "无需恢复：文件与上次 PASS 时相同。"
            ),
            (true, false) => {
                say!(lang, "There is nothing that Sol can restore.", "没有 Sol 能够恢复的文件。")
            }
        };
        Self { heading, key: (!files.is_empty()).then(|| key.into()), files, left }
    }

    pub(crate) fn text(&self, lang: Lang) -> String {
        let way_on = say!(
            lang,
            "Run /sol restore --confirm to go back. /sol restore undo takes that back.",
            "运行 /sol restore --confirm 即可恢复。之后可用 /sol restore undo 撤销。"
        );
        let mut lines = vec![self.heading.clone()];
        lines.extend(self.files.iter().map(|file| file.line(lang)));
        lines.extend(self.left_lines(lang));
        lines.extend(self.key.as_ref().map(|_| way_on));
        lines.join("\n")
    }

    fn left_lines(&self, lang: Lang) -> impl Iterator<Item = String> {
        let heading = self.left.first().map(|_| say!(lang, "Left alone:", "保持不动："));
        heading.into_iter().chain(self.left.iter().map(move |file| file.line(lang)))
    }

    pub(crate) fn done(&self, lang: Lang) -> String {
        let count = counted(self.files.len(), lang);
        let opening = say!(
            lang,
            "Restored {count} to the last PASS. /sol restore undo takes that back.",
            "已将 {count}恢复到上次 PASS。可用 /sol restore undo 撤销。"
        );
        [opening].into_iter().chain(self.left_lines(lang)).collect::<Vec<_>>().join("\n")
    }
}

impl RestoreRecord {
    pub(crate) fn notice(&self, lang: Lang) -> Option<SolNotice> {
        let (written, summary, what) = match self {
            Self::Previewed { .. } => return None,
            Self::Restored { written, .. } => (
                written,
                say!("Told the model of the restore", "已告知模型文件已恢复"),
                "The user restored the files to the last PASS. Later changes to these are gone; do not make them \
                 again unless asked",
            ),
            Self::Undone { written } => (
                written,
                say!("Told the model that the restore was undone", "已告知模型恢复已撤销"),
                "The user restored the files to the last PASS, and has undone that. These are again as they were \
                 before the restore",
            ),
        };
        let Written { files, count, .. } = written;
        let mut names: Vec<String> = files.iter().map(|path| format!("{path:?}")).collect();
        let unnamed = (*count as usize).saturating_sub(files.len());
        names.extend((unnamed > 0).then(|| format!("and {unnamed} more")));
        let text = format!("{what}: {}. Read a file again before you edit it.", names.join(", "));
        Some(SolNotice::new(RESTORED_TAG, summary.get(lang).into(), &text))
    }
}

/// For the transcript.
pub fn interruption_text(news: &InterruptedRewrite, lang: Lang) -> String {
    let InterruptedRewrite { rewrite: Rewritten { is_undo, .. }, finished, outcome, .. } = news;
    let command = if *is_undo { "/sol restore undo" } else { "/sol restore" };
    let opening = say!(lang, "{command} was interrupted.", "{command} 被中断。");
    let ending = match finished {
        _ if outcome.failure.is_some() => "",
        true => say!(" It has now been finished.", "现已完成。").get(lang),
        false => say!(
            " It has been taken back, so the files are as they were before it. You can run it again.",
            "现已回退，文件与此前相同。可以重新运行。"
        )
        .get(lang),
    };
    format!("{opening}{ending}\n{}", outcome.text(lang)).trim_end().into()
}
