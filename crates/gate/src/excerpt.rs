//! A call and its reason, cut to fit above a question's options on a phone. The conversation has the whole call.

use serde_json::Value;
use tiller_text::{Lang, say};

use crate::GateCall;
use crate::tools::kind_of;

/// In columns, of which a Chinese character takes two.
const WIDEST_CALL: usize = 80;
const WIDEST_PART: usize = 40;
const WIDEST_VALUE: usize = 32;
const LINE_END: &str = " ↵ ";

/// Two lines of Markdown: the call, and why it is in doubt. Everything that the model wrote is inside code.
pub(crate) fn describe(call: &GateCall, arguments: &str, why: &str, lang: Lang) -> [String; 2] {
    let whole = call.script().map_or_else(|| summary(&call.tool, arguments), |script| script.trim().into());
    let line = one_line(&whole);
    let tail = if ends_with_document(&whole) { 0 } else { WIDEST_CALL / 2 };
    let short = cut(&line, WIDEST_CALL, tail);
    let mut text = code(&short);
    if let Some(folder) = call.workdir.as_deref().filter(|_| call.script().is_some()) {
        let folder = code(&cut(&one_line(folder), WIDEST_VALUE, WIDEST_VALUE));
        text += &say!(lang, " in {folder}", "，目录 {folder}");
    }
    [text, reason(why, &whole, &short, lang)]
}

/// A file tool by its file, and any other by its arguments.
fn summary(tool: &str, arguments: &str) -> String {
    let Ok(Value::Object(arguments)) = serde_json::from_str(arguments) else { return tool.into() };
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let file = ["file_path", "path"].into_iter().find_map(|name| arguments.get(name));
    let words: Vec<String> = match file.filter(|_| kind_of(tool).is_some()) {
        Some(file) => vec![text(file)],
        None => (arguments.iter())
            .map(|(name, value)| format!("{name}={}", shortened(&one_line(&text(value)), WIDEST_VALUE)))
            .collect(),
    };
    format!("{tool} {}", words.join(" ")).trim_end().into()
}

/// A reason begins with the part that it is about, which is not repeated where the call shows it already.
fn reason(why: &str, whole: &str, shown: &str, lang: Lang) -> String {
    let stop = say!(".", "。").get(lang);
    let Some((part, says)) = why.strip_prefix('`').and_then(|rest| rest.split_once("` ")) else {
        return inert(why) + stop;
    };
    let rule = say!(" (rule: ", "（规则：").get(lang);
    let says = inert(says.split_once(rule).map_or(says, |it| it.0));
    // The part has lost its quotes, and may be cut short.
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    if letters(shown).contains(&letters(part)) || letters(whole).starts_with(&letters(part)) {
        say!(lang, "It {says}.", "它{says}。")
    } else {
        format!("{} {says}{stop}", code(&shortened(&one_line(part), WIDEST_PART)))
    }
}

/// Control characters, and those that reorder the text around them, are drawn and not obeyed.
fn one_line(text: &str) -> String {
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let mut line = String::new();
    for c in lines.join(LINE_END).chars() {
        match c {
            '\t' => line.push(' '),
            _ if is_invisible(c) => line.extend(c.escape_default()),
            _ => line.push(c),
        }
    }
    line
}

fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Whether the last line only closes a here-document that the first one opens.
fn ends_with_document(script: &str) -> bool {
    let opening = script.lines().next().and_then(|first| first.split_once("<<"));
    let last = script.lines().skip(1).last().map(str::trim);
    opening
        .zip(last)
        .is_some_and(|((_, tag), last)| tag.contains(last) && last.chars().all(char::is_alphanumeric))
}

/// Keeps both ends: a path ends in its file's name, and a line may end in its most telling command.
fn shortened(text: &str, widest: usize) -> String {
    cut(text, widest, widest / 2)
}

/// `tail` of the `widest` columns go to the text's end.
fn cut(text: &str, widest: usize, tail: usize) -> String {
    let width = |c: char| if c < '\u{2E80}' { 1 } else { 2 };
    if text.chars().map(width).sum::<usize>() <= widest {
        return text.into();
    }
    let fitting = |chars: &mut dyn Iterator<Item = char>, room: usize| {
        let mut used = 0;
        let fits = |c: &char| {
            used += width(*c);
            used + 1 < room
        };
        chars.take_while(fits).map(char::len_utf8).sum::<usize>()
    };
    let (head, tail) = (fitting(&mut text.chars(), widest - tail), fitting(&mut text.chars().rev(), tail));
    format!("{} … {}", text[..head].trim_end(), text[text.len() - tail..].trim_start()).trim().into()
}

/// A code span that `text`, which is one line, cannot close.
fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) =
        ("`".repeat(longest_run + 1), if longest_run > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A reason quotes the model's words in backticks. Keeps those as code, and escapes the rest.
pub(crate) fn inert(reason: &str) -> String {
    let line = reason.replace(is_invisible, " ");
    let pieces: Vec<&str> = line.split('`').collect();
    let mut text = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        let is_quoted = index % 2 == 1 && index + 1 < pieces.len();
        if is_quoted && !piece.is_empty() && !text.ends_with('`') {
            text += &format!("`{piece}`");
            continue;
        }
        for c in piece.chars() {
            match c {
                // To the host, a backslash before a bracket opens a formula.
                '[' | ']' => text += &format!("&#{};", c as u32),
                ',' | '\'' | '(' | ')' => text.push(c),
                _ if c.is_ascii_punctuation() => text.extend(['\\', c]),
                _ => text.push(c),
            }
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_models_text_cannot_leave_its_code_span() {
        assert_eq!(code(&one_line("a\n```\n![x](y)\u{3}")), "```` a ↵ ``` ↵ ![x](y)\\u{3} ````");
        assert_eq!(one_line("./a \u{202E}b\rc"), "./a \\u{202e}b\\rc");
    }

    #[test]
    fn a_reason_keeps_its_code_spans_and_nothing_else() {
        assert_eq!(inert("`a*b` is unknown"), "`a*b` is unknown");
        assert_eq!(inert("`a`![x](y)\n` is"), "`a`\\!&#91;x&#93;(y)  is");
        assert_eq!(inert("`a``<b>`"), "`a`\\<b\\>");
    }
}
