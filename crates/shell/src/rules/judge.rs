//! Applies the rules to one command.

use super::index::{self, Node};
use super::rule::{ANYTHING, Prints, Rule, Runs, When};
use crate::arg::{Arg, Shape, among};
use crate::options::Args;
use crate::why::{self, Why};
use crate::{Effect, checks, names, path};

/// How many runners may stand in a row, as in `uv run python -m pytest`.
const MAX_RUNNERS: usize = 4;

pub struct Judgement {
    pub why: Why,
    pub rule: String,
    /// How many leading words may be remembered as an allowed prefix.
    pub prefix: Option<usize>,
    pub prints: Prints,
}

impl Judgement {
    pub fn plain(why: Why) -> Self {
        Self { why, rule: String::new(), prefix: Some(1), prints: ANYTHING }
    }
}

pub fn judge(argv: &[Arg]) -> Judgement {
    let mut judged = command(argv, 0);
    // Only a direct `git push` is a plain one: `git -c` can force it, and `ssh host git push` runs elsewhere.
    let is_direct = || {
        path::program(&argv[0].text).0 == "git"
            && !argv.iter().any(|arg| arg.text.starts_with("-c") || arg.text.starts_with("--config"))
    };
    if judged.why == why::PUSHES && !is_direct() {
        judged.why = why::PUBLISHES;
    }
    // The runner table knows which options make a linter or a test runner rewrite files.
    if judged.why.effect == Effect::Unknown && judged.why.risk.is_none() {
        let words: Vec<String> = argv.iter().map(|arg| arg.text.clone()).collect();
        if let Some(rule) = checks::rewriter(&words) {
            return Judgement { rule, ..Judgement::plain(why::EDITS) };
        }
    }
    judged
}

fn command(argv: &[Arg], runners: usize) -> Judgement {
    let Some(word) = argv.first().and_then(Arg::known).filter(|_| runners <= MAX_RUNNERS) else {
        return Judgement { prefix: None, ..Judgement::plain(why::COMPUTED_NAME) };
    };
    let (name, installed) = path::program(word);
    let mut judged = match index::program(name) {
        Some(node) => subcommand(node, name, argv, runners),
        None => {
            let why = names::risk(name).unwrap_or(why::UNKNOWN_PROGRAM);
            Judgement { prefix: prefix(why, argv, 1), ..Judgement::plain(why) }
        }
    };
    if !installed && (judged.why.effect == Effect::Read || judged.why == why::UNKNOWN_PROGRAM) {
        judged =
            Judgement { prefix: prefix(why::LOCAL_PROGRAM, argv, 1), ..Judgement::plain(why::LOCAL_PROGRAM) };
    }
    judged
}

/// Follows subcommands as far as rules exist, and applies the last one.
fn subcommand(mut node: &'static Node, name: &str, argv: &[Arg], runners: usize) -> Judgement {
    let (mut path, mut at) = (name.to_owned(), 1);
    let mut syntax = node.rule().syntax;
    let mut objection: Option<(Why, String)> = None;
    while node.has_subcommands() {
        // `cargo +nightly test`
        let toolchain = usize::from(
            path == "cargo"
                && argv.get(at).is_some_and(|arg| {
                    arg.known().is_some_and(|text| text.starts_with('+') && !text.contains('/'))
                }),
        );
        let (options, rest) = Args::leading(&argv[at + toolchain..], syntax);
        let Some((word, next)) =
            rest.first().and_then(Arg::known).and_then(|word| Some((word, node.subcommand(word)?)))
        else {
            // `git reflog $action` may be any subcommand.
            if rest.first().is_some_and(|word| word.known().is_none()) {
                objection = objection.or(Some((why::COMPUTED_ARGUMENT, path.clone())));
            }
            break;
        };
        if options.separated {
            break;
        }
        for (when, why) in node
            .rule()
            .cases
            .iter()
            .filter(|(when, why)| why.effect > Effect::Read && when.is_about_options())
        {
            if let Some(option) = when.applies(&options, *why) {
                objection = objection.or(Some((*why, format!("{path} {option}"))));
            }
        }
        if options.uncertain {
            objection = objection.or(Some((why::COMPUTED_ARGUMENT, path.clone())));
        }
        (node, at) = (next, argv.len() - rest.len() + 1);
        path = format!("{path} {word}");
        if !node.rule().syntax.values.is_empty() {
            syntax = node.rule().syntax;
        }
    }
    let mut judged = apply(node.rule(), path, argv, at, runners);
    if let Some((why, rule)) = objection.filter(|(why, _)| why.effect > judged.why.effect) {
        judged = Judgement { rule, prefix: prefix(why, argv, at), ..Judgement::plain(why) };
    }
    judged
}

