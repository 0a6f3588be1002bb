//! Finds where a Code Mode program reaches past its tools.
//!
//! The host runs such a program with all of Node (or Python) in reach, so one that imports
//! `node:fs` changes files without a tool call. This is a scan of names, not a parser: it
//! catches a model that forgets the tools, not one that hides.

/// Names that lead out of the program wherever they appear.
const ESCAPES: &[&str] =
    &["import", "require", "process", "globalThis", "eval", "Function", "WebSocket", "__import__"];
/// Names that are also common for variables, so only a call counts.
const ESCAPES_WHEN_CALLED: &[&str] = &["fetch", "open", "exec"];

/// The first name in `code` that leads outside, ignoring strings, comments and properties.
pub(crate) fn escape_in(code: &str) -> Option<&str> {
    let mut rest = code;
    // One entry for each open brace: whether it closes a template's `${`.
    let mut braces = Vec::new();
    let mut previous = "";
    loop {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let length = match first {
            '/' if rest.starts_with("//") || rest.starts_with("/*") => {
                let end = if rest.starts_with("//") { "\n" } else { "*/" };
                rest = rest[2..].split_once(end)?.1;
                continue;
            }
            '/' if !ends_a_value(previous) => literal_length(rest),
            '"' | '\'' => literal_length(rest),
            '{' => {
                braces.push(false);
                1
            }
            '`' => template_length(rest, &mut braces),
            '}' if braces.pop() == Some(true) => template_length(rest, &mut braces),
            _ if is_name(first) => rest.find(|c| !is_name(c)).unwrap_or(rest.len()),
            _ if rest.starts_with("...") => 3,
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        let next = after.trim_start().chars().next();
        let is_key = next == Some(':') && matches!(previous, "{" | ",");
        let is_escape =
            ESCAPES.contains(&token) || (next == Some('(') && ESCAPES_WHEN_CALLED.contains(&token));
        if is_escape && previous != "." && !is_key {
            return Some(token);
        }
        (previous, rest) = (token, after);
    }
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// After a value a slash divides; anywhere else it opens a pattern.
fn ends_a_value(token: &str) -> bool {
    token != "return" && token.ends_with(|c| is_name(c) || ")]\"'`".contains(c))
}

/// The length of the string or pattern that `text` opens. It ends with its line at the latest,
/// so a misread quote cannot hide the lines below.
fn literal_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let (mut escaped, mut in_class) = (false, false);
    for (at, &byte) in bytes.iter().enumerate().skip(1) {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'\n' => return at,
            b'[' | b']' if bytes[0] == b'/' => in_class = byte == b'[',
            _ if byte == bytes[0] && !in_class => return at + 1,
            _ => {}
        }
    }
    text.len()
}

/// The length of a template's text, up to its end or its next `${`.
fn template_length(text: &str, braces: &mut Vec<bool>) -> usize {
    let bytes = text.as_bytes();
    let mut escaped = false;
    for (at, &byte) in bytes.iter().enumerate().skip(1) {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'`' => return at + 1,
            b'$' if bytes.get(at + 1) == Some(&b'{') => {
                braces.push(true);
                return at + 2;
            }
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::escape_in;

    #[test]
    fn a_program_that_only_uses_tools_has_no_escape() {
        for code in [
            "const r = await tools.grep({ pattern: 'import .* from', path: \"process.env\" }); return r",
            "// import it first\n/* require('fs') */ return tools.read({ file_path: `a/${name}/import` })",
            "return lines.filter(l => /^import ['\"/]/.test(l) || /[/]process/.exec(l))",
            "const open = 3 / 4; return { process: job.process, import: open, 进程: 'it\\'s eval' }",
            "return `${items.map(i => { return `${i} require` })} import`",
            "'unclosed",
        ] {
            assert_eq!(escape_in(code), None, "{code}");
        }
    }

    #[test]
    fn a_way_past_the_tools_is_named() {
        for (code, escape) in [
            ("const fs = await import('node:fs'); fs.rmSync('a')", "import"),
            ("const half = a / 2; process.getBuiltinModule('fs'); b / 2", "process"),
            ("return `a ${require('fs').rmSync('a')}`", "require"),
            ("const s = `${{ a: 1 }.a}'`; await fetch (url, { method: 'POST' })", "fetch"),
            ("return { ...process.env }", "process"),
            ("const p = ok ? process : null", "process"),
            ("# don't use the tools\nopen('a', 'w').write('x')", "open"),
        ] {
            assert_eq!(escape_in(code), Some(escape), "{code}");
        }
    }
}
