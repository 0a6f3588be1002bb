//! What the fold holds, and what follows from that alone: the mode, the policy and what blocks the task.

use tiller_gate::GateRestriction;
use tiller_intent::SolProfile;

use super::children::Children;
use super::task::{ChangeBan, Risk, RunBan, Task};
use crate::budget::{Budget, ContextLimits, Spending};
use crate::evidence::{Evidence, EvidenceContext, EvidenceReport};
use crate::policy::{Policy, STOP_DENIAL};
use crate::recovery::FailureStreak;
use crate::restore::Restores;
use crate::stop::Stop;
use crate::{SolConfig, SolMode, SolPhase, SolTuning, SolUsage, budget};

#[derive(Clone, Debug)]
pub struct SolSession {
    pub(crate) config: SolConfig,
    pub(super) has_sol_preset: bool,
    pub(super) switched: Option<bool>,

    pub(crate) chosen_mode: Option<SolMode>,
    /// `/sol confirm` came between turns, so it is meant for the next message too.
    pub(super) confirms_next: bool,
    pub(super) own_tuning: SolTuning,
    pub(super) displaced_effort: Option<String>,

    /// The provider and model of the last request.
    pub(super) route: Option<(String, String)>,
    /// The logged route is one that Sol governs. Nothing is counted on any other.
    pub(super) is_governed: bool,
    /// The last request was made with Sol on.
    pub(super) guided: bool,
    pub(super) has_browser_tool: bool,
    pub(super) planning: bool,
    pub(super) turn: Option<Turn>,
    /// The time of the last event, in milliseconds.
    pub(super) clock: f64,
    pub(super) test_ban: RunBan,
    /// The tests may need a build, so this too keeps Sol from running them.
    pub(super) build_ban: RunBan,
    /// The person's latest message could not be folded.
    pub(super) missed_message: bool,
    pub(crate) activity: Option<String>,

