//! A key combination, as people write one.

use std::fmt;

use tiller_text::typed::fold;
use tiller_text::{Words, say};

const NAMED_KEYS: [&str; 7] = ["Tab", "Enter", "Space", "Home", "End", "PageUp", "PageDown"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shortcut {
    pub ctrl: bool,
    pub alt: bool,
    pub shift: bool,
    pub meta: bool,
    /// An upper-case letter, a digit, a punctuation mark, `F1` to `F12`, or a name such as `Tab`.
    pub key: String,
}

impl Shortcut {
    pub const OFF: &str = "off";

    /// `None` when the text turns the shortcut off.
    pub fn parse(text: &str) -> Result<Option<Self>, Words> {
        let text = fold(text);
        if matches!(text.as_str(), "" | "off" | "none" | "false" | "no" | "disabled" | "关闭" | "关") {
            return Ok(None);
        }
        let mut shortcut = Self::default();
        for part in text.split(['+', '-', ' ']).filter(|part| !part.is_empty()) {
            match part {
                "ctrl" | "control" => shortcut.ctrl = true,
                "alt" | "option" | "opt" => shortcut.alt = true,
                "shift" => shortcut.shift = true,
                "meta" | "cmd" | "command" | "super" | "win" => shortcut.meta = true,
                _ if shortcut.key.is_empty() => shortcut.key = key_name(part).ok_or_else(malformed)?,
                _ => return Err(malformed()),
            }
        }
        if shortcut.key.is_empty() {
            return Err(malformed());
        }
        if shortcut.gets_in_the_way_of_typing() {
            return Err(Words::from_fn(|lang| {
                say!(
                    lang,
                    "{shortcut} is needed for typing. Add Ctrl, Alt or Meta.",
                    "输入文字时会用到 {shortcut}。请加上 Ctrl、Alt 或 Meta。"
                )
            }));
        }
        if shortcut.is_taken() {
            return Err(Words::from_fn(|lang| {
                say!(
                    lang,
                    "{shortcut} is already used for editing, or by the browser or system. Try Alt and a letter.",
                    "{shortcut} 已用于编辑文字，或已被浏览器或系统占用。可改用 Alt 加字母。"
                )
            }));
        }
        Ok(Some(shortcut))
    }

    /// Taking one of these would break it, or the page would never be sent it.
    fn is_taken(&self) -> bool {
        let taken = match (self.ctrl || self.meta, self.alt) {
            (true, false) if self.shift => "C N Q R T V W Z = Tab Home End PageUp PageDown",
            (true, false) => "A C F L N Q R T V W X Y Z 0 = Tab Enter Home End PageUp PageDown F4 F5",
            (false, true) => "Tab Home F4",
            (false, false) => "F5 F11 F12",
            (true, true) => "",
        };
        taken.split(' ').any(|key| key == self.key)
    }

    fn gets_in_the_way_of_typing(&self) -> bool {
        let shift_tab = self.shift && self.key == "Tab";
        !(self.ctrl || self.alt || self.meta || shift_tab || is_function_key(&self.key))
    }
}

fn is_function_key(key: &str) -> bool {
    key.strip_prefix('F').and_then(|number| number.parse().ok()).is_some_and(|n: u8| (1..=12).contains(&n))
}

fn key_name(part: &str) -> Option<String> {
    let upper = part.to_ascii_uppercase();
    if part.len() == 1 || is_function_key(&upper) {
        return Some(upper);
    }
    NAMED_KEYS.iter().find(|name| name.eq_ignore_ascii_case(part)).map(|&name| name.into())
}

fn malformed() -> Words {
    Words::from_fn(|lang| {
        say!(
            lang,
            "Write modifiers and one key, such as Alt+P or Shift+Tab, or write off.",
            "请写修饰键加一个按键，例如 Alt+P 或 Shift+Tab；填 off 则关闭。"
        )
    })
}

impl fmt::Display for Shortcut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let held = [(self.ctrl, "Ctrl+"), (self.alt, "Alt+"), (self.shift, "Shift+"), (self.meta, "Meta+")];
        for (_, name) in held.iter().filter(|(down, _)| *down) {
            f.write_str(name)?;
        }
        f.write_str(&self.key)
    }
}
