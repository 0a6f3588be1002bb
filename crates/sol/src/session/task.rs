//! One task: what was asked, how far it has come, and what it has used.

use tiller_intent::{Reading, SolProfile};

use crate::SolPhase;
use crate::evidence::{EvidenceNext, EvidenceReport, FailureAge, SolVerdict};
use crate::loops::LoopWatch;
use crate::stop::Stop;

/// The last thing of note since the person spoke.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Activity {
    #[default]
    Reading,
    Changing,
    Checking,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Task {
    /// The profile that the person's words point to. Absent until a task begins.
    pub read_as: Option<SolProfile>,
    /// The person said, or answered, that nothing may change.
    pub forbidden: bool,
    /// The person has asked for no change since they forbade one, in this task or an earlier.
    pub wary: bool,
    pub risk_confirmed: bool,
    /// The person's last message asks for a push.
    pub push_asked: bool,
    /// Something changed while the policy let it.
    pub wrote: bool,
    /// Something changed while the policy denied it.
    pub broke_ban: bool,
    /// The person said not to run the tests.
    pub skips_tests: bool,
    /// The model has changed something since the person last spoke, or stopped a turn.
    pub changed_lately: bool,
    /// It has changed something, or had a new result, since it was last sent back.
    pub has_news: bool,

    pub activity: Activity,
    /// The model ended its turn of its own accord, and nothing has begun since.
    pub settled: bool,
    /// The phases that its calls have taken it through.
    visited: Vec<SolPhase>,
    /// What ended the last turn badly.
    pub stop: Option<Stop>,
    /// A hard limit ended the last turn, and no work has been done since.
    pub halted: bool,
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
    /// Takes in a message of this task, the first one included. `held` is the read-only profile of a ban
    /// that no request has followed: a message that only might ask for a change keeps it, as a guess.
    pub fn hear(&mut self, reading: Reading, held: Option<SolProfile>) {
        let asks_to_write = !reading.profile.is_read_only();
        // A question in the middle of a change does not take the right to write away.
        let was_writing = self.read_as.is_some_and(|profile| !profile.is_read_only());
        let held = held.filter(|_| !reading.asks_for_change);
        if asks_to_write || reading.forbids_changes || !was_writing {
            self.read_as = held.filter(|_| asks_to_write).or(Some(reading.profile));
        }
        self.wary = reading.forbids_changes || held.is_some();
        self.forbidden = reading.forbids_changes || (self.forbidden && !asks_to_write);

        self.activity = Activity::Reading;
        self.changed_lately = false;
        self.settled = false;
        self.stop = None;
        self.loops = LoopWatch::default();
        self.tool_errors = 0;
        self.waits = 0;
    }

    pub fn forbid_changes(&mut self) {
        (self.forbidden, self.wary) = (true, true);
    }

    pub fn allow_changes(&mut self) {
        (self.forbidden, self.wary) = (false, false);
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

    /// Never `blocked`, which lies over it.
    pub fn phase(&self, report: &EvidenceReport, read_only: bool) -> SolPhase {
        let is_done = matches!(report.verdict, SolVerdict::Pass | SolVerdict::Unchanged);
        let failing = report.verdict == SolVerdict::Fail
            || report.checks.iter().any(|check| check.age == Some(FailureAge::New));
        let awaits_person = matches!(
            report.next,
            EvidenceNext::ReadProse | EvidenceNext::AcceptTests(_) | EvidenceNext::AcceptOldFailure { .. }
        );
        match self.activity {
            _ if self.settled && is_done => SolPhase::Complete,
            Activity::Checking if read_only => SolPhase::Verify,
            _ if read_only => SolPhase::Inspect,
            Activity::Reading if !self.settled => SolPhase::Inspect,
            _ if self.settled && awaits_person => SolPhase::Review,
            _ if failing => SolPhase::Fix,
            // Running the tests to see how things stand is still looking around.
            _ if !self.wrote && !self.settled => SolPhase::Inspect,
            _ if is_done => SolPhase::Review,
            Activity::Changing if !self.settled => SolPhase::Implement,
            _ => SolPhase::Verify,
        }
    }
}
