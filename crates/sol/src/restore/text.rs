//! What the person and the model hear about a restore.

use tiller_text::{Lang, Phrase};
use tiller_workspace::{ChangeKind, InterruptedRewrite, LeftAlone, LineCounts, Rewritten, SnapshotFailure};

use super::{RestoreRecord, SolFolderUser, SolRestoreFile, SolRestorePreview, Written};
use crate::SolNotice;
use crate::evidence::{ChangeAuthor, ChangedFile, redact};

pub(crate) const TAG: &str = "restored";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    UnknownWords,
    NothingToUndo,
    InUse(SolFolderUser),
    NoPass,
    Blind(SnapshotFailure),
    TooManyFiles,
    Gone,
}

impl Obstacle {
    pub fn text(&self, lang: Lang) -> String {
        let phrase = match self {
            Self::InUse(user) => return user.text(lang),
            Self::Blind(why) => return why.text(lang),
            Self::UnknownWords => Phrase(
                "Nothing was done. Use /sol restore, /sol restore --confirm or /sol restore undo.",
                "未执行任何操作。请使用 /sol restore、/sol restore --confirm 或 /sol restore undo。",
            ),
            Self::NothingToUndo => Phrase("This session has no restore to undo.", "此会话没有可撤销的恢复。"),
            Self::NoPass => Phrase(
                "There is no PASS to go back to. There is one once a change has passed its tests in this session.",
                "没有可回到的 PASS。此会话中有改动通过测试之后才会有。",
            ),
            Self::TooManyFiles => Phrase(
                "Too many files have changed since the last PASS to list them all. List data and build output in .gitignore.",
                "自上次 PASS 以来改动的文件太多，无法全部列出。请把数据和构建产物写入 .gitignore。",
            ),
            Self::Gone => Phrase(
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
            Self::ThisSession => lang.pick("This session", "此会话").into(),
            Self::OtherSession => lang.pick("Another session", "另一个会话").into(),
            Self::Subagent => lang.pick("A subagent", "一个子代理").into(),
            Self::Job { command } => {
                // It may be another session's, and this goes into the log.
                let words: Vec<String> = command.split_whitespace().map(Into::into).collect();
                let command = redact::command(&words, false);
                lang.pick(format!("A background job ({command})"), format!("一个后台任务（{command}）"))
            }
        };
        lang.pick(
            format!("{who} is running in this folder, so nothing was changed. Stop it or let it finish, and try again."),
            format!("{who}正在此文件夹中运行，因此未作任何改动。请停止它或等它结束后重试。"),
        )
    }
}

fn counted(count: usize, lang: Lang) -> String {
    lang.pick(format!("{count} file{}", if count == 1 { "" } else { "s" }), format!("{count} 个文件"))
}

impl SolRestoreFile {
    /// `file` is the change since the PASS, which a restore reverses.
    pub(crate) fn reversing(file: &ChangedFile, lang: Lang) -> Self {
        let fate = match file.kind {
            Some(ChangeKind::Added) => lang.pick("to be deleted", "将被删除"),
            Some(ChangeKind::Removed) => lang.pick("to be brought back", "将被找回"),
            _ => "",
        };
        let own_edit = match file.author {
            ChangeAuthor::Model => "",
            ChangeAuthor::Person => lang.pick("your edit", "你的改动"),
            ChangeAuthor::Both => lang.pick("partly your edit", "部分是你的改动"),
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
            false => format!("- {} ({})", redact::path(&self.path), facts.join(lang.pick(", ", "，"))),
        }
    }
}

impl SolRestorePreview {
    pub(crate) fn new(key: &str, files: Vec<SolRestoreFile>, left: Vec<SolRestoreFile>, lang: Lang) -> Self {
        let count = counted(files.len(), lang);
        let heading = match (files.is_empty(), left.is_empty()) {
            (false, _) => lang.pick(
                format!("Going back to the last PASS would change {count}:"),
                format!("回到上次 PASS 将改动 {count}："),
            ),
            (true, true) => lang
                .pick(
                    "There is nothing to restore: the files are as at the last PASS.",
                    "无需恢复：文件与上次 PASS 时相同。",
                )
                .into(),
            (true, false) => {
                lang.pick("There is nothing that Sol can restore.", "没有 Sol 能够恢复的文件。").into()
            }
        };
        Self { heading, key: (!files.is_empty()).then(|| key.into()), files, left }
    }

    pub(crate) fn text(&self, lang: Lang) -> String {
        let way_on = lang.pick(
            "Run /sol restore --confirm to go back. /sol restore undo takes that back.",
            "运行 /sol restore --confirm 即可恢复。之后可用 /sol restore undo 撤销。",
        );
        let mut lines = vec![self.heading.clone()];
        lines.extend(self.files.iter().map(|file| file.line(lang)));
        lines.extend(self.left_lines(lang));
        lines.extend(self.key.as_ref().map(|_| way_on.into()));
        lines.join("\n")
    }

    fn left_lines(&self, lang: Lang) -> impl Iterator<Item = String> {
        let heading = self.left.first().map(|_| lang.pick("Left alone:", "保持不动：").into());
        heading.into_iter().chain(self.left.iter().map(move |file| file.line(lang)))
    }

    pub(crate) fn done(&self, lang: Lang) -> String {
        let count = counted(self.files.len(), lang);
        let opening = lang.pick(
            format!("Restored {count} to the last PASS. /sol restore undo takes that back."),
            format!("已将 {count}恢复到上次 PASS。可用 /sol restore undo 撤销。"),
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
                Phrase("Told the model of the restore", "已告知模型文件已恢复"),
                "The user restored the files to the last PASS. Later changes to these are gone; do not make them \
                 again unless asked",
            ),
            Self::Undone { written } => (
                written,
                Phrase("Told the model that the restore was undone", "已告知模型恢复已撤销"),
                "The user restored the files to the last PASS, and has undone that. These are again as they were \
                 before the restore",
            ),
        };
        let Written { files, count, .. } = written;
        let mut names: Vec<String> = files.iter().map(|path| format!("{path:?}")).collect();
        let unnamed = (*count as usize).saturating_sub(files.len());
        names.extend((unnamed > 0).then(|| format!("and {unnamed} more")));
        let text = format!("{what}: {}. Read a file again before you edit it.", names.join(", "));
        Some(SolNotice::new(TAG, summary.get(lang).into(), &text))
    }
}

/// For the transcript.
pub fn interruption_text(news: &InterruptedRewrite, lang: Lang) -> String {
    let InterruptedRewrite { rewrite: Rewritten { is_undo, .. }, finished, outcome, .. } = news;
    let command = if *is_undo { "/sol restore undo" } else { "/sol restore" };
    let opening = lang.pick(format!("{command} was interrupted."), format!("{command} 被中断。"));
    let ending = match finished {
        _ if outcome.failure.is_some() => "",
        true => lang.pick(" It has now been finished.", "现已完成。"),
        false => lang.pick(
            " It has been taken back, so the files are as they were before it. You can run it again.",
            "现已回退，文件与此前相同。可以重新运行。",
        ),
    };
    format!("{opening}{ending}\n{}", outcome.text(lang)).trim_end().into()
}
