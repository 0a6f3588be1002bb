use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tiller_brainstorm::map::{
    CARD_WIDTH, Camera, Change, Fold, Framing, Outline, Rect, Size, Step, ancestors, layout, opening_folds,
};
use tiller_brainstorm::wire::{NodeId, NodeKind, NodeSession, NodeState, NodeView, SessionPresence};

const WINDOW: Size = Size { width: 720, height: 560 };

/// Any tree, as `(depth, height)` depth first.
fn cards() -> impl Strategy<Value = Vec<(u32, i32)>> {
    vec((prop_oneof![3 => 0..2u32, 1 => 0..6u32], 30..220), 1..120).prop_map(|steps| {
        let mut above: Option<u32> = None;
        let card = |(climb, height): (u32, i32)| {
            let depth = above.map_or(0, |above| (above + 1).saturating_sub(climb).max(1));
            above = Some(depth);
            (depth, height)
        };
        steps.into_iter().map(card).collect()
    })
}

fn children(cards: &[(u32, i32)], parent: usize) -> Vec<usize> {
    let depth = cards[parent].0;
    (parent + 1..cards.len())
        .take_while(|&i| cards[i].0 > depth)
        .filter(|&i| cards[i].0 == depth + 1)
        .collect()
}

fn sees(camera: Camera, card: Rect) -> bool {
    let within = |at: f64, start: i32, length: i32, window: i32, scale: f64| {
        at + f64::from(start) * scale >= 0.0 && at + f64::from(start + length) * scale <= window.into()
    };
    within(camera.x, card.left, CARD_WIDTH, WINDOW.width, camera.across)
        && within(camera.y, card.top, card.height, WINDOW.height, camera.zoom)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn cards_never_overlap_and_keep_their_order(cards in cards()) {
        let map = layout(&cards);
        for (index, a) in map.cards.iter().enumerate() {
            prop_assert_eq!(a.height, cards[index].1);
            prop_assert!(a.top >= 0 && a.top + a.height <= map.size.height);
            for b in &map.cards[index + 1..] {
                prop_assert!((a.left - b.left).abs() > CARD_WIDTH || a.top + a.height < b.top, "{a:?} {b:?}");
            }
        }
        prop_assert_eq!(map.cards.iter().map(|card| card.top).min(), Some(0));
    }

    #[test]
    fn a_parent_is_level_with_the_middle_of_its_children(cards in cards()) {
        let map = layout(&cards);
        for parent in 0..cards.len() {
            let children = children(&cards, parent);
            if let (Some(&first), Some(&last)) = (children.first(), children.last()) {
                let between = (map.cards[first].middle() + map.cards[last].middle()) / 2;
                prop_assert_eq!(map.cards[parent].middle(), between);
            }
        }
        prop_assert_eq!(map.edges.matches('M').count(), cards.len() - 1);
    }

    #[test]
    fn the_camera_shows_what_it_is_asked_to(cards in cards(), pick: prop::sample::Index, far in -9e4..9e4) {
        let map = layout(&cards);
        let card = *pick.get(&map.cards);
        let fit = Camera::fit(map.size, WINDOW);
        prop_assert!(map.cards.iter().all(|&card| sees(fit, card)));
        let opening = Camera::around(card, map.size, WINDOW);
        prop_assert!(sees(opening, card));
        let away = opening.panned((far, -far), map.size, WINDOW);
        prop_assert!(away.x < WINDOW.width.into() && away.y + f64::from(map.size.height) * away.zoom > 0.0);
        prop_assert!(sees(away.revealing(card, WINDOW), card));
    }
}

#[test]
fn a_leaf_tucks_in_beside_its_siblings_children() {
    let map = layout(&[(0, 40), (1, 40), (2, 40), (2, 40), (2, 40), (1, 40)]);
    assert_eq!(map.cards[5].top, map.cards[4].top);
}

#[test]
fn zooming_keeps_the_point_under_the_pointer_and_has_limits() {
    let camera = Camera { x: 10.0, y: 20.0, zoom: 1.0, across: 1.0 };
    assert_eq!(camera.zoomed(50.0, (110.0, 120.0)), Camera { x: -90.0, y: -80.0, zoom: 2.0, across: 2.0 });
    let far = camera.zoomed(0.0, (0.0, 0.0));
    assert_eq!((far.zoom, far.across, far.is_far()), (0.1, 0.35, true));
    assert_eq!(far.zoomed(10.0, (0.0, 0.0)).across, 1.0);
}

/// A root with this many children, of which `selected` was at `before`.
fn fan(children: usize, selected: usize, before: Option<Rect>) -> Change {
    let cards: Vec<_> = std::iter::once((0, 60)).chain(vec![(1, 60); children]).collect();
    let map = layout(&cards);
    let card = map.cards[selected];
    Change { map: map.size, window: WINDOW, card, before, newly_selected: false, unfolded: false, added: 0 }
}

