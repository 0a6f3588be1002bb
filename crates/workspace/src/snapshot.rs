//! The outcome of looking at a folder.

use serde::{Deserialize, Serialize};
use tiller_text::{Lang, say};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Snapshot {
    /// The same files always give the same `id`, whichever process or store took it.
    Taken {
        id: String,
    },
    Failed {
        why: SnapshotFailure,
    },
}

/// Session records hold this, so a variant's name and fields never change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum SnapshotFailure {
    NoGit,
    NoFolder,
    /// The home folder, one that holds it, or the root of a disk.
    NotAProject,
    TooManyFiles {
        limit: u32,
    },
    TooLarge {
        megabytes: u32,
    },
    TooSlow {
        seconds: u32,
    },
    StoreFull,
    Other {
        message: String,
    },
}

impl SnapshotFailure {
    /// Keeps the start of a message of any length.
    pub fn other(message: &str) -> Self {
        let words: Vec<_> = message.split_whitespace().collect();
        Self::Other { message: words.join(" ").chars().take(200).collect() }
    }

    /// Whole sentences: the cause, and what the person can do.
    pub fn text(&self, lang: Lang) -> String {
        let narrow = say!(
            lang,
            "List data and build output in .gitignore, or open a smaller folder.",
            "请把数据和构建产物写入 .gitignore，或打开更小的文件夹。"
        );
        match self {
            Self::NoGit => say!(
                lang,
                "Tiller needs git to see which files changed. Install git, and put it on DSH's PATH.",
                "Tiller 需要 git 才能看到哪些文件有改动。请安装 git，并确保它在 DSH 的 PATH 中。"
            ),
            Self::NoFolder => say!(
                lang,
                "The session's folder is gone or cannot be read. Restore it, or start a session in another.",
                "会话的文件夹已不存在或无法读取。请恢复它，或在其他文件夹中新建会话。"
            ),
            Self::NotAProject => say!(
                lang,
                "Tiller does not scan a whole home folder or disk. Start a session in the project's own folder.",
                "Tiller 不会扫描整个主目录或磁盘。请在项目自己的文件夹中新建会话。"
            ),
            Self::TooManyFiles { limit } => say!(
                lang,
                "The folder has more than {limit} files that are not ignored. {narrow}",
                "文件夹中未被忽略的文件超过 {limit} 个。{narrow}"
            ),
            Self::TooLarge { megabytes } => say!(
                lang,
                "The folder has more than {megabytes} MB of new or changed files. {narrow}",
                "文件夹中新增或改动的文件超过 {megabytes} MB。{narrow}"
            ),
            Self::TooSlow { seconds } => say!(
                lang,
                "Reading the folder took more than {seconds} seconds. {narrow}",
                "读取文件夹超过了 {seconds} 秒。{narrow}"
            ),
            Self::StoreFull => say!(
                lang,
                "There is no room for a snapshot. Free some disk space, or delete tiller/snapshots in DSH's home.",
                "没有空间保存快照。请释放磁盘空间，或删除 DSH 主目录中的 tiller/snapshots。"
            ),
            Self::Other { message } => say!(
                lang,
                "The snapshot failed ({message}). Check that the folder can be read and DSH's home written.",
                "快照失败（{message}）。请确认文件夹可读，且 DSH 主目录可写。"
            ),
        }
    }
}
