//! Weighs what a call does against the restrictions in force.

use serde::{Deserialize, Serialize};
use tiller_text::Lang;
use tiller_workspace::ConfinementLevel;

use crate::own_copy::CopyExit;
use crate::{
    CallEffect, EarlierRun, Finding, GateCall, GateConfig, GateGrant, GateRestriction, examine, grant,
    refusal,
};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct GateRequest {
    pub call: GateCall,
    /// Everything that holds for the calling agent and for those it works for, in any order.
    pub restrictions: Vec<GateRestriction>,
    pub config: GateConfig,
    /// What the person has allowed for the whole session, or for the project.
    pub grants: Vec<GateGrant>,
    /// The caller is a child agent.
    pub delegated: bool,
    /// How far this call can be confined.
    #[serde(default)]
    pub level: ConfinementLevel,
    #[serde(default)]
    pub earlier: Option<EarlierRun>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum GateVerdict {
    Allow,
    Ask,
    /// `reason` is for the model.
    Deny {
        reason: String,
    },
}

/// Why the person has to be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AskReason {
    /// The session is read-only, and the call may or may not change something.
    Effect,
    /// The task was guessed to be read-only, or its folder is shared, and the call may change something.
    FirstChange,
    /// Confinement stopped the command, and the model asks to run it without.
    Unconfined,
    /// The call is hard to take back.
    Risk,
    /// Nothing keeps a trial's call inside its copy.
    LeavesCopy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Allow,
    Ask(AskReason),
    Deny,
}

impl GateRequest {
    pub(crate) fn holds(&self, restriction: &GateRestriction) -> bool {
        self.restrictions.contains(restriction)
    }

    pub(crate) fn stop(&self) -> Option<&str> {
        self.restrictions.iter().find_map(|restriction| match restriction {
            GateRestriction::Stopped { reason } => Some(reason.as_str()),
            _ => None,
        })
    }

    /// A request for a wider sandbox counts only once the command has been tried confined.
    pub(crate) fn asks_to_run_unconfined(&self) -> bool {
        self.level != ConfinementLevel::None && self.call.escalates && self.earlier.is_some()
    }

    pub(crate) fn assess(&self, lang: Lang) -> (Verdict, Finding) {
        let finding = examine(&self.call, &self.config, lang);
        let verdict = match (self.verdict(&finding), self.copy_exit(&finding)) {
            (_, Some(CopyExit::Writes | CopyExit::NamesOriginal)) => Verdict::Deny,
            (Verdict::Allow, Some(CopyExit::Unconfined)) => Verdict::Ask(AskReason::LeavesCopy),
            (verdict, _) => verdict,
        };
        (verdict, finding)
    }

    /// The strictest restriction that has something to say decides.
    fn verdict(&self, finding: &Finding) -> Verdict {
        use CallEffect::*;
        if self.stop().is_some() {
            return Verdict::Deny;
        }
        let granted = || grant::covers(self, finding);
        let is_confined = self.level != ConfinementLevel::None;
        if self.restrictions.iter().any(GateRestriction::is_strict) {
            return match finding.effect {
                Changes | Unreadable => Verdict::Deny,
                _ if self.asks_to_run_unconfined() => Verdict::Ask(AskReason::Unconfined),
                Reads => Verdict::Allow,
                Checks | Unknown if self.level == ConfinementLevel::Sealed || granted() => Verdict::Allow,
                Checks | Unknown => Verdict::Ask(AskReason::Effect),
            };
        }
        let confirms = self.holds(&GateRestriction::ConfirmRisky)
            || (self.holds(&GateRestriction::ConfirmRiskyExceptPush) && !finding.only_pushes);
        if finding.risk.is_some() && confirms {
            return Verdict::Ask(AskReason::Risk);
        }
        match finding.effect {
            _ if !self.restrictions.iter().any(GateRestriction::asks_before_changes) => Verdict::Allow,
            _ if self.asks_to_run_unconfined() => Verdict::Ask(AskReason::FirstChange),
            Reads => Verdict::Allow,
            Checks if !self.holds(&GateRestriction::SharedFolder) => Verdict::Allow,
            Checks | Unknown if is_confined || granted() => Verdict::Allow,
            Checks | Unknown | Changes | Unreadable => Verdict::Ask(AskReason::FirstChange),
        }
    }
}

pub fn judge(request: &GateRequest) -> GateVerdict {
    let (verdict, finding) = request.assess(Lang::En);
    match verdict {
        Verdict::Allow => GateVerdict::Allow,
        Verdict::Deny => GateVerdict::Deny { reason: refusal::forbidden(request, &finding) },
        // A first change is about the whole task, so the person is asked even on a child's behalf.
        Verdict::Ask(ask_reason @ (AskReason::Effect | AskReason::Unconfined | AskReason::Risk))
            if request.delegated =>
        {
            GateVerdict::Deny { reason: refusal::unattended(request, &finding, ask_reason) }
        }
        Verdict::Ask(_) => GateVerdict::Ask,
    }
}
