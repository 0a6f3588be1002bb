//! The question put to the person about a call.

use serde::{Deserialize, Serialize};
use tiller_text::{Lang, Phrase, say};
use tiller_workspace::ConfinementLevel;

use crate::excerpt::{describe, inert};
use crate::verdict::{AskReason, Verdict};
use crate::{CallEffect, Finding, GateCall, GateGrant, GateRequest, GateRestriction};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct GateQuestion {
    pub header: String,
    /// Plain text.
    pub question: String,
    /// Markdown. Everything the model wrote is inside code.
    pub detail: String,
    pub options: Vec<GateOption>,
    /// The call ships the work, so the person should know how well it is checked.
    pub ships: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct GateOption {
    pub choice: GateChoice,
    pub label: String,
    pub description: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum GateChoice {
    Once,
    /// For the session or the task, as the option says.
    Always,
    /// For every session in this workspace.
    Project,
    Refuse,
}

/// A choice, its label, and a description that fits on one line of a phone.
type Offer = (GateChoice, Phrase, Phrase);

const ONCE: Offer =
    (GateChoice::Once, say!("Allow once", "允许一次"), say!("Ask again next time.", "下次仍会询问。"));
const DENY: Offer =
    (GateChoice::Refuse, say!("Deny", "拒绝"), say!("The model skips it.", "模型将跳过这一步。"));
/// Its description depends on the grant.
const FOR_SESSION: Offer = (GateChoice::Always, say!("Allow for this session", "本会话内允许"), say!("", ""));
const FOR_PROJECT: Offer = (
    GateChoice::Project,
    say!("Allow for this project", "本项目内允许"),
    say!("The same, in every session in this folder.", "同上，适用于此文件夹中的所有会话。"),
);
const ALLOW_CHANGES: Offer = (
    GateChoice::Always,
    say!("Allow changes", "允许修改"),
    say!("For the whole task.", "此任务之后都可以修改。"),
);
const ALLOW_BRANCH_CHANGES: Offer = (
    GateChoice::Always,
    ALLOW_CHANGES.1,
    say!("In this branch, while you lead it.", "限此分支，且由你主导时。"),
);
const KEEP_READ_ONLY: Offer =
    (GateChoice::Refuse, say!("Keep read-only", "保持只读"), say!("Only describe them.", "模型只描述改动。"));
const ALLOW_IN_TRIAL: Offer = (
    GateChoice::Always,
    say!("Allow for this trial", "本次试做内允许"),
    say!("Whatever cannot be confined.", "包括所有无法隔离的操作。"),
);
const ALLOW_RISKS: Offer = (
    GateChoice::Always,
    say!("Allow for this task", "本任务内允许"),
    say!("All risks.", "包括所有高风险操作。"),
);

/// The question for a call that [`judge`](crate::judge) wants asked, and `None` for any other.
/// `arguments` is the call's arguments as JSON, shown when it has no input to show. `remark` is plain text
/// to add below.
pub fn question(
    request: &GateRequest,
    arguments: &str,
    remark: Option<&str>,
    lang: Lang,
) -> Option<GateQuestion> {
    let (Verdict::Ask(ask_reason), finding) = request.assess(lang) else { return None };
    let stopped = say!(
        lang,
        "It failed while confined. Unconfined, it can change files and reach services",
        "它在隔离状态下失败了。不隔离时，它可以修改文件并访问服务"
    );
    let why = finding.risk.as_ref().unwrap_or(if request.asks_to_run_unconfined() {
        &stopped
    } else {
        &finding.why
    });
    let read_only = if request.holds(&GateRestriction::Plan) {
        say!("Plan mode", "Plan 模式")
    } else {
        say!("Read-only task", "只读任务")
    };
    let (header, ask) = match ask_reason {
        AskReason::Effect if request.level == ConfinementLevel::FilesOnly => (
            say!("Files are protected, services are not", "文件受保护，服务不受保护"),
            say!("Run this?", "要运行吗？"),
        ),
        AskReason::Effect => (read_only, say!("Run this?", "要运行吗？")),
        AskReason::Unconfined => (read_only, say!("Run this unconfined?", "要不加隔离地运行吗？")),
        AskReason::FirstChange if request.holds(&GateRestriction::SharedFolder) => (
            say!("Branches share your folder", "各分支共用你的文件夹"),
            say!(
                "This folder is shared with the other branches. Allow changes?",
                "此文件夹与其他分支共用。要允许修改吗？",
            ),
        ),
        AskReason::FirstChange => (
            say!("This task looked read-only", "此任务看起来是只读的"),
            say!("Allow changes?", "要允许修改吗？"),
        ),
        AskReason::LeavesCopy => (
            say!("This trial is not confined", "此试做未被隔离"),
            say!(
                "Nothing here keeps this from changing your own folder, or from testing its code in place of the copy's. Run it?",
                "这里无法阻止它修改你自己的文件夹，或误测那里的代码而非副本中的代码。要运行吗？"
            ),
        ),
        AskReason::Risk => {
            (say!("Risky: hard to undo", "高风险操作：难以撤销"), say!("Run this?", "要运行吗？"))
        }
    };
    let options =
        offers(request, ask_reason, &finding).into_iter().map(|(choice, label, description)| GateOption {
            choice,
            label: label.get(lang).into(),
            description: match (ask_reason, choice) {
                (AskReason::Effect, GateChoice::Always) => GateGrant::of(request, &finding).promise(lang),
                _ => description.get(lang).into(),
            },
        });
    let mut lines = describe(&request.call, arguments, why, lang).to_vec();
    lines.extend(remark.map(inert));
    Some(GateQuestion {
        header: header.get(lang).into(),
        question: ask.get(lang).into(),
        detail: format!("> {}", lines.join("  \n> ")),
        options: options.collect(),
        ships: finding.ships,
    })
}

impl GateQuestion {
    /// For a line of Sol's own, where nothing keeps it inside its copy of the project.
    pub fn about_unconfined_copy(line: &str, lang: Lang) -> Self {
        let call = GateCall { tool: "bash".into(), input: Some(line.into()), ..GateCall::default() };
        let why = say!(
            lang,
            "It runs in a copy, but nothing here keeps it from changing your files",
            "它在副本中运行，但这里无法阻止它修改你的文件"
        );
        let deny = (DENY.0, DENY.1, say!("Sol goes without the result.", "Sol 将得不到结果。"));
        let option = |(choice, label, description): Offer| GateOption {
            choice,
            label: label.get(lang).into(),
            description: description.get(lang).into(),
        };
        Self {
            header: say!(lang, "Sol's copy is not confined", "Sol 的副本未隔离"),
            question: say!(lang, "Run the tests in a copy?", "要在副本中运行测试吗？"),
            detail: format!("> {}", describe(&call, "", &why, lang).join("  \n> ")),
            options: [ONCE, deny].map(option).into(),
            ships: false,
        }
    }
}

pub(crate) fn offers(request: &GateRequest, ask_reason: AskReason, finding: &Finding) -> Vec<Offer> {
    let allow_changes =
        if request.holds(&GateRestriction::SharedFolder) { ALLOW_BRANCH_CHANGES } else { ALLOW_CHANGES };
    match ask_reason {
        AskReason::Effect if request.level == ConfinementLevel::FilesOnly => {
            vec![ONCE, FOR_SESSION, FOR_PROJECT, DENY]
        }
        AskReason::Effect => vec![ONCE, FOR_SESSION, DENY],
        AskReason::Unconfined => vec![ONCE, DENY],
        AskReason::FirstChange if matches!(finding.effect, CallEffect::Changes | CallEffect::Unreadable) => {
            vec![allow_changes, KEEP_READ_ONLY]
        }
        AskReason::FirstChange => vec![allow_changes, ONCE, KEEP_READ_ONLY],
        AskReason::LeavesCopy => vec![ONCE, ALLOW_IN_TRIAL, DENY],
        AskReason::Risk => vec![ONCE, ALLOW_RISKS, DENY],
    }
}
