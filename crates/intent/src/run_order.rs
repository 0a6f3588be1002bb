//! Whether a message says not to run the tests or the build, or to run the tests.

use crate::prose::{Line, own};
use tiller_text::among;

/// What the person said about running the tests or the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunOrder {
    Run,
    NotInThisTask,
    Never,
}

/// The last such order in the person's own words.
pub fn test_order(lines: &[Line]) -> Option<RunOrder> {
    let order_in = |sentence: &str| {
        let clauses = sentence.split([',', ';', ':', '、', '(', ')']);
        let runs = clauses.filter_map(|clause| english(clause).or_else(|| chinese(clause))).next_back()?;
        let spaced = format!(" {} ", sentence.replace([',', ';', ':'], " "));
        let lasts = LASTING.iter().any(|words| spaced.contains(words));
        Some(match (runs, lasts) {
            (true, _) => RunOrder::Run,
            (false, true) => RunOrder::Never,
            (false, false) => RunOrder::NotInThisTask,
        })
    };
    own(lines)
        .filter_map(|line| line.split(['.', '!', '?', '。']).filter_map(order_in).next_back())
        .next_back()
}

/// Whether the person's own words say not to run the build, and for how long.
pub fn build_ban(lines: &[Line]) -> Option<RunOrder> {
    const DENIALS: [&str; 9] = ["don't", "dont", "do not", "never", "skip", "不要", "不用", "别", "跳过"];
    const BETWEEN: [&str; 8] = ["run", "the", "a", "any", "npm", "re", "运行", "跑"];
    let bans = |sentence: &&str| {
        DENIALS.iter().flat_map(|denial| sentence.split(denial).skip(1)).any(|mut rest| {
            let builds = |rest: &str| {
                ["build", "compil", "构建", "编译"].iter().any(|it| rest.trim_start().starts_with(it))
            };
            while let Some(next) = BETWEEN.iter().find_map(|word| rest.trim_start().strip_prefix(word)) {
                rest = next;
            }
            builds(rest)
        })
    };
    let lasts = |sentence: &str| LASTING.iter().any(|words| format!(" {sentence} ").contains(words));
    let ban = own(lines).filter_map(|line| line.split(['.', '!', '?', '。']).find(bans).map(lasts)).max()?;
    Some(if ban { RunOrder::Never } else { RunOrder::NotInThisTask })
}

/// They make an order last beyond its task.
const LASTING: [&str; 11] = [
    " never ",
    "from now on",
    " ever ",
    "this session",
    "以后",
    "以後",
    "永远",
    "永遠",
    "一律",
    "今后",
    "从现在",
];

const TESTS: &str = "test tests testing suite specs checks pytest jest vitest";
const RUNS: &str = "run running rerun rerunning execute executing";
const NEGATIONS: &str = "don't dont not no never needn't shouldn't mustn't without skip avoid";
const BEFORE_ORDER: &str = "and then also please now just to do you always can may";
/// May stand between a negation and its verb.
const FILLER: &str = "need have to even actually bother with worry about ever re try please";

/// Whether the tests are to be run.
fn english(clause: &str) -> Option<bool> {
    let words: Vec<&str> = clause
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '\'')
        .filter(|word| !word.is_empty())
        .collect();
    let order_at = |at: usize| {
        let (before, word, after) = (&words[..at], words[at], &words[at + 1..]);
        let negation =
            before.iter().rposition(|word| !among(FILLER, word)).filter(|at| among(NEGATIONS, before[*at]));
        // "Don't finish without running the tests", "don't skip the tests".
        let is_negated_twice = negation.is_some_and(|at| {
            before[..at].iter().any(|word| among(NEGATIONS, word)) && among("without skip", before[at])
        });
        let is_persons_job = after.iter().any(|word| among("myself ourselves", word))
            || matches!(before, [.., "i'll" | "we'll"] | [.., "i" | "we" | "ci", "will"]);
        let is_of_tests = after.iter().take(4).any(|word| among(TESTS, word)) || after == ["anything"];
        let is_imperative = before.last().is_none_or(|word| among(BEFORE_ORDER, word));
        if among(RUNS, word) && is_of_tests {
            let is_banned = is_persons_job || (negation.is_some() && !is_negated_twice);
            (is_banned || is_imperative || is_negated_twice).then_some(!is_banned)
        } else if word == "test" && after.iter().take(1).all(|word| among("it this that anything", word)) {
            let is_verb = negation
                .is_some_and(|at| before[at] != "skip" && (before[at] != "no" || at + 1 < before.len()));
            (is_verb || is_persons_job).then_some(false)
        } else if word == "skip"
            && matches!(
                after,
                ["tests" | "testing"]
                    | ["the", "tests"]
                    | ["tests" | "testing", "for" | "this", ..]
                    | ["the", "tests", "for" | "this", ..]
            )
        {
            Some(negation.is_some())
        } else {
            None
        }
    };
    (0..words.len()).find_map(order_at)
}

