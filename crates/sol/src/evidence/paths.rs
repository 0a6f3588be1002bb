//! One name for each file, and what kind of file it is.

/// `path` as seen from `directory`, relative to the workspace where it lies inside it. The workspace
/// itself is the empty string.
pub fn resolve(workspace: &str, directory: &str, path: &str) -> String {
    let start = if is_absolute(path) { 2 } else { usize::from(is_absolute(directory)) };
    let whole = normal(&[workspace, directory, path][start..]);
    let root = normal(&[workspace]);
    match whole.strip_prefix(&root) {
        Some(rest) if !root.is_empty() && (rest.is_empty() || rest.starts_with('/')) => {
            rest.trim_start_matches('/').to_owned()
        }
        _ => whole,
    }
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\', '~', '$']) || path.get(1..2) == Some(":")
}

fn normal(pieces: &[&str]) -> String {
    let mut parts = Vec::new();
    for part in pieces.iter().flat_map(|piece| piece.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let rooted = pieces.iter().find(|piece| !piece.is_empty()).is_some_and(|first| first.starts_with('/'));
    format!("{}{}", if rooted { "/" } else { "" }, parts.join("/"))
}

/// A resolved path that is no part of the work: a device, a temporary file, a log or a cache.
pub fn is_scratch(path: &str, workspace: &str) -> bool {
    const TEMPORARY: &[&str] =
        &["/tmp/", "/var/tmp/", "/private/tmp/", "/var/folders/", "$TMPDIR/", "${TMPDIR}/"];
    const CACHES: &[&str] = &["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".nyc_output"];
    // Without a workspace, a temporary folder may be where the project is.
    let temporary = !workspace.is_empty() && TEMPORARY.iter().any(|folder| path.starts_with(folder));
    temporary
        || path.starts_with("/dev/")
        || path.ends_with(".log")
        || path.split('/').any(|part| CACHES.contains(&part))
}

/// Whether a file that receives a check's output is named as such output is.
pub fn may_be_report(path: &str) -> bool {
    [".txt", ".out", ".err", ".tap", ".xml", ".json"].iter().any(|end| path.ends_with(end))
}

/// Text for people, which no test or build is expected to read.
pub fn is_prose(path: &str) -> bool {
    const NAMES: &[&str] = &[
        "readme",
        "license",
        "licence",
        "copying",
        "notice",
        "authors",
        "changelog",
        "changes",
        "contributing",
        "notes",
        "todo",
    ];
    let path = path.to_ascii_lowercase();
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", &path));
    let inside = |names: &[&str]| folder.split('/').any(|part| names.contains(&part));
    if inside(&["fixtures", "__fixtures__", "testdata", "snapshots", "__snapshots__"]) {
        return false;
    }
    match file.rsplit_once('.').unwrap_or((file, "")) {
        (_, "md" | "markdown" | "rst" | "adoc" | "asciidoc" | "org") => true,
        // `requirements.txt` and `CMakeLists.txt` are not prose.
        (stem, "txt") => {
            NAMES.contains(&stem)
                || (inside(&["doc", "docs"]) && !["requirements", "cmakelists"].contains(&stem))
        }
        (stem, "") => NAMES.contains(&stem),
        _ => false,
    }
}
