//! What the server reads about the machine just before a command starts.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Machine {
    pub uid: u32,
    pub gid: u32,
    pub env: Vec<(String, String)>,
    /// Where the command starts.
    pub directory: String,
    /// The text of `/proc/self/mountinfo`. This and the next two are empty outside Linux.
    pub mounts: String,
    /// The text of `/proc/net/unix`.
    pub sockets: String,
    /// The target of `/proc/self/ns/mnt`.
    pub mount_namespace: String,
}

/// A path that exists, and that this user can reach.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct FoundPath {
    pub path: String,
    /// With links resolved.
    pub real: String,
    pub kind: PathKind,
    pub bytes: f64,
    /// In milliseconds.
    pub modified: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum PathKind {
    Folder,
    /// A socket or a named pipe. A read-only mount does not stop what is sent through one.
    Channel,
    File,
}

const MAX_MOUNT_DEPTH: usize = 16;

pub(super) struct Mount<'a> {
    pub path: String,
    pub options: &'a str,
    /// Another mount lies over it, so its path leads elsewhere.
    pub is_hidden: bool,
}

impl Machine {
    pub(super) fn variable(&self, name: &str) -> Option<&str> {
        self.env.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// In the order they were mounted. A bound namespace holds no files, and may be missing from a new one.
    pub(super) fn mounts(&self) -> Vec<Mount<'_>> {
        let row = |line| match str::split(line, ' ').collect::<Vec<_>>()[..] {
            [id, parent, _, _, path, options, ..] => Some((id, parent, path, options)),
            _ => None,
        };
        let rows: Vec<_> =
            self.mounts.lines().filter(|it| !it.contains(" - nsfs ")).filter_map(row).collect();
        let by_id: BTreeMap<_, _> = rows.iter().map(|&(id, parent, path, _)| (id, (parent, path))).collect();
        let places: BTreeSet<_> = by_id.values().copied().collect();
        let is_covered = |&(parent, path): &(&str, &str)| {
            path.match_indices('/').any(|(at, _)| places.contains(&(parent, &path[..at])))
        };
        let mount = |&(id, parent, path, options): &(&str, &str, &str, _)| {
            let above = |&(parent, _): &(&str, &str)| by_id.get(parent).copied();
            // The root can be its own parent.
            let mut chain = std::iter::successors(Some((parent, path)), above).take(MAX_MOUNT_DEPTH);
            let is_topped = path != "/" && places.contains(&(id, path));
            Mount { path: unescaped(path), options, is_hidden: is_topped || chain.any(|it| is_covered(&it)) }
        };
        rows.iter().map(mount).collect()
    }

    /// Those that are bound here, and the usual places of those that a container engine serves from elsewhere.
    pub(super) fn socket_paths(&self) -> Vec<String> {
        const IN_HOME: [&str; 9] = [
            ".docker/run/docker.sock",
            ".docker/desktop/docker.sock",
            ".docker/desktop/docker-cli.sock",
            ".docker/desktop/docker.raw.sock",
            ".colima/default/docker.sock",
            ".rd/docker.sock",
            ".orbstack/run/docker.sock",
            ".local/share/containers/podman/machine/podman.sock",
            ".local/share/containers/podman/machine/qemu/podman.sock",
        ];
        let bound = self.sockets.lines().filter_map(|line| Some(line[line.find(" /")? + 1..].to_owned()));
        let home = self.variable("HOME").into_iter();
        let usual = home.flat_map(|home| IN_HOME.map(|path| format!("{home}/{path}")));
        let named = self.env.iter().filter_map(|(_, value)| value.strip_prefix("unix://").map(String::from));
        bound.chain(usual).chain(named).collect()
    }
}

/// The characters that a mount table writes in octal. The backslash comes first, for [`escaped`].
const ESCAPES: [(&str, &str); 4] = [("\\", r"\134"), (" ", r"\040"), ("\t", r"\011"), ("\n", r"\012")];

pub(super) fn escaped(path: &str) -> String {
    ESCAPES.iter().fold(path.into(), |path, (plain, code)| path.replace(plain, code))
}

fn unescaped(field: &str) -> String {
    ESCAPES.iter().rev().fold(field.into(), |path, (plain, code)| path.replace(code, plain))
}
