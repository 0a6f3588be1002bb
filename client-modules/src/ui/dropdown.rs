//! A button that opens a menu of choices, one of them checked.

use leptos::ev::KeyboardEvent;
use leptos::html::{Button, Div};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::{CHECK, CHEVRON, icon};

/// Between the menu and its button, and between the menu and the window's edge.
const GAP: f64 = 4.0;
const MARGIN: f64 = 12.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    pub id: String,
    pub label: String,
    /// A line or two under the label.
    pub detail: String,
    /// It does something, and is never the selected one.
    pub is_action: bool,
    pub icon: Option<&'static str>,
}

impl Choice {
    pub fn new(id: impl Into<String>, label: impl Into<String>) -> Self {
        Self { id: id.into(), label: label.into(), ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Look {
    /// Like the composer's permission control. Opens upwards.
    Composer,
    /// Like a selector in Settings.
    #[default]
    Settings,
}

/// The button is named after the selected choice.
#[component]
pub fn Dropdown(
    #[prop(into)] choices: Signal<Vec<Choice>>,
    #[prop(into)] selected: Signal<String>,
    on_select: Callback<String>,
    /// Names the menu, and describes the button unless `hint` does.
    #[prop(into)]
    label: Signal<String>,
    #[prop(optional)] look: Look,
    #[prop(optional, into)] disabled: Signal<bool>,
    /// The button's tooltip, such as why it is disabled.
    #[prop(optional, into)]
    hint: Signal<String>,
) -> impl IntoView {
    let open = RwSignal::new(false);
    let (button, menu) = (NodeRef::<Button>::new(), NodeRef::<Div>::new());
    let current = Memo::new(move |_| {
        let id = selected.get();
        choices.get().into_iter().find(|choice| choice.id == id).unwrap_or_else(|| Choice::new(&id, &id))
    });
    let close = move || {
        if let Some(button) = button.get_untracked() {
            drop(button.focus());
        }
        open.set(false);
    };

    Effect::new(move || {
        if let (true, Some(button), Some(menu)) = (open.get(), button.get(), menu.get()) {
            raise(&menu);
            place(&menu, &button, look);
            let checked = menu.query_selector("[aria-checked=true]").ok().flatten();
            focus(checked.or_else(|| menu.first_element_child()));
        }
    });

    let on_button_key = move |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "ArrowDown" | "ArrowUp") {
            event.prevent_default();
            open.set(true);
        }
    };
    let on_menu_key = move |event: KeyboardEvent| {
        let (Some(menu), Some(item)) = (menu.get_untracked(), document().active_element()) else { return };
        match event.key().as_str() {
            "ArrowDown" => focus(item.next_element_sibling().or_else(|| menu.first_element_child())),
            "ArrowUp" => focus(item.previous_element_sibling().or_else(|| menu.last_element_child())),
            "Home" => focus(menu.first_element_child()),
            "End" => focus(menu.last_element_child()),
            "Escape" => close(),
            "Tab" => return close(),
            _ => return,
        }
        event.prevent_default();
        // Otherwise Escape would also close the dialog around the menu.
        event.stop_propagation();
    };

    let item = move |choice: Choice| {
        let Choice { id, label, detail, icon: drawing, is_action } = choice;
        let checked = selected.with(|selected| *selected == id);
        view! {
            <button
                type="button"
                role=if is_action { "menuitem" } else { "menuitemradio" }
                class="tiller-menu-item"
                tabindex="-1"
                aria-checked=(!is_action).then(|| checked.to_string())
                aria-description=(!detail.is_empty()).then(|| detail.clone())
                on:click=move |_| {
                    close();
                    on_select.run(id.clone());
                }
            >
                {drawing.map(icon)}
                <span class="tiller-menu-text">
                    {label.clone()} {detail.lines().map(|line| view! { <small aria-hidden="true">{line.to_owned()}</small> }).collect_view()}
                </span>
                <span class="tiller-menu-check">{checked.then(|| icon(CHECK))}</span>
            </button>
        }
    };

    view! {
        <span class="tiller-dropdown">
            <button
                type="button"
                node_ref=button
                class=if look == Look::Composer { "tiller-trigger" } else { "tiller-selector" }
                aria-haspopup="menu"
                aria-expanded=move || open.get().to_string()
                aria-label=move || current.get().label
                title=move || Some(hint.get()).filter(|hint| !hint.is_empty()).unwrap_or_else(|| label.get())
                disabled=disabled
                on:click=move |_| open.set(true)
                on:keydown=on_button_key
            >
                {move || current.get().icon.map(icon)}
                <span class="tiller-dropdown-label">{move || current.get().label}</span>
                <span class="tiller-chevron">{icon(CHEVRON)}</span>
            </button>
            <Show when=move || open.get()>
                <div class="tiller-layer" popover="manual">
                    // It catches outside clicks with no listener on the window, so none can be left behind.
                    <div class="tiller-backdrop" on:click=move |_| close() on:wheel=move |_| close()></div>
                    <div role="menu" class="tiller-menu" node_ref=menu aria-label=label on:keydown=on_menu_key>
                        {move || choices.get().into_iter().map(item).collect_view()}
                    </div>
                </div>
            </Show>
        </span>
    }
}

fn focus(item: Option<Element>) {
    if let Some(item) = item.and_then(|item| item.dyn_into::<HtmlElement>().ok()) {
        drop(item.focus());
    }
}

/// In the browser's top layer no ancestor clips the menu, as DSH 0.2's composer would. Unlike a portal,
/// that leaves it in place in the document, so Tab order holds.
fn raise(menu: &HtmlElement) {
    if let Some(layer) = menu.parent_element() {
        drop(layer.unchecked_ref::<HtmlElement>().show_popover());
    }
}

/// Without a top layer an ancestor may be its containing block, so it moves by the difference from where it is.
fn place(menu: &HtmlElement, button: &HtmlElement, look: Look) {
    let size = |length: Result<wasm_bindgen::JsValue, _>| length.ok().and_then(|n| n.as_f64()).unwrap_or(0.0);
    let (width, height) = (size(window().inner_width()), size(window().inner_height()));
    let (own, anchor) = (menu.get_bounding_client_rect(), button.get_bounding_client_rect());
    let (above, below) = (anchor.top() - GAP - own.height(), anchor.bottom() + GAP);
    let (left, top) = match look {
        Look::Composer => (anchor.left(), if above < MARGIN { below } else { above }),
        Look::Settings => {
            (anchor.right() - own.width(), if below + own.height() > height - MARGIN { above } else { below })
        }
    };
    let left =
        left.min(width - MARGIN - own.width()).max(MARGIN) - own.left() + f64::from(menu.offset_left());
    let top = top.min(height - MARGIN - own.height()).max(MARGIN) - own.top() + f64::from(menu.offset_top());
    drop(menu.set_attribute("style", &format!("left:{}px;top:{}px", left as i32, top as i32)));
}
