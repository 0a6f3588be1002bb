//! The session as the chip and the panel show it.

use tiller_text::{Lang, say};

use super::state::SolSession;
use super::task::Risk;
use crate::budget::{Budget, Pressure};
use crate::evidence::copy_check::Finding;
use crate::evidence::{
    CheckReport, CheckResult, EvidenceNext, PlannedReport, PlannedState, ProofReport, SolVerdict,
};
use crate::view::{
    SolView, SolViewBudget, SolViewCheck, SolViewMode, SolViewOutcome, SolViewPhase, SolViewTest,
};
use crate::{SolCapabilities, SolMode, SolPhase, SolRoute};

const MOST_CHANGES_SHOWN: usize = 50;

impl SolSession {
    pub fn view(&self, route: &SolRoute, model: &SolCapabilities, lang: Lang) -> SolView {
        if !self.config.governs(route) {
            return SolView::inactive(self.config.enabled);
        }
        let report = self.report();
        let phase = self.phase(&report);
        let omitted =
            report.changed.len().saturating_sub(MOST_CHANGES_SHOWN) + usize::from(report.more_changed);
        let changed_tests = report.weakened.iter().take(MOST_CHANGES_SHOWN);
        let mode = |mode| SolViewMode {
            mode,
            needs_confirmation: self.config.needs_confirmation(mode),
            unavailable: model.objection(mode).map(|why| why.get(lang).into()),
        };
        SolView {
            active: true,
            available: true,
            route: route.name(),
            mode: self.mode(),
            modes: SolMode::ALL.map(mode).into(),
            profile: self.profile(),
            policy: self.policy().description().get(lang).into(),
            phase,
            track: self.track(phase),
            verdict: Some(report.verdict).filter(|verdict| *verdict != SolVerdict::Unchanged),
            blocked: self.blocked(lang),
            can_continue: self.can_continue(),
            changed: report.changed.iter().take(MOST_CHANGES_SHOWN).cloned().collect(),
            changed_omitted: omitted as u32,
            checks: report.checks.iter().map(|it| check(it, lang)).collect(),
            planned: report.planned.iter().map(|it| planned(it, lang)).collect(),
            proof: report.proof.as_ref().map(|it| proof(it, lang)),
            activity: self.activity.clone(),
            changed_tests: changed_tests
                .map(|test| SolViewTest { path: test.file.clone(), detail: test.account(lang) })
                .collect(),
            next_action: (report.next != EvidenceNext::Nothing).then(|| report.next.text(lang)),
            acceptable: !report.acceptable.is_empty(),
            restore: self.restore_offer(report.verdict),
            budgets: self.bars(model, lang),
            hard_budgets: self.config.hard_budget_enforcement,
            warnings: report.snapshot_warning(lang).into_iter().chain(self.warnings(model, lang)).collect(),
        }
    }

    fn track(&self, current: SolPhase) -> Vec<SolViewPhase> {
        use SolPhase::*;
        let phases: &[SolPhase] = if self.is_judged_read_only() {
            &[Inspect, Verify, Complete]
        } else {
            &[Inspect, Implement, Verify, Fix, Review, Complete]
        };
        let visited =
            |phase| phase == current || (phase == Inspect && current != Idle) || self.task.has_visited(phase);
        phases.iter().map(|&phase| SolViewPhase { phase, visited: visited(phase) }).collect()
    }

