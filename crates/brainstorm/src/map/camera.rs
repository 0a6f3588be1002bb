//! What part of the map a window shows.

use super::{CARD_WIDTH, Rect, Size};

const MARGIN: f64 = 32.0;
/// Below this, titles are hard to read.
const READABLE: f64 = 0.8;
const CLOSEST: f64 = 2.0;
const FARTHEST: f64 = 0.2;
/// How much of the map always stays in the window.
const TETHER: f64 = 80.0;

/// A point of the map appears at `point * zoom + (x, y)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub x: f64,
    pub y: f64,
    pub zoom: f64,
}

impl Camera {
    /// The whole map, centred and never enlarged.
    pub fn fit(map: Size, window: Size) -> Self {
        let room =
            |window: i32, map: i32| (f64::from(window) - 2.0 * MARGIN).max(1.0) / f64::from(map.max(1));
        Self::centred(
            map,
            window,
            room(window.width, map.width).min(room(window.height, map.height)).min(1.0),
        )
    }

    /// The whole map, if its titles can then be read.
    pub fn readable_fit(map: Size, window: Size) -> Option<Self> {
        Some(Self::fit(map, window)).filter(|camera| camera.zoom >= READABLE)
    }

    /// As much as can be read around `card`.
    pub fn around(card: Rect, map: Size, window: Size) -> Self {
        let centred = Self::centred(map, window, READABLE);
        let spare = f64::from(window.height) - MARGIN - f64::from(map.height) * READABLE;
        let level = f64::from(window.height / 2) - f64::from(card.middle()) * READABLE;
        let y = if spare < MARGIN { level.max(spare).min(MARGIN) } else { centred.y };
        Self { x: centred.x.max(MARGIN), y, ..centred }.revealing(card, window)
    }

    /// Whether stepping back would show more and still be readable.
    pub fn is_close(self) -> bool {
        self.zoom > READABLE
    }

    fn centred(map: Size, window: Size, zoom: f64) -> Self {
        let centre = |window: i32, map: i32| (f64::from(window) - f64::from(map) * zoom) / 2.0;
        Self { x: centre(window.width, map.width), y: centre(window.height, map.height), zoom }
    }

    /// Moves by window pixels, but never loses the map.
    pub fn panned(self, (right, down): (f64, f64), map: Size, window: Size) -> Self {
        let tethered = |at: f64, map: i32, window: i32| {
            at.max(TETHER - f64::from(map) * self.zoom).min(f64::from(window) - TETHER)
        };
        let x = tethered(self.x + right, map.width, window.width);
        Self { x, y: tethered(self.y + down, map.height, window.height), ..self }
    }

    /// Keeps what is under the window's point `(x, y)` there.
    pub fn zoomed(self, factor: f64, (x, y): (f64, f64)) -> Self {
        let zoom = (self.zoom * factor).min(CLOSEST).max(FARTHEST.min(self.zoom));
        let ratio = zoom / self.zoom;
        Self { x: x - (x - self.x) * ratio, y: y - (y - self.y) * ratio, zoom }
    }

    /// Moves as little as brings `card` into the window.
    pub fn revealing(self, card: Rect, window: Size) -> Self {
        let reveal = |at: f64, start: i32, length: i32, window: i32| {
            at.min(f64::from(window) - MARGIN - f64::from(start + length) * self.zoom)
                .max(MARGIN - f64::from(start) * self.zoom)
        };
        let x = reveal(self.x, card.left, CARD_WIDTH, window.width);
        Self { x, y: reveal(self.y, card.top, card.height, window.height), ..self }
    }
}
