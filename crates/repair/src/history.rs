//! What outlasts one attempt, and so when the person is told of a repair or of a setting that would make one.

use serde::{Deserialize, Serialize};

use crate::{Judgement, Remedy, RepairNotice, RepairRoute, RepairTally, Repaired};

/// As many as the host's default policy makes.
const MOST_ATTEMPTS: u32 = 6;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct TurnHistory {
    /// The words that the last attempt was refused for ending on.
    pub doubted: Option<String>,
    told_of_calls: bool,
    refused_in_a_row: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct SessionHistory {
    /// The route of the last attempt, if a setting would have repaired it.
    pub coverable: Option<RepairRoute>,
    last_advice: Option<RepairNotice>,
}

/// The caller keeps each part for as long as its subject lasts, and starts each as an empty object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct RepairHistory {
    pub turn: TurnHistory,
    pub session: SessionHistory,
    pub tally: RepairTally,
}

impl RepairHistory {
    /// Takes note of an attempt at a reply, and gives what to tell the person.
    pub fn attempted(&mut self, route: RepairRoute, judgement: Judgement) -> Option<RepairNotice> {
        let Self { turn, session, tally } = self;
        session.coverable = judgement.coverable.then_some(route);
        let is_refused = matches!(judgement.remedy, Remedy::Refuse { .. } | Remedy::Retry);
        turn.refused_in_a_row = if is_refused { turn.refused_in_a_row + 1 } else { 0 };
        turn.doubted = None;
        tally.refused += u32::from(is_refused);
        match judgement.remedy {
            Remedy::Pass | Remedy::Retry => None,
            Remedy::Refuse { doubted, .. } => {
                turn.doubted = doubted;
                None
            }
            Remedy::Repair { reason } => {
                tally.repaired += 1;
                turn.notice_of(reason)
            }
        }
    }
}

impl TurnHistory {
    fn notice_of(&mut self, repaired: Repaired) -> Option<RepairNotice> {
        match repaired {
            Repaired::Stop | Repaired::MaxTokens => Some(RepairNotice::Answer),
            // An endpoint that omits one terminator omits them all, and a row before every step would be noise.
            Repaired::ToolCalls if self.told_of_calls => None,
            Repaired::ToolCalls => {
                self.told_of_calls = true;
                Some(RepairNotice::Calls)
            }
        }
    }

    /// Whether a retry policy with no cap may go on. Such a policy is meant for outages, and each attempt that
    /// Tiller refuses is paid for.
    pub fn may_retry_unbounded(&self) -> bool {
        self.refused_in_a_row < MOST_ATTEMPTS
    }
}

impl SessionHistory {
    /// The host has given up on a coverable attempt. Gives `advice`, unless the session has just had the same.
    pub fn gave_up(&mut self, advice: RepairNotice) -> Option<RepairNotice> {
        self.coverable = None;
        let before = self.last_advice.replace(advice.clone());
        (before != self.last_advice).then_some(advice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ModelMatch, Refusal, RepairConfig};

    fn route(model: &str) -> RepairRoute {
        RepairRoute { provider: "relay".into(), model: model.into() }
    }

    fn attempt(history: &mut RepairHistory, remedy: Remedy) -> Option<RepairNotice> {
        history.attempted(route("glm"), Judgement { remedy, coverable: false })
    }

    #[test]
    fn each_repaired_answer_is_told_and_repaired_calls_once_in_a_turn() {
        use Repaired::{MaxTokens, Stop, ToolCalls};
        let (answer, calls) = (Some(RepairNotice::Answer), Some(RepairNotice::Calls));
        let mut history = RepairHistory::default();
        let told = [ToolCalls, ToolCalls, Stop, MaxTokens]
            .map(|reason| attempt(&mut history, Remedy::Repair { reason }));
        assert_eq!(told, [calls.clone(), None, answer.clone(), answer]);
        history.turn = TurnHistory::default();
        assert_eq!(attempt(&mut history, Remedy::Repair { reason: ToolCalls }), calls);
        assert_eq!(history.tally, RepairTally { repaired: 5, refused: 0 });
    }

    #[test]
    fn only_refusals_in_a_row_end_an_unbounded_policy() {
        let mut history = RepairHistory::default();
        for _ in 0..MOST_ATTEMPTS {
            assert!(history.turn.may_retry_unbounded());
            assert_eq!(attempt(&mut history, Remedy::Retry), None);
        }
        assert!(!history.turn.may_retry_unbounded());
        attempt(&mut history, Remedy::Pass);
        assert!(history.turn.may_retry_unbounded());
        assert_eq!(history.tally, RepairTally { repaired: 0, refused: MOST_ATTEMPTS });
    }

    #[test]
    fn doubted_words_last_for_one_attempt() {
        let mut history = RepairHistory::default();
        attempt(&mut history, Remedy::Refuse { refusal: Refusal::MidSentence, doubted: Some("1 of".into()) });
        assert_eq!(history.turn.doubted.as_deref(), Some("1 of"));
        attempt(&mut history, Remedy::Retry);
        assert_eq!(history.turn.doubted, None);
    }

    #[test]
    fn advice_is_for_the_last_attempt_and_is_not_repeated() {
        let mut history = RepairHistory::default();
        history.attempted(route("glm"), Judgement { remedy: Remedy::Pass, coverable: true });
        assert_eq!(history.session.coverable, Some(route("glm")));
        attempt(&mut history, Remedy::Pass);
        assert_eq!(history.session.coverable, None);

        let advice =
            |model| RepairNotice::advice(&RepairConfig::default(), route(model), ModelMatch::NotFound);
        let told = ["glm", "glm", "kimi"].map(|model| history.session.gave_up(advice(model)));
        assert_eq!(told, [Some(advice("glm")), None, Some(advice("kimi"))]);
    }
}
