//! Package scripts, which are known by name until their output says what they ran.

use tiller_shell::ShellDialect;
use tiller_shell::checks::{self, Check, CheckKind, Inconclusive, Shown, Via};

use super::line::{Shell, Step};

impl Shell<'_> {
    /// Corrects what a script's name promised by the command that it stands for.
    pub fn look_inside_script(&self, steps: &mut Vec<Step>, output: &str) {
        let is_script = |step: &Step| {
            step.command.check.as_ref().is_some_and(|check| check.runner == checks::PACKAGE_SCRIPT)
        };
        let scripts: Vec<usize> = (0..steps.len()).filter(|at| is_script(&steps[*at])).collect();
        if let ([at], Some(echoed)) = (&scripts[..], checks::echoed_script(output)) {
            self.look_inside(steps, *at, echoed);
        }
        // A script that is there is printed before it runs.
        if !output.contains("> ") && !output.contains("$ ") {
            let optional = steps.iter_mut().filter(|step| step.command.text.contains("--if-present"));
            for check in optional
                .filter(|step| step.shown == Shown::All)
                .filter_map(|step| step.command.check.as_mut())
            {
                check.inconclusive = Some(Inconclusive::RunsNothing);
            }
        }
    }

    fn look_inside(&self, steps: &mut Vec<Step>, at: usize, echoed: &str) {
        let script = &mut steps[at].command;
        let Some(check) = &mut script.check else { return };
        let directory = check.scope.directory.clone();
        let inner =
            Shell { dialect: ShellDialect::Bash, directory: &directory, ..*self }.steps_as_written(echoed);
        let inner_checks: Vec<(&Step, &Check)> =
            inner.iter().filter_map(|step| Some((step, step.command.check.as_ref()?))).collect();
        let understood = !inner.iter().any(|step| step.is_script || step.is_change);
        let rank = |kind| {
            [CheckKind::Build, CheckKind::Test, CheckKind::Browser].iter().position(|one| *one == kind)
        };
        match inner_checks.iter().max_by_key(|(step, check)| (rank(check.kind), step.trusted)) {
            None if understood => check.inconclusive = Some(Inconclusive::RunsNothing),
            Some((step, main)) if understood || main.kind == check.kind => {
                if main.kind.shows_it_works() || check.kind.shows_it_works() {
                    script.true_kind = Some(main.kind).filter(|kind| *kind != check.kind);
                }
                check.inconclusive = check
                    .inconclusive
                    .or(main.inconclusive)
                    .or((!step.trusted).then_some(Inconclusive::CannotFail));
                // With a package filter, the script ran in a folder that the line does not name.
                if understood && inner_checks.len() == 1 && main.via == Via::Runner {
                    let mut main = Check::clone(main);
                    main.scope
                        .filters
                        .extend(check.scope.filters.iter().filter(|f| f.starts_with("--filter")).cloned());
                    if !check.scope.is_whole() {
                        let packages = std::mem::take(&mut script.selection.packages);
                        script.selection = checks::Selection { packages, ..step.command.selection.clone() };
                    }
                    script.stands_for = Some(main);
                }
            }
            _ => {}
        }
        if let Some(rewrite) = inner.iter().rposition(|step| step.is_change) {
            let is_checked_after = inner[rewrite..].iter().any(|step| step.command.check.is_some());
            steps.insert(at + usize::from(!is_checked_after), inner[rewrite].clone());
        }
    }
}
