//! The window onto the map: it measures the cards, places them, and pans and zooms.

use leptos::ev::{KeyboardEvent, PointerEvent, WheelEvent};
use leptos::prelude::*;
use tiller_brainstorm::map::{Camera, Change, Framing, Layout, Outline, Rect, Size, layout};
use tiller_brainstorm::wire::NodeId;
use tiller_text::say;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

use super::board::{Board, TAB_STOP};
use super::kit::{Button, el, live, memo, text, watch, when};
use super::{icons, tree};
use crate::app::lang;

const WINDOW: &str = ".tiller-window";
const ZOOM_STEP: f64 = 1.25;
/// A pointer that moves less than this is clicking.
const DRAG_PIXELS: i32 = 4;
const PIXELS_PER_WHEEL_LINE: f64 = 16.0;

#[derive(Default)]
struct Placed {
    map: Layout,
    ids: Vec<NodeId>,
    /// None while it is an outline.
    framing: Option<Framing>,
    /// As they were at the last placing.
    selected: Option<NodeId>,
    query: String,
    folded: Vec<NodeId>,
    /// Where the pressed pointer last was, and whether it has begun to drag.
    grip: Option<((i32, i32), bool)>,
}

impl Placed {
    fn card(&self, id: Option<NodeId>) -> Option<Rect> {
        self.map.cards.get(self.ids.iter().position(|&other| Some(other) == id)?).copied()
    }
}

#[derive(Clone, Copy)]
struct Stage {
    board: Board,
    placed: RwSignal<Placed>,
}

pub fn stage(board: Board) -> AnyView {
    let stage = Stage { board, placed: RwSignal::new(Placed::default()) };
    let shape = memo(Box::new(move || board.is_map().to_string()));
    watch(Box::new(move || {
        drop(shape.read());
        board.props.track();
        board.shown.track();
        board.state.track();
        stage.place_soon();
    }));
    let camera = move || {
        let Camera { x, y, zoom, across } = stage.camera()?;
        let [x, y, across, zoom] = [x, y, across * 1e5, zoom * 1e5].map(|number| number.floor() as i32);
        Some(format!("--camera:translate({x}px,{y}px) scale({across}e-5,{zoom}e-5)"))
    };
    let far = move || stage.camera().is_some_and(Camera::is_far).to_string();
    let edges = memo(Box::new(move || stage.placed.read().map.edges.clone()));
    let nothing_found =
        || text("p", "tiller-nothing", say!("No direction matches.", "没有匹配的方向。").get(lang()));
    view! {
        <div class="tiller-stage" on:keydown=move |event| stage.on_key(&event) on:focusin=move |_| stage.on_focus()>
            <div
                class="tiller-window"
                on:wheel=move |event| stage.on_wheel(&event)
                on:pointerdown=move |event| stage.on_press(&event)
                on:pointermove=move |event| stage.on_move(&event)
            >
                <svg class="tiller-edges" aria-hidden="true">
                    <path style=camera d=move || edges.get() />
                </svg>
                <div class="tiller-canvas" style=camera data-far=far>
                    {when(move || !board.outline.read().rows.is_empty(), move || tree::tree(board))}
                </div>
                {when(move || board.outline.read().rows.is_empty(), nothing_found)}
            </div>
            {stage.controls()}
        </div>
    }
    .into_any()
}

impl Stage {
    fn controls(self) -> AnyView {
        let percent = live(move || {
            let zoom = self.camera().map_or(1.0, |camera| camera.zoom);
            text("span", "", &format!("{}%", (zoom * 100.0 + 0.5) as i32))
        });
        let controls = vec![
            Button::round(icons::MINUS, say!("Zoom out", "缩小").get(lang()))
                .view(move || self.zoom(1.0 / ZOOM_STEP)),
            percent,
            Button::round(icons::PLUS, say!("Zoom in", "放大").get(lang()))
                .view(move || self.zoom(ZOOM_STEP)),
            Button::round(icons::FIT, say!("Fit to window", "适应窗口").get(lang())).view(move || self.fit()),
        ];
        el("div", "tiller-zoom", controls)
    }

    fn is_map(self) -> bool {
        untrack(|| self.board.is_map())
    }

    fn place_soon(self) {
        self.board.once_drawn(Box::new(move || {
            if !self.placed.is_disposed() {
                self.place();
            }
        }));
    }

