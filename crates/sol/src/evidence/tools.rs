//! What each of the host's tools means for the evidence.

use tiller_shell::ShellDialect;

use super::ending::{self, Ending, Failure, Status};
use super::ledger::Wish;
use super::line::Shell;
use super::step::{Deed, OwnChecks, Step};
use super::{CallMeaning, Evidence, FinishedCall, paths, redact};

pub fn record(evidence: &mut Evidence, call: &FinishedCall, own: &OwnChecks) -> CallMeaning {
    match call.tool {
        "bash" | "pwsh" => shell(evidence, call, text(call, &["command"]), own),
        "terminal_send" => shell(evidence, call, text(call, &["text"]), own),
        "job_output" | "job_kill" if call.is_error => CallMeaning::Neither,
        "job_output" => evidence.read_job(text(call, &["job_id"]), call.result, own),
        "job_kill" => {
            if call.result.starts_with("requested cancellation") {
                evidence.abandon_job(text(call, &["job_id"]));
            }
            CallMeaning::Neither
        }
        // What these do is not in the log as calls: another product's agent, or code that goes round the tools.
        name if (mentions(name, "subagent") && mentions(name, "codex claude acp oar"))
            || (name == "run_code" && BYPASSES.iter().any(|sign| text(call, &["code"]).contains(sign))) =>
        {
            if call.is_error && ending::of_error(call.result) == Failure::Refused {
                return CallMeaning::Neither;
            }
            let step = Step::new(&[name.to_owned()], "", Deed::Unknown, false);
            evidence.finish_line(vec![step], Ending::of(Status::Unknown), "", own)
        }
        "str_replace_editor" if text(call, &["command"]) == "view" => CallMeaning::Neither,
        "write" | "edit" | "str_replace_editor" => edit(evidence, call),
        "apply_patch" if patched_paths(call).next().is_some() => patch(evidence, call),
        name if is_browser_tool(name) => {
            if !call.is_error && !mentions(name, "close install resize list status") {
                evidence.browsed_at = evidence.tick();
            }
            CallMeaning::Neither
        }
        // Other plugins' tools are known only by their names.
        name if mentions(name, "patch multiedit")
            || (mentions(name, "write edit replace create insert append delete remove move rename")
                && (mentions(name, "file files notebook") || !text(call, PATH_KEYS).is_empty())) =>
        {
            edit(evidence, call)
        }
        _ => CallMeaning::Neither,
    }
}

/// Whether a tool of this name drives a browser.
pub fn is_browser_tool(name: &str) -> bool {
    mentions(name, "browser playwright puppeteer chrome chromium selenium webdriver")
}

const BYPASSES: &[&str] = &["node:fs", "('fs", "(\"fs", "child_process"];

const PATH_KEYS: &[&str] =
    &["file_path", "path", "filePath", "relative_path", "notebook_path", "destination"];

fn mentions(name: &str, words: &str) -> bool {
    name.split(|c: char| !c.is_ascii_alphanumeric())
        .any(|part| words.split(' ').any(|word| word.eq_ignore_ascii_case(part)))
}

fn text<'a>(call: &FinishedCall<'a>, keys: &[&str]) -> &'a str {
    keys.iter().find_map(|key| call.arguments.get(key)?.as_str()).unwrap_or_default()
}

fn edit(evidence: &mut Evidence, call: &FinishedCall) -> CallMeaning {
    let path = paths::resolve(call.workspace, "", text(call, PATH_KEYS));
    let name = redact::path(if path.is_empty() { call.tool } else { &path });
    match call.is_error.then(|| ending::of_error(call.result)) {
        Some(Failure::Refused) => evidence.refuse(name, Wish::Edit { prose: paths::is_prose(&path) }),
        Some(Failure::Other) => CallMeaning::Neither,
        _ if paths::is_scratch(call.workspace, "", text(call, PATH_KEYS)) => CallMeaning::Neither,
        // An interrupted write may have landed.
        None | Some(Failure::Interrupted) => {
            let files = if path.is_empty() { &[][..] } else { std::slice::from_ref(&name) };
            evidence.change(files, &name);
            CallMeaning::Change
        }
    }
}

fn patched_paths<'a>(call: &FinishedCall<'a>) -> impl Iterator<Item = &'a str> {
    const HEADINGS: [&str; 4] = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];
    let lines = text(call, &["input"]).lines();
    lines.filter_map(|line| {
        HEADINGS.iter().find_map(|heading| line.trim().strip_prefix(heading)).map(str::trim)
    })
}

/// DSH 0.2's patch of several files. It stops at a failure and takes nothing back, so one that failed counts.
fn patch(evidence: &mut Evidence, call: &FinishedCall) -> CallMeaning {
    let paths: Vec<String> = patched_paths(call)
        .filter(|path| !paths::is_scratch(call.workspace, "", path))
        .map(|path| paths::resolve(call.workspace, "", path))
        .collect();
    let files: Vec<String> = paths.iter().map(|path| redact::path(path)).collect();
    let Some(first) = files.first() else { return CallMeaning::Neither };
    if call.is_error && ending::of_error(call.result) == Failure::Refused {
        let prose = paths.iter().all(|path| paths::is_prose(path));
        return evidence.refuse(first.clone(), Wish::Edit { prose });
    }
    evidence.change(&files, first);
    CallMeaning::Change
}

fn shell(evidence: &mut Evidence, call: &FinishedCall, line: &str, own: &OwnChecks) -> CallMeaning {
    let terminal = call.tool == "terminal_send";
    // The persistent shells take nothing but a command, and stay where the last one left them.
    let persistent = !terminal && call.arguments.as_object().is_some_and(|arguments| arguments.len() == 1);
    let directory =
        if persistent { evidence.shell_directory.clone() } else { text(call, &["workdir"]).to_owned() };
    let dialect = if call.tool == "pwsh" { ShellDialect::PowerShell } else { ShellDialect::Bash };
    let shell = Shell { dialect, workspace: call.workspace, directory: &directory, own };
    let steps = shell.steps(line, call.result);
    let in_background = call.arguments["run_in_background"] == true;
    let ending = match call.is_error.then(|| ending::of_error(call.result)) {
        Some(Failure::Refused) => return evidence.refuse_line(&steps),
        Some(Failure::Other) => return CallMeaning::Neither,
        Some(Failure::Interrupted) => Ending { shell_reset: true, ..Ending::of(Status::CutShort) },
        None if terminal => Ending::of(Status::Unknown),
        None => match ending::started_job(call.result) {
            Some(job) => {
                let meaning = evidence.start_job(job, steps, own);
                // What it printed before it became a job is not shown again.
                evidence.read_job(job, call.result, own);
                return meaning;
            }
            None if in_background => Ending::of(Status::Unknown),
            None => ending::of_command(call.result),
        },
    };
    if persistent {
        evidence.shell_directory =
            if ending.shell_reset { String::new() } else { shell.directory_after(line) };
    }
    evidence.finish_line(steps, ending, call.result, own)
}
