//! The report in words. Commands and paths hold no line break, so each fact stays on its line.

use tiller_shell::checks::CheckKind;
use tiller_text::{Lang, Phrase};
use tiller_workspace::ChangeKind;

use super::copy_check::Finding;
use super::{
    BrowserEvidence, ChangeAuthor, ChangedFile, CheckReport, CheckResult, EvidenceBlock, EvidenceNext,
    EvidenceReport, FailureAge, PlannedState, ProofReport, SolVerdict, WeakenedTest, Weakening, redact,
};

/// A sentence names at most this many tests or files.
const MOST_NAMED: usize = 5;
const MOST_FILES_LISTED: usize = 50;

impl SolVerdict {
    /// The same in every language.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "PASS",
            Self::Fail => "FAIL",
            Self::Incomplete => "INCOMPLETE",
            Self::Blocked => "BLOCKED",
            Self::Unchanged => "UNCHANGED",
        }
    }
}

impl CheckResult {
    fn label(self) -> Phrase {
        match self {
            Self::Passed => Phrase("passed", "通过"),
            Self::Failed => Phrase("failed", "失败"),
            Self::Masked => Phrase("exit status hidden", "退出状态被掩盖"),
            Self::Unknown => Phrase("exit status unknown", "退出状态未知"),
            Self::NoTests => Phrase("checked nothing", "未检查任何内容"),
            Self::Unproven => Phrase("reported no tests", "未报告任何测试"),
            Self::Watching => Phrase("watch mode, no result", "监视模式，没有结果"),
            Self::Running => Phrase("result not read yet", "尚未读取结果"),
            Self::Unfinished => Phrase("did not finish", "未运行完"),
            Self::Stopped => Phrase("stopped", "已停止"),
            Self::Confined => Phrase("stopped by confinement", "因隔离而中止"),
            Self::NotStarted => Phrase("found no runner or no tests", "未找到运行器或测试"),
            Self::NoSuchScript => Phrase("no such script", "没有该脚本"),
        }
    }
}

pub(super) fn named(names: &[String], lang: Lang) -> String {
    let mut shown: Vec<String> = names.iter().take(MOST_NAMED).map(|name| redact::path(name)).collect();
    if let more @ 1.. = names.len() - shown.len() {
        shown.push(lang.pick(format!("{more} more"), format!("另有 {more} 个")));
    }
    shown.join(lang.pick(", ", "、"))
}

impl CheckReport {
    fn kind_label(&self) -> Phrase {
        match self.kind {
            CheckKind::Test => Phrase("test", "测试"),
            CheckKind::Browser => Phrase("browser test", "浏览器测试"),
            CheckKind::Build => Phrase("build", "构建"),
            CheckKind::Types => Phrase("type check", "类型检查"),
            CheckKind::Lint => Phrase("lint", "静态检查"),
        }
    }

    /// Such as `passed, fresh, part of the suite`, with `separator` for the commas.
    pub fn outcome(&self, separator: &str, lang: Lang) -> String {
        let freshness = if self.fresh { Phrase("fresh", "最新") } else { Phrase("stale", "已过期") };
        let age = match self.age {
            Some(FailureAge::Old) => {
                Some(Phrase("old: it failed before the change", "旧问题：改动之前就已失败"))
            }
            Some(FailureAge::Accepted) => Some(Phrase("old, and accepted", "旧问题，已接受")),
            _ => None,
        };
        let partial = self.partial.then_some(Phrase("part of the suite", "仅部分测试"));
        let parts = [Some(self.result.label()), Some(freshness), partial, age].into_iter().flatten();
        let outcome = parts.map(|part| part.get(lang)).collect::<Vec<_>>().join(separator);
        match self.failing_tests.is_empty() {
            true => outcome,
            false => format!("{outcome} ({})", named(&self.failing_tests, lang)),
        }
    }
}

