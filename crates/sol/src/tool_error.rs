//! Names the kind of a failed tool call, so that status can report it without keeping its output.

/// The first row with a sign in the host's error code or the output's end wins.
const KINDS: &[(&str, &[&str])] = &[
    (
        "permission-denied",
        &["sandbox_denied", "permission denied", "access denied", "eacces", "was denied", "rejected"],
    ),
    ("executable-enoent", &["command not found", "is not recognized as", "[exit code: 127]"]),
    ("cwd-enoent", &["workdir", "working directory", ": cd: "]),
    (
        "dependency-missing",
        &["cannot find module", "cannot find package", "no module named", "module_not_found"],
    ),
    ("file-not-found", &["fs_not_found", "no such file", "enoent"]),
    ("network-failure", &["econnrefused", "enotfound", "could not resolve host", "connection refused"]),
    ("timeout", &["timed out", "timeout"]),
];

const CHARS_READ: usize = 600;

pub(crate) fn kind(code: Option<&str>, output: &str) -> &'static str {
    let start = output.char_indices().rev().nth(CHARS_READ).map_or(0, |(at, _)| at);
    let text = format!("{} {}", code.unwrap_or_default(), &output[start..]).to_ascii_lowercase();
    KINDS
        .iter()
        .find(|(_, signs)| signs.iter().any(|sign| text.contains(sign)))
        .map_or("unknown", |row| row.0)
}

#[cfg(test)]
mod tests {
    use super::kind;

    #[test]
    fn failures_are_named_by_their_cause() {
        for (code, output, expected) in [
            (None, "bash: line 1: pnpn: command not found\n[exit code: 127]", "executable-enoent"),
            (None, "bash: line 1: cd: web: No such file or directory", "cwd-enoent"),
            (Some("FS_NOT_FOUND"), "Error: a.txt", "file-not-found"),
            (Some("FS_SANDBOX_DENIED"), "Error", "permission-denied"),
            (None, "ModuleNotFoundError: No module named 'yaml'", "dependency-missing"),
            (None, "curl: (6) Could not resolve host: x", "network-failure"),
            (None, &"错".repeat(2000), "unknown"),
        ] {
            assert_eq!(kind(code, output), expected, "{output}");
        }
    }
}
