//! What a rule is made of.

use crate::arg::Shape;
use crate::options::{Args, Syntax};
use crate::why::{self, Why};

pub struct Rule {
    /// Commands separated by commas. In each word, `|` separates alternatives: `git stash list|show`.
    pub commands: &'static str,
    pub syntax: Syntax,
    /// The first case that applies decides.
    pub cases: &'static [(When, Why)],
    pub otherwise: Why,
    pub prints: Prints,
    pub runs: Runs,
    /// Every operand names a task, as in `mvn clean deploy`.
    pub takes_goals: bool,
    /// Lines that must be reads, and lines that must not.
    #[cfg(test)]
    pub examples: [&'static [&'static str]; 2],
}

pub enum When {
    /// One of these options is given. An abbreviation counts, unless the case concludes "read".
    With(&'static str),
    /// None of these options is given.
    Without(&'static str),
    /// An option outside this list is given.
    Besides(&'static str),
    /// One of these options names a file to write, other than `/dev/null` and its like.
    Output(&'static str),
    /// The same, for a program that takes `-` to mean standard output.
    OutputOrDash(&'static str),
    /// One of these options has a value outside the second list.
    ValueBesides(&'static str, &'static str),
    /// At least this many operands are given.
    Operands(usize),
    NoOperands,
    /// One of these words is an operand.
    Operand(&'static str),
    Test(fn(&Args) -> bool),
}

/// What a command's output may be when it becomes another command's arguments.
#[derive(Clone, Copy)]
pub enum Prints {
    Always(Shape),
    /// Lines of its input, unchanged.
    Input,
    Depending(fn(&Args) -> Prints),
}

impl Prints {
    pub fn given(self, input: Shape) -> Shape {
        match self {
            Self::Always(shape) => shape,
            Self::Input => input,
            Self::Depending(_) => Shape::Anything,
        }
    }
}

pub const ANYTHING: Prints = Prints::Always(Shape::Anything);
pub const NAMES: Prints = Prints::Always(Shape::Name);
pub const NUMBERS: Prints = Prints::Always(Shape::Number);

/// Whether the arguments hold another command.
#[derive(Clone, Copy, PartialEq)]
pub enum Runs {
    Nothing,
    /// A command follows this many operands. Its effect counts only if it is worse than the rule's.
    Command(usize),
    /// Options end at the first operand: the rest go to a script, or are data.
    Operands,
    /// Python's `-m`.
    Module,
}

pub const fn rule(commands: &'static str, otherwise: Why) -> Rule {
    Rule {
        commands,
        syntax: Syntax::new(""),
        cases: &[],
        otherwise,
        prints: ANYTHING,
        runs: Runs::Nothing,
        takes_goals: false,
        #[cfg(test)]
        examples: [&[], &[]],
    }
}

pub const fn reads(commands: &'static str) -> Rule {
    rule(commands, why::READS)
}

/// A program whose subcommands have their own rules. Any other subcommand is unknown.
pub const fn family(commands: &'static str) -> Rule {
    rule(commands, why::UNKNOWN_PROGRAM)
}

impl Rule {
    pub const fn values(mut self, values: &'static str) -> Self {
        self.syntax.values = values;
        self
    }

    pub const fn whole_words(mut self) -> Self {
        self.syntax.whole_words = true;
        self
    }

    pub const fn ignores_separator(mut self) -> Self {
        self.syntax.ignores_separator = true;
        self
    }

    pub const fn when(self, cases: &'static [(When, Why)]) -> Self {
        Self { cases, ..self }
    }

    pub const fn prints(self, prints: Prints) -> Self {
        Self { prints, ..self }
    }

    pub const fn runs(self, runs: Runs) -> Self {
        Self { runs, ..self }
    }

    pub const fn takes_goals(self) -> Self {
        Self { takes_goals: true, ..self }
    }

    /// Examples are checked by a test and left out of the build.
    #[cfg_attr(not(test), expect(unused_variables))]
    pub const fn examples(self, reads: &'static [&'static str], others: &'static [&'static str]) -> Self {
        Self {
            #[cfg(test)]
            examples: [reads, others],
            ..self
        }
    }
}
