//! What "allow for this project" stores. It counts only where the command then runs confined.

use serde::{Deserialize, Serialize};

use crate::GateGrant;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    v: u32,
    /// For whoever reads the file.
    folder: String,
    grants: Vec<GateGrant>,
}

/// None from a file that is malformed, of another version, or about another folder.
pub fn project_grants(stored: &str, folder: &str) -> Vec<GateGrant> {
    let stored = serde_json::from_str::<Stored>(stored).ok();
    stored.filter(|stored| stored.v == VERSION && stored.folder == folder).map_or(Vec::new(), |it| it.grants)
}

/// The file's new text.
pub fn with_project_grant(stored: &str, folder: &str, grant: GateGrant) -> String {
    let mut grants = project_grants(stored, folder);
    grants.retain(|known| *known != grant);
    grants.push(grant);
    serde_json::to_string_pretty(&Stored { v: VERSION, folder: folder.into(), grants }).unwrap_or_default()
}
