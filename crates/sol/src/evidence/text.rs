//! The report in words. Commands and paths hold no line break, so each fact stays on its line.

use tiller_shell::checks::CheckKind;
use tiller_text::{Lang, Phrase, say};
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
            Self::Passed => say!("passed", "通过"),
            Self::Failed => say!("failed", "失败"),
            Self::Masked => say!("result hidden", "结果被掩盖"),
            Self::Unknown => say!("exit status unknown", "退出状态未知"),
            Self::NoTests => say!("checked nothing", "未检查任何内容"),
            Self::Unproven => say!("reported no tests", "未报告任何测试"),
            Self::Watching => say!("watch mode, no result", "监视模式，没有结果"),
            Self::Running => say!("result not read yet", "尚未读取结果"),
            Self::Unfinished => say!("did not finish", "未运行完"),
            Self::Stopped => say!("stopped", "已停止"),
            Self::Confined => say!("stopped by confinement", "因隔离而中止"),
            Self::NotStarted => say!("found no runner or no tests", "未找到运行器或测试"),
            Self::NoSuchScript => say!("no such script", "没有该脚本"),
        }
    }
}

pub(super) fn named(names: &[String], lang: Lang) -> String {
    let mut shown: Vec<String> = names.iter().take(MOST_NAMED).map(|name| redact::path(name)).collect();
    if let more @ 1.. = names.len() - shown.len() {
        shown.push(say!(lang, "{more} more", "另有 {more} 个"));
    }
    shown.join(say!(", ", "、").get(lang))
}

impl CheckReport {
    fn kind_label(&self) -> Phrase {
        match self.kind {
            CheckKind::Test => say!("test", "测试"),
            CheckKind::Browser => say!("browser test", "浏览器测试"),
            CheckKind::Build => say!("build", "构建"),
            CheckKind::Types => say!("type check", "类型检查"),
            CheckKind::Lint => say!("lint", "静态检查"),
        }
    }

    /// Such as `passed, fresh, part of the suite`, with `separator` for the commas.
    pub fn outcome(&self, separator: &str, lang: Lang) -> String {
        let freshness = if self.fresh { say!("fresh", "最新") } else { say!("stale", "已过期") };
        let age = match self.age {
            Some(FailureAge::Old) => {
                Some(say!("old: it failed before the change", "旧问题：改动之前就已失败"))
            }
            Some(FailureAge::Accepted) => Some(say!("old, and accepted", "旧问题，已接受")),
            _ => None,
        };
        let partial = self.partial.then_some(say!("part of the suite", "仅部分测试"));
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
            Some(ChangeKind::Added) => Some(say!("new", "新增")),
            Some(ChangeKind::Removed) => Some(say!("removed", "已删除")),
            Some(ChangeKind::Modified) => None,
            None => Some(say!("in no snapshot", "不在快照中")),
        };
        let author = match self.author {
            ChangeAuthor::Model => None,
            ChangeAuthor::Person => Some(say!("your edit", "你的改动")),
            ChangeAuthor::Both => Some(say!("partly your edit", "部分是你的改动")),
        };
        [kind, author].into_iter().flatten().map(|remark| remark.get(lang)).collect()
    }

    fn text(&self, lang: Lang) -> String {
        let counts = self.lines.map(|lines| format!("+{} -{}", lines.added, lines.removed));
        let facts: Vec<&str> = counts.as_deref().into_iter().chain(self.remarks(lang)).collect();
        match facts.is_empty() {
            true => redact::path(&self.path),
            false => format!("{} ({})", redact::path(&self.path), facts.join(say!(", ", "，").get(lang))),
        }
    }
}

