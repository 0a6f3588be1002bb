//! Every view of Tiller. The shim mounts them in DSH's slots; the gallery mounts them on sample data.

mod app;
mod brainstorm;
mod bridge;
#[cfg(feature = "gallery")]
mod gallery;
mod mount;
mod plan;
mod settings;
mod sol;
mod transcript;
mod ui;

fn main() {
    #[cfg(feature = "gallery")]
    gallery::show();
}
