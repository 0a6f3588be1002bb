//! Why an attempt is thrown away.

use serde::{Deserialize, Serialize};
use tiller_text::{Lang, Phrase, say};

use crate::protocol::{Protocol, is_dropped_connection, is_reported_cut};

const RUNAWAY: Phrase = say!(
    "The reply kept repeating itself, so Tiller stopped and discarded it. If this keeps happening, reword the \
     request or pick another model. If you asked for the repetition, turn off \"Stop runaway replies\" in \
     Settings › Tiller › Stream repair (stopRunaways).",
    "回复陷入重复，Tiller 已将其中止并丢弃。若反复出现，请改写请求或更换模型。\
     若重复是你要求的，请在“设置 › Tiller › 流修复”中关闭“中止失控的回复”（stopRunaways）。",
);

const LEAKED_CALL: Phrase = say!(
    "A tool call arrived as text, so Tiller discarded the reply and ran nothing from it. If this keeps \
     happening, set the server's tool-call parser for this model, or use another endpoint. If you asked for that \
     text, turn off \"Retry calls sent as text\" in Settings › Tiller › Stream repair (retryLeakedCalls).",
    "工具调用以文本形式返回，Tiller 已丢弃该回复，未执行其中任何调用。若反复出现，请为该模型配置服务端的工具调用解析器，或更换端点。\
     若这段文本是你要求的，请在“设置 › Tiller › 流修复”中关闭“重试以文本返回的调用”（retryLeakedCalls）。",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Refusal {
    CutCall,
    CutBlock,
    NoAnswer,
    OpenFence,
    MidSentence,
    Runaway,
    LeakedCall,
}

impl Refusal {
    const ALL: [Self; 7] = [
        Self::CutCall,
        Self::CutBlock,
        Self::NoAnswer,
        Self::OpenFence,
        Self::MidSentence,
        Self::Runaway,
        Self::LeakedCall,
    ];

    /// The failure the host shows while it retries, and when it gives up. It avoids the host's own words for a
    /// missing terminator, which other repair plugins take as leave to accept the reply.
    pub fn message(self, lang: Lang) -> String {
        let when = match self {
            Self::CutCall => say!(lang, "inside a tool call", "在工具调用中途"),
            Self::CutBlock => say!(lang, "part-way through", "在中途"),
            Self::NoAnswer => say!(lang, "before any answer", "在给出回答之前"),
            Self::OpenFence => say!(lang, "inside a code block", "在代码块中途"),
            Self::MidSentence => say!(lang, "mid-sentence", "在句子中途"),
            Self::Runaway => return RUNAWAY.get(lang).into(),
            Self::LeakedCall => return LEAKED_CALL.get(lang).into(),
        };
        say!(
            lang,
            "The reply was cut off {when}, so Tiller discarded it and ran nothing from it. \
                 If this keeps happening, ask for a smaller step or use another endpoint.",
            "回复{when}被截断，Tiller 已将其丢弃，未执行其中任何调用。若反复出现，请缩小单步任务或更换端点。"
        )
    }
}

/// Whether a failure's message is that of a reply which began and went wrong, so that the next may well be whole.
pub fn is_stream_fault(message: &str) -> bool {
    let is_ours = |refusal: &Refusal| Lang::ALL.iter().any(|&lang| refusal.message(lang) == message);
    is_dropped_connection(message)
        || Protocol::missing_terminator(message).is_some()
        || is_reported_cut(message)
        || Refusal::ALL.iter().any(is_ours)
}
