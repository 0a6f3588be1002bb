//! The small part of PowerShell's syntax that cannot evaluate anything.

use crate::Mask;
use crate::arg::{Arg, Shape, among};

pub enum Token {
    Word(Arg),
    Redirect,
    /// With what it does to the exit status of the command before it.
    Separator(Option<Mask>),
}

const SEPARATORS: [(&str, Option<Mask>); 6] = [
    ("&&", None),
    ("||", Some(Mask::Fallback)),
    ("|", Some(Mask::Pipe)),
    (";", Some(Mask::Sequence)),
    ("\n", Some(Mask::Sequence)),
    ("\r", Some(Mask::Sequence)),
];

/// The tokens, and whether all the text was understood. If not, they still show the commands it may run.
pub fn tokens(source: &str) -> (Vec<Token>, bool) {
    let mut tokens = Vec::new();
    // PowerShell also takes typographic quotes and dashes, and other kinds of space, as syntax.
    let exotic = |c: char| {
        ('\u{2013}'..='\u{201e}').contains(&c)
            || ((c.is_whitespace() || c.is_control()) && !" \t\r\n".contains(c))
    };
    let mut understood = !source.contains(exotic) && !source.contains("--%");
    let mut rest = source.trim_start_matches([' ', '\t']);
    while let Some(c) = rest.chars().next() {
        let stream = rest.strip_prefix(|c: char| c.is_ascii_digit() || c == '*').unwrap_or(rest);
        rest = if let Some((text, mask)) = SEPARATORS.iter().find(|(text, _)| rest.starts_with(text)) {
            tokens.push(Token::Separator(*mask));
            &rest[text.len()..]
        } else if let Some(after) = stream.strip_prefix(">&1") {
            after
        } else if stream.starts_with('>') {
            tokens.push(Token::Redirect);
            stream.trim_start_matches('>')
        } else if c == '#' {
            rest.trim_start_matches(|c| c != '\n' && c != '\r')
        } else if let Some(length) = comparison_block(rest)
            .filter(|_| matches!(tokens.last(), Some(Token::Word(name)) if takes_block(name)))
        {
            tokens.push(Token::Word(Arg::exact(&rest[..length])));
            &rest[length..]
        } else if "(){}&<".contains(c) {
            understood = false;
            tokens.push(Token::Separator(Some(Mask::Conditional)));
            &rest[1..]
        } else {
            let (word, after, plain) = word(rest);
            understood &= plain;
            tokens.push(Token::Word(word));
            after
        };
        rest = rest.trim_start_matches([' ', '\t']);
    }
    (tokens, understood)
}

/// The words of a command that has no operator or expansion.
pub fn literal_words(source: &str) -> Option<Vec<String>> {
    let (tokens, true) = tokens(source) else { return None };
    tokens
        .iter()
        .map(|token| if let Token::Word(word) = token { word.known().map(String::from) } else { None })
        .collect()
}

/// A word, what follows it, and whether it was plain.
fn word(source: &str) -> (Arg, &str, bool) {
    let (mut text, mut plain, mut expands) = (String::new(), true, false);
    let mut quote = None;
    let mut chars = source.char_indices().peekable();
    let mut end = source.len();
    while let Some((at, c)) = chars.next() {
        match (quote, c) {
            (Some(open), _) if c == open && chars.next_if(|(_, next)| *next == open).is_some() => {
                text.push(c)
            }
            (Some(open), _) if c == open => {
                quote = None;
                // A word that starts with a quote ends with it, and what touches it is another argument.
                plain &= !source.starts_with(open)
                    || chars.peek().is_none_or(|(_, next)| " \t\r\n|;,)".contains(*next));
            }
            (None, '\'' | '"') => quote = Some(c),
            (None, _) if " \t\r\n|;&(){}<>".contains(c) => {
                end = at;
                break;
            }
            (None | Some('"'), '`' | '$') | (None, '@' | '#') => {
                let next = chars.peek().map(|(_, next)| *next);
                plain &= match c {
                    '$' => !matches!(next, Some('(' | '{')),
                    '@' => !text.is_empty() && !text.ends_with(','),
                    _ => false,
                };
                expands |=
                    c == '$' && next.is_some_and(|next| next.is_alphanumeric() || "_?^$:".contains(next));
                text.push(c);
            }
            _ => text.push(c),
        }
    }
    let word = if expands { Arg { text, ..Arg::from_input(Shape::Anything) } } else { Arg::exact(text) };
    (word, &source[end..], plain && quote.is_none())
}

fn takes_block(name: &Arg) -> bool {
    among("where-object where ? foreach-object % sort-object", &name.text.to_ascii_lowercase())
}

/// The length of a block such as `{ $_.Length -gt 1kb }`, which only compares properties and literals.
fn comparison_block(source: &str) -> Option<usize> {
    const OPERATORS: &str =
        "-eq -ne -gt -ge -lt -le -like -notlike -match -notmatch -contains -in -notin -and -or -not";
    let mut rest = source.strip_prefix('{')?.trim_start();
    while !rest.starts_with('}') {
        let length = match rest.chars().next()? {
            quote @ ('\'' | '"') => {
                rest[1..].find(quote).filter(|end| quote == '\'' || !rest[1..=*end].contains(['$', '`']))? + 2
            }
            _ => {
                let atom = &rest[..rest.find([' ', '}'])?];
                let name = atom.strip_prefix("$_").or(atom.strip_prefix(|c: char| c.is_ascii_digit()));
                let value =
                    name.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '.'));
                let atom = atom.to_ascii_lowercase();
                // A block that starts with a number or an operator could be naming a program, such as `7z`.
                let first = source[1..source.len() - rest.len()].trim().is_empty();
                let fits = if first {
                    (value && atom.starts_with('$')) || atom == "-not"
                } else {
                    value || among(OPERATORS, &atom) || among("$true $false $null", &atom)
                };
                fits.then_some(atom.len())?
            }
        };
        rest = rest[length..].trim_start_matches(' ');
    }
    Some(source.len() - rest.len() + 1)
}
