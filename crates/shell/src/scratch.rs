//! Which changes touch only scratch files.
//!
//! This applies only to a command that will run confined. A wrong guess is safe, since the rest of the
//! disk is then read-only.

use serde::Deserialize;
use tiller_text::path::is_within;

use crate::arg::{Arg, among};
use crate::rules::Judgement;
use crate::why::{self, Why};
use crate::{Effect, path};

/// Where a confined command may write.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct Scratch {
    /// The absolute paths that lead to `$TMPDIR`.
    pub folders: Vec<String>,
    /// It may lie under one of them.
    pub workspace: String,
    /// Where the line starts.
    pub directory: String,
}

/// Ordered, so the answer for several paths is the least of theirs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum InScratch {
    No,
    Perhaps,
    Yes,
}

const LOCAL_CHANGES: [Why; 9] = [
    why::WRITES,
    why::EDITS,
    why::CHANGES_FILES,
    why::REMOVES,
    why::REMOVES_TREE,
    why::REMOVES_FOUND,
    why::CHANGES_REPOSITORY,
    why::DISCARDS,
    why::INSTALLS,
];
const WRITE_EACH_OPERAND: &str = "rm rmdir unlink mkdir touch mv tee mktemp";
const WRITE_LAST_OPERAND: &str = "cp ln chmod truncate rsync install sed perl clone init venv virtualenv";
const OUTPUT_OPTIONS: &str = "-C -d -o -t --directory --output --output-dir --target --prefix --dest";

pub(crate) struct ScratchInLine<'a> {
    scratch: &'a Scratch,
    /// The line names a scratch folder somewhere, so a variable may hold one.
    is_named: bool,
}

impl<'a> ScratchInLine<'a> {
    pub fn new(scratch: &'a Scratch, line: &str) -> Self {
        let mut names = scratch.folders.iter().map(String::as_str).chain(["TMPDIR", "mktemp"]);
        Self { scratch, is_named: names.any(|name| line.contains(name)) }
    }

    pub fn redirect(&self, target: &Arg, directory: Option<&str>) -> Option<Why> {
        conclusion(self.holds(&target.text, directory))
    }

    /// What a command that was judged to change something does, if it changes only scratch files.
    pub fn command(
        &self,
        judged: Why,
        argv: &[Arg],
        directory: Option<&str>,
        judge: impl Fn(&[Arg]) -> Judgement,
    ) -> Option<Why> {
        if !LOCAL_CHANGES.contains(&judged) {
            return None;
        }
        let holds = |text: &str| self.holds(text, directory);
        let program = path::program(&argv.first()?.text).0;
        let words: Vec<&str> = argv[1..].iter().map(|arg| arg.text.as_str()).collect();
        let mut operands = words.iter().filter(|word| !word.starts_with('-')).map(|word| holds(word));
        if among(WRITE_EACH_OPERAND, program) {
            return conclusion(if program == "mktemp" { InScratch::Yes } else { operands.min()? });
        }
        let names_verb =
            among("git python python3", program) && words.iter().any(|word| among(WRITE_LAST_OPERAND, word));
        if among(WRITE_LAST_OPERAND, program) || names_verb {
            let sure = if program == "cp" { InScratch::Yes } else { InScratch::Perhaps };
            return conclusion(operands.next_back()?.min(sure));
        }
        // Judge it again without its scratch outputs: `curl -o /tmp/a -X POST` still sends a change.
        let is_scratch = |arg: &Arg| arg.text.starts_with(['/', '$']) && holds(&arg.text) > InScratch::No;
        let sink = |arg: &Arg| if is_scratch(arg) { Arg::exact("/dev/null") } else { arg.clone() };
        let besides = judge(&argv.iter().map(sink).collect::<Vec<_>>()).why;
        if besides.effect == Effect::Read {
            return Some(why::WRITES_SCRATCH);
        }
        let attached = words.iter().filter_map(|word| word.split_once('='));
        let mut values = words.windows(2).map(|pair| (pair[0], pair[1])).chain(attached);
        let aims_there =
            values.any(|(name, value)| among(OUTPUT_OPTIONS, name) && holds(value) > InScratch::No);
        let is_local = besides.effect == Effect::Unknown || LOCAL_CHANGES.contains(&besides);
        (is_local && (aims_there || holds(".") > InScratch::No)).then_some(why::MAY_WRITE_SCRATCH)
    }

    fn holds(&self, written: &str, directory: Option<&str>) -> InScratch {
        let Scratch { folders, workspace, directory: start } = self.scratch;
        let unsure = if self.is_named { InScratch::Perhaps } else { InScratch::No };
        let variable =
            ["$TMPDIR", "${TMPDIR}", "${TMPDIR:-/tmp}"].iter().find_map(|name| written.strip_prefix(name));
        let written = match (variable, folders.first()) {
            (Some(rest), Some(folder)) => format!("{folder}{rest}"),
            _ if ["$HOME", "${HOME}", "$PWD", "${PWD}"].iter().any(|name| written.starts_with(name)) => {
                return InScratch::No;
            }
            _ if written.starts_with(['$', '`']) => return unsure,
            _ => written.into(),
        };
        let directory = directory.and_then(|directory| path::resolve(Some(start), directory));
        let Some(path) = path::resolve(directory.as_deref(), &written) else { return unsure };
        let depth = |folder: &str| is_within(folder, &path).then_some(folder.len());
        let is_scratch = folders.iter().any(|folder| depth(folder) > depth(workspace));
        if is_scratch { InScratch::Yes } else { InScratch::No }
    }
}

fn conclusion(sure: InScratch) -> Option<Why> {
    match sure {
        InScratch::No => None,
        InScratch::Perhaps => Some(why::MAY_WRITE_SCRATCH),
        InScratch::Yes => Some(why::WRITES_SCRATCH),
    }
}
