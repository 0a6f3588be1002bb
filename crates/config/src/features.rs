//! The features. The bundle patch, the package's exports, Settings and the configuration
//! reference are all generated from this list.

use serde::{Deserialize, Serialize};

use crate::key::{main, more};
use crate::{Key, Kind, Phrase, Place, sol_keys};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum FeatureId {
    Core,
    Plan,
    Repair,
    Sol,
    Brainstorm,
}

#[derive(Clone, Copy, Debug)]
pub struct Feature {
    pub id: FeatureId,
    /// The patch row's id, and the settings namespace.
    pub row: &'static str,
    /// The package's subpath, and the folder under `server-plugin/src`. DSH ties the browser
    /// module to the row that has none.
    pub subpath: Option<&'static str>,
    pub title: Phrase,
    pub keys: &'static [Key],
}

impl FeatureId {
    pub fn feature(self) -> &'static Feature {
        &FEATURES[self as usize]
    }
}

pub static FEATURES: [Feature; 5] = [
    Feature {
        id: FeatureId::Core,
        row: "tiller",
        subpath: None,
        title: Phrase("Read-only gate", "只读闸门"),
        keys: CORE,
    },
    Feature {
        id: FeatureId::Plan,
        row: "tiller-plan",
        subpath: Some("plan"),
        title: Phrase("Build/Plan", "Build/Plan"),
        keys: PLAN,
    },
    Feature {
        id: FeatureId::Repair,
        row: "tiller-repair",
        subpath: Some("repair"),
        title: Phrase("Stream repair", "流修复"),
        keys: REPAIR,
    },
    Feature {
        id: FeatureId::Sol,
        row: "tiller-sol",
        subpath: Some("sol"),
        title: Phrase("Sol", "Sol"),
        keys: sol_keys::KEYS,
    },
    Feature {
        id: FeatureId::Brainstorm,
        row: "tiller-brainstorm",
        subpath: Some("brainstorm"),
        title: Phrase("Brainstorm", "头脑风暴"),
        keys: BRAINSTORM,
    },
];

const CORE: &[Key] = &[
    main(
        "allowTools",
        Kind::Names(&[]),
        Phrase("Read-only tools", "只读工具"),
        Phrase(
            "Extra tools that run unasked in Plan and in Sol's read-only tasks, such as mcp__notes__find.",
            "在 Plan 模式和 Sol 只读任务中无需询问即可运行的工具，例如 mcp__notes__find。",
        ),
    ),
    main(
        "allowCommands",
        Kind::Commands,
        Phrase("Read-only commands", "只读命令"),
        Phrase(
            "Extra shell command prefixes that count as reads, such as cargo test.",
            "视为只读的 shell 命令前缀，例如 cargo test。",
        ),
    ),
];

const PLAN: &[Key] = &[
    Key {
        name: "defaultMode",
        kind: Kind::Choice(&["build", "plan"]),
        place: Place::General,
        label: Phrase("Default mode", "默认模式"),
        help: Phrase("The mode that brand-new sessions start in.", "全新会话开始时所用的模式。"),
    },
    main(
        "enforce",
        Kind::Flag(true),
        Phrase("Enforce Plan", "强制执行 Plan"),
        Phrase(
            "Refuse changes in Plan. When off, Plan is only a request in the prompt.",
            "在 Plan 模式下拒绝修改。关闭后，Plan 只是提示词中的请求。",
        ),
    ),
    main(
        "shortcut",
        Kind::Shortcut("Alt+P"),
        Phrase("Shortcut", "快捷键"),
        Phrase(
            "Toggles the mode. For example Alt+P, Shift+Tab, or off.",
            "用于切换模式，例如 Alt+P、Shift+Tab；填 off 则关闭。",
        ),
    ),
    main(
        "planModel",
        Kind::Model,
        Phrase("Plan model", "Plan 模型"),
        Phrase("The model a session switches to in Plan.", "会话进入 Plan 模式时切换到的模型。"),
    ),
    main(
        "buildModel",
        Kind::Model,
        Phrase("Build model", "Build 模型"),
        Phrase("The model a session switches to in Build.", "会话进入 Build 模式时切换到的模型。"),
    ),
];

const REPAIR: &[Key] = &[
    main(
        "modelPattern",
        Kind::Pattern(r"^(muse-spark|gpt-5\.6-luna)"),
        Phrase("Model pattern", "模型匹配式"),
        Phrase(
            "A JavaScript regular expression. Replies from matching model ids are repaired.",
            "JavaScript 正则表达式。模型 ID 与之匹配时修复其回复。",
        ),
    ),
    main(
        "providers",
        Kind::Names(&[]),
        Phrase("Providers", "提供方"),
        Phrase("Repair only these providers. Empty means all.", "只修复这些提供方；留空表示全部。"),
    ),
];

const BRAINSTORM: &[Key] = &[
    main(
        "maxDepth",
        Kind::at_least(1, 6),
        Phrase("Maximum depth", "最大深度"),
        Phrase("Levels of branches below the root.", "根节点之下的分支层数。"),
    ),
    main(
        "maxBranches",
        Kind::at_least(1, 8),
        Phrase("Branches per node", "每个节点的分支数"),
        Phrase("Directions that one node may have.", "一个节点最多可有的方向数。"),
    ),
    more(
        "maxNodes",
        Kind::at_least(1, 500),
        Phrase("Nodes per tree", "每棵树的节点数"),
        Phrase("Nodes that one tree may have, its root included.", "一棵树最多可有的节点数（含根节点）。"),
    ),
    more(
        "maxHandoffChars",
        Kind::at_least(1, 8000),
        Phrase("Handoff length", "交接长度"),
        Phrase("Characters that one handoff may have.", "一份交接最多可有的字符数。"),
    ),
    more(
        "rootTitle",
        Kind::Text("Brainstorm"),
        Phrase("Root title", "根节点标题"),
        Phrase("The title of a tree started without a topic.", "未给出主题时树的标题。"),
    ),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_id_finds_its_own_feature() {
        for feature in &FEATURES {
            assert_eq!(feature.id.feature().row, feature.row);
        }
    }
}
