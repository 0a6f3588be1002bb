use leptos::prelude::*;

pub const CHECK: &str = "M3 8.5l3.5 3.5L13 4.5";
pub const CHEVRON: &str = "M3.2 5.8 8 10.6l4.8-4.8";

/// A decorative line drawing on a 16 by 16 grid.
pub fn icon(path: &'static str) -> AnyView {
    view! {
        <svg class="tiller-icon" viewBox="0 0 16 16" aria-hidden="true">
            <path d=path />
        </svg>
    }
    .into_any()
}
