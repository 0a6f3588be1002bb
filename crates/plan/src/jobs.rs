//! Background jobs that began in Build. Nothing confines them, so they can go on changing files in Plan.

use serde::{Deserialize, Serialize};
use tiller_text::{Lang, say};

const LONGEST_LABEL: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct BuildJob {
    pub id: String,
    /// Its command.
    pub label: String,
}

impl BuildJob {
    /// Short, and on one line.
    pub fn name(&self) -> String {
        let line = self.label.split_whitespace().collect::<Vec<_>>().join(" ");
        match line.char_indices().nth(LONGEST_LABEL) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line,
        }
    }
}

fn names(jobs: &[BuildJob], lang: Lang) -> String {
    jobs.iter().map(|job| format!("“{}”", job.name())).collect::<Vec<_>>().join(say!(", ", "、").get(lang))
}

/// For the transcript, at the switch to Plan.
pub fn still_running(jobs: &[BuildJob], lang: Lang) -> String {
    let names = names(jobs, lang);
    say!(
        lang,
        "Still running from Build, and free to change files: {names}. To stop, use the Plan menu or /tiller stop.",
        "Build 模式启动的任务仍在运行，并且可以修改文件：{names}。可在 Plan 菜单中停止，或输入 /tiller stop。"
    )
}

/// The answer to `/tiller stop`.
pub fn stopped(jobs: &[BuildJob], lang: Lang) -> String {
    let names = names(jobs, lang);
    match jobs {
        [] => say!(lang, "No job from Build is running in Plan.", "Plan 模式下没有来自 Build 的任务在运行。"),
        _ => say!(lang, "Stopped {names}.", "已停止{names}。"),
    }
}
