//! Controls that look and behave like the host's own.

pub mod diff;
mod dropdown;
mod icon;
pub mod kit;

pub use dropdown::{Choice, Dropdown, Look};
pub use icon::{CHECK, CHEVRON, icon};
