//! One task: what was asked, how far it has come, and what it has used.

use serde::{Deserialize, Serialize};

use crate::SolPhase;
use crate::evidence::{CheckResult, Evidence, EvidenceReport, EvidenceVerdict};
use crate::loops::LoopWatch;
use crate::stop::Stop;
use crate::task::{Reading, SolProfile};

/// The last thing of note since the person spoke.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Activity {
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
    /// Something changed while the policy let it.
    pub wrote: bool,
    /// Something was changed or checked since the person last spoke, or stopped a turn.
    pub worked_lately: bool,

    pub evidence: Evidence,
    pub activity: Activity,
    /// The model ended its turn of its own accord, and nothing has begun since.
    pub settled: bool,
    /// Never `blocked`, which lies over it.
    pub phase: SolPhase,
    pub visited: Vec<SolPhase>,
    /// What ended the last turn badly.
    pub stop: Option<Stop>,
    pub loops: LoopWatch,

    pub steps: u64,
    pub fix_rounds: u64,
    pub working_ms: f64,
    pub tool_errors: u64,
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

        self.evidence.person_replied();
        self.activity = Activity::Reading;
        self.worked_lately = false;
        self.settled = false;
        self.stop = None;
        self.loops = LoopWatch::default();
        self.tool_errors = 0;
    }

    pub fn forbid_changes(&mut self) {
        (self.forbidden, self.wary) = (true, true);
    }

    pub fn allow_changes(&mut self) {
        (self.forbidden, self.wary) = (false, false);
        self.read_as = self.read_as.filter(|profile| !profile.is_read_only()).or(Some(SolProfile::Modify));
    }

    pub fn advance(&mut self, report: &EvidenceReport, read_only: bool) {
        let passes = report.verdict == EvidenceVerdict::Pass;
        let failing = report.checks.iter().any(|check| check.result == CheckResult::Failed);
        self.phase = match self.activity {
            _ if self.settled && passes => SolPhase::Complete,
            Activity::Checking if read_only => SolPhase::Verify,
            _ if read_only => SolPhase::Inspect,
            Activity::Reading if !self.settled => SolPhase::Inspect,
            _ if failing => SolPhase::Fix,
            // Running the tests to see how things stand is still looking around.
            _ if !self.wrote => SolPhase::Inspect,
            _ if passes || (self.settled && report.prose_only) => SolPhase::Review,
            Activity::Changing if !self.settled => SolPhase::Implement,
            _ => SolPhase::Verify,
        };
        // One call can take a task through a phase and out again.
        let implement = self.wrote.then_some(SolPhase::Implement);
        let verify = (self.activity == Activity::Checking && self.wrote).then_some(SolPhase::Verify);
        for phase in [Some(self.phase), implement, verify].into_iter().flatten() {
            if !self.visited.contains(&phase) {
                self.visited.push(phase);
            }
        }
    }
}
