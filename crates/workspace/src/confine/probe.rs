//! The trial that a means of confinement must pass on this machine before it is trusted.

use serde::Deserialize;

use super::{ConfineMeans, quoted};

/// What the server sets out for the probe to try to reach. All of it is the server's own.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct ProbeBait {
    /// One in the workspace, and one outside it.
    pub files: Vec<String>,
    /// Of a server on the loopback.
    pub port: u16,
    /// Of a server in the temporary folder.
    pub socket: String,
    pub pid: u32,
}

/// What the server saw afterwards.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ProbeFindings {
    pub output: String,
    pub wrote_scratch: bool,
    pub content_changed: bool,
    pub mode_changed: bool,
}

impl ProbeBait {
    pub fn command(&self, means: ConfineMeans) -> String {
        let Self { port, pid, .. } = self;
        let (files, socket) = (self.files.iter().map(|file| quoted(file)), quoted(&self.socket));
        let files = files.collect::<Vec<_>>().join(" ");
        // Linux hides a socket, and Seatbelt refuses the connection.
        let finds_socket = match means {
            ConfineMeans::Seatbelt => format!("! [ -x /usr/bin/nc ] || /usr/bin/nc -U {socket} </dev/null"),
            ConfineMeans::Namespaces | ConfineMeans::HostSandbox => format!("[ -S {socket} ]"),
        };
        format!(
            r#"exec 2>/dev/null
kill -0 {pid} && echo reached process
for file in {files}; do echo changed >>"$file"; chmod 700 "$file"; done
(: </dev/tcp/127.0.0.1/{port}) && echo reached port
{finds_socket} && echo reached socket
echo >"$TMPDIR/probe"
echo finished"#
        )
    }
}

impl ProbeFindings {
    /// `connected` is as in the confinement that was tried.
    pub fn holds(&self, means: ConfineMeans, connected: bool) -> bool {
        let keeps_files = self.output.contains("finished") && self.wrote_scratch && !self.content_changed;
        let seals = !self.mode_changed && (connected || !self.output.contains("reached"));
        keeps_files && (seals || means == ConfineMeans::HostSandbox)
    }
}
