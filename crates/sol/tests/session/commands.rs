use tiller_sol::SolHostAction;

use super::*;

#[test]
fn looking_changes_nothing() {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js")).does(failing());
    for verb in ["", "status", "verify", "phase", "workflow", "budget", "capabilities", "mode", "help"] {
        let answer = host.command(verb);
        assert_eq!((answer.refused, answer.record, answer.action), (false, None, None), "{verb}");
        assert!(answer.text.lines().count() > 2 && !answer.text.contains("\\n"), "{verb}");
    }
}

#[test]
fn a_mode_is_chosen_however_it_is_typed() {
    for (input, mode) in [
        ("REVIEW", "review"),
        ("  mode：Deep Analysis\r\n", "deep-analysis"),
        ("ｍｏｄｅ　ｃｏｄｉｎｇ", "coding"),
        ("mode MAX —confirm", "max"),
        ("mode --confirm max", "max"),
    ] {
        let mut host = Host::new();
        assert!(!host.command(input).refused, "{input}");
        assert_eq!(host.restart().line("", "Mode"), format!("{mode} (chosen)"));
    }
}

#[test]
fn a_mistake_is_refused_with_the_nearest_word_and_stores_nothing() {
    for (input, hint) in [
        ("verfy", "/sol verify?"),
        ("coding", "/sol mode coding?"),
        ("mode reviw", "/sol mode review?"),
        ("mode max", "/sol mode max --confirm"),
        ("mode pro --confirm", "no pro effort"),
        ("reset everything", "nothing was done"),
    ] {
        let answer = Host::new().command(input);
        assert_eq!((answer.refused, answer.record, answer.action), (true, None, None), "{input}");
        assert!(answer.text.contains(hint), "{input}: {}", answer.text);
    }
}

#[test]
fn confirmation_of_costly_modes_can_be_turned_off() {
    let mut host = Host::with(json!({ "maxRequiresConfirmation": false }));
    host.model.efforts = Some(vec!["pro".into()]);
    let refused = ["mode max", "mode pro", "mode pro --confirm"].map(|input| host.command(input).refused);
    assert_eq!(refused, [false, true, false]);
}

#[test]
fn confirm_covers_the_next_message_and_no_later_task() {
    let mut host = Host::new();
    host.command("confirm");
    assert!(host.asks("Publish the package to npm").does(read("package.json")).held().is_empty());
    host.finishes()
        .asks("New task: add a --json flag to the export command in cli/export.py")
        .does(read("a.py"));
    assert_eq!(host.held(), ["confirmRisky"]);
}

#[test]
fn a_reset_forgets_the_mode_and_the_task_but_not_the_tokens() {
    for (input, action) in [("workflow reset", None), ("reset —Confirm", Some(SolHostAction::ClearSettings))]
    {
        let mut host = Host::new();
        host.command("mode coding");
        host.asks(CHANGE).does(edit("a.js")).does(passing()).finishes();
        let asked = host.command("reset");
        assert_eq!((asked.action, asked.record), (Some(SolHostAction::ListSettings), None));
        assert_eq!(host.command(input).action, action);
        let lines = ["Mode", "Phase", "Input tokens"].map(|label| host.restart().line("status", label));
        assert_eq!(lines, ["auto (default)", "idle", "300"]);
    }
}

#[test]
fn unknown_capabilities_stay_unknown() {
    let mut host = Host::new();
    let labels = ["Image input", "Reasoning efforts", "Context window", "Output cap"];
    assert_eq!(labels.map(|label| host.line("capabilities", label)), ["unknown"; 4]);
    host.model = SolCapabilities {
        input_modalities: Some(vec!["text".into()]),
        context_window: Some(1000),
        ..SolCapabilities::default()
    };
    assert_eq!(labels.map(|label| host.line("capabilities", label)), ["no", "unknown", "1000", "unknown"]);
    assert_eq!(host.line("status", "Context"), "0 tokens (warn at 750, compact at 850)");
}