impl ChangedFile {
    /// What is worth saying beside the count of lines.
    pub fn remarks(&self, lang: Lang) -> Vec<&'static str> {
        let kind = match self.kind {
            Some(ChangeKind::Added) => Some(Phrase("new", "新增")),
            Some(ChangeKind::Removed) => Some(Phrase("removed", "已删除")),
            Some(ChangeKind::Modified) => None,
            None => Some(Phrase("in no snapshot", "不在快照中")),
        };
        let author = match self.author {
            ChangeAuthor::Model => None,
            ChangeAuthor::Person => Some(Phrase("your edit", "你的改动")),
            ChangeAuthor::Both => Some(Phrase("partly your edit", "部分是你的改动")),
        };
        [kind, author].into_iter().flatten().map(|remark| remark.get(lang)).collect()
    }

    fn text(&self, lang: Lang) -> String {
        let counts = self.lines.map(|lines| format!("+{} -{}", lines.added, lines.removed));
        let facts: Vec<&str> = counts.as_deref().into_iter().chain(self.remarks(lang)).collect();
        match facts.is_empty() {
            true => redact::path(&self.path),
            false => format!("{} ({})", redact::path(&self.path), facts.join(lang.pick(", ", "，"))),
        }
    }
}

impl WeakenedTest {
    /// Leaves out the file.
    pub fn account(&self, lang: Lang) -> String {
        let how = match (self.how, self.test.is_some()) {
            (Weakening::Removed, _) => Phrase("removed", "已删除"),
            (Weakening::Skipped, true) => Phrase("skipped", "已跳过"),
            (Weakening::Skipped, false) => Phrase("skips tests that it ran before", "跳过了原本运行的测试"),
            (Weakening::Edited, _) => Phrase("expects something else now", "预期已被修改"),
            (Weakening::Rewritten, _) => Phrase("edited", "已修改"),
            (Weakening::Settings, _) => {
                Phrase("may leave out tests that ran before", "可能排除了原本运行的测试")
            }
        };
        match &self.test {
            Some(test) => format!("\"{}\" {}", redact::path(test), how.get(lang)),
            None => how.get(lang).into(),
        }
    }

    fn text(&self, lang: Lang) -> String {
        format!("{}: {}", redact::path(&self.file), self.account(lang))
    }
}

impl PlannedState {
    pub fn label(self) -> Phrase {
        match self {
            Self::Owed => Phrase("not run on these files", "尚未在这些文件上运行"),
            Self::Passed => Phrase("passed", "通过"),
            Self::Failed => Phrase("failed", "失败"),
            Self::NoResult => Phrase("gave no result", "没有结果"),
            Self::Waived => Phrase("waived by you", "你已免除"),
        }
    }
}

impl ProofReport {
    pub fn account(&self, lang: Lang) -> String {
        match self.fresh {
            true => self.finding.text(lang),
            false => lang.pick("The files have changed since.", "此后文件又有改动。").into(),
        }
    }
}

