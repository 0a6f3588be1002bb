use serde_json::{Value, json};
use tiller_config::{ConfigLayers, FEATURES, FeatureId, ResolvedConfig, resolve};
use tiller_status::{RowFacts, StatusFacts, TillerCommand, describe};
use tiller_text::Lang;

fn patched(feature: FeatureId, patch: Value) -> ResolvedConfig {
    resolve(&ConfigLayers { feature, patch, settings: Value::Null, previous: Default::default() }, &|_, _| {
        Ok(())
    })
}

fn facts(id: FeatureId, config: ResolvedConfig) -> StatusFacts {
    let row = RowFacts {
        id,
        config,
        missing: vec![],
        missing_slots: Vec::new(),
        failure: None,
        faults: vec![],
        taken_commands: vec![],
        notes: vec![],
    };
    StatusFacts { version: "1.2.3".into(), host: Some("0.1.0".into()), rows: vec![row] }
}

#[test]
fn every_default_reads_back_from_the_text_that_settings_shows() {
    for feature in &FEATURES {
        let defaults = patched(feature.id, Value::Null);
        let status = describe(&facts(feature.id, defaults.clone()), Lang::En);
        let settings = &status.feature(feature.id).unwrap().settings;
        let typed = settings.iter().map(|setting| (setting.key.clone(), json!(setting.text))).collect();
        assert_eq!(patched(feature.id, Value::Object(typed)), defaults);
    }
}

#[test]
fn status_says_why_a_feature_is_off() {
    let mut facts = facts(FeatureId::Sol, patched(FeatureId::Sol, Value::Null));
    facts.rows[0].missing.push("tools".into());
    let text = describe(&facts, Lang::En).text(Lang::En);
    assert!(text.starts_with("Tiller 1.2.3 · DSH 0.1.0\n"));
    assert!(
        text.contains("Sol (tiller-sol): off. It needs a service that this DSH or profile lacks: tools.")
    );
    assert!(text.contains("Build/Plan (tiller-plan): off. The row tiller-plan is disabled"));
}

#[test]
fn the_command_is_read_as_typed() {
    let check = TillerCommand::Check { command: "ls  -A".into() };
    assert_eq!(TillerCommand::read(" CHECK： ls  -A ", Lang::En), check);
    let TillerCommand::Mistyped { text } = TillerCommand::read("chekc ls", Lang::En) else { panic!() };
    assert!(text.contains("Did you mean /tiller check?"));
}
