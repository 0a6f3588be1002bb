//! One of the model's checks, in the form in which Sol can run it again.

use tiller_shell::Standalone;

use super::command::Command;

#[derive(Clone, Debug)]
pub struct Recipe {
    /// `make build test` is two.
    pub checks: Vec<Command>,
    pub alone: Standalone,
    /// Where its line starts, from the workspace.
    pub directory: String,
    /// The person was asked about its call, so their yes does not cover another run.
    pub was_approved: bool,
}

impl Recipe {
    pub fn runs(&self, command: &Command) -> bool {
        self.checks.iter().any(|own| own.is_same(command))
    }
}
