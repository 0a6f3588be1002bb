//! Reads a reply's text for signs that more was to come.

use crate::fence::strip_list_marker;

/// English words that lead into another. A finished reply does not end on one.
const LEADING_WORDS: &[&str] = &[
    "although", "an", "and", "because", "but", "its", "my", "of", "or", "our", "than", "the", "their",
    "unless", "whereas", "whether", "whose", "your",
];

/// These can end a terse reply ("Logged in", "Option a"), so they count only after the writer has shown a full stop.
const OFTEN_LEADING_WORDS: &[&str] = &[
    "a", "are", "as", "at", "be", "between", "by", "can", "could", "for", "from", "has", "have", "if", "in",
    "into", "is", "must", "should", "to", "was", "we", "were", "when", "which", "will", "with", "would",
];

/// The same two kinds in Chinese, which has no spaces to show where a word begins.
const LEADING_ZH: &str = "因为 由于 但是 而且 并且 以及 或者 如果 虽然 所以 因此 然后 否则 而是 例如 比如 包括 对于 关于 \
    位于 用于 基于 取决于 为了 原因是 问题是 在于 里的 中的 内的 下的 后的 前的 之间的 所有的 其中 这个 这些 一种 把 被";
const OFTEN_LEADING_ZH: &str =
    "的 是 在 和 与 或 及 从 向 将 为 会 并 而 但 由 于 一个 每个 需要 必须 应该 已经 可能 使用 根据 没有";

/// Words that only end in one of those, and can end a reply.
const CLOSING_ZH: &str = "好的 是的 对的 真的 目的 别的 可以的 存在 现在 还在 都在 所在 总和 求和 饱和 温和 参与 方向 转向 \
    行为 机会 不会 开会 合并 自由 理由 路由 提及 普及 不是 也是 就是这个 一把 棉被 植被 不需要";

const LEADING_MARKS: &[char] = &[',', ':', '，', '：', '、', '（', '“', '「', '《'];

/// How much of the last line identifies an ending.
const LAST_WORDS_CHARS: usize = 40;

/// The text after any reasoning that the endpoint left inline, without blank or invisible edges.
pub(crate) fn answer(text: &str) -> &str {
    let text = trim(text);
    match text.strip_prefix("<think>") {
        Some(thought) => thought.split_once("</think>").map_or("", |(_, answer)| trim(answer)),
        None => text,
    }
}

fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
    })
}

/// The last words, if they plainly stop mid-sentence. A missing full stop alone is no sign: many whole replies
/// end in a number, a path or a list item.
pub(crate) fn dangling_words(answer: &str) -> Option<&str> {
    let line = answer.rsplit(['\n', '\r']).next()?;
    let start = line.char_indices().rev().nth(LAST_WORDS_CHARS - 1).map_or(0, |(at, _)| at);
    dangles(line, answer).then_some(&line[start..])
}

fn dangles(line: &str, answer: &str) -> bool {
    // Items and headings go without a full stop even when the rest has them.
    let is_label = strip_list_marker(line.trim_start()).is_some() || line.starts_with(['#', '|']);
    let punctuates = || has_full_stop(if is_label { line } else { answer });
    if line.ends_with(is_ideograph) {
        return dangles_in_chinese(line, punctuates);
    }
    let Some((before, word)) = line.rsplit_once(' ') else {
        return line.ends_with(LEADING_MARKS) && line.chars().count() > "C:".len();
    };
    if word.ends_with(LEADING_MARKS) {
        // "drive C:" and "D:" are whole.
        return !(word.len() == 2
            && word.starts_with(|c: char| c.is_ascii_uppercase())
            && word.ends_with(':'));
    }
    // In "Answer: a", "x = a" and "- the", the word is a value and not grammar.
    if before.ends_with([':', '=']) || !before.contains(char::is_alphabetic) {
        return false;
    }
    LEADING_WORDS.contains(&word) || (OFTEN_LEADING_WORDS.contains(&word) && punctuates())
}

fn dangles_in_chinese(line: &str, punctuates: impl Fn() -> bool) -> bool {
    let ending_in = |words: &str| words.split(' ').find_map(|word| line.strip_suffix(word));
    // As in English, a word that stands alone or after a colon is a value.
    let leads = |words| {
        ending_in(words).is_some_and(|before| {
            before.contains(char::is_alphabetic) && !before.trim_end().ends_with([':', '：', '='])
        })
    };
    ending_in(CLOSING_ZH).is_none() && (leads(LEADING_ZH) || (leads(OFTEN_LEADING_ZH) && punctuates()))
}

fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}')
}

fn has_full_stop(text: &str) -> bool {
    text.contains(['。', '！', '？'])
        || text.as_bytes().windows(3).any(|three| {
            !three[0].is_ascii_digit()
                && matches!(three[1], b'.' | b'!' | b'?')
                && three[2].is_ascii_whitespace()
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_answer() {
        for (text, expected) in [
            (" \r\n\u{3000}\u{200b}\u{feff}\0", ""),
            ("<think>First I should", ""),
            ("\n<think>Easy.</think>\n\n", ""),
            ("<think>Easy.</think>\nTwelve.\n", "Twelve."),
            ("Models write <think> first.", "Models write <think> first."),
        ] {
            assert_eq!(answer(text), expected, "{text:?}");
        }
    }

    #[test]
    fn notices_a_sentence_that_plainly_goes_on() {
        for text in [
            "Step 1 of",
            "I changed the parser and",
            "It builds. Next, add a",
            "Tests pass.\n\nThe remaining work is",
            "- Rename the",
            "First,",
            "I will write the file now:",
            "我先读取文件，",
            "步骤如下：",
            "主要原因是配置文件里的",
            "测试没有通过，因为",
            "构建成功。接下来需要",
            "已经改好。入口在 main.rs 的",
        ] {
            assert!(dangling_words(text).is_some(), "{text:?}");
        }
    }

    #[test]
    fn lets_unpunctuated_whole_replies_be() {
        for text in [
            "12",
            "OK",
            "the",
            "Logged in",
            "Sure. The answer is 42",
            "Done. See src/main.rs",
            "Done. The light is on",
            "Pick option a",
            "Easy. Answer: a",
            "Use plan A",
            "It is on drive C:",
            "Two steps.\n1. Open the page\n2. Sign in",
            "Articles:\n- a\n- the",
            "That is what it is for.",
            "Thanks :)",
            "for (;;) run();",
            "好的",
            "这是正常的",
            "已检查。文件不存在",
            "改好了。全部测试通过",
            "查过了。是的",
            "很简单。答案：所以",
            "两步。\n- 删除多余的",
            "https://example.com/a",
        ] {
            assert_eq!(dangling_words(text), None, "{text:?}");
        }
    }
}
