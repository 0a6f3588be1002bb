//! Fitting texts into what is left of a model's context window.

use serde::Deserialize;

/// For a model that does not say how large its window is.
const ASSUMED_WINDOW: u32 = 64_000;
/// Sizes are in thirds of a token. Figures and code run to about three ASCII characters a token, and other
/// scripts to about one.
pub(crate) const TOKEN: usize = 3;

/// In tokens.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct ReaderContext {
    pub window: Option<u32>,
    pub used: u32,
    /// The text of the messages that are about to be added.
    pub entering: String,
}

impl ReaderContext {
    fn window(&self) -> usize {
        self.window.unwrap_or(ASSUMED_WINDOW) as usize
    }

    /// The last quarter of the window stays free for the reply and for compaction. One message takes half of
    /// what is left below that, and at most a quarter of the window.
    pub(crate) fn room(&self) -> usize {
        let quarter = self.window() / 4;
        ((quarter * 3).saturating_sub(self.used as usize + size(&self.entering) / TOKEN) / 2).min(quarter)
            * TOKEN
    }

    /// A notice is sent only once, so it gets some room even in a full window.
    pub(crate) fn room_for_notice(&self) -> usize {
        self.room().max(self.window() / 32 * TOKEN)
    }
}

fn size_of(c: char) -> usize {
    if c.is_ascii() { 1 } else { TOKEN }
}

pub(crate) fn size(text: &str) -> usize {
    text.chars().map(size_of).sum()
}

/// The most that each may take, if the smaller ones are kept whole and the total fits `room`.
pub(crate) fn share(mut sizes: Vec<usize>, mut room: usize) -> usize {
    sizes.sort_unstable();
    for (index, &size) in sizes.iter().enumerate() {
        let even = room / (sizes.len() - index);
        if size > even {
            return even;
        }
        room -= size;
    }
    usize::MAX
}

fn bytes_within(chars: impl Iterator<Item = char>, room: usize) -> usize {
    let mut taken = 0;
    let fits = |&c: &char| {
        taken += size_of(c);
        taken <= room
    };
    chars.take_while(fits).map(char::len_utf8).sum()
}

pub(crate) fn start(text: &str, room: usize) -> &str {
    &text[..bytes_within(text.chars(), room)]
}

/// Its start and its end. A rule or a next action often comes last.
pub(crate) fn ends(text: &str, room: usize) -> (&str, &str) {
    let head = start(text, room - room / 3);
    let rest = &text[head.len()..];
    (head, &rest[rest.len() - bytes_within(rest.chars().rev(), room / 3)..])
}
