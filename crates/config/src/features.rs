//! The features. The bundle patch, the package's exports, Settings, the Plugins page and the
//! configuration reference are all generated from this list.

use serde::{Deserialize, Serialize};
use tiller_text::typed::fold;
use tiller_text::{Phrase, say};

use crate::key::{main, more};
use crate::{Key, Kind, Section, sol_keys};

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
    /// For DSH's Plugins page. The row with no subpath shares its line with the whole package.
    pub summary: Phrase,
    /// A line drawing on a 16 by 16 grid.
    pub icon: &'static str,
    pub keys: &'static [Key],
}

impl Feature {
    /// `max_depth`, `max-depth` and `MaxDepth` all mean `maxDepth`.
    pub(crate) fn key(&self, written: &str) -> Option<&'static Key> {
        let bare = fold(written).replace(['_', '-', ' '], "");
        self.keys.iter().find(|key| key.name.eq_ignore_ascii_case(&bare))
    }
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
        title: say!("Read-only gate", "只读闸门"),
        summary: say!(
            "Brainstorm in branches, plan read-only, build, and check that the work is done.",
            "分支式头脑风暴、只读规划、动手实现，并核实工作是否完成。",
        ),
        icon: "M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM8 6.7a1.3 1.3 0 1 0 0 2.6 1.3 1.3 0 0 0 0-2.6zM8 1.2v5.5M8 9.3v5.5M2.1 4.6l4.8 2.75M9.1 8.65l4.8 2.75M2.1 11.4l4.8-2.75M9.1 7.35l4.8-2.75",
        keys: CORE,
    },
    Feature {
        id: FeatureId::Plan,
        row: "tiller-plan",
        subpath: Some("plan"),
        title: say!("Build/Plan", "Build/Plan"),
        summary: say!(
            "A mode switch in the composer. In Plan the model can read, and its changes are refused.",
            "输入框中的模式开关。在 Plan 模式下模型可以读取，修改会被拒绝。",
        ),
        icon: "M1.8 4.2 3 5.4 5.2 3M1.8 11.2 3 12.4 5.2 10M8 4.2h6.2M8 7.8h6.2M8 11.4h6.2",
        keys: PLAN,
    },
    Feature {
        id: FeatureId::Repair,
        row: "tiller-repair",
        subpath: Some("repair"),
        title: say!("Stream repair", "流修复"),
        summary: say!(
            "Finishes replies that lack only their ending, and never runs a cut tool call.",
            "补全只缺结束标记的回复，绝不执行被截断的工具调用。",
        ),
        icon: "M10.6 2.1a3.5 3.5 0 0 0-3.3 4.7l-4.8 4.8a1.3 1.3 0 0 0 1.9 1.9l4.8-4.8a3.5 3.5 0 0 0 4.6-4.1l-2.2 2.2-2.3-2.3z",
        keys: REPAIR,
    },
    Feature {
        id: FeatureId::Sol,
        row: "tiller-sol",
        subpath: Some("sol"),
        title: say!("Sol", "Sol"),
        summary: say!(
            "Says whether the checks show that the work is done, and sends the model back when they do not.",
            "判断检查结果能否证明工作已完成；不能时让模型回去检查。",
        ),
        icon: "M8 5.2a2.8 2.8 0 1 0 0 5.6 2.8 2.8 0 0 0 0-5.6zM8 1.3v1.5M8 13.2v1.5M1.3 8h1.5M13.2 8h1.5M3.3 3.3l1 1M11.7 11.7l1 1M3.3 12.7l1-1M11.7 4.3l1-1",
        keys: sol_keys::KEYS,
    },
    Feature {
        id: FeatureId::Brainstorm,
        row: "tiller-brainstorm",
        subpath: Some("brainstorm"),
        title: say!("Brainstorm", "头脑风暴"),
        summary: say!(
            "Explores directions in separate sessions, then merges the good ones into a plan.",
            "在独立的会话中探索多个方向，再把可取的合并成计划。",
        ),
        icon: "M1.5 6.5h3v3h-3zM11.5 2.5h3v3h-3zM11.5 10.5h3v3h-3zM4.5 8H8M11.5 4H9.5Q8 4 8 5.5v5Q8 12 9.5 12h2",
        keys: BRAINSTORM,
    },
];

