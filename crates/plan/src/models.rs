//! Which model a session moves to when it enters a mode.

use serde::{Deserialize, Serialize};
use tiller_config::typed::fold;

use crate::{PlanConfig, PlanMode};

/// A model as configured. Without a provider, any that offers the model serves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ModeModel {
    pub provider: Option<String>,
    pub model: String,
    pub reasoning_effort: Option<String>,
}

/// A model as the host selects it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ModeRoute {
    pub provider: String,
    pub model: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reasoning_effort: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ModeEntry {
    pub mode: PlanMode,
    pub config: PlanConfig,
    pub current: ModeRoute,
    /// What the session last used in this mode, or else the user's default model.
    pub earlier: ModeRoute,
    /// Every model that the host lists.
    pub offered: Vec<ModeRoute>,
}

/// The model to select, or `None` to keep the current one. A model that nobody lists is still
/// tried, because listings are advisory and the host says best what is wrong with it.
pub fn model_on_entry(entry: &ModeEntry) -> Option<ModeRoute> {
    let route = match (entry.config.model_of(entry.mode), entry.config.model_of(entry.mode.other())) {
        (Some(wanted), _) => entry.locate(wanted),
        // The other mode's model must not stay on, but one the person picked there may.
        (None, Some(left)) if left.names(&entry.current) => entry.earlier.clone(),
        (None, _) => return None,
    };
    (route != entry.current).then_some(route)
}

impl ModeModel {
    fn names(&self, route: &ModeRoute) -> bool {
        fold(&self.model) == fold(&route.model)
            && self.provider.as_ref().is_none_or(|provider| fold(provider) == fold(&route.provider))
    }
}

impl ModeEntry {
    fn locate(&self, wanted: &ModeModel) -> ModeRoute {
        let listed = self
            .offered
            .iter()
            .filter(|route| wanted.names(route))
            .min_by_key(|route| (route.provider != self.current.provider, route.model != wanted.model));
        let (provider, model) = match listed {
            Some(route) => (&route.provider, &route.model),
            None => (wanted.provider.as_ref().unwrap_or(&self.current.provider), &wanted.model),
        };
        ModeRoute {
            provider: provider.clone(),
            model: model.clone(),
            reasoning_effort: wanted.reasoning_effort.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PlanMode::{Build, Plan};

    fn route(text: &str) -> ModeRoute {
        let (provider, model) = text.split_once('/').unwrap();
        ModeRoute { provider: provider.into(), model: model.into(), reasoning_effort: None }
    }

    fn configured(text: &str) -> Option<ModeModel> {
        let (provider, model) = text.split_once('/').map_or((None, text), |(p, m)| (Some(p), m));
        let provider = provider.map(Into::into);
        (!text.is_empty()).then(|| ModeModel { provider, model: model.into(), reasoning_effort: None })
    }

    fn entry(mode: PlanMode, [plan, build]: [&str; 2], current: &str) -> ModeEntry {
        let (plan_model, build_model) = (configured(plan), configured(build));
        ModeEntry {
            mode,
            config: PlanConfig { plan_model, build_model, ..PlanConfig::default() },
            current: route(current),
            earlier: route("one/earlier"),
            offered: ["one/a", "one/b", "two/a", "two/c"].map(route).into(),
        }
    }

    #[test]
    fn each_mode_gets_its_model() {
        for (mode, models, current, expected) in [
            (Plan, ["one/a", "one/b"], "one/b", Some("one/a")),
            (Build, ["one/a", "one/b"], "one/a", Some("one/b")),
            (Build, ["one/a", "one/b"], "one/b", None),
            (Plan, ["", ""], "one/b", None),
            // With one model set, leaving its mode goes back, unless the person picked another.
            (Build, ["one/a", ""], "one/a", Some("one/earlier")),
            (Build, ["one/a", ""], "two/c", None),
            (Plan, ["", "b"], "one/b", Some("one/earlier")),
            // Without a provider the current one is preferred.
            (Plan, ["a", ""], "two/c", Some("two/a")),
            (Plan, ["C", ""], "one/b", Some("two/c")),
            (Plan, ["unlisted", ""], "one/b", Some("one/unlisted")),
        ] {
            let chosen = model_on_entry(&entry(mode, models, current));
            assert_eq!(chosen, expected.map(route), "{mode:?} {models:?} from {current}");
        }
    }

    #[test]
    fn the_same_model_can_think_harder_in_plan() {
        let mut entering = entry(Plan, ["one/a", ""], "one/a");
        entering.config.plan_model.as_mut().unwrap().reasoning_effort = Some("high".into());
        let hard = ModeRoute { reasoning_effort: Some("high".into()), ..route("one/a") };
        assert_eq!(model_on_entry(&entering), Some(hard.clone()));

        let leaving = ModeEntry { mode: Build, current: hard, earlier: route("one/a"), ..entering };
        assert_eq!(model_on_entry(&leaving), Some(route("one/a")));
    }
}
