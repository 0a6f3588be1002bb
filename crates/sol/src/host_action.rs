//! How what `/sol` had the host do outside a session turned out.

use serde::Deserialize;
use tiller_text::{Lang, say};

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum SolHostActionOutcome {
    PresetAdded {
        folder: String,
    },
    PresetPresent,
    /// The profile has no presets, or this DSH cannot add one while it runs.
    PresetUnsupported,
    /// `settings` are the saved values that a reset would remove, each as `key: value`.
    SettingsListed {
        settings: Vec<String>,
        /// They are in the profile's patch, where some may have been written by hand.
        patched: bool,
    },
    /// `settings` are the saved values that were removed, each as `key: value`.
    SettingsCleared {
        settings: Vec<String>,
    },
    Failed {
        cause: String,
    },
}

impl SolHostActionOutcome {
    pub fn succeeded(&self) -> bool {
        !matches!(self, Self::PresetUnsupported | Self::Failed { .. })
    }

    pub fn text(&self, lang: Lang) -> String {
        match self {
            Self::PresetAdded { folder } => say!(
                lang,
                "Added the Sol preset in {folder}. Pick it for a new session to use Sol with any model.",
                "已将 Sol 预设添加到 {folder}。新建会话时选择它，即可对任何模型使用 Sol。"
            ),
            Self::PresetPresent => say!(
                lang,
                "A preset with the id sol is already there, and was left as it is. Pick it for a new session.",
                "ID 为 sol 的预设已存在，未作改动。新建会话时选择它即可。"
            ),
            Self::PresetUnsupported => say!(
                lang,
                "This DSH or profile cannot add an agent preset. To use Sol with any model, set “Models” (modelPatterns) to *.",
                "当前 DSH 或配置档无法添加 Agent 预设。如需对任何模型使用 Sol，请将“模型”（modelPatterns）设为 *。"
            ),
            Self::SettingsListed { settings, patched } => reset_question(settings, *patched, lang),
            Self::SettingsCleared { settings } if settings.is_empty() => {
                say!(lang, "Sol had no saved settings.", "Sol 没有已保存的设置。")
            }
            Self::SettingsCleared { settings } => {
                let heading = say!(lang, "These saved settings were cleared:", "已清除以下已保存的设置：");
                format!("{heading}\n- {}", settings.join("\n- "))
            }
            Self::Failed { cause } => say!(lang, "That could not be done: {cause}", "无法完成：{cause}"),
        }
    }
}

fn reset_question(settings: &[String], patched: bool, lang: Lang) -> String {
    let what = match (settings.is_empty(), patched) {
        (true, _) => say!(lang, "Sol has no saved settings to clear.", "Sol 没有可清除的已保存设置。"),
        (false, false) => {
            say!(lang, "A reset clears these settings for every session:", "重置会为所有会话清除以下设置：")
        }
        (false, true) => say!(
            lang,
            "A reset clears these settings for every session, even if you wrote them in the profile's patch by hand:",
            "重置会为所有会话清除以下设置，手写在配置补丁中的也不例外："
        ),
    };
    let list: String = settings.iter().flat_map(|setting| ["\n- ", setting]).collect();
    say!(
        lang,
        "Nothing was changed yet. {what}{list}\nRun /sol reset --confirm to go ahead. To forget only this \
             session's mode and task, run /sol workflow reset.",
        "尚未做任何更改。{what}{list}\n运行 /sol reset --confirm 即可执行。若只想清除此会话的模式和任务，请运行 /sol workflow reset。"
    )
}
