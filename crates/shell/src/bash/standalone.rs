//! Takes the commands out of a line, each with the `cd` and `export` that it needs to be run again by itself.

use brush_parser::ast::{
    self, AndOr, Command, CommandPrefixOrSuffixItem as Item, CompoundCommand, IoFileRedirectKind as Kind,
    IoFileRedirectTarget as Target, IoRedirect, SeparatorOperator,
};

use super::lexer;
use super::syntax::Script;
use crate::arg::among;
use crate::{Effect, MAX_BYTES, ShellDialect, analyze};

/// They set the folder or the environment of what follows, and do nothing else.
const SET_UP: &str = "cd pushd popd export unset set umask ulimit nvm";
/// They change the shell in ways that cannot be repeated apart from the rest of the line.
const CHANGE_SHELL: &str = "source . eval exec alias shopt trap read readarray mapfile declare typeset local let \
    getopts hash enable builtin command conda mamba micromamba pyenv rvm module deactivate exit return";

/// The first command of a pipeline, without its redirects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standalone {
    /// The earlier commands that set its folder and environment, each with the operator that followed it.
    pub setup: String,
    /// As written, with the assignments before it.
    pub words: Vec<String>,
    /// It was given a file or a here-document to read.
    pub has_input: bool,
}

impl Standalone {
    pub fn line(&self) -> String {
        format!("{}{}", self.setup, self.words.join(" "))
    }
}

/// In order, up to the first part after which the shell's state is in doubt: a loop, a job, an `eval`.
pub fn standalone_commands(line: &str) -> Vec<Standalone> {
    let mut found = Vec::new();
    if let Some(script) = (line.len() <= MAX_BYTES).then(|| lexer::parse(line, 0).ok()).flatten() {
        let items = script.program.complete_commands.iter().flat_map(|list| &list.0);
        _ = Splitter { script: &script, setup: String::new(), found: &mut found }.list(items);
    }
    found
}

/// Each method gives `None` where it cannot go on.
struct Splitter<'a> {
    script: &'a Script,
    setup: String,
    found: &'a mut Vec<Standalone>,
}

impl Splitter<'_> {
    const MAX_COMMANDS: usize = 32;

    fn list<'i>(&mut self, items: impl Iterator<Item = &'i ast::CompoundListItem>) -> Option<()> {
        for ast::CompoundListItem(chain, separator) in items {
            if matches!(separator, SeparatorOperator::Async) {
                return None;
            }
            let operator_after = |at: usize| {
                if matches!(chain.additional.get(at), Some(AndOr::And(_))) { " && " } else { "; " }
            };
            let (found, mut is_set_up_in_doubt) = (self.found.len(), false);
            self.pipeline(&chain.first, operator_after(0))?;
            for (at, link) in chain.additional.iter().enumerate() {
                match link {
                    AndOr::And(next) => {
                        let setup = self.setup.len();
                        self.pipeline(next, operator_after(at + 1))?;
                        is_set_up_in_doubt |= self.setup.len() > setup && self.found.len() > found;
                    }
                    // Whether a fallback ran is unknown, so only one without effects may be skipped.
                    AndOr::Or(fallback) => {
                        let Some(Command::Simple(command)) = fallback.seq.first() else { return None };
                        among("true false : echo printf exit", self.read(command)?.words.first()?)
                            .then_some(())?
                    }
                }
            }
            // After `test -d x && cd x;` the folder is unknown.
            if is_set_up_in_doubt {
                return None;
            }
        }
        Some(())
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline, operator: &str) -> Option<()> {
        if pipeline.bang || self.found.len() == Self::MAX_COMMANDS || self.setup.len() > MAX_BYTES / 16 {
            return None;
        }
        let standalone = match pipeline.seq.first()? {
            Command::Simple(command) => self.read(command)?,
            Command::Compound(CompoundCommand::Subshell(inner), _) => {
                let mut subshell =
                    Splitter { script: self.script, setup: self.setup.clone(), found: self.found };
                return subshell.list(inner.list.0.iter());
            }
            _ => return None,
        };
        let is_assignment = |word: &&String| super::syntax::assigned_name(word).is_some();
        let mut rest =
            standalone.words.iter().skip_while(is_assignment).map(|word| word.trim_matches(['"', '\'']));
        let sets_up = match (rest.next(), rest.next()) {
            (None, _) => true,
            (Some("source" | "."), Some(file)) if file.ends_with("/activate") || file.ends_with("env") => {
                true
            }
            (Some(program), _) if among(CHANGE_SHELL, program) => return None,
            (Some(program), _) => among(SET_UP, program),
        };
        let text = standalone.words.join(" ");
        if !sets_up {
            self.found.push(standalone);
        } else if substitutes_more_than_reads(&text) {
            return None;
        } else if pipeline.seq.len() == 1 && !text.is_empty() {
            self.setup += &(text + operator);
        }
        Some(())
    }

    fn read(&self, command: &ast::SimpleCommand) -> Option<Standalone> {
        let mut standalone = Standalone { setup: self.setup.clone(), words: Vec::new(), has_input: false };
        let source = |word: &ast::Word| self.script.source(&word.value);
        let name = command.word_or_name.clone().map(Item::Word);
        let (prefix, suffix) = (command.prefix.iter().map(|it| &it.0), command.suffix.iter().map(|it| &it.0));
        for item in prefix.flatten().chain(&name).chain(suffix.flatten()) {
            match item {
                Item::Word(word) => standalone.words.push(source(word)?.into()),
                Item::IoRedirect(IoRedirect::File(_, Kind::Read, Target::Filename(file))) => {
                    standalone.has_input |= source(file) != Some("/dev/null")
                }
                Item::IoRedirect(IoRedirect::HereString(..)) => standalone.has_input = true,
                Item::IoRedirect(_) => {}
                Item::AssignmentWord(..) | Item::ProcessSubstitution(..) => return None,
            }
        }
        Some(standalone)
    }
}

/// As `export DIR=$(mktemp -d)` does, which would give something else the next time.
fn substitutes_more_than_reads(command: &str) -> bool {
    let commands = analyze(command, ShellDialect::Bash, &[]).commands;
    commands.iter().any(|it| it.masked_by == Some(crate::Mask::Substitution) && it.effect > Effect::Read)
}

#[cfg(test)]
mod tests {
    use super::standalone_commands;

    #[test]
    fn each_command_keeps_its_folder_its_environment_and_its_quotes() {
        for (line, expected) in [
            ("pytest -k 'a or b' 2>&1 | tail -5", &["pytest -k 'a or b'"][..]),
            ("cd api && CI=1 npm test > out.txt || true", &["cd api && CI=1 npm test"]),
            ("source .venv/bin/activate 2>/dev/null; pytest", &["source .venv/bin/activate; pytest"]),
            ("export A=$(pwd)\nB=2\nmake test", &["export A=$(pwd); B=2; make test"]),
            ("(cd a && go test) && cargo test", &["cd a && go test", "cargo test"]),
            ("cat > a.py <<EOF\ncd x\nEOF\npytest", &["cat", "pytest"]),
            ("ls; source setup.sh; pytest", &["ls"]),
            ("export DIR=$(mktemp -d); pytest", &[]),
            ("cd a || cd b; pytest", &[]),
            ("test -d x && export A=1; pytest", &["test -d x"]),
            ("npm start & npm test", &[]),
            ("for a in 1 2; do cd x; done; pytest", &[]),
        ] {
            let lines: Vec<String> =
                standalone_commands(line).iter().map(|standalone| standalone.line()).collect();
            assert_eq!(lines, expected, "{line}");
        }
    }
}
