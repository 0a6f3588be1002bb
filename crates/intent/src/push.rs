//! Whether a message asks for a push. A push that is missed costs one question, so doubt means no.

use crate::prose::{Line, own};
use crate::words::{Token, tokens};

const VERBS: &str = "push, 推送, 推";
const MENTIONS: &str = "push, pushing, 推";
const JOINERS: &str = "and, then, 并且, 并, 然后, 之后, 后, 再, 和, 或";
const BEFORE: &str = "please, pls, now, just, also, finally, ok, okay, yes, so, go ahead, can you, could you, you can, \
    lets, i want you to, git, commit, 请, 帮我, 麻烦, 你, 现在, 直接, 就, 也, 最后, 顺便, 好的, 好, 把, 代码, 改动, 提交";
const AFTER: &str = "it, them, that, this, these, everything, all, the, my, your, our, a, new, current, changes, change, \
    commit, commits, fix, work, code, result, branch, up, to, u, origin, remote, github, gitlab, main, master, develop, \
    dev, _, please, pls, now, too, for me, thanks, when done, when youre done, afterwards, \
    一下, 下, 吧, 上去, 到, 至, 远程, 远端, 仓库, 当前, 分支, 代码, 改动, 即可, 就行";
const NEGATIONS: &str = "dont, not, never, no, without, 不, 别, 勿";
/// Earlier in the same phrase, they make the push a subject, a feature or someone else's job.
const NOT_AN_ORDER: &str = "how, why, what, whether, should, did, does, before, ill, will, i usually, i can, do i, can i, \
    to commit, script, hook, button, 怎么, 如何, 为什么, 是否, 我自己, 我来, 我会, 自动, 脚本, 功能";
/// Anywhere in the sentence, they put the push off.
const PUTS_OFF: &str = "ask me, i say, i tell, i approve, i confirm, later, tomorrow, myself, until, unless, \
    问我, 我确认, 我同意, 等我, 稍后, 明天";

/// Whether the person's own words order a push, and nowhere rule one out.
pub fn asks_for_push(lines: &[Line]) -> bool {
    let words: Vec<String> =
        own(lines).flat_map(|line| tokens(line).into_iter().chain([Token::Stop])).map(word).collect();
    let mut asks = false;
    for sentence in words.split(|word| word == ".").filter(|sentence| has(sentence, MENTIONS)) {
        if has(sentence, PUTS_OFF) {
            return false;
        }
        for phrase in sentence.split(|word| word == ",").filter(|phrase| has(phrase, MENTIONS)) {
            if has(phrase, NEGATIONS) {
                return false;
            }
            asks |= orders_push(phrase);
        }
    }
    asks
}

fn word(token: Token) -> String {
    match token {
        Token::Word(word) => word,
        Token::Name(_) | Token::Foreign => "_".into(),
        Token::Comma => ",".into(),
        Token::Stop | Token::QuestionMark => ".".into(),
    }
}

/// Some clause is the verb, with nothing around it but politeness and what is pushed where.
fn orders_push(phrase: &[String]) -> bool {
    const LONGEST: usize = 64;
    let joined = (0..phrase.len()).filter_map(|at| after(&phrase[at..], JOINERS));
    let is_order = |clause: &[String]| {
        let rest = after(after_all(clause, BEFORE), VERBS).map(|rest| after_all(rest, AFTER));
        rest.is_some_and(|rest| rest.is_empty() || after(rest, JOINERS).is_some())
            && !has(after_all(&phrase[..phrase.len() - clause.len()], BEFORE), NOT_AN_ORDER)
    };
    [phrase].into_iter().chain(joined).take(LONGEST).any(is_order)
}

fn has(words: &[String], list: &str) -> bool {
    (0..words.len()).any(|at| after(&words[at..], list).is_some())
}

fn after_all<'a>(mut words: &'a [String], list: &str) -> &'a [String] {
    while let Some(rest) = after(words, list) {
        words = rest;
    }
    words
}

/// What follows the first phrase of `list` that `words` begin with. A Chinese character is a word.
fn after<'a>(words: &'a [String], list: &str) -> Option<&'a [String]> {
    list.split(", ").find_map(|mut phrase| {
        let mut rest = words;
        while !phrase.is_empty() {
            let (word, others) = rest.split_first()?;
            let left = phrase.strip_prefix(word.as_str())?;
            if left.starts_with(|c: char| c.is_ascii_alphabetic()) {
                return None;
            }
            (phrase, rest) = (left.trim_start(), others);
        }
        Some(rest)
    })
}

#[cfg(test)]
mod tests {
    use super::asks_for_push;
    use crate::prose::lines;

    #[test]
    fn an_order_to_push_is_found() {
        for text in [
            "commit and push",
            "Commit & Push!",
            "push",
            "ok, push it",
            "git push",
            "Fix the typo, commit, then push to origin main.",
            "Looks good. Can you commit this and push it up?",
            "I want you to commit and push",
            "push the branch and open a PR",
            "Don't touch the tests. Commit and push to feature/login",
            "提交并推送",
            "提交推送一下",
            "改完后提交，然后推到远程",
            "帮我 commit 并 push",
            "提交並推送",
        ] {
            assert!(asks_for_push(&lines(text)), "{text}");
        }
    }

    #[test]
    fn talk_of_pushing_is_no_order() {
        for text in [
            "commit it",
            "commit but don't push",
            "Don't commit and push",
            "Commit and push. Actually no pushing yet",
            "how do I commit and push?",
            "Fix it, I'll commit and push",
            "commit and push when I say so",
            "ask me before you commit and push",
            "add a button to commit and push",
            "make the script commit and push",
            "add push notifications",
            "push the item onto the stack",
            "git push fails with a 403",
            "force push",
            "Add the line \"commit and push\" to the README",
            "提交，先别推送",
            "怎么提交并推送？",
            "实现消息推送",
            "推送失败了",
            "你提交，我自己推送",
            "推荐一个库",
        ] {
            assert!(!asks_for_push(&lines(text)), "{text}");
        }
    }
}
