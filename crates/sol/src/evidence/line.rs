//! A command line as the steps that matter to the evidence.

use serde::{Deserialize, Serialize};
use tiller_shell::checks::Check;

use super::redact;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Deed {
    Check(Check),
    Change { files: Vec<String>, edits: bool },
    Unknown,
    Repository,
    Nothing,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    words: Vec<String>,
    pub id: u32,
    pub directory: String,
    pub deed: Deed,
    pub trusted: bool,
}

impl Step {
    pub fn command(&self) -> String {
        self.words.join(" ")
    }

    pub fn check(&self) -> Option<&Check> {
        if let Deed::Check(check) = &self.deed { Some(check) } else { None }
    }

    pub fn is_start_of(&self, other: &Step) -> bool {
        other.words.starts_with(&self.words)
    }
}

pub struct Line {
    pub steps: Vec<Step>,
    pub final_directory: String,
}

pub struct OwnChecks(Vec<String>);

impl OwnChecks {
    pub fn new(prefixes: &[String]) -> Self {
        Self(prefixes.to_vec())
    }

    pub fn names(&self, step: &Step) -> bool {
        self.0.contains(&step.command())
    }
}

/// Until lines are analysed, each is one command of unknown effect.
pub fn read(command: &str, _pwsh: bool, _workspace: &str, directory: &str, _own: &OwnChecks) -> Line {
    let (words, id) = (redact::words(&[command.to_owned()], false), redact::digest([command]));
    let step = Step { words, id, directory: directory.to_owned(), deed: Deed::Unknown, trusted: false };
    Line { steps: vec![step], final_directory: directory.to_owned() }
}

pub fn see_through_script(_steps: &mut [Step], _output: &str) {}
