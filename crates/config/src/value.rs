//! Reads one config value, as saved in YAML or typed in Settings, into its one clean form.

use serde_json::{Value, json};
use tiller_shortcut::Shortcut;
use tiller_text::typed::{fold, nearest};
use tiller_text::{Words, say};

use crate::{Key, Kind};

/// Says what is wrong with a regular expression or a command prefix. Passed in, so that only the server
/// carries their parsers.
pub type TextCheck<'a> = &'a dyn Fn(&Key, &str) -> Result<(), Words>;

pub(crate) const QUOTES: [char; 9] = ['"', '\'', '`', '“', '”', '‘', '’', '「', '」'];

pub fn read_value(key: &Key, raw: &Value, check: TextCheck) -> Result<Value, Words> {
    match key.kind {
        Kind::Flag(_) => flag(&text(raw)?).map(Value::Bool),
        Kind::Text(_) => text(raw).map(Value::String),
        Kind::Name => Ok(unquoted(&text(raw)?).into()),
        Kind::Pattern(_) => {
            let pattern = text(raw)?;
            check(key, unquoted(&pattern)).map(|()| unquoted(&pattern).into())
        }
        Kind::Names(_) => list(raw, names),
        Kind::Commands => list(raw, commands),
        Kind::Choice(options) => choice(&text(raw)?, options).map(Value::from),
        Kind::Count { default: None, .. } | Kind::Amount(None) | Kind::Model if is_blank(raw) => {
            Ok(Value::Null)
        }
        Kind::Count { min, max, .. } => count(&text(raw)?, min, max).map(Value::from),
        Kind::Amount(_) => amount(&text(raw)?).map(Value::from),
        Kind::Model => model(raw),
        Kind::Shortcut(_) => {
            Ok(Shortcut::parse(&text(raw)?)?.map_or(Shortcut::OFF.into(), |keys| keys.to_string()).into())
        }
    }
}

/// The text that Settings shows for a clean value, and that reads back as the same value.
pub fn value_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(value_text).collect::<Vec<_>>().join("\n"),
        Value::Object(_) => match (&value["provider"], value_text(&value["model"])) {
            (Value::String(provider), model) => format!("{provider}/{model}"),
            (_, model) => model,
        },
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::Bool(on) => on.to_string(),
    }
}

fn is_blank(raw: &Value) -> bool {
    raw.is_null() || raw.as_str().is_some_and(|text| matches!(fold(text).as_str(), "" | "none" | "null"))
}

fn text(raw: &Value) -> Result<String, Words> {
    match raw {
        Value::Array(_) | Value::Object(_) => Err(Words::from_fn(|lang| {
            say!(lang, "Give one value, not a list or a map.", "请填写单个值，而不是列表或映射。")
        })),
        _ => Ok(value_text(raw).trim().into()),
    }
}

fn flag(text: &str) -> Result<bool, Words> {
    match fold(text).as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err(Words::from_fn(|lang| say!(lang, "Write true or false.", "请填写 true 或 false。"))),
    }
}

fn list(raw: &Value, items: fn(&str) -> Vec<&str>) -> Result<Value, Words> {
    let entries = raw.as_array().map_or(std::slice::from_ref(raw), Vec::as_slice);
    let not_text = |_| Words::from_fn(|lang| say!(lang, "Give a list of texts.", "请填写文本列表。"));
    let entries = entries.iter().map(text).collect::<Result<Vec<_>, _>>().map_err(not_text)?;
    Ok(entries.iter().flat_map(|entry| items(entry)).filter(|item| !item.is_empty()).collect())
}

/// They may be pasted as the manual shows them: `["a", "b"]`.
fn names(text: &str) -> Vec<&str> {
    let text = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    unquoted(text).split(['\n', ',', '，', '、', ';', '；']).map(unquoted).collect()
}

fn commands(text: &str) -> Vec<&str> {
    // The shell's own quotes around a path make one word of it.
    let is_path = |line: &str| {
        let program = line.split_whitespace().next().unwrap_or_default();
        line.starts_with(['"', '\'']) && program.contains(['/', '\\']) && !line.contains(" -")
    };
    text.lines().map(str::trim).map(|line| if is_path(line) { line } else { unquoted(line) }).collect()
}

/// Without the quotes around the whole of it.
fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let inside = text.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES));
    inside.filter(|inside| !inside.contains(QUOTES)).map_or(text, str::trim)
}

fn choice(text: &str, options: &'static [&'static str]) -> Result<&'static str, Words> {
    let word = fold(text).replace(['_', ' '], "-");
    options.iter().copied().find(|option| *option == word).ok_or_else(|| {
        let (all, near) = (options.join(", "), nearest(&word, options.iter().copied()).unwrap_or_default());
        Words::from_fn(|lang| {
            say!(lang, "Choose one of {all}. Did you mean {near}?", "请从 {all} 中选择。是否想写 {near}？")
        })
    })
}

fn count(text: &str, min: u32, max: u32) -> Result<u32, Words> {
    let text = fold(text);
    let mut groups = text.split([',', '_', ' ']);
    let grouped_by_thousands = groups.next().is_some() && groups.all(|group| group.len() == 3);
    let number = text.replace([',', '_', ' '], "").parse().ok();
    // Where the only maximum is that of `u32`, it is named only if the number is that long.
    let name_max = max < u32::MAX || text.len() >= max.to_string().len();
    number.filter(|n| grouped_by_thousands && (min..=max).contains(n)).ok_or_else(|| match name_max {
        true => Words::from_fn(|lang| {
            say!(lang, "Write a whole number from {min} to {max}.", "请填写 {min} 到 {max} 之间的整数。")
        }),
        false => Words::from_fn(|lang| {
            say!(lang, "Write a whole number, {min} or more.", "请填写不小于 {min} 的整数。")
        }),
    })
}

fn amount(text: &str) -> Result<f64, Words> {
    let text = fold(text).replace('。', ".");
    if text.contains(',') {
        return Err(Words::from_fn(|lang| {
            say!(
                lang,
                "A comma could mark decimals or thousands. Write it like 1250.5.",
                "逗号既可能表示小数也可能表示千位。请写成 1250.5 这样。"
            )
        }));
    }
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0).ok_or_else(|| {
        Words::from_fn(|lang| say!(lang, "Write a number, 0 or more.", "请填写不小于 0 的数字。"))
    })
}

fn model(raw: &Value) -> Result<Value, Words> {
    let malformed =
        || Words::from_fn(|lang| say!(lang, "Write it as provider/model.", "请写成 提供方/模型。"));
    let field = |name| text(&raw[name]).map(|text| Some(text).filter(|text| !text.is_empty()));
    let (provider, model, effort) = match raw {
        Value::Object(_) => {
            (field("provider")?, field("model")?.unwrap_or_default(), field("reasoningEffort")?)
        }
        Value::String(route) => match route.split_once(['/', '／']) {
            Some((provider, model)) => (Some(provider.trim().into()), model.trim().into(), None),
            None => (None, route.trim().into(), None),
        },
        _ => return Err(malformed()),
    };
    if model.is_empty() || provider.as_ref().is_some_and(String::is_empty) {
        return Err(malformed());
    }
    Ok(json!({ "provider": provider, "model": model, "reasoningEffort": effort }))
}
