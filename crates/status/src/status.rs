//! What `/tiller` and Settings say about each feature.

use serde::{Deserialize, Serialize};
use tiller_config::{FEATURES, Feature, FeatureId, Key, Kind, ResolvedConfig, Section, value_text};
use tiller_text::{Lang, say};

/// What the server observes.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct StatusFacts {
    pub version: String,
    pub host: Option<String>,
    /// The rows that are loaded.
    pub rows: Vec<RowFacts>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RowFacts {
    pub id: FeatureId,
    pub config: ResolvedConfig,
    /// Host services, or methods of one, that it cannot work without, and lacks.
    pub missing: Vec<String>,
    /// Places for its views that the host's page lacks.
    #[serde(default)]
    pub missing_slots: Vec<String>,
    /// Why it could not start.
    pub failure: Option<String>,
    /// Why an optional part could not start.
    pub faults: Vec<String>,
    /// Its commands that another plugin registered first.
    pub taken_commands: Vec<String>,
    /// The feature's own lines, already in the reader's language.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct TillerStatus {
    pub version: String,
    pub host: Option<String>,
    pub features: Vec<FeatureStatus>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct FeatureStatus {
    pub id: FeatureId,
    pub row: String,
    pub title: String,
    /// Why it is off.
    pub off: Option<String>,
    pub problems: Vec<String>,
    pub notes: Vec<String>,
    pub settings: Vec<SettingStatus>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SettingStatus {
    pub key: String,
    pub label: String,
    pub help: String,
    pub input: SettingInput,
    /// For a `Choice`.
    pub options: Vec<String>,
    /// The value in force, as it would be typed.
    pub text: String,
    pub customized: bool,
    /// Shown behind "More settings".
    pub folded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum SettingInput {
    Switch,
    Line,
    Number,
    Lines,
    Choice,
    Model,
    /// Edited in a row of its own.
    Elsewhere,
}

pub fn describe(facts: &StatusFacts, lang: Lang) -> TillerStatus {
    let status = |feature: &Feature| {
        let row = facts.rows.iter().find(|row| row.id == feature.id);
        let settings =
            |row: &RowFacts| feature.keys.iter().map(|key| setting(key, &row.config, lang)).collect();
        let off = why_off(feature, row, lang);
        // A feature's notes say what it is doing, such as enforcing Plan, and one that is off does nothing.
        let notes = row.filter(|_| off.is_none()).map(|row| row.notes.clone()).unwrap_or_default();
        FeatureStatus {
            id: feature.id,
            row: feature.row.into(),
            title: feature.title.get(lang).into(),
            off,
            problems: row.map(|row| problems(row, lang)).unwrap_or_default(),
            notes,
            settings: row.map(settings).unwrap_or_default(),
        }
    };
    TillerStatus {
        version: facts.version.clone(),
        host: facts.host.clone(),
        features: FEATURES.iter().map(status).collect(),
    }
}

fn why_off(feature: &Feature, row: Option<&RowFacts>, lang: Lang) -> Option<String> {
    let id = feature.row;
    let Some(row) = row else {
        return Some(say!(
            lang,
            "The row {id} is disabled in the profile's patch.",
            "配置补丁中已禁用 {id} 行。"
        ));
    };
    if let Some(failure) = &row.failure {
        return Some(say!(lang, "It could not start: {failure}", "无法启动：{failure}"));
    }
    let missing = row.missing.join(", ");
    (!missing.is_empty()).then(|| {
        say!(
            lang,
            "It needs a service that this DSH or profile lacks: {missing}.",
            "当前 DSH 或配置档缺少所需的服务：{missing}。"
        )
    })
}

fn problems(row: &RowFacts, lang: Lang) -> Vec<String> {
    let config = row.config.problems.iter().map(|problem| problem.message(row.id, lang));
    let faults = row
        .faults
        .iter()
        .map(|fault| say!(lang, "A part could not start: {fault}", "部分功能无法启动：{fault}"));
    let taken = row.taken_commands.iter().map(|name| {
        say!(
            lang,
            "Another plugin owns /{name}. Remove that plugin and restart DSH to use Tiller's.",
            "/{name} 已被另一个插件占用。移除该插件并重启 DSH 后即可使用 Tiller 的命令。"
        )
    });
    let slots = row.missing_slots.iter().map(|slot| {
        say!(
            lang,
            "A view is not shown, because this DSH's page has no slot {slot}.",
            "当前 DSH 页面没有 {slot} 插槽，因此有一个视图无法显示。"
        )
    });
    config.chain(faults).chain(taken).chain(slots).collect()
}

fn setting(key: &Key, config: &ResolvedConfig, lang: Lang) -> SettingStatus {
    let input = match key.kind {
        _ if key.section == Section::General => SettingInput::Elsewhere,
        Kind::Flag(_) => SettingInput::Switch,
        Kind::Text(_) | Kind::Name | Kind::Pattern(_) | Kind::Shortcut(_) => SettingInput::Line,
        Kind::Count { .. } | Kind::Amount(_) => SettingInput::Number,
        Kind::Names(_) | Kind::Commands => SettingInput::Lines,
        Kind::Choice(_) => SettingInput::Choice,
        Kind::Model => SettingInput::Model,
    };
    let options = if let Kind::Choice(options) = key.kind { options } else { &[] };
    SettingStatus {
        key: key.name.into(),
        label: key.label.get(lang).into(),
        help: key.help.get(lang).into(),
        input,
        options: options.iter().map(|&option| option.into()).collect(),
        text: config.values.get(key.name).map(value_text).unwrap_or_default(),
        customized: config.customized.iter().any(|name| name == key.name),
        folded: key.section == Section::More,
    }
}

impl TillerStatus {
    pub fn feature(&self, id: FeatureId) -> Option<&FeatureStatus> {
        self.features.iter().find(|feature| feature.id == id)
    }

    pub fn setting(&self, id: FeatureId, key: &str) -> Option<&SettingStatus> {
        self.feature(id)?.settings.iter().find(|setting| setting.key == key)
    }

    /// The output of `/tiller`.
    pub fn text(&self, lang: Lang) -> String {
        let host = self.host.as_deref().unwrap_or(say!("(version unknown)", "（版本未知）").get(lang));
        let mut lines = vec![format!("Tiller {} · DSH {host}", self.version)];
        for FeatureStatus { title, row, off, problems, notes, .. } in &self.features {
            lines.push(match off {
                None => say!(lang, "{title} ({row}): on", "{title}（{row}）：已开启"),
                Some(why) => say!(lang, "{title} ({row}): off. {why}", "{title}（{row}）：已关闭。{why}"),
            });
            lines.extend(problems.iter().chain(notes).map(|line| format!("  {line}")));
        }
        lines.join("\n")
    }
}
