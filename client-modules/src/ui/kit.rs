//! The few shapes that most views are built from. Each takes its closures boxed and is
//! compiled once, which keeps the Wasm small.

use leptos::html::custom;
use leptos::prelude::*;

use crate::ui::icon;

type Source<T> = Box<dyn Fn() -> T + Send + Sync>;

pub fn el(tag: &'static str, class: &'static str, children: Vec<AnyView>) -> AnyView {
    custom(tag).attr("class", (!class.is_empty()).then_some(class)).child(children).into_any()
}

pub fn words(text: &str) -> AnyView {
    text.to_owned().into_any()
}

/// Nothing, if the text is empty.
pub fn text(tag: &'static str, class: &'static str, text: &str) -> AnyView {
    if text.is_empty() { ().into_any() } else { el(tag, class, vec![words(text)]) }
}

/// Sets a command that the sentence quotes as code. With any more backticks, some are the command's own.
pub fn with_code(sentence: &str) -> AnyView {
    match sentence.split('`').collect::<Vec<_>>()[..] {
        [before, command, after] => vec![words(before), text("code", "", command), words(after)].into_any(),
        _ => words(sentence),
    }
}

/// Redrawn whenever anything it reads changes.
pub fn live(view: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let view: Source<AnyView> = Box::new(view);
    view.into_any()
}

/// Redrawn only when `key` changes, so that focus and typing inside it survive everything else.
pub fn redraw_on(
    key: impl Fn() -> String + Send + Sync + 'static,
    view: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    keyed(Box::new(key), Box::new(view))
}

pub fn when(
    shown: impl Fn() -> bool + Send + Sync + 'static,
    view: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    gated(Box::new(shown), Box::new(view))
}

/// Changes only when its text does.
pub fn memo(source: Source<String>) -> Memo<String> {
    Memo::new(move |_| source())
}

/// Runs now, and again whenever anything it reads changes.
pub fn watch(run: Box<dyn FnMut()>) {
    Effect::new(run);
}

fn keyed(key: Source<String>, view: Source<AnyView>) -> AnyView {
    let key = memo(key);
    live(move || {
        // A memo that is tracked but never read does not run.
        drop(key.read());
        untrack(&view)
    })
}

fn gated(shown: Source<bool>, view: Source<AnyView>) -> AnyView {
    let shown = memo(Box::new(move || shown().to_string()));
    live(move || if *shown.read() == "true" { untrack(&view) } else { ().into_any() })
}

pub struct Button {
    class: &'static str,
    drawing: Option<&'static str>,
    label: String,
    hint: &'static str,
}

const ICON_ONLY: &str = "tiller-button tiller-ghost tiller-round";

impl Button {
    fn new(class: &'static str, label: &str) -> Self {
        Self { class, drawing: None, label: label.into(), hint: "" }
    }

    pub fn plain(label: &str) -> Self {
        Self::new("tiller-button", label)
    }

    pub fn primary(label: &str) -> Self {
        Self::new("tiller-button tiller-primary", label)
    }

    pub fn ghost(label: &str) -> Self {
        Self::new("tiller-button tiller-ghost", label)
    }

    /// The label is its name and its tooltip.
    pub fn round(drawing: &'static str, label: &str) -> Self {
        Self::new(ICON_ONLY, label).icon(drawing)
    }

    pub fn icon(self, drawing: &'static str) -> Self {
        Self { drawing: Some(drawing), ..self }
    }

    pub fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    pub fn view(self, press: impl Fn() + 'static) -> AnyView {
        self.boxed(Box::new(press))
    }

    fn boxed(self, press: Box<dyn Fn()>) -> AnyView {
        let Self { class, drawing, label, hint } = self;
        let (shown, title) = if class == ICON_ONLY { ("", label.as_str()) } else { (label.as_str(), hint) };
        let children: Vec<_> = drawing.map(icon).into_iter().chain([text("span", "", shown)]).collect();
        let title = (!title.is_empty()).then(|| title.to_owned());
        view! {
            <button type="button" class=class aria-label=label title=title on:click=move |_| press()>
                {children}
            </button>
        }
        .into_any()
    }
}
