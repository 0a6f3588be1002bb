//! One name for each file.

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

/// Whether `path` is `folder` or lies in it. The workspace, `""`, holds every relative path.
pub fn holds(folder: &str, path: &str) -> bool {
    match folder {
        "" => !is_absolute(path) && !path.starts_with(".."),
        _ => path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
    }
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Empty for a name that only begins with a dot.
pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map_or("", |(_, end)| end)
}

pub fn without_extension(path: &str) -> &str {
    match extension(path) {
        "" => path,
        end => &path[..path.len() - end.len() - 1],
    }
}

pub fn stem(path: &str) -> &str {
    file_name(without_extension(path))
}
