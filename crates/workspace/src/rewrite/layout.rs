//! Which folders a rewrite removes and makes, and what stands in its way.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{KIND, Occupant, RewriteStep};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct RewriteSite {
    pub steps: Vec<RewriteStep>,
    pub found: Vec<Occupant>,
    /// The only folders that may go. Without it, any that the steps leave empty.
    pub removable: Option<Vec<String>>,
    /// Folders to make even if no step needs them.
    pub wanted: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct RewriteLayout {
    /// Deepest first.
    pub removed: Vec<RemovedFolder>,
    /// Topmost first.
    pub made: Vec<String>,
    /// For each step, the nearest folder that is there throughout, where its files wait. Empty for the top.
    pub benches: Vec<String>,
    /// The steps that have something in their way.
    pub blocked: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct RemovedFolder {
    pub path: String,
    pub permissions: u32,
}

/// Deepest first.
fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at])
}

impl RewriteSite {
    pub fn layout(&self) -> RewriteLayout {
        let found: BTreeMap<&str, &Occupant> = self.found.iter().map(|it| (&it.path[..], it)).collect();
        let is_folder = |path: &str| found.get(path).is_some_and(|it| it.is_folder());
        let paths = |wanted: fn(&RewriteStep) -> bool| {
            self.steps.iter().filter(move |step| wanted(step)).map(|step| &step.path[..])
        };
        let mut needed: BTreeSet<&str> = paths(|step| step.new.is_some()).flat_map(folders_of).collect();
        needed.extend(self.wanted.iter().map(String::as_str));
        let mut leaving: BTreeSet<&str> = paths(|step| step.new.is_none()).collect();
        let mut departures = BTreeMap::<&str, u32>::new();
        for folder in leaving.iter().copied().filter_map(|path| folders_of(path).next()) {
            *departures.entry(folder).or_default() += 1;
        }

        let mut layout = RewriteLayout::default();
        // A folder sorts before what it holds.
        for (&path, folder) in
            found.iter().rev().filter(|(path, it)| it.is_folder() && !needed.contains(*path))
        {
            let may_go = self.removable.as_ref().is_none_or(|only| only.contains(&folder.path));
            if may_go && folder.entries == Some(departures.get(path).copied().unwrap_or(0)) {
                leaving.insert(path);
                *departures.entry(folders_of(path).next().unwrap_or_default()).or_default() += 1;
                layout.removed.push(RemovedFolder { path: path.into(), permissions: folder.mode & !KIND });
            }
        }
        let is_taken = |path: &str| found.contains_key(path) && !leaving.contains(path);
        let is_blocked = |path: &&str| {
            is_taken(path) || folders_of(path).any(|folder| is_taken(folder) && !is_folder(folder))
        };
        layout.blocked = paths(|step| step.old.is_none()).filter(is_blocked).map(Into::into).collect();
        layout.made = needed.into_iter().filter(|folder| !is_folder(folder)).map(Into::into).collect();
        let stays = |folder: &&str| is_folder(folder) && !leaving.contains(folder);
        layout.benches =
            paths(|_| true).map(|path| folders_of(path).find(stays).unwrap_or("").into()).collect();
        layout
    }
}
