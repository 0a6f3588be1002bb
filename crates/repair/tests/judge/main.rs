//! The judge through its public interface: recorded endings, kinds of ending, and properties.

mod kinds;
mod properties;
mod recorded;
mod runaway;

use tiller_repair::*;

const COMPLETIONS: &str = "Stream ended without finish_reason";
const RESPONSES: &str = "OpenAI Responses stream ended before a terminal response event";
const ANTHROPIC: &str = "Anthropic stream ended before message_stop";
const DEEPSEEK: &str = "SSE stream ended without [DONE]";
const DEEPSEEK_MESSAGES: &str = "DeepSeek Messages stream ended before message_stop";
const GOOGLE: &str = "Google stream ended without a finish reason";
const PROTOCOLS: [&str; 6] = [COMPLETIONS, RESPONSES, ANTHROPIC, DEEPSEEK, DEEPSEEK_MESSAGES, GOOGLE];

fn error(message: &str) -> Finish {
    Finish::Error { message: message.into(), unclassified: false }
}

fn text(text: &str) -> Content {
    Content::Text(text.into())
}

fn call(raw: &str, parameters: Parameters) -> Content {
    Content::Call(RawCall { named: true, arguments: Arguments::default().read(raw), parameters })
}

fn write(raw: &str) -> Content {
    call(raw, Parameters::Required)
}

fn ending(finish: Finish, closed: bool, contents: &[Content]) -> Ending {
    let blocks = contents.iter().map(|content| Block { closed, content: content.clone() }).collect();
    Ending { covered: true, finish, blocks, ..Ending::default() }
}

/// A covered route that failed with `message`, its blocks as that adapter leaves them after a whole reply.
fn failed(message: &str, contents: &[Content]) -> Ending {
    ending(error(message), message != DEEPSEEK, contents)
}

fn finished(contents: &[Content]) -> Ending {
    ending(Finish::Success { replayable: true }, true, contents)
}

fn remedy(ending: &Ending) -> Remedy {
    judge(ending).remedy
}

fn repaired(reason: Repaired) -> Remedy {
    Remedy::Repair { reason }
}

fn refused(refusal: Refusal) -> Remedy {
    Remedy::Refuse { refusal, doubted: None }
}
