//! How values and panics cross to JavaScript.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// A typed value for JavaScript, or an exception that leaves the instance healthy.
pub type Reply<T> = Result<Ts<T>, JsError>;

pub fn read<T: Tsify + DeserializeOwned>(value: &Ts<T>) -> Result<T, JsError> {
    serde_wasm_bindgen::from_value(value.js_value()).map_err(to_error)
}

/// Writes plain JSON data (`null` and objects, never `undefined` or `Map`), which the host can log and cache.
pub fn reply<T: Tsify + Serialize>(value: &T) -> Reply<T> {
    value.serialize(&Serializer::json_compatible()).map(Ts::new_unchecked).map_err(to_error)
}

fn to_error(error: serde_wasm_bindgen::Error) -> JsError {
    JsError::new(&error.to_string())
}

/// A trap carries no message, so the loader asks to be told just before one.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(
    #[wasm_bindgen(unchecked_param_type = "(message: string) => void")] listener: js_sys::Function,
) {
    thread_local!(static LISTENER: std::cell::OnceCell<js_sys::Function> = const { std::cell::OnceCell::new() });
    LISTENER.with(|cell| drop(cell.set(listener)));
    std::panic::set_hook(Box::new(|panic| {
        LISTENER.with(|cell| cell.get().map(|tell| tell.call1(&JsValue::NULL, &panic.to_string().into())));
    }));
}
