//! Reads one word: quotes, escapes and expansions. Never goes back, so the cost is linear.

use super::lexer;
use super::syntax::{Expansion, Part, Word, assigned_name};
use crate::MAX_DEPTH;
use crate::why::{TOO_DEEP, UNPARSED, Why};

pub type Parsed<T> = Result<T, Why>;

pub struct Cursor<'a> {
    pub rest: &'a str,
    pub depth: usize,
}

impl<'a> Cursor<'a> {
    pub fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    /// Takes the rest of the line and its line feed.
    pub fn line(&mut self) -> &'a str {
        let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        self.rest = rest;
        line
    }

    /// Skips blanks and a comment, and shows the next character.
    pub fn skip_blanks(&mut self) -> Option<char> {
        while self.eat(" ")
            || self.eat("\t")
            || self.eat("\\\n")
            || (self.at_carriage_return() && self.eat("\r"))
        {}
        if self.rest.starts_with('#') {
            self.take_while(|c| c != '\n');
        }
        self.peek()
    }

    pub fn at_process_substitution(&self) -> bool {
        self.rest.starts_with("<(") || self.rest.starts_with(">(")
    }

    pub fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        // The line itself is the first script, and is not a level of nesting.
        if self.depth > MAX_DEPTH + 1 { Err(TOO_DEEP) } else { Ok(()) }
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        self.descend()?;
        let result = read(self);
        self.depth = depth;
        result
    }

    /// Fails if no word starts here.
    pub fn word(&mut self) -> Parsed<Word> {
        let mut word = Word::default();
        while let Some(c) = self.peek() {
            let start = self.rest;
            if self.at_process_substitution() {
                self.rest = &self.rest[2..];
                let script = lexer::script(self, true)?;
                self.add(&mut word, start, true, Expansion::Process(script));
            } else if c == '('
                && word.bare().is_some_and(|text| text.ends_with('=') && assigned_name(text).is_some())
            {
                let elements = self.nested(Self::array)?;
                self.add(&mut word, start, true, Expansion::Array(elements));
            } else if " \t\n|&;()<>".contains(c) || self.at_carriage_return() {
                break;
            } else {
                self.unquoted(&mut word)?;
            }
        }
        if word.parts.is_empty() { Err(UNPARSED) } else { Ok(word) }
    }

    /// The body of a here-document whose tag is not quoted.
    pub fn document(&mut self) -> Parsed<Word> {
        let mut word = Word::default();
        while !self.rest.is_empty() {
            self.quoted(&mut word, "$`\\")?;
        }
        Ok(word)
    }

    pub fn arithmetic_command(&mut self) -> Parsed<Word> {
        let (start, mut word) = (self.rest, Word::default());
        self.eat("((");
        let expression = self.nested(Self::arithmetic)?;
        self.add(&mut word, start, true, Expansion::Arithmetic(expression));
        Ok(word)
    }

    fn unquoted(&mut self, word: &mut Word) -> Parsed<()> {
        if self.eat("$'") {
            return self.ansi_c(word);
        }
        if self.eat("$\"") {
            return self.double_quoted(word);
        }
        let start = self.rest;
        match self.next()? {
            '\\' if self.eat("\n") => {}
            '\\' => word.push(self.next().unwrap_or('\\'), true),
            '\'' => word.parts.append(&mut Word::quoted(self.single_quoted()?).parts),
            '"' => self.double_quoted(word)?,
            '$' => self.dollar(word, start, false)?,
            '`' => self.backticks(word, start, false, "$`\\")?,
            c => word.push(c, false),
        }
        Ok(())
    }

    /// One step inside double quotes or their like, where a backslash escapes only `escapes`.
    fn quoted(&mut self, word: &mut Word, escapes: &str) -> Parsed<()> {
        let start = self.rest;
        match self.next()? {
            '\\' if self.eat("\n") => {}
            '\\' if self.peek().is_some_and(|c| escapes.contains(c)) => word.push(self.next()?, true),
            '$' => self.dollar(word, start, true)?,
            '`' => self.backticks(word, start, true, escapes)?,
            c => word.push(c, true),
        }
        Ok(())
    }

    fn single_quoted(&mut self) -> Parsed<&'a str> {
        let (text, rest) = self.rest.split_once('\'').ok_or(UNPARSED)?;
        self.rest = rest;
        Ok(text)
    }

    fn double_quoted(&mut self, word: &mut Word) -> Parsed<()> {
        word.parts.append(&mut Word::quoted("").parts);
        while !self.eat("\"") {
            self.quoted(word, "$`\\\"")?;
        }
        Ok(())
    }

    fn ansi_c(&mut self, word: &mut Word) -> Parsed<()> {
        word.parts.append(&mut Word::quoted("").parts);
        while !self.eat("'") {
            let c = if self.eat("\\") { self.ansi_c_escape(word)? } else { self.next()? };
            // NUL cuts the string short, which is only harmless when nothing follows, as in `read -d $'\0'`.
            match c {
                '\0' if self.rest.starts_with('\'') => {}
                '\0' => return Err(UNPARSED),
                _ => word.push(c, true),
            }
        }
        Ok(())
    }

    fn ansi_c_escape(&mut self, word: &mut Word) -> Parsed<char> {
        let (radix, longest, mask) = match self.peek() {
            Some('0'..='7') => (8, 3, 0xff),
            _ if self.eat("x") => (16, 2, 0xff),
            _ if self.eat("u") => (16, 4, u32::MAX),
            _ if self.eat("U") => (16, 8, u32::MAX),
            _ => {
                return Ok(match self.next()? {
                    'n' => '\n',
                    't' => '\t',
                    'r' => '\r',
                    'e' | 'E' => '\x1b',
                    'a' => '\x07',
                    'b' => '\x08',
                    'f' => '\x0c',
                    'v' => '\x0b',
                    'c' => return Err(UNPARSED),
                    c @ ('\\' | '\'' | '"' | '?') => c,
                    c => {
                        word.push('\\', true);
                        c
                    }
                });
            }
        };
        let (digits, rest) =
            self.rest.split_at(self.rest.chars().take(longest).take_while(|c| c.is_digit(radix)).count());
        self.rest = rest;
        u32::from_str_radix(digits, radix).ok().and_then(|code| char::from_u32(code & mask)).ok_or(UNPARSED)
    }

    fn dollar(&mut self, word: &mut Word, start: &str, quoted: bool) -> Parsed<()> {
        if self.rest.starts_with("\\\n") || self.rest.starts_with('[') {
            return Err(UNPARSED);
        }
        let expansion = if self.eat("((") {
            Expansion::Arithmetic(self.nested(Self::arithmetic)?)
        } else if self.eat("(") {
            Expansion::Command(lexer::script(self, true)?)
        } else if self.eat("{") {
            self.nested(Self::braced)?
        } else if let Some(name) = self.parameter_name() {
            Expansion::Parameter { name: name.into(), rest: Word::default() }
        } else {
            word.push('$', quoted);
            return Ok(());
        };
        self.add(word, start, quoted, expansion);
        Ok(())
    }

    fn parameter_name(&mut self) -> Option<&'a str> {
        if self.rest.starts_with(|c: char| c.is_ascii_digit() || "@*#?$!-".contains(c)) {
            let (name, rest) = self.rest.split_at(1);
            self.rest = rest;
            return Some(name);
        }
        Some(self.take_while(|c| c.is_ascii_alphanumeric() || c == '_')).filter(|name| !name.is_empty())
    }

    /// In `${#x}` and `${!x}` the name is the sign, and `x` is the rest.
    fn braced(&mut self) -> Parsed<Expansion> {
        let name = self.parameter_name().ok_or(UNPARSED)?.into();
        let mut rest = Word::default();
        while !self.eat("}") {
            self.embedded(&mut rest)?;
        }
        Ok(Expansion::Parameter { name, rest })
    }

    fn arithmetic(&mut self) -> Parsed<Word> {
        let (mut word, mut parentheses) = (Word::default(), 0_usize);
        while parentheses > 0 || !self.eat("))") {
            match self.peek() {
                Some('(') => parentheses += 1,
                Some(')') => parentheses = parentheses.checked_sub(1).ok_or(UNPARSED)?,
                _ => {}
            }
            self.embedded(&mut word)?;
        }
        Ok(word)
    }

    /// One step inside `${…}` or `((…))`, where what quotes protect depends on the operator and the context.
    fn embedded(&mut self, word: &mut Word) -> Parsed<()> {
        if self.at_process_substitution() {
            Err(UNPARSED)
        } else if self.eat("\"") {
            self.double_quoted(word)
        } else if self.eat("'") {
            let text = self.single_quoted()?;
            word.parts.append(&mut Word::quoted(text).parts);
            if text.contains(['$', '`', '"', '}', ')']) || text.ends_with('\\') {
                Err(UNPARSED)
            } else {
                Ok(())
            }
        } else {
            self.quoted(word, "$`\\\"'}")
        }
    }

    fn backticks(&mut self, word: &mut Word, start: &str, quoted: bool, escapes: &str) -> Parsed<()> {
        let mut source = String::new();
        while !self.eat("`") {
            match self.next()? {
                '\\' if self.eat("\n") => {}
                // Inside `${…}`, whether `\"` loses its backslash depends on the quotes further out.
                '\\' if escapes.contains('}') && self.rest.starts_with(['"', '\'', '}']) => {
                    return Err(UNPARSED);
                }
                '\\' if self.peek().is_some_and(|c| escapes.contains(c)) => source.push(self.next()?),
                c => source.push(c),
            }
        }
        self.add(word, start, quoted, Expansion::Command(lexer::parse(&source, self.depth)?));
        Ok(())
    }

    fn array(&mut self) -> Parsed<Vec<Word>> {
        self.eat("(");
        let mut elements = Vec::new();
        while self.skip_blanks() != Some(')') {
            if !self.eat("\n") {
                elements.push(self.word()?);
            }
        }
        self.eat(")");
        Ok(elements)
    }

    fn add(&self, word: &mut Word, start: &str, quoted: bool, expansion: Expansion) {
        let text = start[..start.len() - self.rest.len()].into();
        word.parts.push(Part { text, quoted, expansion: Some(expansion) });
    }

    fn at_carriage_return(&self) -> bool {
        self.rest == "\r" || self.rest.starts_with("\r\n")
    }

    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn next(&mut self) -> Parsed<char> {
        let c = self.peek().ok_or(UNPARSED)?;
        self.rest = &self.rest[c.len_utf8()..];
        Ok(c)
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }
}
