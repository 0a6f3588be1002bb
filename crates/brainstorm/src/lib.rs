//! The tree of directions, its handoffs, its map and its export.

pub mod wire;
