//! PowerShell, read conservatively: lists and pipes of plain commands. Anything that evaluates is unknown.

mod commands;
mod lexer;

pub use commands::judge;
use lexer::Token;
pub use lexer::literal_words;

use crate::arg::Arg;
use crate::line::{Lead, Line, Position};
use crate::{Mask, path, why};

pub fn walk(source: &str, line: &mut Line) {
    let (tokens, understood) = lexer::tokens(source);
    let mut statements: Vec<_> =
        tokens.split_inclusive(|token| matches!(token, Token::Separator(_))).collect();
    statements.retain(|statement| !matches!(statement, [Token::Separator(_)]));
    let mut directory = Some(".".to_owned());
    let masks = masks(&statements);
    for (statement, mask) in statements.iter().zip(masks) {
        let (argv, outputs) = split(statement);
        let position = Position {
            mask: mask.or((!understood).then_some(Mask::Conditional)),
            directory: directory.as_deref(),
        };
        let owner = (!argv.is_empty()).then(|| {
            line.run(&Lead::default(), &argv, position, commands::judge);
            line.commands.len() - 1
        });
        for target in outputs {
            line.redirect(owner, ">", &commands::with_slashes(target), position);
        }
        if let Some(target) = commands::new_location(&argv) {
            directory = target.and_then(|target| path::resolve(directory.as_deref(), &target));
        }
    }
    if !understood {
        line.note(why::EVALUATES, source);
    }
}

/// A statement's words, and the files it redirects to.
fn split(statement: &[Token]) -> (Vec<Arg>, Vec<&Arg>) {
    let (mut argv, mut outputs) = (Vec::new(), Vec::new());
    let mut redirected = false;
    for token in statement {
        match token {
            Token::Word(word) if !redirected => argv.push(word.clone()),
            Token::Word(target) if !target.text.eq_ignore_ascii_case("$null") || target.known().is_some() => {
                outputs.push(target)
            }
            _ => {}
        }
        redirected = matches!(token, Token::Redirect);
    }
    (argv, outputs)
}

/// The exit status covers only the last commands, as far back as `&&` joins them.
fn masks(statements: &[&[Token]]) -> Vec<Option<Mask>> {
    let after = |statement: &[Token]| match statement.last() {
        Some(Token::Separator(mask)) => *mask,
        _ => None,
    };
    let mut masks = vec![None; statements.len()];
    for index in (1..statements.len()).rev() {
        let between = after(statements[index - 1]);
        masks[index - 1] = between.or(masks[index]);
        if between == Some(Mask::Fallback) {
            masks[index] = between;
        }
    }
    masks
}
