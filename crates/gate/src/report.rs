//! What the model and the person are told once a command has run in a read-only session.

use serde::{Deserialize, Serialize};
use tiller_shell::checks::{Act, CheckKind, acts, read_output};
use tiller_shell::{Effect, ShellDialect, SimpleCommand, analyze};
use tiller_text::{Lang, Phrase, say};
use tiller_workspace::{CommandEnd, ConfineMeans, Confinement, FileChanges, StopSign, stop_sign};

use crate::discarded::rewritten;
use crate::{DiscardedWrite, EarlierRun, run_key};

const MAX_NAMED_FILES: usize = 5;
const NETWORK_CLIENTS: [&str; 12] =
    ["curl", "wget", "gh", "ssh", "scp", "nc", "dig", "psql", "mysql", "redis-cli", "docker", "kubectl"];

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ConfinedEnd {
    pub command: String,
    /// Where it started.
    pub directory: String,
    pub confinement: Confinement,
    /// It asked for a wider sandbox, and did not get one.
    pub escalates: bool,
    /// Otherwise it goes on as a job, and `end` is a part of its output.
    pub has_ended: bool,
    pub end: CommandEnd,
    /// What the earlier parts showed.
    pub earlier_sign: Option<StopSign>,
    pub discarded: Vec<DiscardedWrite>,
    /// The scratch files that it names by way of `/tmp`.
    pub through_tmp: Vec<String>,
    /// The session's own permission left it not even the scratch folder.
    pub writes_nothing: bool,
    /// The workspace is another user's.
    pub foreign: bool,
    /// The model has been told where `/tmp` leads.
    pub knows_tmp: bool,
    /// Nobody can be asked on the caller's behalf.
    pub delegated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RunReport {
    /// Its result says nothing sure about the project.
    pub stopped: bool,
    pub sign: Option<StopSign>,
    /// For the model, above the command's output.
    pub note: Option<String>,
    pub knows_tmp: bool,
    /// What to remember for a repeat, and under which [`run_key`].
    pub earlier: Option<EarlierRun>,
    pub key: String,
}

/// How much of a command's outcome is confinement's doing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Blame {
    None,
    /// Its tests passed, and some were skipped.
    Skips,
    /// Its result is valid, but the model may misread it.
    Remark,
    Perhaps,
    Likely,
}

pub fn report_run(ended: &ConfinedEnd) -> RunReport {
    let ConfinedEnd { command, confinement, end, .. } = ended;
    let Confinement { means, connected, workspace, folders, .. } = confinement;
    let commands = analyze(command, ShellDialect::Bash, &[]).commands;
    let own_sign = stop_sign(*means, *connected, ended.foreign, end);
    let sign = own_sign.max(ended.earlier_sign);
    let blame = ended.blame(sign, &commands);
    let rewritten = rewritten(&commands, &ended.discarded);
    let stopped = blame >= Blame::Perhaps || !rewritten.is_empty();

    let mut lines = Vec::new();
    if sign == Some(StopSign::NotConfined) {
        lines.push(
            "This session is read-only, and the command could not be confined, so it did not run. That is not a \
             failed check. Try it once more."
                .into(),
        );
    } else if ended.has_ended || own_sign.is_some() {
        lines.extend(ended.explanation(blame));
    }
    if !rewritten.is_empty() {
        lines.push(format!(
            "This session is read-only, so what the command did to {} was discarded when it ended.",
            named(rewritten.into_iter(), false, Lang::En),
        ));
    }
    if !lines.is_empty() && (stopped || blame == Blame::Remark) {
        lines.push(ended.way_out());
    }
    lines.extend(ended.about_build_output(&commands));
    let names_tmp = *means == ConfineMeans::Namespaces && names_tmp(&command.replace(workspace, ""));
    if names_tmp && !ended.knows_tmp {
        lines.push(format!(
            "While this session is read-only, what a command writes to /tmp goes to $TMPDIR, which is {}. \
             The user and other tools find it only there.",
            folders.temp,
        ));
    }
    // Unconfined, `/tmp` is the real one. So only a repeat that says `$TMPDIR` is put to the person.
    let respell =
        |line: String, name: &String| line.replace(&format!("/tmp/{name}"), &format!("$TMPDIR/{name}"));
    let repeat = ended.through_tmp.iter().fold(command.clone(), respell);
    RunReport {
        stopped,
        sign,
        note: (!lines.is_empty()).then(|| format!("[Tiller: {}]", lines.join(" "))),
        knows_tmp: ended.knows_tmp || names_tmp,
        earlier: match stopped {
            true => Some(EarlierRun::Stopped),
            false => ((end.failed || blame > Blame::None) && !ended.escalates).then_some(EarlierRun::Failed),
        },
        key: run_key(&repeat, &ended.directory, Some(&folders.temp)),
    }
}

