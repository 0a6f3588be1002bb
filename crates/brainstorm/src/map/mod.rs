//! The tree as a picture: which nodes show, where their cards go, and what part the window sees.

mod camera;
mod framing;
mod layout;
mod outline;

pub use camera::Camera;
pub use framing::{Change, Framing};
pub use layout::{CARD_WIDTH, Layout, Rect, Size, layout};
pub use outline::{Fold, Outline, Row, Step, ancestors, opening_folds};
