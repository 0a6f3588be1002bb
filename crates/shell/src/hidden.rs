//! Risky commands that the parser does not reach: the arguments of an unknown wrapper, or text that it could not parse.
//!
//! Both searches are rough. They only ever add a risk, so a mistake costs a question.

use crate::arg::{Arg, among};
use crate::rules::{self, Judgement};
use crate::why::{self, Why};
use crate::{Effect, RiskKind, path};

/// How many words may stand in front of the command.
const REACH: usize = 24;
/// How many of a command's words are judged.
const MOST_WORDS: usize = 64;
/// They run the text that they are given as a script.
const SHELLS: &str = "sh bash dash zsh ksh ash ssh su pwsh powershell";

pub struct Hidden {
    /// Its effect is unknown, since nothing shows that the command is run.
    pub why: Why,
    pub part: String,
    pub rule: String,
}

pub fn is_shell(program: &Arg) -> bool {
    among(SHELLS, path::program(&program.text).0)
}

/// A risky command among a program's arguments, as words or as one string.
pub fn in_arguments(arguments: &[Arg], judge: &impl Fn(&[Arg]) -> Judgement) -> Option<Hidden> {
    let mut scripts = arguments.iter().filter(|argument| argument.text.contains(' '));
    in_words(arguments, judge).or_else(|| scripts.find_map(|script| in_text(&script.text, judge)))
}

/// A risky command in text that is cut at every separator, whatever quotes it stands in.
pub fn in_text(text: &str, judge: &impl Fn(&[Arg]) -> Judgement) -> Option<Hidden> {
    let text = text.replace("\\\n", " ").replace(['"', '\''], "");
    text.split([';', '&', '|', '\n', '(', ')', '{', '}', '`']).find_map(|command| {
        let words: Vec<Arg> = command.split_whitespace().take(REACH + MOST_WORDS).map(Arg::exact).collect();
        let only_prints = words.first()?.is_one_of("# echo printf");
        in_words(&words, judge).filter(|_| !only_prints)
    })
}

fn in_words(words: &[Arg], judge: &impl Fn(&[Arg]) -> Judgement) -> Option<Hidden> {
    let may_be_program = |word: &str| word.starts_with("./") || rules::knows(path::program(word).0);
    (0..words.len().min(REACH)).filter(|at| *at == 0 || may_be_program(&words[*at].text)).find_map(|at| {
        let command = &words[at..words.len().min(at + MOST_WORDS)];
        let Judgement { why, rule, .. } = judge(command);
        // A bare "deploy" or "shutdown" is more often a word than a program.
        let is_word = !command[0].text.starts_with("./")
            && (why.effect == Effect::Unknown && rule.is_empty() || command.len() == 1);
        let risk = why.risk.filter(|_| !is_word)?;
        // A plain push may run unasked when the person ordered it. One that is only partly parsed must ask.
        let why = if risk == RiskKind::Push { why::PUBLISHES } else { why };
        let part = command.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
        Some(Hidden { why: Why { effect: Effect::Unknown, ..why }, part, rule })
    })
}
