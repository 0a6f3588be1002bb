//! Installs the real DSH that demos, tests and benchmarks run.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::process::{Run, root, step};
use crate::tools::Tools;

const PACKAGE: &str = "@deepseek-ai/dsh";
/// Each holds what pins one host.
const OLD_PINS: &str = "e2e/hosts/0.1";
const NEW_PINS: &str = "e2e/hosts/0.2";

/// Installs one host: `0.1` or `0.2` for a pinned one, any other version from npm, or by default the newest pinned.
/// Gives the folder that holds its `node_modules`.
pub fn install(tools: &Tools, version: Option<&str>) -> Result<PathBuf> {
    match version {
        None => install_new(tools)?.map_or_else(|| install_old(tools), Ok),
        Some("0.1") => install_old(tools),
        Some("0.2") => install_new(tools)?.context("DSH 0.2 cannot be installed on this machine"),
        Some(version) => install_other(tools, version),
    }
}

pub fn install_old(tools: &Tools) -> Result<PathBuf> {
    let folder = root().join(OLD_PINS);
    tools.install_packages(&folder)?;
    Ok(folder)
}

fn install_new(tools: &Tools) -> Result<Option<PathBuf>> {
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        eprintln!("DSH 0.2 is pinned for Linux x64 only, so this machine uses DSH 0.1.");
        return Ok(None);
    }
    let pins = root().join(NEW_PINS);
    let folder = root().join(".tools/dsh-0.2");
    // Written last, so that an install that was cut short is made again.
    let stamp = folder.join("made-from");
    let recipe = ["requirements.txt", "pnpm-lock.yaml", "unpack.mjs", "copy-out.mjs"]
        .map(|name| fs::read_to_string(pins.join(name)));
    let recipe: String = recipe.into_iter().collect::<Result<_, _>>()?;
    if fs::read_to_string(&stamp).is_ok_and(|made_from| made_from == recipe) {
        return Ok(Some(folder));
    }
    step("Installing DSH 0.2 into .tools");
    drop(fs::remove_dir_all(&folder));
    tools.install_packages(&pins)?;
    let wheel = folder.join("wheel");
    let mut pip = tools.pip()?;
    pip.args(["install", "--quiet", "--no-deps", "--no-compile", "--require-hashes", "--target"]).arg(&wheel);
    pip.arg("--requirement")
        .arg(pins.join("requirements.txt"))
        .env("PIP_ROOT_USER_ACTION", "ignore")
        .run()?;
    tools.command("node").arg(pins.join("unpack.mjs")).args([&wheel, &folder]).run()?;
    fs::remove_dir_all(wheel)?;
    fs::write(stamp, recipe)?;
    Ok(Some(folder))
}

fn manifest_in(folder: &Path) -> Result<Value> {
    Ok(serde_json::from_str(&fs::read_to_string(folder.join("package.json"))?)?)
}

fn install_other(tools: &Tools, version: &str) -> Result<PathBuf> {
    let pinned = root().join(OLD_PINS);
    let mut manifest = manifest_in(&pinned)?;
    let plain =
        !version.is_empty() && version.chars().all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c));
    ensure!(plain, "--dsh takes 0.1, 0.2, or a version or tag on npm, such as latest");
    step(&format!("Installing DSH {version} into .tools"));
    let folder = root().join(format!(".tools/dsh-npm-{version}"));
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
