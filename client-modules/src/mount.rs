//! A Leptos view living inside an element that React owns.

use std::any::Any;

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::bridge;

type Update = Box<dyn Fn(JsValue) -> Result<(), String>>;

/// Freeing it unmounts the view.
#[wasm_bindgen]
pub struct MountedView {
    update: Update,
    _handle: Box<dyn Any>,
}

#[wasm_bindgen]
impl MountedView {
    pub fn update(&self, props: JsValue) -> Result<(), JsError> {
        (self.update)(props).map_err(|why| JsError::new(&why))
    }
}

/// Mounts `view`. Its signal changes only when React passes props that differ.
pub fn mount<Props>(
    element: HtmlElement,
    props: Ts<Props>,
    view: fn(Signal<Props>) -> AnyView,
) -> Result<MountedView, JsError>
where
    Props: Tsify + DeserializeOwned + PartialEq + Send + Sync + 'static,
{
    let props = ArcRwSignal::new(bridge::from_js::<Props>(props.into()).map_err(|why| JsError::new(&why))?);
    let shown = props.clone();
    let handle = leptos::mount::mount_to(element, move || view(shown.into()));
    let update = move |next| {
        let next: Props = bridge::from_js(next)?;
        if props.with_untracked(|current| *current != next) {
            props.set(next);
        }
        Ok(())
    };
    Ok(MountedView { update: Box::new(update), _handle: Box::new(handle) })
}
