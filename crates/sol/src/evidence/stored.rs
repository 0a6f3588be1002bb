//! The evidence as session records hold it. These shapes are a format: every later release must read them.

use serde::{Deserialize, Serialize};
use tiller_shell::checks::{Check, CheckKind, Ecosystem, FailedTest, Scope, Selection, TestCounts, Via};
use tiller_workspace::Snapshot;

use super::CheckResult;
use super::command::Command;
use super::refusal::{Purpose, Refusal};
use super::run::{Failures, RanOn, Run};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The disk after a call or between two, and what changed on the way there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiskChange {
    pub snapshot: Snapshot,
    #[serde(default, skip_serializing_if = "is_default")]
    pub files: Vec<String>,
    /// Files changed that are not listed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub more: bool,
    /// What checks made. An entry that ends in `/` is a folder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub products: Vec<String>,
}

/// What a call did. It needs no other event, so a subagent's calls are stored in the same way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct StoredCall {
    /// Absent for a subagent's call, and for one of Sol's own.
    #[serde(skip_serializing_if = "is_default")]
    pub id: Option<String>,
    /// Absent if it never began.
    #[serde(skip_serializing_if = "is_default")]
    pub disk: Option<DiskChange>,
    #[serde(skip_serializing_if = "is_default")]
    pub runs: Vec<StoredRun>,
    #[serde(skip_serializing_if = "is_default")]
    pub outside: Vec<OutsideWrite>,
    #[serde(skip_serializing_if = "is_default")]
    pub browsed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub refused: Option<StoredRefusal>,
    /// Commands that were refused earlier and have now run.
    #[serde(skip_serializing_if = "is_default")]
    pub allowed: Vec<String>,
    /// Present if it ran a check in a fresh shell, so that its line in the log says all the rest.
    #[serde(skip_serializing_if = "is_default")]
    pub start: Option<CallStart>,
    #[serde(skip_serializing_if = "is_default")]
    pub planned: Option<PlannedRun>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CallStart {
    /// From the workspace.
    #[serde(skip_serializing_if = "is_default")]
    pub directory: String,
    /// The gate asked the person about it.
    #[serde(skip_serializing_if = "is_default")]
    pub asked: bool,
}

/// A run of the very line that a plan lists.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlannedRun {
    /// A digest.
    pub line: u32,
    pub succeeded: Option<bool>,
}

/// A file tool's write to somewhere that snapshots do not cover.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OutsideWrite {
    pub path: String,
    /// The ignored folder that holds it.
    pub ignored_folder: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredRun {
    command: String,
    #[serde(default, skip_serializing_if = "is_default")]
    directory: String,
    starts: Vec<u32>,
    spelling: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    check: Option<StoredCheck>,
    #[serde(default, skip_serializing_if = "is_default")]
    true_kind: Option<CheckKind>,
    #[serde(default, skip_serializing_if = "is_default")]
    stands_for: Option<StoredCheck>,
    #[serde(default, skip_serializing_if = "is_default")]
    selection: StoredSelection,
    #[serde(with = "StoredResult")]
    result: CheckResult,
    ran_on: StoredRanOn,
    #[serde(default, skip_serializing_if = "is_default")]
    failures: StoredFailures,
    /// How many tests passed, and how many failed.
    #[serde(default, skip_serializing_if = "is_default")]
    counts: Option<(u32, u32)>,
    #[serde(default, skip_serializing_if = "is_default")]
    job: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    followed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    began: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "CheckResult", rename_all = "camelCase")]
