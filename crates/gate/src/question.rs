//! The question put to the person about a call.

use serde::{Deserialize, Serialize};
use tiller_config::{Lang, Phrase};

use crate::verdict::{Doubt, Stand};
use crate::{CallEffect, GateCall, GateGrant, GateRequest, GateRestriction};

/// An unknown tool's arguments can be of any size. A command is always shown whole.
const LONGEST_ARGUMENTS: usize = 4000;
const LONGEST_INLINE: usize = 160;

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

type Offer = (GateChoice, Phrase, Phrase);

const ONCE: Offer = (
    GateChoice::Once,
    Phrase("Allow once", "允许一次"),
    Phrase("Run it now, and ask again next time.", "现在运行，下次仍会询问。"),
);
const DENY: Offer = (
    GateChoice::Refuse,
    Phrase("Deny", "拒绝"),
    Phrase("Do not run it. The model carries on without it.", "不运行，模型将跳过这一步。"),
);
/// Its description depends on the grant.
const FOR_SESSION: Offer =
    (GateChoice::Always, Phrase("Allow for this session", "本会话内允许"), Phrase("", ""));
const ALLOW_CHANGES: Offer = (
    GateChoice::Always,
    Phrase("Allow changes", "允许修改"),
    Phrase("Run it, and let this task change things from now on.", "运行它，此任务之后可以修改。"),
);
const KEEP_READ_ONLY: Offer = (
    GateChoice::Refuse,
    Phrase("Keep read-only", "保持只读"),
    Phrase("Do not run it. The model describes changes instead.", "不运行，模型只描述改动。"),
);
const ALLOW_RISKS: Offer = (
    GateChoice::Always,
    Phrase("Allow for this task", "本任务内允许"),
    Phrase("Stop asking about risky actions until the next task.", "在下一个任务之前不再询问高风险操作。"),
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
    let (header, ask, offers) = match doubt {
        Doubt::Effect => (
            if request.holds(&GateRestriction::Plan) {
                Phrase("Plan mode", "Plan 模式")
            } else {
                Phrase("Read-only task", "只读任务")
            },
            Phrase("Run this, though it may change something?", "此操作可能产生改动，要运行吗？"),
            vec![ONCE, FOR_SESSION, DENY],
        ),
        Doubt::Guess => (
            Phrase("Read-only task?", "只读任务？"),
            Phrase("This task looked read-only. Allow changes?", "此任务看起来是只读的，要允许修改吗？"),
            if finding.effect == CallEffect::Unknown {
                vec![ALLOW_CHANGES, ONCE, KEEP_READ_ONLY]
            } else {
                vec![ALLOW_CHANGES, KEEP_READ_ONLY]
            },
        ),
        Doubt::Risk => (
            Phrase("Risky action", "高风险操作"),
            Phrase("Run this, though it is hard to undo?", "此操作难以撤销，要运行吗？"),
            vec![ONCE, ALLOW_RISKS, DENY],
        ),
    };
    let options = offers.into_iter().map(|(choice, label, description)| GateOption {
        choice,
        label: label.get(lang).into(),
        description: match (doubt, choice) {
            (Doubt::Effect, GateChoice::Always) => GateGrant::of(request, &finding).promise(lang),
            _ => description.get(lang).into(),
        },
    });
    Some(GateQuestion {
        header: header.get(lang).into(),
        question: ask.get(lang).into(),
        detail: detail(&shown(&request.call, arguments, lang), why)
            + lang.pick(".", "。")
            + &remark.map(|remark| format!("\n\n{}", inert(remark))).unwrap_or_default(),
        options: options.collect(),
        ships: finding.ships,
    })
}

fn shown(call: &GateCall, arguments: &str, lang: Lang) -> String {
    let folder = lang.pick("in", "目录");
    match (call.script(), &call.workdir) {
        (Some(input), Some(workdir)) => format!("# {folder} {workdir:?}\n{input}"),
        (Some(input), None) => input.into(),
        (None, _) => match arguments.char_indices().nth(LONGEST_ARGUMENTS) {
            Some((end, _)) => format!("{} {}…", call.tool, &arguments[..end]),
            None => format!("{} {arguments}", call.tool),
        },
    }
}

/// A short call goes inline with the reason, where the host draws it without a code block's frame.
fn detail(call: &str, why: &str) -> String {
    let (span, reason) = (format!("`{call}`"), inert(why));
    if call.len() > LONGEST_INLINE || call.contains(|c| c == '`' || is_invisible(c)) {
        format!("{}\n\n> {reason}", fenced(call))
    } else if reason.starts_with(&span) {
        format!("> {reason}")
    } else {
        format!("> {span}\n>\n> {reason}")
    }
}

/// Control characters, and those that reorder the text around them.
fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// A code block that `text` cannot close. Control characters are drawn, not obeyed.
fn fenced(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let mut block = format!("{fence}\n");
    for c in text.chars() {
        match c {
            '\n' | '\t' => block.push(c),
            _ if is_invisible(c) => block.extend(c.escape_default()),
            _ => block.push(c),
        }
    }
    block + "\n" + &fence
}

/// A reason quotes the model's words in backticks. Keeps those as code, and escapes the rest.
fn inert(reason: &str) -> String {
    let line = reason.replace(is_invisible, " ");
    let pieces: Vec<&str> = line.split('`').collect();
    let mut text = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        let is_quoted = index % 2 == 1 && index + 1 < pieces.len();
        if is_quoted && !piece.is_empty() && !text.ends_with('`') {
            text += &format!("`{piece}`");
            continue;
        }
        for c in piece.chars() {
            match c {
                // To the host, a backslash before a bracket opens a formula.
                '[' | ']' => text += &format!("&#{};", c as u32),
                ',' | '\'' | '(' | ')' => text.push(c),
                _ if c.is_ascii_punctuation() => text.extend(['\\', c]),
                _ => text.push(c),
            }
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_models_text_cannot_leave_its_code_block() {
        assert_eq!(fenced("a\n```\n![x](y)\u{3}"), "````\na\n```\n![x](y)\\u{3}\n````");
    }

    #[test]
    fn a_short_call_is_shown_once() {
        assert_eq!(detail("./a", "`./a` is unknown"), "> `./a` is unknown");
        assert_eq!(detail("ls; ./a", "`./a` is unknown"), "> `ls; ./a`\n>\n> `./a` is unknown");
        assert_eq!(detail("./a \u{202E}b", "why"), "```\n./a \\u{202e}b\n```\n\n> why");
    }

    #[test]
    fn a_reason_keeps_its_code_spans_and_nothing_else() {
        assert_eq!(inert("`a*b` is unknown"), "`a*b` is unknown");
        assert_eq!(inert("`a`![x](y)\n` is"), "`a`\\!&#91;x&#93;(y)  is");
        assert_eq!(inert("`a``<b>`"), "`a`\\<b\\>");
    }
}
