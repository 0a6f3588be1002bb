//! Running other programs.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask lives in crates/")
}

pub fn step(what: &str) {
    eprintln!("\n==> {what}");
}

pub trait Run {
    /// Shows the program's output, and fails if it does.
    fn run(&mut self) -> Result<()>;
    /// What the program prints, if it exists and succeeds.
    fn says(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let words = std::iter::once(self.get_program()).chain(self.get_args().take(4));
        let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let status = self.status().with_context(|| format!("could not start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        Ok(())
    }

    fn says(&mut self) -> Option<String> {
        let output = self.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).trim().into())
    }
}
