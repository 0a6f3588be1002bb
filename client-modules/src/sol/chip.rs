//! The chip, and the popover that it opens. The browser closes a popover on Escape and on a click
//! outside, and draws it above whatever would clip it.

use leptos::ev::{Event, FocusEvent, KeyboardEvent};
use leptos::html::{Button, Div};
use leptos::prelude::*;
use tiller_sol::evidence::SolVerdict;
use tiller_sol::view::SolView;
use tiller_sol::{SolMode, SolPhase};
use tiller_text::say;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, Node};

use super::feed::Feed;
use super::mode::ModePicker;
use super::panel::panel;
use super::{SUN, SolChipProps, WARNING, badge};
use crate::app::lang;
use crate::brainstorm::icons::CROSS;
use crate::ui::kit::{el, live, memo, text, watch, when, words};
use crate::ui::{CHECK, icon};

/// Between the panel and the chip, and between the panel and the window's edge.
const GAP: i32 = 8;
const MARGIN: i32 = 12;
const WIDTH: i32 = 400;

const DOTS: &str = "M3.5 8h.1M8 8h.1M12.5 8h.1";

pub fn sol_chip(props: Signal<SolChipProps>) -> AnyView {
    let feed = Feed::follow(props);
    let is_off = move || feed.view.with(|view| view.available && !view.active);
    vec![when(move || feed.view.read().active, move || chip(feed)), when(is_off, move || turn_on(feed))]
        .into_any()
}

fn turn_on(feed: Feed) -> AnyView {
    let name = || say!("Turn Sol on", "开启 Sol").get(lang());
    let hint = || {
        say!(
            "Turn Sol on: it checks this session's work against the tests",
            "开启 Sol：依据测试检查此会话的工作"
        )
        .get(lang())
    };
    let button = NodeRef::<Button>::new();
    feed.catch_focus(button);
    view! {
        <button type="button" class="tiller-trigger tiller-sol-off" node_ref=button aria-label=name title=hint on:click=move |_| feed.switch(true)>
            {icon(SUN)}
        </button>
    }
    .into_any()
}

fn chip(feed: Feed) -> AnyView {
    let (button, popover) = (NodeRef::<Button>::new(), NodeRef::<Div>::new());
    let id = ["tiller-sol-", &feed.session().unwrap_or_default()].concat();
    let open = RwSignal::new(false);
    let picker = ModePicker::new(feed, popover);

    watch(Box::new(move || {
        if let (true, Some(button), Some(popover)) = (open.get(), button.get(), popover.get()) {
            // The first message moves the composer from the middle of the page to its foot.
            feed.view.track();
            position(&popover, &button, &feed.props.read());
        }
    }));
    feed.watch_disk();
    feed.catch_focus(button);
    let before_toggle = move |_: Event| {
        let was_open = popover.get_untracked().is_some_and(|it| it.matches(":popover-open") == Ok(true));
        open.set(!was_open);
        if was_open { picker.dismiss() } else { feed.refresh() }
    };
    // Left open behind the Tab key, it would cover the message being typed.
    let on_focus_out = move |event: FocusEvent| {
        let (Some(Some(popover)), Some(next)) = (popover.try_get_untracked(), event.related_target()) else {
            return;
        };
        if popover.parent_node().is_some_and(|chip| !chip.contains(next.dyn_ref::<Node>())) {
            drop(popover.hide_popover());
        }
    };
    let on_key = move |event: KeyboardEvent| {
        if let (true, Some(button)) =
            (event.key() == "Escape" && open.get_untracked(), button.get_untracked())
        {
            event.stop_propagation();
            // The browser would look for the focus only after the panel has been emptied.
            if !event.default_prevented() {
                drop(button.focus());
            }
        }
    };

    let news = memo(Box::new(move || news(feed)));
    let name = move || {
        let said = listed(state(&feed.view.read()), &news.read());
        ["Sol: ", if said.is_empty() { SolPhase::Idle.label().get(lang()) } else { &said }].concat()
    };
    let hint = move || {
        let view = feed.view.read();
        let said = [&view.activity, &view.blocked, &view.next_action].into_iter().flatten().next();
        let mut lines = vec![said.unwrap_or(&view.policy).clone()];
        lines.append(&mut feed.warnings());
        lines.join("\n")
    };
    view! {
        <span class="tiller-sol" on:focusout=on_focus_out on:keydown=on_key>
            <button
                type="button"
                class="tiller-trigger"
                node_ref=button
                popovertarget=id.clone()
                aria-haspopup="dialog"
                aria-expanded=move || open.get().to_string()
                aria-label=name
                title=hint
            >
                {icon(SUN)}
                {live(move || face(&feed.view.read(), feed.warnings().len()))}
            </button>
            <span class="tiller-unseen" aria-live="polite">{live(move || words(&news.read()))}</span>
            <div
                class="tiller-sol-panel"
                id=id
                node_ref=popover
                popover="auto"
                role="dialog"
                aria-label="Sol"
                tabindex="-1"
                autofocus
                on:beforetoggle=before_toggle
            >
                {when(move || open.get(), move || panel(feed, picker))}
            </div>
        </span>
    }
    .into_any()
}

