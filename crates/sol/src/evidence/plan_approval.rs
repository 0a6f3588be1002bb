//! Takes on the checks of a plan when it is approved, and drops them when the work has moved on.

use tiller_shell::checks::{self, Act, Inconclusive};
use tiller_shell::{Effect, ShellDialect, analyze};

use super::planned::Planned;
use super::state::Evidence;
use super::{plan_text, redact};
use crate::project::{among, paths};

const MAX_PLANNED: usize = 32;
/// Longer plans are read up to here.
const MAX_PLAN_BYTES: usize = 256 * 1024;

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
