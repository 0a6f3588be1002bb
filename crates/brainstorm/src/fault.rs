//! What went amiss as the host carried a decision out.

use serde::Deserialize;
use tiller_text::{Lang, say};
use tiller_workspace::{InterruptedRewrite, TrialFailure};

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum HostFault {
    NoGate,
    NoGateway,
    NoPlanMode,
    NoSol,
    /// A stop took this message of the person's out of a queue.
    Unsent {
        text: String,
        attachments: u32,
    },
    /// A trial's copy could not be brought back or, if not `present`, removed.
    Copy {
        present: bool,
        why: TrialFailure,
    },
    /// DSH ended in the middle of an apply, or of its undo.
    Interrupted(InterruptedRewrite),
    Failed(String),
}

impl HostFault {
    pub fn explain(&self, lang: Lang) -> String {
        match self {
            Self::NoGate => say!(
                lang,
                "This DSH has no tools.guard, so nothing would keep an exploring branch or a trial from changing your files. Send the branch a message instead.",
                "此 DSH 缺少 tools.guard，无法阻止探索中的分支或试做修改你的文件。请改为给分支发消息。"
            ),
            Self::NoGateway => say!(
                lang,
                "This profile cannot open sessions, so directions stay asleep. Go on in the web profile.",
                "此配置档无法创建会话，各方向会保持休眠。请在 web 配置档中继续。"
            ),
            Self::NoPlanMode => say!(
                lang,
                "This brainstorm's agent preset has no Plan mode. Export the conclusion into a session that has.",
                "这次头脑风暴所用的 Agent 预设没有 Plan 模式。请导出结论，在有 Plan 模式的会话中使用。"
            ),
            Self::NoSol => say!(
                lang,
                "A trial is judged by Sol, which is off. Turn it on in Settings › Tiller, and try again.",
                "试做由 Sol 判定，而 Sol 已关闭。请在“设置 › Tiller”中开启后重试。"
            ),
            Self::Unsent { text, attachments: attachments @ 1.. } => say!(
                lang,
                "Stopped before this message of yours was sent. Attach its files again ({attachments}):\n{text}",
                "已停止，你的这条消息没有发出，其附件（{attachments} 个）需要重新添加：\n{text}"
            ),
            Self::Unsent { text, .. } => say!(
                lang,
                "Stopped before this message of yours was sent:\n{text}",
                "已停止，你的这条消息没有发出：\n{text}"
            ),
            Self::Copy { present, why } => {
                let why = why.text(lang);
                match present {
                    true => say!(
                        lang,
                        "A trial's copy could not be brought back. {why}",
                        "未能恢复试做的副本。{why}"
                    ),
                    false => say!(
                        lang,
                        "A trial's copy stays, because it could not be saved first. {why}",
                        "试做的副本未能先行保存，因此仍保留。{why}"
                    ),
                }
            }
            Self::Interrupted(InterruptedRewrite { finished, outcome, .. }) => {
                let fate = match finished {
                    _ if outcome.failure.is_some() => String::new(),
                    true => say!(lang, "It has been finished.", "现已完成。"),
                    false => say!(lang, "The files are as they were before it.", "文件与操作前相同。"),
                };
                let trouble = outcome.text(lang);
                say!(
                    lang,
                    "DSH ended while a trial was being applied or taken back. {fate}{trouble}",
                    "DSH 在应用或撤销试做的过程中退出了。{fate}{trouble}"
                )
            }
            Self::Failed(why) => say!(
                lang,
                "DSH could not finish that ({why}). Try again once the cause is gone.",
                "DSH 未能完成此操作（{why}）。排除原因后请重试。"
            ),
        }
    }
}
