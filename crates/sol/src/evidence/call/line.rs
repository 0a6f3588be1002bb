//! A command line as steps: which of them check, and which may change files before or after a check.

use tiller_shell::checks::{self, Act, Check, Shown};
use tiller_shell::{Effect, Mask, ShellDialect, SimpleCommand, analyze};

use super::harmless;
use crate::evidence::command::{Command, OwnChecks};
use crate::evidence::redact;
use crate::project::{among, kinds, paths};

const MAX_EXPORTS: usize = 16;
/// The most commands that an output is followed through.
const MAX_FILTERS: usize = 8;

#[derive(Clone, Debug)]
pub struct Step {
    pub command: Command,
    /// It is more than a read.
    pub does_anything: bool,
    /// A program of unknown effect, which `checkCommands` may name.
    pub is_script: bool,
    /// A program that is known to change files.
    pub is_change: bool,
    /// It writes the content of a file, by a redirect or as `sed -i` does.
    pub edits: bool,
    /// The folders in which it edits code by a tool for writing text. Saving a program's output is no such edit.
    pub edited_folders: Vec<String>,
    /// The line throws away, saves or filters its output, so that its last lines may not show.
    pub is_silenced: bool,
    /// The line itself prints something that could be taken for its summary.
    pub has_forged_summary: bool,
    pub stashes: bool,
    /// It removes only build output or reports.
    pub tidies: bool,
    /// It is known to rewrite or remove code, as a formatter, `rm` or `git checkout` does.
    pub rewrites: bool,
    pub in_background: bool,
    /// The line's exit status speaks for it.
    pub trusted: bool,
    /// How much of its output is in the line's.
    pub shown: Shown,
}

impl Step {
    pub fn is_run(&self) -> bool {
        self.is_script || self.command.check.is_some()
    }

    pub fn may_change(&self, own: &OwnChecks) -> bool {
        !own.counts_as_check(&self.command) && (self.is_script || self.is_change || self.edits)
    }

    /// It may change installed packages, which no snapshot shows.
    pub fn may_install(&self, own: &OwnChecks) -> bool {
        self.may_change(own) && !self.tidies
    }
}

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

    /// `output` is read only for what a package script says it ran.
    pub fn steps(&self, line: &str, output: &str) -> Vec<Step> {
        let mut steps = self.steps_as_written(line);
        self.look_inside_script(&mut steps, output);
        steps
    }

    pub fn steps_as_written(&self, line: &str) -> Vec<Step> {
        let mut steps: Vec<Step> = Vec::new();
        let mut exported: Vec<&str> = Vec::new();
        let commands = analyze(line, self.dialect, &[]).commands;
        let forges_summary = forges_summary(&commands);
        let discarded = discarded_parts(line);
        // A group's redirect follows its commands, as a command with no words.
        let last_group = commands.iter().rposition(|it| it.argv.is_empty() && !it.output_files.is_empty());
        let first_exec = commands.iter().position(|it| it.argv == ["exec"] && !it.output_files.is_empty());
        let mut checks_pipe = 0..0;
        for (at, command) in commands.iter().enumerate() {
            let program = command.argv.first().map_or("", String::as_str);
            if program == "export" {
                exported.extend(command.argv[1..].iter().map(String::as_str));
                exported.truncate(MAX_EXPORTS);
            }
            let mut acts = checks::acts(&command.argv);
            checks::apply_settings(
                &mut acts,
                exported.iter().copied().chain(command.lead.iter().map(String::as_str)),
            );
            let directory = self.directory_of(command);
            let redirects = command.effect > command.program_effect;
            // `go version >/dev/null` is not `go test`.
            let is_in = |part: &&str| command.argv.iter().take(2).all(|word| part.contains(word));
            let shown = if discarded.iter().any(is_in) { Shown::Altered } else { shown(&commands, at) };
            let may_be_saved = Some(at) < last_group || first_exec.is_some_and(|exec| exec < at);
            let plain = Step {
                command: Command::new(&command.argv, &directory, None),
                does_anything: command.effect > Effect::Read,
                is_script: false,
                is_change: false,
                edits: redirects,
                edited_folders: self.edited_folders(command, &directory),
                is_silenced: may_be_saved || !matches!(shown, Shown::All | Shown::End),
                has_forged_summary: forges_summary,
                stashes: harmless::stashes(&command.argv),
                tidies: harmless::tidies(&command.argv),
                rewrites: false,
                in_background: command.masked_by == Some(Mask::Background),
                trusted: command.masked_by.is_none(),
                shown: if forges_summary { Shown::Altered } else { shown },
            };
            let is_check = acts.iter().any(|act| matches!(act, Act::Check(_)));
            let is_named = self.own.names(&plain.command);
            if is_check || is_named {
                checks_pipe = command.piped_into.clone();
            }
            let saves_output = program == "tee"
                && checks_pipe.contains(&at)
                && !command.argv.iter().any(|file| kinds::is_source(file));
            // An assignment such as `PATH=…` steers what follows, and that is judged by itself.
            let only_assigns = program.is_empty() && !command.lead.is_empty();
            if is_named && !is_check {
                steps.push(Step { is_script: true, ..plain });
            } else if !acts.is_empty() {
                steps.extend(acts.into_iter().map(|act| self.step_of(act, command, &directory, &plain)));
            } else if saves_output || only_assigns || harmless::leaves_files_alone(&command.argv) {
                steps.push(plain);
            } else {
                let is_change = command.program_effect == Effect::Change;
                let edits = redirects || (is_change && among("sed perl tee cp mv patch", program));
                steps.push(Step {
                    is_script: command.program_effect == Effect::Unknown,
                    is_change,
                    edits,
                    rewrites: is_change && among("rm git", program) && !plain.tidies,
                    ..plain
                });
            }
        }
        steps
    }

    fn edited_folders(&self, command: &SimpleCommand, directory: &str) -> Vec<String> {
        let program = command.argv.first().map_or("", String::as_str);
        let folder_of = |file: &Option<String>| {
            let Some(file) = file else { return Some(directory.to_owned()) };
            let path = paths::resolve(self.workspace, directory, file);
            // A scratch file in an ignored subfolder must not call for tests there.
            let folder = if paths::holds(directory, &path) { directory } else { paths::folder(&path) };
            (!kinds::is_prose(&path) && !kinds::is_cache(&path)).then(|| folder.to_owned())
        };
        if command.program_effect == Effect::Change && among("sed perl patch", program) {
            vec![directory.to_owned()]
        } else if command.effect > command.program_effect && among("cat printf", program) {
            command.output_files.iter().filter_map(folder_of).collect()
        } else {
            Vec::new()
        }
    }

    fn step_of(&self, act: Act, command: &SimpleCommand, directory: &str, plain: &Step) -> Step {
        let plain = plain.clone();
        match act {
            Act::Check(mut check) => {
                self.locate(&mut check, directory);
                Step { command: Command::new(&command.argv, directory, Some(check)), ..plain }
            }
            Act::Rewrite => Step { is_change: true, rewrites: true, ..plain },
            // `make clean` removes files, as `rm -r build` does.
            Act::Harmless => Step { is_change: command.program_effect == Effect::Change, ..plain },
            Act::Unknown => Step { is_script: true, ..plain },
        }
    }

    fn locate(&self, check: &mut Check, directory: &str) {
        let scope = &mut check.scope;
        scope.directory = paths::resolve(self.workspace, directory, &scope.directory);
        let base = paths::resolve("", self.workspace, &scope.directory);
        for target in scope.targets.iter_mut().filter(|target| target.starts_with('/')) {
            *target = paths::resolve(&base, "", target);
        }
    }
}

