//! How to run one of the model's checks again, without the rest of its line. Records hold no whole command,
//! so a recipe is read from the call in the host's own log.

use tiller_shell::checks::{self, Act};
use tiller_shell::{Effect, ShellDialect, SimpleCommand, Standalone, analyze, standalone_commands};

use super::harmless;
use super::line::{Shell, Step};
use crate::evidence::command::Command;
use crate::evidence::recipe::Recipe;
use crate::evidence::state::Evidence;
use crate::evidence::stored::CallStart;
use crate::project::among;

const MAX_RECIPES: usize = 16;
const MAX_LINE_BYTES: usize = 4096;

impl Evidence {
    pub(in crate::evidence) fn add_recipes(&mut self, line: &str, start: &CallStart, was_approved: bool) {
        let steps = self.steps_in(line, &start.directory);
        // An earlier line's recipe must not stand for a run that was set up in another way.
        self.recipes.retain(|recipe| !steps.iter().any(|step| recipe.runs(&step.command)));
        for alone in standalone_commands(line) {
            let checks = self.checks_alone(&alone.line(), &start.directory).filter(|_| !alone.has_input);
            if let Some(checks) = checks {
                if self.recipes.len() == MAX_RECIPES {
                    self.recipes.remove(0);
                }
                self.recipes.push(Recipe { checks, alone, directory: start.directory.clone(), was_approved });
            } else if may_prepare_checks(&alone) {
                break;
            }
        }
    }

    /// The checks of a line that does nothing else, and nothing risky.
    pub(in crate::evidence) fn checks_alone(&self, line: &str, directory: &str) -> Option<Vec<Command>> {
        if line.len() > MAX_LINE_BYTES || analyze(line, ShellDialect::Bash, &[]).risk.is_some() {
            return None;
        }
        let steps = self.steps_in(line, directory).into_iter();
        let (checks, others): (Vec<Step>, Vec<Step>) =
            steps.partition(|step| self.own.counts_as_check(&step.command));
        let is_plain = |step: &Step| {
            step.trusted
                && !step.edits
                && step.command.check.as_ref().is_none_or(|check| check.inconclusive.is_none())
        };
        let only_checks = !checks.is_empty()
            && checks.iter().all(is_plain)
            && !others.iter().any(|it| it.may_change(&self.own));
        only_checks.then(|| checks.into_iter().map(|step| step.command).collect())
    }

    pub(in crate::evidence) fn steps_in(&self, line: &str, directory: &str) -> Vec<Step> {
        Shell { directory, ..self.shell_at_top() }.steps_as_written(line)
    }
}

/// Whether later checks may depend on it, as on `pip install .`. Rerun without it, they would test old code.
fn may_prepare_checks(alone: &Standalone) -> bool {
    let is_beside_the_point = |command: &SimpleCommand| {
        let acts = checks::acts(&command.argv);
        command.program_effect == Effect::Read
            || harmless::leaves_files_alone(&command.argv)
            || command.argv.first().is_some_and(|program| among("sed perl patch tee touch rm git", program))
            || (!acts.is_empty() && !acts.contains(&Act::Unknown))
    };
    // A script in a here-document is how a model edits.
    !alone.has_input
        && !analyze(&alone.words.join(" "), ShellDialect::Bash, &[]).commands.iter().all(is_beside_the_point)
}
