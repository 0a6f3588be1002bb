//! Follows a tool call's raw arguments far enough to know whether they stop in the middle.
//!
//! The host's lenient parser completes cut JSON, so only the raw fragments show a cut. This reads strings and
//! brackets and nothing else: arguments that are sloppy but closed are the host's business.

use serde::Deserialize;

/// The state after some fragments. It fits a `u32`, and 0 is the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "u32")]
pub struct Arguments {
    opening: Opening,
    within: Within,
    depth: u32,
}

/// The first character that is not white space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Opening {
    #[default]
    None,
    Brace,
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Within {
    #[default]
    Structure,
    String,
    Escape,
}

/// Where the arguments stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Empty,
    /// Inside a string or an open bracket.
    Open,
    Object,
    /// Closed, but no object: nothing shows that `12` was not going to be `123`.
    Bare,
}

/// What the packed form has room for. Arguments nested this deep stay open for good.
const MAX_DEPTH: u32 = u32::MAX >> 4;

impl Arguments {
    /// Fragments may be split anywhere: every character that matters is ASCII.
    #[must_use]
    pub fn read(self, fragment: &str) -> Self {
        fragment.bytes().fold(self, Self::step)
    }

    fn step(mut self, byte: u8) -> Self {
        if self.opening == Opening::None && !byte.is_ascii_whitespace() {
            self.opening = if byte == b'{' { Opening::Brace } else { Opening::Other };
        }
        match (self.within, byte) {
            (Within::Escape, _) | (Within::Structure, b'"') => self.within = Within::String,
            (Within::String, b'\\') => self.within = Within::Escape,
            (Within::String, b'"') => self.within = Within::Structure,
            (Within::Structure, _) if self.depth == MAX_DEPTH => {}
            (Within::Structure, b'{' | b'[') => self.depth += 1,
            (Within::Structure, b'}' | b']') => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self
    }

    pub(crate) fn shape(self) -> Shape {
        match self.opening {
            _ if self.depth > 0 || self.within != Within::Structure => Shape::Open,
            Opening::None => Shape::Empty,
            Opening::Brace => Shape::Object,
            Opening::Other => Shape::Bare,
        }
    }
}

impl From<Arguments> for u32 {
    fn from(state: Arguments) -> Self {
        (state.depth << 4) | ((state.within as u32) << 2) | state.opening as u32
    }
}

impl From<u32> for Arguments {
    fn from(packed: u32) -> Self {
        let opening = match packed & 3 {
            0 => Opening::None,
            1 => Opening::Brace,
            _ => Opening::Other,
        };
        let within = match (packed >> 2) & 3 {
            0 => Within::Structure,
            1 => Within::String,
            _ => Within::Escape,
        };
        Self { opening, within, depth: packed >> 4 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_where_arguments_stop() {
        for (raw, shape) in [
            ("", Shape::Empty),
            (" \r\n", Shape::Empty),
            ("{}", Shape::Object),
            (r#" {"a":[1,{"b":"}]"}]} "#, Shape::Object),
            (r#"{"path":"C:\\"}"#, Shape::Object),
            (r#"{"a":"say \"{\""}"#, Shape::Object),
            ("{\"a\":\"raw\nnewline\ttab\"}", Shape::Object),
            (r#"{"regex":"\d+\.",}"#, Shape::Object),
            (r#"{"a":1}}"#, Shape::Object),
            ("{", Shape::Open),
            (r#"{"a":1"#, Shape::Open),
            (r#"{"a":"b}"#, Shape::Open),
            (r#"{"a":"b\"}"#, Shape::Open),
            (r#"{"a":"b\"#, Shape::Open),
            (r#"{"a":"\u4e"#, Shape::Open),
            (r#"{"a":[{"b":1}]"#, Shape::Open),
            (r#"{"a":1}{"a":"#, Shape::Open),
            (r#""{\"a\":1"#, Shape::Open),
            ("[1]", Shape::Bare),
            ("12", Shape::Bare),
        ] {
            assert_eq!(Arguments::default().read(raw).shape(), shape, "{raw}");
        }
    }

    #[test]
    fn nesting_past_the_limit_never_closes() {
        let deep = Arguments { opening: Opening::Brace, within: Within::Structure, depth: MAX_DEPTH - 1 };
        assert_eq!(Arguments::from(u32::from(deep.read("[[]]]"))).depth, MAX_DEPTH);
    }
}
