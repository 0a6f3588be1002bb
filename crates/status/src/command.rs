//! Reads what follows `/tiller`.

use serde::Serialize;
use tiller_text::typed::{nearest, split_verb};
use tiller_text::{Lang, Phrase, say};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "verb", rename_all = "lowercase")]
pub enum TillerCommand {
    Status,
    Check {
        command: String,
    },
    /// Stops the background jobs that began in Build.
    Stop,
    Help {
        text: String,
    },
    Mistyped {
        text: String,
    },
}

impl TillerCommand {
    /// For the host's list of commands.
    pub const DESCRIPTION: Phrase = say!(
        "Show Tiller's features, or check a shell command against read-only mode",
        "查看 Tiller 各功能的状态，或检查只读模式会如何处理一条 shell 命令",
    );

    pub fn read(input: &str, lang: Lang) -> Self {
        let usage = say!(
            lang,
            "/tiller: version, and each feature's state\n\
             /tiller check <shell command>: what read-only mode would do with it; runs nothing\n\
             /tiller stop: in Plan, stop the background jobs that began in Build",
            "/tiller：版本和各功能的状态\n/tiller check <shell 命令>：只读模式会如何处理该命令；不会运行它\n\
             /tiller stop：在 Plan 模式下，停止 Build 模式启动的后台任务"
        );
        let (verb, rest) = split_verb(input);
        let mistake = match verb.as_str() {
            "" | "status" => return Self::Status,
            "stop" => return Self::Stop,
            "help" => return Self::Help { text: usage },
            "check" if !rest.is_empty() => return Self::Check { command: rest.into() },
            "check" => say!(lang, "Give the command to check.", "请给出要检查的命令。"),
            _ => {
                let near = nearest(&verb, ["status", "check", "stop", "help"]).unwrap_or_default();
                say!(
                    lang,
                    "Unknown verb \"{verb}\". Did you mean /tiller {near}?",
                    "未知的子命令“{verb}”。是否想输入 /tiller {near}？"
                )
            }
        };
        Self::Mistyped { text: format!("{mistake}\n{usage}") }
    }
}
