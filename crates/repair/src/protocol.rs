//! How each of the host's adapters reports a stream that just stopped.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    /// The adapter closes every block itself, and usage comes last.
    Completions,
    /// As `Completions`, but any chunk may bring usage.
    Google,
    /// The endpoint closes each block: Responses, Anthropic's Messages and Bedrock.
    Blocks,
    /// DSH 0.1's DeepSeek adapter.
    DeepSeekCompletions,
    /// DSH 0.2's.
    DeepSeekMessages,
}

impl Protocol {
    /// Matches the whole message: a provider's own error can contain the same words.
    pub(crate) fn missing_terminator(message: &str) -> Option<Self> {
        Some(match message {
            "Stream ended without finish_reason" | "Mistral stream ended without a finish reason" => {
                Self::Completions
            }
            "Google stream ended without a finish reason"
            | "Google Vertex stream ended without a finish reason" => Self::Google,
            "OpenAI Responses stream ended before a terminal response event"
            | "OpenAI Responses stream ended without a stop reason"
            | "Azure OpenAI Responses stream ended without a stop reason"
            | "Codex stream ended without a stop reason"
            | "Anthropic stream ended before message_stop"
            | "Anthropic stream ended without a stop reason"
            | "Bedrock stream ended without a stop reason" => Self::Blocks,
            "SSE stream ended without [DONE]" => Self::DeepSeekCompletions,
            "DeepSeek Messages stream ended before message_stop"
            | "DeepSeek Messages stream: message_stop without settled blocks and stop reason" => {
                Self::DeepSeekMessages
            }
            // pi's own protocol, whose message begins with the provider's id.
            _ if !message.strip_suffix(" stream ended without a terminal event")?.contains(' ') => {
                Self::Blocks
            }
            _ => return None,
        })
    }

    /// A block closes only when the endpoint says so, which proves that block whole.
    pub(crate) fn endpoint_closes_blocks(self) -> bool {
        matches!(self, Self::Blocks | Self::DeepSeekMessages)
    }

    /// The adapter closes no block before the terminator, so an open one proves nothing.
    pub(crate) fn leaves_blocks_open(self) -> bool {
        self == Self::DeepSeekCompletions
    }

    /// Usage comes after the text, and so shows that the text is all there.
    pub(crate) fn sends_usage_last(self) -> bool {
        self != Self::Google
    }

    pub(crate) fn host_retries(self) -> bool {
        !matches!(self, Self::DeepSeekCompletions | Self::DeepSeekMessages)
    }
}

/// An adapter's report of a stream that stopped in the middle of an event. The host does not retry it.
pub(crate) fn is_torn_event(message: &str) -> bool {
    message.starts_with("Could not parse Anthropic SSE event ")
        || message == "Error reading response: malformed server-sent event JSON."
        || message.starts_with("Invalid Codex SSE JSON: ")
        || message == "DeepSeek Messages SSE contains invalid JSON"
}

/// An adapter's refusal of a call in a reply that the endpoint finished. The host does not retry it.
pub(crate) fn is_refused_call(message: &str) -> bool {
    message == "DeepSeek Messages stream: tool input is invalid JSON"
        || message.starts_with("OpenAI Responses stream completed with an unfinished tool call: ")
}

/// What gateways say, in an error event, of a reply that broke off upstream.
const CUT_WORDS: &[&str] = &[
    "before completion",
    "broken pipe",
    "cut off",
    "disconnect",
    "ended prematurely",
    "ended unexpectedly",
    "finish_reason: error",
    "incomplete chunked",
    "incomplete stream",
    "insufficient_system_resource",
    "interrupted",
    "network_error",
    "reset by peer",
    "stream aborted",
    "stream closed",
    "stream error",
    "stream_error",
    "stream_read_error",
    "truncated",
    "unexpected end",
    "unexpected eof",
    "中断",
    "断开",
    "超时",
];

/// A provider that stopped the reply on purpose would stop the next one too.
const POLICY_WORDS: &[&str] = &["filter", "moderation", "policy", "safety", "敏感", "违规", "审核"];

fn has_any(message: &str, words: &[&str]) -> bool {
    let message = message.to_lowercase();
    words.iter().any(|word| message.contains(word))
}

pub(crate) fn is_by_policy(message: &str) -> bool {
    has_any(message, POLICY_WORDS)
}

/// A provider's own report of a cut.
pub(crate) fn is_reported_cut(message: &str) -> bool {
    has_any(message, CUT_WORDS) && !is_by_policy(message)
}

/// How Node and DSH's DeepSeek adapters report a connection that closed during the reply.
pub(crate) fn is_dropped_connection(message: &str) -> bool {
    message == "terminated"
        || has_any(
            message,
            &[
                "other side closed",
                "premature close",
                "deepseek messages transport failed",
                "deepseek api stream from",
            ],
        )
}