enum StoredResult {
    Passed,
    Failed,
    Masked,
    Unknown,
    NoTests,
    Unproven,
    Watching,
    Running,
    Unfinished,
    Stopped,
    Confined,
    NotStarted,
    NoSuchScript,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum StoredRanOn {
    Snapshot(String),
    Midway,
    Stashed,
    Unseen,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct StoredCheck {
    runner: String,
    kind: CheckKind,
    ecosystem: Ecosystem,
    via: Via,
    #[serde(default, skip_serializing_if = "is_default")]
    directory: String,
    #[serde(default, skip_serializing_if = "is_default")]
    targets: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    filters: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    extras: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct StoredSelection {
    names: Vec<String>,
    excluded: Vec<String>,
    packages: Vec<String>,
    unknown: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredFailures {
    /// Each is a file and a name.
    tests: Vec<(String, String)>,
    complete: bool,
    #[serde(default)]
    ran_tests: bool,
    stopped_early: bool,
    digest: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredRefusal {
    what: String,
    #[serde(default, skip_serializing_if = "is_default")]
    check: Option<StoredCheck>,
    #[serde(default, skip_serializing_if = "is_default")]
    edits: bool,
}

impl From<Check> for StoredCheck {
    fn from(Check { runner, kind, ecosystem, via, scope, inconclusive: _ }: Check) -> Self {
        let Scope { directory, targets, filters, extras } = scope;
        Self { runner, kind, ecosystem, via, directory, targets, filters, extras }
    }
}

impl From<StoredCheck> for Check {
    fn from(check: StoredCheck) -> Self {
        let StoredCheck { runner, kind, ecosystem, via, directory, targets, filters, extras } = check;
        Self {
            runner,
            kind,
            ecosystem,
            via,
            scope: Scope { directory, targets, filters, extras },
            inconclusive: None,
        }
    }
}

impl From<Run> for StoredRun {
    fn from(Run { command, result, ran_on, failures, counts, job, is_followed, began }: Run) -> Self {
        let Selection { names, excluded, packages, unknown } = command.selection;
        Self {
            command: command.text,
            directory: command.directory,
            starts: command.starts,
            spelling: command.spelling,
            check: command.check.map(Into::into),
            true_kind: command.true_kind,
            stands_for: command.stands_for.map(Into::into),
            selection: StoredSelection { names, excluded, packages, unknown },
            result,
            ran_on: match ran_on {
                RanOn::Snapshot(id) => StoredRanOn::Snapshot(id),
                RanOn::Midway => StoredRanOn::Midway,
                RanOn::Stashed => StoredRanOn::Stashed,
                RanOn::Unseen => StoredRanOn::Unseen,
            },
            failures: StoredFailures {
                tests: failures.tests.into_iter().map(|test| (test.file, test.name)).collect(),
                complete: failures.is_complete,
                ran_tests: failures.ran_tests,
                stopped_early: failures.stopped_early,
                digest: failures.digest,
            },
            job,
            followed: is_followed,
            began,
            counts: counts.map(|counts| (counts.passed, counts.failed)),
        }
    }
}

impl From<StoredRun> for Run {
    fn from(run: StoredRun) -> Self {
        let StoredSelection { names, excluded, packages, unknown } = run.selection;
        Self {
            command: Command {
                text: run.command,
                directory: run.directory,
                check: run.check.map(Into::into),
                true_kind: run.true_kind,
                stands_for: run.stands_for.map(Into::into),
                selection: Selection { names, excluded, packages, unknown },
                starts: run.starts,
                spelling: run.spelling,
            },
            result: run.result,
            ran_on: match run.ran_on {
                StoredRanOn::Snapshot(id) => RanOn::Snapshot(id),
                StoredRanOn::Midway => RanOn::Midway,
                StoredRanOn::Stashed => RanOn::Stashed,
                StoredRanOn::Unseen => RanOn::Unseen,
            },
            failures: Failures {
                tests: run.failures.tests.into_iter().map(|(file, name)| FailedTest { name, file }).collect(),
                is_complete: run.failures.complete,
                ran_tests: run.failures.ran_tests,
                stopped_early: run.failures.stopped_early,
                digest: run.failures.digest,
            },
            job: run.job,
            is_followed: run.followed,
            began: run.began,
            counts: run.counts.map(|(passed, failed)| TestCounts { passed, failed }),
        }
    }
}

impl From<Refusal> for StoredRefusal {
    fn from(Refusal { what, purpose }: Refusal) -> Self {
        let edits = matches!(purpose, Purpose::EditCode | Purpose::EditProse);
        Self {
            what,
            check: if let Purpose::Check(check) = purpose { Some(check.into()) } else { None },
            edits,
        }
    }
}

impl From<StoredRefusal> for Refusal {
    fn from(StoredRefusal { what, check, edits }: StoredRefusal) -> Self {
        let otherwise = if edits { Purpose::EditCode } else { Purpose::Other };
        Self { what, purpose: check.map_or(otherwise, |check| Purpose::Check(check.into())) }
    }
}

/// What still matters of the evidence that a version 1 record held for subagents.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct EvidenceV1 {
    pub changed_at: u32,
    pub files: Vec<String>,
    pub runs: Vec<RunV1>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct RunV1 {
    pub step: StepV1,
    #[serde(with = "StoredResult")]
    pub result: CheckResult,
    pub started: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct StepV1 {
    pub command: String,
    pub directory: String,
}