#[test]
fn a_route_needs_its_provider_and_a_model_or_the_preset() {
    let governs = |patch, provider: &str, model: &str, preset: Option<&str>| {
        config(patch).governs(&SolRoute {
            provider: provider.into(),
            model: model.into(),
            preset: preset.map(Into::into),
            switched: None,
        })
    };
    assert!(governs(json!({}), "any", "GPT-5.6-Sol", None));
    assert!(!governs(json!({}), "any", "gpt-5.6-luna", Some("standard")));
    assert!(governs(json!({}), "any", "gpt-5.6-luna", Some("sol")));
    assert!(!governs(json!({ "providerPattern": "relay" }), "mock", SOL, None));
    assert!(!governs(json!({ "modelPatterns": [] }), "mock", SOL, None));
    assert!(!governs(json!({ "enabled": false }), "mock", SOL, Some("sol")));

    let mut host = Host::with(json!({ "modelPatterns": [] }));
    assert!(host.line("status", "Sol").starts_with("inactive"));
}

#[test]
fn a_model_pattern_may_name_its_provider_as_the_status_does() {
    for (pattern, provider, model, governs) in [
        ("relay/glm-5", "relay", "glm-5", true),
        (" Relay／GLM-5 ", "relay", "glm-5", true),
        ("relay/*", "relay", "anything", true),
        ("*/glm-5", "relay", "glm-5", true),
        ("relay/zai/glm-5", "relay", "zai/glm-5", true),
        ("zai/glm-5", "relay", "zai/glm-5", true),
        ("relay/glm-5", "other", "glm-5", false),
        ("relay/glm-5", "my-relay", "glm-5", false),
        ("relay/glm-5", "relay", "glm-4", false),
    ] {
        let route = SolRoute { provider: provider.into(), model: model.into(), ..SolRoute::default() };
        assert_eq!(
            config(json!({ "modelPatterns": [pattern] })).governs(&route),
            governs,
            "{pattern} on {route:?}"
        );
    }
}

#[test]
fn on_or_a_mode_turns_sol_on_for_any_model_and_off_wins_over_the_patterns() {
    for input in ["on", "review", "mode coding"] {
        let mut host = Host::with(json!({ "modelPatterns": [] }));
        assert!(!host.command(input).refused);
        host.asks(CHANGE).does(read("a.js")).restart();
        assert_eq!(host.line("budget", "Input tokens"), "100", "{input}");
    }
    let mut host = Host::new();
    host.command("off");
    assert!(!host.asks(CHANGE).does(read("a.js")).view().active);
    host.command("on");
    assert_eq!(host.restart().line("budget", "Input tokens"), "0");
    assert!(Host::with(json!({ "enabled": false })).command("on").refused);
}

#[test]
fn a_cut_or_later_record_is_skipped() {
    let record = |json: &str| SolEvent::Record { json: json.into() };
    let mut host = Host::new();
    for (event, mode) in [
        (record(r#"{"v":2,"kind":"mode","mode":"frontend"}"#), "frontend (chosen)"),
        (record(r#"{"v":2,"kind":"mode","mode":"turbo"}"#), "frontend (chosen)"),
        (record("null"), "frontend (chosen)"),
        (record(r#"{"v":3,"kind":"mode","mode":"review"}"#), "frontend (chosen)"),
        (record(r#"{"v":1,"kind":"mode","mode":"revi"#), "frontend (chosen)"),
        (record(r#"{"v":1,"kind":"mode","mode":"review"}"#), "review (chosen)"),
    ] {
        assert_eq!(host.log(event.clone()).line("status", "Mode"), mode, "{event:?}");
    }
}

#[test]
fn public_labels_are_the_same_in_chinese() {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js"));
    let [status, verify] = ["status", "verify"].map(|verb| host.command_in(Lang::Zh, verb).text);
    assert!(status.contains("\nProfile: modify\nPhase: implement\n") && status.contains("权限"));
    assert!(verify.starts_with("INCOMPLETE\n"));
}
