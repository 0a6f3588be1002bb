//! Pairs of keys in which a warning must stay below its limit.

use serde_json::{Map, Value};
use tiller_text::{Lang, Words};

use crate::{Feature, Key, sol_keys};

pub(crate) struct Disorder {
    pub low: &'static Key,
    pub high: &'static Key,
    warning: u64,
    limit: u64,
}

pub(crate) fn disorders(feature: &Feature, values: &Map<String, Value>) -> Vec<Disorder> {
    let number = |name: &str| Some((feature.key(name)?, values.get(name)?.as_u64()?));
    let disorder = |&(low, high): &(&str, &str)| {
        let ((low, warning), (high, limit)) = (number(low)?, number(high)?);
        (warning >= limit).then_some(Disorder { low, high, warning, limit })
    };
    sol_keys::ORDERED.iter().filter_map(disorder).collect()
}

impl Disorder {
    pub fn why(&self) -> Words {
        let Self { warning, limit, .. } = self;
        let labels = |lang: Lang| (self.low.label.get(lang), self.high.label.get(lang));
        let ((low, high), (low_zh, high_zh)) = (labels(Lang::En), labels(Lang::Zh));
        Words::new(
            format!("“{low}” ({warning}) must be below “{high}” ({limit})."),
            format!("“{low_zh}”（{warning}）必须小于“{high_zh}”（{limit}）。"),
        )
    }

    /// The limit is what protects the person, so it is kept and the warning gives way.
    pub fn warning_instead(&self) -> Value {
        let default = self.low.kind.default_value();
        default.as_u64().map_or(default, |warning| warning.min(self.limit - 1).into())
    }
}
