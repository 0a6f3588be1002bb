//! The mode that a session must be put in, so that the label, the gate and the next request agree.
//!
//! The label and the gate read the log. The host keeps the next request's mode in memory, and the two
//! disagree after a restart, and when a turn is stopped between a plan's approval and the next step.

use serde::Deserialize;

use crate::{PlanMode, PlanProjection};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum ModeMoment {
    /// The session was created or loaded.
    Opened,
    PresetChanged,
    DefaultChanged,
    TurnEnded,
    /// The person answered the review of a plan with anything but approval.
    KeptPlanning,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct ModeSwitch {
    pub mode: PlanMode,
    /// Made by `/plan`, and so by the person.
    pub commanded: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ModeFacts {
    pub default_mode: PlanMode,
    /// What the label says.
    pub shown: PlanMode,
    /// What the next request would be told.
    pub next: PlanMode,
    /// For a subagent, the mode of the session at the top.
    #[cfg_attr(feature = "ts", tsify(type = "PlanMode | undefined"))]
    pub inherited: Option<PlanMode>,
    /// For a brand-new session, its switches so far. Absent for a fork, and after a first turn.
    #[cfg_attr(feature = "ts", tsify(type = "ModeSwitch[] | undefined"))]
    pub blank: Option<Vec<ModeSwitch>>,
}

/// `None` if all is as it should be.
pub fn mode_to_set(moment: ModeMoment, facts: &ModeFacts) -> Option<PlanMode> {
    let ModeFacts { default_mode, shown, next, inherited, .. } = *facts;
    let mode = match (moment, inherited, &facts.blank) {
        // The answer comes after any switch made while the review was open, and the model is told of it.
        (ModeMoment::KeptPlanning, ..) => return (shown == PlanMode::Build).then_some(PlanMode::Plan),
        // A child forked to carry out an approved plan copies a log that ends before the approval.
        (ModeMoment::Opened, Some(PlanMode::Build), _) => PlanMode::Build,
        (_, Some(_), _) | (ModeMoment::DefaultChanged, _, None) => return None,
        // The model has been told of the approval, so it holds.
        (ModeMoment::TurnEnded, ..) => next,
        (ModeMoment::DefaultChanged, ..) => default_mode,
        // The person is at the screen, and has seen the label.
        (ModeMoment::PresetChanged, _, Some(switches))
            if switches.last().is_some_and(|last| last.commanded) =>
        {
            shown
        }
        (ModeMoment::Opened | ModeMoment::PresetChanged, _, Some(switches)) if !is_chosen(switches) => {
            default_mode
        }
        (ModeMoment::Opened | ModeMoment::PresetChanged, ..) => shown,
    };
    (mode != shown || mode != next).then_some(mode)
}

/// On the new-session screen, another workspace is another session. The draft goes along, and so must the mode
/// that it was written for. `None` if the new session will be in that mode anyway.
pub fn mode_to_carry(
    before: PlanProjection,
    own: Option<PlanProjection>,
    default: PlanMode,
) -> Option<PlanMode> {
    let mode = before.target();
    // A session that has yet to be loaded will take the default, whatever its projection says.
    (mode != default || own.is_none_or(|own| own.target() != mode)).then_some(mode)
}

/// Switching away from the default and back again is no choice.
fn is_chosen(switches: &[ModeSwitch]) -> bool {
    let given = switches.iter().rfind(|switch| !switch.commanded).map(|switch| switch.mode);
    switches.last().is_some_and(|last| last.mode != given.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::ModeMoment::{DefaultChanged, KeptPlanning, Opened, PresetChanged, TurnEnded};
    use super::*;
    use crate::PlanMode::{Build, Plan};

    fn started(shown: PlanMode, next: PlanMode) -> ModeFacts {
        ModeFacts { default_mode: Build, shown, next, inherited: None, blank: None }
    }

    /// A capital is the person's switch, and a small letter the default's.
    fn blank(switches: &str, default_mode: PlanMode) -> ModeFacts {
        let switch = |c: char| ModeSwitch {
            mode: if c.eq_ignore_ascii_case(&'p') { Plan } else { Build },
            commanded: c.is_uppercase(),
        };
        let switches: Vec<_> = switches.chars().map(switch).collect();
        let mode = switches.last().map_or(Build, |last| last.mode);
        ModeFacts { default_mode, blank: Some(switches), ..started(mode, mode) }
    }

    #[test]
    fn a_blank_session_takes_the_default_unless_the_other_mode_was_chosen() {
        for (switches, default, expected) in [
            ("", Build, None),
            ("", Plan, Some(Plan)),
            ("p", Build, Some(Build)),
            ("PB", Plan, Some(Plan)),
            ("pBP", Build, Some(Build)),
            ("P", Build, None),
            ("pB", Plan, None),
            ("pbP", Build, None),
        ] {
            assert_eq!(mode_to_set(Opened, &blank(switches, default)), expected, "{switches} {default:?}");
        }
    }

    #[test]
    fn choosing_a_preset_never_undoes_a_switch() {
        assert_eq!(mode_to_set(PresetChanged, &blank("pBP", Build)), None);
        assert_eq!(mode_to_set(PresetChanged, &blank("", Plan)), Some(Plan));
    }

    #[test]
    fn a_new_default_reaches_blank_sessions_only() {
        assert_eq!(mode_to_set(DefaultChanged, &blank("P", Build)), Some(Build));
        assert_eq!(mode_to_set(DefaultChanged, &started(Plan, Plan)), None);
        assert_eq!(mode_to_set(DefaultChanged, &started(Plan, Build)), None);
    }

    #[test]
    fn a_restart_keeps_the_label_and_a_stop_keeps_the_approval() {
        assert_eq!(mode_to_set(Opened, &started(Plan, Build)), Some(Plan));
        assert_eq!(mode_to_set(TurnEnded, &started(Plan, Build)), Some(Build));
        assert_eq!(mode_to_set(TurnEnded, &started(Plan, Plan)), None);
    }

    #[test]
    fn to_keep_planning_undoes_a_switch_made_during_the_review() {
        assert_eq!(mode_to_set(KeptPlanning, &started(Build, Build)), Some(Plan));
        assert_eq!(mode_to_set(KeptPlanning, &started(Plan, Build)), None);
    }

    #[test]
    fn a_draft_takes_its_mode_to_another_workspace() {
        let [build, plan] = [false, true].map(|active| PlanProjection { active, pending: false });
        assert_eq!(mode_to_carry(plan, Some(build), Plan), Some(Plan));
        assert_eq!(mode_to_carry(build, Some(build), Plan), Some(Build));
        assert_eq!(mode_to_carry(build, None, Build), Some(Build));
        assert_eq!(mode_to_carry(build, Some(build), Build), None);
    }

    #[test]
    fn a_subagent_is_only_ever_taken_out_of_plan() {
        let child = |own, top| ModeFacts { inherited: Some(top), ..started(own, own) };
        assert_eq!(mode_to_set(Opened, &child(Plan, Build)), Some(Build));
        assert_eq!(mode_to_set(Opened, &child(Build, Plan)), None);
    }
}