/// `argv[at..]` are the arguments of the command that `rule` is about.
fn apply(rule: &Rule, path: String, argv: &[Arg], at: usize, runners: usize) -> Judgement {
    let args = match rule.runs {
        Runs::Nothing => Args::parse(&argv[at..], rule.syntax),
        _ => {
            let (mut args, rest) = Args::leading(&argv[at..], rule.syntax);
            args.uncertain |= !args.separated && rest.first().is_some_and(Arg::may_be_option);
            args.operands.extend(rest);
            args
        }
    };
    if let [only] = &argv[at..]
        && (only.is("--help") || (at == 1 && only.is("--version")))
        && (at == 1 || rule.runs != Runs::Operands)
    {
        return Judgement::plain(why::READS);
    }
    let case = rule.cases.iter().find_map(|(when, why)| Some((*why, when.applies(&args, *why)?)));
    let mut why = case.as_ref().map_or(rule.otherwise, |(why, _)| *why);
    if why.effect == Effect::Read && could_differ(rule, &args) {
        why = why::COMPUTED_ARGUMENT;
    }
    let operands = &argv[argv.len() - args.operands.len()..];
    if matches!(why, why::RUNS_SCRIPT | why::UNKNOWN_PROGRAM) {
        let scripts = if rule.takes_goals { args.operands.len() } else { 1 };
        why = args.operands.iter().take(scripts).find_map(|script| names::risk(&script.text)).unwrap_or(why);
    }
    let inner = match rule.runs {
        Runs::Command(skips) => operands
            .get(skips..)
            .map(|inner| &inner[usize::from(inner.first().is_some_and(|arg| arg.is("--")))..]),
        Runs::Module => argv[at..argv.len() - operands.len()]
            .last()
            .filter(|last| last.is("-m") && !args.has("-c"))
            .map(|_| operands),
        Runs::Nothing | Runs::Operands => None,
    };
    if let Some(inner) = inner.filter(|inner| !inner.is_empty()) {
        let mut judged = command(inner, runners + 1);
        let trusted = rule.runs == Runs::Module
            && inner[0].is_one_of("pip json.tool site sysconfig platform")
            && !args.uncertain;
        if !trusted && judged.why.effect <= why.effect && judged.why.risk.is_none() {
            (judged.why, judged.rule) = (why, path);
        }
        // It may run in another directory or on another machine.
        return Judgement {
            prefix: judged.prefix.map(|words| words + argv.len() - inner.len()),
            prints: ANYTHING,
            ..judged
        };
    }
    Judgement {
        why,
        // Remembering a runner without its command would allow any command.
        prefix: prefix(why, argv, at).filter(|_| !matches!(rule.runs, Runs::Command(_))),
        prints: match rule.prints {
            _ if why != why::READS && why != rule.otherwise => ANYTHING,
            // Tools such as `basename` hand back what they were given.
            _ if args.operands.iter().any(|operand| operand.shape() == Shape::Anything) => ANYTHING,
            Prints::Depending(decide) => decide(&args),
            fixed => fixed,
        },
        rule: match case {
            Some((_, option)) if !option.is_empty() => format!("{path} {option}"),
            _ if why == why::UNKNOWN_PROGRAM => String::new(),
            _ => path,
        },
    }
}

