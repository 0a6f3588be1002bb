//! What the host tells this crate, and what it is told to do in return.

use serde::{Deserialize, Serialize};
use tiller_sol::SolSummary;
use tiller_text::Lang;
use tiller_workspace::{
    ApplyPreview, FileChanges, RewriteOutcome, Rewritten, TrialCopyState, TrialFailure, TrialGaps,
};

use crate::queue::Underway;
use crate::record::{MemberModel, MemberRole, Membership};
use crate::wire::{ActOutcome, BrainstormAction, NodeId, SessionPresence, TokensSpent, TrialChoice};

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
    /// A trial left out counts as having its files.
    pub trials: Vec<TrialFacts>,
    /// An assignment that is not among these was cut short by a restart.
    pub underway: Vec<Underway>,
    /// An unused id, for the session that a decision may open.
    pub spare_session: String,
    /// Hex digits that no copy's name begins with.
    pub spare_copy: String,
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
    /// Of its latest request.
    pub model: Option<String>,
    /// The length of its turns.
    pub worked_ms: f64,
    /// Looked up only for a plan session or a trial, and where it may be shown.
    pub sol: Option<SolSummary>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TrialFacts {
    pub copy: String,
    pub copy_state: TrialCopyState,
    /// What the trial takes on disk. This and what follows are looked up only where they may be shown.
    pub bytes: u64,
    pub changes: Option<FileChanges>,
    pub gaps: Option<TrialGaps>,
}

/// A session of the tree, for the host to look up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct MemberSession {
    pub node: NodeId,
    /// Absent for a trial that has not begun.
    pub session: Option<String>,
    pub role: MemberRole,
    /// A trial's.
    pub copy: Option<String>,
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
    /// `typed`: a command led to the job.
    JobEnded {
        job: TrialJob,
        result: TrialJobResult,
        typed: bool,
    },
    /// An apply of this trial, or its undo, has written the files.
    Written {
        node: NodeId,
        rewrite: Rewritten,
    },
}

/// What the host must look up before an event is decided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TreeSurvey {
    pub every_tree: bool,
    /// Replies are long.
    pub replies: bool,
    /// Verdicts and a trial's changes take snapshots.
    pub evidence: bool,
}

impl BrainstormEvent {
    /// Nothing for what a model or a turn's end sets off, which depends on no other session.
    pub fn survey(&self) -> Option<TreeSurvey> {
        match self {
            Self::Command(input) => Some(crate::command::survey(input)),
            Self::Act(_) | Self::Begin(_) | Self::JobEnded { .. } => Some(TreeSurvey::default()),
            _ => None,
        }
    }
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BrainstormDecision {
    /// To be done in order, stopping at the first failure.
    pub steps: Vec<BrainstormStep>,
    /// To be run after the steps. The decision on its result takes the place of this one.
    pub job: Option<TrialJob>,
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
        trial: Option<TrialOpening>,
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
    /// Gives its model a notice at its next step.
    Inform {
        session: String,
        text: String,
        summary: String,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TrialCopy {
    pub name: String,
    /// The rewrite of its last apply that was not undone.
    pub last_apply: Option<String>,
}

/// Other changes to the tree go on while one runs. `copy` names a trial's folder in DSH's home.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum TrialJob {
    /// Snapshots the workspace, and checks that there is room for a copy for each choice.
    Measure {
        choices: Vec<TrialChoice>,
        words: Option<String>,
    },
    Copy {
        ticket: AssignmentTicket,
        copy: String,
        snapshot: String,
    },
    /// Gets the unified diff, to print it or to hand it to the root's model.
    #[serde(rename_all = "camelCase")]
    Diff {
        node: NodeId,
        copy: String,
        for_model: bool,
    },
    /// With a key, only if the preview still has it.
    Apply {
        node: NodeId,
        copy: TrialCopy,
        key: Option<String>,
    },
    Undo {
        node: NodeId,
        rewrite: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum TrialJobResult {
    Measured {
        snapshot: String,
    },
    Copied {
        folder: String,
    },
    /// `file` holds the text too. `hidden` are the changed files that a diff cannot show.
    Diff {
        text: String,
        file: String,
        hidden: Vec<String>,
    },
    /// With no outcome, nothing was written.
    Applied {
        preview: ApplyPreview,
        outcome: Option<RewriteOutcome>,
    },
    Undone {
        outcome: RewriteOutcome,
    },
    Failed {
        why: TrialFailure,
    },
}

/// How a trial's session differs from the one that it takes after.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct TrialOpening {
    pub folder: String,
    /// The person's pick.
    pub model: Option<MemberModel>,
}
