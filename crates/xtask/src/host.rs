//! Installs the real DSH that demos, tests and benchmarks run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::process::{Run, root, step};
use crate::tools::Tools;

const PACKAGE: &str = "@deepseek-ai/dsh";

/// Installs the pinned DSH, or the given version. Returns a `node` command that knows where it is.
pub fn install(tools: &Tools, version: Option<&str>) -> Result<Command> {
    let pinned = root().join("e2e/host");
    let manifest = manifest_in(&pinned)?;
    let folder = match version.filter(|version| manifest["dependencies"][PACKAGE] != *version) {
        None => {
            tools.install_packages(&pinned)?;
            pinned
        }
        Some(version) => install_other(tools, &pinned, manifest, version)?,
    };
    let mut node = tools.command("node");
    node.env("TILLER_HOST", folder);
    Ok(node)
}

fn manifest_in(folder: &Path) -> Result<Value> {
    Ok(serde_json::from_str(&fs::read_to_string(folder.join("package.json"))?)?)
}

fn install_other(tools: &Tools, pinned: &Path, mut manifest: Value, version: &str) -> Result<PathBuf> {
    let plain =
        !version.is_empty() && version.chars().all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c));
    ensure!(plain, "--dsh takes a version or a tag, such as 0.2.0 or latest");
    step(&format!("Installing DSH {version} into .tools"));
    let folder = root().join(format!(".tools/dsh-{version}"));
    manifest["dependencies"][PACKAGE] = json!(version);
    // The overrides hold Cordis at the versions that the pinned DSH was released with. DSH does not
    // start on a later Cordis than its own, so any other gets the packages of its own day.
    manifest["pnpm"]["overrides"] = json!({});
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("package.json"), manifest.to_string())?;
    fs::copy(pinned.join(".npmrc"), folder.join(".npmrc"))?;
    if version.starts_with(char::is_alphabetic) {
        // A tag moves, and a lockfile would hold it where it was.
        drop(fs::remove_dir_all(folder.join("node_modules")));
        drop(fs::remove_file(folder.join("pnpm-lock.yaml")));
    }
    let mut pnpm = tools.command("pnpm");
    pnpm.args(["install", "--no-frozen-lockfile", "--config.resolution-mode=time-based"])
        .current_dir(&folder);
    pnpm.run().with_context(|| {
        format!(
            "could not install DSH {version}, so nothing was tested. pnpm says above which package is \
             missing, and `npm view {PACKAGE} versions` lists the releases"
        )
    })?;
    let installed = |name: &str| -> Option<String> {
        Some(manifest_in(&folder.join("node_modules").join(name)).ok()?["version"].as_str()?.into())
    };
    if let (Some(launcher), Some(base)) = (installed(PACKAGE), installed("@deepseek-ai/dsh-base"))
        && launcher != base
    {
        eprintln!("Warning: this is the launcher of DSH {launcher} on packages of {base}, not that release.");
    }
    Ok(folder)
}
