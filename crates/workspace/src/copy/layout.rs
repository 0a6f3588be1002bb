//! What a copy has of the things on disk that no snapshot holds.

use serde::{Deserialize, Serialize};

use crate::{PathKind, looks_secret};

/// An entry of the workspace that is ignored or left out.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct UncoveredEntry {
    pub path: String,
    pub kind: PathKind,
    /// The names in it, if it is a folder.
    pub holds: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum CopyPart {
    Packages,
    Environment,
    /// A build cache or a repository. Only a copy at the workspace's own path has it.
    TiedToPath,
    /// Generated files, data, and whatever else a check may need.
    Other,
    /// A folder with a secret in it, at any depth. Its entries are judged one by one.
    Mixed,
    Secret,
    Dropped,
}

impl UncoveredEntry {
    pub fn part(&self) -> CopyPart {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        let holds = |wanted: &str| self.holds.iter().any(|name| name == wanted);
        let is_secret = |name: &str| looks_secret(&format!("{}/{name}", self.path));
        match self.kind {
            PathKind::Channel => CopyPart::Dropped,
            _ if name == ".git" => CopyPart::TiedToPath,
            PathKind::File if looks_secret(&self.path) => CopyPart::Secret,
            PathKind::File => CopyPart::Other,
            // Python takes bytecode for current if its source has the same size and second.
            PathKind::Folder if name == "__pycache__" => CopyPart::Dropped,
            PathKind::Folder if matches!(name, "node_modules" | "vendor") => CopyPart::Packages,
            PathKind::Folder if holds("pyvenv.cfg") || holds("conda-meta") => CopyPart::Environment,
            PathKind::Folder if holds("CACHEDIR.TAG") || holds("CMakeCache.txt") => CopyPart::TiedToPath,
            PathKind::Folder if self.holds.iter().any(|name| is_secret(name)) => CopyPart::Mixed,
            PathKind::Folder => CopyPart::Other,
        }
    }
}

/// Whether a path stays inside a copy, and out of its repository.
pub fn is_copy_path(path: &str) -> bool {
    let is_plain = |part: &str| !matches!(part, "" | "." | "..") && !part.eq_ignore_ascii_case(".git");
    !path.contains('\0') && path.split('/').all(is_plain)
}

/// The folder that pnpm duplicated into the entry `name` of its `.pnpm`, if that holds one of `paths`.
pub fn installed_from(name: &str, paths: &[String]) -> Option<String> {
    let (_, source) = name.split_once("file+")?;
    let folders = paths.iter().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
    let is_source = |folder: &&str| {
        // The versions of its peers may follow.
        source
            .strip_prefix(&folder.replace('/', "+"))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
    };
    folders.into_iter().find(is_source).map(String::from)
}
