//! What the person is told. None of it reaches the model.

use serde::{Deserialize, Serialize};
use tiller_text::{Lang, say};

use crate::{ModelMatch, RepairConfig, RepairRoute};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum RepairNotice {
    /// An answer was accepted without its terminator.
    Answer,
    /// Tool calls were.
    Calls,
    /// A turn failed on an uncovered route. Each setting is present if it has to change.
    Advice { route: RepairRoute, pattern: Option<String>, provider: Option<String> },
    /// The search for `modelPattern` in this id was given up.
    SlowPattern { model: String },
}

const RECORD_VERSION: u32 = 1;

#[derive(Serialize)]
struct Stored<'a> {
    v: u32,
    #[serde(flatten)]
    notice: &'a RepairNotice,
}

impl RepairNotice {
    pub fn advice(config: &RepairConfig, route: RepairRoute, matched: ModelMatch) -> Self {
        let pattern = config.pattern_with(&route.model, matched);
        let provider = (!config.covers_provider(&route.provider)).then(|| route.provider.clone());
        Self::Advice { route, pattern, provider }
    }

    /// The arguments of its record in the session's log.
    pub fn record(&self) -> String {
        serde_json::to_string(&Stored { v: RECORD_VERSION, notice: self }).unwrap_or_default()
    }

    pub fn text(&self, lang: Lang) -> String {
        match self {
            Self::Answer => say!(
                lang,
                "Repaired: the reply below had no end marker. If it stops short, ask to continue.",
                "已修复：下面的回复缺少结束标记。若内容不完整，请让模型继续。"
            ),
            Self::Calls => say!(
                lang,
                "Repaired: this turn's tool calls came whole, but with no end marker.",
                "已修复：本轮的工具调用完整，但缺少结束标记。"
            ),
            Self::Advice { route, pattern, provider } => {
                advice(route, pattern.as_deref(), provider.as_deref(), lang)
            }
            Self::SlowPattern { model } => say!(
                lang,
                "modelPattern takes too long on {model}, so that model is not repaired. Avoid a repeat inside a repeat, as in (a+)*.",
                "modelPattern 匹配 {model} 耗时过长，因此不修复该模型。请避免 (a+)* 这样的嵌套重复。"
            ),
        }
    }
}

fn advice(route: &RepairRoute, pattern: Option<&str>, add: Option<&str>, lang: Lang) -> String {
    let RepairRoute { provider, model } = route;
    // The pattern comes last, so that no punctuation of ours is copied with it.
    let steps = [
        add.map(|name| say!(lang, "add {name} to providers", "把 {name} 加入 providers")),
        pattern.map(|to| say!(lang, "set modelPattern to {to}", "把 modelPattern 设为 {to}")),
    ];
    let steps = steps.into_iter().flatten().collect::<Vec<_>>().join(say!(" and ", "，并").get(lang));
    let keys = [add.map(|_| "providers"), pattern.map(|_| "modelPattern")];
    let keys = keys.into_iter().flatten().collect::<Vec<_>>().join(say!(" and ", " 和 ").get(lang));
    // The transcript shows the first line as a heading, and the rest under it.
    say!(
        lang,
        "{model} failed for a missing end marker. Change {keys} to repair it.\n\
             For {provider}/{model}, open Settings › Tiller › Stream repair, and {steps}",
        "{model} 因缺少结束标记而失败，修改 {keys} 即可修复。\n\
             要修复 {provider}/{model}，请在“设置 › Tiller › 流修复”中{steps}"
    )
}

/// Attempts since DSH started, titles aside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(default)]
pub struct RepairTally {
    pub repaired: u32,
    pub refused: u32,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RepairStatus {
    pub config: RepairConfig,
    pub tally: RepairTally,
    /// Each route on which a turn has failed for want of a setting, and whether its model matches now.
    pub failed: Vec<(RepairRoute, ModelMatch)>,
    pub slow_models: Vec<String>,
}

impl RepairStatus {
    /// For `/tiller` and Settings. Advice goes away once it has been followed.
    pub fn lines(self, lang: Lang) -> Vec<String> {
        let Self { config, tally: RepairTally { repaired, refused }, failed, slow_models } = self;
        let uncovered =
            failed.into_iter().filter(|(route, matched)| !config.covers(&route.provider, *matched));
        let advice = uncovered.map(|(route, matched)| RepairNotice::advice(&config, route, matched));
        let mut lines = vec![say!(
            lang,
            "{repaired} repaired, {refused} refused since DSH started",
            "DSH 启动以来已修复 {repaired} 次，拒绝 {refused} 次",
        )];
        for notice in advice.chain(slow_models.into_iter().map(|model| RepairNotice::SlowPattern { model })) {
            lines.extend(notice.text(lang).lines().map(String::from));
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glm() -> RepairRoute {
        RepairRoute { provider: "relay".into(), model: "glm".into() }
    }

    #[test]
    fn a_record_is_the_notice_with_its_version() {
        assert_eq!(RepairNotice::Calls.record(), r#"{"v":1,"kind":"calls"}"#);
        assert_eq!(
            RepairNotice::Advice { route: glm(), pattern: Some("^glm$".into()), provider: None }.record(),
            r#"{"v":1,"kind":"advice","route":{"provider":"relay","model":"glm"},"pattern":"^glm$","provider":null}"#,
        );
    }

    #[test]
    fn status_drops_advice_that_has_been_followed() {
        let lines = |matched| {
            let (config, tally) = (RepairConfig::default(), RepairTally { repaired: 1, refused: 2 });
            RepairStatus { config, tally, failed: vec![(glm(), matched)], slow_models: vec![] }
                .lines(Lang::En)
        };
        assert_eq!(lines(ModelMatch::Found), ["1 repaired, 2 refused since DSH started"]);
        assert!(lines(ModelMatch::NotFound)[1].starts_with("glm failed for a missing end marker"));
    }

    #[test]
    fn advice_names_only_the_settings_that_must_change() {
        let config = RepairConfig {
            model_pattern: "^muse".into(),
            providers: vec!["opencode".into()],
            ..RepairConfig::default()
        };
        for (provider, model, steps) in [
            ("opencode", "glm-4.5", r", and set modelPattern to ^muse|^glm-4\.5$"),
            ("relay", "muse-spark", ", and add relay to providers"),
            ("relay", "glm", ", and add relay to providers and set modelPattern to ^muse|^glm$"),
        ] {
            let matched = if model.starts_with("muse") { ModelMatch::Found } else { ModelMatch::NotFound };
            let text = RepairNotice::advice(
                &config,
                RepairRoute { provider: provider.into(), model: model.into() },
                matched,
            )
            .text(Lang::En);
            assert!(text.ends_with(steps), "{text}");
        }
    }
}
