//! The report in words. Commands and paths hold no line break, so each fact stays on its line.

use tiller_config::{Lang, Phrase};
use tiller_shell::checks::CheckKind;

use super::{
    BrowserEvidence, CheckReport, CheckResult, EvidenceBlock, EvidenceNext, EvidenceReport, EvidenceVerdict,
};

impl EvidenceVerdict {
    /// The same in every language.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "PASS",
            Self::Fail => "FAIL",
            Self::Incomplete => "INCOMPLETE",
            Self::Blocked => "BLOCKED",
        }
    }
}

impl CheckResult {
    pub fn label(self) -> Phrase {
        match self {
            Self::Passed => Phrase("passed", "通过"),
            Self::Failed => Phrase("failed", "失败"),
            Self::Masked => Phrase("exit status hidden", "退出状态被掩盖"),
            Self::NoTests => Phrase("checked nothing", "未检查任何内容"),
            Self::Unproven => Phrase("reported no tests", "未报告任何测试"),
            Self::Watching => Phrase("watch mode, no result", "监视模式，没有结果"),
            Self::Running => Phrase("result not read yet", "尚未读取结果"),
            Self::Unfinished => Phrase("did not finish", "未运行完"),
            Self::Stopped => Phrase("stopped", "已停止"),
            Self::NotStarted => Phrase("found no runner or no tests", "未找到运行器或测试"),
            Self::NoSuchScript => Phrase("no such script", "没有该脚本"),
        }
    }
}

impl CheckReport {
    pub fn kind_label(&self) -> Phrase {
        match self.kind {
            CheckKind::Test => Phrase("test", "测试"),
            CheckKind::Browser => Phrase("browser test", "浏览器测试"),
            CheckKind::Build => Phrase("build", "构建"),
            CheckKind::Types => Phrase("type check", "类型检查"),
            CheckKind::Lint => Phrase("lint", "静态检查"),
        }
    }

    pub fn freshness_label(&self) -> Phrase {
        if self.fresh { Phrase("fresh", "最新") } else { Phrase("stale", "已过期") }
    }
}

impl BrowserEvidence {
    pub fn label(self) -> Option<Phrase> {
        match self {
            Self::NotNeeded => None,
            Self::Fresh => Some(Phrase("ran after the last change", "已在最后一次改动后运行")),
            Self::Stale => Some(Phrase("ran before the last change", "运行于最后一次改动之前")),
            Self::Missing => Some(Phrase("none ran", "未运行")),
        }
    }
}

