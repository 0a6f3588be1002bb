//! A decision being put together: sessions to open, then one record, then what follows from it.

use tiller_text::{Lang, say};

use crate::forest::Forest;
use crate::member::{self, Member};
use crate::record::{self, Change, MemberRole, Unfinished};
use crate::situation::{BrainstormDecision, BrainstormSituation, BrainstormStep, TrialJob, TrialOpening};
use crate::text;
use crate::tree::Node;
use crate::wire::{ActOutcome, MAX_TITLE_CHARS, NodeId, SessionPresence};

/// A draft, or why there will be none.
pub(crate) type Decided = Result<Draft, String>;

#[derive(Default)]
pub(crate) struct Draft {
    /// The session whose log takes the record.
    root: String,
    opening: Option<BrainstormStep>,
    pub changes: Vec<Change>,
    /// What the root's transcript shows for the record.
    pub line: Option<String>,
    pub then: Vec<BrainstormStep>,
    job: Option<TrialJob>,
    message: String,
    pub node: Option<NodeId>,
    pub session: Option<String>,
    pub ends_turn: bool,
}

impl Draft {
    pub fn new(member: &Member) -> Self {
        Self { root: member.tree.root_session.clone(), ..Self::default() }
    }

    pub fn saying(self, message: String) -> Decided {
        Ok(Self { message, ..self })
    }

    pub fn running(self, job: TrialJob) -> Decided {
        Ok(Self { job: Some(job), ..self })
    }

    /// Also shows the message in the root's transcript.
    pub fn announcing(self, message: String) -> Decided {
        Self { line: Some(message.clone()), ..self }.saying(message)
    }

    /// For a command, whose own row already says what happened.
    pub fn unannounced(self) -> Self {
        Self { line: None, ..self }
    }

    pub fn open(
        &mut self,
        member: &Member,
        node: &Node,
        role: MemberRole,
        title: String,
        trial: Option<TrialOpening>,
    ) -> String {
        let session = member.situation.spare_session.clone();
        let like = member.model_session(node).to_owned();
        let (it, tree) = (node.label(), &member.tree.root().title);
        let line = match role {
            MemberRole::Plan => {
                say!(member.lang, "Planning {it}, from “{tree}”.", "为“{tree}”中的 {it}制定计划。")
            }
            MemberRole::Trial => say!(
                member.lang,
                "{it}, from “{tree}”. It works in a copy, and your folder stays as it is.",
                "“{tree}”中的 {it}。它在副本中工作，你的文件夹保持不变。"
            ),
            _ => say!(member.lang, "Branch {it} of “{tree}”.", "“{tree}”的分支 {it}。"),
        };
        self.opening = Some(BrainstormStep::Open {
            session: session.clone(),
            like,
            root: self.root.clone(),
            role,
            title,
            line,
            trial,
        });
        session
    }

    /// The node's session, opened if it has none.
    pub fn seat(&mut self, member: &Member, node: &Node) -> String {
        if let Some(session) = node.session_id() {
            return session.to_owned();
        }
        let session = self.open(member, node, MemberRole::Branch, node.title.clone(), None);
        self.changes.push(Change::Seat { node: node.id, session: session.clone() });
        session
    }

    pub fn wake(&mut self, member: &Member, node: &Node) -> String {
        let session = self.seat(member, node);
        if !node.woken {
            self.changes.push(Change::Wake { node: node.id });
        }
        session
    }

    /// A message from the person wakes a branch, reopens it, puts an old failure behind it, and takes it
    /// out of the queue to explore.
    pub fn address(&mut self, member: &Member, node: &Node) -> String {
        let session = self.wake(member, node);
        if node.returned {
            self.changes.push(Change::Reopen { node: node.id });
        }
        let ticket = member::ticket(node);
        let is_queued = member.situation.underway.iter().any(|it| it.ticket == ticket && it.awaits_turn());
        if is_queued || ((node.asked.is_some() || node.exploring) && member.pending(node).is_none()) {
            self.changes.push(Change::Dismiss { node: node.id });
        }
        self.then.extend(is_queued.then_some(BrainstormStep::Withdraw { ticket }));
        session
    }