/// The phase, unless something else says more.
fn state(view: &SolView) -> &'static str {
    match view.phase {
        _ if view.activity.is_some() => say!("Checking…", "正在检查…").get(lang()),
        SolPhase::Idle if view.mode == SolMode::Auto => "",
        SolPhase::Idle => view.mode.name(),
        SolPhase::Blocked if view.verdict == Some(SolVerdict::Blocked) => "",
        SolPhase::Complete if view.verdict == Some(SolVerdict::Pass) => "",
        phase => phase.label().get(lang()),
    }
}

fn face(view: &SolView, warnings: usize) -> AnyView {
    let class = match view.phase {
        SolPhase::Blocked => "tiller-sol-state tiller-sol-bad",
        _ => "tiller-sol-state",
    };
    let mut parts = vec![text("span", "tiller-sol-name", "Sol "), text("span", class, state(view))];
    parts.extend([words(" "), badge(view.verdict.filter(|_| view.activity.is_none())), words(" ")]);
    if warnings > 0 {
        let count = vec![icon(WARNING), words(&warnings.to_string())];
        parts.push(el("span", "tiller-sol-badge tiller-sol-warn", count));
    }
    parts.extend(mark(view, warnings).map(|(class, drawing)| el("span", class, vec![icon(drawing)])));
    el("span", "tiller-sol-face", parts)
}

/// The most pressing thing as one sign, for a row with no room for words.
fn mark(view: &SolView, warnings: usize) -> Option<(&'static str, &'static str)> {
    let failed = matches!(view.verdict, Some(SolVerdict::Fail | SolVerdict::Blocked));
    if view.activity.is_some() {
        Some(("tiller-sol-mark", DOTS))
    } else if failed || view.phase == SolPhase::Blocked {
        Some(("tiller-sol-mark tiller-sol-bad", CROSS))
    } else if warnings > 0 {
        Some(("tiller-sol-mark tiller-sol-warn", WARNING))
    } else if view.verdict == Some(SolVerdict::Pass) {
        Some(("tiller-sol-mark tiller-sol-good", CHECK))
    } else {
        view.verdict.map(|_| ("tiller-sol-mark", DOTS))
    }
}

/// What is worth saying aloud when it changes: the verdict, and how many warnings there are.
fn news(feed: Feed) -> String {
    let warnings = match feed.warnings().len() {
        0 => String::new(),
        1 => say!(lang(), "1 warning", "1 条警告"),
        count => say!(lang(), "{count} warnings", "{count} 条警告"),
    };
    listed(feed.view.read().verdict.map_or("", SolVerdict::name), &warnings)
}

fn listed(first: &str, second: &str) -> String {
    [first, if first.is_empty() || second.is_empty() { "" } else { ", " }, second].concat()
}

/// On the side of the chip with more room, held by the edge next to it, so that it grows away from it.
fn position(popover: &HtmlElement, button: &HtmlElement, window: &SolChipProps) {
    let chip = button.get_bounding_client_rect();
    let (above, below) = (chip.top() as i32 - GAP, window.height - chip.bottom() as i32 - GAP);
    let (edge, room) = if above >= below { ("bottom", above) } else { ("top", below) };
    let width = WIDTH.min(window.width - 2 * MARGIN);
    let left = (chip.left() as i32).min(window.width - MARGIN - width).max(MARGIN);
    let (offset, height) = (window.height - room, room - MARGIN);
    let style = format!("left:{left}px;width:{width}px;{edge}:{offset}px;max-height:{height}px");
    drop(popover.set_attribute("style", &style));
}
