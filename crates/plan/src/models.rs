//! Which model a session should be on, from its mode, Settings, and what was last selected for it.

use serde::{Deserialize, Serialize};

use crate::{ModeModel, ModeRoute, PlanConfig, PlanMode};

const VERSION: u32 = 1;

/// What was last selected for a session, and why. It is stored, because after a restart nothing else
/// tells an old setting's model from one that the person picked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct AppliedModel {
    pub mode: PlanMode,
    /// The mode's setting at that time.
    pub setting: Option<ModeModel>,
    /// As the host took it.
    pub route: ModeRoute,
    /// The person's own model, to go back to.
    pub own: ModeRoute,
    /// The person's own effort, which `route` may not have been able to take.
    pub effort: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    v: u32,
    #[serde(rename = "stay")]
    applied: AppliedModel,
}

impl AppliedModel {
    pub fn record(self) -> String {
        serde_json::to_string(&Record { v: VERSION, applied: self }).unwrap_or_default()
    }

    pub fn of_record(args: &str) -> Option<Self> {
        serde_json::from_str(args)
            .ok()
            .filter(|record: &Record| record.v == VERSION)
            .map(|record| record.applied)
    }
}

/// What the log of a session that has just been loaded says.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ModelLog {
    /// The arguments of its records, oldest first.
    pub records: Vec<String>,
    pub has_requests: bool,
    /// The host has logged the session's model since the last record, and so restores it by itself.
    pub host_restores: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LoadedModel {
    pub applied: AppliedModel,
    pub needs_reapplying: bool,
}

impl ModelLog {
    pub fn load(&self) -> Option<LoadedModel> {
        let applied = self.records.iter().rev().find_map(|args| AppliedModel::of_record(args))?;
        // A blank session with no setting to follow starts on DSH's default, which the person may have changed since.
        let follows_default = applied.setting.is_none() && !self.has_requests;
        Some(LoadedModel { applied, needs_reapplying: !follows_default && !self.host_restores })
    }
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct ModelUse {
    pub mode: PlanMode,
    pub route: ModeRoute,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ModelFacts {
    pub mode: PlanMode,
    pub config: PlanConfig,
    pub current: ModeRoute,
    #[cfg_attr(feature = "ts", tsify(type = "AppliedModel | undefined"))]
    pub applied: Option<AppliedModel>,
    /// The session has just been loaded, and the host may not have kept the applied route.
    pub needs_reapplying: bool,
    /// What its requests have used, oldest first. Read only if `applied` is absent.
    pub used: Vec<ModelUse>,
    pub default_model: ModeRoute,
    /// Every model that the host lists.
    pub offered: Vec<ModeRoute>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct ModelChange {
    /// The first that the host can serve is to be selected. Empty if the current one is right.
    pub routes: Vec<ModeRoute>,
    /// To be stored afterwards, with the route that the host took.
    pub applied: AppliedModel,
}

pub fn model_change(facts: &ModelFacts) -> Option<ModelChange> {
    let (mode, setting) = (facts.mode, facts.config.model_of(facts.mode));
    let last = facts.applied.clone().or_else(|| facts.presumed_applied());
    let recalled = facts.applied.as_ref().filter(|_| facts.needs_reapplying).map(|applied| &applied.route);
    let current = recalled.unwrap_or(&facts.current);
    // Neither the mode nor its setting has changed, so a model that the person picked since holds.
    let holds = match &last {
        Some(last) if last.setting.is_some() => last.mode == mode && last.setting.as_ref() == setting,
        _ => setting.is_none(),
    };
    if holds {
        let has_changed = facts.applied.is_none() || *current != facts.current;
        return last.filter(|_| has_changed).map(|applied| facts.change(vec![current.clone()], applied));
    }

    let by_setting = last.filter(|last| last.setting.is_some() && last.route.is_same_model(current));
    let own = by_setting.as_ref().map_or(current, |by_setting| &by_setting.own).clone();
    let effort = match by_setting {
        Some(by_setting) if by_setting.route == *current => by_setting.effort,
        _ => current.reasoning_effort.clone(),
    };
    let routes = match setting.map(|wanted| wanted.locate(&facts.offered, current)) {
        Some(route) if route.reasoning_effort.is_some() => vec![route],
        Some(route) => route.at_efforts(&[&effort]),
        None => own.at_efforts(&[&effort, &own.reasoning_effort]),
    };
    let applied = AppliedModel { mode, setting: setting.cloned(), route: routes[0].clone(), own, effort };
    Some(facts.change(routes, applied))
}

impl ModelFacts {
    fn change(&self, mut routes: Vec<ModeRoute>, applied: AppliedModel) -> ModelChange {
        if routes[0] == self.current {
            routes.clear();
        }
        ModelChange { routes, applied }
    }

    /// For a session that is on its mode's model with no record of it: one from 0.1.0, or a Brainstorm branch.
    fn presumed_applied(&self) -> Option<AppliedModel> {
        let mode = self.used.last().map_or(self.mode, |last| last.mode);
        let setting = self.config.model_of(mode)?;
        // The person may have picked another model since, so this mode's earlier requests count too.
        let in_this_mode =
            self.used.iter().rev().take_while(|used| used.mode == mode).map(|used| &used.route);
        let given = std::iter::once(&self.current).chain(in_this_mode).find(|route| setting.names(route))?;
        let own =
            self.used.iter().rfind(|used| used.mode != mode).map_or(&self.default_model, |it| &it.route);
        let by_person = if setting.reasoning_effort.is_some() { own } else { given };
        let route = match &setting.reasoning_effort {
            Some(_) => setting.locate(&self.offered, given),
            None => given.clone(),
        };
        (route == *given).then(|| AppliedModel {
            mode,
            setting: Some(setting.clone()),
            route,
            own: own.clone(),
            effort: by_person.reasoning_effort.clone(),
        })
    }
}
