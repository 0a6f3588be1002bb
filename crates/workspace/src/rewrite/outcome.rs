//! How a rewrite ended.

use serde::{Deserialize, Serialize};
use tiller_text::{Lang, say};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Rewritten {
    /// Names the data of its undo. An undo has the id of what it took back.
    pub id: String,
    pub is_undo: bool,
    pub paths: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct RewriteOutcome {
    /// Absent if it was done.
    pub failure: Option<RewriteFailure>,
    /// Where to find each version that had no place to go, because somebody wrote to its file meanwhile.
    pub kept: Vec<String>,
}

/// After any but `Stuck`, the files are as they were.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum RewriteFailure {
    /// The files are not as they were previewed, or one changed on the way.
    Outdated,
    /// An undo would overwrite these. `saved` is the folder with its versions.
    Edited {
        paths: Vec<String>,
        saved: String,
    },
    NoUndo,
    NoRoom,
    /// Another process is rewriting the folder, or an earlier rewrite is stuck.
    Busy,
    Other {
        message: String,
    },
    /// It could not be taken back either.
    Stuck {
        message: String,
        saved: String,
    },
}

/// A rewrite whose process died, and what became of it at the next start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct InterruptedRewrite {
    /// Whoever asked for it.
    pub owner: String,
    pub rewrite: Rewritten,
    /// Otherwise it was taken back.
    pub finished: bool,
    pub outcome: RewriteOutcome,
}

const MOST_NAMED: usize = 10;

fn named(paths: &[String]) -> String {
    let mut names: Vec<_> =
        paths.iter().take(MOST_NAMED).map(|path| path.replace(char::is_control, " ")).collect();
    names.extend((paths.len() > MOST_NAMED).then(|| "…".into()));
    names.join(", ")
}

impl RewriteOutcome {
    /// Whole sentences: what went wrong, and what the person can do. Empty if nothing did.
    pub fn text(&self, lang: Lang) -> String {
        let kept = named(&self.kept);
        let kept = (!kept.is_empty()).then(|| {
            say!(
                lang,
                "Files that were written to meanwhile stay as they are. Their other versions: {kept}",
                "期间被写入的文件保持原样。它们的另一版本在：{kept}"
            )
        });
        self.failure.iter().map(|why| why.text(lang)).chain(kept).collect::<Vec<_>>().join("\n")
    }
}

impl RewriteFailure {
    fn text(&self, lang: Lang) -> String {
        let cause = match self {
            Self::Outdated => {
                say!(lang, "A file changed in the meantime. Try again.", "期间有文件被改动。请重试。")
            }
            Self::Edited { paths, saved } => {
                let paths = named(paths);
                say!(
                    lang,
                    "Undoing would overwrite later changes to {paths}. Take those back first, or copy what you need from {saved}",
                    "撤销会覆盖此后对 {paths} 的改动。请先还原这些改动，或从这里复制所需内容：{saved}"
                )
            }
            Self::NoUndo => say!(
                lang,
                "It has been undone already, or its data is no longer in tiller/undo in DSH's home.",
                "该操作已被撤销，或其数据已不在 DSH 主目录的 tiller/undo 中。"
            ),
            Self::NoRoom => say!(
                lang,
                "The disk is full. Free some space, and try again.",
                "磁盘已满。请释放空间后重试。"
            ),
            Self::Busy => say!(
                lang,
                "An earlier change to this folder has not ended, here or in another DSH. Try again when it has.",
                "此前对该文件夹的改动（在此 DSH 或另一个 DSH 中）尚未结束。请等它结束后重试。"
            ),
            Self::Other { message } => say!(
                lang,
                "Check that the folder and DSH's home can be written ({message}).",
                "请确认文件夹和 DSH 主目录可写（{message}）。"
            ),
            Self::Stuck { message, saved } => {
                return say!(
                    lang,
                    "Some files were changed and could not be put back ({message}). Tiller tries again when DSH next starts. The earlier versions are in {saved}",
                    "部分文件已被改动且无法还原（{message}）。Tiller 会在 DSH 下次启动时重试。原先的版本在：{saved}"
                );
            }
        };
        say!(lang, "Nothing was changed. {cause}", "未作任何改动。{cause}")
    }
}