    fn bars(&self, model: &SolCapabilities, lang: Lang) -> Vec<SolViewBudget> {
        let spending = self.spending();
        let meters = Budget::ALL.map(|budget| budget.meter(&spending, &self.config));
        let of_interest = meters.into_iter().filter(|meter| match meter.budget {
            Budget::ToolErrors | Budget::RequestErrors => meter.used > Some(0.0),
            _ => meter.used.is_some() || meter.limit.is_some(),
        });
        let bars = of_interest.map(|meter| SolViewBudget {
            id: meter.budget.id().into(),
            label: meter.budget.label().get(lang).into(),
            used: meter.used.unwrap_or_default(),
            limit: meter.limit.filter(|_| meter.used.is_some()),
            text: grouped(&meter.text(&self.config, lang)),
            reached: meter.is_reached() && meter.used > Some(0.0),
        });
        let (limits, tokens) = (self.context_limits(model.context_window), self.context.tokens);
        let context = limits.hard.map(|limit| SolViewBudget {
            id: "context".into(),
            label: say!(lang, "Context", "上下文"),
            used: tokens as f64,
            limit: Some(limit as f64),
            text: grouped(&format!("{tokens} / {limit}")),
            reached: limits.pressure(tokens) == Pressure::Full,
        });
        bars.chain(context).collect()
    }

    pub(crate) fn blocked(&self, lang: Lang) -> Option<String> {
        self.blocking_stop().map(|stop| stop.explain(&self.config, lang))
    }

    /// Leaves out what [`Self::blocked`] says.
    pub(crate) fn warnings(&self, model: &SolCapabilities, lang: Lang) -> Vec<String> {
        let config = &self.config;
        let tokens = self.context.tokens;
        let pressure = self.context_limits(model.context_window).pressure(tokens);
        let limits = self.spending().overruns(config).map(|meter| meter.warning(config, lang));
        let blocked = self.blocked(lang).unwrap_or_default();
        limits
            .chain(self.task.loops.found().map(|cycle| cycle.account(lang)))
            .chain((pressure > Pressure::Low).then(|| pressure.warning(tokens, lang)))
            .filter(|warning| !blocked.contains(warning))
            .collect()
    }

    pub(crate) fn last_error(&self) -> Option<&str> {
        self.task.last_error.as_deref()
    }

    pub(crate) fn is_risk_confirmed(&self) -> bool {
        self.task.risk == Risk::Confirmed
    }

    pub(crate) fn context_tokens(&self) -> u64 {
        self.context.tokens
    }

    pub(crate) fn child_tokens(&self) -> u64 {
        self.children.tokens.total()
    }
}

/// Puts thousands separators into the whole numbers of `text`.
fn grouped(text: &str) -> String {
    let group = |word: &str| {
        let mut word = word.to_string();
        if word.bytes().all(|byte| byte.is_ascii_digit()) {
            (1..word.len()).rev().skip(2).step_by(3).for_each(|at| word.insert(at, ','));
        }
        word
    };
    text.split(' ').map(group).collect::<Vec<_>>().join(" ")
}

fn check(check: &CheckReport, lang: Lang) -> SolViewCheck {
    let outcome = match check.result {
        CheckResult::Passed => SolViewOutcome::Passed,
        CheckResult::Failed => SolViewOutcome::Failed,
        _ => SolViewOutcome::Unproven,
    };
    SolViewCheck {
        command: check.command.clone(),
        outcome,
        detail: check.outcome(" · ", lang),
        fresh: check.fresh,
    }
}

fn planned(planned: &PlannedReport, lang: Lang) -> SolViewCheck {
    let outcome = match planned.state {
        PlannedState::Passed => SolViewOutcome::Passed,
        PlannedState::Failed => SolViewOutcome::Failed,
        _ => SolViewOutcome::Unproven,
    };
    let detail = planned.state.label().get(lang).into();
    SolViewCheck { command: planned.command.clone(), outcome, detail, fresh: true }
}

fn proof(proof: &ProofReport, lang: Lang) -> SolViewCheck {
    let outcome = match proof.finding {
        Finding::Proven { .. } => SolViewOutcome::Passed,
        _ => SolViewOutcome::Unproven,
    };
    SolViewCheck {
        command: proof.finding.name().into(),
        outcome,
        detail: proof.account(lang),
        fresh: proof.fresh,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_whole_numbers_are_grouped() {
        assert_eq!(super::grouped("999 / 1000 / 1234567 / 0.12345"), "999 / 1,000 / 1,234,567 / 0.12345");
    }
}
