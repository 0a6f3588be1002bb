//! What a command line does: reads, changes, or runs a check.
//!
//! [`analyze`] is the way in. It runs nothing and looks at no file. What it cannot understand is
//! [`Effect::Unknown`], never [`Effect::Read`].

mod allow;
mod analysis;
mod arg;
mod bash;
pub mod checks;
mod hidden;
mod limits;
mod line;
mod names;
mod options;
mod path;
mod powershell;
pub mod prefix;
mod rules;
mod scratch;
mod why;

pub use analysis::{Analysis, Effect, Mask, Reason, Risk, RiskKind, ShellDialect, SimpleCommand};
pub use bash::{Standalone, standalone_commands};
pub use limits::{MAX_BYTES, MAX_DEPTH};
pub use path::{is_disposable, resolve as resolve_path};
pub use scratch::Scratch;

/// Judges one command line. `allow_commands` are command prefixes that count as reads.
pub fn analyze(command: &str, dialect: ShellDialect, allow_commands: &[String]) -> Analysis {
    analyze_confined(command, dialect, allow_commands, None)
}

/// As [`analyze`], for a line that will run confined. A change to `scratch` files alone is then no change.
pub fn analyze_confined(
    command: &str,
    dialect: ShellDialect,
    allow_commands: &[String],
    scratch: Option<&Scratch>,
) -> Analysis {
    let mut line = line::Line::new(allow::AllowList::new(allow_commands, dialect));
    line.scratch = scratch.map(|scratch| scratch::ScratchInLine::new(scratch, command));
    if command.len() > MAX_BYTES {
        line.note(why::TOO_LONG, command);
    } else {
        match dialect {
            ShellDialect::Bash => bash::walk(command, &mut line),
            ShellDialect::PowerShell => powershell::walk(command, &mut line),
        }
    }
    match dialect {
        ShellDialect::Bash => line.finish(command, rules::judge),
        ShellDialect::PowerShell => line.finish(command, powershell::judge),
    }
}
