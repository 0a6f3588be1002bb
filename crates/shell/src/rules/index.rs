//! The rules as a tree of programs and subcommands, built once.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::rule::{Rule, Runs, family, rule};
use super::{builtins, files, git, infrastructure, javascript, languages, network, system, text};
use crate::{checks, why};

pub const TABLES: &[&[Rule]] = &[
    builtins::RULES,
    text::RULES,
    files::RULES,
    git::RULES,
    network::RULES,
    system::RULES,
    javascript::RULES,
    languages::RULES,
    infrastructure::RULES,
];

#[derive(Default)]
pub struct Node {
    rule: Option<&'static Rule>,
    subcommands: HashMap<&'static str, Node>,
}

static ROOT: LazyLock<Node> = LazyLock::new(|| {
    let mut root = Node::default();
    for rule in TABLES.iter().copied().flatten() {
        for command in rule.commands.split(',') {
            root.insert(&command.split_ascii_whitespace().collect::<Vec<_>>(), rule);
        }
    }
    // Launchers and runners are listed once, with the checks. A rule of its own comes first.
    for launcher in LAUNCHERS.iter() {
        root.insert_if_absent(launcher.commands, launcher);
    }
    for start in checks::runner_starts() {
        // If the program has a rule, a runner's rule for its subcommand would override that rule's cases.
        if start
            .split(' ')
            .next()
            .and_then(|name| root.subcommand(name))
            .is_none_or(|node| node.rule.is_none())
        {
            root.insert_if_absent(start, &RUNNER);
        }
    }
    root
});

static RUNNER: Rule = rule("", why::BUILDS);
static LAUNCHERS: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let launcher = |&(start, values)| rule(start, why::RUNS_PROGRAM).values(values).runs(Runs::Command(0));
    checks::LAUNCHERS.iter().map(launcher).collect()
});

pub fn knows(name: &str) -> bool {
    program(name).is_some()
}

/// `python3.12` and `mkfs.ext4` fall back on the rules for `python3` and `mkfs`.
pub fn program(name: &str) -> Option<&'static Node> {
    ROOT.subcommand(name).or_else(|| match name.split_once('.')? {
        (base @ ("python3" | "python2" | "pip3"), minor) if minor.parse::<u8>().is_ok() => {
            ROOT.subcommand(base)
        }
        ("mkfs", _) => ROOT.subcommand("mkfs"),
        _ => None,
    })
}

impl Node {
    pub fn rule(&self) -> &'static Rule {
        static GROUP: Rule = family("");
        self.rule.unwrap_or(&GROUP)
    }

    pub fn has_subcommands(&self) -> bool {
        !self.subcommands.is_empty()
    }

    pub fn subcommand(&self, word: &str) -> Option<&Self> {
        self.subcommands.get(word)
    }

    fn insert_if_absent(&mut self, start: &'static str, rule: &'static Rule) {
        let node = start.split(' ').fold(self, |node, word| node.subcommands.entry(word).or_default());
        node.rule.get_or_insert(rule);
    }

    fn insert(&mut self, words: &[&'static str], rule: &'static Rule) {
        match words.split_first() {
            Some((word, rest)) => {
                for name in word.split('|') {
                    self.subcommands.entry(name).or_default().insert(rest, rule);
                }
            }
            None => {
                debug_assert!(self.rule.is_none(), "two rules for one command in: {}", rule.commands);
                self.rule = Some(rule);
            }
        }
    }
}