impl ConfinedEnd {
    fn is_offline(&self) -> bool {
        !self.confinement.connected && self.confinement.means != ConfineMeans::HostSandbox
    }

    fn blame(&self, sign: Option<StopSign>, commands: &[SimpleCommand]) -> Blame {
        if sign.is_none() && !self.is_offline() {
            return Blame::None;
        }
        let output = format!("{}\n{}", self.end.stdout, self.end.stderr);
        let signs = read_output(&output);
        let has_failed = self.end.failed || signs.tests_failed;
        let passed = !has_failed && signs.tests_ran;
        let status_is_reliable =
            self.has_ended && commands.iter().all(|it| it.effect == Effect::Read || it.masked_by.is_none());
        let is_client =
            |it: &SimpleCommand| it.argv.first().is_some_and(|it| NETWORK_CLIENTS.contains(&&**it));
        match sign {
            // Tests that pass may well print a refused connection.
            Some(StopSign::Mentioned) if passed && skips_tests(&output) => Blame::Perhaps,
            Some(StopSign::Mentioned) if passed => Blame::None,
            Some(StopSign::Mentioned) if !has_failed && status_is_reliable => Blame::Remark,
            Some(StopSign::Mentioned) if !has_failed => Blame::Perhaps,
            Some(_) if signs.tests_failed || signs.errors => Blame::Perhaps,
            Some(_) => Blame::Likely,
            // `curl -s` fails in silence.
            None if commands.iter().any(is_client) => Blame::Remark,
            None if passed && skips_tests(&output) => Blame::Skips,
            None => Blame::None,
        }
    }

    fn explanation(&self, blame: Blame) -> Option<String> {
        let conclusion = match blame {
            Blame::None => return None,
            Blame::Skips => "A test that needs one of those may be among the skipped.",
            Blame::Remark => "If it failed to reach or write something, that is why.",
            Blame::Perhaps => {
                "What failed or was skipped may be due to that, or may be a real fault: read the errors. It counts \
                 as neither a passed nor a failed check."
            }
            Blame::Likely => {
                "That seems to have stopped it, which is not a failed check or a fault in the project."
            }
        };
        let writes =
            if self.writes_nothing { "it can write nowhere" } else { "it can write only under $TMPDIR" };
        let reach = if self.is_offline() {
            ", and cannot reach the network, a service or another process"
        } else {
            ""
        };
        let printed = |text: &str| self.end.stdout.contains(text) || self.end.stderr.contains(text);
        let hint = match printed("unable to open database file") {
            true => " SQLite can read a copy of the database in $TMPDIR.",
            false => "",
        };
        Some(format!(
            "This session is read-only, so the command ran confined: {writes}{reach}. {conclusion}{hint}"
        ))
    }

