//! Values that can be read, but would never match what their writer meant.

use serde_json::Value;
use tiller_text::{Words, say};

use crate::value::QUOTES;
use crate::{Key, Kind, TextCheck};

/// `value` has been through `read_value`.
pub(crate) fn flaw(key: &Key, value: &Value, check: TextCheck) -> Option<Words> {
    let entries = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    entries.iter().filter_map(Value::as_str).find_map(|entry| match key.kind {
        Kind::Commands => check(key, entry).err(),
        Kind::Pattern(_) => between_slashes(entry).map(|bare| {
            Words::from_fn(|lang| {
                say!(
                    lang,
                    "Write it with no slashes around it and no flags: {bare}",
                    "请去掉两侧的斜杠和标志：{bare}"
                )
            })
        }),
        Kind::Name | Kind::Names(_) if entry.contains(QUOTES) => Some(Words::from_fn(|lang| {
            say!(
                lang,
                "{entry} has a quote with no partner. Write the name without quotes.",
                "{entry} 中的引号不成对。请去掉引号。"
            )
        })),
        Kind::Name | Kind::Names(_) => is_expression(entry).then(|| {
            Words::from_fn(|lang| {
                say!(
                    lang,
                    "“{entry}” is a regular expression, but this takes plain names.",
                    "“{entry}”是正则表达式，但这里只接受普通名称。"
                )
            })
        }),
        _ => None,
    })
}

/// The inside of a JavaScript literal such as `/^glm-/i`.
fn between_slashes(text: &str) -> Option<&str> {
    let (inside, flags) = text.strip_prefix('/')?.rsplit_once('/')?;
    flags.chars().all(|flag| "dgimsuvy".contains(flag)).then_some(inside)
}

fn is_expression(name: &str) -> bool {
    between_slashes(name).is_some()
        || name.starts_with('^')
        || name.ends_with('$')
        || name.contains(['|', '\\'])
}
