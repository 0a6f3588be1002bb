//! What each of the host's tools does. A tool that is not listed is unknown.

use tiller_text::{Phrase, say};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ToolKind {
    /// Changes nothing outside the conversation.
    Harmless,
    Changes(Phrase),
    /// Harmless or not, depending on something the gate cannot see.
    Unclear(Phrase),
    Bash,
    PowerShell,
    Terminal,
    /// Views or edits, by its verb.
    Editor,
    /// A Code Mode program. Its tool calls come back through the gate one by one.
    Program,
}

const READERS: &[&str] = &[
    "read",
    "read_image",
    "glob",
    "grep",
    "lsp",
    "skill",
    "web_search",
    "web_fetch",
    "job_list",
    "job_output",
    "terminal_list",
    "terminal_read",
    "schedule_list",
    "session_search",
    "session_trace",
    "session_event_read",
    "session_event_search",
    "session_event_trace",
    "cordis_inspect_list",
    "cordis_inspect_query",
    "cordis_inspect_self",
    // DSH 0.2.1.
    "list_subagent_models",
    "list_mcp_resources",
    "list_mcp_resource_templates",
    "read_mcp_resource",
    "plugin_market",
    "load_workspace_dependencies",
    // After 0.2.1.
    "cordis_inspect",
    "schedule_view",
    "list_session",
    "list_workspace",
    "user_terminal_list",
    "user_terminal_read",
];

const CONVERSATION: &[&str] = &[
    "ask_user_question",
    "exit_plan_mode",
    "todo_write",
    "present",
    "get_goal",
    "create_goal",
    "update_goal",
    "brainstorm_split",
    "brainstorm_report",
    "brainstorm_read",
    // As `cd` does. What is then run in the new folder is judged.
    "working_directory",
    // An idle shell does nothing; what is typed into it is judged.
    "terminal_open",
];

/// These start or talk to agents inside the host, whose own calls pass through the gate.
const DELEGATION: &[&str] = &[
    "subagent",
    "subagent_fork",
    "workflow",
    "ralph",
    "send_message",
    "list_agents",
    "interrupt_agent",
    "report",
    "structured_output",
    "spawn_teammate",
    "followup_task",
    "wait_agent",
    "team_task_create",
    "team_task_get",
    "team_task_list",
    "team_task_update",
];

pub(crate) fn kind_of(tool: &str) -> Option<ToolKind> {
    use ToolKind::*;
    Some(match tool {
        "bash" => Bash,
        "pwsh" => PowerShell,
        "terminal_send" => Terminal,
        "str_replace_editor" => Editor,
        "run_code" => Program,
        "write" | "edit" | "apply_patch" => Changes(CHANGES_FILES),
        "cordis_define" | "cordis_run" | "cordis_stop" | "cordis_undefine" => {
            Changes(say!("changes the plugins that DSH runs", "会改动 DSH 运行的插件"))
        }
        "plugin_manager" => Changes(say!("manages the plugins that DSH runs", "用于管理 DSH 运行的插件")),
        "create_worktree" => Changes(say!("creates a git branch and a checkout", "会创建 git 分支和工作树")),
        "schedule_create" | "schedule_update" | "schedule_edit" | "schedule_delete" => {
            Changes(say!("changes scheduled work", "会改动定时任务"))
        }
        "job_kill" | "terminal_signal" | "terminal_close" => {
            Unclear(say!("stops a process that may be doing other work", "会停止一个可能仍在工作的进程"))
        }
        "subagent_codex" | "subagent_claude_code" | "subagent_oar" => Unclear(say!(
            "starts an agent outside DSH, which cannot be held to reading",
            "会启动 DSH 之外的智能体，无法限制其只读",
        )),
        _ if [READERS, CONVERSATION, DELEGATION].iter().any(|list| list.contains(&tool)) => Harmless,
        _ => return None,
    })
}

pub(crate) const CHANGES_FILES: Phrase = say!("changes files", "会修改文件");

/// Whether an unknown tool's name says that it deletes or publishes: `mcp__db__dropTable`,
/// `mcp__ops__purge_logs` and `mcp__ci__site_deploy` do; `mcp__ci__get_deploy` and `deploy_status` do not.
pub(crate) fn sounds_risky(tool: &str) -> bool {
    const DESTROYING: &[&str] = &["delete", "destroy", "drop", "purge"];
    const RELEASING: &[&str] = &["publish", "deploy"];
    const READING: &[&str] = &["get", "list", "read", "find", "search", "show", "status", "logs"];
    let mut spaced = String::new();
    for c in tool.rsplit("__").next().unwrap_or(tool).chars() {
        if c.is_ascii_uppercase() && spaced.ends_with(|c: char| c.is_ascii_lowercase()) {
            spaced.push('_');
        }
        spaced.push(c);
    }
    let spaced = spaced.to_ascii_lowercase();
    let first = |words: &[&str]| spaced.split(['_', '-']).position(|word| words.contains(&word));
    match first(READING) {
        Some(reading) => first(DESTROYING).is_some_and(|destroying| destroying < reading),
        None => first(DESTROYING).or(first(RELEASING)).is_some(),
    }
}
