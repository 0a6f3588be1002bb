//! Carries out decisions as the server plugin does, and remembers what each model was sent.

use std::collections::BTreeMap;

use serde_json::json;
use tiller_brainstorm::wire::*;
use tiller_brainstorm::*;
use tiller_sol::{SolSummary, SolVerdict};
use tiller_text::Lang;
use tiller_workspace::TrialCopyState;

pub const ROOT: &str = "session-root";
pub const SUBAGENT: &str = "session-subagent";

#[derive(Clone)]
pub struct Session {
    pub records: Vec<String>,
    /// Kept up record by record, as the plugin's is.
    pub forest: Forest,
    pub lines: Vec<String>,
    pub facts: MemberFacts,
    pub receipts: NoticeReceipts,
    pub title: String,
    pub like: String,
    pub said: Vec<String>,
    pub asked: Vec<String>,
    pub person_wrote: PersonWrote,
    pub halts: u32,
}

pub struct Host {
    pub sessions: BTreeMap<String, Session>,
    pub config: BrainstormConfig,
    pub lang: Lang,
    pub underway: Vec<AssignmentTicket>,
    pub queued: Vec<AssignmentTicket>,
    pub trials: Vec<TrialFacts>,
    pub reader: ReaderContext,
    /// The tree that the picker is on.
    pub picked: Option<NodeId>,
}

pub type Outcome = Result<BrainstormDecision, String>;

pub fn result<T>(answer: Answer<T>) -> Result<T, String> {
    match answer {
        Answer::Done(value) => Ok(value),
        Answer::Refused(why) => Err(why),
    }
}

