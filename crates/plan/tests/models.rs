//! Each mode's model, on a host that forgets at a restart any selection that no request has used.

use tiller_plan::PlanMode::{Build, Plan};
use tiller_plan::{
    AppliedModel, ModeModel, ModeRoute, ModelFacts, ModelLog, ModelUse, PlanConfig, PlanMode, model_change,
};

/// `provider/model@effort`
fn route(text: &str) -> ModeRoute {
    let ModeModel { provider, model, reasoning_effort } = setting(text).unwrap();
    ModeRoute { provider: provider.unwrap(), model, reasoning_effort }
}

fn setting(text: &str) -> Option<ModeModel> {
    let (text, effort) = text.split_once('@').map_or((text, None), |(text, effort)| (text, Some(effort)));
    let (provider, model) = text.split_once('/').map_or((None, text), |(p, m)| (Some(p), m));
    let (provider, reasoning_effort) = (provider.map(Into::into), effort.map(Into::into));
    (!text.is_empty()).then(|| ModeModel { provider, model: model.into(), reasoning_effort })
}

/// The model `plain` has no efforts, and the others default to `high`.
fn served(route: &ModeRoute) -> Option<ModeRoute> {
    let reasoning_effort = match (route.model.as_str(), &route.reasoning_effort) {
        ("plain", Some(_)) => return None,
        ("plain", None) => None,
        (_, effort) => effort.clone().or(Some("high".into())),
    };
    Some(ModeRoute { reasoning_effort, ..route.clone() })
}

struct Session {
    facts: ModelFacts,
    logged: ModeRoute,
    record: Option<String>,
    is_unsent: bool,
}

impl Session {
    fn on(model: &str) -> Self {
        let facts = ModelFacts {
            mode: Build,
            config: PlanConfig::default(),
            current: route(model),
            applied: None,
            needs_reapplying: false,
            used: Vec::new(),
            default_model: route("one/default@high"),
            offered: ["one/a", "one/b", "two/a", "two/c"].map(route).into(),
        };
        Self { facts, logged: route(model), record: None, is_unsent: false }
    }

    fn follow(&mut self) -> &mut Self {
        if let Some(change) = model_change(&self.facts) {
            self.facts.current = change.routes.iter().find_map(served).unwrap_or(self.facts.current.clone());
            let applied = AppliedModel { route: self.facts.current.clone(), ..change.applied };
            (self.record, self.is_unsent) = (Some(applied.clone().record()), true);
            self.facts.applied = Some(applied);
        }
        self.facts.needs_reapplying = false;
        self
    }

    fn set(&mut self, plan: &str, build: &str) -> &mut Self {
        (self.facts.config.plan_model, self.facts.config.build_model) = (setting(plan), setting(build));
        self.follow()
    }

    fn switch(&mut self, mode: PlanMode) -> &mut Self {
        self.facts.mode = mode;
        self.follow()
    }

    fn pick(&mut self, model: &str) -> &mut Self {
        self.facts.current = route(model);
        self.follow()
    }

    fn send(&mut self) -> &mut Self {
        (self.logged, self.is_unsent) = (self.facts.current.clone(), false);
        self.facts.used.push(ModelUse { mode: self.facts.mode, route: self.logged.clone() });
        self
    }

    fn restart(&mut self) -> &mut Self {
        (self.facts.current, self.facts.needs_reapplying) = (self.logged.clone(), self.is_unsent);
        self.facts.applied = self.record.as_deref().and_then(AppliedModel::of_record);
        self.follow()
    }

    #[track_caller]
    fn is_on(&mut self, model: &str) -> &mut Self {
        assert_eq!(self.facts.current, route(model));
        self
    }
}

#[test]
fn a_model_is_found_as_it_was_written() {
    for (written, from, found) in [
        ("a", "two/c@high", "two/a@high"),
        ("C", "one/b@high", "two/c@high"),
        ("unlisted", "one/b@high", "one/unlisted@high"),
    ] {
        Session::on(from).set("", written).is_on(found);
    }
}

