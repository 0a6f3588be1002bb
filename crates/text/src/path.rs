//! Paths as text, with `/` between their parts. `std::path` follows the platform that it is compiled for, which
//! in Wasm is not the one that the paths come from.

/// Without `.`, repeated or trailing slashes, and each `..` that has a folder to leave. The start of a relative
/// path is the empty string. `~/..` stays, since the folder above home has no other name.
pub fn normalize(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, ".." | "~")) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if path.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

/// What follows `folder` in `path`: empty for the folder itself, and `None` if `path` lies outside it.
pub fn relative<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// Whether `path` is `folder` or lies in it.
pub fn is_within(folder: &str, path: &str) -> bool {
    relative(folder, path).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_has_one_spelling() {
        for (written, normal) in [
            ("./a//b/../c/", "a/c"),
            ("a/..", ""),
            ("a/../../../b", "../../b"),
            ("/a/..", "/"),
            ("~/a/../../b", "~/../b"),
            ("C:/a/./b", "C:/a/b"),
        ] {
            assert_eq!(normalize(written), normal, "{written}");
        }
    }

    #[test]
    fn a_folder_holds_only_whole_names() {
        for (folder, path, rest) in [
            ("/a", "/a", Some("")),
            ("/a/", "/a/b/c", Some("b/c")),
            ("/", "/a", Some("a")),
            ("/a", "/ab", None),
            ("/a/b", "/a", None),
        ] {
            assert_eq!(relative(folder, path), rest, "{path} in {folder}");
        }
    }
}
