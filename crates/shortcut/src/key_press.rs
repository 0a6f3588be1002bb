//! Recognises the shortcut on any keyboard layout.

use crate::Shortcut;

/// A browser's `keydown` event.
#[derive(Clone, Copy, Debug, Default)]
pub struct KeyPress<'a> {
    pub key: &'a str,
    pub code: &'a str,
    pub key_code: u32,
    pub ctrl: bool,
    pub alt: bool,
    pub shift: bool,
    pub meta: bool,
    pub alt_graph: bool,
    /// An input method is composing text.
    pub composing: bool,
    /// Another listener has taken the key.
    pub handled: bool,
    /// The focus is in the message box.
    pub in_draft: bool,
}

const PUNCTUATION: [(&str, &str); 10] = [
    ("Period", "."),
    ("Comma", ","),
    ("Slash", "/"),
    ("Backslash", "\\"),
    ("Semicolon", ";"),
    ("Quote", "'"),
    ("Backquote", "`"),
    ("BracketLeft", "["),
    ("BracketRight", "]"),
    ("Equal", "="),
];

impl KeyPress<'_> {
    pub fn is(&self, shortcut: &Shortcut) -> bool {
        let Shortcut { ctrl, alt, shift, meta, key } = shortcut;
        // Windows reports AltGr, which types characters, as Ctrl and Alt together.
        let is_typing = self.composing || (self.alt_graph && self.ctrl);
        // Outside the message box, Shift+Tab must go on moving the focus.
        let is_navigating = key == "Tab" && !self.in_draft;
        (self.ctrl, self.alt, self.shift, self.meta) == (*ctrl, *alt, *shift, *meta)
            && !(self.handled || is_typing || is_navigating)
            && (self.key.eq_ignore_ascii_case(key) || self.unmodified().eq_ignore_ascii_case(key))
    }

    /// Option on macOS, and any layout without Latin letters, turn a letter into another character
    /// (`π`, `з`). The legacy key code still follows the layout; the position is the last resort.
    fn unmodified(&self) -> String {
        let is_plain = |c: &char| c.is_ascii_uppercase() || c.is_ascii_digit();
        if self.key.len() == 1 && self.key.chars().all(|c| c.is_ascii_alphabetic()) {
            self.key.into()
        } else if let Some(c) = char::from_u32(self.key_code).filter(is_plain) {
            c.into()
        } else if let Some((_, mark)) = PUNCTUATION.iter().find(|(code, _)| *code == self.code) {
            (*mark).into()
        } else {
            self.code.trim_start_matches("Key").trim_start_matches("Digit").into()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shortcut(text: &str) -> Shortcut {
        Shortcut::parse(text).unwrap().unwrap()
    }

    fn alt<'a>(key: &'a str, code: &'a str, key_code: u32) -> KeyPress<'a> {
        KeyPress { key, code, key_code, alt: true, ..KeyPress::default() }
    }

    #[test]
    fn the_key_is_found_on_every_layout() {
        for (layout, press) in [
            ("US", alt("p", "KeyP", 80)),
            ("Caps Lock", alt("P", "KeyP", 80)),
            ("Dvorak", alt("p", "KeyR", 80)),
            ("macOS", alt("π", "KeyP", 80)),
            ("macOS Dvorak", alt("π", "KeyR", 80)),
            ("macOS Firefox", KeyPress { alt_graph: true, ..alt("π", "KeyP", 80) }),
            ("Russian", alt("з", "KeyP", 0)),
            ("dead key", alt("Dead", "KeyP", 229)),
        ] {
            assert!(press.is(&shortcut("Alt+P")), "{layout}");
        }
        assert!(alt("≥", "Period", 190).is(&shortcut("Alt+.")));
        assert!(alt("\u{a0}", "Space", 32).is(&shortcut("Alt+Space")));
    }

    #[test]
    fn other_keys_are_left_alone() {
        let p = alt("p", "KeyP", 80);
        for (what, press) in [
            ("Dvorak's L", alt("l", "KeyP", 76)),
            ("macOS Dvorak's L", alt("¬", "KeyP", 76)),
            ("no modifier", KeyPress { alt: false, ..p }),
            ("an input method's", KeyPress { composing: true, ..p }),
            ("another listener's", KeyPress { handled: true, ..p }),
            ("one more modifier", KeyPress { shift: true, ..p }),
        ] {
            assert!(!press.is(&shortcut("Alt+P")), "{what}");
        }
        let ctrl_alt = KeyPress { ctrl: true, ..p };
        assert!(ctrl_alt.is(&shortcut("Ctrl+Alt+P")));
        assert!(!KeyPress { key: "ö", alt_graph: true, ..ctrl_alt }.is(&shortcut("Ctrl+Alt+P")));
    }

    #[test]
    fn shift_tab_works_only_in_the_message_box() {
        let press = KeyPress { alt: false, shift: true, ..alt("Tab", "Tab", 9) };
        assert!(!press.is(&shortcut("Shift+Tab")));
        assert!(KeyPress { in_draft: true, ..press }.is(&shortcut("Shift+Tab")));
    }
}
