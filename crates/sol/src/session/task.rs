//! One task: what was asked, how far it has come, and what it has used.

use tiller_intent::{Reading, RunOrder, SolProfile};

use crate::SolPhase;
use crate::evidence::{EvidenceNext, EvidenceReport, FailureAge, SolVerdict};
use crate::loops::LoopWatch;
use crate::stop::Stop;

/// What the model last did since the person wrote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum LastAction {
    #[default]
    Reading,
    Changing,
    Checking,
}

/// What is left of the person's word that nothing may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum ChangeBan {
    #[default]
    None,
    /// A later message ended it without clearly asking for a change, so the first change asks the person.
    Lapsed,
    InForce,
}

/// For how long the person said not to run the tests, or not to build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RunBan {
    #[default]
    None,
    ForTask,
    ForSession,
}

impl RunBan {
    pub fn of(order: RunOrder) -> Self {
        match order {
            RunOrder::Run => Self::None,
            RunOrder::NotInThisTask => Self::ForTask,
            RunOrder::Never => Self::ForSession,
        }
    }

    pub fn end_task(&mut self) {
        if *self == Self::ForTask {
            *self = Self::None;
        }
    }
}

/// Which risky actions run without a question.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Risk {
    #[default]
    Unconfirmed,
    /// The person's last message asks for a push.
    PushAsked,
    Confirmed,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Task {
    /// The profile that the person's words point to. Absent until a task begins.
    pub read_as: Option<SolProfile>,
    pub ban: ChangeBan,
    pub risk: Risk,
    /// Something changed while the policy let it.
    pub wrote: bool,
    /// Something changed while the policy denied it.
    pub broke_ban: bool,
    /// The model has changed something since the person last spoke, or stopped a turn.
    pub changed_lately: bool,
    /// It has changed something, or had a new result, since it was last sent back.
    pub has_news: bool,

    pub last_action: LastAction,
    /// The model ended its turn of its own accord, and nothing has begun since.
    pub finished: bool,
    /// The phases that its calls have taken it through.
    visited: Vec<SolPhase>,
    /// What ended the last turn badly.
    pub stop: Option<Stop>,
    /// A hard limit ended the last turn, and no work has been done since.
    pub paused: bool,
    pub loops: LoopWatch,

    pub steps: u64,
    pub fix_rounds: u64,
    pub working_ms: f64,
    pub tool_errors: u64,
    /// Calls that waited, since the last message.
    pub waits: u32,
    /// A kind or a code, never a message.
    pub last_error: Option<String>,
}

impl Task {
    /// The read-only profile of a ban that no request for a change has followed yet.
    pub fn banned_profile(&self) -> Option<SolProfile> {
        self.read_as.filter(|_| self.ban != ChangeBan::None)
    }

    /// Takes in a message of this task, the first one included. `held` is [`Self::banned_profile`] from before
    /// the message, and so perhaps the previous task's. It stays until a message clearly asks for a change.
    pub fn add_message(&mut self, reading: Reading, held: Option<SolProfile>) {
        let asks_to_write = !reading.profile.is_read_only();
        // A question in the middle of a change does not take the right to write away.
        let was_writing = self.read_as.is_some_and(|profile| !profile.is_read_only());
        let held = held.filter(|_| !reading.asks_for_change);
        if asks_to_write || reading.forbids_changes || !was_writing {
            self.read_as = held.filter(|_| asks_to_write).or(Some(reading.profile));
        }
        self.ban = if reading.forbids_changes || (self.ban == ChangeBan::InForce && !asks_to_write) {
            ChangeBan::InForce
        } else if held.is_some() {
            ChangeBan::Lapsed
        } else {
            ChangeBan::None
        };
        if self.risk != Risk::Confirmed {
            self.risk = if reading.asks_for_push { Risk::PushAsked } else { Risk::Unconfirmed };
        }

        self.last_action = LastAction::Reading;
        self.changed_lately = false;
        self.finished = false;
        self.stop = None;
        self.loops = LoopWatch::default();
        self.tool_errors = 0;
        self.waits = 0;
    }

    pub fn is_forbidden(&self) -> bool {
        self.ban == ChangeBan::InForce
    }

    pub fn allow_changes(&mut self) {
        self.ban = ChangeBan::None;
        self.read_as = self.read_as.filter(|profile| !profile.is_read_only()).or(Some(SolProfile::Modify));
    }

    pub fn visit(&mut self, phase: SolPhase) {
        if !self.visited.contains(&phase) {
            self.visited.push(phase);
        }
    }

    pub fn has_visited(&self, phase: SolPhase) -> bool {
        self.visited.contains(&phase)
    }

    /// The caller decides whether it is `blocked`.
    pub fn phase(&self, report: &EvidenceReport, read_only: bool) -> SolPhase {
        let is_done = matches!(report.verdict, SolVerdict::Pass | SolVerdict::Unchanged);
        let failing = report.verdict == SolVerdict::Fail
            || report.checks.iter().any(|check| check.age == Some(FailureAge::New));
        let awaits_person = matches!(
            report.next,
            EvidenceNext::ReadProse | EvidenceNext::AcceptTests(_) | EvidenceNext::AcceptOldFailure { .. }
        );
        match self.last_action {
            _ if self.finished && is_done => SolPhase::Complete,
            LastAction::Checking if read_only => SolPhase::Verify,
            _ if read_only => SolPhase::Inspect,
            LastAction::Reading if !self.finished => SolPhase::Inspect,
            _ if self.finished && awaits_person => SolPhase::Review,
            _ if failing => SolPhase::Fix,
            // Running the tests to see how things stand is still looking around.
            _ if !self.wrote && !self.finished => SolPhase::Inspect,
            _ if is_done => SolPhase::Review,
            LastAction::Changing if !self.finished => SolPhase::Implement,
            _ => SolPhase::Verify,
        }
    }
}
