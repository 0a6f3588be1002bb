//! How much a machine can confine.

use serde::{Deserialize, Serialize};
use tiller_text::{Phrase, say};

use tiller_text::path::is_within;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum ConfinementLevel {
    /// No writes outside the scratch folder, no outside network, no service's socket, no other process.
    Sealed,
    /// No writes outside the scratch folder and the system's temporary folder.
    FilesOnly,
    #[default]
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum ConfineMeans {
    /// Linux's, set up with util-linux.
    Namespaces,
    /// macOS's `sandbox-exec`.
    Seatbelt,
    HostSandbox,
}

impl ConfineMeans {
    /// What to probe, best first. `platform` is Node's name for it.
    pub fn of_platform(platform: &str) -> &'static [Self] {
        match platform {
            "linux" => &[Self::Namespaces, Self::HostSandbox],
            "darwin" => &[Self::Seatbelt, Self::HostSandbox],
            _ => &[],
        }
    }

    /// The level for one workspace, once a probe has shown that this means holds.
    pub fn level(self, workspace: &str, temp_folders: &[String]) -> ConfinementLevel {
        match self {
            Self::Namespaces | Self::Seatbelt => ConfinementLevel::Sealed,
            // The host's sandbox always leaves those writable.
            Self::HostSandbox if temp_folders.iter().any(|temp| is_within(temp, workspace)) => {
                ConfinementLevel::None
            }
            Self::HostSandbox => ConfinementLevel::FilesOnly,
        }
    }
}

impl ConfinementLevel {
    /// For a menu.
    pub fn summary(self) -> Phrase {
        match self {
            Self::Sealed => say!("Sealed: tests and scripts run unasked", "完全隔离：测试和脚本无需询问"),
            Self::FilesOnly => {
                say!("Files only: tests and scripts ask first", "仅保护文件：测试和脚本先询问")
            }
            Self::None => say!("Not confined: tests and scripts ask first", "未隔离：测试和脚本先询问"),
        }
    }

    /// For `/tiller`.
    pub fn description(self) -> Phrase {
        match self {
            Self::Sealed => say!(
                "Confinement: sealed. While this session is read-only, tests and scripts run unasked, and \
                 cannot change files or reach the network, a service or another process.",
                "隔离级别：完全隔离。会话只读时，测试和脚本无需询问即可运行，且无法修改文件，也无法访问网络、服务或其他进程。",
            ),
            Self::FilesOnly => say!(
                "Confinement: files only. While this session is read-only, commands cannot write to your \
                 files. A test or script could still reach a service, so it asks first.",
                "隔离级别：仅保护文件。会话只读时，命令无法写入你的文件。测试或脚本仍可能访问服务，因此会先询问。",
            ),
            Self::None => say!(
                "Confinement: none. This session's shell cannot be confined here, so commands are judged by \
                 their text, and tests and scripts ask first.",
                "隔离级别：未隔离。此会话的 shell 在这里无法隔离，因此只能按命令文本判断，测试和脚本会先询问。",
            ),
        }
    }
}
