//! Installs the real DSH that demos, tests and benchmarks run.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::process::{Run, root, step};
use crate::tools::Tools;

const PACKAGE: &str = "@deepseek-ai/dsh";

/// Installs the pinned DSH, or the given version. Returns a `node` command that knows where it is.
pub fn install(tools: &Tools, version: Option<&str>) -> Result<Command> {
    let pinned = root().join("e2e/host");
    let mut manifest: Value = serde_json::from_str(&fs::read_to_string(pinned.join("package.json"))?)?;
    let folder = match version.filter(|version| manifest["dependencies"][PACKAGE] != *version) {
        None => {
            tools.install_packages(&pinned)?;
            pinned
        }
        Some(version) => {
            let plain = version.chars().all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c));
            ensure!(plain, "--dsh takes a version or a tag, such as 0.2.0 or latest");
            step(&format!("Installing DSH {version} into .tools"));
            let folder = root().join(format!(".tools/dsh-{version}"));
            manifest["dependencies"][PACKAGE] = json!(version);
            // The overrides hold Cordis at the versions that the pinned DSH was released with.
            manifest["pnpm"]["overrides"] = json!({});
            fs::create_dir_all(&folder)?;
            fs::write(folder.join("package.json"), manifest.to_string())?;
            fs::copy(pinned.join(".npmrc"), folder.join(".npmrc"))?;
            let installed =
                tools.command("pnpm").args(["install", "--no-frozen-lockfile"]).current_dir(&folder).run();
            installed.with_context(|| {
                format!("could not install DSH {version}; `npm view {PACKAGE} versions` lists them")
            })?;
            folder
        }
    };
    let mut node = tools.command("node");
    node.env("TILLER_HOST", folder);
    Ok(node)
}
