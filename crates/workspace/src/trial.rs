//! The lasting copy of a project in which one trial works.

use serde::{Deserialize, Serialize};
use tiller_text::{Lang, say};

use crate::{CopyFailure, SnapshotFailure};

const MB: u64 = 1 << 20;
const MOST_COPIED_BYTES: u64 = 4096 * MB;
/// Left free for DSH's logs and for what the trials build.
const SPARE_BYTES: u64 = 256 * MB;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum TrialCopyState {
    /// It was never finished, or its folder has been deleted.
    #[default]
    Absent,
    Present,
    /// Its files are gone, and a snapshot of them is kept.
    Removed,
    /// Its removal was cut short.
    HalfRemoved,
}

const MOST_NAMED: usize = 5;

/// Where a copy's test results may not be those that its changes would give in the workspace.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct TrialGaps {
    /// Secrets and large data that the copy was not given.
    pub lacks: Vec<String>,
    pub duplicates: Vec<ChangedDuplicate>,
    /// Changed files of the repository that lie outside the session's folder.
    pub outside: Vec<String>,
}

/// A changed package that is installed as a duplicate of its files. Times are in milliseconds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ChangedDuplicate {
    pub source: String,
    pub changed_at: u64,
    pub installed_at: u64,
}

impl TrialGaps {
    pub fn lacking(&self) -> Option<String> {
        (!self.lacks.is_empty()).then(|| named(&self.lacks))
    }

    /// Why passing tests do not show that the changes work, and what to do.
    pub fn doubt(&self, tested_at: Option<u64>, lang: Lang) -> Option<String> {
        let outside = named(&self.outside);
        let was_tested_old = |it: &&ChangedDuplicate| {
            it.installed_at <= it.changed_at || tested_at.is_some_and(|tested| tested < it.installed_at)
        };
        match self.duplicates.iter().find(was_tested_old).map(|it| &it.source) {
            Some(source) => Some(say!(
                lang,
                "The package in `{source}` is installed as a duplicate, and the tests may have loaded its old files. Have the trial install it again, and then rerun them.",
                "`{source}` 中的包是以副本形式安装的，测试加载的可能是它的旧文件。请让这次试做先重新安装它，再重新运行测试。"
            )),
            None if outside.is_empty() => None,
            None => Some(say!(
                lang,
                "The tests ran with changes outside this session's folder, which Apply leaves out: {outside}. Try it from a session at the top of the repository.",
                "测试运行时带有本会话文件夹之外的改动，而“应用”不会带上它们：{outside}。请在仓库顶层的会话中试做。"
            )),
        }
    }
}

fn named(paths: &[String]) -> String {
    let more = (paths.len() > MOST_NAMED).then_some("…");
    paths.iter().map(String::as_str).take(MOST_NAMED).chain(more).collect::<Vec<_>>().join(", ")
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TrialRoom {
    pub copies: u32,
    pub bytes_each: u64,
    pub free_bytes: u64,
}

impl TrialRoom {
    pub fn refusal(self) -> Option<TrialFailure> {
        let megabytes = |bytes: u64| bytes.div_ceil(MB) as u32;
        let needed = self.bytes_each * u64::from(self.copies) + SPARE_BYTES;
        if self.bytes_each > MOST_COPIED_BYTES {
            Some(TrialFailure::TooLarge { megabytes: megabytes(self.bytes_each) })
        } else {
            (needed > self.free_bytes)
                .then(|| TrialFailure::NoRoom { needed: megabytes(needed), free: megabytes(self.free_bytes) })
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum TrialFailure {
    Snapshot {
        why: SnapshotFailure,
    },
    Copy {
        why: CopyFailure,
    },
    TooLarge {
        megabytes: u32,
    },
    /// In megabytes.
    NoRoom {
        needed: u32,
        free: u32,
    },
    TooManyChanges,
    Gone,
}

impl TrialFailure {
    /// Whole sentences: the cause, and what the person can do.
    pub fn text(&self, lang: Lang) -> String {
        let limit = MOST_COPIED_BYTES / MB;
        match self {
            Self::Snapshot { why } => why.text(lang),
            Self::Gone | Self::Copy { why: CopyFailure::SnapshotGone } => say!(
                lang,
                "The files of this trial are no longer in DSH's home. Try its direction again.",
                "DSH 主目录中已没有这次试做的文件。请重新试做它的方向。"
            ),
            Self::Copy { why } => why.text(lang),
            Self::TooLarge { megabytes } => say!(
                lang,
                "The workspace is too large to copy: {megabytes} MB with its dependencies, and the limit is {limit} MB. Use Plan this, which builds in place.",
                "工作区太大，无法复制：连同依赖共 {megabytes} MB，上限为 {limit} MB。请改用“据此制定计划”，直接在原处构建。"
            ),
            Self::NoRoom { needed, free } => say!(
                lang,
                "The copies need {needed} MB, and the disk of DSH's home has {free} MB free. Try fewer, discard a trial, or free some space.",
                "副本需要 {needed} MB，而 DSH 主目录所在磁盘只剩 {free} MB。请减少试做数量、舍弃某次试做，或释放空间。"
            ),
            Self::TooManyChanges => say!(
                lang,
                "The trial changed too many files to list. Have it remove or ignore what it generated.",
                "这次试做改动的文件太多，无法列出。请让它删除或忽略生成的文件。"
            ),
        }
    }
}
