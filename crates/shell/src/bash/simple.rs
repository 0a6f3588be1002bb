//! One simple command: its assignments, words and redirects.

use brush_parser::ast::{
    self, CommandPrefixOrSuffixItem as Item, IoFileRedirectKind as Kind, IoFileRedirectTarget as Target,
    IoRedirect,
};

use super::state::{Context, Walker};
use super::syntax::{Expansion, Part, Script, Word};
use crate::arg::{Arg, Shape};
use crate::line::Position;
use crate::{Mask, path, rules, why};

pub struct Redirects {
    pub input: Shape,
    outputs: Vec<(&'static str, Arg)>,
}

impl Walker<'_, '_> {
    pub fn simple(&mut self, script: &Script, command: &ast::SimpleCommand, context: Context) -> Shape {
        let mut keys: Vec<&str> = command.word_or_name.iter().map(|word| word.value.as_str()).collect();
        let mut redirects = Vec::new();
        for item in command
            .prefix
            .iter()
            .flat_map(|prefix| &prefix.0)
            .chain(command.suffix.iter().flat_map(|suffix| &suffix.0))
        {
            match item {
                Item::Word(word) => keys.push(&word.value),
                Item::IoRedirect(redirect) => redirects.push(redirect),
                Item::AssignmentWord(..) | Item::ProcessSubstitution(..) => return self.unsupported(),
            }
        }
        let (names, words) = keys.split_at(
            keys.iter().take_while(|key| script.word(key).is_some_and(Word::is_assignment)).count(),
        );
        let argv: Vec<Arg> = words.iter().map(|key| self.argument(script, key, context)).collect();
        let mut lead = context.lead.clone();
        for key in names {
            let assignment = self.argument(script, key, context);
            // `IFS=: read` splits only that one line.
            let local =
                assignment.text.starts_with("IFS=") && argv.first().is_some_and(|name| name.is("read"));
            if self.assign(&assignment, !argv.is_empty(), context) && !local {
                match argv.is_empty() {
                    true => self.line.note_assignment(&assignment),
                    false => {
                        lead.doubt =
                            Some((why::ALTERS_COMMANDS, assignment.text.split('=').take(1).collect()))
                    }
                }
            }
            lead.words.push(assignment);
        }
        let redirects = self.redirects(script, redirects.into_iter(), context);
        let (first, directory) = (self.line.commands.len(), self.shell.directory.clone());
        let output = self.run(&argv, Context { input: redirects.input, lead: &lead, ..context });
        let owner = (self.line.commands.len() == first + 1).then_some(first);
        self.record_redirects(&redirects, owner, directory.as_deref());
        output
    }

    /// Judges a command whose words are expanded.
    pub fn run(&mut self, argv: &[Arg], context: Context) -> Shape {
        let Some(name) = argv.first() else { return Shape::Anything };
        let recorded = self.line.commands.len();
        if let Some(output) = self.unwrap(argv, context) {
            // `BASH_ENV=x bash -c ''` runs something although its script is empty.
            if context.lead.doubt.is_some() && self.line.commands.len() == recorded {
                self.record(argv, context, rules::judge);
            }
            return output;
        }
        // The body was judged where it was defined.
        if context.lead.words.is_empty() && self.shell.functions.iter().any(|function| name.is(function)) {
            self.record(argv, context, |_| rules::Judgement::plain(why::READS));
            return Shape::Anything;
        }
        let output = self.record(argv, context, rules::judge).prints.given(context.input);
        self.builtin(argv, context);
        output
    }

    pub fn record(
        &mut self,
        argv: &[Arg],
        context: Context,
        judge: impl Fn(&[Arg]) -> rules::Judgement,
    ) -> rules::Judgement {
        let mask = context.mask.or(self.shell.may_have_exited.then_some(Mask::Conditional));
        self.line.run(
            context.lead,
            argv,
            Position { mask, directory: self.shell.directory.as_deref() },
            judge,
        )
    }

    pub fn redirects<'r>(
        &mut self,
        script: &Script,
        list: impl Iterator<Item = &'r IoRedirect>,
        context: Context,
    ) -> Redirects {
        let mut redirects = Redirects { input: context.input, outputs: Vec::new() };
        for redirect in list {
            let (operator, key) = match redirect {
                IoRedirect::File(_, kind, Target::Filename(word) | Target::Duplicate(word)) => {
                    (symbol(kind), word)
                }
                IoRedirect::OutputAndError(word, _) => ("&>", word),
                IoRedirect::HereString(_, word) => ("<<<", word),
                // The `2>&1` that `|&` stands for.
                IoRedirect::File(_, _, Target::Fd(_)) => continue,
                IoRedirect::File(_, _, Target::ProcessSubstitution(..)) | IoRedirect::HereDocument(..) => {
                    self.unsupported();
                    continue;
                }
            };
            if let Some([Part { expansion: Some(Expansion::Process(inner)), .. }]) =
                script.word(&key.value).map(|word| word.parts.as_slice())
            {
                let printed = self.substitute(inner, Context { input: Shape::Anything, ..context.deeper() });
                if operator == "<" {
                    let replaces = matches!(redirect, IoRedirect::File(None, ..));
                    redirects.input = if replaces { printed } else { Shape::Anything };
                }
                continue;
            }
            let target = self.argument(script, &key.value, context);
            let descriptor = target.known().is_some_and(|text| {
                text.strip_suffix('-').unwrap_or(text).bytes().all(|byte| byte.is_ascii_digit())
            });
            match operator {
                "<" if target.text.starts_with("/dev/tcp/") || target.text.starts_with("/dev/udp/") => {
                    self.line.note(why::CONNECTS, &target.text)
                }
                "<" | "<&" | "<<<" => redirects.input = Shape::Anything,
                ">&" if descriptor => {}
                _ if path::is_sink(&target) => {}
                _ => redirects.outputs.push((operator, target)),
            }
        }
        redirects
    }

    pub fn record_redirects(&mut self, redirects: &Redirects, owner: Option<usize>, directory: Option<&str>) {
        for (operator, target) in &redirects.outputs {
            self.line.redirect(owner, operator, target, Position { mask: Some(Mask::Sequence), directory });
        }
    }
}

fn symbol(kind: &Kind) -> &'static str {
    match kind {
        Kind::Read => "<",
        Kind::Write => ">",
        Kind::Append => ">>",
        Kind::ReadAndWrite => "<>",
        Kind::Clobber => ">|",
        Kind::DuplicateInput => "<&",
        Kind::DuplicateOutput => ">&",
    }
}