pub fn passing() -> Option<SolSummary> {
    Some(SolSummary { verdict: SolVerdict::Pass, tests: None, proof: None, next_action: None })
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
pub fn assert_refused(outcome: Outcome, part: &str) {
    assert_has(&outcome.expect_err("a refusal"), part);
}

impl Host {
    pub fn new() -> Self {
        let config = BrainstormConfig {
            root_title: "Brainstorm".into(),
            max_depth: 6,
            max_branches: 8,
            max_nodes: 500,
            max_handoff_chars: 8000,
        };
        let mut host = Self {
            sessions: BTreeMap::new(),
            config,
            lang: Lang::En,
            underway: Vec::new(),
            queued: Vec::new(),
            trials: Vec::new(),
            reader: ReaderContext { window: Some(128_000), ..ReaderContext::default() },
            picked: None,
        };
        host.at(ROOT).facts.conversed = true;
        host
    }

    /// A root with the sleeping directions #1, #2, … of these titles.
    pub fn with(titles: &[&str]) -> Self {
        let mut host = Self::new();
        host.split(ROOT, titles, "").unwrap();
        host
    }

    pub fn at(&mut self, id: &str) -> &mut Session {
        self.sessions.entry(id.into()).or_insert_with(|| Session {
            records: Vec::new(),
            forest: Forest::default(),
            lines: Vec::new(),
            facts: MemberFacts {
                id: id.into(),
                presence: SessionPresence::Present,
                running: false,
                background: false,
                in_plan_mode: false,
                completed: true,
                reply: None,
                tokens: TokensSpent::default(),
                conversed: false,
                leads: false,
                failure: None,
                model: None,
                worked_ms: 0.0,
                sol: None,
            },
            receipts: NoticeReceipts::default(),
            title: String::new(),
            like: String::new(),
            said: Vec::new(),
            asked: Vec::new(),
            person_wrote: PersonWrote::Never,
            halts: 0,
        })
    }

    pub fn store(&mut self, id: &str, record: String) {
        let session = self.at(id);
        session.facts.leads |= Membership::read(&record).is_some_and(|m| m.role == MemberRole::Root);
        session.forest.push(&record);
        session.records.push(record);
    }

    pub fn fork(&mut self, from: &str, id: &str) {
        let mut fork = self.at(from).clone();
        (fork.facts.id, fork.facts.leads) = (id.into(), false);
        self.sessions.insert(id.into(), fork);
    }

    pub fn read<T>(&self, id: &str, read: impl FnOnce(&Forest, &BrainstormSituation) -> T) -> T {
        let records = self.sessions.get(id).map_or(&[][..], |session| &session.records);
        let membership = records.iter().rev().find_map(|record| Membership::read(record));
        let root = membership.as_ref().filter(|m| m.session == id).map_or(id, |m| &m.root);
        let root = self.sessions.get(root).filter(|root| root.facts.presence != SessionPresence::Missing);
        let stage_of = |ticket| {
            if self.queued.contains(&ticket) { AssignmentStage::Waiting } else { AssignmentStage::Direct }
        };
        let situation = BrainstormSituation {
            session: id.into(),
            delegated: id == SUBAGENT,
            membership,
            tree: self.picked,
            person_wrote: self.sessions.get(id).map_or(PersonWrote::Never, |session| session.person_wrote),
            lang: self.lang,
            config: self.config.clone(),
            sessions: self.sessions.values().map(|session| session.facts.clone()).collect(),
            trials: self.trials.clone(),
            underway: self
                .underway
                .iter()
                .map(|&ticket| Underway { ticket, stage: stage_of(ticket) })
                .collect(),
            spare_copy: format!("{:04x}", self.sessions[ROOT].records.len()),
            spare_session: format!("session-{}", self.sessions.len()),
        };
        read(root.map_or(&Forest::default(), |root| &root.forest), &situation)
    }

    pub fn handle(&mut self, id: &str, event: BrainstormEvent) -> Outcome {
        let decision = result(self.read(id, |forest, situation| decide(forest, situation, event)))?;
        for step in decision.steps.clone() {
            self.carry_out(step);
        }
        Ok(decision)
    }

    fn carry_out(&mut self, step: BrainstormStep) {
        match step {
            BrainstormStep::Open { session, like, root, role, title, .. } => {
                self.store(
                    &session,
                    Membership { session: session.clone(), root, role, model: None }.into_record(),
                );
                let opened = self.at(&session);
                (opened.like, opened.title) = (like, title);
            }
            BrainstormStep::Record { session, record, line } => {
                self.store(&session, record);
                self.at(&session).lines.extend(line);
            }
            BrainstormStep::Claim { .. } => {}
            BrainstormStep::Retitle { session, title } => self.at(&session).title = title,
            BrainstormStep::Say { session, text } => {
                self.at(&session).said.push(text);
                self.at(&session).person_wrote = PersonWrote::ThisTurn;
                self.at(&session).facts.conversed = true;
            }
            BrainstormStep::Ask { session, ticket, text, .. } => {
                self.at(&session).asked.push(text);
                if self.at(&session).person_wrote == PersonWrote::ThisTurn {
                    self.at(&session).person_wrote = PersonWrote::Earlier;
                }
                self.at(&session).facts.conversed = true;
                self.underway.push(ticket);
            }
            BrainstormStep::Inform { session, text, .. } => self.at(&session).asked.push(text),
            BrainstormStep::Queue { ticket } => {
                self.underway.push(ticket);
                self.queued.push(ticket);
            }
            BrainstormStep::Withdraw { ticket } => {
                self.underway.retain(|other| *other != ticket);
                self.queued.retain(|other| *other != ticket);
            }
            BrainstormStep::Halt { session } => {
                let session = self.at(&session);
                (session.facts.running, session.facts.background) = (false, false);
                session.halts += 1;
            }
            BrainstormStep::Tell { session, line } => self.at(&session).lines.push(line),
            BrainstormStep::Cancel { session } => self.at(&session).facts.running = false,
        }
    }

    pub fn act(&mut self, action: BrainstormAction) -> Outcome {
        self.handle(ROOT, BrainstormEvent::Act(action))
    }

    pub fn run_in(&mut self, id: &str, line: &str) -> Outcome {
        self.handle(id, BrainstormEvent::Command(line.into()))
    }

    pub fn run(&mut self, line: &str) -> Outcome {
        self.run_in(ROOT, line)
    }

    #[track_caller]
    pub fn ok(&mut self, line: &str) -> String {
        self.run(line).unwrap().outcome.message
    }

    pub fn call_split(&mut self, id: &str, arguments: serde_json::Value, said: &str) -> Outcome {
        let (arguments, said) = (arguments.to_string(), said.into());
        self.handle(id, BrainstormEvent::Split { arguments, said })
    }

    pub fn split(&mut self, id: &str, titles: &[&str], said: &str) -> Outcome {
        let direction = |title: &&str| json!({ "title": title, "handoff": format!("Look into {title}.") });
        self.call_split(id, json!({ "directions": titles.iter().map(direction).collect::<Vec<_>>() }), said)
    }

    pub fn report(&mut self, id: &str, kind: &str, handoff: &str) -> Outcome {
        let arguments = json!({ "kind": kind, "handoff": handoff }).to_string();
        self.handle(id, BrainstormEvent::Report { arguments })
    }

    /// Wakes a branch and gives its session.
    pub fn wake(&mut self, node: u32) -> String {
        self.ok(&format!("send #{node}: go"));
        self.session_of(node)
    }

    pub fn conclude(&mut self, node: u32, conclusion: &str) -> String {
        let session = self.wake(node);
        self.report(&session, "return", conclusion).unwrap();
        session
    }

    pub fn begin_queued(&mut self) {
        for ticket in std::mem::take(&mut self.queued) {
            let decision = self.handle(ROOT, BrainstormEvent::Begin(ticket)).unwrap();
            self.prepare_trials(decision);
        }
    }

    pub fn end_job(&mut self, decision: BrainstormDecision, result: TrialJobResult) -> Outcome {
        self.handle(ROOT, BrainstormEvent::JobEnded { job: decision.job.unwrap(), result, typed: true })
    }

    /// Does the decision's measuring or copying, which goes well.
    pub fn prepare_trials(&mut self, decision: BrainstormDecision) {
        let result = match decision.job.clone() {
            Some(TrialJob::Measure { .. }) => TrialJobResult::Measured { snapshot: "start".into() },
            Some(TrialJob::Copy { copy, .. }) => {
                let folder = copy.clone();
                self.trials.push(TrialFacts {
                    copy,
                    copy_state: TrialCopyState::Present,
                    bytes: 0,
                    changes: None,
                    gaps: Some(Default::default()),
                });
                TrialJobResult::Copied { folder }
            }
            _ => return,
        };
        self.end_job(decision, result).unwrap();
    }

    /// Ends every assignment's turn this way.
    pub fn end_turn(&mut self, ending: AssignmentEnding) {
        while let Some(&ticket) = self.underway.first() {
            self.handle(ROOT, BrainstormEvent::TurnEnded { ticket, ending: ending.clone() }).unwrap();
            self.underway.retain(|other| *other != ticket);
        }
    }

    /// What the session's model is told at its next step; empty if nothing.
    pub fn step(&mut self, id: &str) -> String {
        let receipts = self.at(id).receipts.clone();
        let Some(notice) =
            self.read(id, |forest, situation| notice(forest, situation, &receipts, self.reader.clone()))
        else {
            return String::new();
        };
        assert!(notice.summary.encode_utf16().count() <= 120);
        let receipt = notice.text.lines().next().unwrap();
        self.at(id).receipts.visible.push(receipt.into());
        self.at(id).receipts.logged.push(receipt.into());
        notice.text
    }

    #[track_caller]
    pub fn tree_from(&self, id: &str) -> TreeView {
        match self.read(id, view) {
            BrainstormView::Tree(tree) => tree,
            empty => panic!("no tree: {empty:?}"),
        }
    }

    pub fn titles(&self) -> Vec<String> {
        self.tree_from(ROOT).nodes.into_iter().map(|node| node.title).collect()
    }

    #[track_caller]
    pub fn node(&self, id: u32) -> NodeView {
        self.tree_from(ROOT).nodes.into_iter().find(|node| node.id == NodeId(id)).unwrap()
    }

    pub fn session_of(&self, node: u32) -> String {
        self.node(node).session.unwrap().id
    }

    pub fn detail(&self, id: u32) -> NodeDetail {
        result(self.read(ROOT, |forest, situation| details(forest, situation, &[NodeId(id)])))
            .unwrap()
            .remove(0)
    }
}