/// Whether an expansion could, at run time, make one of the rule's other cases apply.
fn could_differ(rule: &Rule, args: &Args) -> bool {
    let guarded =
        rule.otherwise.effect > Effect::Read || rule.cases.iter().any(|(_, why)| why.effect > Effect::Read);
    let multiplies = args.operands.iter().any(|operand| operand.more().is_some());
    let unseen = args.operands.iter().any(|operand| operand.known().is_none());
    let by_operands = |(when, why): &(When, Why)| {
        why.effect > Effect::Read
            && match when {
                When::Operands(count) => *count > 1 && multiplies,
                When::Operand(_) => unseen,
                _ => false,
            }
    };
    (guarded && args.uncertain) || rule.cases.iter().any(by_operands)
}

fn prefix(why: Why, argv: &[Arg], at: usize) -> Option<usize> {
    const LONGEST_TASK: usize = 4;
    let words = argv.iter().skip(at).map_while(Arg::known).take_while(|word| !word.starts_with('-'));
    let end = at + words.take(LONGEST_TASK).count();
    match why {
        why::RUNS_INPUT | why::COMPUTED_ARGUMENT => None,
        why::BUILDS => Some(at),
        // Any word may be a subcommand, as in `manage.py flush`, until a check is named.
        why::UNKNOWN_PROGRAM | why::LOCAL_PROGRAM | why::RUNS_SCRIPT if end > at => {
            (at + 1..end).find(|words| is_check(&argv[..*words])).or(Some(end))
        }
        _ => Some(argv.len()),
    }
}

pub fn is_check(argv: &[Arg]) -> bool {
    let words: Vec<String> = argv.iter().map(|arg| arg.text.clone()).collect();
    checks::acts(&words).iter().any(|act| matches!(act, checks::Act::Check(_)))
}

impl When {
    /// Such a case also holds for the options in front of a subcommand.
    fn is_about_options(&self) -> bool {
        matches!(
            self,
            Self::With(_)
                | Self::Output(_)
                | Self::OutputOrDash(_)
                | Self::Test(_)
                | Self::ValueBesides(..)
                | Self::Besides(_)
        )
    }

    /// The option that makes the case apply, or an empty string if it applies for another reason.
    fn applies(&self, args: &Args, why: Why) -> Option<String> {
        let mut options = args.options.iter();
        let option = match self {
            Self::With(list) if why.effect == Effect::Read => {
                let undone = args.options.iter().any(|option| match option.name.strip_prefix("--no-") {
                    Some(rest) => !option.is(list) && list.contains(&format!("--{rest}")),
                    None => {
                        option.is(list)
                            && option.value.as_ref().is_some_and(|value| {
                                value.known().is_none_or(|text| among("false none 0", text))
                            })
                    }
                });
                options.find(|option| !undone && option.is(list))
            }
            Self::With(list) => options.find(|option| option.may_be(list)),
            Self::Besides(list) => options.find(|option| !option.is(list)),
            Self::Output(list) => options
                .find(|option| option.may_be(list) && !option.value.as_ref().is_some_and(path::is_sink)),
            Self::OutputOrDash(list) => options.find(|option| {
                option.may_be(list)
                    && !option.value.as_ref().is_some_and(|file| file.is("-") || path::is_sink(file))
            }),
            Self::ValueBesides(list, allowed) => options.find(|option| {
                option.may_be(list) && !option.value.as_ref().is_some_and(|value| value.is_one_of(allowed))
            }),
            Self::Without(list) => return (!args.has(list)).then(String::new),
            Self::Operands(count) => return (args.operands.len() >= *count).then(String::new),
            Self::NoOperands => return args.operands.is_empty().then(String::new),
            Self::Operand(list) => {
                return args
                    .operands
                    .iter()
                    .find(|operand| operand.is_one_of(list))
                    .map(|operand| operand.text.clone());
            }
            Self::Test(test) => return test(args).then(String::new),
        };
        option.map(|option| option.name.clone())
    }
}
