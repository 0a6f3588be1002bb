use serde_json::{Value, json};
use tiller_config::{
    ConfigEdit, ConfigLayers, EditVerdict, FEATURES, FeatureId, Key, ResolvedConfig, Section, judge_edit,
    resolve,
};
use tiller_text::{Lang, Words};

fn no_open_bracket(_: &Key, pattern: &str) -> Result<(), Words> {
    if pattern.ends_with('[') { Err(Words::from_fn(|_| "Open bracket.".into())) } else { Ok(()) }
}

fn layered(feature: FeatureId, patch: Value, settings: Value, previous: Value) -> ResolvedConfig {
    let previous = previous.as_object().cloned().unwrap_or_default();
    resolve(&ConfigLayers { feature, patch, settings, previous }, &no_open_bracket)
}

fn patched(feature: FeatureId, patch: Value) -> ResolvedConfig {
    layered(feature, patch, Value::Null, Value::Null)
}

fn messages(feature: FeatureId, config: &ResolvedConfig) -> Vec<String> {
    config.problems.iter().map(|problem| problem.message(feature, Lang::En)).collect()
}

/// The same answer is expected whether the host saves Settings in the patch or apart from it.
fn edited(feature: FeatureId, saved: Value, key: &str, text: Option<&str>) -> Result<Value, String> {
    let [apart, in_patch] = [false, true].map(|saves_to_patch| {
        let (patch, settings) =
            if saves_to_patch { (saved.clone(), json!({})) } else { (json!({}), saved.clone()) };
        let layers = ConfigLayers { feature, patch, settings, previous: Default::default() };
        judge_edit(
            ConfigEdit { layers, key: key.into(), text: text.map(Into::into), saves_to_patch },
            &no_open_bracket,
        )
    });
    assert_eq!(apart, in_patch);
    match apart {
        EditVerdict::Accepted { value } => Ok(value),
        EditVerdict::Refused { why } => Err(why.en),
    }
}

#[test]
fn settings_win_over_the_patch_and_the_patch_over_defaults() {
    let config = layered(
        FeatureId::Brainstorm,
        json!({"maxDepth": 2, "maxNodes": 9}),
        json!({"maxDepth": 3, "maxNodes": null}),
        Value::Null,
    );
    let values = ["maxDepth", "maxNodes", "maxBranches"].map(|key| config.values[key].clone());
    assert_eq!(values, [json!(3), json!(9), json!(8)]);
    assert_eq!(config.customized, ["maxDepth"]);
}

