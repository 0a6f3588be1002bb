//! How long a question, and the person's answer to it, stay valid. A mode can change while a call waits.

use crate::{GateReply, GateRequest, GateVerdict, judge, outcome_of};

/// Whether two requests for one call would ask the person the same thing. A yes to running confined, for
/// example, is not a yes to running unconfined.
pub fn is_same_question(asked: &GateRequest, now: &GateRequest) -> bool {
    let retry = |request: &GateRequest| request.earlier.filter(|_| request.call.escalates);
    asked.restrictions == now.restrictions && asked.level == now.level && retry(asked) == retry(now)
}

/// Why a call must not run, when it is too late to ask. `allowed` is the request that the person said yes to.
pub fn final_refusal(now: &GateRequest, allowed: Option<&GateRequest>) -> Option<String> {
    let is_answered = allowed.is_some_and(|allowed| is_same_question(allowed, now));
    match judge(now) {
        GateVerdict::Allow => None,
        GateVerdict::Deny { reason } => Some(reason),
        GateVerdict::Ask if is_answered => None,
        GateVerdict::Ask => outcome_of(now, &GateReply::Unattended).refusal,
    }
}

#[cfg(test)]
mod tests {
    use tiller_workspace::ConfinementLevel::{FilesOnly, Sealed};

    use super::*;
    use crate::GateRestriction::{ConfirmRisky, Plan};
    use crate::{EarlierRun, GateCall, GateRestriction};

    fn request(restriction: GateRestriction, command: &str) -> GateRequest {
        let call = GateCall { tool: "bash".into(), input: Some(command.into()), ..GateCall::default() };
        GateRequest { call, restrictions: vec![restriction], ..GateRequest::default() }
    }

    #[test]
    fn a_call_in_question_runs_only_on_a_yes() {
        let asked = request(ConfirmRisky, "npm publish");
        assert_eq!(final_refusal(&asked, Some(&asked)), None);
        assert!(final_refusal(&asked, None).unwrap().contains("needs the user's approval"));
    }

    #[test]
    fn a_yes_does_not_outlast_a_switch_of_mode() {
        let (before, now) = (request(ConfirmRisky, "./gen"), request(Plan, "./gen"));
        assert!(final_refusal(&now, Some(&before)).is_some());
        let change = request(Plan, "npm publish");
        assert!(final_refusal(&change, Some(&change)).is_some());
    }

    #[test]
    fn a_yes_to_running_confined_is_no_yes_to_running_unconfined() {
        let mut confined = GateRequest { level: FilesOnly, ..request(Plan, "./gen") };
        assert!(!is_same_question(&confined, &GateRequest { level: Sealed, ..confined.clone() }));
        let repeated =
            |first: &GateRequest| GateRequest { earlier: Some(EarlierRun::Stopped), ..first.clone() };
        assert!(is_same_question(&confined, &repeated(&confined)));
        confined.call.escalates = true;
        assert!(final_refusal(&repeated(&confined), Some(&confined)).is_some());
    }
}
