//! Tidying, measuring and framing the text that people and models write.

use tiller_text::{Lang, say, typed};

use crate::wire::MAX_TITLE_CHARS;

/// Trims, and turns every line ending into a line feed.
pub(crate) fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{FEFF}').trim().replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) fn one_line(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{200B}' | '\u{FEFF}');
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Equal for titles that differ only in case, spacing or character width.
pub(crate) fn title_key(title: &str) -> String {
    typed::fold(title).split_whitespace().collect::<Vec<_>>().join(" ").replace(": ", ":").replace(", ", ",")
}

pub(crate) fn is_title(text: &str) -> bool {
    title(text, Lang::En).is_ok_and(|title| title == text)
}

pub(crate) fn title(text: &str, lang: Lang) -> Result<String, String> {
    let title = one_line(text);
    match title.chars().count() {
        0 => Err(say!(lang, "The title is empty. Give it a few words.", "标题为空，请写几个字。")),
        length if length > MAX_TITLE_CHARS => Err(say!(
            lang,
            "The title has {length} characters. Shorten it to {MAX_TITLE_CHARS}.",
            "标题有 {length} 个字符，请缩短到 {MAX_TITLE_CHARS} 个以内。"
        )),
        _ => Ok(title),
    }
}

/// Tidied text within `maxHandoffChars`; `None` if it is blank.
pub(crate) fn bounded(text: &str, limit: u32, lang: Lang) -> Result<Option<String>, String> {
    let text = tidy(text);
    match text.chars().count() {
        0 => Ok(None),
        length if length > limit as usize => Err(say!(
            lang,
            "The text has {length} characters and the limit is {limit} (maxHandoffChars). Shorten it.",
            "文本有 {length} 个字符，上限为 {limit}（maxHandoffChars），请缩短。"
        )),
        _ => Ok(Some(text)),
    }
}

pub(crate) fn handoff(text: &str, limit: u32, lang: Lang) -> Result<String, String> {
    bounded(text, limit, lang)?
        .ok_or_else(|| say!(lang, "The handoff is empty. Write its text.", "交接内容为空，请填写。"))
}

pub(crate) fn head(text: &str, chars: usize) -> &str {
    text.char_indices().nth(chars).map_or(text, |(end, _)| &text[..end])
}

/// At most `chars` characters, the last of them an ellipsis if any were cut.
pub(crate) fn clip(text: &str, chars: usize) -> String {
    if head(text, chars).len() == text.len() {
        return text.to_owned();
    }
    format!("{}…", head(text, chars.saturating_sub(1)).trim_end())
}

/// Without the `。` that a Chinese keyboard habitually ends a line with.
pub(crate) fn without_full_stop(text: &str) -> &str {
    text.trim_end().trim_end_matches('。')
}

pub(crate) fn first_sentence(text: &str) -> &str {
    let text = text.trim_start();
    let ends = ["\n", "\r", ". ", "? ", "! ", "。", "？", "！"].into_iter().filter_map(|end| text.find(end));
    text[..ends.min().unwrap_or(text.len())].trim_end().trim_end_matches('.')
}
