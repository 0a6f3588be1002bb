//! Whether confinement is what stopped a command. The system reports that only to the program, so this goes
//! by what programs print.

use serde::Deserialize;

use super::ConfineMeans;

/// Printed in place of a command whose confinement could not be set up.
pub(super) const NOT_CONFINED: &str = "tiller: not run, because it could not be confined";

const NO_NETWORK: [&str; 19] = [
    "network is unreachable",
    "enetunreach",
    "name resolution",
    "eai_again",
    "could not resolve",
    "couldn't resolve",
    "no such host",
    "unknownhostexception",
    "connection refused",
    "econnrefused",
    "failed to connect",
    "couldn't connect",
    "could not connect",
    "cannot connect",
    "can't connect",
    "unable to connect",
    "connect enoent",
    "is the server running",
    "fetch failed",
];

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct CommandEnd {
    pub failed: bool,
    pub stdout: String,
    pub stderr: String,
}

pub fn looks_stopped(means: ConfineMeans, connected: bool, end: &CommandEnd) -> bool {
    let refusals: &[&str] = match means {
        ConfineMeans::Namespaces => &["read-only file system", "erofs", "sudo: ", "unshare: "],
        ConfineMeans::Seatbelt => &["operation not permitted", "eperm", "sandbox-exec: "],
        ConfineMeans::HostSandbox => &[
            "read-only file system",
            "erofs",
            "permission denied",
            "eacces",
            "operation not permitted",
            "eperm",
        ],
    };
    let offline = if connected || means == ConfineMeans::HostSandbox { &[][..] } else { &NO_NETWORK };
    let shows = |text: &str| {
        let text = text.to_ascii_lowercase();
        let starts_word = |at: usize| !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
        let mut signs = refusals.iter().chain(offline).chain(&[NOT_CONFINED, "readonly database"]);
        signs.any(|sign| text.match_indices(sign).any(|(at, _)| starts_word(at)))
    };
    // What a read prints when it succeeds is the content of files. A script's status may be lost in a pipe.
    shows(&end.stderr) || ((end.failed || !connected) && shows(&end.stdout))
}
