//! Collects the commands of one line, in either dialect, into an [`Analysis`].

use std::collections::HashSet;

use crate::allow::AllowList;
use crate::arg::Arg;
use crate::hidden::{self, Hidden};
use crate::rules::{self, Judgement};
use crate::scratch::ScratchInLine;
use crate::why::{self, Why};
use crate::{Analysis, Effect, MAX_BYTES, Mask, Reason, Risk, RiskKind, SimpleCommand, path};

const LONGEST_PART: usize = 120;

/// The wrappers and assignments in front of a command.
#[derive(Clone, Default)]
pub struct Lead {
    pub words: Vec<Arg>,
    /// Set when they make even a read-only program unknown, as `sudo` and `PATH=.` do, with the word responsible.
    pub doubt: Option<(Why, String)>,
}

/// What a command's position in its line decides: whether its status is masked, and where it runs.
#[derive(Clone, Copy, Default)]
pub struct Position<'a> {
    pub mask: Option<Mask>,
    pub directory: Option<&'a str>,
}

pub struct Line<'a> {
    allow: AllowList<'a>,
    pub scratch: Option<ScratchInLine<'a>>,
    pub commands: Vec<SimpleCommand>,
    decided: Option<(Effect, Reason)>,
    risk: Option<Risk>,
    /// `None` once something is unknown that no prefix could allow.
    prefixes: Option<Vec<String>>,
    /// Some of the text may run as commands that were not visited.
    has_unread_script: bool,
}

impl<'a> Line<'a> {
    pub fn new(allow: AllowList<'a>) -> Self {
        Self {
            allow,
            scratch: None,
            commands: Vec::new(),
            decided: None,
            risk: None,
            prefixes: Some(Vec::new()),
            has_unread_script: false,
        }
    }

    /// Records a finding that belongs to no program. No prefix can allow it.
    pub fn note(&mut self, why: Why, part: &str) {
        self.prefixes = None;
        self.has_unread_script |=
            matches!(why, why::TOO_LONG | why::TOO_DEEP | why::UNPARSED | why::EVALUATES);
        self.conclude(why, part, "");
        self.push(&[], &[], why.effect, Position { mask: Some(Mask::Conditional), directory: None });
    }

    /// Records an assignment that changes what later commands run or load.
    pub fn note_assignment(&mut self, assignment: &Arg) {
        self.note(why::ALTERS_COMMANDS, &assignment.text);
        self.commands.last_mut().into_iter().for_each(|command| command.lead.push(assignment.text.clone()));
    }

    /// Records a program. `judge` is also asked about the allowed prefixes of `argv`.
    pub fn run(
        &mut self,
        lead: &Lead,
        argv: &[Arg],
        position: Position,
        judge: impl Fn(&[Arg]) -> Judgement,
    ) -> Judgement {
        let mut judged = judge(argv);
        self.find_hidden_risk(argv, judged.why, &judge);
        if let Some(why) =
            self.scratch.as_ref().and_then(|it| it.command(judged.why, argv, position.directory, &judge))
        {
            self.keep_risk(judged.why, &argv[0].text, &judged.rule);
            judged = Judgement { why, rule: String::new(), prefix: None, ..judged };
        }
        let mut needed: &[Arg] = &[];
        if let Some((why, word)) = &lead.doubt {
            needed = &lead.words;
            if judged.why.effect == Effect::Read {
                (judged.why, judged.rule) = (*why, word.clone());
            }
        }
        let part = needed.iter().chain(argv).map(|arg| arg.text.as_str()).collect::<Vec<_>>().join(" ");
        if judged.why.effect > Effect::Read {
            let mut covered = self.allow.matches(needed, argv);
            covered.extend(self.allow.matches(&lead.words, argv));
            // A change or a risk is allowed only by a prefix that shows it: `git` does not allow `git push`.
            let mild = judged.why.effect == Effect::Unknown && judged.why.risk.is_none();
            if covered.into_iter().any(|words| mild || judge(&argv[..words]).why == judged.why) {
                self.keep_risk(judged.why, &part, &judged.rule);
                (judged.why, judged.rule) = (why::ALLOWED, String::new());
            }
        }
        if judged.why.effect == Effect::Unknown {
            let prefix = judged
                .prefix
                .and_then(|words| self.allow.spell(needed.iter().chain(argv.iter().take(words))));
            match (prefix, &mut self.prefixes) {
                (Some(prefix), Some(prefixes)) => prefixes.push(prefix),
                _ => self.prefixes = None,
            }
        }
        self.conclude(judged.why, &part, &judged.rule);
        self.push(&lead.words, argv, judged.why.effect, position);
        judged
    }

