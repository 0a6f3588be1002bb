//! Which checks may run unasked in a task that is only guessed to be read-only.
//!
//! Being a check is not enough: `mvn install` tests, and `gcc -o` builds.

use super::settings::{Setting, setting};
use super::{Act, Check, CheckKind, Via, acts, launched};
use crate::arg::among;
use crate::{Analysis, Effect, SimpleCommand, names};

/// They put their products beside the sources or where an argument says, or create real resources.
const UNCONTAINED: [&str; 8] =
    ["cc", "javac", "tsc", "esbuild", "bun build", "go build", "sphinx-build", "terraform test"];
/// Launchers that fetch the program they start, and ways to run as another user.
const BEFORE_THE_CHECK: &str = "dlx pnpx uvx pipx tool -y --yes --package --with sudo doas";
const OUTPUT_OPTIONS: &str =
    "-o --output --basetemp --junitxml --junit-xml --html --target-dir -coverprofile";
const VERBS: &str = "install init migrate autocorrect @install @fmt";
/// In the name of an option.
const OPTION_WORDS: &str = "install push publish deploy upload save record out outfile outdir bins";

impl Analysis {
    /// Whether the line only reads, tests, builds or lints, writing no more than a tool's usual products.
    pub fn only_checks(&self) -> bool {
        let updates = |word: &String| setting(word) == Some(Setting::Rewrites);
        self.effect < Effect::Change
            && self.risk.is_none()
            && !self.commands.iter().flat_map(|command| command.lead.iter().chain(&command.argv)).any(updates)
            && self.commands.iter().all(|command| command.effect == Effect::Read || is_contained(command))
    }
}

fn is_contained(command: &SimpleCommand) -> bool {
    let acts = acts(&command.argv);
    let contained = |act: &Act| matches!(act, Act::Check(check) if !is_uncontained(check));
    let arguments = launched(&command.argv).arguments;
    let mut start = command.lead.iter().chain(&command.argv[..command.argv.len() - arguments.len()]);
    !acts.is_empty()
        && acts.iter().all(contained)
        && !start.any(|word| fetches_or_elevates(word))
        && !arguments.iter().any(|word| reaches_further(word))
}

fn is_uncontained(check: &Check) -> bool {
    // `tsc --noEmit` is a type check.
    check.via == Via::Runner && check.kind != CheckKind::Types && UNCONTAINED.contains(&&*check.runner)
}

fn fetches_or_elevates(word: &str) -> bool {
    among(BEFORE_THE_CHECK, word.split('=').next().unwrap_or_default()) || word.ends_with("@latest")
}

fn reaches_further(word: &str) -> bool {
    let (name, value) = word.split_once('=').unwrap_or((word, word));
    let names_file = names::has(name, "output") && names::has(name, "file dir path");
    among(VERBS, value)
        || (name.starts_with('-')
            && (among(OUTPUT_OPTIONS, name) || names_file || names::has(name, OPTION_WORDS)))
}
