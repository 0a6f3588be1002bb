//! The steps of `cargo xtask test`.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::process::{Run, step};
use crate::tools::Tools;

/// These two only bind the pure crates to JavaScript and the page; the browser tests cover them.
const WASM_CRATES: [&str; 2] = ["tiller-server", "tiller-client"];

/// The tests that run on DSH 0.1 as well: each feature's main job, and each seam that differs.
pub const ALSO_ON_OLD_HOST: &[&str] = &[
    "brainstorm-restart.test",
    "chat.test",
    "faults.test",
    "gate.test",
    "hosts.test",
    "repair-chunks.test",
    "repair.test",
    "sol-disk.test",
    "sol-status.test",
    "stored.test",
];

pub fn native(tools: &Tools) -> Result<()> {
    step("Format");
    tools.command("cargo").args(["fmt", "--all", "--check"]).run()?;
    step("Lint: JavaScript, TypeScript and CSS");
    tools.package_bin("biome").args(["ci", "--error-on-warnings"]).run()?;
    step("Lint: Rust");
    let everything = ["--locked", "--workspace", "--all-targets", "--all-features"];
    tools.command("cargo").arg("clippy").args(everything).args(["--", "--deny", "warnings"]).run()?;
    step("Native tests");
    let excluded = WASM_CRATES.iter().flat_map(|name| ["--exclude", name]);
    tools.command("cargo").args(["test", "--locked", "--workspace"]).args(excluded).run()
}

/// Needs the boundary types, which a build generates.
pub fn types(tools: &Tools) -> Result<()> {
    step("Types");
    tools.package_bin("tsc").arg("--noEmit").run()
}

/// Runs the files whose names hold one of `filters`, or all of them.
pub fn browser_tests(mut node: Command, name: Option<&str>, filters: &[&str]) -> Result<()> {
    let all =
        fs::read_dir("e2e/tests")?.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
    let wanted = |file: &String| filters.is_empty() || filters.iter().any(|filter| file.contains(filter));
    let mut files: Vec<_> = all.filter(|file| file.ends_with(".test.mjs")).filter(wanted).collect();
    ensure!(!files.is_empty(), "no file in e2e/tests matches {filters:?}");
    files.sort();
    // Each file runs a DSH, and most a browser too; both wait much of the time.
    let at_once = std::thread::available_parallelism()?.get().min(6);
    node.args(["--test", "--test-reporter=spec", "--test-force-exit", "--test-timeout=900000"]);
    node.arg(format!("--test-concurrency={at_once}"));
    node.args(name.map(|name| format!("--test-name-pattern={name}")));
    node.args(files.iter().map(|file| format!("e2e/tests/{file}"))).run()
}
