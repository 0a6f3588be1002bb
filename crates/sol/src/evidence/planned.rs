//! The checks that an approved plan owes.

use tiller_shell::checks::{self, Act, Inconclusive};
use tiller_shell::{Effect, ShellDialect, analyze};

use super::command::Command;
use super::history::Evidence;
use super::{plan_text, redact};
use crate::project::{among, paths};

const MAX_PLANNED: usize = 32;
/// Longer plans are read up to here.
const MAX_PLAN_BYTES: usize = 256 * 1024;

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

impl Evidence {
    /// They take the place of an earlier plan's.
    pub fn approve_plan(&mut self, plan: &str) {
        let at = self.tick();
        self.planned.clear();
        let end = (0..=plan.len().min(MAX_PLAN_BYTES)).rfind(|at| plan.is_char_boundary(*at)).unwrap_or(0);
        for line in plan_text::listed_commands(&plan[..end]) {
            if self.planned.len() == MAX_PLANNED || self.planned_as(&line).is_some() || never_ends(&line) {
                continue;
            }
            let steps = self.steps_in(&line, "");
            let checks = steps.into_iter().map(|step| step.command).filter(|it| it.check.is_some()).collect();
            self.planned.push(Planned {
                needs_line: self.checks_alone(&line, "").is_none(),
                checks,
                approved_on: self.recorded_snapshot().map(Into::into),
                last_run: None,
                key: redact::digest([&line[..], &at.to_string()]),
                line,
            });
        }
    }

    /// The person asks for another change. Work that is still open keeps its plan.
    pub fn leave_plan(&mut self) {
        if !self.has_open_changes() {
            self.planned.clear();
        }
    }

    pub(super) fn planned_as(&self, line: &str) -> Option<&Planned> {
        self.planned.iter().find(|planned| planned.line == line.trim())
    }
}

/// A development server or a watcher could never pass.
fn never_ends(line: &str) -> bool {
    let commands = analyze(line, ShellDialect::Bash, &[]).commands;
    let Some(last) = commands.last() else { return false };
    let acts = checks::acts(&last.argv);
    let serves = |word: &String| {
        among("serve server runserver dev start up watch preview vite nodemon uvicorn", paths::stem(word))
    };
    let is_check = acts.iter().any(|act| matches!(act, Act::Check(_)));
    (!is_check && last.program_effect != Effect::Read && last.argv.iter().take(4).any(serves))
        || acts.iter().any(|act| match act {
            Act::Check(check) => check.inconclusive == Some(Inconclusive::Watches),
            other => *other == Act::Harmless,
        })
}
