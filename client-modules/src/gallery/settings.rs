use js_sys::JSON;
use leptos::prelude::*;
use tiller_config::{ConfigLayers, FEATURES, Feature, resolve};
use tiller_status::{RowFacts, StatusFacts, describe};
use tsify::Ts;

use super::Exhibit;
use crate::settings::{SettingsProps, settings_page};
use crate::{app, bridge};

const VERSION: &str = "1.0.0";
const MODELS: &str = r#"[{"route": "sample/large", "name": "Large", "provider": "Sample"},
    {"route": "sample/small", "name": "Small", "provider": "Sample"}]"#;

pub(super) const EXHIBIT: Exhibit = Exhibit {
    title: "Settings",
    view: || settings_page(Signal::stored(SettingsProps { writable: true, page_version: VERSION.into() })),
    answers: |method, _| (method == "host/models").then(|| JSON::parse(MODELS).unwrap_or_default()),
};

/// Every feature on, with its defaults.
pub fn publish_status() {
    let row = |feature: &Feature| {
        let (patch, settings, previous) = Default::default();
        RowFacts {
            id: feature.id,
            config: resolve(&ConfigLayers { feature: feature.id, patch, settings, previous }, &|_, _| Ok(())),
            missing: vec![],
            missing_slots: Vec::new(),
            failure: None,
            faults: vec![],
            taken_commands: vec![],
            notes: vec![],
        }
    };
    let facts = StatusFacts { version: VERSION.into(), host: None, rows: FEATURES.iter().map(row).collect() };
    drop(app::set_status(Ts::new_unchecked(bridge::to_js(&describe(&facts, untrack(app::lang))))));
}
