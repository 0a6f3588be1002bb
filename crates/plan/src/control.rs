//! What the Build/Plan control shows.

use serde::{Deserialize, Serialize};
use tiller_text::{Lang, Phrase, say};
use tiller_workspace::ConfinementLevel;

use crate::jobs::BuildJob;
use crate::{PlanMode, PlanProjection};

/// What only the server knows about a session's mode.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PlanStanding {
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
    pub moves_model: bool,
    /// How far the session's commands can be confined.
    #[serde(default)]
    pub level: Option<ConfinementLevel>,
    /// While the session is in Plan.
    #[serde(default)]
    pub jobs: Vec<BuildJob>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ControlInput {
    pub projection: Option<PlanProjection>,
    /// Absent until the server has answered.
    pub standing: Option<PlanStanding>,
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
        let standing = input.standing.as_ref();
        let enforced = standing.map(|standing| standing.enforced);
        let fixed = |mode, hint| Self { mode, pending: false, disabled: true, enforced, hint };
        if let Some(mode) = standing.and_then(|standing| standing.inherited) {
            return fixed(mode, INHERITED);
        }
        // The projection outlives a change of preset, so it alone does not prove a plan mode.
        if standing.map_or(input.projection.is_none(), |standing| !standing.available) {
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

/// The line under Plan in `/tiller` and Settings. `let_past` are allowed tools that can change files.
pub fn enforcement(enforce: bool, gate_attached: bool, let_past: &[String], lang: Lang) -> String {
    let line = match (enforce, gate_attached) {
        (false, _) => say!(
            "Plan is not enforced, because “Enforce Plan” is off. The model is only asked to plan.",
            "“强制执行 Plan”已关闭，Plan 不会强制执行，只会请模型先做方案。",
        ),
        (true, false) => say!(
            "Plan is not enforced, because the gate could not attach to this DSH's tools.",
            "无法接入当前 DSH 的工具，Plan 不会强制执行。",
        ),
        (true, true) if let_past.is_empty() => {
            say!("Plan is enforced: changes are refused.", "Plan 已强制执行：修改会被拒绝。")
        }
        (true, true) => {
            let tools = let_past.join(say!(", ", "、").get(lang));
            return say!(
                lang,
                "Plan is not enforced, because “Read-only tools” lists {tools}, which can make changes.",
                "“只读工具”中列有可以做出修改的 {tools}，因此 Plan 不会强制执行。"
            );
        }
    };
    line.get(lang).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PlanMode::{Build, Plan};

    const STANDING: PlanStanding = PlanStanding {
        available: true,
        enforced: true,
        inherited: None,
        model_problem: None,
        moves_model: false,
        level: None,
        jobs: Vec::new(),
    };

    fn input(active: bool, pending: bool) -> ControlInput {
        let projection = Some(PlanProjection { active, pending });
        ControlInput { projection, standing: Some(STANDING), ..ControlInput::default() }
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
        let with = |standing| ControlInput { standing: Some(standing), ..input(true, false) };
        let minimal = Control::of(&with(PlanStanding { available: false, ..STANDING }));
        assert_eq!((minimal.mode, minimal.disabled, minimal.hint), (Build, true, NO_PLAN_MODE));
        let child = Control::of(&with(PlanStanding { inherited: Some(Build), ..STANDING }));
        assert_eq!((child.mode, child.disabled, child.hint), (Build, true, INHERITED));
        assert_eq!(shown(ControlInput { locked: true, ..input(true, false) }), (Plan, false, true));
    }

    #[test]
    fn enforcement_is_claimed_only_on_the_servers_word() {
        let soft = PlanStanding { enforced: false, ..STANDING };
        let hint =
            |standing| Control::of(&ControlInput { standing, ..input(true, false) }).hint.get(Lang::En);
        assert!(hint(Some(soft)).contains("not enforced") && hint(Some(STANDING)).contains("refused"));
        assert!(!hint(None).contains("not enforced") && !hint(None).contains("refused"));
    }
}
