//! One name for each file.

use tiller_text::path::{is_within, normalize, relative};

/// `path` as seen from `directory`, relative to the workspace where it lies inside it. The workspace
/// itself is the empty string.
pub fn resolve(workspace: &str, directory: &str, path: &str) -> String {
    let start = if is_absolute(path) { 2 } else { usize::from(is_absolute(directory)) };
    let whole = normal(&[workspace, directory, path][start..]);
    let root = normal(&[workspace]);
    relative(&root, &whole).filter(|_| !root.is_empty()).unwrap_or(&whole).to_owned()
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\', '~', '$']) || path.get(1..2) == Some(":")
}

fn normal(pieces: &[&str]) -> String {
    let pieces: Vec<&str> = pieces.iter().copied().filter(|piece| !piece.is_empty()).collect();
    normalize(&pieces.join("/").replace('\\', "/"))
}

/// Whether `path` is `folder` or lies in it. The workspace, `""`, holds every relative path.
pub fn holds(folder: &str, path: &str) -> bool {
    match folder {
        "" => !is_absolute(path) && !path.starts_with(".."),
        _ => is_within(folder, path),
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
