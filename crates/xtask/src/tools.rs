//! Uses the machine's tools where they are suitable, and installs the rest into `.tools`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail};

use crate::process::{Run, root, step};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
/// Last on the PATH, so that its Python does not take the place of the machine's.
const RUNNERS: &str = ".tools/runners";
const CONDA_RUST: &str = "1.96.0";
const BINARYEN: u32 = 121;

pub struct Tools {
    path: OsString,
    chromium: Option<PathBuf>,
}

impl Tools {
    /// Enough to build Tiller.
    pub fn ready() -> Result<Self> {
        let tools = Self::for_node()?;
        tools.ensure_wasm_tools()?;
        tools.ensure_wasm_bindgen()?;
        Ok(tools)
    }

    /// Enough to run a Tiller that is already built.
    pub fn for_node() -> Result<Self> {
        let own = ["conda/bin", "npm/bin", "cargo/bin"].map(|bin| root().join(".tools").join(bin));
        let inherited = env::var_os("PATH").unwrap_or_default();
        let runners = root().join(RUNNERS).join("bin");
        let path = env::join_paths(own.into_iter().chain(env::split_paths(&inherited)).chain([runners]))?;
        let tools = Self { path, chromium: None };
        tools.ensure_node()?;
        tools.ensure_pnpm()?;
        tools.install_packages(root())?;
        Ok(tools)
    }

