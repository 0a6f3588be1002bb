//! The decision at the end of a stream.

use serde::Serialize;

use crate::arguments::Shape;
use crate::fence::ends_inside_fence;
use crate::protocol::{Protocol, is_refused_call, is_torn_event};
use crate::{Content, Ending, Finish, Parameters, Purpose, RawCall, Refusal, prose};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct Judgement {
    pub remedy: Remedy,
    /// Replies in a row on this route that failed for a missing terminator because it is not covered.
    pub streak: u32,
    /// The streak is long enough to tell the person which setting would end it.
    pub advise: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Remedy {
    Pass,
    /// Close the open blocks, drop a usage of zero, and finish.
    Repair {
        reason: Repaired,
    },
    /// Finish with a failure that the host retries.
    Refuse {
        refusal: Refusal,
        doubted: Option<String>,
    },
}

/// The finish reason of a repaired reply, as the host spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Repaired {
    Stop,
    ToolCalls,
    MaxTokens,
}

/// Where the host retries, two failures in a row can be one bad moment. Where it does not, each cost a turn.
const STREAK_WITH_RETRIES: u32 = 3;
const STREAK_WITHOUT_RETRIES: u32 = 2;

pub fn judge(ending: &Ending) -> Judgement {
    let remedy = match &ending.finish {
        Finish::Aborted | Finish::MaxTokens => Remedy::Pass,
        Finish::Success { replayable } => judge_success(ending, *replayable),
        Finish::Error { message } => judge_failure(ending, message),
    };
    let (streak, advise) = follow_streak(ending);
    Judgement { remedy, streak, advise }
}

fn judge_success(ending: &Ending, replayable: bool) -> Remedy {
    if ending.purpose != Purpose::Reply {
        return Remedy::Pass;
    }
    // With no replay state and no usage, nothing shows that the endpoint itself finished the reply.
    let unconfirmed = !replayable && (ending.has_open_block() || !ending.has_usage());
    let is_cut = |call: &RawCall| match call.arguments.shape() {
        Shape::Open => true,
        Shape::Empty => unconfirmed && (call.parameters == Parameters::Required || !call.named),
        Shape::Object | Shape::Bare => false,
    };
    if ending.calls().any(is_cut) {
        return refuse(Refusal::CutCall);
    }
    // No adapter finishes like this: a plugin nearer the endpoint has turned a failure into this success.
    let rewritten = !replayable && (ending.has_open_block() || ending.output_tokens == Some(0.0));
    if rewritten && ending.covered {
        // Of the adapters that fail with a block open, only Anthropic's has usage by then.
        let protocol = if ending.has_usage() { Protocol::Blocks } else { Protocol::DeepSeekCompletions };
        return judge_unterminated(ending, protocol);
    }
    Remedy::Pass
}

fn judge_failure(ending: &Ending, message: &str) -> Remedy {
    let has_cut_call = || ending.calls().any(|call| call.arguments.shape() == Shape::Open);
    if ending.purpose == Purpose::Reply && is_refused_call(message) && has_cut_call() {
        return refuse(Refusal::CutCall);
    }
    match Protocol::missing_terminator(message) {
        _ if !ending.covered || ending.purpose == Purpose::Other => Remedy::Pass,
        // The host's own failure already says all there is to say.
        Some(protocol) if ending.blocks.is_empty() && protocol.host_retries() => Remedy::Pass,
        Some(protocol) => judge_unterminated(ending, protocol),
        None if is_torn_event(message) => refuse(Refusal::CutBlock),
        None => Remedy::Pass,
    }
}

fn judge_unterminated(ending: &Ending, protocol: Protocol) -> Remedy {
    let closed_by_endpoint = protocol.endpoint_closes_blocks() && !ending.has_open_block();
    if let Some(refusal) = find_cut(ending, closed_by_endpoint) {
        return refuse(refusal);
    }
    let cut_block = ending.blocks.iter().any(|block| {
        !block.closed && (!protocol.leaves_blocks_open() || matches!(block.content, Content::Other))
    });
    // Reasoning leads to something. Only these protocols keep blocks in the order they were written.
    let still_thinking = closed_by_endpoint
        && ending.blocks.last().is_some_and(|block| matches!(block.content, Content::Reasoning));
    if cut_block || still_thinking {
        return refuse(Refusal::CutBlock);
    }

    let reason = if ending.output_tokens.zip(ending.max_tokens).is_some_and(|(used, limit)| used >= limit) {
        Repaired::MaxTokens
    } else if ending.calls().next().is_some() {
        Repaired::ToolCalls
    } else {
        Repaired::Stop
    };
    let text_is_vouched_for = closed_by_endpoint || (protocol.sends_usage_last() && ending.has_usage());
    if reason == Repaired::Stop && !text_is_vouched_for {
        let words = ending.texts().last().map(prose::answer).and_then(prose::dangling_words);
        // Wording is only a sign. Two attempts that end on the same words were meant to.
        if words.is_some() && words != ending.doubted.as_deref() {
            return Remedy::Refuse { refusal: Refusal::MidSentence, doubted: words.map(str::to_owned) };
        }
    }
    Remedy::Repair { reason }
}

/// Looks for a cut in the content alone. Whole calls make a whole reply, whatever text came before them.
fn find_cut(ending: &Ending, closed_by_endpoint: bool) -> Option<Refusal> {
    if ending.calls().next().is_some() {
        return ending.calls().any(|call| !is_whole(call, closed_by_endpoint)).then_some(Refusal::CutCall);
    }
    let text = ending.texts().collect::<Vec<_>>().join("\n");
    match prose::answer(&text) {
        "" => Some(Refusal::NoAnswer),
        answer => ends_inside_fence(answer).then_some(Refusal::OpenFence),
    }
}

fn is_whole(call: &RawCall, closed_by_endpoint: bool) -> bool {
    call.named
        && match (call.arguments.shape(), call.parameters) {
            (Shape::Object, _) | (Shape::Empty, Parameters::None) => true,
            (Shape::Empty, Parameters::Optional) => closed_by_endpoint,
            (Shape::Empty | Shape::Open | Shape::Bare, _) => false,
        }
}

fn refuse(refusal: Refusal) -> Remedy {
    Remedy::Refuse { refusal, doubted: None }
}

fn follow_streak(ending: &Ending) -> (u32, bool) {
    let unchanged = (ending.streak, false);
    match &ending.finish {
        _ if ending.purpose != Purpose::Reply => unchanged,
        _ if ending.covered => (0, false),
        Finish::Success { .. } | Finish::MaxTokens => (0, false),
        Finish::Aborted => unchanged,
        Finish::Error { message } => match Protocol::missing_terminator(message) {
            Some(protocol) if might_be_whole(ending, protocol) => {
                let streak = ending.streak.saturating_add(1);
                let needed =
                    if protocol.host_retries() { STREAK_WITH_RETRIES } else { STREAK_WITHOUT_RETRIES };
                (streak, streak >= needed)
            }
            _ => unchanged,
        },
    }
}

/// No setting repairs an empty or cut reply. Text is not kept on an uncovered route, so any text may be whole.
fn might_be_whole(ending: &Ending, protocol: Protocol) -> bool {
    (ending.texts().next().is_some() || ending.calls().next().is_some())
        && (protocol.leaves_blocks_open() || !ending.has_open_block())
        && ending.calls().all(|call| is_whole(call, protocol.endpoint_closes_blocks()))
}
