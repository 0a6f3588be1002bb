//! Reads a sed program far enough to find the commands that write (`w`) or execute (`e`).

use std::str::Chars;

use super::rule::{ANYTHING, Prints};
use crate::options::Args;

enum Finding {
    Writes,
    /// It executes, or could not be read.
    Doubtful,
}

pub fn writes(args: &Args) -> bool {
    matches!(check(args), Err(Finding::Writes))
}

pub fn is_doubtful(args: &Args) -> bool {
    check(args).is_err()
}

/// `sed -n 1,5p` in a pipe only picks lines.
pub fn prints(args: &Args) -> Prints {
    let picks = |program: &str| program.chars().all(|c| c.is_ascii_digit() || ",$pdq".contains(c));
    match args.operands[..] {
        [program] if !args.may_have("-e --expression") && program.known().is_some_and(picks) => Prints::Input,
        _ => ANYTHING,
    }
}

fn check(args: &Args) -> Result<(), Finding> {
    let mut pieces: Vec<_> = args.values("-e --expression").collect();
    // An abbreviated `--expr` leaves its program among the operands.
    if pieces.len() != args.options.iter().filter(|option| option.may_be("-e --expression")).count() {
        return Err(Finding::Doubtful);
    }
    if pieces.is_empty() {
        pieces.extend(args.operands.first());
    }
    let pieces =
        pieces.iter().map(|piece| piece.sample()).collect::<Option<Vec<_>>>().ok_or(Finding::Doubtful)?;
    Program(pieces.join("\n").chars()).commands()
}

struct Program<'a>(Chars<'a>);

impl Program<'_> {
    fn commands(&mut self) -> Result<(), Finding> {
        while let Some(c) = self.0.next() {
            match c {
                // Addresses, and the flags and numbers that may follow them or a command.
                '0'..='9'
                | '$'
                | ','
                | '~'
                | '+'
                | '!'
                | 'I'
                | 'M'
                | ' '
                | '\t'
                | '\n'
                | '\r'
                | ';'
                | '{'
                | '}' => {}
                '/' => self.delimited('/', true)?,
                '\\' => {
                    let delimiter = self.next()?;
                    self.delimited(delimiter, true)?;
                }
                '=' | 'd' | 'D' | 'g' | 'G' | 'h' | 'H' | 'l' | 'n' | 'N' | 'p' | 'P' | 'q' | 'Q' | 'x'
                | 'z' | 'F' => {}
                ':' | 'b' | 't' | 'T' => {
                    self.skip_while(|c| c == ' ');
                    self.skip_while(|c| c.is_alphanumeric() || c == '_');
                    if self.peek().is_some_and(|c| !" \n;}".contains(c)) {
                        return Err(Finding::Doubtful);
                    }
                }
                '#' | 'r' | 'R' => self.skip_while(|c| c != '\n'),
                'a' | 'i' | 'c' => self.text(),
                's' | 'y' => self.substitution(c == 's')?,
                'w' | 'W' => self.output()?,
                _ => return Err(Finding::Doubtful),
            }
        }
        Ok(())
    }

    fn substitution(&mut self, is_pattern: bool) -> Result<(), Finding> {
        let delimiter = self.next()?;
        self.delimited(delimiter, is_pattern)?;
        self.delimited(delimiter, false)?;
        // The flags `w` and `e` are then read as the commands of the same name.
        self.skip_while(|c| c.is_ascii_digit() || "gpiImM \t".contains(c));
        Ok(())
    }

    fn delimited(&mut self, delimiter: char, is_pattern: bool) -> Result<(), Finding> {
        if "\\\n[".contains(delimiter) {
            return Err(Finding::Doubtful);
        }
        loop {
            match self.next()? {
                c if c == delimiter => return Ok(()),
                '\\' => drop(self.next()?),
                '[' if is_pattern => self.bracket()?,
                _ => {}
            }
        }
    }

    /// Inside brackets neither the delimiter nor a backslash is special.
    fn bracket(&mut self) -> Result<(), Finding> {
        for literal in ['^', ']'] {
            if self.peek() == Some(literal) {
                self.0.next();
            }
        }
        loop {
            match (self.next()?, self.peek()) {
                (']', _) => return Ok(()),
                ('[', Some(kind @ (':' | '.' | '='))) => {
                    let (_, rest) =
                        self.0.as_str()[1..].split_once(&format!("{kind}]")).ok_or(Finding::Doubtful)?;
                    self.0 = rest.chars();
                }
                _ => {}
            }
        }
    }

    fn text(&mut self) {
        while let Some(c) = self.0.next().filter(|c| *c != '\n') {
            if c == '\\' {
                self.0.next();
            }
        }
    }

    fn output(&mut self) -> Result<(), Finding> {
        let file = self.0.as_str().split('\n').next().unwrap_or_default().trim_start();
        self.skip_while(|c| c != '\n');
        if matches!(file, "/dev/stdout" | "/dev/stderr") { Ok(()) } else { Err(Finding::Writes) }
    }

    fn skip_while(&mut self, skip: impl Fn(char) -> bool) {
        self.0 = self.0.as_str().trim_start_matches(skip).chars();
    }

    fn peek(&self) -> Option<char> {
        self.0.clone().next()
    }

    fn next(&mut self) -> Result<char, Finding> {
        self.0.next().ok_or(Finding::Doubtful)
    }
}