#[test]
fn values_as_people_write_them_read_as_clean_ones() {
    use FeatureId::{Core, Plan, Sol};
    let route = json!({"provider": "or", "model": "a/b", "reasoningEffort": null});
    for (feature, written, raw, key, clean) in [
        (Plan, "default_mode", json!(" PLAN\r\n"), "defaultMode", json!("plan")),
        (Plan, "Enforce", json!("No"), "enforce", json!(false)),
        (Plan, "shortcut", json!("shift ＋ TAB"), "shortcut", json!("Shift+Tab")),
        (Plan, "shortcut", json!("cmd-option-m"), "shortcut", json!("Alt+Meta+M")),
        (Plan, "shortcut", json!(false), "shortcut", json!("off")),
        (Plan, "plan-model", json!("or / a/b"), "planModel", route.clone()),
        (Plan, "planModel", json!({"provider": "or", "model": "a/b"}), "planModel", route),
        (Core, "allowTools", json!("a，b, c\r\n"), "allowTools", json!(["a", "b", "c"])),
        (
            Core,
            "allowCommands",
            json!("cut -d, -f1\r\nmake"),
            "allowCommands",
            json!(["cut -d, -f1", "make"]),
        ),
        (
            Core,
            "allowCommands",
            json!("“npm test”\n'./my ci'"),
            "allowCommands",
            json!(["npm test", "'./my ci'"]),
        ),
        (Sol, "modelPatterns", json!("“gpt-*, glm-*”"), "modelPatterns", json!(["gpt-*", "glm-*"])),
        (
            Core,
            "allowCommands",
            json!("\"pytest tests/unit\""),
            "allowCommands",
            json!(["pytest tests/unit"]),
        ),
        (Plan, "shortcut", json!("ctrl+shift+l"), "shortcut", json!("Ctrl+Shift+L")),
        (Sol, "modelPatterns", json!("“*”"), "modelPatterns", json!(["*"])),
        (Sol, "modelPatterns", json!(r#"["a", 'b[1m]']"#), "modelPatterns", json!(["a", "b[1m]"])),
        (Sol, "providerPattern", json!("\"open*\""), "providerPattern", json!("open*")),
        (Sol, "defaultMode", json!("Deep Analysis"), "defaultMode", json!("deep-analysis")),
        (Sol, "maxInputTokens", json!("１,000,000"), "maxInputTokens", json!(1_000_000)),
        (Sol, "maxInputTokens", json!(5.0), "maxInputTokens", json!(5)),
        (Sol, "maxSessionCost", json!(" 1.5 "), "maxSessionCost", json!(1.5)),
        (Sol, "maxSessionCost", json!(""), "maxSessionCost", Value::Null),
    ] {
        let config = patched(feature, json!({ written: raw }));
        assert_eq!((&config.values[key], messages(feature, &config)), (&clean, vec![]), "{written}: {raw}");
    }
}

#[test]
fn a_bad_value_is_named_and_the_default_stays() {
    use FeatureId::{Brainstorm, Plan, Sol};
    for (feature, key, raw, says) in [
        (Plan, "defaultMode", json!("plna"), "Did you mean plan?"),
        (Plan, "enforce", json!("maybe"), "true or false"),
        (Plan, "shortcut", json!("Shift+P"), "needed for typing"),
        (Plan, "shortcut", json!("Alt+P+Q"), "one key"),
        (Plan, "planModel", json!("mock/"), "provider/model"),
        (Plan, "defaultMod", json!("plan"), "Did you mean defaultMode?"),
        (Plan, "allowTools", json!([]), "belongs to the row tiller."),
        (Brainstorm, "maxDepth", json!(0), "whole number, 1 or more"),
        (Brainstorm, "maxDepth", json!("1,5"), "whole number"),
        (Brainstorm, "maxDepth", json!([1]), "one value"),
        (Sol, "maxSessionCost", json!("1,250"), "decimals or thousands"),
        (Sol, "warnAtPercent", json!(90), "(90) must be below “Advise compaction at, percent” (85)"),
        (Plan, "shortcut", json!("ctrl+v"), "already used"),
        (Plan, "shortcut", json!("Cmd+C"), "already used"),
        (Plan, "shortcut", json!("Ctrl+W"), "already used"),
        (Plan, "shortcut", json!("F5"), "already used"),
    ] {
        let config = patched(feature, json!({ key: raw }));
        assert_eq!(config.values, patched(feature, Value::Null).values, "{key}");
        let [message] = &messages(feature, &config)[..] else { panic!("{key}: {:?}", config.problems) };
        assert!(message.contains(key) && message.contains(says), "{message}");
    }
}

#[test]
fn a_bad_edit_keeps_the_old_value_and_spares_its_neighbours() {
    let edit = json!({"modelPattern": "x[", "providers": ["p"]});
    let config = layered(FeatureId::Repair, edit, Value::Null, json!({"modelPattern": "old"}));
    assert_eq!(
        Value::Object(config.values),
        json!({"modelPattern": "old", "providers": ["p"], "stopRunaways": true, "retryLeakedCalls": true })
    );
}

#[test]
fn a_warning_stays_below_its_limit_through_any_edit_or_reset() {
    let edit = |key, text| {
        let saved = json!({"warnAtPercent": 40, "compactAtPercent": 60, "contextHardLimit": 1000});
        edited(FeatureId::Sol, saved, key, text)
    };
    let refusal = "“Warn at, percent” (75) must be below “Advise compaction at, percent” (60).";
    assert_eq!(edit("warnAtPercent", None), Err(refusal.into()));
    assert!(edit("compactAtPercent", Some("40")).is_err());
    assert!(
        edit("contextSoftLimit", Some("2,000")).unwrap_err().contains("“Context limit, in tokens” (1000)")
    );
    assert_eq!(edit("contextSoftLimit", Some("900")), Ok(json!(900)));
    assert_eq!(edit("compactAtPercent", None), Ok(json!(85)));
}

#[test]
fn a_stored_limit_below_its_warning_is_kept() {
    let saved = json!({"compactAtPercent": 60, "contextSoftLimit": 9, "contextHardLimit": 5});
    let config = layered(FeatureId::Sol, Value::Null, saved, json!({"compactAtPercent": 85}));
    let values = ["warnAtPercent", "compactAtPercent", "contextSoftLimit", "contextHardLimit"];
    assert_eq!(values.map(|key| config.values[key].as_u64()), [Some(59), Some(60), None, Some(5)]);
    assert!(
        messages(FeatureId::Sol, &config)[0]
            .starts_with("Warn at, percent: Ignored warnAtPercent in the defaults")
    );
}

#[test]
fn what_could_never_match_is_refused_when_typed_and_costs_a_stored_list_nothing() {
    use FeatureId::{Core, Repair, Sol};
    for (feature, key, text, says) in [
        (Repair, "modelPattern", "/^glm-/i", "no flags: ^glm-"),
        (Sol, "modelPatterns", "good\n/^glm-/i", "plain names"),
        (Sol, "providerPattern", "^open", "plain names"),
        (Sol, "modelPatterns", "good\n\"gpt-*", "no partner"),
        (Core, "allowCommands", "good\nbad[", "Open bracket"),
    ] {
        assert!(edited(feature, json!({}), key, Some(text)).unwrap_err().contains(says), "{text}");
        let stored = patched(feature, json!({ key: text }));
        assert!(stored.values[key].to_string().contains(text.lines().next().unwrap()));
        assert!(messages(feature, &stored)[0].contains(&format!("Check {key}")));
    }
}

#[test]
fn a_new_user_sees_only_a_handful_of_settings() {
    let shown = FEATURES.iter().flat_map(|feature| feature.keys).filter(|key| key.section == Section::Main);
    assert!(shown.count() <= 8);
}
