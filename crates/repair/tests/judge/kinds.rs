use super::*;

const WHOLE: &str = r#"{"file_path":"a.txt"}"#;
const CUT: &str = r#"{"file_path":"a.txt","content":"one\ntw"#;

#[test]
fn every_protocol_judges_content_alike() {
    let sloppy = "{\"content\":\"raw\nnewline\"}";
    for (contents, expected) in [
        (vec![text("The sum is 12.")], repaired(Repaired::Stop)),
        (vec![Content::Reasoning, text("12")], repaired(Repaired::Stop)),
        (vec![text("```\na\n```"), text("Done.")], repaired(Repaired::Stop)),
        (vec![text("Writing:"), write(WHOLE), write(WHOLE)], repaired(Repaired::ToolCalls)),
        (vec![text("\n"), write(sloppy)], repaired(Repaired::ToolCalls)),
        (vec![call("", Parameters::None)], repaired(Repaired::ToolCalls)),
        (vec![call("{}", Parameters::Unknown)], repaired(Repaired::ToolCalls)),
        (vec![Content::Reasoning], refused(Refusal::NoAnswer)),
        (vec![Content::Reasoning, text(" \r\n")], refused(Refusal::NoAnswer)),
        (vec![text("<think>First I should comp")], refused(Refusal::NoAnswer)),
        (vec![text("Here:\r\n~~~~py\r\nprint(1)\r\n~~~")], refused(Refusal::OpenFence)),
        (vec![text("Done."), write(CUT)], refused(Refusal::CutCall)),
        (vec![write(CUT), write(WHOLE)], refused(Refusal::CutCall)),
        (vec![write(WHOLE), write(" ")], refused(Refusal::CutCall)),
        (vec![call("", Parameters::Unknown)], refused(Refusal::CutCall)),
        (vec![write("nul")], refused(Refusal::CutCall)),
    ] {
        for protocol in PROTOCOLS {
            assert_eq!(remedy(&failed(protocol, &contents)), expected, "{protocol}: {contents:?}");
        }
    }
}

#[test]
fn a_call_without_id_or_name_is_cut() {
    let arguments = Arguments::default().read(WHOLE);
    let nameless = Content::Call(RawCall { named: false, arguments, parameters: Parameters::Unknown });
    assert_eq!(remedy(&failed(COMPLETIONS, &[nameless])), refused(Refusal::CutCall));
}

#[test]
fn optional_arguments_may_be_absent_only_where_the_endpoint_closed_the_call() {
    let actions = PROTOCOLS.map(|protocol| remedy(&failed(protocol, &[call("", Parameters::Optional)])));
    let (cut, whole) = (refused(Refusal::CutCall), repaired(Repaired::ToolCalls));
    assert_eq!(actions, [&cut, &whole, &whole, &cut, &whole, &cut].map(Clone::clone));
}

#[test]
fn only_the_old_deepseek_adapter_has_blocks_closed_for_it() {
    for protocol in [COMPLETIONS, RESPONSES, ANTHROPIC, DEEPSEEK_MESSAGES, GOOGLE] {
        for content in [text("Whole."), write(WHOLE)] {
            let open = ending(error(protocol), false, &[content]);
            assert_eq!(remedy(&open), refused(Refusal::CutBlock), "{protocol}");
        }
    }
    assert_eq!(remedy(&failed(DEEPSEEK, &[text("Look."), Content::Other])), refused(Refusal::CutBlock));
}

