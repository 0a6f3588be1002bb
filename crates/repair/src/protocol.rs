//! How each of the host's four protocols reports a stream that just stopped.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    Completions,
    Responses,
    Anthropic,
    DeepSeek,
}

impl Protocol {
    /// Matches the whole message: a provider's own error can contain the same words.
    pub(crate) fn missing_terminator(message: &str) -> Option<Self> {
        match message {
            "Stream ended without finish_reason" => Some(Self::Completions),
            "OpenAI Responses stream ended before a terminal response event" => Some(Self::Responses),
            "Anthropic stream ended before message_stop" => Some(Self::Anthropic),
            "SSE stream ended without [DONE]" => Some(Self::DeepSeek),
            _ => None,
        }
    }

    /// A block closes only when the endpoint says so, which proves that block whole.
    pub(crate) fn endpoint_closes_blocks(self) -> bool {
        matches!(self, Self::Responses | Self::Anthropic)
    }

    /// The adapter closes no block before the terminator, so an open one proves nothing.
    pub(crate) fn leaves_blocks_open(self) -> bool {
        self == Self::DeepSeek
    }

    pub(crate) fn host_retries(self) -> bool {
        self != Self::DeepSeek
    }
}

/// The Anthropic adapter's report of a stream that stopped in the middle of an event. The host does not retry it.
pub(crate) fn is_torn_event(message: &str) -> bool {
    message.starts_with("Could not parse Anthropic SSE event ")
}