    pub fn withdraw(&mut self, member: &Member, node: &Node) {
        if member.pending(node).is_some() {
            self.changes.push(Change::Unfinished { node: node.id, cause: Unfinished::Stopped });
            self.then.push(BrainstormStep::Withdraw { ticket: member::ticket(node) });
        }
    }

    pub fn stop(&mut self, member: &Member, node: &Node) {
        self.withdraw(member, node);
        self.then
            .extend(member.workers(node).map(|session| BrainstormStep::Halt { session: session.to_owned() }));
    }

    /// Puts the line in the transcript of each of the node's sessions.
    pub fn tell(&mut self, member: &Member, node: &Node, line: &str) {
        let readable =
            member.workers(node).filter(|session| member.presence(session) != SessionPresence::Missing);
        self.then.extend(
            readable
                .map(|session| BrainstormStep::Tell { session: session.to_owned(), line: line.to_owned() }),
        );
    }

    pub fn finish(self) -> BrainstormDecision {
        let record = match self.changes.is_empty() {
            true => self.line.map(|line| BrainstormStep::Tell { session: self.root, line }),
            false => Some(BrainstormStep::Record {
                session: self.root,
                record: record::encode(self.changes),
                line: self.line,
            }),
        };
        BrainstormDecision {
            steps: self.opening.into_iter().chain(record).chain(self.then).collect(),
            job: self.job,
            outcome: ActOutcome {
                message: self.message,
                troubled: false,
                node: self.node,
                session: self.session,
            },
            ends_turn: self.ends_turn,
        }
    }
}

/// Decides on a new tree rooted in the asking session. If `decide` refuses, no tree is started.
/// `said` is the message that asked for it in chat.
pub(crate) fn in_new_tree(
    forest: &Forest,
    situation: &BrainstormSituation,
    topic: &str,
    said: &str,
    reader: Lang,
    decide: impl FnOnce(&Member) -> Decided,
) -> Decided {
    // The host does not load a subagent's session again, so its branches could never report.
    if situation.delegated {
        return Err(say!(
            situation.lang,
            "A subagent cannot hold a brainstorm. Take the directions to the session that started it.",
            "子代理无法进行头脑风暴。请把这些方向带回启动它的会话。"
        ));
    }
    let own = situation.membership.as_ref().filter(|membership| membership.session == situation.session);
    if own.is_some_and(|own| own.role == MemberRole::Trial) {
        return Err(say!(
            situation.lang,
            "A trial cannot hold a brainstorm. Take the directions to the session that started it.",
            "试做会话无法进行头脑风暴。请把这些方向带回发起它的会话。"
        ));
    }
    let topic = text::bounded(topic, situation.config.max_handoff_chars, situation.lang)?;
    // The default title is said in the reader's language, below.
    let configured =
        if situation.config.root_title == "Brainstorm" { "" } else { &situation.config.root_title };
    let names = [topic.as_deref().unwrap_or(""), configured, text::first_sentence(said)];
    let name = names
        .into_iter()
        .map(|name| text::one_line(text::without_full_stop(name)))
        .find(|name| !name.is_empty());
    let title = text::clip(&name.unwrap_or_else(|| say!(reader, "Brainstorm", "头脑风暴")), MAX_TITLE_CHARS);
    // A member of another session's tree has none in its own log, where this one goes.
    let elsewhere = own.is_some_and(|own| own.root != own.session);
    let node = if elsewhere { NodeId(0) } else { forest.next_id() };
    let start = Change::Start { node, session: situation.session.clone(), title: title.clone(), topic };

    let mut fresh = Forest::default();
    fresh.apply(start.clone());
    let tree = fresh.trees().first().ok_or_else(|| {
        say!(
            situation.lang,
            "This session has no ids left. Start in a new one.",
            "此会话的编号已用尽，请在新会话中开始。"
        )
    })?;
    let mut draft = decide(&Member::at(&fresh, situation, tree, tree.root(), MemberRole::Root))?;
    draft.changes.insert(0, start);
    draft.then.insert(0, BrainstormStep::Claim { session: situation.session.clone(), title });
    Ok(draft)
}

/// The asking session's tree, if it is a node of one that has not ended.
pub(crate) fn open_tree<'a>(forest: &'a Forest, situation: &'a BrainstormSituation) -> Option<Member<'a>> {
    Member::find(forest, situation)
        .ok()
        .filter(|member| !member.tree.ended && member.role != MemberRole::Plan)
}
