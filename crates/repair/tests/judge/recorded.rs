//! The chunks that DSH 0.1.0-rc.8 produced for 87 endings, each with its model-labelled right outcome.

use serde_json::Value;

use super::*;

fn replay(case: &Value) -> Ending {
    let mut ending = Ending { covered: true, ..Ending::default() };
    for chunk in case["observed_chunks"].as_array().unwrap() {
        let field = |pointer| chunk.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        let block = chunk["index"].as_u64().and_then(|index| ending.blocks.get_mut(index as usize));
        match (field("/type"), block) {
            ("block-start", None) => {
                let content = match field("/blockType") {
                    "text" => text(""),
                    "tool-call" => write(""),
                    _ => Content::Reasoning,
                };
                ending.blocks.push(Block { closed: false, content });
            }
            (kind, Some(block)) => {
                block.closed = kind == "block-end";
                match &mut block.content {
                    Content::Text(text) => text.push_str(field("/text")),
                    Content::Call(call) => {
                        call.arguments = call.arguments.read(field("/argumentsDelta"));
                        if [field("/name"), field("/block/name")].contains(&"probe_ping") {
                            call.parameters = Parameters::None;
                        }
                    }
                    _ => {}
                }
            }
            ("usage", _) => ending.output_tokens = chunk["usage"]["outputTokens"].as_f64(),
            _ => {
                ending.finish = match field("/reason/kind") {
                    "error" => Finish::Error {
                        message: field("/reason/failure/message").into(),
                        unclassified: field("/reason/failure/code") == "PI_AI_ERROR",
                    },
                    "aborted" => Finish::Aborted,
                    _ => Finish::Success { replayable: chunk.get("replayState").is_some() },
                }
            }
        }
    }
    ending
}

#[test]
fn every_recorded_ending_gets_its_outcome() {
    let cases = include_str!("../cases/streams.jsonl").lines();
    assert_eq!(cases.clone().count(), 87);
    for line in cases {
        let case: Value = serde_json::from_str(line).unwrap();
        let ending = replay(&case);
        let outcome = match (remedy(&ending), &ending.finish) {
            (Remedy::Repair { reason: Repaired::ToolCalls, .. }, _) => "tools",
            (Remedy::Repair { .. }, _) => "accept",
            (Remedy::Refuse { .. }, _) | (_, Finish::Error { .. }) => "fail",
            (_, Finish::Aborted) => "abort",
            _ if ending.blocks.iter().any(|block| matches!(block.content, Content::Call(_))) => "tools",
            _ => "accept",
        };
        let expected = match case["correct_outcome"]["action"].as_str().unwrap() {
            "retry" | "reject" => "fail",
            other => other,
        };
        assert_eq!(outcome, expected, "{}", case["name"]);
    }
}
