//! The decision at the end of a stream.

use serde::{Deserialize, Serialize};

use crate::arguments::Shape;
use crate::fence::ends_inside_fence;
use crate::protocol::{Protocol, is_by_policy, is_refused_call, is_reported_cut, is_torn_event};
use crate::{Content, Ending, Finish, Parameters, Purpose, RawCall, Refusal, leak, prose};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct Judgement {
    pub remedy: Remedy,
    /// The reply failed for a missing terminator, and might not have on a covered route.
    pub coverable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// Keep the provider's own words, in a failure that the host retries.
    Retry,
}

/// The finish reason of a repaired reply, as the host spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Repaired {
    Stop,
    ToolCalls,
    MaxTokens,
}

impl Judgement {
    /// Of a stream that was ended early, because it was a loop.
    pub const RUNAWAY: Self = Self { remedy: refuse(Refusal::Runaway), coverable: false };
}

pub fn judge(ending: &Ending) -> Judgement {
    let remedy = match &ending.finish {
        Finish::Aborted | Finish::MaxTokens => Remedy::Pass,
        Finish::Success { replayable } => judge_success(ending, *replayable),
        Finish::Error { message, unclassified } => judge_failure(ending, message, *unclassified),
    };
    Judgement { coverable: remedy == Remedy::Pass && is_coverable(ending), remedy }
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
    if has_leaked_call(ending) {
        return refuse(Refusal::LeakedCall);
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

fn judge_failure(ending: &Ending, message: &str, unclassified: bool) -> Remedy {
    let protocol = Protocol::missing_terminator(message);
    let is_reply = ending.purpose == Purpose::Reply;
    // 0.1's DeepSeek adapter drops an error event, so a cut that was reported looks like a missing terminator.
    let host_gives_up =
        is_refused_call(message) || is_torn_event(message) || protocol.is_some_and(|it| !it.host_retries());
    let has_cut_call = ending.calls().any(|call| call.arguments.shape() == Shape::Open);
    if is_reply && host_gives_up && has_cut_call && !ending.is_at_token_limit() {
        return refuse(Refusal::CutCall);
    }
    let repairs = ending.covered && ending.purpose != Purpose::Other;
    match protocol {
        // The host's own failure already says all there is to say.
        Some(protocol) if ending.blocks.is_empty() && protocol.host_retries() => Remedy::Pass,
        Some(protocol) if repairs => judge_unterminated(ending, protocol),
        // With every block closed, this needs no text that only a covered route keeps.
        Some(_) if is_reply && ending.is_at_token_limit() && !ending.has_open_block() => {
            Remedy::Repair { reason: Repaired::MaxTokens }
        }
        Some(_) => Remedy::Pass,
        None if is_torn_event(message) && repairs => refuse(Refusal::CutBlock),
        None if is_torn_event(message) => Remedy::Pass,
        None if is_reply && unclassified && is_reported_cut(message) => Remedy::Retry,
        // Half a call is a cut, in whatever words it is reported.
        None if is_reply && unclassified && has_cut_call && !host_gives_up && !is_by_policy(message) => {
            Remedy::Retry
        }
        None => Remedy::Pass,
    }
}

/// With a real call beside it the work goes on, and the model sees which of its calls got a result.
fn has_leaked_call(ending: &Ending) -> bool {
    if ending.purpose != Purpose::Reply || ending.calls().next().is_some() {
        return false;
    }
    let text = ending.text();
    let last_words = if text.trim().is_empty() { &ending.last_thought } else { &text };
    leak::ends_in_call(last_words, &ending.tools)
}

fn judge_unterminated(ending: &Ending, protocol: Protocol) -> Remedy {
    // The limit explains any cut, and another attempt would meet it again. The host then drops the calls.
    let can_close =
        ending.blocks.iter().all(|block| block.closed || !matches!(block.content, Content::Other));
    if ending.is_at_token_limit() && can_close {
        return Remedy::Repair { reason: Repaired::MaxTokens };
    }
    if has_leaked_call(ending) {
        return refuse(Refusal::LeakedCall);
    }
    let closed_by_endpoint = protocol.endpoint_closes_blocks() && !ending.has_open_block();
    if let Some(refusal) = find_cut(ending, closed_by_endpoint) {
        return refuse(refusal);
    }
    let cut_block = ending.blocks.iter().any(|block| {
        !block.closed && (!protocol.leaves_blocks_open() || matches!(block.content, Content::Other))
    });
    // A reply that ends in reasoning was cut before its answer. Only these protocols keep blocks in the order they were written.
    let still_thinking = closed_by_endpoint
        && ending.blocks.last().is_some_and(|block| matches!(block.content, Content::Reasoning));
    if cut_block || still_thinking {
        return refuse(Refusal::CutBlock);
    }

    let reason = if ending.calls().next().is_some() { Repaired::ToolCalls } else { Repaired::Stop };
    let text_is_vouched_for = closed_by_endpoint || (protocol.sends_usage_last() && ending.has_usage());
    if reason == Repaired::Stop && !text_is_vouched_for {
        let words = ending.texts().last().map(prose::answer).and_then(prose::dangling_words);
        // Wording only suggests a cut. If a second attempt ends on the same words, the model meant to end there.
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
    match prose::answer(&ending.text()) {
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

const fn refuse(refusal: Refusal) -> Remedy {
    Remedy::Refuse { refusal, doubted: None }
}

fn is_coverable(ending: &Ending) -> bool {
    let Finish::Error { message, .. } = &ending.finish else { return false };
    !ending.covered
        && ending.purpose == Purpose::Reply
        && Protocol::missing_terminator(message).is_some_and(|protocol| might_be_whole(ending, protocol))
}

/// No setting repairs an empty or cut reply. Open text is not kept on an uncovered route, so any text may be whole.
fn might_be_whole(ending: &Ending, protocol: Protocol) -> bool {
    (ending.texts().next().is_some() || ending.calls().next().is_some())
        && (protocol.leaves_blocks_open() || !ending.has_open_block())
        && ending.calls().all(|call| is_whole(call, protocol.endpoint_closes_blocks()))
}
