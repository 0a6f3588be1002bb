//! How a call ended, from the markers that the host's tools put in their result text.

/// How a command line ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Exited(i64),
    /// Timed out, killed or aborted.
    CutShort,
    /// It was typed into a terminal, which reports no status.
    Unknown,
    Running,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub status: Status,
    /// The sandbox denied a file access.
    pub denied: bool,
    /// The denial shows that nothing could be written.
    pub read_only: bool,
    /// A persistent shell went back to the workspace.
    pub shell_reset: bool,
}

impl Ending {
    pub fn of(status: Status) -> Self {
        Self { status, denied: false, read_only: false, shell_reset: false }
    }
}

/// Reads the marker lines at the end of a shell tool's result. No marker means exit status 0.
pub fn of_command(result: &str) -> Ending {
    let mut ending = Ending::of(Status::Exited(0));
    let mut cut_short = result.starts_with("Your command timed out after ");
    let mut status = None;
    for line in result.trim_end().lines().rev().take(8) {
        if line.starts_with("The persistent ") && line.contains(" shell was reset") {
            ending.shell_reset = true;
            continue;
        }
        let Some(marker) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) else { break };
        let marker = marker.strip_prefix("status: completed, ").unwrap_or(marker);
        if let Some(code) =
            marker.strip_prefix("exit code: ").or_else(|| marker.strip_prefix("shell exited: code "))
        {
            status = status.or(Some(code.parse().map_or(Status::CutShort, Status::Exited)));
        } else if let Some(mode) = marker.strip_prefix("sandbox: file access denied under ") {
            ending.denied = true;
            ending.read_only = mode.starts_with("read-only");
        } else if marker.starts_with("status: running") || marker.starts_with("status: stopping") {
            status = status.or(Some(Status::Running));
        } else {
            cut_short |= CUT_SHORT.iter().any(|start| marker.starts_with(start));
        }
    }
    ending.status = match status {
        // `timeout` reports 124, and a shell reports SIGINT, SIGKILL and SIGTERM as 128 plus the signal.
        Some(Status::Exited(124 | 130 | 137 | 143)) => Status::CutShort,
        _ if cut_short => Status::CutShort,
        status => status.unwrap_or(Status::Exited(0)),
    };
    ending
}

const CUT_SHORT: &[&str] = &[
    "timed out after ",
    "stopped: ",
    "killed by signal",
    "shell killed by signal",
    "shell exited",
    "status: killed",
    "status: failed",
    "sandbox: the sandbox runner itself failed",
];

/// A job's output always ends with its status; without one, nothing is known yet.
pub fn of_job(result: &str) -> Ending {
    let last = result.trim_end().lines().next_back().unwrap_or_default();
    if last.starts_with("[status: ") && last != "[status: completed]" {
        of_command(result)
    } else {
        Ending::of(Status::Running)
    }
}

/// The job that a command went on as: because it was asked to, or, on DSH 0.2, because it outlasted its
/// timeout. That result has no exit marker, so it would otherwise read as a success.
pub fn started_job(result: &str) -> Option<&str> {
    if let Some(rest) = result.strip_prefix("started background job ") {
        return rest.split_whitespace().next();
    }
    result.trim_end().lines().rev().take(8).find_map(|line| {
        let marker = line.strip_prefix("[still running after ")?.strip_suffix(']')?;
        marker.split_once("moved to background job ").map(|(_, job)| job)
    })
}

/// What the text of a failed call says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// Approval was not given, or the sandbox denied the write.
    Refused,
    /// It was stopped while it ran.
    Interrupted,
    /// It did nothing.
    Other,
}

pub fn of_error(result: &str) -> Failure {
    let first = result.lines().next().unwrap_or_default();
    let text = first.strip_prefix("Error: ").unwrap_or(first);
    let refused = text.starts_with("the user rejected")
        || (text.starts_with("approval for ") && text.ends_with("was cancelled"))
        || text.contains("\" requires approval")
        || text.contains("file access denied under ")
        // How the gate ends its refusal of a risky action that was not confirmed.
        || text.ends_with("this step is left.");
    if refused {
        Failure::Refused
    } else if (text.contains("aborted") && !text.contains("before dispatch")) || text.contains("timed out") {
        Failure::Interrupted
    } else {
        Failure::Other
    }
}