    /// A program of unknown effect may be a wrapper, and a shell may read its script from the line.
    fn find_hidden_risk(&mut self, argv: &[Arg], why: Why, judge: &impl Fn(&[Arg]) -> Judgement) {
        let (Some((program, arguments)), Effect::Unknown) = (argv.split_first(), why.effect) else { return };
        self.has_unread_script |= hidden::is_shell(program) && why != why::RUNS_SCRIPT;
        // The words of a one-liner, or of a check's filter, are not commands.
        if why != why::RUNS_CODE
            && let Some(Hidden { why, part, rule }) = hidden::in_arguments(arguments, judge)
            && !rules::is_check(argv)
        {
            self.keep_risk(why, &part, &rule);
        }
    }

    /// Records output sent to `target` by the command at `owner`, or by no program in particular.
    pub fn redirect(&mut self, owner: Option<usize>, operator: &str, target: &Arg, position: Position) {
        let why = if path::is_disk(&target.text) { why::ENDANGERS_SYSTEM } else { why::REDIRECTS };
        let why = self.scratch.as_ref().and_then(|it| it.redirect(target, position.directory)).unwrap_or(why);
        self.conclude(why, &format!("{operator} {}", target.text), "");
        if owner.is_none() {
            self.push(&[], &[], Effect::Read, position);
        }
        let index = owner.unwrap_or(self.commands.len() - 1);
        let command = &mut self.commands[index];
        command.effect = command.effect.max(why.effect);
        command.output_files.push(target.known().map(String::from));
    }

    /// `judge` is for the commands in text that was not visited.
    pub fn finish(mut self, source: &str, judge: impl Fn(&[Arg]) -> Judgement) -> Analysis {
        if self.has_unread_script
            && let Some(Hidden { why, part, rule }) = hidden::in_text(&ends(source), &judge)
        {
            self.keep_risk(why, &part, &rule);
        }
        let (effect, reason) = self.decided.unwrap_or_else(|| (Effect::Read, reason(why::READS, source, "")));
        let mut unknown_prefixes = self.prefixes.filter(|_| effect == Effect::Unknown).unwrap_or_default();
        let mut seen = HashSet::new();
        unknown_prefixes.retain(|prefix| seen.insert(prefix.clone()));
        Analysis { effect, reason, risk: self.risk, unknown_prefixes, commands: self.commands }
    }

    fn conclude(&mut self, why: Why, part: &str, rule: &str) {
        self.keep_risk(why, part, rule);
        if why != why::READS && self.decided.as_ref().is_none_or(|(effect, _)| why.effect > *effect) {
            self.decided = Some((why.effect, reason(why, part, rule)));
        }
    }

    fn keep_risk(&mut self, why: Why, part: &str, rule: &str) {
        // A push may run unasked when the person ordered it, so any other risk must replace it.
        let weight = |kind| match kind {
            RiskKind::Push => 0,
            RiskKind::Unparsed => 1,
            _ => 2,
        };
        if let Some(kind) = why.risk
            && self.risk.as_ref().is_none_or(|kept| weight(kind) > weight(kept.kind))
        {
            self.risk = Some(Risk { kind, reason: reason(why, part, rule) });
        }
    }

    fn push(&mut self, lead: &[Arg], argv: &[Arg], effect: Effect, position: Position) {
        let texts = |words: &[Arg]| words.iter().map(|arg| arg.text.clone()).collect();
        self.commands.push(SimpleCommand {
            argv: texts(argv),
            lead: texts(lead),
            effect,
            program_effect: effect,
            output_files: Vec::new(),
            masked_by: position.mask,
            directory: position.directory.map(String::from),
            piped_into: 0..0,
        });
    }
}

/// A line past the limit is a risk anyway, so only its ends are searched for a better reason.
fn ends(source: &str) -> String {
    const END_BYTES: usize = 4096;
    if source.len() <= MAX_BYTES {
        return source.into();
    }
    let boundary =
        |from| (from..source.len()).find(|at| source.is_char_boundary(*at)).unwrap_or(source.len());
    format!("{}\n{}", &source[..boundary(END_BYTES)], &source[boundary(source.len() - END_BYTES)..])
}

fn reason(why: Why, part: &str, rule: &str) -> Reason {
    Reason { part: excerpt(part), rule: excerpt(rule), says: why.says }
}

/// Short, on one line, and unable to close the backticks it is shown in.
fn excerpt(text: &str) -> String {
    let printable = |c: char| match c {
        '`' => '\'',
        _ if c.is_control() || c.is_whitespace() => ' ',
        _ => c,
    };
    let mut chars = text.trim().chars().map(printable);
    let mut short: String = chars.by_ref().take(LONGEST_PART - 1).collect();
    short.extend(chars.next().map(|last| if chars.next().is_some() { '…' } else { last }));
    short
}
