//! Builds both Wasm modules and packs the bundle as users install it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, bail};
use serde_json::Value;

use crate::generate;
use crate::process::{Run, root, step};
use crate::tools::{Tools, WASM_TARGET};

/// The unpacked bundle.
pub const STAGE: &str = "target/bundle";
pub const TARBALL: &str = "target/dsh-tiller.tgz";
const CLIENT_WASM: &str = "client-modules/generated/tiller-client_bg.wasm";

#[derive(Clone, Copy, Default)]
pub struct Build {
    pub dev: bool,
    /// Keep the other Wasm from the last build.
    pub only: Option<Part>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Server,
    Client,
    Neither,
}

impl Part {
    pub fn read(name: &str) -> Result<Self> {
        Ok(match name {
            "server" => Self::Server,
            "client" => Self::Client,
            "none" => Self::Neither,
            _ => bail!("--only takes server, client or none"),
        })
    }
}

pub fn pack(tools: &Tools, build: Build) -> Result<()> {
    // Trunk runs offline, so that it downloads no tool; cargo then cannot download a crate either.
    tools.command("cargo").arg("fetch").run()?;
    let wanted = |part, made: &str| build.only.is_none_or(|only| only == part) || !Path::new(made).exists();
    if wanted(Part::Server, "server-plugin/generated/core_bg.wasm") {
        build_server(tools, build)?;
    }
    if wanted(Part::Client, CLIENT_WASM) {
        build_client(tools, build)?;
    }

    step("Packing the bundle");
    let stage = Path::new(STAGE);
    if stage.exists() {
        fs::remove_dir_all(stage)?;
    }
    fs::create_dir_all(stage.join("dist"))?;
    let manifest = generate::manifest()?;
    fs::write(stage.join("package.json"), generate::json_text(&manifest))?;
    fs::write(stage.join("dist/cordis.patch.yml"), generate::bundle_patch())?;
    generate::write_listings(stage)?;
    generate::write_page_notices()?;
    let listed = manifest["files"].as_array().into_iter().flatten().filter_map(Value::as_str);
    for name in
        listed.chain(["README.md", "LICENSE"]).filter(|&name| name != "dist" && Path::new(name).exists())
    {
        copy(Path::new(name), &stage.join(name))?;
    }
    tools.command("node").args(["crates/xtask/link.mjs", STAGE]).run()?;
    pack_folder(tools, stage, &root().join(TARBALL))
}

/// Packs the committed `dist/`, as an install from git does, and says where.
pub fn pack_release(tools: &Tools) -> Result<PathBuf> {
    step("Packing the last release, since the source has not changed");
    let tarball = root().join("target/dsh-tiller-released.tgz");
    pack_folder(tools, root(), &tarball)?;
    Ok(tarball)
}

fn pack_folder(tools: &Tools, folder: &Path, tarball: &Path) -> Result<()> {
    let mut pack = tools.command("pnpm");
    pack.args(["pack", "--out"]).arg(tarball).current_dir(folder).stdout(std::process::Stdio::null()).run()
}

fn build_server(tools: &Tools, build: Build) -> Result<()> {
    step("Building the server's Wasm");
    let profile = if build.dev { "quick" } else { "server" };
    let mut cargo = wasm_command(tools, "cargo", build);
    cargo
        .args(["build", "--package", "tiller-server", "--target", WASM_TARGET, "--profile", profile])
        .run()?;
    let mut bindgen = tools.command("wasm-bindgen");
    bindgen.args(["--target", "web", "--out-dir", "server-plugin/generated", "--out-name", "core"]);
    bindgen.arg(format!("target/{WASM_TARGET}/{profile}/tiller_server.wasm")).run()
}

fn build_client(tools: &Tools, build: Build) -> Result<()> {
    step("Building the client's Wasm");
    let mut trunk = wasm_command(tools, "trunk", build);
    trunk.args([
        "build",
        "ship.html",
        "--offline",
        "--filehash",
        "false",
        "--dist",
        "generated",
        "--cargo-profile",
    ]);
    trunk.arg(if build.dev { "quick" } else { "release" }).current_dir("client-modules").run()?;
    if build.dev { Ok(()) } else { shrink_client(tools) }
}

/// The server's Wasm is left as it is: `wasm-opt` takes far longer on it, and it compiles no sooner.
fn shrink_client(tools: &Tools) -> Result<()> {
    // The module ships gzipped, and inlining a function into its only caller makes it compress worse.
    let passes = ["-Oz", "--one-caller-inline-max-function-size=0"];
    tools.wasm_opt()?.args(passes).args([CLIENT_WASM, "--output", CLIENT_WASM]).run()
}

fn wasm_command(tools: &Tools, program: &str, build: Build) -> Command {
    let mut command = tools.command(program);
    command.env("CARGO_TARGET_DIR", root().join("target"));
    if !build.dev {
        // Panic messages hold source paths, and the builder's own must not ship. Cargo adds these to
        // the flags in .cargo/config.toml.
        let default_home = || env::home_dir().unwrap_or_default().join(".cargo");
        let home = env::var_os("CARGO_HOME").map_or_else(default_home, PathBuf::from);
        let sources = fs::read_dir(home.join("registry/src")).into_iter().flatten().flatten();
        let remaps = sources.map(|registry| format!("--remap-path-prefix={}/=", registry.path().display()));
        command.env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS", remaps.collect::<Vec<_>>().join(" "));
    }
    command
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_file() {
        return Ok(fs::copy(from, to).map(drop)?);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))
    })
}
