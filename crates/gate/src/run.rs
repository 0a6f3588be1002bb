//! How a call that was let through is run.

use serde::{Deserialize, Serialize};
use tiller_shell::checks::{Act, acts, launched};
use tiller_shell::{Effect, ShellDialect, analyze};
use tiller_text::Lang;
use tiller_workspace::{ConfinementLevel, WorkspaceWrites, keeping_python_guard};

use crate::tools::{ToolKind, kind_of};
use crate::verdict::{AskReason, Verdict};
use crate::{CallEffect, GateCall, GateConfig, GateNeeds, GateRequest, examine, only_reads};

/// How the same command last ended in this session, if it did not succeed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum EarlierRun {
    /// Confinement stopped it.
    Stopped,
    /// It failed while confined, without asking for a wider sandbox. Some models ask on every call, so for them
    /// a repeat proves nothing.
    Failed,
    /// It ran unconfined, and the host's own sandbox stopped it.
    HostDenied,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum GateRun {
    /// As the host would run it.
    Free,
    Confined {
        connected: bool,
        writes: WorkspaceWrites,
    },
    /// With the session's own permission.
    Unconfined {
        /// The person is told of the files that it changes.
        watched: bool,
        /// Its request for a wider sandbox goes on to the host, which asks the person itself.
        may_escalate: bool,
    },
    /// Able to change a trial's copy alone. `line` runs in the command's place.
    InCopy {
        line: String,
    },
}

pub fn how_to_run(request: &GateRequest) -> GateRun {
    let run = if_read_only(request);
    let line = request.call.input.as_deref().filter(|_| kind_of(&request.call.tool) == Some(ToolKind::Bash));
    match line.filter(|_| request.own_copy().is_some() && !matches!(run, GateRun::Confined { .. })) {
        // Only a check's line is altered. In any other, the same words may be meant for a file.
        Some(line)
            if builds(line)
                && !line.contains("<<")
                && request.assess(Lang::En).1.effect != CallEffect::Changes =>
        {
            GateRun::InCopy { line: keeping_python_guard(line) }
        }
        Some(line) => GateRun::InCopy { line: line.into() },
        None => run,
    }
}

fn if_read_only(request: &GateRequest) -> GateRun {
    let GateRequest { call, restrictions, .. } = request;
    let is_read_only = GateNeeds::of(restrictions).confinement;
    if !is_read_only || !matches!(kind_of(&call.tool), Some(ToolKind::Bash | ToolKind::PowerShell)) {
        return GateRun::Free;
    }
    let (verdict, finding) = request.assess(Lang::En);
    let connected = finding.effect == CallEffect::Reads;
    let is_listed = connected && is_listed(request);
    let was_allowed_unconfined =
        matches!(verdict, Verdict::Ask(AskReason::Unconfined | AskReason::FirstChange | AskReason::Risk));
    if was_allowed_unconfined || is_listed || request.level == ConfinementLevel::None {
        let may_escalate = request.earlier == Some(EarlierRun::HostDenied) && verdict != Verdict::Allow;
        let watched =
            was_allowed_unconfined || !connected || (is_listed && !only_reads(&without_scratch(call)));
        return GateRun::Unconfined { watched, may_escalate };
    }
    let builds = call.input.as_deref().is_some_and(builds);
    GateRun::Confined {
        connected,
        writes: if builds { WorkspaceWrites::Discarded } else { WorkspaceWrites::Refused },
    }
}

/// Whether the person's lists name the whole tool, or a change such as `git fetch`, which confinement would stop.
/// A line that also runs an unknown program does not count: that program was allowed only to run confined.
fn is_listed(GateRequest { call, config, .. }: &GateRequest) -> bool {
    let runs_a_program = || {
        let commands = analyze(call.input.as_deref().unwrap_or_default(), ShellDialect::Bash, &[]).commands;
        commands.iter().any(|command| command.program_effect == Effect::Unknown)
    };
    config.names(&call.tool)
        || (examine(call, &GateConfig::default(), Lang::En).effect == CallEffect::Changes
            && examine(&without_scratch(call), config, Lang::En).effect == CallEffect::Reads
            && !runs_a_program())
}

fn without_scratch(call: &GateCall) -> GateCall {
    GateCall { scratch: None, ..call.clone() }
}

/// Equal for a command and its repeat, however the scratch folder `temp` is spelled or quoted.
pub fn run_key(command: &str, directory: &str, temp: Option<&str>) -> String {
    let command = command.trim().replace('"', "").replace("${TMPDIR}", "$TMPDIR");
    format!("{directory}\0{}", command.replace(temp.unwrap_or("$TMPDIR"), "$TMPDIR"))
}

/// Checks leave reports and build output in the workspace, and any Cargo command may write its lock file.
fn builds(line: &str) -> bool {
    analyze(line, ShellDialect::Bash, &[]).commands.iter().any(|command| {
        launched(&command.argv).program == "cargo"
            || acts(&command.argv).iter().any(|act| matches!(act, Act::Check(_)))
    })
}
