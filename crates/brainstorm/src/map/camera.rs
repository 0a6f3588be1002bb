//! What part of the map a window shows.

use super::{CARD_WIDTH, Rect, Size};

const MARGIN: f64 = 32.0;
/// Below this, titles are hard to read.
const READABLE: f64 = 0.8;
/// Below this, cards are drawn as bars. They stop narrowing, or a tall tree would shrink to a thread.
const FAR: f64 = 0.35;
const CLOSEST: f64 = 2.0;
const FARTHEST: f64 = 0.1;
/// How much of the map always stays in the window.
const TETHER: f64 = 80.0;

/// A point of the map appears at `point * (across, zoom) + (x, y)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub x: f64,
    pub y: f64,
    pub zoom: f64,
    /// The same as `zoom`, except from afar.
    pub across: f64,
}

impl Camera {
    /// The whole map, centred and never enlarged.
    pub fn fit(map: Size, window: Size) -> Self {
        let room =
            |window: i32, map: i32| (f64::from(window) - 2.0 * MARGIN).max(1.0) / f64::from(map.max(1));
        let widest = room(window.width, map.width).min(1.0);
        let zoom = room(window.height, map.height).min(widest);
        Self::centred(map, window, zoom, zoom.max(FAR).min(widest))
    }

    /// As much as can be read around `card`.
    pub fn around(card: Rect, map: Size, window: Size) -> Self {
        let centred = Self::centred(map, window, READABLE, READABLE);
        let spare = f64::from(window.height) - MARGIN - f64::from(map.height) * READABLE;
        let level = f64::from(window.height / 2) - f64::from(card.middle()) * READABLE;
        let y = if spare < MARGIN { level.max(spare).min(MARGIN) } else { centred.y };
        Self { x: centred.x.max(MARGIN), y, ..centred }.revealing(card, window)
    }

    fn centred(map: Size, window: Size, zoom: f64, across: f64) -> Self {
        let centre = |window: i32, map: i32, scale: f64| (f64::from(window) - f64::from(map) * scale) / 2.0;
        Self {
            x: centre(window.width, map.width, across),
            y: centre(window.height, map.height, zoom),
            zoom,
            across,
        }
    }

    /// Whether stepping back would show more and still be readable.
    pub fn is_close(self) -> bool {
        self.zoom > READABLE
    }

    pub fn is_readable(self) -> bool {
        self.zoom >= READABLE
    }

    pub fn is_far(self) -> bool {
        self.zoom < FAR
    }

    /// Moves by window pixels, but never loses the map.
    pub fn panned(self, (right, down): (f64, f64), map: Size, window: Size) -> Self {
        let tethered = |at: f64, map: i32, window: i32, scale: f64| {
            at.max(TETHER - f64::from(map) * scale).min(f64::from(window) - TETHER)
        };
        let x = tethered(self.x + right, map.width, window.width, self.across);
        Self { x, y: tethered(self.y + down, map.height, window.height, self.zoom), ..self }
    }

    /// Keeps what is under the window's point `(x, y)` there.
    pub fn zoomed(self, factor: f64, (x, y): (f64, f64)) -> Self {
        let zoom = (self.zoom * factor).min(CLOSEST).max(FARTHEST.min(self.zoom));
        let across = zoom.max(self.across.min(FAR));
        Self {
            x: x - (x - self.x) * across / self.across,
            y: y - (y - self.y) * zoom / self.zoom,
            zoom,
            across,
        }
    }

    /// Moves as little as brings `card` into the window.
    pub fn revealing(self, card: Rect, window: Size) -> Self {
        let reveal = |at: f64, start: i32, length: i32, window: i32, scale: f64| {
            at.min(f64::from(window) - MARGIN - f64::from(start + length) * scale)
                .max(MARGIN - f64::from(start) * scale)
        };
        let x = reveal(self.x, card.left, CARD_WIDTH, window.width, self.across);
        Self { x, y: reveal(self.y, card.top, card.height, window.height, self.zoom), ..self }
    }

    /// Holds a card still in the window, though the map has moved it.
    pub fn following(self, card: Rect, before: Rect) -> Self {
        Self { y: self.y + f64::from(before.top - card.top) * self.zoom, ..self }
    }
}
