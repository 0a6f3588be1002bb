//! The one way out of Wasm: named calls, which the shim sends to the server or to the host's page.

use std::cell::RefCell;

use js_sys::{Function, Promise};
use leptos::prelude::untrack;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tiller_text::{Lang, Phrase, say};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::app::lang;

thread_local!(static SHIM: RefCell<Option<(Function, Function)>> = const { RefCell::new(None) });

/// A panic leaves this instance unusable; `on_panic` lets the shim replace it.
#[wasm_bindgen]
pub fn connect(
    #[wasm_bindgen(unchecked_param_type = "(method: string, payload: never) => Promise<unknown>")]
    call: Function,
    #[wasm_bindgen(unchecked_param_type = "(message: string) => void")] on_panic: Function,
) {
    SHIM.set(Some((call, on_panic)));
    std::panic::set_hook(Box::new(|panic| {
        if let Some((_, on_panic)) = SHIM.with_borrow(Clone::clone) {
            drop(on_panic.call1(&JsValue::NULL, &panic.to_string().into()));
        }
    }));
}

const UNREACHABLE: Phrase =
    say!("DSH did not answer. Try again once it is back.", "DSH 没有响应。请在它恢复后重试。");

/// Whether the error is one that a later answer from the server makes untrue.
pub fn is_unreachable(error: &str) -> bool {
    Lang::ALL.iter().any(|&lang| error == UNREACHABLE.get(lang))
}

/// Starts the call at once. An error is a sentence for the person.
pub fn call<Answer: DeserializeOwned, Payload: Serialize>(
    method: &str,
    payload: &Payload,
) -> impl Future<Output = Result<Answer, String>> + use<Answer, Payload> {
    let answer = send(method, &to_js(payload));
    async move { from_js(answer.await.map_err(|error| message_of(&error))?) }
}

fn send(method: &str, payload: &JsValue) -> JsFuture {
    let sent = match SHIM.with_borrow(Clone::clone) {
        Some((call, _)) => call.call2(&JsValue::NULL, &method.into(), payload),
        None => Err("Tiller is not connected.".into()),
    };
    sent.map_or_else(|error| Promise::reject(&error), |answer| Promise::resolve(&answer)).into()
}

fn message_of(error: &JsValue) -> String {
    match error.dyn_ref::<js_sys::Error>() {
        // The shim's name for a call that never reached the server.
        Some(error) if error.name() == "NetworkError" => UNREACHABLE.get(untrack(lang)).into(),
        Some(error) => error.message().into(),
        None => error.as_string().unwrap_or_default(),
    }
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or(JsValue::NULL)
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, String> {
    serde_wasm_bindgen::from_value(value).map_err(|error| message_of(&error.into()))
}
