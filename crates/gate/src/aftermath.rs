//! What the model and the person are told once a command has run in a read-only session.

use serde::{Deserialize, Serialize};
use tiller_config::Lang;
use tiller_shell::checks::read_output;
use tiller_workspace::{CommandEnd, ConfineMeans, FileChanges, looks_stopped};

const MAX_NAMED_FILES: usize = 5;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ConfinedEnd {
    pub means: ConfineMeans,
    pub connected: bool,
    pub end: CommandEnd,
    /// Files of the workspace that it changed or removed, for as long as it ran.
    pub rewritten: Vec<String>,
    /// The session's scratch folder, if this command is the first to have named `/tmp` for it.
    pub introduces: Option<String>,
    /// Nobody can be asked on the caller's behalf.
    pub delegated: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct Aftermath {
    pub stopped: bool,
    /// For the model, above the command's output.
    pub note: Option<String>,
}

pub fn aftermath(ended: &ConfinedEnd) -> Aftermath {
    let ConfinedEnd { means, connected, end, rewritten, introduces, delegated } = ended;
    // Tests that pass may well print a refused connection.
    let passed = || {
        let signs = read_output(&format!("{}\n{}", end.stdout, end.stderr));
        !end.failed && signs.tests_ran && !signs.tests_failed
    };
    let stopped = looks_stopped(*means, *connected, end) && !passed();
    let mut lines = Vec::new();
    if stopped {
        let limits = if *connected || *means == ConfineMeans::HostSandbox {
            "it can write only under $TMPDIR"
        } else {
            "it can write only under $TMPDIR, and cannot reach the network, a service or another process"
        };
        lines.push(format!(
            "This session is read-only, so the command ran confined: {limits}. That seems to have stopped it, \
             which is not a failed check or a fault in the project."
        ));
    }
    if !rewritten.is_empty() {
        lines.push(format!(
            "This session is read-only, so what the command did to {} was discarded when it ended.",
            named(rewritten.iter().map(String::as_str), false, Lang::En),
        ));
    }
    if !lines.is_empty() {
        lines.push(match delegated {
            true => "If it is needed, say so to the agent that started you.".into(),
            false => "Only if it is needed, repeat the exact command with sandbox_permissions and a \
                      justification; the user is then asked whether it may run unconfined."
                .into(),
        });
    }
    lines.extend(introduces.iter().map(|folder| {
        format!(
            "While this session is read-only, what a command writes to /tmp goes to $TMPDIR, which is {folder}. \
             The user and other tools find it only there."
        )
    }));
    let note = (!lines.is_empty()).then(|| format!("[Tiller: {}]", lines.join(" ")));
    Aftermath { stopped: stopped || !rewritten.is_empty(), note }
}

/// For the person, after an unconfined run. `changes` is absent if the files could not be compared.
pub fn changes_line(changes: Option<&FileChanges>, lang: Lang) -> Option<String> {
    let Some(FileChanges { files, more }) = changes else {
        let unknown = lang.pick(
            "A command ran unconfined, and Tiller could not see whether it changed files.",
            "一条命令在未隔离的情况下运行，Tiller 无法确认它是否修改了文件。",
        );
        return Some(unknown.into());
    };
    let named = named(files.iter().map(|file| file.path.as_str()), *more, lang);
    (!files.is_empty()).then(|| {
        lang.pick(
            format!("Files changed while a command ran unconfined: {named}"),
            format!("命令在未隔离的情况下运行期间，以下文件发生了变化：{named}"),
        )
    })
}

fn named<'a>(paths: impl ExactSizeIterator<Item = &'a str>, more: bool, lang: Lang) -> String {
    let rest = paths.len().saturating_sub(MAX_NAMED_FILES);
    let shown = paths.take(MAX_NAMED_FILES).map(|path| path.replace(char::is_control, " "));
    let shown = shown.collect::<Vec<_>>().join(lang.pick(", ", "、"));
    match (rest, more) {
        (0, false) => shown,
        (_, false) => lang.pick(format!("{shown} and {rest} more"), format!("{shown}，另有 {rest} 个")),
        (_, true) => lang.pick(format!("{shown} and many more"), format!("{shown} 等")),
    }
}
