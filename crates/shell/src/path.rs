//! Paths as text. Nothing here looks at a file system.

use tiller_text::path::normalize;

use crate::arg::{Arg, among};

/// A longer path counts as unknown, which keeps a chain of `cd` from costing quadratic time.
const LONGEST: usize = 1024;

/// `path` as seen from `directory`, without `.` and inner `..`.
pub fn resolve(directory: Option<&str>, path: &str) -> Option<String> {
    let rooted = path.starts_with(['/', '~']) || path.get(1..3) == Some(":/");
    let joined = if rooted { path.to_owned() } else { format!("{}/{path}", directory?) };
    let resolved = Some(normalize(&joined)).filter(|path| !path.is_empty()).unwrap_or_else(|| ".".into());
    (resolved.len() <= LONGEST).then_some(resolved)
}

/// Whether writing there leaves no file behind.
pub fn is_sink(target: &Arg) -> bool {
    target.is_one_of("/dev/null /dev/stdout /dev/stderr /dev/tty /dev/fd/1 /dev/fd/2")
}

pub fn is_disk(path: &str) -> bool {
    ["/dev/sd", "/dev/hd", "/dev/vd", "/dev/xvd", "/dev/nvme", "/dev/disk", "/dev/rdisk", "/dev/mmcblk"]
        .iter()
        .any(|prefix| path.starts_with(prefix))
}

/// The program a command word names, and whether it is the one the system installed under that name.
pub fn program(word: &str) -> (&str, bool) {
    match word.rsplit_once('/') {
        None => (word, true),
        Some((folder, name)) => {
            (name, among("/bin /usr/bin /sbin /usr/sbin /usr/local/bin /opt/homebrew/bin", folder))
        }
    }
}

/// Build output, caches and temporary files: a tool can make them again.
pub fn is_disposable(path: &str) -> bool {
    const FOLDERS: &str = "target build dist out obj node_modules coverage htmlcov __pycache__ venv .venv \
        .tox .nox .cache .next .nuxt .svelte-kit .turbo .vite .parcel-cache .gradle .pytest_cache \
        .mypy_cache .ruff_cache .nyc_output .coverage _build _site tmp temp .tmp test-results \
        playwright-report DerivedData .DS_Store";
    const ENDINGS: [&str; 8] = [".egg-info", ".pyc", ".o", ".class", ".log", ".tmp", ".tsbuildinfo", ".orig"];
    let Some(path) = resolve(Some("."), path) else { return false };
    let temporary =
        ["/tmp/", "/var/tmp/", "/private/tmp/", "$TMPDIR/"].iter().find_map(|root| path.strip_prefix(root));
    if let Some(inside) = temporary {
        return inside != "*";
    }
    // Outside the project, a parent called `build` or `tmp` says nothing about what is below it.
    let outside = path.starts_with(['/', '~', '$']) || path.starts_with("..");
    let mut parts = path.trim_end_matches("/*").rsplit('/').take(if outside { 1 } else { usize::MAX });
    path != "/tmp"
        && parts.any(|part| among(FOLDERS, part) || ENDINGS.iter().any(|ending| part.ends_with(ending)))
}
