//! Cuts a script into tokens for brush-parser's grammar, and enforces the limits on the way.
//!
//! brush-parser's own tokenizer recurses without a bound and drops a substitution that follows a
//! here-document tag, and its word parser backtracks exponentially. This single pass hands the grammar
//! only operators, keywords and opaque word keys, so the nesting counted here is all the grammar can see.

use std::sync::Arc;

use brush_parser::{ParserOptions, SourcePosition, SourceSpan, Token};

use super::syntax::{Script, Word};
use super::words::{Cursor, Parsed};
use crate::why::{TOO_DEEP, UNPARSED};

/// Longest first.
const OPERATORS: [&str; 23] = [
    "<<<", "<<-", "&>>", ";;&", "&&", "||", ";;", ";&", "|&", "&>", "<<", ">>", "<&", ">&", "<>", ">|", "&",
    "|", ";", "<", ">", "(", ")",
];
/// The grammar reads the last branch of a `case` twice, so each one can double the work.
const MAX_CASES: usize = 4;

pub fn parse(source: &str, depth: usize) -> Parsed<Script> {
    if source.contains('\0') {
        return Err(UNPARSED);
    }
    script(&mut Cursor { rest: source, depth }, false)
}

/// The words of a command that has no operator or expansion.
pub fn literal_words(source: &str) -> Option<Vec<String>> {
    let mut cursor = Cursor { rest: source, depth: 0 };
    let mut words = Vec::new();
    while cursor.skip_blanks().is_some() {
        words.push(cursor.word().ok().filter(|word| !word.expands())?.text());
    }
    Some(words)
}

/// Reads to the end of the text, or past the `)` that ends a substitution.
pub fn script(cursor: &mut Cursor, substitution: bool) -> Parsed<Script> {
    let at = |index| Arc::new(SourcePosition { index, line: 1, column: 1 });
    let mut lexer = Lexer {
        span: SourceSpan { start: at(1), end: at(0) },
        tokens: Vec::new(),
        words: Vec::new(),
        sources: Vec::new(),
        open: Vec::new(),
        documents: Vec::new(),
        expect: Expect::Command,
        cases: 0,
    };
    cursor.nested(|cursor| lexer.run(cursor, substitution))?;
    let program =
        brush_parser::parse_tokens(&lexer.tokens, &ParserOptions::default()).map_err(|_| UNPARSED)?;
    Ok(Script { program, words: lexer.words, sources: lexer.sources })
}

#[derive(Clone, Copy, PartialEq)]
enum Expect {
    /// Keywords count only here.
    Command,
    Argument,
    /// The word after `for` or `case`.
    Subject,
    In,
    FunctionName,
}

/// A here-document whose body starts on the next line.
struct Document {
    slot: usize,
    delimiter: String,
    expands: bool,
    strips_tabs: bool,
}

struct Lexer {
    span: SourceSpan,
    tokens: Vec<Token>,
    words: Vec<Word>,
    sources: Vec<String>,
    /// What closes each open construct.
    open: Vec<&'static str>,
    documents: Vec<Document>,
    expect: Expect,
    cases: usize,
}

impl Lexer {
    fn run(&mut self, cursor: &mut Cursor, substitution: bool) -> Parsed<()> {
        while let Some(next) = cursor.skip_blanks() {
            if cursor.eat("\n") {
                self.push_operator("\n");
                for document in std::mem::take(&mut self.documents) {
                    self.words[document.slot] = read_document(cursor, &document, substitution)?;
                }
                self.expect = Expect::Command;
            } else if next == ')' && substitution && self.open.is_empty() {
                cursor.eat(")");
                return if self.documents.is_empty() { Ok(()) } else { Err(UNPARSED) };
            } else if cursor.rest.starts_with("((") {
                self.arithmetic(cursor)?;
            } else if let Some(operator) =
                OPERATORS.iter().find(|operator| cursor.rest.starts_with(**operator))
                && !cursor.at_process_substitution()
            {
                cursor.eat(operator);
                self.operator(operator, cursor)?;
            } else {
                self.word(cursor)?;
            }
        }
        if substitution || !self.open.is_empty() { Err(UNPARSED) } else { Ok(()) }
    }

