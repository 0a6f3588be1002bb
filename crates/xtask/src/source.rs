//! Whether `dist/` was built from the source that is here now. It reads files, never git's history.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::process::root;

const DIGEST: &str = "dist/source-digest";
const BUILT_FROM: &[&str] = &[
    ".cargo",
    "Cargo.lock",
    "Cargo.toml",
    "client-modules",
    "crates",
    "package.json",
    "pnpm-lock.yaml",
    "server-plugin",
];
/// Files and folders in those that a build makes, or does not read.
const SKIPPED: &[&str] = &[".DS_Store", "dist", "examples", "generated", "node_modules", "target", "tests"];

pub fn mark_released() -> Result<()> {
    Ok(fs::write(root().join(DIGEST), digest(root())?)?)
}

pub fn is_released() -> Result<bool> {
    Ok(fs::read_to_string(root().join(DIGEST)).ok() == Some(digest(root())?))
}

/// FNV-1a, because the standard hasher may differ from one Rust to the next.
fn digest(folder: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    BUILT_FROM.iter().try_for_each(|path| gather(folder, path, &mut bytes))?;
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    Ok(format!("{:016x}\n", bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix)))
}

fn gather(folder: &Path, path: &str, bytes: &mut Vec<u8>) -> Result<()> {
    let full = folder.join(path);
    if full.is_file() {
        bytes.extend([path.as_bytes(), b"\0", &fs::read(full)?, b"\0"].concat());
    } else if full.is_dir() {
        let mut names: Vec<_> = fs::read_dir(full)?
            .flatten()
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .collect();
        names.retain(|name| !SKIPPED.contains(&name.as_str()));
        names.sort();
        names.iter().try_for_each(|name| gather(folder, &format!("{path}/{name}"), bytes))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_ships_changes_the_digest() {
        let folder = root().join(format!("target/digest-{}", std::process::id()));
        let after_writing = |path: &str, text: &str| {
            fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
            fs::write(folder.join(path), text).unwrap();
            digest(&folder).unwrap()
        };
        let released = after_writing("crates/a/src/lib.rs", "one");
        for path in ["README.md", "crates/a/tests/a.rs", "server-plugin/generated/core.js"] {
            assert_eq!(after_writing(path, "two"), released, "{path}");
        }
        assert_ne!(after_writing("crates/a/src/lib.rs", "two"), released);
        assert_eq!(after_writing("crates/a/src/lib.rs", "one"), released);
        assert_ne!(after_writing("client-modules/styles/new.css", ""), released);
        fs::remove_dir_all(folder).unwrap();
    }
}