impl WeakenedTest {
    /// Leaves out the file.
    pub fn account(&self, lang: Lang) -> String {
        let how = match (self.how, self.test.is_some()) {
            (Weakening::Removed, _) => say!("removed", "已删除"),
            (Weakening::Skipped, true) => say!("skipped", "已跳过"),
            (Weakening::Skipped, false) => say!("skips tests that it ran before", "跳过了原本运行的测试"),
            (Weakening::Edited, _) => say!("expects something else now", "预期已被修改"),
            (Weakening::Rewritten, _) => say!("edited", "已修改"),
            (Weakening::Settings, _) => {
                say!("may leave out tests that ran before", "可能排除了原本运行的测试")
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
            Self::Owed => say!("not run on these files", "尚未在这些文件上运行"),
            Self::Passed => say!("passed", "通过"),
            Self::Failed => say!("failed", "失败"),
            Self::NoResult => say!("gave no result", "没有结果"),
            Self::Waived => say!("waived by you", "你已免除"),
        }
    }
}

impl ProofReport {
    pub fn account(&self, lang: Lang) -> String {
        match self.fresh {
            true => self.finding.text(lang),
            false => say!(lang, "The files have changed since.", "此后文件又有改动。"),
        }
    }
}

impl BrowserEvidence {
    fn label(self) -> Option<Phrase> {
        match self {
            Self::NotNeeded => None,
            Self::Fresh => Some(say!("ran after the last change", "已在最后一次改动后运行")),
            Self::Stale => Some(say!("ran before the last change", "运行于最后一次改动之前")),
            Self::Missing => Some(say!("none ran", "未运行")),
        }
    }
}

impl EvidenceNext {
    /// In English it also suits the model.
    pub fn text(&self, lang: Lang) -> String {
        match self {
            Self::Nothing => say!(lang, "Nothing is left to check.", "没有需要再检查的内容。"),
            Self::Unblock(EvidenceBlock::Refused { what }) => say!(
                lang,
                "`{what}` was refused. Allow it, or choose another way.",
                "`{what}` 被拒绝。请允许该操作，或改用其他办法。"
            ),
            Self::Unblock(EvidenceBlock::Quota) => say!(
                lang,
                "The provider's quota is spent. Top it up or switch model, then continue.",
                "提供方额度已用完。请充值或更换模型后继续。"
            ),
            Self::Unblock(EvidenceBlock::Auth) => say!(
                lang,
                "The provider rejected the credentials. Correct them, then continue.",
                "提供方拒绝了凭据。请更正后继续。"
            ),
            Self::CannotSeeDisk(why) => {
                let why = why.as_ref().map(|why| why.text(lang)).unwrap_or_default();
                say!(
                    lang,
                    "Sol cannot see the disk, so it gives no PASS. {why}",
                    "Sol 看不到磁盘，因此不会给出 PASS。{why}"
                )
                .trim_end()
                .into()
            }
            Self::InspectChanges => say!(
                lang,
                "This task was to change nothing. Look at what is listed, and undo what is unwanted.",
                "此任务不应有任何改动。请查看所列内容，并撤销不需要的改动。"
            ),
            Self::AcceptOldFailure { command } => say!(
                lang,
                "`{command}` fails as it did before any change. Have that fixed, or vouch for it with /sol accept.",
                "`{command}` 在改动之前就已这样失败。请修复它，或用 /sol accept 接受。"
            ),
            Self::AcceptTests(Some(finding @ Finding::OriginalsFail { .. })) => {
                let finding = finding.text(lang);
                say!(
                    lang,
                    "{finding} Read their diff, and if the new behaviour was meant, run /sol accept.",
                    "{finding}请查看差异；如果新的行为确属有意，请运行 /sol accept。"
                )
            }
            Self::AcceptTests(Some(finding @ Finding::Unknown { .. })) => {
                let finding = finding.text(lang);
                say!(
                    lang,
                    "Existing tests were changed, and Sol could not try the original ones. {finding} Read their diff, and if it \
                 was meant, run /sol accept. /sol prove tries again.",
                    "已有的测试被修改，而 Sol 未能试运行原有的测试。{finding}请查看差异；如果确属有意，请运行 /sol accept。/sol prove 可再试一次。"
                )
            }
            Self::AcceptTests(_) => say!(
                lang,
                "Existing tests were changed. Read their diff, and if that was meant, run /sol accept.",
                "已有的测试被修改。请查看差异；如果确属有意，请运行 /sol accept。"
            ),
            Self::ReadProse => say!(
                lang,
                "Only prose changed, and no check ran. Read it over, then run /sol accept.",
                "只改动了文档，未运行检查。请通读一遍，然后运行 /sol accept。"
            ),
            Self::RunRest { files } => {
                let files = named(files, lang);
                say!(
                    lang,
                    "Only some of the tests for {files} have run. PASS needs the rest too.",
                    "{files} 的测试只运行了一部分。其余测试也通过后才能得到 PASS。"
                )
            }
            Self::NameScript { script } => say!(
                lang,
                "Sol found no tests in this project. If `{script}` is its check, name it in the setting checkCommands.",
                "Sol 未在此项目中找到测试。如果 `{script}` 就是它的检查，请将其加入 checkCommands 设置。"
            ),
            Self::Fix { command, tests } => {
                let fix = say!(
                    lang,
                    "Fix what made `{command}` fail, then run it again.",
                    "请修复导致 `{command}` 失败的问题，然后重新运行。"
                );
                let names = named(tests, lang);
                let failing = say!(lang, " Failing: {names}.", "失败的测试：{names}。");
                if tests.is_empty() { fix } else { fix + &failing }
            }
            Self::RunPlanned { command } => say!(
                lang,
                "Run `{command}` as it is written: the approved plan lists it, and it has not passed on these files.",
                "请按原样运行 `{command}`：已批准的计划列出了它，而它尚未在这些文件上通过。"
            ),
            Self::Finish { command } => say!(
                lang,
                "Run `{command}` again: it has not passed, and a narrower run does not stand in for it.",
                "请重新运行 `{command}`：它尚未通过，范围更小的运行不能代替它。"
            ),
            Self::RunPastFailures { command } => say!(
                lang,
                "`{command}` did not show that the other tests pass. Run it so that it goes on after a failure, and show all its output.",
                "`{command}` 未能表明其余测试已通过。请让它在失败后继续运行，并显示全部输出。"
            ),
            Self::Rerun { command } => say!(
                lang,
                "Run `{command}` again: the files have changed since it passed.",
                "请重新运行 `{command}`：它通过之后文件又有改动。"
            ),
            Self::Unmask { command } => say!(
                lang,
                "Run `{command}` so that its own exit status or its whole closing summary shows: no `||`, no \
                 `>`, no filter but tail, and no option that forces success.",
                "请运行 `{command}`，并保留它自己的退出状态或完整的结尾摘要：不接 `||` 或 `>`，除 tail 外不加过滤，也不加强制成功的选项。"
            ),
            Self::AwaitJob { job } => say!(
                lang,
                "Wait for job {job} and read its result with job_output, or stop it with job_kill.",
                "请等待后台任务 {job} 结束，并用 job_output 读取结果；或用 job_kill 停止它。"
            ),
            Self::Reach { files } if files.is_empty() => say!(
                lang,
                "Run the whole test suite: a part of it cannot answer for all that may have changed.",
                "请运行全部测试：部分测试无法覆盖所有可能的改动。"
            ),
            Self::Reach { files } => {
                let files = named(files, lang);
                say!(
                    lang,
                    "No test that passed reaches {files}. Run the tests for that, or the whole suite.",
                    "已通过的测试都没有涉及 {files}。请运行相关的测试，或全部测试。"
                )
            }
            Self::CheckBeside { file } => say!(
                lang,
                "`{file}` was changed where no check has run since. Run the tests in that folder.",
                "`{file}` 改动之后，其所在位置还没有运行过检查。请在那个文件夹中运行测试。"
            ),
            Self::RunTests => say!(
                lang,
                "Run the project's tests: a build alone does not show that the change works.",
                "请运行项目的测试：仅构建成功不能说明改动有效。"
            ),
            Self::RunCheck { script: None } => say!(
                lang,
                "Run the project's tests, or its build if it has none: no check has passed on these files.",
                "请运行项目的测试；没有测试则运行构建：还没有任何检查在这些文件上通过。"
            ),
            Self::RunCheck { script: Some(script) } => say!(
                lang,
                "Run the project's tests. If `{script}` runs them, the setting checkCommands can name it.",
                "请运行项目的测试。如果 `{script}` 就是在运行测试，可将其加入 checkCommands 设置。"
            ),
            Self::CheckInBrowser => {
                say!(lang, "Check the changed page in the browser.", "请在浏览器中检查改动后的页面。")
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
                lines.push(format!("{}: {}", title.get(lang), say!(lang, "none", "无")));
            }
        };
        let files = self.changed.iter().take(MOST_FILES_LISTED).map(|file| file.text(lang));
        let more = match self.changed.len().saturating_sub(MOST_FILES_LISTED) {
            0 => self
                .more_changed
                .then(|| say!(lang, "perhaps others that Sol did not see", "可能还有 Sol 未看到的改动")),
            more => Some(say!(lang, "and {more} more", "另有 {more} 个")),
        };
        section(
            say!("Changed files", "改动的文件"),
            files.chain(more).collect(),
            self.snapshot_failure.is_none(),
        );
        let check = |check: &CheckReport| {
            let outcome = check.outcome(say!(", ", "，").get(lang), lang);
            format!("{} ({}): {outcome}", check.command, check.kind_label().get(lang))
        };
        section(say!("Checks", "检查"), self.checks.iter().map(check).collect(), true);
        let planned = self.planned.iter().map(|it| format!("{}: {}", it.command, it.state.label().get(lang)));
        section(say!("The plan's checks", "计划中的检查"), planned.collect(), false);
        let weakened = self.weakened.iter().take(MOST_FILES_LISTED).map(|test| test.text(lang));
        section(say!("Changed tests", "被改动的测试"), weakened.collect(), false);
        if let Some(fact) = self.browser.label() {
            lines.push(format!("{}: {}", say!(lang, "Browser check", "浏览器检查"), fact.get(lang)));
        }
        if let Some(proof) = &self.proof {
            let stale = if proof.fresh { "" } else { say!(", stale", "，已过期").get(lang) };
            lines.push(format!(
                "{}: {}{stale}. {}",
                say!(lang, "Proof", "证明"),
                proof.finding.name(),
                proof.account(lang)
            ));
        }
        lines.extend(self.snapshot_warning(lang));
        lines.push(format!("{}: {}", say!(lang, "Next", "下一步"), self.next.text(lang)));
        lines.join("\n")
    }

    /// That the disk cannot be seen, unless the next action says so.
    pub fn snapshot_warning(&self, lang: Lang) -> Option<String> {
        let unsaid =
            self.snapshot_failure.clone().filter(|_| !matches!(self.next, EvidenceNext::CannotSeeDisk(_)));
        unsaid.map(|why| EvidenceNext::CannotSeeDisk(Some(why)).text(lang))
    }
}