fn chinese(clause: &str) -> Option<bool> {
    const TESTS: [&str; 6] = ["测试", "測試", "单测", "單測", "用例", "test"];
    const RUNS: [&str; 6] = ["跑", "运行", "運行", "执行", "執行", "做"];
    const NEGATIONS: [&str; 11] =
        ["不要", "不用", "不需要", "不必", "不许", "无需", "無需", "别", "別", "勿", "不"];
    let clause: String = clause.split_whitespace().collect();
    let is_negated = |before: &str| {
        let before = before.trim_end_matches(['再', '去', '先', '帮', '幫', '我']);
        NEGATIONS.iter().any(|negation| before.ends_with(negation))
    };
    let (at, noun) = TESTS.iter().find_map(|noun| Some((clause.find(noun)?, noun)))?;
    let (before, after) = (&clause[..at], &clause[at + noun.len()..]);
    let is_persons_job = clause.contains("我自己") || clause.contains("我来") || clause.contains("我來");
    if let Some(rest) = before.strip_suffix("跳过").or(before.strip_suffix("跳過")) {
        return Some(is_negated(rest));
    }
    match RUNS.iter().find_map(|verb| clause.find(verb)) {
        Some(verb) if verb < at && (is_negated(&clause[..verb]) || is_persons_job) => Some(false),
        Some(verb) if verb < at => {
            (!["会", "會", "为什么", "為什麼", "时", "時"].iter().any(|it| clause.contains(it)))
                .then_some(true)
        }
        // 测试不用跑 is an order, but 测试不跑了 and 测试跑不过 are complaints.
        Some(verb) => ((is_negated(&clause[..verb]) && !clause[..verb].ends_with('不')) || is_persons_job)
            .then_some(false),
        None => (after.chars().count() <= 1 && (is_negated(before) || is_persons_job)).then_some(false),
    }
}

#[cfg(test)]
mod tests {
    use super::RunOrder::*;
    use super::*;

    #[test]
    fn an_order_about_tests_is_read_as_it_is_meant() {
        for (text, expected) in [
            ("Fix sum. Don't run the tests.", Some(NotInThisTask)),
            ("fix it, DO NOT RUN any tests", Some(NotInThisTask)),
            ("Rename it; no need to run the test suite", Some(NotInThisTask)),
            ("Just edit it without running tests", Some(NotInThisTask)),
            ("Don’t run npm test, it is slow", Some(NotInThisTask)),
            ("Change the label, no need to test it", Some(NotInThisTask)),
            ("Fix the typo and skip the tests", Some(NotInThisTask)),
            ("Fix it. I'll run the tests myself.", Some(NotInThisTask)),
            ("Never run the tests in this repo", Some(Never)),
            ("From now on, don't run tests", Some(Never)),
            ("改一下 sum，不要跑测试", Some(NotInThisTask)),
            ("修好它。不用运行单元测试。", Some(NotInThisTask)),
            ("改完就行，测试不用跑", Some(NotInThisTask)),
            ("修一下，不用测试", Some(NotInThisTask)),
            ("测试我自己跑", Some(NotInThisTask)),
            ("以后别跑测试", Some(Never)),
            ("Don't run the tests; I will run the tests later", Some(NotInThisTask)),
            ("Don't run the tests, the pipeline should run the tests", Some(NotInThisTask)),
            ("Don't run the tests whenever you save", Some(NotInThisTask)),
            ("Why does it fail when I run the tests?", None),
            ("Never run anything with sudo", None),
            ("为什么跑测试会失败", None),
            ("Fix it and run the tests", Some(Run)),
            ("Don't forget to run the tests", Some(Run)),
            ("Don't finish without running the tests", Some(Run)),
            ("Don't skip the tests", Some(Run)),
            ("别忘了跑测试", Some(Run)),
            ("The tests don't run. Fix that.", None),
            ("Skip the failing test in sum.test.mjs", None),
            ("Fix sum, but don't change the tests", None),
            ("There is no test for this", None),
            ("测试跑不过，修一下", None),
            ("不要改测试", None),
            ("Add the line \"don't run the tests\" to the README", None),
        ] {
            assert_eq!(test_order(&crate::prose::lines(text)), expected, "{text}");
        }
    }
}
