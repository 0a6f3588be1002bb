//! What can go wrong when Sol's preset is carried over from DSH 0.1.

use serde::Deserialize;
use tiller_text::{Lang, say};

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum SolPresetProblem {
    /// The patch has a row for the preset, which has not loaded.
    Present,
    /// No row declares the standard preset.
    Unsupported,
    /// `lost` are the plugins whose edits this DSH could not load.
    EditsLost {
        folder: String,
        lost: Vec<String>,
    },
    Failed {
        cause: String,
    },
}

impl SolPresetProblem {
    pub fn text(&self, lang: Lang) -> String {
        match self {
            Self::Present => say!(
                lang,
                "The Sol preset was not carried over from DSH 0.1: the profile's patch already has the row \
                 tiller-preset-sol, which has not loaded. Enable that row, or delete it and restart DSH.",
                "Sol 预设未从 DSH 0.1 迁移：配置补丁中已有 tiller-preset-sol 行，但它没有加载。请启用该行，或删除该行后重启 DSH。"
            ),
            Self::Unsupported => say!(
                lang,
                "The Sol preset was not carried over from DSH 0.1: it is made from the standard preset, which this \
                 profile has no row for. Restore that row and restart DSH.",
                "Sol 预设未从 DSH 0.1 迁移：它基于 standard 预设，而当前配置中没有该预设的行。请恢复该行后重启 DSH。"
            ),
            Self::EditsLost { folder, lost } => {
                let lost = lost.join(", ");
                say!(
                    lang,
                    "The Sol preset was carried over from DSH 0.1 without your edits to {lost}, which this DSH \
                     cannot load. They are still in {folder}.",
                    "Sol 预设已从 DSH 0.1 迁移，但不含你对 {lost} 的修改，因为此版本的 DSH 无法加载。这些修改仍保存在 {folder}。"
                )
            }
            Self::Failed { cause } => say!(
                lang,
                "The Sol preset could not be carried over from DSH 0.1. Add it again with /sol preset. Cause: {cause}",
                "无法从 DSH 0.1 迁移 Sol 预设，请用 /sol preset 重新添加。原因：{cause}"
            ),
        }
    }
}
