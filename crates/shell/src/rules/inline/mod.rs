//! One-liners that only print: `python -c` and `node -p`.
//!
//! Neither language is parsed. A program is a read only if every name through which it could reach
//! outside its own data is on a short list, so whatever is not foreseen stays unknown.

pub mod javascript;
pub mod python;

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Number,
    /// What stands between the quotes.
    Text(&'a str),
    Mark(char),
}

/// `None` for a comment, a line continuation, a name outside ASCII, an unusual number or an unclosed quote.
fn tokens(mut rest: &str) -> Option<Vec<Token<'_>>> {
    if rest.contains("'''") || rest.contains("\"\"\"") {
        return None;
    }
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let run = |fits: fn(char) -> bool| rest.find(|c| !fits(c)).unwrap_or(rest.len());
        let (token, length) = match first {
            ' ' | '\t' => (None, 1),
            '\'' | '"' => {
                let end = closing_quote(rest, first)?;
                (Some(Token::Text(&rest[1..end])), end + 1)
            }
            '0'..='9' => {
                let length = run(|c| c.is_ascii_alphanumeric());
                (Some(rest[..length].parse::<u64>().map(|_| Token::Number).ok()?), length)
            }
            'a'..='z' | 'A'..='Z' | '_' => {
                let length = run(|c| c.is_ascii_alphanumeric() || c == '_');
                (Some(Token::Name(&rest[..length])), length)
            }
            _ if "\n;:,.()[]{}=+-*/%<>!|&?".contains(first) => (Some(Token::Mark(first)), 1),
            _ => return None,
        };
        tokens.extend(token);
        rest = &rest[length..];
    }
    Some(tokens)
}

fn closing_quote(text: &str, quote: char) -> Option<usize> {
    let mut chars = text.char_indices().skip(1);
    loop {
        match chars.next()? {
            (_, '\\') => drop(chars.next()),
            (at, c) if c == quote => return Some(at),
            _ => {}
        }
    }
}
