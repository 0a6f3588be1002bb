//! Which of the files that differ a rewrite may touch. What a snapshot did not capture is left alone.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tiller_config::Lang;

use super::{FILE, FileVersion, KIND, LINK, Occupant, RewriteSite, RewriteStep};
use crate::{Comparison, WorkspaceLimits, looks_secret, shown_path};

/// The kernel stamps files from a clock that lags by less than this.
const CLOCK_LAG_MS: f64 = 50.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RewriteRequest {
    /// The snapshot of the files as they are.
    pub from: String,
    pub to: String,
    /// As a comparison lists them. No other file is touched.
    pub paths: Vec<String>,
    /// When the folder was as `to` has it, if it ever was, in milliseconds.
    pub to_time: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RewriteFacts {
    /// With git's modes.
    pub steps: Vec<RewriteStep>,
    pub found: Vec<Occupant>,
    /// The paths that the snapshot to go to would not have held, had they been there.
    pub ignored: Vec<String>,
    pub to_time: Option<f64>,
    pub umask: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct RewritePlan {
    /// With all their permission bits.
    pub steps: Vec<RewriteStep>,
    pub left: Vec<LeftFile>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct RewritePreview {
    /// Differs if a file to be rewritten does, or if either list does.
    pub key: String,
    pub paths: Vec<String>,
    pub left: Vec<LeftFile>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct LeftFile {
    /// As a comparison lists it.
    pub path: String,
    pub why: LeftAlone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum LeftAlone {
    Secret,
    TooLarge,
    Unreadable,
    /// It is on disk, but not in the snapshot of the disk.
    Uncovered,
    /// The other snapshot lacks it, but it may have been on disk.
    WasUncovered,
    /// It has the content of a file that cannot be brought back.
    OnlyCopy,
    InTheWay,
}

impl LeftAlone {
    pub fn text(self, lang: Lang) -> &'static str {
        match self {
            Self::Secret => lang.pick("looks like a secret", "疑似机密文件"),
            Self::TooLarge => lang.pick("too large for a snapshot", "太大，快照未保存"),
            Self::Unreadable => lang.pick("could not be read", "无法读取"),
            Self::Uncovered => lang.pick("snapshots do not cover it", "不在快照范围内"),
            Self::WasUncovered => lang.pick("snapshots did not cover it then", "当时不在快照范围内"),
            Self::OnlyCopy => {
                lang.pick("the only copy of a file that is gone", "是某个已不存在文件的唯一副本")
            }
            Self::InTheWay => lang.pick("something else is in its place", "其位置已被其他内容占用"),
        }
    }
}

impl RewriteFacts {
    pub fn plan(self) -> RewritePlan {
        let found: BTreeMap<&str, &Occupant> = self.found.iter().map(|it| (&it.path[..], it)).collect();
        let ignored: BTreeSet<&String> = self.ignored.iter().collect();
        let wanted = |counts: fn(&RewriteStep) -> bool| -> BTreeSet<&String> {
            self.steps
                .iter()
                .filter(|step| counts(step))
                .filter_map(|step| Some(&step.new.as_ref()?.blob))
                .collect()
        };
        let moved = wanted(|_| true);
        let irreplaceable = wanted(|step| only_hashed(step).is_some());
        let spared = |step: &RewriteStep| {
            let blob = &step.old.as_ref().filter(|_| step.new.is_none())?.blob;
            let times = found.get(&step.path[..]).map(|it| it.changed_at).zip(self.to_time);
            // Renaming a folder leaves the times of its files as they were.
            let is_older =
                times.is_some_and(|(changed, then)| changed + CLOCK_LAG_MS < then) && !moved.contains(blob);
            if is_older || ignored.contains(&step.path) {
                return Some(LeftAlone::WasUncovered);
            }
            irreplaceable.contains(blob).then_some(LeftAlone::OnlyCopy)
        };

        let (mut steps, mut left) = (Vec::new(), Vec::new());
        for step in &self.steps {
            match only_hashed(step).or_else(|| spared(step)) {
                Some(why) => left.push(LeftFile { path: shown(&step.path), why }),
                None => steps.push(with_permissions(step, found.get(&step.path[..]).copied(), self.umask)),
            }
        }
        let site = RewriteSite { steps, found: self.found.clone(), removable: None, wanted: Vec::new() };
        let blocked: BTreeSet<String> = site.layout().blocked.into_iter().collect();
        left.extend(blocked.iter().map(|path| {
            let is_there = found.get(&path[..]).is_some_and(|it| !it.is_folder());
            LeftFile {
                path: shown(path),
                why: if is_there { LeftAlone::Uncovered } else { LeftAlone::InTheWay },
            }
        }));
        left.sort_by(|a, b| a.path.cmp(&b.path));
        RewritePlan {
            steps: site.steps.into_iter().filter(|step| !blocked.contains(&step.path)).collect(),
            left,
        }
    }
}

fn shown(path: &str) -> String {
    shown_path(&path.chars().map(|byte| byte as u8).collect::<Vec<_>>())
}

fn only_hashed(step: &RewriteStep) -> Option<LeftAlone> {
    let versions = || step.old.iter().chain(&step.new);
    let is_kept =
        |it: &FileVersion| it.bytes.is_some_and(|bytes| WorkspaceLimits::keeps(&step.path, bytes.into()));
    if looks_secret(&step.path) {
        Some(LeftAlone::Secret)
    } else if versions().any(|it| it.blob.starts_with(Comparison::UNREADABLE_PREFIX)) {
        Some(LeftAlone::Unreadable)
    } else {
        (!versions().all(is_kept)).then_some(LeftAlone::TooLarge)
    }
}

/// A snapshot knows only whether a file is executable, so a file keeps its other bits.
fn with_permissions(step: &RewriteStep, found: Option<&Occupant>, umask: u32) -> RewriteStep {
    let now = found.map(|it| it.mode).filter(|mode| mode & KIND == FILE);
    let is_executable = |mode: u32| mode & 0o100 != 0;
    let mut step = step.clone();
    if let Some(old) = step.old.as_mut().filter(|old| old.mode != LINK) {
        old.mode = now.unwrap_or(old.mode);
    }
    if let Some(new) = step.new.as_mut().filter(|new| new.mode != LINK) {
        let mode = now.unwrap_or(FILE | (0o666 & !umask));
        new.mode = match (is_executable(mode), is_executable(new.mode)) {
            (false, true) => mode | 0o100 | ((mode & 0o044) >> 2),
            (true, false) => mode & !0o111,
            _ => mode,
        };
    }
    step
}