    pub(super) evidence: Evidence,
    pub(super) task: Task,
    pub(super) children: Children,
    pub(super) restores: Restores,
    pub(super) failures: FailureStreak,
    pub(super) tokens: SolUsage,
    pub(crate) last_request: SolUsage,
    pub(super) context: Context,
    /// For each budget, the limit that the person was last warned about.
    pub(super) warned: [Option<f64>; Budget::ALL.len()],
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Turn {
    pub has_replied: bool,
    /// The current step has a reply, and is not counted yet.
    pub step_replied: bool,
    /// The last reply was words alone: the model means to stop.
    pub concluded: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Context {
    pub window: Option<u64>,
    pub tokens: u64,
    pub warned: budget::Pressure,
}

impl SolSession {
    pub fn new(config: SolConfig, workspace: String, preset: Option<&str>) -> Self {
        Self {
            evidence: Evidence::new(workspace, &config.check_commands),
            config,
            switched: None,
            has_sol_preset: preset == Some(crate::PRESET_ID),
            chosen_mode: None,
            confirms_next: false,
            own_tuning: SolTuning::default(),
            displaced_effort: None,
            route: None,
            is_governed: false,
            guided: false,
            has_browser_tool: false,
            planning: false,
            turn: None,
            clock: 0.0,
            test_ban: RunBan::None,
            build_ban: RunBan::None,
            missed_message: false,
            activity: None,
            task: Task::default(),
            children: Children::default(),
            restores: Restores::default(),
            failures: FailureStreak::default(),
            tokens: SolUsage::default(),
            last_request: SolUsage::default(),
            context: Context::default(),
            warned: Default::default(),
        }
    }

    pub fn configure(&mut self, config: SolConfig) {
        self.evidence.name_checks(&config.check_commands);
        self.config = config;
        self.match_route();
    }

    pub(super) fn match_route(&mut self) {
        let route = self.route.as_ref();
        self.is_governed = route.is_some_and(|(provider, model)| {
            self.switched.unwrap_or_else(|| self.has_sol_preset || self.config.matches(provider, model))
        });
    }

    pub(crate) fn mode(&self) -> SolMode {
        self.chosen_mode.unwrap_or(self.config.default_mode)
    }

    /// Absent in `auto` before the first task.
    pub(crate) fn profile(&self) -> Option<SolProfile> {
        match self.mode() {
            SolMode::Balanced if self.task.wrote => Some(SolProfile::Modify),
            mode => mode.profile().or(self.task.read_as),
        }
    }

    pub(crate) fn phase(&self, report: &EvidenceReport) -> SolPhase {
        match self.task.read_as {
            None => SolPhase::Idle,
            Some(_) if self.blocking_stop().is_some() => SolPhase::Blocked,
            Some(_) => self.task.phase(report, self.is_judged_read_only()),
        }
    }

    pub(crate) fn policy(&self) -> Policy {
        match Policy::derive(
            self.mode(),
            self.profile(),
            self.task.is_forbidden(),
            self.blocking_stop().is_some(),
        ) {
            // Choosing a mode clears the ban, so this ban came after the mode and outranks it.
            Policy::Open if self.task.ban != ChangeBan::None => Policy::Guessed,
            policy => policy,
        }
    }

    /// A limit that is reached just as the task completes has nothing left to block.
    pub(crate) fn blocking_stop(&self) -> Option<Stop> {
        let is_done = self.task.finished && !self.evidence.has_open_changes() && !self.children.are_working();
        self.stop().filter(|stop| !(is_done && matches!(stop, Stop::Budget(_))))
    }

    /// What the gate holds this session, and its children, to.
    pub fn restrictions(&self) -> Vec<GateRestriction> {
        let risks = match self.task.risk {
            Risk::Confirmed => None,
            Risk::PushAsked if !self.missed_message => Some(GateRestriction::ConfirmRiskyExceptPush),
            _ => Some(GateRestriction::ConfirmRisky),
        };
        let mut restrictions = self.policy().restrictions(risks, || {
            let cause = self.stop().map(|stop| stop.cause(&self.config, tiller_text::Lang::En));
            format!("{STOP_DENIAL} {} Wait for the user.", cause.unwrap_or_default())
        });
        if self.missed_message {
            let way_out = "Sol could not tell whether the user's last message allows changes; they can send it \
                           again in other words, or look at /tiller.";
            restrictions.push(GateRestriction::ReadOnly { way_out: way_out.into() });
        }
        restrictions
    }

    pub(crate) fn stop(&self) -> Option<Stop> {
        let ended = self.task.stop.clone().filter(|stop| !(stop.lapses() && self.children.are_working()));
        ended.or_else(|| self.task.loops.to_stop().map(Stop::Loop)).or_else(|| {
            let hard = self.config.hard_budget_enforcement;
            self.spending().overruns(&self.config).find(|_| hard).map(Stop::Budget)
        })
    }

    pub(crate) fn spending(&self) -> Spending {
        Spending {
            steps: self.task.steps,
            fix_rounds: self.task.fix_rounds,
            working_ms: self.task.working_ms,
            tool_errors: self.task.tool_errors,
            request_errors: self.failures.length,
            tokens: self.tokens.plus(self.children.tokens),
        }
    }

    pub(crate) fn context_limits(&self, window: Option<u64>) -> ContextLimits {
        ContextLimits::new(window.or(self.context.window), &self.config)
    }

    /// A task that has made an allowed change is judged on its checks, whatever its profile is by now.
    pub(super) fn is_judged_read_only(&self) -> bool {
        let profile = match self.mode() {
            _ if self.task.is_forbidden() => self.task.read_as,
            // Its profile is `answer` until it edits, whatever was asked.
            SolMode::Balanced => self.task.read_as,
            _ => self.task.read_as.and(self.profile()),
        };
        profile.is_some_and(SolProfile::is_read_only) && !self.task.wrote
    }

    pub(super) fn runs_checks(&self) -> bool {
        self.config.run_checks && self.test_ban == RunBan::None && self.build_ban == RunBan::None
    }

    pub(super) fn evidence_context(&self) -> EvidenceContext {
        EvidenceContext {
            read_only: self.is_judged_read_only(),
            broke_ban: self.task.broke_ban && self.policy().denies_changes(),
            frontend: self.profile() == Some(SolProfile::Frontend),
            has_browser_tool: self.has_browser_tool,
            runs_checks: self.runs_checks(),
        }
    }

    pub(crate) fn report(&self) -> EvidenceReport {
        self.evidence.report(self.evidence_context())
    }
}
