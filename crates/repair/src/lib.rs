//! Judges how a model stream ended.
