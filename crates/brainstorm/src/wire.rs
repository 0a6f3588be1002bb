//! Everything the view and the server say to each other.
//!
//! # Calls
//! Every request names the session the view is shown in, which may be any member of the tree, and
//! every reply is an [`Answer`]. Only [`MARKDOWN`] and [`MODELS`] concern no tree.
//!
//! | Endpoint | Request | Answer |
//! |---|---|---|
//! | [`TREE`] | [`TreeRequest`] | [`BrainstormView`] |
//! | [`DETAIL`] | [`DetailRequest`] | one [`NodeDetail`] per node asked for, in that order |
//! | [`ACT`] | [`ActRequest`] | [`ActOutcome`] |
//! | [`EXPORT`] | [`TreeRequest`] | [`TreeExport`] |
//! | [`DIFF`] | [`TrialRequest`] | a `FileDiff`, or nothing if the trial's files are gone |
//! | [`PREVIEW`] | [`TrialRequest`] | an `ApplyPreview` |
//!
//! # Staying current
//! The host's session list carries each live session's `running` flag and projections. Fetch again
//! after an action, and whenever one of these changes:
//! - the [`PROJECTION`] value of the current session or of [`TreeView::root_session`]; it is a
//!   [`BrainstormMark`], and every stored change to the tree raises the root's `revision`;
//! - `running`, or being archived, for any [`NodeSession::id`], linked plan sessions included.
//!
//! A list value may lag for a session that is not loaded, so use it only as a signal. Answers are
//! always current. Unchanged nodes compare equal from one answer to the next.
//!
//! # Transcript
//! A stored change is a command row named [`RECORD_COMMAND`]. Its arguments are private. Its
//! outcome text is one short line for people; hide a row that has none. The outcome of
//! `/brainstorm` itself is plain text of one or more lines (Markdown source for `export`).

use serde::{Deserialize, Serialize};
use tiller_sol::{SolSummary, SolVerdict};
use tiller_text::Lang;
use tiller_workspace::{FileChange, LineCounts, TrialCopyState};

pub use crate::record::MemberModel;

pub const TREE: &str = "brainstorm/tree";
pub const DETAIL: &str = "brainstorm/detail";
/// [`MarkdownRequest`] to [`ParsedMarkdown`].
pub const MARKDOWN: &str = "brainstorm/markdown";
pub const ACT: &str = "brainstorm/act";
pub const EXPORT: &str = "brainstorm/export";
pub const DIFF: &str = "brainstorm/diff";
pub const PREVIEW: &str = "brainstorm/preview";
/// Gives each [`MemberModel`] that a trial can use.
pub const MODELS: &str = "brainstorm/models";
pub const PROJECTION: &str = "tillerBrainstorm";
pub const RECORD_COMMAND: &str = "brainstorm-record";

pub const MAX_TITLE_CHARS: usize = 80;

/// Shown, and typed in commands, as `#3`. A root session never uses one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct NodeId(pub u32);

impl std::fmt::Display for NodeId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{}", self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Answer<T> {
    Done(T),
    /// Why not and what to do next, in the request's language. Show it where the person acted
    /// and keep what they typed.
    Refused(String),
}

/// A session's projection: small enough to travel in every session list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BrainstormMark {
    /// How many records this session's log holds.
    pub revision: u32,
    pub seat: Option<BrainstormSeat>,
}

/// The tree a session last started or joined.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BrainstormSeat {
    /// The session that wrote this. A fork inherits the seat but is not this session.
    pub session: String,
    pub root: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TreeRequest {
    pub session: String,
    /// The root of an earlier tree. With none, the latest.
    #[serde(default)]
    pub tree: Option<NodeId>,
    pub lang: Lang,
}

/// A handoff that stands in a conversation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct MarkdownRequest {
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct ParsedMarkdown {
    pub nodes: Vec<MarkdownNode>,
}

