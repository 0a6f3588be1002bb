//! Set-up, build, demo, test, bench and release. It compiles with any recent Rust, and finds or
//! installs the rest of the tool chain itself.

mod bundle;
mod checks;
mod generate;
mod host;
mod process;
mod release;
mod source;
mod tools;

use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Result, bail};

use crate::bundle::{Build, Part};
use crate::process::{Run, step};
use crate::tools::Tools;

const USAGE: &str = "\
cargo xtask demo [--own-provider] [--port <n>]   Try Tiller in a DSH of its own, on a scripted model. It runs
                                                 dist/ if the source is unchanged since that release
cargo xtask test                                 Format, lint, types and native tests; then every browser
                                                 test on DSH 0.2, and the main ones on 0.1
cargo xtask e2e [--name <pattern>] [<file filter>...]
                                                 Browser tests alone, on one DSH
cargo xtask build                                Pack target/dsh-tiller.tgz
cargo xtask gallery                              Serve every view on sample data
cargo xtask bench [<name filter>...]             Measure the bundle beside stock DSH
cargo xtask soak [--rounds <n>] [--seed <n>]     kill -9 at random points, 50 times by default
cargo xtask screenshots                          Retake the pictures in docs/images
cargo xtask docs                                 Rewrite docs/configuration.md
cargo xtask release [major|minor|patch]          Bump the version and rewrite dist/

Where a task runs DSH:
  --dsh 0.1|0.2|<version on npm>   Use that DSH alone. The default is 0.2 on Linux x64, and 0.1 elsewhere
Where a task builds, except for a release:
  --dev                            Do not optimise
  --only server|client|none        Rebuild just that Wasm";

fn main() -> ExitCode {
    match run(Args(std::env::args().skip(1).collect())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("\nxtask: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut args: Args) -> Result<()> {
    std::env::set_current_dir(process::root())?;
    let task = if args.0.is_empty() { "help".into() } else { args.0.remove(0) };
    let build =
        Build { dev: args.flag("--dev"), only: args.value("--only")?.map(|v| Part::read(&v)).transpose()? };
    let dsh = args.value("--dsh")?;
    // Installs DSH and packs the bundle, for a Node script to drive.
    let stage = |tools: &Tools| -> Result<Command> {
        let host = host::install(tools, dsh.as_deref())?;
        bundle::pack(tools, build)?;
        Ok(node_on(tools, &host))
    };
    match task.as_str() {
        "help" | "--help" | "-h" => println!("{USAGE}"),
        "docs" => generate::write_reference()?,
        "build" => bundle::pack(&Tools::ready()?, build)?,
        "release" => release::release(&Tools::ready()?, args.0.first().map_or("patch", String::as_str))?,
        "gallery" => {
            Tools::ready()?.command("trunk").arg("serve").args(args.0).current_dir("client-modules").run()?
        }
        "demo" if source::is_released()? => {
            let tools = Tools::for_node()?;
            let mut node = node_on(&tools, &host::install(&tools, dsh.as_deref())?);
            node.env("TILLER_BUNDLE", bundle::pack_release(&tools)?);
            node.arg("e2e/demo/run.mjs").args(args.0).run()?
        }
        "demo" => stage(&Tools::ready()?)?.arg("e2e/demo/run.mjs").args(args.0).run()?,
        "bench" => stage(&Tools::with_browser()?)?.arg("e2e/bench/run.mjs").args(args.0).run()?,
        "soak" => stage(&Tools::ready()?)?.arg("e2e/soak.mjs").args(args.0).run()?,
        "screenshots" => {
            stage(&Tools::with_browser()?)?.arg("e2e/demo/screenshots.mjs").args(args.0).run()?
        }
        "e2e" => {
            let name = args.value("--name")?;
            let tools = Tools::with_browser()?;
            tools.ensure_runners()?;
            // The test of an upgrade begins on it.
            host::install_old(&tools)?;
            checks::browser_tests(stage(&tools)?, name.as_slice(), &checks::test_files(&args.0)?)?;
        }
        "test" => {
            let tools = Tools::with_browser()?;
            tools.ensure_runners()?;
            // First, so that a version which cannot be installed costs no wait.
            let host = host::install(&tools, dsh.as_deref())?;
            let old = host::install_old(&tools)?;
            checks::native(&tools)?;
            bundle::pack(&tools, build)?;
            checks::types(&tools)?;
            step("Tests in DSH and Chromium");
            checks::browser_tests(node_on(&tools, &host), &[], &checks::test_files(&[])?)?;
            if dsh.is_none() && host != old {
                step("The main tests again, in DSH 0.1");
                checks::browser_tests(node_on(&tools, &old), &[], &checks::old_host_files()?)?;
                let (names, files) = checks::old_host_cases()?;
                checks::browser_tests(node_on(&tools, &old), &names, &files)?;
            }
        }
        _ => bail!("there is no task \"{task}\"\n\n{USAGE}"),
    }
    Ok(())
}

/// A `node` command that knows where the host is.
fn node_on(tools: &Tools, host: &Path) -> Command {
    let mut node = tools.command("node");
    node.env("TILLER_HOST", host);
    node
}

/// The arguments that nothing has taken yet.
struct Args(Vec<String>);

impl Args {
    fn flag(&mut self, name: &str) -> bool {
        self.0.iter().position(|arg| arg == name).map(|at| self.0.remove(at)).is_some()
    }

    fn value(&mut self, name: &str) -> Result<Option<String>> {
        let Some(at) = self.0.iter().position(|arg| arg == name) else { return Ok(None) };
        if at + 1 == self.0.len() {
            bail!("{name} needs a value");
        }
        Ok(self.0.drain(at..at + 2).next_back())
    }
}
