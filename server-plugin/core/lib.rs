//! The Wasm core: thin functions that carry values between the server rows and the pure crates.

mod boundary;
mod brainstorm;
mod config;
mod confine;
mod copy;
mod gate;
mod plan;
mod repair;
mod restore;
mod sol;
mod status;
mod trial;
mod workspace;
