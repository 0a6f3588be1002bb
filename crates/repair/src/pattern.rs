//! `modelPattern`: a JavaScript regular expression without flags, searched for anywhere in the model id.

use regress::Regex;
use tiller_text::{Lang, Phrase, say};

/// Locating an error compiles prefixes of the pattern, so its length is bounded.
const MAX_CHARS: usize = 2000;

/// Why a pattern is refused, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PatternError {
    /// The offending character, counted from 1.
    pub position: usize,
    problem: Phrase,
}

impl PatternError {
    /// Says what is wrong and at which character. The caller names the key.
    pub fn message(&self, lang: Lang) -> String {
        let (position, problem) = (self.position, self.problem.get(lang));
        say!(
            lang,
            "Invalid regular expression at position {position}: {problem}.",
            "正则表达式第 {position} 个字符处有误：{problem}。"
        )
    }
}

const TOO_LONG: Phrase = say!("a pattern has at most 2000 characters", "最多只能有 2000 个字符");
const UNPAIRED: Phrase = say!("this parenthesis has no partner", "这个圆括号没有配对");
const OTHER: Phrase = say!("JavaScript does not allow this here", "JavaScript 不允许这种写法");
const NOTHING_TO_REPEAT: Phrase = say!(
    "there is nothing to repeat (\".*\" stands for any text)",
    "前面没有可重复的内容（任意文本请写“.*”）",
);

/// A word of the engine's message, and ours. The first match wins.
const PROBLEMS: &[(&str, Phrase)] = &[
    ("parenthesis", UNPAIRED),
    ("bracket", say!("this \"[\" is never closed", "这个“[”没有闭合")),
    ("atom", NOTHING_TO_REPEAT),
    ("Quantifier not allowed", NOTHING_TO_REPEAT),
    ("quantifier", say!("this repeat count is not valid", "重复次数无效")),
    ("ange", say!("this character range runs backwards", "字符范围的顺序颠倒了")),
    ("escape", say!("this escape is incomplete", "转义不完整")),
    (
        "modifier",
        say!("JavaScript has no such group; \"(?i)\" is one it lacks", "JavaScript 没有这种分组，例如“(?i)”",),
    ),
    ("name", say!("this group name is invalid, unknown or used twice", "分组名称无效、不存在或重复")),
    ("nested", say!("groups are nested too deeply", "分组嵌套过深")),
];

/// Accepts what `new RegExp(pattern)` accepts.
pub fn check_pattern(pattern: &str) -> Result<(), PatternError> {
    if pattern.chars().nth(MAX_CHARS).is_some() {
        return Err(PatternError { position: MAX_CHARS + 1, problem: TOO_LONG });
    }
    Regex::new(pattern).map(drop).map_err(|error| {
        let problem = PROBLEMS.iter().find(|(word, _)| error.text.contains(word)).map_or(OTHER, |row| row.1);
        PatternError { position: locate(pattern, &error, problem), problem }
    })
}

/// The engine reports no position, so shorten the pattern until the error goes away.
fn locate(pattern: &str, error: &regress::Error, problem: Phrase) -> usize {
    let is_before_error = |prefix: &&str| match Regex::new(prefix) {
        Ok(_) => true,
        // Shortening makes errors of its own: inside an open group, and in the middle of an escape.
        Err(_) if problem == UNPAIRED || prefix.ends_with('\\') => false,
        Err(other) => other != *error,
    };
    let mut prefixes = pattern.char_indices().rev().map(|(at, _)| &pattern[..at]);
    prefixes.find(is_before_error).map_or(0, |prefix| prefix.chars().count()) + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepts_what_javascript_accepts_without_flags() {
        for pattern in [
            "",
            r"^(muse-spark|gpt-5\.6-luna)",
            r"^(?!gpt)(?<family>\w+)-\k<family>",
            r"(?<=/)luna$",
            r"gpt\-5\_x",
            "a{,2}]}",
            "[^]",
            r"[\w-.]",
        ] {
            assert_eq!(check_pattern(pattern), Ok(()), "{pattern}");
        }
    }

    #[test]
    fn points_at_the_offending_character() {
        for (pattern, position, words) in [
            (r"^(muse-spark|gpt-5\.6-luna", 2, "no partner"),
            (r"(a)(b[cd]\.", 4, "no partner"),
            ("muse)-spark", 5, "no partner"),
            (r"^(gpt-[45\.x", 7, "never closed"),
            ("*-luna", 1, "nothing to repeat"),
            ("(muse|*luna)", 7, "nothing to repeat"),
            ("模型**", 4, "nothing to repeat"),
            ("gpt-[9-1]x", 8, "backwards"),
            ("a{3,1}b", 6, "repeat count"),
            (r"gpt-5\.6\", 9, "escape"),
            ("(?i)muse", 3, "no such group"),
        ] {
            let error = check_pattern(pattern).unwrap_err();
            let message = error.message(Lang::En);
            assert_eq!(error.position, position, "{pattern}: {message}");
            assert!(message.contains(words), "{pattern}: {message}");
        }
    }

    #[test]
    fn speaks_both_languages() {
        let error = check_pattern("^(muse").unwrap_err();
        assert_eq!(
            error.message(Lang::En),
            "Invalid regular expression at position 2: this parenthesis has no partner."
        );
        assert_eq!(error.message(Lang::Zh), "正则表达式第 2 个字符处有误：这个圆括号没有配对。");
    }

    #[test]
    fn refuses_an_overlong_pattern() {
        assert_eq!(check_pattern(&"a".repeat(MAX_CHARS)), Ok(()));
        assert_eq!(check_pattern(&"(".repeat(1_000_000)).unwrap_err().problem, TOO_LONG);
    }
}
