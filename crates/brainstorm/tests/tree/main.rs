//! The crate through its public API, driven by a stand-in for the host.

mod commands;
mod converge;
mod delivery;
mod host;
mod lifecycle;
mod markdown;
mod property;
mod splitting;
