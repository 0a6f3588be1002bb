//! Reads what follows `/tiller`.

use serde::Serialize;

use crate::Lang;
use crate::typed::{nearest, split_verb};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "verb", rename_all = "lowercase")]
pub enum TillerCommand {
    Status,
    Check { command: String },
    Help { text: String },
    Mistyped { text: String },
}

impl TillerCommand {
    pub fn read(input: &str, lang: Lang) -> Self {
        let usage = lang.pick(
            "/tiller: version, and each feature's state\n\
             /tiller check <shell command>: what read-only mode would do with it; runs nothing",
            "/tiller：版本和各功能的状态\n/tiller check <shell 命令>：只读模式会如何处理该命令；不会运行它",
        );
        let (verb, rest) = split_verb(input);
        let mistake = match verb.as_str() {
            "" | "status" => return Self::Status,
            "help" => return Self::Help { text: usage.into() },
            "check" if !rest.is_empty() => return Self::Check { command: rest.into() },
            "check" => lang.pick("Give the command to check.", "请给出要检查的命令。").into(),
            _ => {
                let near = nearest(&verb, ["status", "check", "help"]).unwrap_or_default();
                lang.pick(
                    format!("Unknown verb \"{verb}\". Did you mean /tiller {near}?"),
                    format!("未知的子命令“{verb}”。是否想输入 /tiller {near}？"),
                )
            }
        };
        Self::Mistyped { text: format!("{mistake}\n{usage}") }
    }
}
