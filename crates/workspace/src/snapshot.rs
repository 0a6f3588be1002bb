//! The outcome of looking at a folder.

use serde::{Deserialize, Serialize};
use tiller_config::Lang;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Snapshot {
    /// The same files always give the same `id`, whichever process or store took it.
    Taken {
        id: String,
    },
    Failed {
        why: SnapshotFailure,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum SnapshotFailure {
    Other { message: String },
}

impl SnapshotFailure {
    /// Whole sentences: the cause, and what the person can do.
    pub fn text(&self, _lang: Lang) -> String {
        match self {
            Self::Other { message } => message.clone(),
        }
    }
}
