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

/// Whether a path, as written, is no part of the work: a device, a temporary file, a log or a cache.
pub fn is_scratch(workspace: &str, directory: &str, written: &str) -> bool {
    const TEMPORARY: &[&str] =
        &["/tmp/", "/var/tmp/", "/private/tmp/", "/var/folders/", "$TMPDIR/", "${TMPDIR}/"];
    const CACHES: &[&str] = &["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".nyc_output"];
    let path = resolve(workspace, directory, written);
    // The project may itself be in a temporary folder, and what lies beside it is then work too.
    let apart = |folder: &&str| {
        let top = |path: &str| path.strip_prefix(folder)?.split('/').next().map(str::to_owned);
        top(&path).is_some_and(|own| Some(own) != top(workspace))
    };
    let temporary = !workspace.is_empty()
        && (is_absolute(written) || is_absolute(directory))
        && TEMPORARY.iter().any(apart);
    temporary
        || path.starts_with("/dev/")
        || path.ends_with(".log")
        || path.split('/').any(|part| CACHES.contains(&part))
}

/// Whether a file that receives a check's output is named as such output is.
pub fn may_be_report(path: &str) -> bool {
    const WORDS: [&str; 11] =
        ["out", "result", "report", "log", "err", "fail", "junit", "cover", "test", "lint", "build"];
    let name = path.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
    match name.rsplit_once('.') {
        Some((_, "out" | "err" | "tap")) => true,
        // `requirements.txt` and `tsconfig.build.json` are not.
        Some((stem, "txt" | "xml" | "json")) => {
            WORDS.iter().any(|word| stem.contains(word))
                && !stem.contains("config")
                && !stem.contains("requirements")
        }
        _ => false,
    }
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