#[test]
fn a_pick_in_a_session_with_no_record_holds_until_the_mode_changes() {
    let mut session = Session::on("one/b@high");
    session.send().pick("two/c@high").send();
    session.set("one/a", "one/b").is_on("two/c@high").switch(Plan).is_on("one/a@high");
}

#[test]
fn without_a_setting_nothing_is_selected_or_stored() {
    let mut session = Session::on("one/b@max");
    session.switch(Plan).send().restart().switch(Build).is_on("one/b@max");
    assert_eq!(session.record, None);
}

#[test]
fn a_pick_holds_until_the_mode_or_its_setting_changes() {
    let mut session = Session::on("one/own@high");
    session.set("one/a", "one/b").pick("two/c@high").send().restart().is_on("two/c@high");
    session.set("two/a", "one/b").is_on("two/c@high").switch(Plan).is_on("two/a@high");
    session.pick("two/c@high").set("one/a", "").is_on("one/a@high");
    session.pick("one/b@high").switch(Build).is_on("one/b@high");
}

#[test]
fn the_effort_stays_even_across_a_model_that_has_none() {
    let mut session = Session::on("one/own@max");
    session.set("one/a", "one/b").is_on("one/b@max").switch(Plan).is_on("one/a@max");
    session.set("one/plain", "one/b").is_on("one/plain").restart().switch(Build).is_on("one/b@max");
    session.pick("one/b@low").set("one/a@max", "").is_on("one/own@low");
    session.switch(Plan).is_on("one/a@max").switch(Build).is_on("one/own@low");
}

#[test]
fn the_same_model_can_think_harder_in_plan() {
    let mut session = Session::on("one/a@high");
    session.send().switch(Plan).set("one/a@max", "").is_on("one/a@max").switch(Build).is_on("one/a@high");
}

#[test]
fn a_session_with_no_record_goes_back_to_what_its_log_shows() {
    let mut session = Session::on("one/own@high");
    session.send().set("one/a", "").switch(Plan).send();
    (session.record, session.facts.mode) = (Some(r#"{"v":2}"#.into()), Build);
    session.restart().is_on("one/own@high");
}

#[test]
fn after_any_sequence_the_model_is_the_setting_or_else_the_persons_own() {
    const SETTINGS: [&str; 5] = ["", "one/a", "one/b", "one/plain", "one/a@low"];
    for seed in 1..=300_u64 {
        let mut state = seed;
        let mut below = |count: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % count
        };
        let (mut session, mut models) = (Session::on("one/own@max"), ["", ""]);
        for step in 0..40 {
            match below(4) {
                0 => session.switch(PlanMode::ALL[below(2)]),
                1 => session.send(),
                2 => session.restart(),
                _ => {
                    models[below(2)] = SETTINGS[below(SETTINGS.len())];
                    session.set(models[0], models[1])
                }
            };
            let expected = match models[usize::from(session.facts.mode == Build)] {
                "" => "one/own@max".into(),
                exact @ ("one/plain" | "one/a@low") => exact.into(),
                model => format!("{model}@max"),
            };
            assert_eq!(session.facts.current, route(&expected), "seed {seed}, step {step}");
        }
    }
}

#[test]
fn a_loaded_session_gets_its_model_again_unless_the_host_restores_it_or_it_follows_the_default() {
    let own = r#"{"provider":"one","model":"own"}"#;
    let record = |setting: &str| {
        format!(r#"{{"v":1,"stay":{{"mode":"plan","setting":{setting},"route":{own},"own":{own}}}}}"#)
    };
    let load = |setting, has_requests, host_restores| {
        let records = vec![record("null"), record(setting), "malformed".into()];
        ModelLog { records, has_requests, host_restores }.load().unwrap().needs_reapplying
    };
    assert!(load(own, false, false) && load("null", true, false));
    assert!(!load(own, true, true) && !load("null", false, false));
}
