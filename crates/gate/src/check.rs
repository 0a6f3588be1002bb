//! `/tiller check`: what read-only mode would do with a command.

use tiller_text::{Lang, say};
use tiller_workspace::ConfinementLevel;

use crate::verdict::Verdict;
use crate::{CallEffect, GateCall, GateConfig, GateRequest, GateRestriction, grant};

/// The first word is `allow`, `sandbox`, `ask` or `deny` in both languages. `call` is a shell tool's call,
/// judged as in Plan; nothing runs.
pub fn check(call: GateCall, config: GateConfig, level: ConfinementLevel, lang: Lang) -> String {
    let restrictions = vec![GateRestriction::Plan];
    let request = GateRequest { call, config, restrictions, level, ..GateRequest::default() };
    let (verdict, finding) = request.assess(lang);
    let unconfined = GateCall { scratch: None, ..request.call.clone() };
    let is_read = crate::examine(&unconfined, &request.config, lang).effect == CallEffect::Reads;
    let why = &finding.why;
    let mut text = match verdict {
        Verdict::Allow if !is_read => say!(
            lang,
            "sandbox — {why}. It runs unasked, because it is confined.",
            "sandbox — {why}。由于处于隔离状态，它无需询问即可运行。",
        ),
        Verdict::Allow => say!(lang, "allow — {why}.", "allow — {why}。"),
        Verdict::Ask(_) => say!(lang, "ask — {why}.", "ask — {why}。"),
        Verdict::Deny => say!(lang, "deny — {why}.", "deny — {why}。"),
    };
    if matches!(verdict, Verdict::Ask(_)) && grant::reads_given(&request, &finding, &finding.prefixes) {
        let listed = finding.prefixes.join("`, `");
        text += &say!(
            lang,
            " If it only reads, add `{listed}` to allowCommands.",
            "如果它只读，可将 `{listed}` 加入 allowCommands。"
        );
    }
    text
}

/// The command in what a person typed or pasted, without a Markdown code span or fence around
/// it. To a shell those backticks would be a substitution, which nobody means here.
pub fn typed_command(typed: &str) -> String {
    let text = typed.replace("\r\n", "\n");
    let text = text.trim();
    let fenced = || Some(text.strip_prefix("```")?.strip_suffix("```")?.split_once('\n')?.1);
    let spanned = || text.strip_prefix('`')?.strip_suffix('`').filter(|code| !code.contains('`'));
    fenced().or_else(spanned).unwrap_or(text).trim().into()
}
