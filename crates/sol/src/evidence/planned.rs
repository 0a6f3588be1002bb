//! The checks that an approved plan owes.

use tiller_shell::checks::{self, Act, Hollow};
use tiller_shell::{ShellDialect, analyze};

use super::command::Command;
use super::history::Evidence;
use super::{plan_text, redact};

const MAX_PLANNED: usize = 32;
/// Longer plans are read up to here.
const MAX_PLAN_BYTES: usize = 256 * 1024;

#[derive(Clone, Debug)]
pub struct Planned {
    pub line: String,
    pub checks: Vec<Command>,
    /// It is more than known checks, so only the exit status of this very line answers for it.
    pub needs_line: bool,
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
    pub fn digest(&self) -> u32 {
        redact::digest([&self.line[..]])
    }
}

impl Evidence {
    /// They take the place of an earlier plan's.
    pub fn approve_plan(&mut self, plan: &str) {
        self.planned_at = self.tick();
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
                last_run: None,
                key: redact::digest([&line[..], &self.planned_at.to_string()]),
                line,
            });
        }
    }

    pub(super) fn planned_as(&self, line: &str) -> Option<&Planned> {
        self.planned.iter().find(|planned| planned.line == line.trim())
    }
}

/// A development server or a watcher could never pass.
fn never_ends(line: &str) -> bool {
    let commands = analyze(line, ShellDialect::Bash, &[]).commands;
    let acts = commands.last().map(|last| checks::acts(&last.argv)).unwrap_or_default();
    acts.iter().any(|act| match act {
        Act::Check(check) => check.hollow == Some(Hollow::Watches),
        other => *other == Act::Harmless,
    })
}
