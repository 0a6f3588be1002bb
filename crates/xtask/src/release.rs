//! Bumps the version and rewrites `dist/`, which is what an install from git uses.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::json;

use crate::bundle::{self, Build};
use crate::tools::Tools;
use crate::{generate, source};

pub fn release(tools: &Tools, part: &str) -> Result<()> {
    let before = fs::read("package.json")?;
    let mut manifest = generate::manifest()?;
    let version = bump(manifest["version"].as_str().unwrap_or_default(), part)?;
    manifest["version"] = json!(version);
    fs::write("package.json", generate::json_text(&manifest))?;
    if let Err(error) = bundle::pack(tools, Build::default()) {
        fs::write("package.json", before)?;
        return Err(error);
    }
    let dist = Path::new("dist");
    if dist.exists() {
        fs::remove_dir_all(dist)?;
    }
    bundle::copy(&Path::new(bundle::STAGE).join(dist), dist)?;
    generate::write_reference()?;
    source::mark_released()?;
    println!("\nTiller {version} is in dist/ and {}. Add it to CHANGELOG.md, then commit.", bundle::TARBALL);
    Ok(())
}

fn bump(version: &str, part: &str) -> Result<String> {
    let numbers: Result<Vec<u32>, _> = version.split('.').map(str::parse).collect();
    let numbers = numbers.ok().and_then(|numbers| <[u32; 3]>::try_from(numbers).ok());
    let [major, minor, patch] =
        numbers.with_context(|| format!("package.json's version \"{version}\" is not x.y.z"))?;
    Ok(match part {
        "major" => format!("{}.0.0", major + 1),
        "minor" => format!("{major}.{}.0", minor + 1),
        "patch" => format!("{major}.{minor}.{}", patch + 1),
        _ => bail!("release takes major, minor or patch"),
    })
}

#[cfg(test)]
mod tests {
    use super::bump;

    #[test]
    fn a_bump_resets_the_numbers_after_it() {
        let bumped = ["major", "minor", "patch"].map(|part| bump("1.2.3", part).unwrap());
        assert_eq!(bumped, ["2.0.0", "1.3.0", "1.2.4"]);
        assert!(bump("1.2", "patch").is_err());
    }
}
