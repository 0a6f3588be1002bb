//! Who moves the camera: the person, or else whatever keeps the map in view as it changes.

use super::{Camera, Rect, Size};

/// More new cards than this at once, as after Unfold all, call for an overview.
const FLOOD: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    pub camera: Camera,
    map: Size,
    window: Size,
    /// The person has panned or zoomed since the map was last fitted.
    steered: bool,
}

/// A map that has just been laid out.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub map: Size,
    pub window: Size,
    /// The selected card, and where it was before.
    pub card: Rect,
    pub before: Option<Rect>,
    pub newly_selected: bool,
    /// Its children have just appeared.
    pub unfolded: bool,
    /// How many more cards show.
    pub added: usize,
}

impl Framing {
    pub fn after(last: Option<Self>, change: Change) -> Self {
        let Change { map, window, card, newly_selected, unfolded, .. } = change;
        let steered = last.is_some_and(|last| last.steered);
        let (whole, around) = (Camera::fit(map, window), Camera::around(card, map, window));
        let camera = match last.zip(change.before) {
            _ if !steered && whole.is_readable() => whole,
            None => around,
            Some((last, _)) if newly_selected && last.camera.is_far() => around,
            Some(_) if change.added > FLOOD && !newly_selected && !unfolded => whole,
            Some((last, _)) if !steered && !last.camera.is_readable() => whole,
            Some((last, _)) if !steered && last.camera.is_close() => around,
            Some((last, before)) => {
                let held = last.camera.following(card, before);
                let held = if unfolded { held.revealing(card.beside(), window) } else { held };
                if unfolded || newly_selected || last.window != window {
                    held.revealing(card, window)
                } else {
                    held
                }
            }
        };
        Self { camera, map, window, steered }
    }

    pub fn fitted(self) -> Self {
        Self { camera: Camera::fit(self.map, self.window), steered: false, ..self }
    }

    pub fn panned(self, by: (f64, f64)) -> Self {
        Self { camera: self.camera.panned(by, self.map, self.window), steered: true, ..self }
    }

    /// About a point of the window, by default its centre.
    pub fn zoomed(self, factor: f64, about: Option<(f64, f64)>) -> Self {
        let centre = ((self.window.width / 2).into(), (self.window.height / 2).into());
        Self { camera: self.camera.zoomed(factor, about.unwrap_or(centre)), ..self }.panned((0.0, 0.0))
    }
}
