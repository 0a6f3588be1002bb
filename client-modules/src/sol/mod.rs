//! Sol's chip in the composer, the panel that it opens, and the preset's row in Settings.

mod budgets;
mod changes;
mod checks;
mod chip;
mod feed;
mod mode;
mod panel;
mod preset;
mod proof;
mod restore;

use leptos::prelude::*;
use serde::Deserialize;
use tiller_sol::evidence::SolVerdict;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

pub use self::chip::sol_chip;
pub use self::preset::preset_row;
use crate::mount::{MountedView, mount};
use crate::ui::kit::text;

pub const SUN: &str = "M8 5.2a2.8 2.8 0 1 0 0 5.6 2.8 2.8 0 0 0 0-5.6zM8 1.3v1.5M8 13.2v1.5M1.3 8h1.5M13.2 8h1.5\
                       M3.3 3.3l1 1M11.7 11.7l1 1M3.3 12.7l1-1M11.7 4.3l1-1";
const WARNING: &str = "M8 2.3 14.3 13.3H1.7zM8 6.5v3M8 11.4v.1";

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Tsify)]
pub struct SolChipProps {
    pub session: String,
    /// Differs whenever the session's log or model may have changed the view.
    pub stamp: String,
    /// Of the window.
    pub width: i32,
    pub height: i32,
}

#[wasm_bindgen(js_name = mountSolChip)]
pub fn mount_sol_chip(element: HtmlElement, props: Ts<SolChipProps>) -> Result<MountedView, JsError> {
    mount(element, props, sol_chip)
}

fn badge(verdict: Option<SolVerdict>) -> AnyView {
    let class = match verdict {
        Some(SolVerdict::Pass) => "tiller-sol-badge tiller-sol-good",
        Some(SolVerdict::Fail | SolVerdict::Blocked) => "tiller-sol-badge tiller-sol-bad",
        _ => "tiller-sol-badge",
    };
    text("span", class, verdict.map_or("", SolVerdict::name))
}
