//! What the Build/Plan control shows.

use serde::{Deserialize, Serialize};
use tiller_text::{Phrase, say};
use tiller_workspace::ConfinementLevel;

use crate::jobs::BuildJob;
use crate::{Enforcement, PlanMode, PlanProjection};

/// What only the server knows about a session's mode.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PlanStatus {
    /// The session's agent preset has a plan mode.
    pub available: bool,
    /// The gate is attached, Plan is set to use it, and no tool that changes files is let past it.
    pub enforced: bool,
    /// For a subagent, the mode of the session that it works for.
    #[serde(default)]
    pub inherited: Option<PlanMode>,
    /// Why the mode's model could not be selected.
    #[serde(default)]
    pub model_problem: Option<String>,
    /// A mode's setting has selected a model for it, now or before.
    #[serde(default)]
    pub sets_model: bool,
    /// How far the session's commands can be confined.
    #[serde(default)]
    pub level: Option<ConfinementLevel>,
    /// While the session is in Plan.
    #[serde(default)]
    pub jobs: Vec<BuildJob>,
}

impl PlanStatus {
    /// Before anything is known of a session.
    pub fn of(enforcement: &Enforcement) -> Self {
        Self { available: true, enforced: *enforcement == Enforcement::Enforced, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ControlInput {
    pub projection: Option<PlanProjection>,
    /// Absent until the server has answered.
    pub status: Option<PlanStatus>,
    /// A switch that was sent and is not yet in the projection.
    pub requested: Option<PlanMode>,
    /// The host has locked the composer.
    pub locked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Control {
    pub mode: PlanMode,
    /// The model has not been told of `mode` yet.
    pub pending: bool,
    pub disabled: bool,
    /// Absent until the server has answered, which the first time waits for a probe.
    pub enforced: Option<bool>,
    pub hint: Phrase,
}

const NO_PLAN_MODE: Phrase =
    say!("This session's agent preset has no Plan mode", "此会话的 Agent 预设没有 Plan 模式");
const INHERITED: Phrase =
    say!("A subagent follows the mode of the session that started it", "子代理沿用发起它的会话的模式");
const PENDING: Phrase = say!("Switching: the model is told at its next step", "切换中：模型将在下一步得知");

impl Control {
    pub fn of(input: &ControlInput) -> Self {
        let status = input.status.as_ref();
        let enforced = status.map(|status| status.enforced);
        let fixed = |mode, hint| Self { mode, pending: false, disabled: true, enforced, hint };
        if let Some(mode) = status.and_then(|status| status.inherited) {
            return fixed(mode, INHERITED);
        }
        // The projection outlives a change of preset, so it alone does not prove a plan mode.
        if status.map_or(input.projection.is_none(), |status| !status.available) {
            return fixed(PlanMode::Build, NO_PLAN_MODE);
        }
        let projection = input.projection.unwrap_or_default();
        let mode = input.requested.unwrap_or(projection.target());
        let pending = projection.pending || mode != projection.target();
        let hint = if pending { PENDING } else { describe(mode, enforced) };
        Self { mode, pending, disabled: input.locked, enforced, hint }
    }
}

/// Plan is called neither enforced nor unenforced until that is known.
pub fn describe(mode: PlanMode, enforced: Option<bool>) -> Phrase {
    match (mode, enforced) {
        (PlanMode::Build, _) => say!("Edits files and runs commands", "修改文件并运行命令"),
        (PlanMode::Plan, Some(true)) => {
            say!("Reads and proposes; changes are refused", "只读取并提出方案，修改会被拒绝")
        }
        (PlanMode::Plan, None) => say!("Asks the model to plan first", "请模型先做方案"),
        (PlanMode::Plan, Some(false)) => {
            say!("Asks the model to plan first; not enforced", "请模型先做方案，不强制执行")
        }
    }
}

#[cfg(test)]
mod tests {
    use tiller_text::Lang;

    use super::*;
    use crate::PlanMode::{Build, Plan};

    const STATUS: PlanStatus = PlanStatus {
        available: true,
        enforced: true,
        inherited: None,
        model_problem: None,
        sets_model: false,
        level: None,
        jobs: Vec::new(),
    };

    fn input(active: bool, pending: bool) -> ControlInput {
        let projection = Some(PlanProjection { active, pending });
        ControlInput { projection, status: Some(STATUS), ..ControlInput::default() }
    }

    fn shown(input: ControlInput) -> (PlanMode, bool, bool) {
        let control = Control::of(&input);
        (control.mode, control.pending, control.disabled)
    }

    #[test]
    fn the_target_shows_at_once() {
        assert_eq!(shown(input(false, false)), (Build, false, false));
        assert_eq!(shown(input(true, false)), (Plan, false, false));
        assert_eq!(shown(input(false, true)), (Plan, true, false));
        assert_eq!(shown(input(true, true)), (Build, true, false));
        let sent = ControlInput { requested: Some(Plan), ..input(false, false) };
        assert_eq!(shown(sent), (Plan, true, false));
    }

    #[test]
    fn a_mode_that_cannot_be_chosen_is_disabled_with_the_reason() {
        let with = |status| ControlInput { status: Some(status), ..input(true, false) };
        let minimal = Control::of(&with(PlanStatus { available: false, ..STATUS }));
        assert_eq!((minimal.mode, minimal.disabled, minimal.hint), (Build, true, NO_PLAN_MODE));
        let child = Control::of(&with(PlanStatus { inherited: Some(Build), ..STATUS }));
        assert_eq!((child.mode, child.disabled, child.hint), (Build, true, INHERITED));
        assert_eq!(shown(ControlInput { locked: true, ..input(true, false) }), (Plan, false, true));
    }

    #[test]
    fn enforcement_is_claimed_only_on_the_servers_word() {
        let soft = PlanStatus { enforced: false, ..STATUS };
        let hint = |status| Control::of(&ControlInput { status, ..input(true, false) }).hint.get(Lang::En);
        assert!(hint(Some(soft)).contains("not enforced") && hint(Some(STATUS)).contains("refused"));
        assert!(!hint(None).contains("not enforced") && !hint(None).contains("refused"));
    }
}