    fn place(self) {
        let (outline, state) = (self.board.outline.read_untracked(), self.board.state.read_untracked());
        let selected = untrack(|| self.board.tab_stop());
        let mut placed = self.placed.write();
        let searched = placed.query != state.query;
        let newly_selected = placed.selected != selected;
        let unfolded = selected.is_some_and(|id| placed.folded.contains(&id) && !state.folded.contains(&id));
        (placed.selected, placed.query, placed.folded) =
            (selected, state.query.clone(), state.folded.clone());

        let Some(window) = self.board.find(WINDOW).filter(|_| self.is_map()) else {
            let was_map = placed.framing.take().is_some();
            if let Some(row) = self.board.find(TAB_STOP).filter(|_| was_map || newly_selected || searched) {
                let options = ScrollIntoViewOptions::new();
                options.set_block(ScrollLogicalPosition::Nearest);
                row.scroll_into_view_with_scroll_into_view_options(&options);
            }
            return;
        };
        let window = Size { width: window.client_width(), height: window.client_height() };
        let (before, had) = (placed.card(selected), placed.ids.len());
        placed.map = self.arrange(&outline);
        placed.ids = outline.rows.iter().map(|row| row.id).collect();
        let found = outline.first_found().filter(|_| searched && outline.searching);
        let change = Change {
            map: placed.map.size,
            window,
            card: placed.card(found.or(selected)).unwrap_or_default(),
            before,
            newly_selected,
            unfolded,
            added: outline.rows.len().saturating_sub(had),
        };
        placed.framing = Some(Framing::after(placed.framing.filter(|_| !searched), change));
    }

    /// Cards are measured, not estimated, so a title is whole in any font and script.
    fn arrange(self, outline: &Outline) -> Layout {
        let next = |card: &HtmlElement| card.next_element_sibling().map(JsCast::unchecked_into);
        let elements: Vec<_> = std::iter::successors(self.board.find("[role=treeitem]"), next).collect();
        let measured =
            outline.rows.iter().zip(&elements).map(|(row, card)| (row.depth, card.offset_height()));
        let map = layout(&measured.collect::<Vec<_>>());
        for (element, card) in elements.iter().zip(&map.cards) {
            let (style, at) = (HtmlElement::style(element), format!("{}px {}px", card.left, card.top));
            if style.get_property_value("--at").ok().as_ref() != Some(&at) {
                drop(style.set_property("--at", &at));
            }
        }
        map
    }

    fn steer(self, change: &dyn Fn(Framing) -> Framing) {
        let mut placed = self.placed.write();
        placed.framing = placed.framing.map(change);
    }

    fn camera(self) -> Option<Camera> {
        self.placed.read().framing.map(|framing| framing.camera)
    }

    fn zoom(self, factor: f64) {
        self.steer(&|framing| framing.zoomed(factor, None));
    }

    fn fit(self) {
        self.steer(&Framing::fitted);
    }

    /// The keyboard may come back to a card that was panned out of sight.
    fn on_focus(self) {
        if self.board.find("[role=treeitem]:focus-visible").is_some() {
            self.placed.write().selected = None;
            self.place_soon();
        }
    }

    fn on_key(self, event: &KeyboardEvent) {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        match event.key().as_str() {
            "+" | "=" => self.zoom(ZOOM_STEP),
            "-" => self.zoom(1.0 / ZOOM_STEP),
            "0" => self.fit(),
            _ => {}
        }
    }

    /// A pinch on a trackpad arrives as a wheel with Ctrl held.
    fn on_wheel(self, event: &WheelEvent) {
        let Some(frame) = self.board.find(WINDOW).filter(|_| self.is_map()) else { return };
        event.prevent_default();
        let unit =
            if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { PIXELS_PER_WHEEL_LINE };
        let by = (-event.delta_x() * unit, -event.delta_y() * unit);
        if event.ctrl_key() || event.meta_key() {
            let frame = frame.get_bounding_client_rect();
            let at = (f64::from(event.client_x()) - frame.left(), f64::from(event.client_y()) - frame.top());
            let factor = (1.0 + by.1.abs() / 100.0).min(ZOOM_STEP);
            self.steer(&|framing| framing.zoomed(if by.1 < 0.0 { 1.0 / factor } else { factor }, Some(at)));
        } else {
            self.steer(&|framing| framing.panned(by));
        }
    }

    fn on_press(self, event: &PointerEvent) {
        let grip = ((event.client_x(), event.client_y()), false);
        self.placed.write().grip = (self.is_map() && event.is_primary()).then_some(grip);
    }

    fn on_move(self, event: &PointerEvent) {
        let grip = self.placed.read_untracked().grip.filter(|_| event.is_primary());
        let Some(((x, y), dragging)) = grip else { return };
        let at = (event.client_x(), event.client_y());
        if event.buttons() & 1 == 0 {
            self.placed.write().grip = None;
        } else if dragging || (at.0 - x).abs() + (at.1 - y).abs() > DRAG_PIXELS {
            // With the pointer captured, letting go over a card is not a click on it.
            drop(self.board.find(WINDOW).map(|window| window.set_pointer_capture(event.pointer_id())));
            self.steer(&|framing| framing.panned(((at.0 - x).into(), (at.1 - y).into())));
            self.placed.write().grip = Some((at, true));
        }
    }
}
