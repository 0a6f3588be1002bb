//! What the host tells this crate, and what it is told to do in return.

use serde::{Deserialize, Serialize};
use tiller_text::{Lang, say};

use crate::record::{MemberRole, Membership};
use crate::wire::{ActOutcome, BrainstormAction, NodeId, SessionPresence, TokensSpent};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BrainstormConfig {
    pub root_title: String,
    pub max_depth: u32,
    pub max_branches: u32,
    pub max_nodes: u32,
    pub max_handoff_chars: u32,
}

/// Everything outside the root's records that an answer can depend on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BrainstormSituation {
    /// The session that is asking.
    pub session: String,
    /// It is a subagent's.
    pub delegated: bool,
    /// The last one in its log, which in a fork is another session's.
    pub membership: Option<Membership>,
    /// The root of the tree that is asked about, if that is not the session's latest.
    pub tree: Option<NodeId>,
    /// When the person last wrote in the asking session.
    pub person_wrote: PersonWrote,
    pub lang: Lang,
    pub config: BrainstormConfig,
    /// A session left out counts as present and idle.
    pub sessions: Vec<MemberFacts>,
    /// The assignments that this process is carrying out. Any other was cut short by a restart.
    pub underway: Vec<AssignmentTicket>,
    /// Those of them that wait for their turn to explore.
    pub queued: Vec<AssignmentTicket>,
    /// An unused id, for the session that a decision may open.
    pub spare_session: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum PersonWrote {
    Never,
    Earlier,
    ThisTurn,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MemberFacts {
    pub id: String,
    pub presence: SessionPresence,
    pub running: bool,
    /// It has a background job, a subagent at work or a queued message.
    pub background: bool,
    pub in_plan_mode: bool,
    /// Its last turn ran to its end.
    pub completed: bool,
    /// The last thing its model said. Looked up only where it may be shown.
    pub reply: Option<String>,
    pub tokens: TokensSpent,
    /// Its model has said something, so it has something to hand over.
    pub conversed: bool,
    /// It is the root of a tree.
    pub leads: bool,
    /// Why its last turn failed, if it did.
    pub failure: Option<String>,
    pub verdict: Option<String>,
}

/// A session of the tree, for the host to look up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct MemberSession {
    pub node: NodeId,
    pub session: String,
    pub role: MemberRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct AssignmentTicket {
    pub node: NodeId,
    pub number: u32,
}

/// Everything that can change a tree.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum BrainstormEvent {
    Act(BrainstormAction),
    /// What followed `/brainstorm`.
    Command(String),
    /// A call of the split tool: its JSON arguments, and what the person said in that turn.
    Split {
        arguments: String,
        said: String,
    },
    Report {
        arguments: String,
    },
    /// A message from the person entered the session.
    Heard,
    /// The person renamed the session outside the tree.
    Retitled(String),
    /// The person answered the question before the branch's first change with a yes.
    ChangesAllowed,
    /// A queued assignment's turn has come.
    Begin(AssignmentTicket),
    TurnEnded {
        ticket: AssignmentTicket,
        ending: AssignmentEnding,
    },
}

/// How the turn that carried an assignment ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum AssignmentEnding {
    /// With the last thing the model said.
    Replied(String),
    Stopped,
    /// At the model's output limit.
    CutOff,
    /// Another plugin kept the step from starting.
    Blocked,
    Failed(String),
}

/// What went amiss as the host carried a decision out.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum HostFault {
    NoGate,
    NoGateway,
    NoPlanMode,
    /// A stop took this message of the person's out of a queue.
    Unsent {
        text: String,
        attachments: u32,
    },
    Failed(String),
}

impl HostFault {
    pub fn explain(&self, lang: Lang) -> String {
        match self {
            Self::NoGate => say!(
                lang,
                "This DSH has no tools.guard, so nothing would keep an exploring branch from changing your files. Send it a message instead.",
                "此 DSH 缺少 tools.guard，无法阻止探索中的分支修改你的文件。请改为给它发消息。"
            ),
            Self::NoGateway => say!(
                lang,
                "This profile cannot open sessions, so directions stay asleep. Go on in the web profile.",
                "此配置档无法创建会话，各方向会保持休眠。请在 web 配置档中继续。"
            ),
            Self::NoPlanMode => say!(
                lang,
                "This brainstorm's agent preset has no Plan mode. Export the conclusion into a session that has.",
                "这次头脑风暴所用的 Agent 预设没有 Plan 模式。请导出结论，在有 Plan 模式的会话中使用。"
            ),
            Self::Unsent { text, attachments: attachments @ 1.. } => say!(
                lang,
                "Stopped before this message of yours was sent. Attach its files again ({attachments}):\n{text}",
                "已停止，你的这条消息没有发出，其附件（{attachments} 个）需要重新添加：\n{text}"
            ),
            Self::Unsent { text, .. } => say!(
                lang,
                "Stopped before this message of yours was sent:\n{text}",
                "已停止，你的这条消息没有发出：\n{text}"
            ),
            Self::Failed(why) => say!(
                lang,
                "DSH could not finish that ({why}). Try again once the cause is gone.",
                "DSH 未能完成此操作（{why}）。排除原因后请重试。"
            ),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BrainstormDecision {
    /// To be done in order, stopping at the first failure.
    pub steps: Vec<BrainstormStep>,
    pub outcome: ActOutcome,
    /// For a tool call: the model has nothing more to do in this turn.
    pub ends_turn: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "do", rename_all = "camelCase")]
pub enum BrainstormStep {
    /// Creates a member with the workspace, preset, model, permission and mode of `like`.
    /// The line opens its transcript.
    Open {
        session: String,
        like: String,
        root: String,
        role: MemberRole,
        title: String,
        line: String,
    },
    /// Stores and flushes a record. The line is what the transcript shows for it.
    Record {
        session: String,
        record: String,
        line: Option<String>,
    },
    /// Keeps New Session from reusing a root that has had no turn, and titles it.
    Claim {
        session: String,
        title: String,
    },
    Retitle {
        session: String,
        title: String,
    },
    /// Sends the person's own message.
    Say {
        session: String,
        text: String,
    },
    /// Starts a turn, and answers its end with [`BrainstormEvent::TurnEnded`].
    Ask {
        session: String,
        ticket: AssignmentTicket,
        text: String,
        summary: String,
        /// The reply is the result, so it must answer nothing else.
        alone: bool,
    },
    /// Answers with [`BrainstormEvent::Begin`] once few enough others are running.
    Queue {
        ticket: AssignmentTicket,
    },
    Withdraw {
        ticket: AssignmentTicket,
    },
    /// Ends a root's turn. Its jobs and queue are the person's own, and stay.
    Cancel {
        session: String,
    },
    /// Ends its turn, jobs and subagents, and empties its queue. Only the person can then start it again.
    Halt {
        session: String,
    },
    /// Puts a line in its transcript.
    Tell {
        session: String,
        line: String,
    },
}