/// How much of a command's output reaches the line's.
fn shown(commands: &[SimpleCommand], at: usize) -> Shown {
    let command = &commands[at];
    let last = command.piped_into.clone().next_back().unwrap_or(at);
    let is_saved = commands[last].effect > commands[last].program_effect;
    // `pytest > out.txt; echo $?; tail out.txt` shows as much as `pytest | tail`.
    let reader = (last + 1..commands.len()).take(MAX_FILTERS).find(|next| !is_echo(&commands[*next]));
    let read_back = reader
        .filter(|_| is_saved)
        .into_iter()
        .flat_map(|at| [at].into_iter().chain(commands[at].piped_into.clone()));
    let filters: Vec<usize> = command.piped_into.clone().chain(read_back).take(MAX_FILTERS + 1).collect();
    match command.masked_by {
        Some(Mask::Background | Mask::Substitution | Mask::Wrapper) => Shown::Altered,
        Some(Mask::Pipe) if filters.is_empty() => Shown::Altered,
        _ if filters.len() > MAX_FILTERS || (is_saved && reader.is_none()) => Shown::Altered,
        _ => filters.iter().fold(Shown::All, |shown, at| shown.through(&commands[*at].argv)),
    }
}

fn is_echo(command: &SimpleCommand) -> bool {
    command.argv.first().is_some_and(|program| among("echo printf", program))
}

/// Whether the line prints something that could be taken for a runner's summary.
fn forges_summary(commands: &[SimpleCommand]) -> bool {
    let sums_up = |word: &String| ["pass", "ok ", "OK"].iter().any(|sign| word.contains(sign));
    let counts = |word: &String| word.contains(|c: char| c.is_ascii_digit());
    commands.iter().any(|it| is_echo(it) && it.argv.iter().any(sums_up) && it.argv.iter().any(counts))
}

/// The pipelines whose output is thrown away. In a group, a redirect may be anyone's.
fn discarded_parts(line: &str) -> Vec<&str> {
    let discards = |part: &&str| {
        part.match_indices("/dev/null").any(|(at, _)| {
            let before = part[..at].trim_end();
            // Cargo says on its error stream that tests failed.
            before.ends_with('>') && (!before.ends_with("2>") || part.contains("cargo"))
        })
    };
    let parts: Vec<&str> =
        line.split([';', '\n']).flat_map(|part| part.split("&&")).filter(discards).collect();
    let is_shared = |part: &&str| {
        part.contains([')', '}'])
            || ["done", "fi", "exec"].iter().any(|word| part.trim_start().starts_with(word))
    };
    if parts.len() > MAX_FILTERS || parts.iter().any(is_shared) { vec![line] } else { parts }
}