/// One node for the detail pane, or several to compare.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DetailRequest {
    pub session: String,
    #[serde(default)]
    pub tree: Option<NodeId>,
    pub lang: Lang,
    pub nodes: Vec<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TrialRequest {
    pub session: String,
    #[serde(default)]
    pub tree: Option<NodeId>,
    pub lang: Lang,
    pub node: NodeId,
    /// The file, for a diff.
    #[serde(default)]
    pub path: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ActRequest {
    pub session: String,
    #[serde(default)]
    pub tree: Option<NodeId>,
    pub lang: Lang,
    pub action: BrainstormAction,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum BrainstormView {
    /// Offer Start. The note explains a missing tree: this is a fork, or the root session is gone.
    Empty {
        note: Option<String>,
    },
    Tree(TreeView),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TreeView {
    pub root_session: String,
    /// The node of the session that asked.
    pub current: NodeId,
    /// An ended tree can be read, compared and exported. Reopening its root resumes it, and
    /// `Start` begins another.
    pub ended: bool,
    /// The root first, then depth first, with siblings in the order they were made.
    pub nodes: Vec<NodeView>,
    /// What Explore all would wake, or have explore again. Say how many, then send them in `Explore`.
    pub sleeping: Vec<NodeId>,
    /// How many nodes have work that ending would stop.
    pub working: u32,
    pub max_handoff_chars: u32,
    /// Every tree that the session has had, the oldest first.
    pub trees: Vec<TreeName>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TreeName {
    pub root: NodeId,
    pub title: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct NodeView {
    pub id: NodeId,
    pub parent: Option<NodeId>,
    pub title: String,
    pub kind: NodeKind,
    pub state: NodeState,
    /// None for a brief, and for a branch that was never woken or entered.
    pub session: Option<NodeSession>,
    /// What the person asked of this node's agent that it has not yet delivered.
    pub pending: Option<Assignment>,
    /// Why the last such request came to nothing, in the request's language.
    pub problem: Option<String>,
    /// The opening words of its conclusion, else its state, else what it inherited. Plain text.
    pub gist: String,
    /// Rises when any of its handoffs changes: fetch its detail again.
    pub revision: u32,
    /// The session that Plan this opened.
    pub plan: Option<PlanLink>,
    /// Present if it is one.
    pub trial: Option<TrialView>,
    /// What would be accepted now.
    pub actions: Vec<NodeVerb>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TrialView {
    pub model: Option<String>,
    /// Equal for trials that began from the same files.
    pub start: String,
    pub copy_state: TrialCopyState,
    /// What its copy and its snapshots take on disk.
    pub bytes: u64,
    /// What its copy was not given.
    pub lacks: Option<String>,
    /// Absent while it runs.
    pub sol: Option<SolSummary>,
    /// How many it changed. Absent while it runs, and if that cannot be told.
    pub files: Option<u32>,
    pub lines: LineCounts,
    pub seconds: u32,
    pub applied: bool,
}

/// One trial to start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct TrialChoice {
    pub node: NodeId,
    /// With none, that of the direction's session, or of the nearest one above it.
    #[serde(default)]
    pub model: Option<MemberModel>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum NodeKind {
    Root,
    Branch,
    /// The result of a merge: it has a conclusion and no session, and is `Returned` or `Discarded`.
    Brief,
    /// A leaf that builds its parent, a branch or a brief, in a copy of the workspace.
    Trial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum NodeState {
    /// Has had no message and cost nothing.
    Asleep,
    Awake,
    Returned,
    /// Discarded itself, or beneath a discarded node.
    Discarded,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct NodeSession {
    pub id: String,
    pub presence: SessionPresence,
    pub running: bool,
    /// It has a background job, a subagent at work or a queued message.
    pub background: bool,
    pub tokens: TokensSpent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum SessionPresence {
    Present,
    /// Still takes messages, but the host cannot show it.
    Archived,
    /// Its files are gone. Its handoffs remain.
    Missing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TokensSpent {
    /// Output, and input that was not read from the cache.
    pub fresh: u64,
    pub cached: u64,
}

/// A turn that the person asked an agent to take for the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Assignment {
    Suggest,
    /// Write the handoff for a child that the person split off. Shown on that child.
    Handoff,
    Refresh,
    Return,
    Explore,
    Merge,
    /// Build the direction in its copy.
    Try,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PlanLink {
    pub session: NodeSession,
    /// Never `UNCHANGED`.
    pub verdict: Option<SolVerdict>,
    /// The node's conclusion changed after the session was opened, so the verdict is about an earlier one.
    pub outdated: bool,
    pub stage: PlanStage,
}

/// How far a plan session that is not running has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum PlanStage {
    /// Its model has not answered the request.
    NotStarted,
    Planning,
    /// Its last turn failed or was stopped.
    Interrupted,
    BuildEnded,
}

/// Each stands for the [`BrainstormAction`] of the same name, on one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum NodeVerb {
    Send,
    Enter,
    Explore,
    Stop,
    Suggest,
    Split,
    Handoff,
    Rename,
    Refresh,
    Return,
    Correct,
    /// It has a state or a conclusion, so it can be one of a merge's sources.
    Merge,
    /// The last merge asked of it gave no brief.
    MergeAgain,
    Plan,
    /// On a trial: it did not finish, and can go on.
    Try,
    /// It is a trial whose changes can be read.
    Diff,
    Apply,
    /// It is the trial that was applied last.
    UndoApply,
    Discard,
    Reopen,
    Restart,
}

/// Those that give an agent an [`Assignment`] answer at once. Progress then shows as
/// [`NodeView::pending`], and failure as [`NodeView::problem`]. Optional text may be empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum BrainstormAction {
    /// Makes the asking session a root. No model call. The topic is optional.
    Start {
        topic: String,
    },
    /// Asks the node's agent for two to four directions. The words are optional.
    Suggest {
        node: NodeId,
        words: String,
    },
    /// Adds one sleeping child and asks the node's agent for its handoff. The optional words
    /// reach the child verbatim.
    Split {
        node: NodeId,
        title: String,
        words: String,
    },
    /// Asks the parent again for a handoff that it did not write.
    Handoff {
        node: NodeId,
    },
    Rename {
        node: NodeId,
        title: String,
    },
    /// Delivers the person's own message, waking or reopening the branch if need be.
    Send {
        node: NodeId,
        text: String,
    },
    /// Makes the node's session ready to be shown, with no model call; then navigate to
    /// [`ActOutcome::session`].
    Enter {
        node: NodeId,
    },
    /// Has these branches work in parallel and return: sleeping ones, and those whose exploring came to nothing.
    Explore {
        nodes: Vec<NodeId>,
    },
    /// Stops all that one node and its plan session are doing. With none, every node but the root.
    Stop {
        node: Option<NodeId>,
    },
    /// Asks the branch for its current state.
    Refresh {
        node: NodeId,
    },
    /// Asks the branch for its conclusion.
    Return {
        node: NodeId,
    },
    /// Replaces a handoff with the person's text, or writes one that is absent. Given the
    /// [`HandoffView::revision`] that was edited, it refuses to overwrite a newer one.
    Correct {
        node: NodeId,
        kind: HandoffKind,
        text: String,
        revision: Option<u32>,
    },
    /// Has the nodes' nearest common parent write one brief, which then appears as its child.
    /// The constraint is optional.
    Merge {
        nodes: Vec<NodeId>,
        constraint: String,
    },
    /// Repeats the node's unfinished merge, with its constraint.
    MergeAgain {
        node: NodeId,
    },
    /// Opens a Plan-mode session, [`ActOutcome::session`], from a conclusion or a brief.
    Plan {
        node: NodeId,
    },
    /// Adds a trial beneath each chosen node, and queues it. The optional words reach each verbatim.
    Try {
        trials: Vec<TrialChoice>,
        words: String,
    },
    /// Merges a trial's changes into the workspace. Given a preview's key, only if that still holds.
    Apply {
        node: NodeId,
        key: Option<String>,
    },
    /// Asks the root's model to make a trial's changes, from its diff.
    ApplyByModel {
        node: NodeId,
    },
    UndoApply,
    /// Sets the node and everything beneath it aside. Only trials' copies are removed.
    Discard {
        node: NodeId,
    },
    /// Undoes a discard, else a return; on the root, undoes `End`.
    Reopen {
        node: NodeId,
    },
    /// Lets go of a missing or archived session. The branch sleeps again, with its handoffs.
    Restart {
        node: NodeId,
    },
    /// Refused while anything is running.
    End,
    StopAndEnd,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ActOutcome {
    /// What happened, as a sentence in the request's language.
    pub message: String,
    /// It is in force, but is not saved or left a copy as it was, which the message says. Keep that in sight.
    pub troubled: bool,
    /// The node that `Start` or `Split` made, or the first that `Try` did.
    pub node: Option<NodeId>,
    /// The session that `Enter` or `Plan` made ready.
    pub session: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct NodeDetail {
    pub id: NodeId,
    /// The person's own words, as plain text: a root's topic, what they said at a branch's split,
    /// or a brief's constraint.
    pub words: Option<String>,
    /// The nodes a brief was merged from.
    pub sources: Vec<NodeId>,
    pub inherited: Option<HandoffView>,
    pub state: Option<HandoffView>,
    pub conclusion: Option<HandoffView>,
    /// Its state came after its conclusion, and so says where it stands.
    pub state_is_later: bool,
    /// The person's texts that its model has since replaced, the oldest first.
    pub earlier: Vec<(HandoffKind, HandoffView)>,
    /// The last thing its agent said, shortened if very long.
    pub latest_reply: Option<Vec<MarkdownNode>>,
    /// The first of the files that a trial changed.
    pub changed: Vec<FileChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum HandoffKind {
    /// From the parent, at the split.
    Inherited,
    /// The branch's Current State, which its siblings see.
    State,
    /// The Return, which its parent and siblings see; or a brief's text.
    Conclusion,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct HandoffView {
    /// Markdown source, for the editor.
    pub source: String,
    pub body: Vec<MarkdownNode>,
    /// The person wrote or corrected it.
    pub corrected: bool,
    pub revision: u32,
}

/// Parsed Markdown that is safe to draw as it is. Raw HTML arrives as `Text`, and an image as a
/// link to it. Nesting is bounded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum MarkdownNode {
    Text(String),
    Code(String),
    CodeBlock(String),
    LineBreak,
    Rule,
    /// A task-list box, ticked or not.
    Checkbox(bool),
    Element(MarkdownTag, Vec<MarkdownNode>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum MarkdownTag {
    Paragraph,
    /// Level 1 to 6.
    Heading(u8),
    Quote,
    BulletList,
    /// With its first number.
    NumberedList(u32),
    Item,
    /// Holds `Row`s; the first holds `HeaderCell`s and the rest `Cell`s.
    Table,
    Row,
    HeaderCell,
    Cell,
    Emphasis,
    Strong,
    Strikethrough,
    /// Always `http:`, `https:` or `mailto:`.
    Link(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TreeExport {
    pub file_name: String,
    pub markdown: String,
}
