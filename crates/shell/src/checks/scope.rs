//! How much of a project one run of a check looks at.

use crate::arg::among;

/// In [`Scope::extras`], marks a run that descends into every package of a workspace.
pub const EVERY_PACKAGE: &str = "--workspace";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    /// Where it ran; empty for the starting directory.
    pub directory: String,
    /// The files, folders or test names asked for. None means all.
    pub targets: Vec<String>,
    /// Options that leave something out. An option that is not known counts as one.
    pub filters: Vec<String>,
    /// Options that take in more than a plain run does.
    pub extras: Vec<String>,
}

impl Scope {
    pub fn is_whole(&self) -> bool {
        self.targets.is_empty() && self.filters.is_empty()
    }

    /// Its one target is the folder where projects keep all their tests.
    pub fn names_test_folder(&self) -> bool {
        matches!(&self.targets[..], [only] if among("test tests spec", only))
    }

    pub(super) fn enter(&mut self, directory: &str) {
        self.directory = joined(directory.trim_start_matches("./").trim_end_matches('/'), &self.directory);
    }

    /// `descends`: the runner finds work in subfolders by itself, which a project's script need not.
    pub(super) fn covers(&self, other: &Self, descends: bool) -> bool {
        if !self.filters.iter().all(|filter| other.filters.contains(filter))
            || !other.extras.iter().all(|extra| self.extras.contains(extra))
        {
            return false;
        }
        let everywhere = descends || self.extras.iter().any(|extra| extra == EVERY_PACKAGE);
        if self.directory != other.directory && !everywhere {
            return false;
        }
        if self.names_test_folder() && other.targets.is_empty() && self.directory == other.directory {
            return true;
        }
        let own = self.paths();
        other.paths().iter().all(|path| own.iter().any(|outer| holds(outer, path)))
    }

    fn paths(&self) -> Vec<String> {
        if self.targets.is_empty() {
            return vec![self.directory.clone()];
        }
        self.targets.iter().map(|target| joined(&self.directory, target)).collect()
    }
}

fn joined(directory: &str, path: &str) -> String {
    match (directory, path) {
        ("" | ".", _) => path.to_owned(),
        (_, "") => directory.to_owned(),
        _ if path.starts_with('/') => path.to_owned(),
        _ => format!("{directory}/{path}"),
    }
}

/// A folder holds its files, a file its tests (`a.py::b`, `a.rb:12`), and a module its members (`a.b`).
fn holds(outer: &str, inner: &str) -> bool {
    if outer.is_empty() {
        return !inner.starts_with("..");
    }
    inner
        .strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', ':', '.', '#', '[']))
}
