//! What a call does, whatever restriction holds.

use tiller_shell::{Effect, RiskKind, ShellDialect, analyze_confined};
use tiller_text::{Lang, Phrase, say};

use crate::program::escape_in;
use crate::tools::{CHANGES_FILES, ToolKind, kind_of, sounds_risky};
use crate::{GateCall, GateConfig, push};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CallEffect {
    Reads,
    /// Tests, builds or lints, and otherwise only reads.
    Checks,
    Unknown,
    Changes,
    /// Its input is missing, so there is nothing to show the person either.
    Unreadable,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub effect: CallEffect,
    /// One clause, with the model's own words in backticks.
    pub why: String,
    /// Why the call is hard to undo, if it is.
    pub risk: Option<String>,
    /// It pushes, publishes or deploys the work.
    pub ships: bool,
    /// Its only risk is a plain push of the current branch.
    pub only_pushes: bool,
    /// Command prefixes that would make it a read.
    pub prefixes: Vec<String>,
}

const READS: Phrase = say!("only reads", "只读取");
const SCRATCH: Phrase = say!("writes only a scratch file", "只写入临时文件");
const LISTED: Phrase = say!("is listed in allowTools", "已列入 allowTools");
const UNKNOWN_TOOL: Phrase = say!("is not known to only read", "无法确定是否只读");
const RISKY_TOOL: Phrase =
    say!("is named like a tool that deletes or publishes", "的名称表明它会删除或发布内容");
const UNREADABLE: Phrase = say!("was given input that could not be read", "的输入无法解析");
const ESCALATES: Phrase = say!("asks for a wider sandbox", "请求放宽沙箱限制");
const KEYSTROKES: Phrase = say!("sends keystrokes rather than a whole command", "发送的是按键而非完整命令");
const LEAVES_TOOLS: Phrase =
    say!("lets the program act without calling a tool", "使程序可以绕过工具直接操作");

/// Whether the call is known to change nothing, whatever the person has listed as read-only.
pub fn only_reads(call: &GateCall) -> bool {
    unescalated(call, &GateConfig::default(), Lang::En).effect == CallEffect::Reads
}

pub(crate) fn examine(call: &GateCall, config: &GateConfig, lang: Lang) -> Finding {
    let finding = unescalated(call, config, lang);
    // A shell's request for a wider sandbox is not a change: `how_to_run` drops it, or the person is asked.
    if !call.escalates || call.script().is_some() || finding.effect == CallEffect::Changes {
        return finding;
    }
    Finding {
        risk: finding.risk,
        ships: finding.ships,
        only_pushes: finding.only_pushes,
        ..said(CallEffect::Changes, &call.tool, ESCALATES, lang)
    }
}

fn unescalated(call: &GateCall, config: &GateConfig, lang: Lang) -> Finding {
    use CallEffect::*;
    let tool = |effect, says| said(effect, &call.tool, says, lang);
    let command = |text, dialect| of_command(text, dialect, call, config, lang);
    match (kind_of(&call.tool), call.input.as_deref()) {
        _ if config.names(&call.tool) => tool(Reads, LISTED),
        // A pattern may be wider than its author meant, so it covers only tools whose effect is unknown.
        (None | Some(ToolKind::Unclear(_)), _) if config.matches(&call.tool) => tool(Reads, LISTED),
        (None, _) => Finding {
            risk: sounds_risky(&call.tool).then(|| tool(Unknown, RISKY_TOOL).why),
            ..tool(Unknown, UNKNOWN_TOOL)
        },
        (Some(ToolKind::Harmless), _) | (Some(ToolKind::Editor), Some("view")) => tool(Reads, READS),
        (Some(ToolKind::Changes(_) | ToolKind::Editor), _) if call.writes_scratch => tool(Reads, SCRATCH),
        (Some(ToolKind::Changes(says)), _) => tool(Changes, says),
        (Some(ToolKind::Unclear(says)), _) => tool(Unknown, says),
        (Some(ToolKind::Editor), _) => tool(Changes, CHANGES_FILES),
        (Some(_), None) => Finding {
            risk: call.trapped.then(|| tool(Unreadable, UNREADABLE).why),
            ..tool(Unreadable, UNREADABLE)
        },
        (Some(ToolKind::Bash), Some(text)) => command(text, ShellDialect::Bash),
        (Some(ToolKind::PowerShell), Some(text)) => command(text, ShellDialect::PowerShell),
        (Some(ToolKind::Terminal), Some(text)) => {
            // A terminal edits its line, so half a line or a control key is not what gets run.
            let is_whole = !call.unsubmitted && !text.contains(|c: char| c.is_control() && c != '\n');
            match command(text, ShellDialect::Bash) {
                typed if is_whole || typed.effect == Changes => typed,
                typed => Finding { risk: typed.risk, ..tool(Unknown, KEYSTROKES) },
            }
        }
        (Some(ToolKind::Program), Some(code)) => match escape_in(code) {
            Some(escape) => said(Unknown, escape, LEAVES_TOOLS, lang),
            None => tool(Reads, READS),
        },
    }
}

fn said(effect: CallEffect, subject: &str, says: Phrase, lang: Lang) -> Finding {
    let why = format!("`{subject}` {}", says.get(lang));
    Finding { effect, why, risk: None, ships: false, only_pushes: false, prefixes: Vec::new() }
}

fn of_command(
    command: &str,
    dialect: ShellDialect,
    call: &GateCall,
    config: &GateConfig,
    lang: Lang,
) -> Finding {
    let analysis = analyze_confined(command, dialect, &config.allow_commands, call.scratch.as_ref());
    let effect = match analysis.effect {
        Effect::Read => CallEffect::Reads,
        Effect::Unknown if analysis.only_checks() => CallEffect::Checks,
        Effect::Unknown => CallEffect::Unknown,
        Effect::Change => CallEffect::Changes,
    };
    Finding {
        effect,
        why: analysis.reason.text(lang),
        ships: (analysis.risk.as_ref()).is_some_and(|risk| {
            matches!(risk.kind, RiskKind::Push | RiskKind::Publish | RiskKind::Deploy | RiskKind::ForcePush)
        }),
        only_pushes: analysis.risk.as_ref().is_some_and(|risk| risk.kind == RiskKind::Push)
            && push::is_of_current_branch(call, &analysis.commands),
        risk: analysis.risk.map(|risk| risk.reason.text(lang)),
        prefixes: analysis.unknown_prefixes,
    }
}
