//! What every view shares: the host's language and the server's status.

use leptos::prelude::*;
use tiller_status::TillerStatus;
use tiller_text::Lang;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::bridge;

thread_local! {
    static LANG: ArcRwSignal<Lang> = ArcRwSignal::default();
    static STATUS: ArcRwSignal<TillerStatus> = ArcRwSignal::default();
}

/// Reactive.
pub fn lang() -> Lang {
    LANG.with(ArcRwSignal::get)
}

/// Reads the server's status. Reactive.
pub fn with_status<T>(read: impl FnOnce(&TillerStatus) -> T) -> T {
    STATUS.with(|status| status.with(read))
}

/// Returns the language that the locale stands for.
#[wasm_bindgen(js_name = setLocale)]
pub fn set_locale(locale: &str) -> Ts<Lang> {
    let lang = Lang::of_locale(locale);
    LANG.with(|current| current.maybe_update(|current| std::mem::replace(current, lang) != lang));
    Ts::new_unchecked(bridge::to_js(&lang))
}

#[wasm_bindgen(js_name = setStatus)]
pub fn set_status(status: Ts<TillerStatus>) -> Result<(), JsError> {
    let status = bridge::from_js(status.into()).map_err(|why| JsError::new(&why))?;
    STATUS.with(|current| current.set(status));
    Ok(())
}
