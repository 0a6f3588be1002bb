//! The one list of Tiller's features and their config keys, and everything derived from it:
//! reading config, and the status that `/tiller` and Settings show.

mod command;
mod edit;
mod features;
mod flaw;
mod key;
mod order;
mod resolve;
mod shortcut;
mod sol_keys;
mod status;
mod value;

pub use command::TillerCommand;
pub use edit::{ConfigEdit, EditVerdict, judge_edit};
pub use features::{FEATURES, Feature, FeatureId};
pub use key::{Key, Kind, Place};
pub use resolve::{ConfigLayers, ConfigProblem, ConfigSource, ResolvedConfig, resolve};
pub use shortcut::Shortcut;
pub use status::{FeatureStatus, RowFacts, SettingInput, SettingStatus, StatusFacts, TillerStatus, describe};
pub use value::{TextCheck, read_value};
