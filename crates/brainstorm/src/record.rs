//! The stored format. Whatever is here is a promise to logs already written.

use serde::{Deserialize, Serialize};

use crate::wire::{Assignment, HandoffKind, NodeId};

/// Version 2 only added to version 1: `Ask::shortens`, `AllowChanges`, and trials.
const FORMAT: u32 = 2;

/// One action's changes. They share a line of the log, so a crash keeps all of them or none.
#[derive(Serialize, Deserialize)]
struct Record {
    v: u32,
    changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Change {
    /// Begins a tree, which the changes after it belong to. A fork inherits this but is not `session`.
    Start {
        node: NodeId,
        session: String,
        title: String,
        topic: Option<String>,
    },
    /// The one change stored in a member's own log: where its tree is.
    Join(Membership),
    Split {
        parent: NodeId,
        words: Option<String>,
        children: Vec<Child>,
    },
    Brief {
        parent: NodeId,
        node: NodeId,
        title: String,
        sources: Vec<NodeId>,
        constraint: Option<String>,
        text: String,
    },
    /// `snapshot` is the workspace as the trial was asked for, and `copy` names its folder in DSH's home.
    Try {
        parent: NodeId,
        node: NodeId,
        title: String,
        words: Option<String>,
        copy: String,
        snapshot: String,
        model: Option<MemberModel>,
    },
    /// A trial's changes were written to the workspace. `files` are the first of `count`.
    Apply {
        node: NodeId,
        rewrite: String,
        files: Vec<String>,
        count: u32,
    },
    UndoApply {
        rewrite: String,
    },
    Rename {
        node: NodeId,
        title: String,
    },
    Seat {
        node: NodeId,
        session: String,
    },
    Unseat {
        node: NodeId,
    },
    Wake {
        node: NodeId,
    },
    Write {
        node: NodeId,
        kind: HandoffKind,
        text: String,
        corrected: bool,
    },
    Ask {
        node: NodeId,
        #[serde(rename = "errand")]
        assignment: Assignment,
        words: Option<String>,
        sources: Vec<NodeId>,
        /// A merge's second request, after a reply that was too long.
        #[serde(default)]
        shortens: bool,
    },
    #[serde(rename = "lapse")]
    Unfinished {
        node: NodeId,
        cause: Unfinished,
    },
    /// Forgets an assignment: the person has taken the lead, or a trial's turn has run to its end.
    Dismiss {
        node: NodeId,
    },
    /// The person lets this branch change the shared folder, or this trial run what cannot be confined.
    AllowChanges {
        node: NodeId,
    },
    Plan {
        node: NodeId,
        session: String,
    },
    Discard {
        node: NodeId,
    },
    Restore {
        node: NodeId,
    },
    Reopen {
        node: NodeId,
    },
    End,
    Resume,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Child {
    pub node: NodeId,
    pub title: String,
    pub handoff: Option<String>,
}

/// Why an assignment came to nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Unfinished {
    Ignored,
    Stopped,
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct Membership {
    pub session: String,
    pub root: String,
    pub role: MemberRole,
    /// The host forgets a session's model on restart until a request has used it.
    pub model: Option<MemberModel>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum MemberRole {
    Root,
    Branch,
    /// Opened by Plan this. It sees the tree but is no node of it.
    Plan,
    Trial,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MemberModel {
    pub provider: String,
    pub model: String,
    pub reasoning_effort: Option<String>,
}

impl Membership {
    /// The membership that a record gives the session whose log holds it.
    pub fn read(record: &str) -> Option<Self> {
        decode(record).into_iter().find_map(|change| match change {
            Change::Start { session, .. } => {
                Some(Self { root: session.clone(), session, role: MemberRole::Root, model: None })
            }
            Change::Join(membership) => Some(membership),
            _ => None,
        })
    }

    pub fn into_record(self) -> String {
        encode(vec![Change::Join(self)])
    }
}

pub(crate) fn encode(changes: Vec<Change>) -> String {
    serde_json::to_string(&Record { v: FORMAT, changes }).expect("a record has only string keys")
}

/// A malformed record, or one in another format, has no changes.
pub(crate) fn decode(record: &str) -> Vec<Change> {
    match serde_json::from_str(record) {
        Ok(Record { v: 1..=FORMAT, changes }) => changes,
        _ => Vec::new(),
    }
}
