//! Why a task is blocked, and the way on.

use tiller_text::{Lang, Phrase, say};

use crate::SolConfig;
use crate::budget::{Budget, Meter};
use crate::evidence::EvidenceNext;
use crate::loops::Loop;
use crate::recovery::FailureKind;

/// How the error begins with which Sol ends a turn.
pub(crate) const STOP_OPENING: Phrase = say!("Sol stopped this turn. ", "Sol 已结束本轮。");

/// Whether a turn's error is a stop of Sol's, and no failure.
pub fn is_stop(error: &str) -> bool {
    Lang::ALL.iter().any(|&lang| error.starts_with(STOP_OPENING.get(lang)))
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stop {
    Loop(Loop),
    /// A hard limit.
    Budget(Meter),
    /// A request failed for good, with this code.
    Request(String),
    /// The turn ended on something that the person or the sandbox refused.
    Refused(EvidenceNext),
}

impl Stop {
    /// Whether it gives way to other work, such as a background child's, without the person's word.
    pub fn lapses(&self) -> bool {
        match self {
            Self::Loop(_) | Self::Budget(_) => false,
            Self::Request(code) => !FailureKind::of(code).is_permanent(),
            Self::Refused(_) => true,
        }
    }

    pub fn cause(&self, config: &SolConfig, lang: Lang) -> String {
        match self {
            Self::Loop(cycle) => cycle.account(lang),
            Self::Budget(meter) => meter.warning(config, lang),
            Self::Request(code) => {
                say!(lang, "The model request failed with {code}.", "模型请求失败：{code}。")
            }
            Self::Refused(next) => next.text(lang),
        }
    }

    fn way_on(&self) -> Phrase {
        match self {
            Self::Request(code) => FailureKind::of(code).advice(),
            Self::Budget(meter) if meter.budget.spans_session() => {
                say!("Raise it in Settings and the work resumes.", "在设置中提高该上限即可继续。")
            }
            Self::Budget(Meter { budget: Budget::Steps | Budget::Minutes, .. }) => say!(
                "Raise it in Settings and the work resumes, or start afresh with /sol workflow reset.",
                "在设置中提高该上限即可继续，或用 /sol workflow reset 重新开始。",
            ),
            _ => say!("Send a message to go on.", "发送消息即可继续。"),
        }
    }

    pub fn explain(&self, config: &SolConfig, lang: Lang) -> String {
        let (cause, way_on) = (self.cause(config, lang), self.way_on().get(lang));
        say!(lang, "{cause} {way_on}", "{cause}{way_on}")
    }
}
