//! The one list of Tiller's features and their config keys, and reading config by it.

mod edit;
mod features;
mod flaw;
mod key;
mod order;
mod resolve;
mod sol_keys;
mod value;

pub use edit::{ConfigEdit, EditVerdict, judge_edit};
pub use features::{FEATURES, Feature, FeatureId};
pub use key::{Key, Kind, Section};
pub use resolve::{ConfigLayers, ConfigProblem, ConfigSource, ResolvedConfig, resolve};
pub use value::{TextCheck, read_value, value_text};
