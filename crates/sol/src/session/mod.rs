//! One session as Sol sees it: a fold over its log, and the decisions that follow from it.
//!
//! The fold is bounded however long the log is, and holds no message, reply or output: only the lines
//! of the checks that it may run again. It never depends on the disk:
//! only the answers that hold a verdict do, and those may leave questions for [`SolSession::take_questions`].

mod children;
mod describe;
mod disk;
mod fold;
mod own_runs;
mod restore;
mod step;
mod task;

use tiller_gate::GateRestriction;
use tiller_intent::{RunOrder, SolProfile};

pub use own_runs::{SolCopyCheckStep, SolOwnRun, SolOwnRunDone, SolOwnRunEnd, SolStop, SolStopStep};
pub use restore::SolRestoreFacts;
pub use step::{SolStep, SolTuned};

use self::children::Children;
use self::task::Task;
use crate::budget::{Budget, ContextLimits, Spending};
use crate::evidence::{Evidence, EvidenceContext, EvidenceReport};
use crate::policy::Policy;
use crate::recovery::FailureStreak;
use crate::restore::Restores;
use crate::stop::{STOP_DENIAL, Stop};
use crate::{SolConfig, SolMode, SolPhase, SolTuning, SolUsage, budget};

#[derive(Clone, Debug)]
pub struct SolSession {
    pub(crate) config: SolConfig,
    has_sol_preset: bool,
    switched: Option<bool>,

    pub(crate) chosen_mode: Option<SolMode>,
    /// `/sol confirm` came between turns, so it is meant for the next message too.
    confirms_next: bool,
    own_tuning: SolTuning,
    displaced_effort: Option<String>,

    /// The provider and model of the last request.
    route: Option<(String, String)>,
    /// The logged route is one that Sol governs. Nothing is counted on any other.
    counts: bool,
    /// The last request was made with Sol on.
    guided: bool,
    has_browser_tool: bool,
    planning: bool,
    turn: Option<Turn>,
    /// The time of the last event, in milliseconds.
    clock: f64,
    /// The person said never to run the tests.
    never_tests: bool,
    /// The person said not to build, which the tests may need.
    build_ban: Option<RunOrder>,
    pub(crate) activity: Option<String>,

    evidence: Evidence,
    task: Task,
    children: Children,
    restores: Restores,
    failures: FailureStreak,
    tokens: SolUsage,
    pub(crate) last_request: SolUsage,
    context: Context,
    /// For each budget, the limit that the person was last warned about.
    warned: [Option<f64>; Budget::ALL.len()],
}

#[derive(Clone, Copy, Debug, Default)]
struct Turn {
    has_replied: bool,
    /// The current step has a reply, and is not counted yet.
    step_replied: bool,
    /// The last reply was words alone: the model means to stop.
    concluded: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Context {
    window: Option<u64>,
    tokens: u64,
    warned: budget::Pressure,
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
            counts: false,
            guided: false,
            has_browser_tool: false,
            planning: false,
            turn: None,
            clock: 0.0,
            never_tests: false,
            build_ban: None,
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

    fn match_route(&mut self) {
        let route = self.route.as_ref();
        self.counts = route.is_some_and(|(provider, model)| {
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
        match Policy::derive(self.mode(), self.profile(), self.task.forbidden, self.blocking_stop().is_some())
        {
            // A ban is later than the mode, so until a change is asked for, the mode does not lift it.
            Policy::Open if self.task.wary => Policy::Guessed,
            policy => policy,
        }
    }

    /// A limit that is reached just as the task completes has nothing left to block.
    pub(crate) fn blocking_stop(&self) -> Option<Stop> {
        let is_done = self.task.settled && !self.evidence.has_open_changes() && !self.children.are_working();
        self.stop().filter(|stop| !(is_done && matches!(stop, Stop::Budget(_))))
    }

    /// What the gate holds this session, and its children, to.
    pub fn restrictions(&self) -> Vec<GateRestriction> {
        let risks = match self.task {
            Task { risk_confirmed: true, .. } => None,
            Task { push_asked: true, .. } => Some(GateRestriction::ConfirmRiskyExceptPush),
            _ => Some(GateRestriction::ConfirmRisky),
        };
        self.policy().restrictions(risks, || {
            let cause = self.stop().map(|stop| stop.cause(&self.config, tiller_text::Lang::En));
            format!("{STOP_DENIAL} {} Wait for the user.", cause.unwrap_or_default())
        })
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

    /// A task that has written with leave is judged on its checks, whatever its profile is by now.
    fn is_judged_read_only(&self) -> bool {
        let profile = match self.mode() {
            _ if self.task.forbidden => self.task.read_as,
            // Its profile is `answer` until it edits, whatever was asked.
            SolMode::Balanced => self.task.read_as,
            _ => self.task.read_as.and(self.profile()),
        };
        profile.is_some_and(SolProfile::is_read_only) && !self.task.wrote
    }

    fn evidence_context(&self) -> EvidenceContext {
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