    fn operator(&mut self, operator: &'static str, cursor: &mut Cursor) -> Parsed<()> {
        self.expect = if operator.contains(['<', '>']) { Expect::Argument } else { Expect::Command };
        match operator {
            "<<" | "<<-" => return self.document(cursor, operator == "<<-"),
            "(" => {
                // The grammar would take `( (rm x) )` for arithmetic.
                if self.follows("(") {
                    self.push_operator("\n");
                }
                self.enter(")", cursor)?;
            }
            ")" => drop(self.leave(")", cursor)),
            _ => {}
        }
        self.push_operator(operator);
        Ok(())
    }

    fn word(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let start = cursor.rest;
        let word = cursor.word()?;
        let source = &start[..start.len() - cursor.rest.len()];
        let bare = word.bare().unwrap_or_default();
        let expect = std::mem::replace(&mut self.expect, Expect::Argument);
        let descriptor = (1..=4).contains(&bare.len()) && bare.bytes().all(|byte| byte.is_ascii_digit());
        if descriptor && cursor.rest.starts_with(['<', '>']) {
            // The grammar takes a number for a file descriptor only if its span touches the operator's.
            let touching = SourceSpan { start: self.span.start.clone(), end: self.span.start.clone() };
            self.tokens.push(Token::Word(bare.into(), touching));
            return Ok(());
        }
        match expect {
            Expect::Command if bare == "[[" => return self.test(cursor),
            Expect::Command if self.keyword(bare, cursor)? => return Ok(()),
            Expect::In if bare == "in" => {
                self.push_keyword("in");
                return Ok(());
            }
            Expect::Subject => self.expect = Expect::In,
            Expect::FunctionName => self.expect = Expect::Command,
            _ => {}
        }
        self.push_word(word);
        self.sources[self.words.len() - 1] = source.into();
        Ok(())
    }

    /// Returns whether `word` was a keyword.
    fn keyword(&mut self, word: &str, cursor: &mut Cursor) -> Parsed<bool> {
        let piped = self.follows("|") || self.follows("|&");
        match word {
            "{" => self.enter("}", cursor)?,
            "if" => self.enter("fi", cursor)?,
            "for" | "while" | "until" => self.enter("done", cursor)?,
            "case" if self.cases == MAX_CASES => return Err(TOO_DEEP),
            "case" => {
                self.cases += 1;
                self.enter("esac", cursor)?;
            }
            "}" | "fi" | "done" | "esac" if self.leave(word, cursor) => {}
            "then" | "elif" | "else" | "do" | "function" | "!" => {}
            // Timing changes nothing. With options, it is left to be read as a wrapper.
            "time" if !piped && cursor.skip_blanks() != Some('-') => {
                self.expect = Expect::Command;
                return Ok(true);
            }
            _ => return Ok(false),
        }
        self.expect = match word {
            "for" | "case" => Expect::Subject,
            "function" => Expect::FunctionName,
            _ => Expect::Command,
        };
        self.push_keyword(word);
        Ok(true)
    }

    /// `((…))` becomes `: $((…))`, and `for ((…))` becomes `for _ in $((…));`.
    fn arithmetic(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        let expression = cursor.arithmetic_command()?;
        match self.expect {
            Expect::Command => {
                self.push_word(Word::quoted(":"));
                self.push_word(expression);
                self.expect = Expect::Argument;
            }
            Expect::Subject => {
                self.push_word(Word::quoted("_"));
                self.push_keyword("in");
                self.push_word(expression);
                self.push_operator(";");
                cursor.skip_blanks();
                cursor.eat(";");
                self.expect = Expect::Command;
            }
            _ => return Err(UNPARSED),
        }
        Ok(())
    }

