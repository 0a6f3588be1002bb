//! The steps of `cargo xtask test`.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process::{Run, step};
use crate::tools::Tools;

/// These two only bind the pure crates to JavaScript and the page; the browser tests cover them.
const WASM_CRATES: [&str; 2] = ["tiller-server", "tiller-client"];

/// The line that a test file holds if it runs on both hosts: each feature's main job, and each seam that differs.
const ALSO_ON_OLD_HOST: &str = "// Also runs on DSH 0.1.";
/// The line above one such test, in a file that is too slow to run twice.
const CASE_ON_OLD_HOST: &str = "// This test also runs on DSH 0.1.";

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

/// The test files whose names hold one of `filters`, or all of them.
pub fn test_files(filters: &[String]) -> Result<Vec<String>> {
    let all =
        fs::read_dir("e2e/tests")?.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
    let wanted = |file: &String| filters.is_empty() || filters.iter().any(|filter| file.contains(filter));
    let files = all.filter(|file| file.ends_with(".test.mjs")).filter(wanted);
    let mut paths: Vec<_> = files.map(|file| format!("e2e/tests/{file}")).collect();
    paths.sort();
    Ok(paths)
}

pub fn old_host_files() -> Result<Vec<String>> {
    let is_marked = |text: String| text.lines().any(|line| line == ALSO_ON_OLD_HOST);
    Ok(test_files(&[])?.into_iter().filter(|path| fs::read_to_string(path).is_ok_and(is_marked)).collect())
}

/// A pattern for the name of each marked test, and the files that hold them.
pub fn old_host_cases() -> Result<(Vec<String>, Vec<String>)> {
    let (mut names, mut files) = (Vec::new(), Vec::new());
    for path in test_files(&[])? {
        for below in fs::read_to_string(&path)?.split(CASE_ON_OLD_HOST).skip(1) {
            let name = below.trim_start().strip_prefix("test('").and_then(|rest| rest.split('\'').next());
            let name = name.with_context(|| format!("in {path}, test('… must follow {CASE_ON_OLD_HOST}"))?;
            names.push(name.replace(|c: char| c.is_ascii_punctuation(), "."));
            files.push(path.clone());
        }
    }
    files.dedup();
    Ok((names, files))
}

pub fn browser_tests(mut node: Command, names: &[String], files: &[String]) -> Result<()> {
    ensure!(!files.is_empty(), "no file in e2e/tests matches");
    // Each file runs a DSH, and most a browser too; both wait much of the time.
    let at_once = std::thread::available_parallelism()?.get().min(6);
    node.args(["--test", "--test-reporter=spec", "--test-force-exit", "--test-timeout=900000"]);
    node.arg(format!("--test-concurrency={at_once}"));
    node.args(names.iter().map(|name| format!("--test-name-pattern={name}")));
    node.args(files).run()
}
