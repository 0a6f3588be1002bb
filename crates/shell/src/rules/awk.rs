//! Reads an awk program far enough to tell a redirect from a comparison, and a pipe from a pattern's `|`.

use crate::arg::among;
use crate::options::Args;

enum Finding {
    Writes,
    /// It runs a command, loads code, or could not be read.
    Doubtful,
}

pub fn writes(args: &Args) -> bool {
    matches!(check(args), Err(Finding::Writes))
}

pub fn is_doubtful(args: &Args) -> bool {
    check(args).is_err()
}

fn check(args: &Args) -> Result<(), Finding> {
    if args.has("-f --file") {
        return Err(Finding::Doubtful);
    }
    // Only gawk knows `-e`, and only before the first operand, so that operand may be a program all the same.
    let operand = args
        .operands
        .first()
        .filter(|first| !args.has("-e --source") || first.text.contains(['{', '(', '|']));
    args.values("-e --source")
        .chain(operand.copied())
        .try_for_each(|program| scan(program.sample().ok_or(Finding::Doubtful)?))
}

fn scan(mut rest: &str) -> Result<(), Finding> {
    if rest.contains("/inet") {
        return Err(Finding::Doubtful);
    }
    // For each open parenthesis, whether it holds the condition of a statement.
    let mut open: Vec<bool> = Vec::new();
    let mut print_depth = None;
    // After a value, `/` divides; anywhere else it starts a pattern.
    let mut after_value = false;
    let mut previous = "";
    while let Some(c) = rest.chars().next() {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let length = match c {
            '"' => literal(rest, '"')?,
            '/' if !after_value => literal(rest, '/')?,
            // Implementations disagree on what follows these.
            '/' if among("++ -- length getline", previous) => return Err(Finding::Doubtful),
            '#' => rest.find('\n').unwrap_or(rest.len()),
            _ if c.is_ascii_digit() => rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()),
            _ if is_word(c) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ if ["||", "&&", "++", "--", ">>", "\\\n"].iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => c.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        rest = after;
        match token {
            " " | "\t" | "\r" | "\\\n" => continue,
            _ if c == '#' => continue,
            "\n" if among(", && || ? :", previous) => continue,
            "|" | "@" | "\\" => return Err(Finding::Doubtful),
            _ if is_word(c) && token.ends_with("system") && rest.trim_start().starts_with(['(', '\\']) => {
                return Err(Finding::Doubtful);
            }

            "print" | "printf" => print_depth = Some(open.len()),
            ">" | ">>" if print_depth == Some(open.len()) => {
                let target = ["\"/dev/stderr\"", "\"/dev/stdout\"", "\"/dev/null\""]
                    .iter()
                    .find_map(|sink| rest.trim_start().strip_prefix(sink));
                if !target.is_some_and(|after| after.trim_start_matches(' ').starts_with([';', '}', '\n'])) {
                    return Err(Finding::Writes);
                }
            }
            ";" | "}" => print_depth = None,
            "\n" if print_depth == Some(open.len()) => print_depth = None,
            "(" => open.push(among("if while for", previous)),
            _ => {}
        }
        after_value = match token {
            ")" => !open.pop().ok_or(Finding::Doubtful)?,
            "]" | "++" | "--" | "." => true,
            _ if is_word(c) => !among("print printf return case do else exit in", token),
            _ => c == '"' || (c == '/' && length > 1),
        };
        previous = token;
    }
    Ok(())
}

/// The length of the string or pattern at the start of `text`.
fn literal(text: &str, quote: char) -> Result<usize, Finding> {
    let mut rest = &text[1..];
    loop {
        let mut chars = rest.chars();
        rest = match chars.next().filter(|c| *c != '\n').ok_or(Finding::Doubtful)? {
            c if c == quote => return Ok(text.len() - chars.as_str().len()),
            '[' if quote == '/' => after_bracket(chars.as_str()).ok_or(Finding::Doubtful)?,
            '\\' => chars.next().map_or("", |_| chars.as_str()),
            _ => chars.as_str(),
        };
    }
}

/// An awk that ends the pattern at a `/` inside brackets rejects the program, so it is safe to read past one.
fn after_bracket(text: &str) -> Option<&str> {
    let text = text.strip_prefix('^').unwrap_or(text);
    let mut rest = text.strip_prefix(']').unwrap_or(text);
    loop {
        let (inside, after) = rest.split_once(']')?;
        // Implementations disagree on whether this one closes the bracket.
        if inside.ends_with('\\') {
            return None;
        }
        let ends_class = inside
            .strip_suffix(':')
            .is_some_and(|name| name.trim_end_matches(char::is_alphabetic).ends_with("[:"));
        if !ends_class {
            return Some(after);
        }
        rest = after;
    }
}
