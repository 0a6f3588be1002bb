//! What the model is told when a call does not run: what was refused, why, and the way out.

use crate::verdict::AskReason;
use crate::{CallEffect, Finding, GateRequest, GateRestriction};

/// Why the gate refused a call of its own accord. What the person declined needs no row in the transcript,
/// and a stop ends the turn with its own reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefusalCause {
    Plan,
    ReadOnlyTask,
    NobodyToAsk,
}

impl RefusalCause {
    /// By how the refusal begins. Logs keep the words, so earlier ones must stay known.
    pub fn of(refusal: &str) -> Option<Self> {
        let (tool, rest) = refusal.split_once(" call ")?;
        if tool.starts_with("Plan mode is read-only, so this ") {
            Some(Self::Plan)
        } else if tool.starts_with("This task is read-only, so this ") {
            Some(Self::ReadOnlyTask)
        } else {
            (tool.starts_with("This ") && rest.contains("It needs the user's approval"))
                .then_some(Self::NobodyToAsk)
        }
    }
}

pub(crate) fn forbidden(request: &GateRequest, finding: &Finding) -> String {
    if let Some(reason) = request.stop() {
        return reason.into();
    }
    if let Some(reason) = request.copy_refusal(finding) {
        return reason;
    }
    let retry = match finding.effect {
        CallEffect::Unreadable => "If it only reads, try a shorter, simpler call.",
        _ if request.call.escalates && request.call.script().is_none() => {
            "A read needs no sandbox_permissions, so leave it out."
        }
        _ if request.call.scratch.is_some() && request.call.script().is_none() => {
            "Do not try to change the project another way; reading still works, and bash can make scratch files under $TMPDIR."
        }
        _ if request.call.scratch.is_some() => {
            "Do not try to make the change another way; reading still works, and so do scratch files under $TMPDIR."
        }
        _ => "Do not try to make the change another way; reading still works.",
    };
    format!("{} {retry} {}", opening(request, finding), way_out(request))
}

pub(crate) fn unattended(request: &GateRequest, finding: &Finding, ask_reason: AskReason) -> String {
    let nobody = if request.delegated {
        "It needs the user's approval, which a subagent cannot ask for."
    } else {
        "It needs the user's approval, and nobody can be asked in this run."
    };
    match ask_reason {
        AskReason::Risk => format!(
            "{} {nobody} Finish the rest of the work, and say in your reply that this step is left.",
            held(request, finding),
        ),
        AskReason::LeavesCopy => format!(
            "This {} call cannot be kept inside the trial's copy, so it was denied. {nobody} Say in your reply what \
             could not be run.",
            request.call.tool,
        ),
        AskReason::Unconfined => format!(
            "This {} call asks to run unconfined, so it was denied. {nobody} Say in your reply what could not be run.",
            request.call.tool,
        ),
        AskReason::Effect | AskReason::FirstChange => format!(
            "{} {nobody} Use plain reads instead, or say in your reply what you needed; the user \
             can list it under allowCommands or allowTools. {}",
            opening(request, finding),
            way_out(request),
        ),
    }
}

pub(crate) fn declined(request: &GateRequest, ask_reason: AskReason) -> String {
    let tool = &request.call.tool;
    match ask_reason {
        AskReason::Effect => format!(
            "The user did not allow this {tool} call, so it did not run. Carry on with plain \
             reads. {}",
            way_out(request),
        ),
        AskReason::Unconfined | AskReason::LeavesCopy => format!(
            "The user did not allow this {tool} call to run unconfined, so it did not run. Carry on without it."
        ),
        AskReason::FirstChange => format!(
            "The user did not allow changes in this task, so this {tool} call did not run. \
             Describe the change in your reply instead of making it."
        ),
        AskReason::Risk => format!(
            "The user did not confirm this {tool} call, so it did not run. Do not do it another \
             way; finish the rest of the work, and say that this step is left."
        ),
    }
}

pub(crate) fn answered_in_words(request: &GateRequest, words: &str) -> String {
    format!(
        "The user answered in their own words, so this {} call did not run. Follow what they wrote. If it \
         allows the call, make it again, and they will be asked to confirm.\nThe user wrote: {words}",
        request.call.tool,
    )
}

pub(crate) fn dismissed(request: &GateRequest) -> String {
    format!(
        "The question about this {} call was closed without an answer, so it did not run. Stop \
         here and wait for the user's message.",
        request.call.tool,
    )
}

fn opening(request: &GateRequest, finding: &Finding) -> String {
    let cause = if request.holds(&GateRestriction::Plan) { "Plan mode" } else { "This task" };
    let (tool, why) = (&request.call.tool, &finding.why);
    format!("{cause} is read-only, so this {tool} call was denied: {why}.")
}

fn held(request: &GateRequest, finding: &Finding) -> String {
    let why = finding.risk.as_ref().unwrap_or(&finding.why);
    format!("This {} call was denied: {why}.", request.call.tool)
}

/// Names every strict restriction, since lifting one leaves the others.
fn way_out(request: &GateRequest) -> String {
    if request.delegated {
        return "Report what should change to the agent that started you.".into();
    }
    let ways = request.restrictions.iter().filter_map(|restriction| match restriction {
        GateRestriction::Plan => Some(
            "To make changes, present your plan with exit_plan_mode, or ask the user to switch \
             to Build.",
        ),
        GateRestriction::ReadOnly { way_out } => Some(way_out.as_str()),
        GateRestriction::GuessedReadOnly
        | GateRestriction::SharedFolder
        | GateRestriction::ConfirmRisky
        | GateRestriction::ConfirmRiskyExceptPush
        | GateRestriction::OwnCopy { .. }
        | GateRestriction::Stopped { .. } => None,
    });
    let mut ways: Vec<_> = ways.collect();
    ways.dedup();
    ways.join(" ")
}

#[cfg(test)]
mod tests {
    use tiller_text::Lang;

    use super::*;
    use crate::GateCall;

    #[test]
    fn every_refusal_that_the_person_did_not_make_is_known_by_its_words() {
        let review = GateRestriction::ReadOnly { way_out: String::new() };
        let causes = [(GateRestriction::Plan, RefusalCause::Plan), (review, RefusalCause::ReadOnlyTask)];
        for ((restriction, cause), delegated) in causes.iter().flat_map(|it| [(it, false), (it, true)]) {
            let call =
                GateCall { tool: "bash".into(), input: Some("git push".into()), ..GateCall::default() };
            let restrictions = vec![restriction.clone()];
            let request = GateRequest { call, restrictions, delegated, ..GateRequest::default() };
            let (_, finding) = request.assess(Lang::En);
            assert_eq!(RefusalCause::of(&forbidden(&request, &finding)), Some(*cause));
            for (ask_reason, cause) in [
                (AskReason::Effect, *cause),
                (AskReason::FirstChange, *cause),
                (AskReason::Risk, RefusalCause::NobodyToAsk),
                (AskReason::Unconfined, RefusalCause::NobodyToAsk),
            ] {
                assert_eq!(RefusalCause::of(&unattended(&request, &finding, ask_reason)), Some(cause));
                assert_eq!(RefusalCause::of(&declined(&request, ask_reason)), None);
            }
            assert_eq!(RefusalCause::of(&answered_in_words(&request, &forbidden(&request, &finding))), None);
            assert_eq!(RefusalCause::of(&dismissed(&request)), None);
        }
    }
}
