//! The checks that an approved plan owes.

use super::command::Command;
use super::redact;

#[derive(Clone, Debug)]
pub struct Planned {
    pub line: String,
    pub checks: Vec<Command>,
    /// It is more than known checks, so only the exit status of this very line answers for it.
    pub needs_line: bool,
    /// The files when the plan was approved, if Sol had recorded any.
    pub approved_on: Option<String>,
    pub last_run: Option<LineRun>,
    /// What the person accepts to do without it.
    pub key: u32,
}

#[derive(Clone, Debug)]
pub struct LineRun {
    pub snapshot: String,
    pub at: u32,
    /// Absent if it was stopped.
    pub succeeded: Option<bool>,
}

impl Planned {
    /// It had to be stopped the last time, and would only hold up another turn.
    pub fn may_not_end(&self) -> bool {
        self.last_run.as_ref().is_some_and(|run| run.succeeded.is_none())
    }

    pub fn digest(&self) -> u32 {
        redact::digest([&self.line[..]])
    }
}