    fn way_out(&self) -> String {
        if self.delegated {
            return "If it is needed, say so to the agent that started you.".into();
        }
        let command = match &self.through_tmp[..] {
            [] => "the exact command".into(),
            names => format!(
                "the command, with $TMPDIR in place of /tmp for {},",
                named(names.iter().map(String::as_str), false, Lang::En),
            ),
        };
        format!(
            "Only if it is needed, repeat {command} with sandbox_permissions and a justification; the user is \
             then asked whether it may run unconfined. That question is Tiller's own, so it works even where \
             approval prompts are disabled."
        )
    }

    /// The next call would find no output, or that of an earlier build.
    fn about_build_output(&self, commands: &[SimpleCommand]) -> Option<String> {
        let is_build = |act: &Act| matches!(act, Act::Check(check) if check.kind == CheckKind::Build);
        let last = commands.iter().rfind(|it| it.program_effect > Effect::Read)?;
        let runs_cargos_output = last.directory.as_deref() == Some(".")
            && last
                .argv
                .first()
                .is_some_and(|program| program.trim_start_matches("./").starts_with("target/"));
        match self.discarded.is_empty() {
            true if runs_cargos_output && self.has_ended => Some(
                "While this session is read-only, target/ holds only what was built before. Use cargo run.".into(),
            ),
            false if !self.end.failed && acts(&last.argv).iter().any(is_build) => Some(
                "This session is read-only, so the build's output was discarded. To use it, build and run in one \
                 command."
                    .into(),
            ),
            _ => None,
        }
    }
}

fn names_tmp(line: &str) -> bool {
    line.match_indices("/tmp").any(|(at, found)| {
        let starts = line[..at].chars().next_back().is_none_or(|c| c.is_whitespace() || "\"'=>".contains(c));
        starts && !line[at + found.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
    })
}

/// As in `2 skipped`, `# skipped 2`, `Skipped: 2` and `skipped=2`.
fn skips_tests(output: &str) -> bool {
    output.to_ascii_lowercase().lines().filter(|line| line.contains("skip")).any(|line| {
        let words: Vec<&str> = line.split([' ', '=', '(', ')']).filter(|word| !word.is_empty()).collect();
        let count = |at: usize| {
            let before = at.checked_sub(1).and_then(|at| words[at].parse::<u32>().ok());
            before.or_else(|| words.get(at + 1)?.trim_end_matches(',').parse().ok())
        };
        line.trim_start().starts_with("--- skip")
            || (0..words.len()).any(|at| words[at].starts_with("skipped") && count(at) > Some(0))
    })
}

/// For the person, as the heading of a [`RunReport`]'s note where that is a message of its own.
pub const RAN_CONFINED: Phrase = say!("A command ran confined", "一条命令在隔离状态下运行");

/// For the person, after an unconfined run. `changes` is absent if the files could not be compared.
pub fn changes_line(changes: Option<&FileChanges>, lang: Lang) -> Option<String> {
    let Some(FileChanges { files, more }) = changes else {
        let unknown = say!(
            lang,
            "A command ran unconfined, and Tiller could not see whether it changed files.",
            "一条命令在未隔离的情况下运行，Tiller 无法确认它是否修改了文件。"
        );
        return Some(unknown);
    };
    let named = named(files.iter().map(|file| file.path.as_str()), *more, lang);
    (!files.is_empty()).then(|| {
        say!(
            lang,
            "Files changed while a command ran unconfined: {named}",
            "命令在未隔离的情况下运行期间，以下文件发生了变化：{named}"
        )
    })
}

fn named<'a>(paths: impl ExactSizeIterator<Item = &'a str>, more: bool, lang: Lang) -> String {
    let rest = paths.len().saturating_sub(MAX_NAMED_FILES);
    let shown = paths.take(MAX_NAMED_FILES).map(|path| path.replace(char::is_control, " "));
    let shown = shown.collect::<Vec<_>>().join(say!(", ", "、").get(lang));
    match (rest, more) {
        (0, false) => shown,
        (_, false) => say!(lang, "{shown} and {rest} more", "{shown}，另有 {rest} 个"),
        (_, true) => say!(lang, "{shown} and many more", "{shown} 等"),
    }
}
