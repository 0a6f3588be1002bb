//! Why an attempt is thrown away.

use serde::{Deserialize, Serialize};
use tiller_config::Lang;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Refusal {
    CutCall,
    CutBlock,
    NoAnswer,
    OpenFence,
    MidSentence,
}

impl Refusal {
    /// The failure the host shows while it retries, and when it gives up. It avoids the host's own words for a
    /// missing terminator, which other repair plugins take as leave to accept the reply.
    pub fn message(self, lang: Lang) -> String {
        let place = match self {
            Self::CutCall => lang.pick("inside a tool call", "在工具调用中途"),
            Self::CutBlock => lang.pick("part-way through", "在中途"),
            Self::NoAnswer => lang.pick("before any answer", "在给出回答之前"),
            Self::OpenFence => lang.pick("inside a code block", "在代码块中途"),
            Self::MidSentence => lang.pick("mid-sentence", "在句子中途"),
        };
        match lang {
            Lang::En => format!(
                "The reply was cut off {place}, so Tiller discarded it and ran nothing from it. \
                 If this keeps happening, ask for a smaller step or use another endpoint."
            ),
            Lang::Zh => format!(
                "回复{place}被截断，Tiller 已将其丢弃，未执行其中任何调用。若反复出现，请缩小单步任务或更换端点。"
            ),
        }
    }
}