    pub fn with_browser() -> Result<Self> {
        let mut tools = Self::ready()?;
        tools.chromium = Some(tools.ensure_chromium()?);
        Ok(tools)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.find(program).unwrap_or_else(|| program.into()));
        // `cargo run` names its own tool chain and package, which may not be the ones in use here.
        command.env("PATH", &self.path).env_remove("CARGO").env_remove("CARGO_MANIFEST_DIR");
        command.envs(self.chromium.iter().map(|path| ("CHROMIUM", path)));
        command
    }

    /// A program from the project's npm packages.
    pub fn package_bin(&self, program: &str) -> Command {
        self.command(&root().join("node_modules/.bin").join(program).to_string_lossy())
    }

    /// Installs a folder's locked npm packages, unless they are there.
    pub fn install_packages(&self, folder: &Path) -> Result<()> {
        let lock = fs::read(folder.join("pnpm-lock.yaml"))?;
        if fs::read(folder.join("node_modules/.pnpm/lock.yaml")).ok() == Some(lock) {
            return Ok(());
        }
        step(&format!("Installing the npm packages of {}", folder.display()));
        self.command("pnpm").args(["install", "--frozen-lockfile"]).env("CI", "1").current_dir(folder).run()
    }

    /// pip, of a Python that DSH's wheel accepts.
    pub fn pip(&self) -> Result<Command> {
        let pip = || {
            let mut python = self.command("python3");
            python.args(["-m", "pip"]);
            python
        };
        if self.version("python3") < Some((3, 10)) || pip().arg("--version").says().is_none() {
            self.install_from_conda(
                &["python>=3.10".into(), "pip".into()],
                "Python 3.10 or later, with pip",
            )?;
        }
        Ok(pip())
    }

    /// Only an optimised build needs it, so it is installed on first use.
    pub fn wasm_opt(&self) -> Result<Command> {
        let printed = self.command("wasm-opt").arg("--version").says().unwrap_or_default();
        if printed.split_whitespace().find_map(|word| word.parse().ok()) < Some(BINARYEN) {
            let by_hand = format!("wasm-opt, from Binaryen {BINARYEN} or later");
            self.install_from_conda(&[format!("binaryen={BINARYEN}")], &by_hand)?;
        }
        Ok(self.command("wasm-opt"))
    }

    /// The test runners that the scripted model uses, beside Node's and Cargo.
    pub fn ensure_runners(&self) -> Result<()> {
        let runners = [("pytest", "pytest"), ("go", "go-nocgo"), ("make", "make")];
        let missing = runners.iter().filter(|(program, _)| self.find(program).is_none());
        let packages: Vec<String> = missing.map(|(_, package)| package.to_string()).collect();
        if packages.is_empty() {
            Ok(())
        } else {
            self.install_into(RUNNERS, &packages, "pytest, Go and make")
        }
    }

    fn find(&self, program: &str) -> Option<PathBuf> {
        env::split_paths(&self.path).map(|folder| folder.join(program)).find(|path| path.is_file())
    }

    /// The first two numbers of `program --version`.
    fn version(&self, program: &str) -> Option<(u32, u32)> {
        major_and_minor(&self.command(program).arg("--version").says()?)
    }

    fn has_rust_for_wasm(&self) -> bool {
        let libraries =
            self.command("rustc").args(["--print", "target-libdir", "--target", WASM_TARGET]).says();
        libraries.is_some_and(|folder| Path::new(&folder).is_dir())
            && ["fmt", "clippy"]
                .iter()
                .all(|tool| self.command("cargo").args([tool, "--version"]).says().is_some())
    }

    fn ensure_node(&self) -> Result<()> {
        if self.version("node").is_some_and(|node| node.0 >= 24 || (node.0 == 22 && node.1 >= 19)) {
            return Ok(());
        }
        self.install_from_conda(&["nodejs=24".into()], "Node 24, or 22.19 or later")
    }

    fn ensure_wasm_tools(&self) -> Result<()> {
        let mut packages = Vec::new();
        if !self.has_rust_for_wasm() {
            packages.extend([format!("rust={CONDA_RUST}"), format!("rust-std-{WASM_TARGET}={CONDA_RUST}")]);
        }
        if self.version("trunk").is_none_or(|trunk| trunk < (0, 21)) {
            packages.push("trunk".into());
        }
        if packages.is_empty() {
            return Ok(());
        }
        self.install_from_conda(
            &packages,
            &format!(
                "rustup target add {WASM_TARGET} && rustup component add rustfmt clippy\n  \
                 cargo install --locked trunk"
            ),
        )
    }

    /// `by_hand` says how to get the same without conda.
    fn install_from_conda(&self, packages: &[String], by_hand: &str) -> Result<()> {
        self.install_into(".tools/conda", packages, by_hand)
    }

    fn install_into(&self, folder: &str, packages: &[String], by_hand: &str) -> Result<()> {
        let wanted = packages.join(" ");
        let advice = format!(
            "could not install {wanted}.\nEither install micromamba, mamba or conda and run this again, or install \
             the tools yourself:\n  {by_hand}"
        );
        let installer = ["micromamba", "mamba", "conda"].into_iter().find(|name| self.find(name).is_some());
        let Some(installer) = installer else { bail!(advice) };
        step(&format!("Installing {wanted} from conda-forge into .tools"));
        let prefix = root().join(folder);
        self.command(installer)
            .arg(if prefix.join("conda-meta").is_dir() { "install" } else { "create" })
            .args(["--yes", "--override-channels", "--channel", "conda-forge", "--prefix"])
            .arg(prefix)
            .args(packages)
            .run()
            .context(advice)
    }

    fn ensure_pnpm(&self) -> Result<()> {
        if self.version("pnpm").is_some_and(|pnpm| pnpm.0 == 10) {
            return Ok(());
        }
        step("Installing pnpm 10 into .tools");
        self.command("npm")
            .args(["install", "--global", "--prefix", ".tools/npm", "pnpm@10"])
            .run()
            .context("could not install pnpm. Install it with `npm install --global pnpm@10`")
    }

    /// The generator must be the exact version of the crate.
    fn ensure_wasm_bindgen(&self) -> Result<()> {
        let lock = fs::read_to_string("Cargo.lock")?;
        let (_, entry) =
            lock.split_once("name = \"wasm-bindgen\"\n").context("Cargo.lock lacks wasm-bindgen")?;
        let version = entry.split('"').nth(1).unwrap_or_default();
        if self.command("wasm-bindgen").arg("--version").says() == Some(format!("wasm-bindgen {version}")) {
            return Ok(());
        }
        step(&format!("Building wasm-bindgen {version} into .tools (a few minutes, once)"));
        let mut install = self.command("cargo");
        install.args(["install", "--locked", "--debug", "--root", ".tools/cargo", "--bin", "wasm-bindgen"]);
        // Optimising only the crates that do the work cuts the build to a third.
        for busy in ["walrus", "wasmparser", "wasm-encoder", "wasm-bindgen-cli-support"] {
            install.args(["--config", &format!("profile.dev.package.{busy}.opt-level=1")]);
        }
        install.args([
            "--config",
            "profile.dev.debug=false",
            "--config",
            "profile.dev.debug-assertions=false",
        ]);
        install.arg(format!("wasm-bindgen-cli@{version}")).run().with_context(|| {
            format!(
                "could not build wasm-bindgen. Install it with `cargo install wasm-bindgen-cli@{version}`"
            )
        })
    }

    fn find_chromium(&self) -> Option<PathBuf> {
        // The headless shell draws no window, and so costs much less.
        let named = [
            "chromium-headless-shell",
            "chromium",
            "chromium-browser",
            "google-chrome",
            "google-chrome-stable",
        ];
        let playwright = || {
            let script = "require('playwright-core').chromium.executablePath()";
            self.command("node").args(["--print", script]).says().map(PathBuf::from)
        };
        let installed = env::var_os("CHROMIUM").map(PathBuf::from);
        installed
            .or_else(|| named.iter().find_map(|name| self.find(name)))
            .or_else(playwright)
            .filter(|p| p.is_file())
    }

    fn ensure_chromium(&self) -> Result<PathBuf> {
        if let Some(path) = self.find_chromium() {
            return Ok(path);
        }
        step("Installing Chromium");
        let apt =
            |args: &[&str]| self.command("apt-get").args(args).env("DEBIAN_FRONTEND", "noninteractive").run();
        let is_root = self.command("id").arg("-u").says().as_deref() == Some("0");
        let from_system = is_root
            && self.find("apt-get").is_some()
            && apt(&["update"])
                .and_then(|()| apt(&["install", "--yes", "chromium-headless-shell", "fonts-noto-cjk"]))
                .is_ok();
        let advice = "could not install Chromium. Install it from your system's packages (on Debian, \
                      `sudo apt-get install chromium-headless-shell fonts-noto-cjk`), or set CHROMIUM to a Chrome binary";
        if !from_system {
            self.package_bin("playwright-core").args(["install", "chromium"]).run().context(advice)?;
        }
        self.find_chromium().context(advice)
    }
}

fn major_and_minor(text: &str) -> Option<(u32, u32)> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    Some((numbers.next()?, numbers.next()?))
}

#[cfg(test)]
mod tests {
    use super::major_and_minor;

    #[test]
    fn versions_are_read_as_tools_print_them() {
        assert_eq!(major_and_minor("v22.19.0"), Some((22, 19)));
        assert_eq!(major_and_minor("trunk 0.21.14"), Some((0, 21)));
        assert_eq!(major_and_minor("not found"), None);
    }
}