#[test]
fn a_small_map_stays_whole_until_the_person_steers_and_then_the_selected_card_holds_still() {
    let small = fan(3, 0, None);
    let grown = fan(5, 0, Some(small.card));
    let opened = Framing::after(None, small);
    assert_eq!(Framing::after(Some(opened), grown).camera, Camera::fit(grown.map, WINDOW));

    let steered = opened.panned((40.0, 25.0));
    let camera = Framing::after(Some(steered), grown).camera;
    assert_eq!(camera.y + f64::from(grown.card.top), steered.camera.y + f64::from(small.card.top));
    assert_eq!(camera.x, steered.camera.x);
}

#[test]
fn a_large_map_opens_readable_and_a_card_picked_from_afar_is_brought_close() {
    let large = fan(100, 90, None);
    let opened = Framing::after(None, large);
    assert!(opened.camera.is_readable() && sees(opened.camera, large.card));
    let unchanged = Change { before: Some(large.card), ..large };
    let overview = Framing::after(Some(opened.fitted()), unchanged);
    assert!(overview.camera.is_far());
    assert_eq!(Framing::after(Some(overview), Change { newly_selected: true, ..unchanged }), opened);
}

/// One title a line, indented by depth. A title ending in `!` is running.
fn tree(text: &str) -> Vec<NodeView> {
    let mut path = Vec::new();
    let node = |(line, id): (&str, u32)| {
        path.truncate(line.len() - line.trim_start().len());
        let parent = path.last().copied();
        path.push(NodeId(id));
        let session = NodeSession {
            background: false,
            id: String::new(),
            presence: SessionPresence::Present,
            running: line.ends_with('!'),
            tokens: Default::default(),
        };
        NodeView {
            id: NodeId(id),
            parent,
            title: line.trim().into(),
            kind: NodeKind::Branch,
            state: NodeState::Awake,
            session: Some(session),
            pending: None,
            problem: None,
            gist: String::new(),
            revision: 0,
            plan: None,
            trial: None,
            actions: vec![],
        }
    };
    text.lines().zip(1..).map(node).collect()
}

const SAMPLE: &str = "Sync\n Push\n  Web sockets\n   Retry!\n  推送 SSE\n Poll";

fn shown(outline: &Outline) -> Vec<u32> {
    outline.rows.iter().map(|row| row.id.0).collect()
}

#[test]
fn a_fold_says_what_it_hides() {
    let outline = Outline::new(&tree(SAMPLE), &[NodeId(2), NodeId(6)], " ");
    let rows: Vec<_> =
        outline.rows.iter().map(|row| (row.id.0, row.position, row.siblings, row.fold)).collect();
    let closed = Fold::Closed { hidden: 3, running: true };
    assert_eq!(rows, [(1, 1, 1, Fold::Open), (2, 1, 2, closed), (6, 2, 2, Fold::Leaf)]);
}

#[test]
fn a_search_looks_inside_folds_however_it_is_typed() {
    let nodes = tree(SAMPLE);
    let search = |query| Outline::new(&nodes, &[NodeId(2)], query);
    for query in ["sse", " ＳＳＥ　推送 ", "#5", "＃５"] {
        assert_eq!(shown(&search(query)), [1, 2, 5], "{query}");
    }
    assert_eq!(search("sse").rows.iter().map(|row| row.found).collect::<Vec<_>>(), [false, false, true]);
    assert_eq!(shown(&search("sse poll")), [0; 0]);
    assert_eq!(search("sse").step(NodeId(2), "ArrowLeft"), Some(Step::Select(NodeId(1))));
}

#[test]
fn keys_move_as_in_any_tree() {
    let outline = Outline::new(&tree(SAMPLE), &[NodeId(3)], "");
    let (select, toggle) = (|id| Some(Step::Select(NodeId(id))), |id| Some(Step::Toggle(NodeId(id))));
    for (from, key, step) in [
        (3, "ArrowDown", select(5)),
        (6, "ArrowUp", select(5)),
        (2, "ArrowRight", select(3)),
        (3, "ArrowRight", toggle(3)),
        (5, "ArrowRight", Some(Step::Stay)),
        (2, "ArrowLeft", toggle(2)),
        (6, "ArrowLeft", select(1)),
        (1, "ArrowUp", Some(Step::Stay)),
        (5, "Home", select(1)),
        (1, "End", select(6)),
        (1, "Tab", None),
    ] {
        assert_eq!(outline.step(NodeId(from), key), step, "{key} on {from}");
    }
}

#[test]
fn only_a_large_tree_opens_folded() {
    assert_eq!(opening_folds(&tree(SAMPLE)), []);
    let large = tree(&format!("Root{}", "\n Branch\n  Twig\n   Leaf\n  Twig".repeat(20)));
    assert_eq!(Outline::new(&large, &opening_folds(&large), "").rows.len(), 21);
    assert_eq!(ancestors(&large, NodeId(8)), [7, 6, 1].map(NodeId));
}
