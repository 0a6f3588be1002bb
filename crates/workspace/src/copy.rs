//! Running a command in a copy of a snapshot: what is asked for, and how it went.

mod layout;
mod moved;

use serde::{Deserialize, Serialize};
use tiller_text::{Lang, say};

pub use layout::{CopyPart, UncoveredEntry, installed_from, is_copy_path};
pub use moved::{CopyMove, MovedCommand, keeping_python_guard};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CopyContents {
    pub snapshot: String,
    pub replaced: Vec<ReplacedFile>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ReplacedFile {
    pub path: String,
    pub with: Replacement,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Replacement {
    /// As that snapshot has it; removed if it has none.
    Snapshot(String),
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum CopyRun {
    #[serde(rename_all = "camelCase")]
    Ended {
        exit_code: i32,
        /// Both streams, in the order written. Paths in the copy are given as the workspace's.
        output: String,
        /// Secret or too large files that the copy lacks.
        lacks: Vec<String>,
        /// Confinement seems to have stopped it. Never set if it succeeded.
        stopped_by_confinement: bool,
    },
    Failed {
        why: CopyFailure,
    },
}

/// Session records hold this, so a variant's name and fields never change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum CopyFailure {
    TimedOut {
        seconds: u32,
    },
    Stopped,
    /// The machine cannot confine, and the person did not agree.
    NotAllowed,
    SnapshotGone,
    DiskFull,
    /// `through` is a path, or words of the command.
    LoadsOriginal {
        through: String,
    },
    /// A package was installed from `source` as a duplicate, which the copy's changes do not reach.
    InstalledDuplicate {
        source: String,
    },
    /// A file that is added to the workspace shows through a copy that covers it.
    FileAdded {
        path: String,
    },
    /// A copy at another path would lack the rest of the project at `root`.
    PartOfProject {
        root: String,
    },
    HoldsHome,
    NoShell,
    Other {
        message: String,
    },
}

impl CopyFailure {
    /// Keeps the start of a message of any length.
    pub fn of_error(message: &str) -> Self {
        if tells_of_full_disk(message) {
            return Self::DiskFull;
        }
        let words: Vec<_> = message.split_whitespace().collect();
        Self::Other { message: words.join(" ").chars().take(200).collect() }
    }

    /// Whole sentences: the cause, and what the person can do.
    pub fn text(&self, lang: Lang) -> String {
        match self {
            Self::TimedOut { seconds } => say!(
                lang,
                "The run in a copy was ended after {seconds} seconds. Allow it more time, or use a quicker check.",
                "副本中的运行在 {seconds} 秒后被终止。请放宽时限，或改用更快的检查。"
            ),
            Self::Stopped => say!(
                lang,
                "The run in a copy was stopped. Start it again to get a result.",
                "副本中的运行已停止。如需结果，请重新运行。"
            ),
            Self::NotAllowed => say!(
                lang,
                "Commands cannot be confined to a copy here, and running one unconfined was not allowed. Try again, and allow it when asked.",
                "这里无法把命令隔离在副本中，而不隔离运行未获允许。请重试，并在询问时允许。"
            ),
            Self::SnapshotGone => say!(
                lang,
                "The snapshot to copy has expired or was deleted. Compare the files yourself, or start a new task.",
                "要复制的快照已过期或被删除。请自行比较文件，或开始新的任务。"
            ),
            Self::DiskFull => say!(
                lang,
                "There is no room for a copy. Free some space on the disk that holds DSH's home, and try again.",
                "没有空间存放副本。请释放 DSH 主目录所在磁盘的空间后重试。"
            ),
            Self::LoadsOriginal { through } => say!(
                lang,
                "The copy could load the workspace's code in place of its own, through {through}. Use paths relative to the project, and an environment inside it.",
                "副本可能通过 {through} 加载工作区的代码，而不是它自己的代码。请使用相对于项目的路径，并使用项目内的环境。"
            ),
            Self::InstalledDuplicate { source } => say!(
                lang,
                "The package in {source} is installed as a duplicate, so tests would not load the copy's code. Install it as a link, as with pip install -e or workspace:*.",
                "{source} 中的包是以复制方式安装的，测试不会加载副本的代码。请改为链接安装，例如 pip install -e 或 workspace:*。"
            ),
            Self::FileAdded { path } => say!(
                lang,
                "{path} was added to the workspace during the run, and the copy could see it. Try again while no files are being added.",
                "运行期间工作区新增了 {path}，副本能够看到它。请在没有文件新增时重试。"
            ),
            Self::PartOfProject { root } => say!(
                lang,
                "The session's folder is part of the project in {root}, and a copy of it alone would not work here. Start a session in that folder.",
                "会话的文件夹是 {root} 中项目的一部分，在这里单独复制它无法运行。请在该文件夹中新建会话。"
            ),
            Self::HoldsHome => say!(
                lang,
                "DSH's home is inside the workspace, so a copy cannot be kept apart from it. Set DSH_HOME to a folder elsewhere.",
                "DSH 主目录位于工作区内，副本无法与工作区分开。请把 DSH_HOME 设为别处的文件夹。"
            ),
            Self::NoShell => say!(
                lang,
                "Tiller can run a command in a copy only with DSH's own bash tool, which this session lacks. Use an agent preset that has it.",
                "Tiller 只能用 DSH 自带的 bash 工具在副本中运行命令，而此会话没有该工具。请使用带有它的 Agent 预设。"
            ),
            Self::Other { message } => say!(
                lang,
                "The copy failed ({message}). Check that the folder can be read and DSH's home written.",
                "副本失败（{message}）。请确认文件夹可读，且 DSH 主目录可写。"
            ),
        }
    }
}

pub fn tells_of_full_disk(text: &str) -> bool {
    ["ENOSPC", "EDQUOT", "o space left", "uota exceeded"].iter().any(|sign| text.contains(sign))
}
