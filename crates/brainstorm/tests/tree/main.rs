//! The crate through its public API, driven by a stand-in for the host.

mod commands;
mod conduct;
mod converge;
mod delivery;
mod fitting;
mod host;
mod keeping;
mod lifecycle;
mod markdown;
mod property;
mod splitting;
mod trials;
