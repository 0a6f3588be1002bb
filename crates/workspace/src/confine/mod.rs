//! Running a command confined: how each platform is told to, and whether it was seen to hold.

mod caches;
mod cover;
mod level;
mod machine;
mod namespaces;
mod probe;
mod seatbelt;
mod stop;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use caches::CACHES_BY_FILE_TIME;
pub use cover::CopyCover;
pub use level::{ConfineMeans, ConfinementLevel};
pub use machine::{FoundPath, Machine, PathKind};
pub use namespaces::DEVICES;
pub use probe::{ProbeBait, ProbeFindings};
pub use stop::{CommandEnd, StopSign, stop_sign};

/// What one command may do. Every path is absolute, with links resolved.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Confinement {
    pub means: ConfineMeans,
    /// The folder that it works in.
    pub workspace: String,
    /// It keeps the network, services' sockets and its view of other processes.
    pub connected: bool,
    pub writes: WorkspaceWrites,
    pub folders: ScratchFolders,
    #[serde(default)]
    pub cover: Option<CopyCover>,
    #[serde(default)]
    pub stand_in: Option<StandIn>,
}

/// A copy that is also shown at its original's path, so that an install which names that path loads the copy.
/// Only namespaces can do it.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct StandIn {
    pub copy: String,
    pub original: String,
    /// Both have a `.git` folder. The original's stays in view, because the copy's reads its objects.
    pub shares_history: bool,
}

/// What becomes of a write to the workspace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum WorkspaceWrites {
    Refused,
    /// It lasts until the command ends. Where the machine cannot do that, it is refused.
    Discarded,
    /// For a copy of a project. The host's sandbox takes one folder, so there the copy must lie in the
    /// scratch folders' `root`.
    Kept,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct ScratchFolders {
    /// Holds `temp` and `caches`.
    pub root: String,
    /// The command's `TMPDIR`.
    pub temp: String,
    pub caches: String,
    /// This command's alone: its mount tables, and the writes to be discarded.
    pub run: String,
    /// Where `/dev`, `/run` and `/tmp` are put together.
    pub stage: String,
}

/// How to start a confined command.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ConfinedLaunch {
    /// The Bash line to run in the command's place. It finds the command in `env`.
    pub line: String,
    pub env: Vec<(String, String)>,
    /// The one folder that the host's sandbox is to leave writable. Absent when `line` confines by itself.
    pub host_root: Option<String>,
    /// Files to be written in the run's folder, each with its name there.
    pub mount_tables: Vec<(String, String)>,
    /// Names to be made in the temporary folder, for what is shown there of the real `/tmp`.
    pub mount_points: Vec<(String, PathKind)>,
    /// Files of the real `/tmp` to be copied into the temporary folder, each with its name there.
    pub copies: Vec<(String, String)>,
    /// Entries of the temporary folder that the command names as if they were in `/tmp`.
    pub through_tmp: Vec<String>,
}

/// A variable carries the command, so that it needs no quoting and keeps its whole length limit.
const COMMAND: &str = "TILLER_COMMAND";
const RUN_COMMAND: &str = r#"set -- "$TILLER_COMMAND"; unset TILLER_COMMAND; "#;

impl Confinement {
    /// The paths that [`launch`](Self::launch) needs to have looked up.
    pub fn paths_of_interest(&self, command: &str, machine: &Machine) -> Vec<String> {
        match self.means {
            ConfineMeans::Namespaces => namespaces::paths_of_interest(self, command, machine),
            ConfineMeans::Seatbelt | ConfineMeans::HostSandbox => Vec::new(),
        }
    }

    pub fn launch(&self, command: &str, machine: &Machine, found: &[FoundPath]) -> ConfinedLaunch {
        let mut launch = match self.means {
            ConfineMeans::Namespaces => {
                let found: BTreeMap<_, _> = found.iter().map(|found| (found.path.as_str(), found)).collect();
                namespaces::launch(self, command, machine, &found)
            }
            ConfineMeans::Seatbelt => ConfinedLaunch { line: seatbelt::line(self), ..Default::default() },
            ConfineMeans::HostSandbox => ConfinedLaunch {
                line: format!(r#"{RUN_COMMAND}exec bash -c "$1""#),
                host_root: Some(self.folders.root.clone()),
                ..Default::default()
            },
        };
        launch.env.extend(caches::variables(self, command, machine));
        launch.env.push((COMMAND.into(), command.into()));
        launch
    }

    fn writable(&self) -> impl Iterator<Item = &str> {
        let workspace = (self.writes == WorkspaceWrites::Kept).then_some(&self.workspace);
        workspace.into_iter().chain([&self.folders.temp, &self.folders.caches]).map(String::as_str)
    }
}

/// One word for Bash.
pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
