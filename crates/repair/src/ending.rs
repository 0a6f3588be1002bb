//! What is known about a stream when its finish arrives.

use serde::Deserialize;

use crate::Arguments;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    /// The route matches `modelPattern` and `providers`.
    pub covered: bool,
    pub purpose: Purpose,
    pub finish: Finish,
    /// In the order they were opened.
    pub blocks: Vec<Block>,
    /// `None` if no usage chunk came. Adapters report 0 for "not told".
    pub output_tokens: Option<f64>,
    pub max_tokens: Option<f64>,
    /// The last words of the previous attempt, if it was refused for stopping mid-sentence.
    pub doubted: Option<String>,
    /// The tools on offer, to know a call that leaked as text. None while `retryLeakedCalls` is off.
    pub tools: Vec<String>,
    /// The last reasoning, where a call can leak too.
    pub last_thought: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Purpose {
    #[default]
    Reply,
    Title,
    /// Compaction, whose summary replaces the history, or a purpose not known here.
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Finish {
    /// The host would keep the reply and run its calls.
    Success {
        /// It carries replay state, which only an adapter can add.
        replayable: bool,
    },
    /// The host keeps the text and drops the calls.
    MaxTokens,
    #[default]
    Aborted,
    Error {
        message: String,
        /// The adapter could not tell what kind of failure it is, so the host will not retry it.
        unclassified: bool,
    },
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct Block {
    pub closed: bool,
    pub content: Content,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Content {
    /// On an uncovered route it is empty until its block closes.
    Text(String),
    Reasoning,
    Call(RawCall),
    Other,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct RawCall {
    /// It has both an id and a name.
    pub named: bool,
    #[cfg_attr(feature = "ts", tsify(type = "number"))]
    pub arguments: Arguments,
    pub parameters: Parameters,
}

/// What the called tool's schema asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Parameters {
    None,
    Optional,
    Required,
    /// The request offered no tool of that name.
    Unknown,
}

impl Ending {
    pub(crate) fn calls(&self) -> impl Iterator<Item = &RawCall> {
        self.blocks.iter().filter_map(|block| match &block.content {
            Content::Call(call) => Some(call),
            _ => None,
        })
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter_map(|block| match &block.content {
            Content::Text(text) => Some(text.as_str()),
            _ => None,
        })
    }

    pub(crate) fn text(&self) -> String {
        self.texts().collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn is_at_token_limit(&self) -> bool {
        self.output_tokens.zip(self.max_tokens).is_some_and(|(used, limit)| used >= limit)
    }

    pub(crate) fn has_open_block(&self) -> bool {
        self.blocks.iter().any(|block| !block.closed)
    }

    pub(crate) fn has_usage(&self) -> bool {
        self.output_tokens.is_some_and(|tokens| tokens > 0.0)
    }
}
