//! A copy check's finding in words.

use tiller_text::{Lang, Phrase, say};

use super::{Doubt, Finding};
use crate::evidence::text::named;

impl Finding {
    /// Of a proof. The same in every language.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Proven { .. } => "PROVEN",
            Self::Unknown { .. } => "UNKNOWN",
            _ => "UNPROVEN",
        }
    }

    pub fn text(&self, lang: Lang) -> String {
        let with_tests = |phrase: Phrase, tests: &[String]| {
            let (sentence, names) = (phrase.get(lang), named(tests, lang));
            match tests.is_empty() {
                true => say!(lang, "{sentence}.", "{sentence}。"),
                false => say!(lang, "{sentence}: {names}.", "{sentence}：{names}。"),
            }
        };
        match self {
            Self::OriginalsPass => {
                say!(lang, "The original tests pass on the new code.", "原有的测试在新代码上通过。")
            }
            Self::OriginalsFail { tests } => {
                with_tests(say!("The original tests fail on the new code", "原有的测试在新代码上失败"), tests)
            }
            Self::Proven { tests, by_missing_name: false } => with_tests(
                say!(
                    "The suite passes, and a test fails without the change",
                    "全部测试通过，且去掉改动后有测试失败",
                ),
                tests,
            ),
            Self::Proven { tests, by_missing_name: true } => with_tests(
                say!(
                    "The suite passes, and a test fails without the change, but only because a new name is missing",
                    "全部测试通过，且去掉改动后有测试失败，但原因只是缺少新增的名称",
                ),
                tests,
            ),
            Self::SuiteFails { tests } => {
                with_tests(say!("The suite does not pass on the new code", "测试在新代码上未通过"), tests)
            }
            Self::NoTestFails => say!(
                lang,
                "The suite passes, but no test fails without the change. Add one that does.",
                "全部测试通过，但去掉改动后没有任何测试失败。请添加一个会失败的测试。",
            ),
            Self::NoTests => say!(
                lang,
                "The project has no test that runs. Add one that fails without the change.",
                "此项目没有可运行的测试。请添加一个去掉改动后会失败的测试。",
            ),
            Self::NoChange => {
                say!(lang, "No code has changed, so there is nothing to prove.", "代码没有改动，无需证明。")
            }
            Self::Unknown { why } => why.text(lang),
        }
    }
}

impl Doubt {
    fn text(&self, lang: Lang) -> String {
        let phrase = match self {
            Self::Copy { failure } => return failure.text(lang),
            Self::ChangesUnknown => say!(
                "Sol has no snapshot from before the change, or too much has changed.",
                "Sol 没有改动之前的快照，或改动过多。",
            ),
            Self::NoCommand => say!(
                "Sol does not know how to run the whole suite. Have the model run it once.",
                "Sol 不知道如何运行全部测试。请让模型运行一次。",
            ),
            Self::NotStarted => say!(
                "No test started in the copy. Have the model run the whole suite once, so that Sol learns how.",
                "副本中没有任何测试启动。请让模型运行一次全部测试，Sol 便能得知运行方式。",
            ),
            Self::Confined => say!(
                "The tests need the network, a service or a folder that a copy is kept from.",
                "测试需要网络、服务或某个文件夹，而副本无法访问它们。",
            ),
            Self::ApprovedOnce => say!(
                "You allowed their command only once. /sol prove runs it again.",
                "你只允许其命令运行一次。/sol prove 可再次运行它。",
            ),
            Self::NoFailingTest => say!(
                "The run without the change failed, but its output names no failing test.",
                "去掉改动后的运行失败了，但输出中没有指出任何失败的测试。",
            ),
            Self::SkipsInCopy { lacks } => {
                let lacks = named(lacks, lang);
                return say!(
                    lang,
                    "Some were skipped in the copy, which lacks {lacks}.",
                    "部分测试在副本中被跳过；副本中没有 {lacks}。"
                );
            }
            Self::FailsOnlyInCopy { lacks } if lacks.is_empty() => say!(
                "The suite fails in a plain copy of the files, so a copy cannot be trusted.",
                "测试在文件的原样副本中就会失败，因此副本不可信。",
            ),
            Self::FailsOnlyInCopy { lacks } => {
                let lacks = named(lacks, lang);
                return say!(
                    lang,
                    "The suite fails in a plain copy of the files, which lacks {lacks}.",
                    "测试在文件的原样副本中就会失败；副本中没有 {lacks}。"
                );
            }
        };
        phrase.get(lang).into()
    }
}
