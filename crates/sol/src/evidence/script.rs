//! Package scripts, which are known by name until their output says what they ran.

use tiller_shell::checks::{self, Act, Check, CheckKind, Hollow, Via};
use tiller_shell::{ShellDialect, analyze};

use super::line::Shell;
use super::step::{Deed, Step};

impl Shell<'_> {
    /// `output` is read only for what a package script says it ran.
    pub fn steps(&self, line: &str, output: &str) -> Vec<Step> {
        let mut steps = self.steps_as_written(line);
        let is_script =
            |step: &Step| step.check().is_some_and(|check| check.runner == checks::PACKAGE_SCRIPT);
        let scripts: Vec<usize> = (0..steps.len()).filter(|at| is_script(&steps[*at])).collect();
        if let ([at], Some(echoed)) = (&scripts[..], checks::echoed_script(output)) {
            self.look_inside(&mut steps, *at, echoed);
        }
        // A script that is there is printed before it runs.
        if !output.contains("> ") && !output.contains("$ ") {
            for step in steps.iter_mut().filter(|step| step.command.contains("--if-present")) {
                if let Deed::Check(check) = &mut step.deed {
                    check.hollow = Some(Hollow::RunsNothing);
                }
            }
        }
        steps
    }

    /// Corrects what a script's name promised by the command it stands for.
    fn look_inside(&self, steps: &mut Vec<Step>, at: usize, echoed: &str) {
        let script = &mut steps[at];
        let Deed::Check(check) = &mut script.deed else { return };
        let directory = check.scope.directory.clone();
        let inner =
            Shell { dialect: ShellDialect::Bash, directory: &directory, ..*self }.steps_as_written(echoed);
        let inner_checks: Vec<(&Step, &Check)> =
            inner.iter().filter_map(|step| Some((step, step.check()?))).collect();
        let understood = inner.iter().all(|step| step.check().is_some() || step.deed == Deed::Nothing);
        let rank = |kind| {
            [CheckKind::Build, CheckKind::Test, CheckKind::Browser].iter().position(|one| *one == kind)
        };
        match inner_checks.iter().max_by_key(|(step, check)| (rank(check.kind), step.trusted)) {
            None if understood => check.hollow = Some(Hollow::RunsNothing),
            Some((step, main)) if understood || main.kind == check.kind => {
                if main.kind.shows_it_works() || check.kind.shows_it_works() {
                    script.true_kind = Some(main.kind).filter(|kind| *kind != check.kind);
                }
                check.hollow = check.hollow.or(main.hollow).or((!step.trusted).then_some(Hollow::CannotFail));
                // With a package filter, the script ran in a folder that the line does not name.
                if understood && inner_checks.len() == 1 && main.via == Via::Runner {
                    let mut main = Check::clone(main);
                    main.scope
                        .filters
                        .extend(check.scope.filters.iter().filter(|f| f.starts_with("--filter")).cloned());
                    script.stands_for = Some(main);
                }
            }
            _ => {}
        }
        let commands = analyze(echoed, ShellDialect::Bash, &[]).commands;
        if commands.iter().any(|command| checks::acts(&command.argv).contains(&Act::Rewrite)) {
            let mut rewrite = script.clone();
            rewrite.deed = Deed::Change { files: Vec::new(), edits: false };
            let ends_with_check =
                inner.iter().rfind(|step| step.deed != Deed::Nothing).is_some_and(|s| s.check().is_some());
            steps.insert(at + usize::from(!ends_with_check), rewrite);
        }
    }
}
