//! Node reaches the outside through its globals, `require`, and any value's constructor.

use super::Token::{self, Mark, Name, Number, Text};
use super::tokens;
use crate::arg::{Arg, among};
use crate::options::Args;

/// Keywords, and globals through which only data can be reached.
const PLAIN: &str = "const let for of in if else return typeof true false null undefined JSON Math";
const PROCESS: &str = "version versions platform arch execPath env cwd";
const OBJECT: &str = "keys values entries";
const FS: &str = "readFileSync readdirSync existsSync statSync";

pub fn only_prints(args: &Args) -> bool {
    let code = args.values("-e -p --eval --print").next().and_then(Arg::known);
    args.options.len() == 1
        && args.operands.is_empty()
        && code.and_then(tokens).is_some_and(|tokens| is_harmless(&tokens))
}

fn is_harmless(tokens: &[Token]) -> bool {
    let mut declared = Vec::new();
    let mut depth = 0_i32;
    (0..tokens.len()).all(|at| match (&tokens[..at], &tokens[at..]) {
        // A slash may start a regular expression or a comment, where quotes mean nothing. So may `<!--` and `-->`.
        (_, [Mark('/'), ..] | [Mark('-'), Mark('-'), ..]) => false,
        // In braces a key may be quoted or computed: `const {'constructor': c} = x`.
        (_, [Text(_) | Mark(']'), Mark(':' | '\n'), ..]) if depth > 0 => false,
        (_, [Mark(bracket @ ('(' | '{' | ')' | '}')), ..]) => {
            depth += if "({".contains(*bracket) { 1 } else { -1 };
            true
        }
        (_, [Mark('['), Text(key), Mark(']'), ..]) => is_data(key),
        (_, [Mark('['), Number, Mark(']'), ..]) => true,
        // Any other key is computed, which could spell `constructor`.
        (before, [Mark('['), ..]) => matches!(before, [] | [.., Mark('(' | ',' | '=' | ';')]),
        // Three dots spread what follows.
        ([.., Name(_) | Mark(')' | ']' | '?'), Mark('.')], [Name(member), ..]) => is_data(member),
        // With a flag, `readFileSync` can create or empty a file.
        (
            _,
            [
                Name("require"),
                Mark('('),
                Text("fs" | "node:fs"),
                Mark(')'),
                Mark('.'),
                Name(member),
                call @ ..,
            ],
        ) => {
            among(FS, member)
                && matches!(
                    call,
                    [Mark('('), Text(_), Mark(')'), ..]
                        | [Mark('('), Text(_), Mark(','), Text(_), Mark(')'), ..]
                )
        }
        (_, [Name("require"), Mark('('), Text(module), Mark(')'), ..]) => module.ends_with(".json"),
        (_, [Name("console"), Mark('.'), Name("log" | "error" | "table"), ..]) => true,
        (_, [Name("process"), Mark('.'), Name(member), ..]) => among(PROCESS, member),
        (_, [Name("Object"), Mark('.'), Name(member), ..]) => among(OBJECT, member),
        // At the top level, a declaration hides the global of that name everywhere.
        ([.., Name("const" | "let")], [Name(name), Mark('='), ..]) if depth == 0 && declared.len() < 16 => {
            declared.push(*name);
            is_data(name)
        }
        // No global has a name of one letter.
        (_, [Name(name), ..]) => name.len() == 1 || among(PLAIN, name) || declared.contains(name),
        _ => true,
    })
}

fn is_data(key: &str) -> bool {
    !key.contains('\\') && !key.starts_with("__") && !among("constructor prototype caller", key)
}