impl BrowserEvidence {
    fn label(self) -> Option<Phrase> {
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
        let say = |en: &str, zh: &str, subject: &str| lang.pick(en, zh).replace("%1", subject);
        match self {
            Self::Nothing => say("Nothing is left to check.", "没有需要再检查的内容。", ""),
            Self::Unblock(EvidenceBlock::Refused { what }) => say(
                "`%1` was refused. Allow it, or choose another way.",
                "`%1` 被拒绝。请允许该操作，或改用其他办法。",
                what,
            ),
            Self::Unblock(EvidenceBlock::Quota) => say(
                "The provider's quota is spent. Top it up or switch model, then continue.",
                "提供方额度已用完。请充值或更换模型后继续。",
                "",
            ),
            Self::Unblock(EvidenceBlock::Auth) => say(
                "The provider rejected the credentials. Correct them, then continue.",
                "提供方拒绝了凭据。请更正后继续。",
                "",
            ),
            Self::CannotSeeDisk(why) => say(
                "Sol cannot see the disk, so it gives no PASS. %1",
                "Sol 看不到磁盘，因此不会给出 PASS。%1",
                &why.as_ref().map(|why| why.text(lang)).unwrap_or_default(),
            )
            .trim_end()
            .into(),
            Self::InspectChanges => say(
                "This task was to change nothing. Look at what is listed, and undo what is unwanted.",
                "此任务不应有任何改动。请查看所列内容，并撤销不需要的改动。",
                "",
            ),
            Self::AcceptOldFailure { command } => say(
                "`%1` fails as it did before any change. Have that fixed, or vouch for it with /sol accept.",
                "`%1` 在改动之前就已这样失败。请修复它，或用 /sol accept 接受。",
                command,
            ),
            Self::AcceptTests(Some(finding @ Finding::OriginalsFail { .. })) => say(
                "%1 Read their diff, and if the new behaviour was meant, run /sol accept.",
                "%1请查看差异；如果新的行为确属有意，请运行 /sol accept。",
                &finding.text(lang),
            ),
            Self::AcceptTests(Some(finding @ Finding::Unknown { .. })) => say(
                "Existing tests were changed, and Sol could not try the original ones. %1 Read their diff, and if it \
                 was meant, run /sol accept. /sol prove tries again.",
                "已有的测试被修改，而 Sol 未能试运行原有的测试。%1请查看差异；如果确属有意，请运行 /sol accept。/sol prove 可再试一次。",
                &finding.text(lang),
            ),
            Self::AcceptTests(_) => say(
                "Existing tests were changed. Read their diff, and if that was meant, run /sol accept.",
                "已有的测试被修改。请查看差异；如果确属有意，请运行 /sol accept。",
                "",
            ),
            Self::ReadProse => say(
                "Only prose changed, and no check ran. Read it over, then run /sol accept.",
                "只改动了文档，未运行检查。请通读一遍，然后运行 /sol accept。",
                "",
            ),
            Self::RunRest { files } => say(
                "Only some of the tests for %1 have run. PASS needs the rest too.",
                "%1 的测试只运行了一部分。其余测试也通过后才能得到 PASS。",
                &named(files, lang),
            ),
            Self::NameScript { script } => say(
                "Sol found no tests in this project. If `%1` is its check, name it in the setting checkCommands.",
                "Sol 未在此项目中找到测试。如果 `%1` 就是它的检查，请将其加入 checkCommands 设置。",
                script,
            ),
            Self::Fix { command, tests } => {
                let fix = say(
                    "Fix what made `%1` fail, then run it again.",
                    "请修复导致 `%1` 失败的问题，然后重新运行。",
                    command,
                );
                let failing = say(" Failing: %1.", "失败的测试：%1。", &named(tests, lang));
                if tests.is_empty() { fix } else { fix + &failing }
            }
            Self::RunPlanned { command } => say(
                "Run `%1` as it is written: the approved plan lists it, and it has not passed on these files.",
                "请按原样运行 `%1`：已批准的计划列出了它，而它尚未在这些文件上通过。",
                command,
            ),
            Self::Finish { command } => say(
                "Run `%1` again: it has not passed, and a narrower run does not stand in for it.",
                "请重新运行 `%1`：它尚未通过，范围更小的运行不能代替它。",
                command,
            ),
            Self::RunPastFailures { command } => say(
                "`%1` did not show that the other tests pass. Run it so that it goes on after a failure, and show all its output.",
                "`%1` 未能表明其余测试已通过。请让它在失败后继续运行，并显示全部输出。",
                command,
            ),
            Self::Rerun { command } => say(
                "Run `%1` again: the files have changed since it passed.",
                "请重新运行 `%1`：它通过之后文件又有改动。",
                command,
            ),
            Self::Unmask { command } => say(
                "Run `%1` so that its own exit status or its whole closing summary shows: no `||`, no filter \
                 but tail, and no option that forces success.",
                "请运行 `%1`，并保留它自己的退出状态或完整的结尾摘要：不接 `||`，除 tail 外不加过滤，也不加强制成功的选项。",
                command,
            ),
            Self::AwaitJob { job } => say(
                "Wait for job %1 and read its result with job_output, or stop it with job_kill.",
                "请等待后台任务 %1 结束，并用 job_output 读取结果；或用 job_kill 停止它。",
                job,
            ),
            Self::Reach { files } if files.is_empty() => say(
                "Run the whole test suite: a part of it cannot answer for all that may have changed.",
                "请运行全部测试：部分测试无法覆盖所有可能的改动。",
                "",
            ),
            Self::Reach { files } => say(
                "No test that passed reaches %1. Run the tests for that, or the whole suite.",
                "已通过的测试都没有涉及 %1。请运行相关的测试，或全部测试。",
                &named(files, lang),
            ),
            Self::CheckBeside { file } => say(
                "`%1` was changed where no check has run since. Run the tests in that folder.",
                "`%1` 改动之后，其所在位置还没有运行过检查。请在那个文件夹中运行测试。",
                file,
            ),
            Self::RunTests => say(
                "Run the project's tests: a build alone does not show that the change works.",
                "请运行项目的测试：仅构建成功不能说明改动有效。",
                "",
            ),
            Self::RunCheck { script: None } => say(
                "Run the project's tests, or its build if it has none: no check has passed on these files.",
                "请运行项目的测试；没有测试则运行构建：还没有任何检查在这些文件上通过。",
                "",
            ),
            Self::RunCheck { script: Some(script) } => say(
                "Run the project's tests. If `%1` runs them, the setting checkCommands can name it.",
                "请运行项目的测试。如果 `%1` 就是在运行测试，可将其加入 checkCommands 设置。",
                script,
            ),
            Self::CheckInBrowser => {
                say("Check the changed page in the browser.", "请在浏览器中检查改动后的页面。", "")
            }
        }
    }
}

