//! The verbs of `/brainstorm`, and its usage text.

use tiller_text::{Lang, Phrase, say, typed};

use super::naming::SENTENCE_ENDS;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verb {
    Start,
    Suggest,
    Split,
    Handoff,
    Send,
    Enter,
    Explore,
    Stop,
    Refresh,
    Return,
    Correct,
    Rename,
    Compare,
    Merge,
    Plan,
    Try,
    Diff,
    Apply,
    Discard,
    Reopen,
    Restart,
    End,
    List,
    Status,
    Show,
    Export,
    Help,
}

/// Each verb, its word, its arguments and what it does.
#[rustfmt::skip]
const VERBS: [(Verb, &str, Phrase, Phrase); 27] = [
    (Verb::Start, "start", say!("[topic]", "[主题]"), say!("make this session the root", "以此会话为根节点开始")),
    (Verb::Suggest, "suggest", say!("[under <branch>:] [words]", "[under <分支>:] [原话]"), say!("ask for two to four directions", "请智能体给出二到四个方向")),
    (Verb::Split, "split", say!("[under <branch>:] <title> [-- words]", "[under <分支>:] <标题> [-- 原话]"), say!("add one direction", "添加一个方向")),
    (Verb::Handoff, "handoff", say!("[branch]", "[分支]"), say!("ask its parent again for its handoff", "再次请上级撰写交接内容")),
    (Verb::Send, "send", say!("<branch>: <text>", "<分支>: <内容>"), say!("send your message", "发送你的消息")),
    (Verb::Enter, "enter", say!("<branch>", "<分支>"), say!("put its session in the list", "让它的会话出现在列表中")),
    (Verb::Explore, "explore", say!("[all | <branch>, …]", "[all | <分支>, …]"), say!("count the sleeping directions, or wake them", "统计或唤醒休眠的方向")),
    (Verb::Stop, "stop", say!("[branch]", "[分支]"), say!("stop one branch and its plan, or all", "停止一个或全部分支及其计划")),
    (Verb::Refresh, "refresh", say!("[branch]", "[分支]"), say!("ask for its current state", "请它汇报当前状态")),
    (Verb::Return, "return", say!("[branch]", "[分支]"), say!("ask for its conclusion", "请它返回结论")),
    (Verb::Correct, "correct", say!("[branch] inherited|state|conclusion: <text>", "[分支] inherited|state|conclusion: <内容>"), say!("replace a handoff", "替换一份交接内容")),
    (Verb::Rename, "rename", say!("<branch>: <title>", "<分支>: <标题>"), say!("change a title", "修改标题")),
    (Verb::Compare, "compare", say!("<branch>, <branch>, …", "<分支>, <分支>, …"), say!("print their reports and tokens", "列出各自的汇报和 token 用量")),
    (Verb::Merge, "merge", say!("<branch>, <branch>, …[: constraint]", "<分支>, <分支>, …[: 约束]"), say!("have their parent write one brief; alone, repeat one that failed", "请上级写成一份简报；不带参数则重试失败的合并")),
    (Verb::Plan, "plan", say!("[branch]", "[分支]"), say!("open a Plan session from its conclusion", "根据结论打开计划会话")),
    (Verb::Try, "try", say!("all | <branch>, …[: words]", "all | <分支>, …[: 原话]"), say!("build each in a copy of the workspace", "各在一份工作区副本中实现")),
    (Verb::Diff, "diff", say!("[branch]", "[分支]"), say!("print its trial's diff", "显示其试做的差异")),
    (Verb::Apply, "apply", say!("[branch] [--by-model] | undo", "[分支] [--by-model] | undo"), say!("bring its trial into the workspace, or take that back", "把其试做应用到工作区，或撤销应用")),
    (Verb::Discard, "discard", say!("[branch]", "[分支]"), say!("set it aside", "舍弃它")),
    (Verb::Reopen, "reopen", say!("[branch]", "[分支]"), say!("undo a discard, a return or the end", "撤销舍弃、返回或结束")),
    (Verb::Restart, "restart", say!("<branch>", "<分支>"), say!("replace a missing or archived session", "替换丢失或已归档的会话")),
    (Verb::End, "end", say!("[--confirm]", "[--confirm]"), say!("end the brainstorm", "结束头脑风暴")),
    (Verb::List, "list", say!("", ""), say!("list this session's trees", "列出此会话的所有树")),
    (Verb::Status, "status", say!("[tree]", "[树]"), say!("list the branches", "列出所有分支")),
    (Verb::Show, "show", say!("[branch]", "[分支]"), say!("print its handoffs, and its trial's verdict", "显示它的交接内容及其试做的判定")),
    (Verb::Export, "export", say!("[all | <tree>]", "[all | <树>]"), say!("print the tree as Markdown", "以 Markdown 输出整棵树")),
    (Verb::Help, "help", say!("", ""), say!("print this list", "显示本说明")),
];

fn line((_, word, arguments, purpose): &(Verb, &str, Phrase, Phrase), lang: Lang) -> String {
    let form = format!("/brainstorm {word} {}", arguments.get(lang));
    format!("{} — {}", form.trim_end(), purpose.get(lang))
}

pub(super) fn usage(lang: Lang) -> String {
    let lines = VERBS.iter().map(|entry| line(entry, lang)).collect::<Vec<_>>().join("\n");
    say!(
        lang,
        "Usage (a branch is a title or an id such as #2):\n{lines}",
        "用法（分支可以写标题，或 #2 这样的编号）：\n{lines}"
    )
}

impl Verb {
    pub fn find(word: &str) -> Option<Self> {
        VERBS.iter().find(|entry| entry.1 == word.trim_end_matches(SENTENCE_ENDS)).map(|entry| entry.0)
    }

    /// `input` is all that was typed, which may be a topic.
    pub fn named(word: &str, input: &str, lang: Lang) -> Result<Self, String> {
        Self::find(word).ok_or_else(|| {
            let nearest = typed::nearest(word, VERBS.iter().map(|entry| entry.1)).unwrap_or("help");
            let (word, topic) = (text::clip(word, 40), text::clip(&text::one_line(text::head(input, 400)), 200));
            say!(
                lang,
                "Unknown verb “{word}”. To brainstorm about that, type: /brainstorm start {topic}\nDid you mean “{nearest}”? /brainstorm help lists the verbs.",
                "未知的子命令“{word}”。要就此开始头脑风暴，请输入：/brainstorm start {topic}\n是否想输入“{nearest}”？/brainstorm help 会列出所有子命令。"
            )
        })
    }

    pub fn misuse(self, lang: Lang) -> String {
        let line: String =
            VERBS.iter().filter(|entry| entry.0 == self).map(|entry| line(entry, lang)).collect();
        say!(lang, "Usage: {line}", "用法：{line}")
    }
}
