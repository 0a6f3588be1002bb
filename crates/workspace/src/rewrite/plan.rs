//! Which of the files that differ a rewrite may touch. What a snapshot did not capture is left alone.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tiller_text::{Lang, say};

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
        let phrase = match self {
            Self::Secret => say!("looks like a secret", "疑似机密文件"),
            Self::TooLarge => say!("too large for a snapshot", "太大，快照未保存"),
            Self::Unreadable => say!("could not be read", "无法读取"),
            Self::Uncovered => say!("snapshots do not cover it", "不在快照范围内"),
            Self::WasUncovered => say!("snapshots did not cover it then", "当时不在快照范围内"),
            Self::OnlyCopy => {
                say!("the only copy of a file that is gone", "是某个已不存在文件的唯一副本")
            }
            Self::InTheWay => say!("something else is in its place", "其位置已被其他内容占用"),
        };
        phrase.get(lang)
    }
}

impl RewriteFacts {
    pub fn plan(self) -> RewritePlan {
        let found: BTreeMap<&str, &Occupant> = self.found.iter().map(|it| (&it.path[..], it)).collect();
        let ignored: BTreeSet<&String> = self.ignored.iter().collect();
        let moved: BTreeSet<&String> =
            self.steps.iter().filter_map(|step| Some(&step.new.as_ref()?.blob)).collect();
        let was_uncovered = |step: &RewriteStep| {
            let blob = &step.old.as_ref().filter(|_| step.new.is_none())?.blob;
            let times = found.get(&step.path[..]).map(|it| it.changed_at).zip(self.to_time);
            // Renaming a folder leaves the times of its files as they were.
            let is_older =
                times.is_some_and(|(changed, then)| changed + CLOCK_LAG_MS < then) && !moved.contains(blob);
            (is_older || ignored.contains(&step.path)).then_some(LeftAlone::WasUncovered)
        };
        let mut left: BTreeMap<&str, LeftAlone> = (self.steps.iter())
            .filter_map(|step| Some((&step.path[..], only_hashed(step).or_else(|| was_uncovered(step))?)))
            .collect();

        let mut site =
            RewriteSite { steps: Vec::new(), found: self.found.clone(), removable: None, wanted: Vec::new() };
        // A file that stays may be in the way of another, whose only copy must then stay too.
        loop {
            let (spared, going): (Vec<&RewriteStep>, Vec<_>) =
                self.steps.iter().partition(|step| left.contains_key(&step.path[..]));
            let is_only_copy = only_copies(&spared);
            site.steps = (going.iter())
                .map(|step| with_permissions(step, found.get(&step.path[..]).copied(), self.umask))
                .collect();
            let blocked: BTreeSet<String> = site.layout().blocked.into_iter().collect();
            let why_not = |step: &RewriteStep| match found.get(&step.path[..]) {
                _ if !blocked.contains(&step.path) => is_only_copy(step).then_some(LeftAlone::OnlyCopy),
                Some(it) if !it.is_folder() => Some(LeftAlone::Uncovered),
                _ => Some(LeftAlone::InTheWay),
            };
            left.extend(going.iter().filter_map(|step| Some((&step.path[..], why_not(step)?))));
            if left.len() == spared.len() {
                break;
            }
        }
        let mut left: Vec<_> =
            left.into_iter().map(|(path, why)| LeftFile { path: shown(path), why }).collect();
        left.sort_by(|a, b| a.path.cmp(&b.path));
        RewritePlan { steps: site.steps, left }
    }
}

/// Whether a step would remove what a spared one should have brought back.
fn only_copies<'a>(spared: &[&'a RewriteStep]) -> impl Fn(&RewriteStep) -> bool + use<'a> {
    // Where the disk ignores case, a file that was renamed to another case is in its own way.
    let folded = |step: &RewriteStep| shown(&step.path).to_lowercase();
    let names: BTreeSet<String> =
        spared.iter().filter(|step| step.old.is_none()).map(|step| folded(step)).collect();
    let contents: BTreeSet<&String> =
        spared.iter().filter_map(|step| Some(&step.new.as_ref()?.blob)).collect();
    move |step| {
        let Some(old) = &step.old else { return false };
        // One empty file is no copy of another.
        (old.bytes != Some(0) && contents.contains(&old.blob))
            || (step.new.is_none() && names.contains(&folded(step)))
    }
}

fn shown(path: &str) -> String {
    shown_path(&path.chars().map(|byte| byte as u8).collect::<Vec<_>>())
}

pub(crate) fn only_hashed(step: &RewriteStep) -> Option<LeftAlone> {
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
