//! The question put to the person about a call.

use serde::{Deserialize, Serialize};
use tiller_config::{Lang, Phrase};

use crate::excerpt::{describe, inert};
use crate::verdict::{Doubt, Stand};
use crate::{CallEffect, Finding, GateGrant, GateRequest, GateRestriction};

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
    Refuse,
}

/// A choice, its label, and a description that fits on one line of a phone.
type Offer = (GateChoice, Phrase, Phrase);

const ONCE: Offer =
    (GateChoice::Once, Phrase("Allow once", "允许一次"), Phrase("Ask again next time.", "下次仍会询问。"));
const DENY: Offer =
    (GateChoice::Refuse, Phrase("Deny", "拒绝"), Phrase("The model skips it.", "模型将跳过这一步。"));
/// Its description depends on the grant.
const FOR_SESSION: Offer =
    (GateChoice::Always, Phrase("Allow for this session", "本会话内允许"), Phrase("", ""));
const ALLOW_CHANGES: Offer = (
    GateChoice::Always,
    Phrase("Allow changes", "允许修改"),
    Phrase("For the whole task.", "此任务之后都可以修改。"),
);
const KEEP_READ_ONLY: Offer = (
    GateChoice::Refuse,
    Phrase("Keep read-only", "保持只读"),
    Phrase("Only describe them.", "模型只描述改动。"),
);
const ALLOW_RISKS: Offer = (
    GateChoice::Always,
    Phrase("Allow for this task", "本任务内允许"),
    Phrase("All risks.", "包括所有高风险操作。"),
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
    let (Stand::Ask(doubt), finding) = request.weigh(lang) else { return None };
    let why = finding.risk.as_ref().unwrap_or(&finding.why);
    let (header, ask) = match doubt {
        Doubt::Effect => (
            if request.holds(&GateRestriction::Plan) {
                Phrase("Plan mode", "Plan 模式")
            } else {
                Phrase("Read-only task", "只读任务")
            },
            Phrase("Run this?", "要运行吗？"),
        ),
        Doubt::Guess => (
            Phrase("This task looked read-only", "此任务看起来是只读的"),
            Phrase("Allow changes?", "要允许修改吗？"),
        ),
        Doubt::Risk => {
            (Phrase("Risky: hard to undo", "高风险操作：难以撤销"), Phrase("Run this?", "要运行吗？"))
        }
    };
    let options = offers(doubt, &finding).into_iter().map(|(choice, label, description)| GateOption {
        choice,
        label: label.get(lang).into(),
        description: match (doubt, choice) {
            (Doubt::Effect, GateChoice::Always) => GateGrant::of(request, &finding).promise(lang),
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

pub(crate) fn offers(doubt: Doubt, finding: &Finding) -> Vec<Offer> {
    match doubt {
        Doubt::Effect => vec![ONCE, FOR_SESSION, DENY],
        Doubt::Guess if finding.effect == CallEffect::Unknown => vec![ALLOW_CHANGES, ONCE, KEEP_READ_ONLY],
        Doubt::Guess => vec![ALLOW_CHANGES, KEEP_READ_ONLY],
        Doubt::Risk => vec![ONCE, ALLOW_RISKS, DENY],
    }
}
