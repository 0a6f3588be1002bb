//! A command line as the steps that matter to the evidence.

use tiller_shell::checks::{self, Act, Check};
use tiller_shell::{Effect, ShellDialect, SimpleCommand, analyze};

use super::step::{Deed, OwnChecks, Step};
use super::{bystanders, paths, redact};

const MAX_EXPORTS: usize = 16;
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

    pub fn steps_as_written(&self, line: &str) -> Vec<Step> {
        let mut steps: Vec<Step> = Vec::new();
        let mut exported: Vec<&str> = Vec::new();
        let commands = analyze(line, self.dialect, &[]).commands;
        for command in &commands {
            if command.argv.first().is_some_and(|program| program == "export") {
                exported.extend(command.argv[1..].iter().map(String::as_str));
                exported.truncate(MAX_EXPORTS);
            }
            let mut acts = checks::acts(&command.argv);
            checks::apply_settings(
                &mut acts,
                exported.iter().copied().chain(command.lead.iter().map(String::as_str)),
            );
            let directory = self.directory_of(command);
            let after_check = steps.last().is_some_and(|step| self.own.counts_as_check(step));
            let step = |deed| Step::new(&command.argv, &directory, deed, command.masked_by.is_none());
            let mut deeds = self.deeds(command, acts, after_check);
            if !deeds.iter().any(|deed| matches!(deed, Deed::Check(_)))
                && self.own.names(&step(Deed::Unknown))
            {
                deeds = vec![Deed::Unknown];
            }
            steps.extend(deeds.into_iter().map(|mut deed| {
                if let Deed::Check(check) = &mut deed {
                    self.locate(check, &directory);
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

    fn deeds(&self, command: &SimpleCommand, acts: Vec<Act>, after_check: bool) -> Vec<Deed> {
        let program = command.argv.first().map_or("", String::as_str);
        let saves_output = after_check && matches!(program, "" | "tee");
        let checks = acts.iter().any(|act| matches!(act, Act::Check(_)));
        let redirects = command.effect > command.program_effect;
        let files: Vec<String> = (command.writes.iter())
            .filter(|file| !paths::is_scratch(self.workspace, self.directory, file))
            .map(|file| paths::resolve(self.workspace, self.directory, file))
            .filter(|file| !((checks || saves_output) && paths::may_be_report(file)))
            .map(|file| redact::path(&file))
            .take(MAX_FILES_OF_COMMAND)
            .collect();
        let edits = program != "rm";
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
                // `make clean` removes files, as `rm -r build` does.
                Act::Harmless if !checks && command.program_effect == Effect::Change => unnamed(),
                Act::Harmless => Deed::Nothing,
                Act::Unknown => Deed::Unknown,
            }));
            return deeds;
        }
        match bystanders::deed(command) {
            // A folder is listed among the files that `mkdir` writes.
            Some(deed) if program == "mkdir" => {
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
}
