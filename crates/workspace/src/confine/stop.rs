//! Whether confinement is what stopped a command. The system reports that only to the program, so this goes
//! by what programs print.

use serde::{Deserialize, Serialize};

use super::ConfineMeans;

/// Printed in place of a command whose confinement could not be set up.
pub(super) const NOT_CONFINED: &str = "tiller: not run, because it could not be confined";

const NO_NETWORK: [&str; 19] = [
    "network is unreachable",
    "enetunreach",
    "name resolution",
    "eai_again",
    "could not resolve host",
    "couldn't resolve host",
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

/// Ordered, so that several lines show the weightiest of their signs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum StopSign {
    /// Words that confinement causes, but that a test or a log may hold too.
    Mentioned,
    /// A step of the line was refused, whatever the steps after it print.
    Refused,
    NotConfined,
}

/// `foreign`: the workspace is another user's, whom the namespaces do not map.
pub fn stop_sign(means: ConfineMeans, connected: bool, foreign: bool, end: &CommandEnd) -> Option<StopSign> {
    const READ_ONLY: [&str; 2] = ["read-only file system", "erofs"];
    const DENIED: [&str; 2] = ["permission denied", "eacces"];
    const NOT_PERMITTED: [&str; 2] = ["operation not permitted", "eperm"];
    const IN_NAMESPACES: [&str; 5] = [
        "sudo: ",
        "unshare: ",
        "bad owner or permissions",
        "communicate with the nvidia driver",
        "failed to initialize nvml",
    ];
    const SQLITE: [&str; 2] = ["readonly database", "unable to open database file"];
    if end.failed && [&end.stderr, &end.stdout].iter().any(|text| text.contains(NOT_CONFINED)) {
        return Some(StopSign::NotConfined);
    }
    let refusals = match means {
        ConfineMeans::Namespaces if foreign => [&READ_ONLY[..], &IN_NAMESPACES, &DENIED, &SQLITE].concat(),
        ConfineMeans::Namespaces => [&READ_ONLY[..], &IN_NAMESPACES, &SQLITE].concat(),
        ConfineMeans::Seatbelt => [&NOT_PERMITTED[..], &["sandbox-exec: "], &SQLITE].concat(),
        ConfineMeans::HostSandbox => [READ_ONLY, DENIED, NOT_PERMITTED, SQLITE].concat(),
    };
    let offline = if connected || means == ConfineMeans::HostSandbox { &[][..] } else { &NO_NETWORK };
    let strongest = |text: &str, is_stderr: bool| {
        let sign = |line: &str| {
            // A runner warns of a cache that it cannot write, and goes on.
            let is_refusal = shows(line, &refusals) && !line.contains("warn");
            let is_shells = ["bash: ", "sh: ", "tee: "].iter().any(|name| line.starts_with(name));
            match is_refusal {
                true if is_stderr || is_shells => Some(StopSign::Refused),
                _ => (is_refusal || shows(line, offline)).then_some(StopSign::Mentioned),
            }
        };
        text.to_ascii_lowercase().lines().filter(|line| !names_a_test(line)).filter_map(sign).max()
    };
    // What a read prints when it succeeds is the content of files.
    let stdout = if end.failed || !connected { end.stdout.as_str() } else { "" };
    strongest(&end.stderr, true).max(strongest(stdout, false))
}

fn shows(line: &str, signs: &[&str]) -> bool {
    let starts_word = |at: usize| !line[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
    signs.iter().any(|sign| line.contains(sign) && line.match_indices(sign).any(|(at, _)| starts_word(at)))
}

/// A test may be named after the error that it handles.
fn names_a_test(line: &str) -> bool {
    const STARTS: [&str; 9] = ["ok ", "not ok ", "# subtest:", "✔", "✓", "✖", "✕", "=== run", "--- pass"];
    (STARTS.iter().any(|start| line.trim_start().starts_with(start)) && !line.contains("skip"))
        || line.ends_with("... ok")
}
