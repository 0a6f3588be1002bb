//! The `tiller-plan` row's config.

use serde::Deserialize;

use crate::{ModeModel, PlanMode};

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PlanConfig {
    pub default_mode: PlanMode,
    pub enforce: bool,
    pub shortcut: String,
    pub plan_model: Option<ModeModel>,
    pub build_model: Option<ModeModel>,
}

impl PlanConfig {
    pub(crate) fn model_of(&self, mode: PlanMode) -> Option<&ModeModel> {
        match mode {
            PlanMode::Build => self.build_model.as_ref(),
            PlanMode::Plan => self.plan_model.as_ref(),
        }
    }
}