#[test]
fn a_cut_call_that_the_adapter_refuses_is_retried_on_any_route() {
    for message in [
        "DeepSeek Messages stream: tool input is invalid JSON",
        "OpenAI Responses stream completed with an unfinished tool call: write (call_1)",
    ] {
        let uncovered = |raw| remedy(&Ending { covered: false, ..failed(message, &[write(raw)]) });
        assert_eq!(uncovered(r#"{"content":"on"#), refused(Refusal::CutCall));
        assert_eq!(uncovered(WHOLE), Remedy::Pass);
    }
}

#[test]
fn usage_that_comes_with_every_chunk_vouches_for_nothing() {
    let counted =
        |protocol| remedy(&Ending { output_tokens: Some(3.0), ..failed(protocol, &[text("Step 1 of")]) });
    assert_eq!(counted(COMPLETIONS), repaired(Repaired::Stop));
    assert!(matches!(counted(GOOGLE), Remedy::Refuse { refusal: Refusal::MidSentence, .. }));
}

#[test]
fn reasoning_after_the_text_means_more_was_coming() {
    let contents = [text("Let me check."), Content::Reasoning];
    assert_eq!(remedy(&failed(ANTHROPIC, &contents)), refused(Refusal::CutBlock));
    assert_eq!(remedy(&failed(COMPLETIONS, &contents)), repaired(Repaired::Stop));
}

#[test]
fn a_dangling_sentence_is_doubted_unless_something_vouches_for_it() {
    let dangling = |protocol| failed(protocol, &[text("Step 1 of")]);
    let doubt = Remedy::Refuse { refusal: Refusal::MidSentence, doubted: Some("Step 1 of".into()) };
    assert_eq!(remedy(&dangling(DEEPSEEK)), doubt);
    assert_eq!(remedy(&Ending { doubted: Some("Step 2 of".into()), ..dangling(COMPLETIONS) }), doubt);

    let again = Ending { doubted: Some("Step 1 of".into()), ..dangling(COMPLETIONS) };
    assert_eq!(remedy(&again), repaired(Repaired::Stop));
    assert_eq!(remedy(&dangling(RESPONSES)), repaired(Repaired::Stop));
    let with_usage = Ending { output_tokens: Some(3.0), ..dangling(COMPLETIONS) };
    assert_eq!(remedy(&with_usage), repaired(Repaired::Stop));
}

#[test]
fn usage_that_reaches_the_limit_is_no_normal_stop() {
    let used = |tokens| {
        remedy(&Ending {
            output_tokens: Some(tokens),
            max_tokens: Some(64.0),
            ..failed(COMPLETIONS, &[text("Hi")])
        })
    };
    assert_eq!(used(0.0), repaired(Repaired::Stop));
    assert_eq!(used(63.0), repaired(Repaired::Stop));
    assert_eq!(used(64.0), repaired(Repaired::MaxTokens));
}

#[test]
fn other_failures_and_summaries_are_never_repaired() {
    let whole = [text("Whole.")];
    for message in ["terminated", "upstream: Stream ended without finish_reason", "429 quota"] {
        assert_eq!(remedy(&failed(message, &whole)), Remedy::Pass, "{message}");
    }
    assert_eq!(remedy(&ending(Finish::Aborted, false, &[write(CUT)])), Remedy::Pass);
    assert_eq!(remedy(&Ending { purpose: Purpose::Other, ..failed(COMPLETIONS, &whole) }), Remedy::Pass);
    assert_eq!(
        remedy(&Ending { purpose: Purpose::Title, ..failed(COMPLETIONS, &whole) }),
        repaired(Repaired::Stop)
    );
}

#[test]
fn failures_the_host_would_not_retry_become_retryable() {
    assert_eq!(remedy(&failed(DEEPSEEK, &[])), refused(Refusal::NoAnswer));
    assert_eq!(remedy(&failed(COMPLETIONS, &[])), Remedy::Pass);
    for torn in [
        "Could not parse Anthropic SSE event content_block_start: Unterminated string",
        "Error reading response: malformed server-sent event JSON.",
        "Invalid Codex SSE JSON: Unterminated string",
    ] {
        assert_eq!(remedy(&failed(torn, &[text("Whole.")])), refused(Refusal::CutBlock));
    }
}

#[test]
fn an_uncovered_route_is_left_alone_except_for_cut_calls() {
    let uncovered = |ending| remedy(&Ending { covered: false, ..ending });
    for protocol in PROTOCOLS {
        assert_eq!(uncovered(failed(protocol, &[write(WHOLE)])), Remedy::Pass);
        let host_gives_up = [DEEPSEEK, DEEPSEEK_MESSAGES].contains(&protocol);
        let expected = if host_gives_up { refused(Refusal::CutCall) } else { Remedy::Pass };
        assert_eq!(uncovered(failed(protocol, &[write(CUT)])), expected);
    }
    assert_eq!(uncovered(finished(&[write(WHOLE), write(CUT)])), refused(Refusal::CutCall));
    assert_eq!(uncovered(finished(&[write(""), write("{\"a\":\"\n\",}")])), Remedy::Pass);
    assert_eq!(uncovered(ending(Finish::MaxTokens, true, &[write(CUT)])), Remedy::Pass);
}

#[test]
fn a_success_made_by_another_plugin_is_judged_again() {
    let success = Finish::Success { replayable: false };
    let left_open = |content| ending(success.clone(), false, &[content]);
    let zero_usage =
        |content| Ending { output_tokens: Some(0.0), ..ending(success.clone(), true, &[content]) };
    assert_eq!(remedy(&left_open(Content::Reasoning)), refused(Refusal::NoAnswer));
    assert_eq!(remedy(&zero_usage(call("", Parameters::Optional))), refused(Refusal::CutCall));
    assert_eq!(remedy(&Ending { covered: false, ..zero_usage(write("")) }), refused(Refusal::CutCall));
    assert_eq!(remedy(&zero_usage(write(WHOLE))), repaired(Repaired::ToolCalls));
    assert_eq!(remedy(&left_open(text("Whole."))), repaired(Repaired::Stop));
    assert_eq!(
        remedy(&Ending { output_tokens: Some(1.0), ..left_open(text("Half.")) }),
        refused(Refusal::CutBlock)
    );
    assert_eq!(remedy(&Ending { covered: false, ..left_open(text("")) }), Remedy::Pass);
    assert_eq!(remedy(&ending(success.clone(), true, &[write("")])), refused(Refusal::CutCall));
    assert_eq!(remedy(&ending(success.clone(), true, &[Content::Reasoning])), Remedy::Pass);
}

#[test]
fn only_a_failure_that_a_setting_would_repair_is_coverable() {
    let coverable = |ending| judge(&Ending { covered: false, ..ending }).coverable;
    let whole = [text("")];
    assert!(coverable(failed(COMPLETIONS, &whole)) && coverable(failed(DEEPSEEK, &whole)));
    assert!(!coverable(finished(&whole)));
    assert!(!coverable(failed("terminated", &whole)));
    assert!(!coverable(failed(COMPLETIONS, &[])));
    assert!(!coverable(failed(COMPLETIONS, &[write(CUT)])));
    assert!(!coverable(Ending { purpose: Purpose::Title, ..failed(COMPLETIONS, &whole) }));
}

#[test]
fn the_token_limit_explains_any_cut() {
    for content in [text("```py\nprint("), text("Step 1 of"), write(CUT), Content::Reasoning] {
        for protocol in PROTOCOLS {
            let cut = ending(error(protocol), false, std::slice::from_ref(&content));
            let at_limit = Ending { output_tokens: Some(64.0), max_tokens: Some(64.0), ..cut };
            assert_eq!(remedy(&at_limit), repaired(Repaired::MaxTokens), "{protocol}: {content:?}");
        }
    }
}

#[test]
fn a_leaked_call_is_retried_on_any_route_unless_the_work_goes_on() {
    const LEAK: &str = r#"<tool_call>{"name": "write", "arguments": {}}</tool_call>"#;
    let offered = |ending| remedy(&Ending { tools: vec!["write".into()], ..ending });
    let leaked = refused(Refusal::LeakedCall);
    assert_eq!(offered(Ending { covered: false, ..finished(&[text(LEAK)]) }), leaked);
    assert_eq!(offered(failed(DEEPSEEK, &[text(&LEAK[..30])])), leaked);
    let thought = |contents| Ending { last_thought: LEAK.into(), ..finished(contents) };
    assert_eq!(offered(thought(&[Content::Reasoning])), leaked);
    assert_eq!(offered(thought(&[Content::Reasoning, text("No need.")])), Remedy::Pass);
    assert_eq!(offered(finished(&[text(LEAK), write(WHOLE)])), Remedy::Pass);
    assert_eq!(offered(Ending { purpose: Purpose::Other, ..finished(&[text(LEAK)]) }), Remedy::Pass);
    assert_eq!(remedy(&finished(&[text(LEAK)])), Remedy::Pass);
}

#[test]
fn a_reported_cut_is_retried_on_any_route_and_a_refusal_is_not() {
    for (message, unclassified, expected) in [
        ("stream disconnected before completion", true, Remedy::Retry),
        ("Error Code server_error: Unexpected EOF", true, Remedy::Retry),
        ("上游连接中断", true, Remedy::Retry),
        ("Provider finish_reason: content_filter", true, Remedy::Pass),
        ("Output interrupted by the safety system", true, Remedy::Pass),
        ("Provider returned error", true, Remedy::Retry),
        ("400: the input was truncated", false, Remedy::Pass),
    ] {
        let ending = ending(Finish::Error { message: message.into(), unclassified }, false, &[write(CUT)]);
        assert_eq!(remedy(&Ending { covered: false, ..ending }), expected, "{message}");
    }
    // With no call cut, only the words can tell.
    for (message, expected) in [("No such model", Remedy::Pass), ("stream disconnected", Remedy::Retry)] {
        let finish = Finish::Error { message: message.into(), unclassified: true };
        assert_eq!(remedy(&ending(finish, false, &[text("So")])), expected, "{message}");
    }
}
