//! A command line as the steps that matter to the evidence.

use tiller_shell::checks::{self, Act, Check, CheckKind, Hollow, Via};
use tiller_shell::{Effect, ShellDialect, SimpleCommand, analyze};

use super::step::{Deed, OwnChecks, Step};
use super::{bystanders, paths, redact};

const MAX_FILES_OF_STEP: usize = 8;
/// More than a report lists.
const MAX_FILES_OF_COMMAND: usize = 64;

/// Where and how a command line runs.
#[derive(Clone, Copy)]
pub struct Shell<'a> {
    pub dialect: ShellDialect,
    pub workspace: &'a str,
    pub directory: &'a str,
    pub own: &'a OwnChecks,
}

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

    /// Where a shell that lives on stands after the line.
    pub fn directory_after(&self, line: &str) -> String {
        let commands = analyze(&format!("{line}\npwd"), self.dialect, &[]).commands;
        match commands.last().filter(|last| last.argv == ["pwd"]) {
            Some(last) => redact::path(&self.directory_of(last)),
            None => self.directory.to_owned(),
        }
    }

    fn directory_of(&self, command: &SimpleCommand) -> String {
        match &command.directory {
            Some(directory) => paths::resolve(self.workspace, self.directory, directory),
            None => redact::HIDDEN.to_owned(),
        }
    }

    fn steps_as_written(&self, line: &str) -> Vec<Step> {
        // The analysis leaves assignments out, and some narrow a run wherever in the line they stand.
        let narrowing: Vec<&str> =
            line.split_whitespace().filter(|word| checks::narrows_runs(word)).take(4).collect();
        let mut steps: Vec<Step> = Vec::new();
        for command in &analyze(line, self.dialect, &[]).commands {
            let directory = self.directory_of(command);
            let after_check = steps.last().is_some_and(|step| self.own.counts_as_check(step));
            let step = |deed| Step::new(&command.argv, &directory, deed, command.masked_by.is_none());
            let mut deeds = self.deeds(command, after_check);
            if !deeds.iter().any(|deed| matches!(deed, Deed::Check(_)))
                && self.own.names(&step(Deed::Unknown))
            {
                deeds = vec![Deed::Unknown];
            }
            steps.extend(deeds.into_iter().map(|mut deed| {
                if let Deed::Check(check) = &mut deed {
                    self.locate(check, &directory);
                    check.scope.filters.extend(narrowing.iter().map(|word| word.to_string()));
                }
                step(deed)
            }));
        }
        steps
    }

    fn locate(&self, check: &mut Check, directory: &str) {
        let scope = &mut check.scope;
        scope.directory = paths::resolve(self.workspace, directory, &scope.directory);
        let base = paths::resolve("", self.workspace, &scope.directory);
        for target in scope.targets.iter_mut().filter(|target| target.starts_with('/')) {
            *target = paths::resolve(&base, "", target);
        }
    }

    fn deeds(&self, command: &SimpleCommand, after_check: bool) -> Vec<Deed> {
        let saves_output = after_check && command.argv.first().is_none_or(|program| program == "tee");
        let acts = checks::acts(&command.argv);
        let checks = acts.iter().any(|act| matches!(act, Act::Check(_)));
        let redirects = command.effect > command.program_effect;
        let files: Vec<String> = (command.writes.iter())
            .map(|file| paths::resolve(self.workspace, self.directory, file))
            .filter(|file| !paths::is_scratch(file, self.workspace))
            .filter(|file| !((checks || saves_output) && paths::may_be_report(file)))
            .map(|file| redact::path(&file))
            .take(MAX_FILES_OF_COMMAND)
            .collect();
        let edits = command.argv.first().is_none_or(|program| program != "rm");
        let unnamed = || Deed::Change { files: Vec::new(), edits: false };
        let written =
            || files.chunks(MAX_FILES_OF_STEP).map(|files| Deed::Change { files: files.to_vec(), edits });
        // What a compiler writes is its product.
        let mut deeds: Vec<Deed> = if checks && !redirects { Vec::new() } else { written().collect() };
        let accounted_for =
            command.writes_complete && !command.writes.is_empty() && files.len() < MAX_FILES_OF_COMMAND;
        let hidden_redirect = redirects && command.writes.is_empty();
        if !acts.is_empty() {
            deeds.extend(acts.into_iter().map(|act| match act {
                Act::Check(check) => Deed::Check(check),
                Act::Rewrite => unnamed(),
                Act::Harmless => Deed::Nothing,
                Act::Unknown => Deed::Unknown,
            }));
            return deeds;
        }
        match bystanders::deed(command) {
            // A folder is listed among the files that `mkdir` writes.
            Some(deed) if command.argv[0] == "mkdir" => {
                return vec![if accounted_for && files.is_empty() { Deed::Nothing } else { deed }];
            }
            Some(deed) if hidden_redirect => deeds.extend([deed, Deed::Unknown]),
            Some(deed) => deeds.push(deed),
            None if command.effect == Effect::Read || accounted_for => {}
            None if command.program_effect == Effect::Change => deeds.push(unnamed()),
            None => deeds.push(Deed::Unknown),
        }
        if deeds.is_empty() { vec![Deed::Nothing] } else { deeds }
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
