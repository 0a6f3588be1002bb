//! Calls that the person or the sandbox refused, and what makes up for each.

use tiller_shell::checks::{Check, CheckKind};

use super::CheckResult;
use super::run::Run;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// A command or a path, safe to show.
    pub what: String,
    pub purpose: Purpose,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    EditCode,
    EditProse,
    Check(Check),
    Other,
}

impl Refusal {
    /// The work went on another way, though a note about it does not stand in for code.
    pub fn is_met_by_change(&self, only_prose: bool) -> bool {
        match self.purpose {
            Purpose::EditProse => true,
            Purpose::EditCode | Purpose::Other => !only_prose,
            Purpose::Check(_) => false,
        }
    }

    pub fn is_met_by_run(&self, run: &Run, kind: CheckKind) -> bool {
        match (&self.purpose, run.result) {
            (Purpose::Check(wanted), CheckResult::Passed | CheckResult::Failed) => {
                run.command.check.as_ref().map_or(kind == wanted.kind, |check| {
                    // Another runner will do, but not a part of the suite or another suite.
                    check.covers(wanted)
                        || (kind == wanted.kind && check.scope.is_whole() && wanted.scope.extras.is_empty())
                })
            }
            (Purpose::Other, CheckResult::Passed) => kind.shows_it_works(),
            _ => false,
        }
    }
}