const CORE: &[Key] = &[
    more(
        "allowTools",
        Kind::Names(&[]),
        say!("Read-only tools", "只读工具"),
        say!(
            "Extra tools that run unasked in Plan and in Sol's read-only tasks, such as mcp__notes__find.",
            "在 Plan 模式和 Sol 只读任务中无需询问即可运行的工具，例如 mcp__notes__find。",
        ),
    ),
    main(
        "allowCommands",
        Kind::Commands,
        say!("Read-only commands", "只读命令"),
        say!(
            "Extra shell command prefixes that count as reads, such as cargo test. They run unasked and keep the network. They stay confined, except for a known change such as git fetch.",
            "视为只读的 shell 命令前缀，例如 cargo test。它们无需询问即可运行并保留网络，但仍处于隔离状态；git fetch 等已知会修改内容的命令除外。",
        ),
    ),
];

const PLAN: &[Key] = &[
    Key {
        name: "defaultMode",
        kind: Kind::Choice(&["build", "plan"]),
        section: Section::General,
        label: say!("Default mode", "默认模式"),
        help: say!("The mode that brand-new sessions start in.", "全新会话开始时所用的模式。"),
    },
    more(
        "enforce",
        Kind::Flag(true),
        say!("Enforce Plan", "强制执行 Plan"),
        say!(
            "Refuse changes in Plan. When off, Plan is only a request in the prompt.",
            "在 Plan 模式下拒绝修改。关闭后，Plan 只是提示词中的请求。",
        ),
    ),
    more(
        "shortcut",
        Kind::Shortcut("Alt+P"),
        say!("Shortcut", "快捷键"),
        say!(
            "Toggles the mode. For example Alt+P, Shift+Tab, or off.",
            "用于切换模式，例如 Alt+P、Shift+Tab；填 off 则关闭。",
        ),
    ),
    main(
        "planModel",
        Kind::Model,
        say!("Plan model", "Plan 模型"),
        say!("The model a session switches to in Plan.", "会话进入 Plan 模式时切换到的模型。"),
    ),
    main(
        "buildModel",
        Kind::Model,
        say!("Build model", "Build 模型"),
        say!("The model a session switches to in Build.", "会话进入 Build 模式时切换到的模型。"),
    ),
];

const REPAIR: &[Key] = &[
    main(
        "modelPattern",
        Kind::Pattern(r"^(muse-spark|gpt-5\.6-luna)"),
        say!("Model pattern", "模型匹配式"),
        say!(
            "A JavaScript regular expression. Replies from matching model ids are repaired.",
            "JavaScript 正则表达式。模型 ID 与之匹配时修复其回复。",
        ),
    ),
    more(
        "providers",
        Kind::Names(&[]),
        say!("Providers", "提供方"),
        say!("Repair only these providers. Empty means all.", "只修复这些提供方；留空表示全部。"),
    ),
    more(
        "stopRunaways",
        Kind::Flag(true),
        say!("Stop runaway replies", "中止失控的回复"),
        say!(
            "On any model, end a reply that keeps repeating itself, and try again.",
            "对所有模型生效：回复陷入重复时将其中止并重试。",
        ),
    ),
    more(
        "retryLeakedCalls",
        Kind::Flag(true),
        say!("Retry calls sent as text", "重试以文本返回的调用"),
        say!(
            "On any model, try again when a reply ends in the markup of a tool call.",
            "对所有模型生效：回复以工具调用的标记文本结尾时重试。",
        ),
    ),
];

const BRAINSTORM: &[Key] = &[
    more(
        "maxDepth",
        Kind::at_least(1, 6),
        say!("Maximum depth", "最大深度"),
        say!("Levels of branches below the root.", "根节点之下的分支层数。"),
    ),
    more(
        "maxBranches",
        Kind::at_least(1, 8),
        say!("Branches per node", "每个节点的分支数"),
        say!("Directions that one node may have.", "一个节点最多可有的方向数。"),
    ),
    more(
        "maxNodes",
        Kind::at_least(1, 500),
        say!("Nodes per tree", "每棵树的节点数"),
        say!("Nodes that one tree may have, its root included.", "一棵树最多可有的节点数（含根节点）。"),
    ),
    more(
        "maxHandoffChars",
        Kind::at_least(1, 8000),
        say!("Handoff length", "交接长度"),
        say!("Characters that one handoff may have.", "一份交接最多可有的字符数。"),
    ),
    more(
        "rootTitle",
        Kind::Text("Brainstorm"),
        say!("Root title", "根节点标题"),
        say!("The title of a tree started without a topic.", "未给出主题时树的标题。"),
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
