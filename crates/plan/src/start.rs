//! Which sessions the default mode reaches.

use serde::Deserialize;

/// What a session's header and log say about its mode.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PlanHistory {
    /// A fork or a subagent.
    pub derived: bool,
    /// It has had a turn.
    pub started: bool,
    /// Someone ran `/plan` in it.
    pub commanded: bool,
    /// How often its mode has changed.
    pub switches: u32,
}

/// Whether the session is brand new and nobody has chosen a mode for it. `own_switches` counts
/// the changes that the default itself made, which are nobody's choice.
pub fn takes_default(history: PlanHistory, own_switches: u32) -> bool {
    !(history.derived || history.started || history.commanded) && history.switches == own_switches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_brand_new_session_takes_the_default() {
        let new = PlanHistory::default();
        assert!(takes_default(new, 0));
        assert!(takes_default(PlanHistory { switches: 1, ..new }, 1), "the default changed again");
        for chosen in [
            PlanHistory { derived: true, ..new },
            PlanHistory { started: true, ..new },
            PlanHistory { commanded: true, ..new },
            PlanHistory { switches: 1, ..new },
        ] {
            assert!(!takes_default(chosen, 0), "{chosen:?}");
        }
    }
}
