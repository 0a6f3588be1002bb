//! What the person typed and has not sent. It is mirrored in the browser tab's storage, so it outlasts
//! the view, a reload and a replaced Wasm instance.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = sessionStorage, js_name = getItem)]
    fn stored(key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch, js_namespace = sessionStorage, js_name = setItem)]
    fn store(key: &str, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_namespace = sessionStorage, js_name = removeItem)]
    fn forget(key: &str) -> Result<(), JsValue>;
}

thread_local!(static DRAFTS: ArcRwSignal<Vec<(String, String)>> = ArcRwSignal::default());

#[derive(Clone)]
pub struct Draft(String);

impl Draft {
    pub fn new(name: &[&str]) -> Self {
        Self(["tiller.brainstorm.", &name.join(".")].concat())
    }

    /// Reactive. Empty if there is none.
    pub fn get(&self) -> String {
        let held = DRAFTS.with(|all| all.read().iter().find(|(key, _)| *key == self.0).cloned());
        held.map(|(_, text)| text).or_else(|| stored(&self.0).ok()?).unwrap_or_default()
    }

    pub fn set(&self, text: &str) {
        // A full or forbidden storage costs only the mirror.
        drop(if text.is_empty() { forget(&self.0) } else { store(&self.0, text) });
        DRAFTS.with(|all| {
            let mut all = all.write();
            all.retain(|(key, _)| *key != self.0);
            all.extend((!text.is_empty()).then(|| (self.0.clone(), text.into())));
        });
    }
}