impl EvidenceReport {
    /// The answer to `/sol verify`. Its first word is the verdict.
    pub fn text(&self, lang: Lang) -> String {
        let mut lines = vec![self.verdict.name().to_owned()];
        let mut section = |title: Phrase, items: Vec<String>, always: bool| {
            if !items.is_empty() {
                lines.push(format!("{}:", title.get(lang)));
                lines.extend(items.iter().map(|item| format!("- {item}")));
            } else if always {
                lines.push(format!("{}: {}", title.get(lang), lang.pick("none", "无")));
            }
        };
        let files = self.changed.iter().take(MOST_FILES_LISTED).map(|file| file.text(lang));
        let more = match self.changed.len().saturating_sub(MOST_FILES_LISTED) {
            0 => self.more_changed.then(|| {
                lang.pick("perhaps others that Sol did not see", "可能还有 Sol 未看到的改动").into()
            }),
            more => Some(lang.pick(format!("and {more} more"), format!("另有 {more} 个"))),
        };
        section(Phrase("Changed files", "改动的文件"), files.chain(more).collect(), self.blind.is_none());
        let check = |check: &CheckReport| {
            let outcome = check.outcome(lang.pick(", ", "，"), lang);
            format!("{} ({}): {outcome}", check.command, check.kind_label().get(lang))
        };
        section(Phrase("Checks", "检查"), self.checks.iter().map(check).collect(), true);
        let planned = self.planned.iter().map(|it| format!("{}: {}", it.command, it.state.label().get(lang)));
        section(Phrase("The plan's checks", "计划中的检查"), planned.collect(), false);
        let weakened = self.weakened.iter().take(MOST_FILES_LISTED).map(|test| test.text(lang));
        section(Phrase("Changed tests", "被改动的测试"), weakened.collect(), false);
        if let Some(fact) = self.browser.label() {
            lines.push(format!("{}: {}", lang.pick("Browser check", "浏览器检查"), fact.get(lang)));
        }
        if let Some(proof) = &self.proof {
            let stale = if proof.fresh { "" } else { lang.pick(", stale", "，已过期") };
            lines.push(format!(
                "{}: {}{stale}. {}",
                lang.pick("Proof", "证明"),
                proof.finding.name(),
                proof.account(lang)
            ));
        }
        lines.extend(self.blindness(lang));
        lines.push(format!("{}: {}", lang.pick("Next", "下一步"), self.next.text(lang)));
        lines.join("\n")
    }

    /// That the disk cannot be seen, unless the next action says so.
    pub fn blindness(&self, lang: Lang) -> Option<String> {
        let unsaid = self.blind.clone().filter(|_| !matches!(self.next, EvidenceNext::CannotSeeDisk(_)));
        unsaid.map(|why| EvidenceNext::CannotSeeDisk(Some(why)).text(lang))
    }
}
