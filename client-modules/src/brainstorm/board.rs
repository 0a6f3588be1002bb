//! The state that the parts of one view share.

use leptos::html::Div;
use leptos::prelude::*;
use tiller_brainstorm::map::{Outline, ancestors};
use tiller_brainstorm::wire::{NodeId, NodeSession, NodeView, TreeView, TrialChoice};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::drafts::Draft;
use super::{BrainstormProps, SessionPulse};

/// The narrowest place that holds a map beside the detail pane.
const MAP_WIDTH: i32 = 760;

pub const TAB_STOP: &str = "[role=treeitem][tabindex='0']";

/// A place where the person acts, and so where a refusal appears.
#[derive(Clone, Copy, PartialEq)]
pub struct Spot {
    pub node: Option<NodeId>,
    pub name: &'static str,
}

impl Spot {
    pub const TOOLBAR: Self = Self::whole("toolbar");
    pub const MERGE: Self = Self::whole("merge");

    pub const fn whole(name: &'static str) -> Self {
        Self { node: None, name }
    }

    pub fn on(node: NodeId, name: &'static str) -> Self {
        Self { node: Some(node), name }
    }

    pub fn key(self) -> String {
        self.node.map(|node| node.0.to_string()).unwrap_or_default() + self.name
    }

    pub fn selector(self) -> String {
        ["[data-spot='", &self.key(), "']"].concat()
    }
}

/// What the server last said.
#[derive(Default)]
pub struct Shown {
    pub tree: Option<TreeView>,
    /// There is no tree, and perhaps a reason why.
    pub note: Option<String>,
    pub failure: Option<String>,
    /// How often it has answered again after a failure.
    pub reached: u32,
}

/// A node to select once the server shows it.
#[derive(Clone, Copy, PartialEq)]
pub enum Awaited {
    Node(NodeId),
    BriefAfter(NodeId),
}

/// What the strip under the toolbar asks about.
#[derive(Clone, Copy, PartialEq)]
pub enum Confirm {
    Explore,
    End,
}

/// What the person has done to the view.
#[derive(Default)]
pub struct ViewState {
    pub selected: Option<NodeId>,
    /// The root of an earlier tree, if the person picked one.
    pub tree: Option<NodeId>,
    pub awaited: Option<Awaited>,
    pub folded: Vec<NodeId>,
    pub query: String,
    pub picked: Vec<NodeId>,
    pub comparing: bool,
    /// The trials that the person is about to start.
    pub trying: Vec<TrialChoice>,
    pub confirming: Option<Confirm>,
    pub busy: Vec<Spot>,
    pub refusal: Option<(Spot, String)>,
    /// Counted, so that the same words can show twice.
    pub toast: (u32, String),
}

impl ViewState {
    pub fn show(&mut self, nodes: &[NodeView], id: NodeId) {
        let above = ancestors(nodes, id);
        self.folded.retain(|folded| !above.contains(folded));
        self.selected = Some(id);
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fetch {
    #[default]
    Idle,
    Running,
    /// Something changed after the running one began.
    Stale,
}

#[derive(Clone, Copy)]
pub struct Board {
    pub props: Signal<BrainstormProps>,
    pub root: NodeRef<Div>,
    pub shown: RwSignal<Shown>,
    pub state: RwSignal<ViewState>,
    pub outline: Memo<Outline>,
    pub fetch: StoredValue<Fetch>,
}

impl Board {
    pub fn new(props: Signal<BrainstormProps>) -> Self {
        let (shown, state) = (RwSignal::new(Shown::default()), RwSignal::new(ViewState::default()));
        let outline = Memo::new(move |_| {
            let state = state.read();
            Outline::new(shown.read().nodes(), &state.folded, &state.query)
        });
        Self { props, root: NodeRef::new(), shown, state, outline, fetch: StoredValue::default() }
    }

    pub fn is_wide(self) -> bool {
        self.props.read().width >= MAP_WIDTH
    }

    /// Not empty if the person wants the outline even where the map would fit.
    pub fn prefers_outline() -> Draft {
        Draft::new(&["outline"])
    }

    pub fn is_map(self) -> bool {
        self.is_wide() && Self::prefers_outline().get().is_empty()
    }

    pub fn session(self) -> String {
        self.props.read_untracked().session.clone()
    }

    pub fn pulse(self, session: Option<&NodeSession>) -> Option<SessionPulse> {
        let id = &session?.id;
        self.props.read().pulses.iter().find(|pulse| pulse.id == *id).cloned()
    }

    pub fn node(self, id: NodeId) -> Option<NodeView> {
        self.shown.read().nodes().iter().find(|node| node.id == id).cloned()
    }

    pub fn ended(self) -> bool {
        self.shown.read().tree.as_ref().is_some_and(|tree| tree.ended)
    }

    /// Shared by every view of the same tree.
    pub fn draft(self, spot: Spot, part: &str) -> Draft {
        let tree = self.shown.read_untracked().tree.as_ref().map(|tree| tree.root_session.clone());
        Draft::new(&[&tree.unwrap_or_else(|| self.session()), &spot.key(), part])
    }

    /// The node last selected in this session's view.
    pub fn bookmark(self) -> Draft {
        Draft::new(&[&self.session(), "selected"])
    }

    pub fn select(self, id: NodeId) {
        self.bookmark().set(&id.0.to_string());
        self.change(&|state| {
            state.show(self.shown.read_untracked().nodes(), id);
            state.awaited = None;
        });
    }

    pub fn change(self, edit: &dyn Fn(&mut ViewState)) {
        self.hold_focus();
        edit(&mut self.state.write());
    }

    pub fn find(self, selector: &str) -> Option<HtmlElement> {
        let found = self.root.try_get_untracked()??.query_selector(selector).ok()??;
        Some(found.unchecked_into())
    }

    /// Focuses an element once it has been drawn.
    pub fn focus(self, selector: &str) {
        let selector = selector.to_owned();
        self.once_drawn(Box::new(move || drop(self.find(&selector).map(|element| element.focus()))));
    }

    /// If the next redraw removes the focused control, focus goes to its pane or to the tree.
    pub fn hold_focus(self) {
        let Some(focused) = self.find(":focus") else { return };
        let pane = focused.closest("[data-refuge]").ok().flatten();
        self.once_drawn(Box::new(move || {
            if document().active_element().is_none_or(|active| active.tag_name() == "BODY") {
                let pane = pane.filter(|pane| pane.is_connected()).map(JsCast::unchecked_into);
                let refuge = pane.or_else(|| self.find(TAB_STOP)).or_else(|| self.find("[data-refuge]"));
                drop(refuge.map(|refuge| refuge.focus()));
            }
        }));
    }

    /// Runs after Leptos has updated the page and before the browser paints it.
    pub fn once_drawn(self, run: Box<dyn FnOnce()>) {
        request_animation_frame(move || {
            if !self.is_gone() {
                run();
            }
        });
    }

    pub fn is_gone(self) -> bool {
        self.state.is_disposed()
    }
}

impl Shown {
    pub fn nodes(&self) -> &[NodeView] {
        self.tree.as_ref().map_or(&[], |tree| &tree.nodes)
    }
}

pub fn toggle(ids: &mut Vec<NodeId>, id: NodeId) {
    if ids.contains(&id) { ids.retain(|other| *other != id) } else { ids.push(id) }
}
