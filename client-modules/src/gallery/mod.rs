//! Every view on sample data, for `trunk serve`. Compiled only with the `gallery` feature.

mod brainstorm;
mod plan;
mod settings;
mod sol;
mod transcript;

use leptos::prelude::*;
use tiller_text::Lang;
use wasm_bindgen::prelude::*;

use crate::{app, bridge};

/// Stands in for the server and the host: answers the calls it knows.
type Answers = fn(&str, &JsValue) -> Option<JsValue>;

struct Exhibit {
    title: &'static str,
    view: fn() -> AnyView,
    answers: Answers,
}

const EXHIBITS: &[Exhibit] =
    &[plan::EXHIBIT, sol::EXHIBIT, brainstorm::EXHIBIT, transcript::EXHIBIT, settings::EXHIBIT];

pub fn show() {
    let call =
        Closure::<dyn Fn(String, JsValue) -> Result<JsValue, JsValue>>::new(|method: String, payload| {
            let answer = EXHIBITS.iter().find_map(|exhibit| (exhibit.answers)(&method, &payload));
            answer.ok_or_else(|| format!("The gallery has no answer for {method}.").into())
        });
    let on_panic = Closure::<dyn Fn(String)>::new(|message: String| leptos::logging::error!("{message}"));
    bridge::connect(call.into_js_value().into(), on_panic.into_js_value().into());
    settings::publish_status();
    mount_to_body(page);
}

fn page() -> impl IntoView {
    let toggle_language = |_| {
        app::set_locale(if untrack(app::lang) == Lang::En { "zh" } else { "en" });
        settings::publish_status();
    };
    let toggle_theme = |_| drop(document().body().map(|body| body.toggle_attribute("data-dark")));
    let exhibit = |exhibit: &Exhibit| {
        view! {
            <section class="exhibit">
                <h2>{exhibit.title}</h2>
                <div class="tiller">{(exhibit.view)()}</div>
            </section>
        }
    };
    view! {
        <header class="tiller">
            <h1>"Tiller gallery"</h1>
            <button class="tiller-button" on:click=toggle_language>"English / 中文"</button>
            <button class="tiller-button" on:click=toggle_theme>"Light / dark"</button>
        </header>
        <main>{EXHIBITS.iter().map(exhibit).collect_view()}</main>
    }
}
