//! What a model can do, and the effort and output cap that Sol may put on its requests.

use serde::{Deserialize, Serialize};
use tiller_text::{Phrase, say};

use crate::{SolConfig, SolMode};

const EFFORTS: [&str; 8] = ["off", "minimal", "low", "medium", "high", "xhigh", "max", "pro"];

/// What the host's `resolveModelInfo()` declares. Absent means unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SolCapabilities {
    pub input_modalities: Option<Vec<String>>,
    pub efforts: Option<Vec<String>>,
    pub default_effort: Option<String>,
    pub context_window: Option<u64>,
    pub max_output_tokens: Option<u64>,
}

impl SolCapabilities {
    fn declares(&self, effort: &str) -> bool {
        self.efforts.iter().flatten().any(|declared| declared == effort)
    }

    /// Why this model cannot be used in `mode`.
    pub(crate) fn objection(&self, mode: SolMode) -> Option<Phrase> {
        (mode == SolMode::Pro && !self.declares("pro")).then_some(say!(
            "This model declares no pro effort. Pick one that does, or use max mode.",
            "此模型未声明 pro 推理强度。请更换模型，或使用 max 模式。",
        ))
    }

    /// The mode's effort, or the next lower one that the model declares.
    pub(crate) fn effort_for(&self, mode: SolMode) -> Option<&'static str> {
        let wanted = mode.effort()?;
        EFFORTS.into_iter().rev().skip_while(|&effort| effort != wanted).find(|effort| self.declares(effort))
    }
}

impl SolConfig {
    pub(crate) fn sets_effort(&self, chosen: Option<SolMode>) -> bool {
        self.apply_reasoning_overrides || chosen.is_some_and(SolMode::is_about_effort)
    }
}

/// The two fields of a request that Sol may set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SolTuning {
    pub reasoning_effort: Option<String>,
    pub max_tokens: Option<u64>,
}

impl SolTuning {
    pub(crate) fn wanted(chosen: Option<SolMode>, model: &SolCapabilities, config: &SolConfig) -> Self {
        let mode = chosen.filter(|_| config.sets_effort(chosen));
        Self {
            reasoning_effort: mode.and_then(|mode| model.effort_for(mode)).map(String::from),
            max_tokens: Some(config.max_output_tokens).filter(|&cap| cap > 0),
        }
    }

    /// Fills the gaps in a request, and gives the result and the part of it that is Sol's.
    ///
    /// The host seeds each request from the last, so Sol's `earlier` values come back looking like the
    /// person's. They count as gaps, or a mode could never be left.
    pub(crate) fn fill(self, wanted: Self, earlier: &Self) -> (Self, Self) {
        fn field<T: Clone + PartialEq>(
            given: Option<T>,
            wanted: Option<T>,
            earlier: &Option<T>,
        ) -> [Option<T>; 2] {
            if given.is_some() && given != *earlier { [given, None] } else { [wanted.clone(), wanted] }
        }
        let [reasoning_effort, own_effort] =
            field(self.reasoning_effort, wanted.reasoning_effort, &earlier.reasoning_effort);
        let [max_tokens, own_cap] = field(self.max_tokens, wanted.max_tokens, &earlier.max_tokens);
        (Self { reasoning_effort, max_tokens }, Self { reasoning_effort: own_effort, max_tokens: own_cap })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tuning(effort: Option<&str>, max_tokens: Option<u64>) -> SolTuning {
        SolTuning { reasoning_effort: effort.map(String::from), max_tokens }
    }

    #[test]
    fn effort_steps_down_to_a_declared_one_and_never_up() {
        let declaring = |efforts: &[&str]| SolCapabilities {
            efforts: Some(efforts.iter().map(|&effort| effort.into()).collect()),
            ..SolCapabilities::default()
        };
        assert_eq!(declaring(&["low", "high", "max"]).effort_for(SolMode::DeepAnalysis), Some("high"));
        assert_eq!(declaring(&["low", "high", "max"]).effort_for(SolMode::Max), Some("max"));
        assert_eq!(declaring(&["high"]).effort_for(SolMode::Balanced), None);
        assert_eq!(SolCapabilities::default().effort_for(SolMode::Coding), None);
    }

    #[test]
    fn the_requests_own_values_are_kept_and_sols_are_replaced() {
        let (none, wanted) = (SolTuning::default(), tuning(Some("high"), Some(500)));
        let theirs = tuning(Some("low"), Some(9));
        assert_eq!(theirs.clone().fill(wanted.clone(), &wanted), (theirs.clone(), none.clone()));
        assert_eq!(none.clone().fill(wanted.clone(), &none), (wanted.clone(), wanted.clone()));
        assert_eq!(theirs.clone().fill(wanted.clone(), &theirs), (wanted.clone(), wanted.clone()));
        assert_eq!(wanted.clone().fill(none.clone(), &wanted), (none.clone(), none));
    }
}
