//! Whether a plain push is the one that "commit and push" means: of this repository, and the current branch.

use serde::Deserialize;
use tiller_shell::{SimpleCommand, resolve_path};

use crate::GateCall;

/// The session's repository, just before the call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct Checkout {
    pub folder: String,
    pub branch: Option<String>,
}

pub(crate) fn is_of_current_branch(call: &GateCall, commands: &[SimpleCommand]) -> bool {
    let Some(Checkout { folder, branch }) = &call.checkout else { return false };
    let home = resolve_path(Some("."), folder);
    let start = resolve_path(home.as_deref(), call.workdir.as_deref().unwrap_or("."));
    let mut branch = branch.as_deref();
    for command in commands {
        let words: Vec<&str> = command.argv.iter().map(String::as_str).collect();
        let (moved, words) = match &words[..] {
            [git, ..] if git.rsplit('/').next() != Some("git") => continue,
            [_, "-C", moved, rest @ ..] => (*moved, rest),
            [_, rest @ ..] => (".", rest),
            [] => continue,
        };
        match words {
            ["checkout" | "switch", "-b" | "-c", new] => branch = Some(new),
            ["checkout" | "switch", other, ..] if Some(*other) != branch => return false,
            ["push", rest @ ..] => {
                let directory =
                    command.directory.as_deref().and_then(|it| resolve_path(start.as_deref(), it));
                // The rules let no other substitution into a plain push than those for the current branch.
                let is_current =
                    |name: &&str| *name == "HEAD" || name.starts_with("$(") || Some(*name) == branch;
                let named = rest.iter().filter(|word| !word.starts_with('-')).nth(1);
                if resolve_path(directory.as_deref(), moved) != home || !named.is_none_or(is_current) {
                    return false;
                }
            }
            [option, ..] if option.starts_with('-') && words.contains(&"push") => return false,
            _ => {}
        }
    }
    !call.input.iter().any(|line| line.contains("GIT_DIR"))
}