impl EvidenceNext {
    /// In English it also suits the model.
    pub fn text(&self, lang: Lang) -> String {
        let (en, zh, command, script) = match self {
            Self::Nothing => ("Nothing is left to check.", "没有需要再检查的内容。", "", ""),
            Self::Unblock { block: EvidenceBlock::Refused { what } } => (
                "`%1` was refused. Allow it, or choose another way.",
                "`%1` 被拒绝。请允许该操作，或改用其他办法。",
                &what[..],
                "",
            ),
            Self::Unblock { block: EvidenceBlock::Quota } => (
                "The provider's quota is spent. Top it up or switch model, then continue.",
                "提供方额度已用完。请充值或更换模型后继续。",
                "",
                "",
            ),
            Self::Unblock { block: EvidenceBlock::Auth } => (
                "The provider rejected the credentials. Correct them, then continue.",
                "提供方拒绝了凭据。请更正后继续。",
                "",
                "",
            ),
            Self::Fix { command } => (
                "Fix what made `%1` fail, then run it again.",
                "请修复导致 `%1` 失败的问题，然后重新运行。",
                &command[..],
                "",
            ),
            Self::Settle { command } => (
                "Run `%1` again: it has not passed, and a narrower run does not stand in for it.",
                "请重新运行 `%1`：它尚未通过，范围更小的运行不能代替它。",
                &command[..],
                "",
            ),
            Self::Rerun { command } => (
                "Run `%1` again: it passed before the last change.",
                "请重新运行 `%1`：它是在最后一次改动之前通过的。",
                &command[..],
                "",
            ),
            Self::RerunAfter { command, script } => (
                "Run `%1` again: `%2` ran after it and may have changed files. If that is a check, the setting checkCommands can name it.",
                "请重新运行 `%1`：之后运行的 `%2` 可能改动了文件。如果那是一项检查，可将其加入 checkCommands 设置。",
                &command[..],
                &script[..],
            ),
            Self::Unmask { command } => (
                "Run `%1` so that its own exit status shows: no pipe, no `||`, nothing after a `;`, and no option that forces success.",
                "请运行 `%1` 并保留它自己的退出状态：不接管道、`||` 或 `;`，也不加强制成功的选项。",
                &command[..],
                "",
            ),
            Self::AwaitJob { job } => (
                "Wait for job %1 and read its result with job_output, or stop it with job_kill.",
                "请等待后台任务 %1 结束，并用 job_output 读取结果；或用 job_kill 停止它。",
                &job[..],
                "",
            ),
            Self::RunCheck => (
                "Run the project's tests or its build: none has passed since the last change.",
                "请运行项目的测试或构建：最后一次改动之后还没有任何一项通过。",
                "",
                "",
            ),
            Self::RunOrName { script } => (
                "Run the project's tests or its build. If `%1` is one, the setting checkCommands can name it.",
                "请运行项目的测试或构建。如果 `%1` 就是其中之一，可将其加入 checkCommands 设置。",
                &script[..],
                "",
            ),
            Self::CheckInBrowser => {
                ("Check the changed page in the browser.", "请在浏览器中检查改动后的页面。", "", "")
            }
            Self::ReadProse => (
                "Only prose changed, and no check ran. Read it over.",
                "只改动了文档，未运行检查。请通读一遍。",
                "",
                "",
            ),
            Self::InspectChanges => (
                "This task was to change nothing. Look at what is listed, and undo what is unwanted.",
                "此任务不应有任何改动。请查看所列内容，并撤销不需要的改动。",
                "",
                "",
            ),
        };
        // Split first, so that a command containing a placeholder stays as it is.
        let pieces: Vec<String> =
            lang.pick(en, zh).split("%2").map(|piece| piece.replace("%1", command)).collect();
        pieces.join(script)
    }
}

impl EvidenceReport {
    /// The answer to `/sol verify`. Its first word is the verdict.
    pub fn text(&self, lang: Lang) -> String {
        let none = lang.pick("none", "无");
        let mut lines = vec![self.verdict.name().to_owned()];
        let mut section = |title: Phrase, items: Vec<String>, always: bool| {
            if !items.is_empty() {
                lines.push(format!("{}:", title.get(lang)));
                lines.extend(items.iter().map(|item| format!("- {item}")));
            } else if always {
                lines.push(format!("{}: {none}", title.get(lang)));
            }
        };
        let more = self.more_files.then(|| lang.pick("and more", "以及更多").to_owned());
        let no_commands = self.changing_commands.is_empty() && self.unknown_commands.is_empty();
        section(
            Phrase("Changed files", "改动的文件"),
            self.changed_files.iter().cloned().chain(more).collect(),
            no_commands,
        );
        section(Phrase("Changed by commands", "造成改动的命令"), self.changing_commands.clone(), false);
        section(
            Phrase("May have changed files", "可能改动了文件的命令"),
            self.unknown_commands.clone(),
            false,
        );
        let check = |check: &CheckReport| {
            let [kind, result, freshness] =
                [check.kind_label(), check.result.label(), check.freshness_label()]
                    .map(|phrase| phrase.get(lang));
            format!("{} ({kind}): {result}{}{freshness}", check.place(), lang.pick(", ", "，"))
        };
        section(Phrase("Checks", "检查"), self.checks.iter().map(check).collect(), true);
        if let Some(fact) = self.browser.label() {
            lines.push(format!("{}: {}", lang.pick("Browser check", "浏览器检查"), fact.get(lang)));
        }
        lines.push(format!("{}: {}", lang.pick("Next", "下一步"), self.next.text(lang)));
        lines.join("\n")
    }
}