    /// `[[ … ]]` becomes a simple command whose arguments are its operands.
    fn test(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        self.push_word(Word::quoted("[["));
        let mut parentheses = 0_usize;
        let mut in_pattern = false;
        loop {
            cursor.skip_blanks();
            if cursor.eat("&&") || cursor.eat("||") {
                in_pattern = false;
            } else if cursor.eat("(") {
                parentheses += 1;
            } else if cursor.eat(")") {
                parentheses = parentheses.checked_sub(1).ok_or(UNPARSED)?;
            } else if cursor.at_process_substitution()
                || !(cursor.eat("< ")
                    || cursor.eat("> ")
                    || (in_pattern && cursor.eat("|"))
                    || (self.documents.is_empty() && cursor.eat("\n")))
            {
                let word = cursor.word()?;
                match word.bare() {
                    Some("]]") => return Ok(()),
                    Some("=~") => in_pattern = true,
                    _ => {}
                }
                self.push_word(word);
            }
            // In a pattern, `#` would not start the comment that `skip_blanks` takes it for.
            if cursor.rest.trim_start().starts_with('#') {
                return Err(UNPARSED);
            }
        }
    }

    /// A here-document becomes a here-string, filled in at the end of the line.
    fn document(&mut self, cursor: &mut Cursor, strips_tabs: bool) -> Parsed<()> {
        cursor.skip_blanks();
        let tag = cursor.word()?;
        if tag.expands() {
            return Err(UNPARSED);
        }
        let delimiter = tag.text() + if cursor.rest.starts_with('\r') { "\r" } else { "" };
        self.documents.push(Document {
            slot: self.words.len(),
            delimiter,
            expands: tag.bare().is_some(),
            strips_tabs,
        });
        self.push_operator("<<<");
        self.push_word(Word::default());
        Ok(())
    }

    fn enter(&mut self, closer: &'static str, cursor: &mut Cursor) -> Parsed<()> {
        self.open.push(closer);
        cursor.descend()
    }

    fn leave(&mut self, closer: &str, cursor: &mut Cursor) -> bool {
        let closes = self.open.pop_if(|open| *open == closer).is_some();
        cursor.depth -= usize::from(closes);
        closes
    }

    fn follows(&self, operator: &str) -> bool {
        matches!(self.tokens.last(), Some(Token::Operator(last, _)) if last == operator)
    }

    fn push_operator(&mut self, operator: &str) {
        self.tokens.push(Token::Operator(operator.into(), self.span.clone()));
    }

    fn push_keyword(&mut self, keyword: &str) {
        self.tokens.push(Token::Word(keyword.into(), self.span.clone()));
    }

    fn push_word(&mut self, word: Word) {
        self.tokens.push(Token::Word(Script::key(self.words.len()), self.span.clone()));
        self.words.push(word);
        self.sources.push(String::new());
    }
}

fn read_document(cursor: &mut Cursor, document: &Document, substitution: bool) -> Parsed<Word> {
    let mut body = String::new();
    while !cursor.rest.is_empty() {
        let mut line = String::new();
        loop {
            let piece = cursor.line();
            let continues =
                document.expands && piece.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1;
            line.push_str(&piece[..piece.len() - usize::from(continues)]);
            if !continues {
                break;
            }
        }
        let line = if document.strips_tabs { line.trim_start_matches('\t') } else { &line };
        match line.strip_prefix(&document.delimiter) {
            Some("") => break,
            // Whether `EOF)` ends the document depends on the version of Bash.
            Some(after) if substitution && after.contains(')') => return Err(UNPARSED),
            _ => body.extend([line, "\n"]),
        }
    }
    if document.expands {
        Cursor { rest: &body, depth: cursor.depth }.document()
    } else {
        Ok(Word::quoted(&body))
    }
}
