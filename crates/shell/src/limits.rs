//! What bounds the cost of one line.

/// Longer input is not parsed.
pub const MAX_BYTES: usize = 64 * 1024;
/// How deep groups, loops, substitutions and wrappers may nest, taken together.
pub const MAX_DEPTH: usize = 64;
