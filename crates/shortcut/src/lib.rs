//! Keyboard shortcuts, as people write them ([`Shortcut`]) and press them ([`KeyPress`]).

mod key_press;
mod shortcut;

pub use key_press::KeyPress;
pub use shortcut::Shortcut;
