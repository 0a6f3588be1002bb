//! Any sequence of operations keeps the tree valid, and replaying its records gives the same tree.
//! The seed is fixed; `TILLER_FUZZ_ROUNDS` raises the number of sequences.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use tiller_brainstorm::wire::*;
use tiller_brainstorm::*;

use crate::host::*;

const ROUNDS: u32 = 64;
const TEXTS: [&str; 10] = ["A", "a", "B", "C: d", "字", "E, f", "#1", "x\r\n````\ny", "G", " "];
const WORDS: [&str; 12] =
    ["send", "merge", "split", "under", "explore", "reopen", "all", "#1", "2", "A", ":", ","];

/// Numbers pick a node or a session from those that exist when the operation runs.
#[derive(Clone, Debug)]
enum Operation {
    Verb(NodeVerb, usize, &'static str),
    Act(BrainstormAction),
    Command(usize, String),
    Split(usize, Vec<&'static str>),
    Report(usize, &'static str, &'static str),
    Heard(usize),
    Begin,
    TurnEnded(AssignmentEnding),
    Lose(usize, SessionPresence),
    Crash,
    /// Stores a damaged or stale copy of an earlier record.
    Corrupt(usize, usize, &'static str),
}

fn operation() -> impl Strategy<Value = Operation> {
    use NodeVerb::*;
    let verbs = vec![
        Send, Enter, Explore, Stop, Suggest, Split, Handoff, Rename, Refresh, Return, Correct, Merge,
        MergeAgain, Plan, Try, Try, Discard, Reopen, Restart,
    ];
    let (pick, text) = (|| 0..64usize, || select(&TEXTS[..]));
    let endings = vec![
        AssignmentEnding::Replied("brief".into()),
        AssignmentEnding::Stopped,
        AssignmentEnding::Failed("x".into()),
    ];
    let whole_tree = vec![
        BrainstormAction::End,
        BrainstormAction::StopAndEnd,
        BrainstormAction::Start { topic: "T".into() },
        BrainstormAction::Stop { node: None },
    ];
    prop_oneof![
        24 => (select(verbs), pick(), text()).prop_map(|(verb, node, text)| Operation::Verb(verb, node, text)),
        1 => select(whole_tree).prop_map(Operation::Act),
        3 => (pick(), prop::collection::vec(select(&WORDS[..]), 0..6))
            .prop_map(|(session, words)| Operation::Command(session, words.join(" "))),
        6 => (pick(), prop::collection::vec(text(), 0..4)).prop_map(|(session, titles)| Operation::Split(session, titles)),
        8 => (pick(), select(&["state", "return"][..]), text()).prop_map(|(s, kind, text)| Operation::Report(s, kind, text)),
        2 => prop_oneof![pick().prop_map(Operation::Heard), Just(Operation::Begin)],
        4 => select(endings).prop_map(Operation::TurnEnded),
        1 => (pick(), select(vec![SessionPresence::Missing, SessionPresence::Archived]))
            .prop_map(|(session, presence)| Operation::Lose(session, presence)),
        1 => Just(Operation::Crash),
        2 => (pick(), 0..400usize, select(&["", "0", "7", "\"", "}", "-"][..]))
            .prop_map(|(record, at, insert)| Operation::Corrupt(record, at, insert)),
    ]
}

fn action(verb: NodeVerb, node: NodeId, text: String, tree: &TreeView) -> BrainstormAction {
    use BrainstormAction as A;
    let kind = [HandoffKind::Conclusion, HandoffKind::State, HandoffKind::Inherited][text.len() % 3];
    match verb {
        NodeVerb::Send => A::Send { node, text },
        NodeVerb::Enter => A::Enter { node },
        NodeVerb::Explore => A::Explore { nodes: vec![node] },
        NodeVerb::Stop => A::Stop { node: Some(node) },
        NodeVerb::Suggest => A::Suggest { node, words: text },
        NodeVerb::Split => A::Split { node, title: text.clone(), words: text },
        NodeVerb::Handoff => A::Handoff { node },
        NodeVerb::Rename => A::Rename { node, title: text },
        NodeVerb::Refresh => A::Refresh { node },
        NodeVerb::Return => A::Return { node },
        NodeVerb::Correct => A::Correct { node, kind, text, revision: None },
        NodeVerb::Merge => {
            let others =
                tree.nodes.iter().filter(|other| other.actions.contains(&verb)).map(|other| other.id);
            A::Merge { nodes: others.take(2).chain([node]).collect(), constraint: text }
        }
        NodeVerb::MergeAgain => A::MergeAgain { node },
        NodeVerb::Plan => A::Plan { node },
        NodeVerb::Try => A::Try { trials: vec![TrialChoice { node, model: None }], words: text },
        NodeVerb::Diff | NodeVerb::Apply | NodeVerb::UndoApply => unreachable!("they change no tree"),
        NodeVerb::Discard => A::Discard { node },
        NodeVerb::Reopen => A::Reopen { node },
        NodeVerb::Restart => A::Restart { node },
    }
}

fn perform(host: &mut Host, operation: Operation) {
    let tree = host.tree_from(ROOT);
    let seated: Vec<_> =
        tree.nodes.iter().filter_map(|node| Some(node.session.as_ref()?.id.clone())).collect();
    let session = |pick: usize| &seated[pick % seated.len()];
    match operation {
        Operation::Verb(verb, pick, text) => {
            let node = &tree.nodes[pick % tree.nodes.len()];
            let accepted =
                host.act(action(verb, node.id, text.into(), &tree)).map(|it| host.prepare_trials(it)).is_ok();
            let offered = node.actions.contains(&verb);
            use NodeVerb::*;
            let takes_input =
                matches!(verb, Send | Suggest | Split | Rename | Correct | Merge | MergeAgain | Try);
            assert!(accepted == offered || (offered && takes_input), "{verb:?} on {node:?}");
        }
        Operation::Act(action) => drop(host.act(action)),
        Operation::Command(pick, line) => drop(host.run_in(session(pick), &line)),
        Operation::Split(pick, titles) => drop(host.split(session(pick), &titles, "")),
        Operation::Report(pick, kind, text) => drop(host.report(session(pick), kind, text)),
        Operation::Heard(pick) => drop(host.handle(session(pick), BrainstormEvent::Heard).unwrap()),
        Operation::Begin => host.begin_queued(),
        Operation::TurnEnded(ending) => host.end_turn(ending),
        Operation::Lose(pick, presence) if session(pick) != ROOT => {
            host.at(session(pick)).facts.presence = presence
        }
        Operation::Lose(..) => {}
        Operation::Crash => (host.underway, host.queued) = (Vec::new(), Vec::new()),
        Operation::Corrupt(pick, at, insert) => {
            // A start that names another session would make this log a fork, with no tree to check.
            let records = &host.sessions[ROOT].records;
            let mut damaged: Vec<char> = records[pick % records.len()].chars().collect();
            let at = at % damaged.len();
            damaged.splice(at..at + insert.len(), insert.chars());
            let damaged = String::from_iter(damaged);
            if Membership::read(&damaged).is_none_or(|membership| membership.session == ROOT) {
                host.store(ROOT, damaged);
            }
        }
    }
}

fn assert_valid(host: &mut Host, corrupted: bool) {
    let tree = host.tree_from(ROOT);
    let mut seen: BTreeMap<NodeId, (&NodeView, u32)> = BTreeMap::new();
    let (mut titles, mut sessions) = (BTreeSet::new(), BTreeSet::new());
    for node in &tree.nodes {
        let parent = node.parent.map(|parent| seen[&parent]);
        let depth = parent.map_or(0, |(_, depth)| depth + 1);
        assert!(seen.insert(node.id, (node, depth)).is_none(), "an id is used twice");
        assert_eq!(node.kind == NodeKind::Root, parent.is_none());
        assert!((1..=MAX_TITLE_CHARS).contains(&node.title.chars().count()) && !node.title.contains('\n'));
        assert!(titles.insert((node.parent, node.title.to_lowercase())), "siblings share a title");
        assert!(node.session.as_ref().is_none_or(|session| sessions.insert(&session.id)));
        assert!(node.state != NodeState::Awake || node.session.is_some());
        assert!(node.state != NodeState::Returned || host.detail(node.id.0).conclusion.is_some());
        assert!(node.kind != NodeKind::Brief || node.session.is_none());
        if let Some((parent, _)) = parent {
            assert_ne!(parent.kind, NodeKind::Trial);
            assert!(parent.kind != NodeKind::Brief || node.kind == NodeKind::Trial);
            assert!(parent.state != NodeState::Discarded || node.state == NodeState::Discarded);
        }
        let kept = |n: &&NodeView| n.kind == NodeKind::Branch && n.state != NodeState::Discarded;
        let branches = tree.nodes.iter().filter(kept).filter(|n| n.parent == Some(node.id)).count();
        assert!(
            corrupted
                || (depth <= host.config.max_depth + u32::from(node.trial.is_some())
                    && branches <= host.config.max_branches as usize)
        );
    }
    assert!(corrupted || tree.nodes.len() <= host.config.max_nodes as usize);
    for session in sessions {
        host.step(session);
        assert_eq!(host.step(session), "", "something was delivered twice");
    }
}

#[test]
fn any_sequence_keeps_the_tree_valid_and_replays_to_the_same_tree() {
    let cases =
        std::env::var("TILLER_FUZZ_ROUNDS").map_or(ROUNDS, |rounds| rounds.parse().expect("a number"));
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&prop::collection::vec(operation(), 1..80), |operations| {
        let mut host = Host::with(&["A", "B"]);
        host.config = BrainstormConfig { max_depth: 3, max_branches: 4, max_nodes: 12, ..host.config };
        let mut corrupted = false;
        for operation in operations {
            corrupted |= matches!(operation, Operation::Corrupt(..));
            perform(&mut host, operation);
            assert_valid(&mut host, corrupted);
        }
        let before = (host.tree_from(ROOT), host.ok("export"));
        let mut replayed = Forest::default();
        host.at(ROOT).records.iter().for_each(|record| replayed.push(record));
        host.at(ROOT).forest = replayed;
        prop_assert_eq!((host.tree_from(ROOT), host.ok("export")), before);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
