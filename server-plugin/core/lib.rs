//! The Wasm core.
