use leptos::prelude::*;
use tiller_brainstorm::markdown;
use tiller_brainstorm::wire::{self, *};
use tiller_sol::{SolSummary, SolTestRun, SolVerdict};
use tiller_text::{Phrase, say};
use tiller_workspace::{LineCounts, TrialCopyState};
use wasm_bindgen::JsValue;

use super::Exhibit;
use crate::brainstorm::transcript::{
    BrainstormRowKind as Kind, BrainstormRowProps, ReportProps, report, row,
};
use crate::brainstorm::{BrainstormProps, brainstorm};
use crate::bridge::{from_js, to_js};

const TITLES: [Phrase; 6] = [
    say!("Keep open boards in sync", "让看板保持同步"),
    say!("WebSocket push", "WebSocket 推送"),
    say!("Server-sent events", "服务器推送事件"),
    say!("Polling with ETags", "带 ETag 的轮询"),
    say!(
        "A CRDT in the browser, merged by the server on reconnect",
        "浏览器内的 CRDT，重连时由服务器合并离线期间的全部修改",
    ),
    say!("Measure first", "先测量"),
];
const GIST: &str = "One stream for each board, resumed with Last-Event-ID.";
const REPORT: &str = "## Summary\nOne stream for each board, resumed with `Last-Event-ID`.\n\n\
    ## Rejected options\n- Polling: **12 times** the requests\n\n\
    ## Exact figures\n| Setting | Value |\n|---|---|\n| Timeout | 750 ms |\n";

pub(super) const EXHIBIT: Exhibit = Exhibit { title: "Brainstorm", view: exhibits, answers };

/// A sample session is named after the size of its tree.
fn exhibits() -> AnyView {
    let frame = |(nodes, width): (u32, i32)| {
        let props = BrainstormProps { session: nodes.to_string(), width, height: 560, pulses: vec![] };
        view! {
            <h3>{format!("A tree of {nodes}, {width} px wide")}</h3>
            <div class="tiller-frame" style=format!("width:{width}px;height:560px;outline:1px solid #8884")>
                {brainstorm(Signal::stored(props))}
            </div>
        }
    };
    let line = |(kind, said, failed): (Kind, &str, bool)| {
        row(Signal::stored(BrainstormRowProps { kind, said: said.into(), failed }))
    };
    let frames = [(0, 1100), (1, 1100), (5, 1100), (40, 1100), (400, 1100), (5, 380), (40, 380)];
    let lines = [(Kind::Split, "WebSocket push · Server-sent events", false), (Kind::Report, "", false)];
    let conclusion = report(Signal::stored(ReportProps { kind: "return".into(), handoff: REPORT.into() }));
    view! { {frames.map(frame).collect_view()} <h3>"Transcript"</h3> {lines.map(line).collect_view()} {conclusion} }
        .into_any()
}

fn answers(method: &str, payload: &JsValue) -> Option<JsValue> {
    match method {
        wire::TREE => Some(to_js(&Answer::Done(tree(&from_js(payload.clone()).ok()?)?))),
        wire::DETAIL => {
            let request: DetailRequest = from_js(payload.clone()).ok()?;
            Some(to_js(&Answer::Done(request.nodes.into_iter().map(detail).collect::<Vec<_>>())))
        }
        wire::ACT | wire::EXPORT => {
            Some(to_js(&Answer::<()>::Refused("The gallery changes nothing.".into())))
        }
        _ => None,
    }
}

fn tree(request: &TreeRequest) -> Option<BrainstormView> {
    let count: u32 = request.session.parse().ok()?;
    let mut nodes = Vec::new();
    // Every node has up to four children, numbered as in a heap.
    let mut ahead = vec![0];
    while let Some(index) = ahead.pop().filter(|_| count > 0) {
        nodes.push(node(index, request));
        ahead.extend((index * 4 + 1..=index * 4 + 4).rev().filter(|&child| child < count));
    }
    let sleeping = nodes.iter().filter(|node| node.state == NodeState::Asleep).map(|node| node.id).collect();
    let root_session = request.session.clone();
    let tree = TreeView {
        root_session,
        current: NodeId(1),
        ended: false,
        nodes,
        sleeping,
        working: 0,
        max_handoff_chars: 8000,
        trees: vec![TreeName { root: NodeId(1), title: String::new() }],
    };
    Some(if count == 0 { BrainstormView::Empty { note: None } } else { BrainstormView::Tree(tree) })
}

fn node(index: u32, request: &TreeRequest) -> NodeView {
    use NodeVerb::*;
    let (state, running, actions) = match index % 7 {
        _ if index == 0 => (NodeState::Awake, false, vec![Send, Enter, Suggest, Split, Rename]),
        1 | 2 => {
            (NodeState::Returned, false, vec![Send, Enter, Rename, Correct, Merge, Plan, Discard, Reopen])
        }
        3 => (
            NodeState::Awake,
            true,
            vec![Send, Enter, Stop, Split, Rename, Refresh, Return, Correct, Discard],
        ),
        6 if index > 100 => (NodeState::Discarded, false, vec![Reopen]),
        _ => (NodeState::Asleep, false, vec![Send, Enter, Explore, Suggest, Split, Rename, Correct, Discard]),
    };
    let tokens = TokensSpent { fresh: 4200 + u64::from(index) * 3100, cached: 18_000 };
    let session = NodeSession {
        id: index.to_string(),
        presence: SessionPresence::Present,
        running,
        background: false,
        tokens,
    };
    let is_trial = index == 15;
    let title = TITLES[if index == 0 { 0 } else { (index as usize - 1) % (TITLES.len() - 1) + 1 }];
    NodeView {
        id: NodeId(index + 1),
        parent: index.checked_sub(1).map(|before| NodeId(before / 4 + 1)),
        title: title.get(request.lang).into(),
        kind: if index == 0 {
            NodeKind::Root
        } else if is_trial {
            NodeKind::Trial
        } else {
            NodeKind::Branch
        },
        state,
        plan: (index == 2).then(|| PlanLink {
            session: session.clone(),
            verdict: Some(SolVerdict::Pass),
            outdated: false,
            stage: PlanStage::BuildEnded,
        }),
        session: (state != NodeState::Asleep).then_some(session),
        pending: running.then_some(Assignment::Explore),
        problem: None,
        gist: if index == 0 { String::new() } else { GIST.into() },
        revision: 1,
        trial: is_trial.then(trial),
        actions,
    }
}

fn trial() -> TrialView {
    let tests = SolTestRun { command: "npm test".into(), result: "12 passed, 0 failed".into(), time: 0 };
    TrialView {
        model: Some("deepseek-chat".into()),
        start: String::new(),
        copy_state: TrialCopyState::Present,
        lacks: None,
        bytes: 48_000_000,
        sol: Some(SolSummary {
            verdict: SolVerdict::Pass,
            tests: Some(tests),
            proof: None,
            next_action: None,
        }),
        files: Some(3),
        lines: LineCounts { added: 64, removed: 9 },
        seconds: 95,
        applied: false,
    }
}

fn detail(id: NodeId) -> NodeDetail {
    let handoff = |source: &str| {
        Some(HandoffView {
            source: source.into(),
            body: markdown::parse(source),
            corrected: false,
            revision: 1,
        })
    };
    NodeDetail {
        id,
        words: Some("Compare only, change nothing.".into()),
        sources: vec![],
        inherited: handoff("Find out what it costs to keep 2,000 boards current."),
        state: None,
        conclusion: handoff(REPORT),
        state_is_later: false,
        earlier: vec![],
        changed: vec![],
        latest_reply: Some(markdown::parse("I have returned my *conclusion*.")),
    }
}
