//! What Tiller says about itself: the `/tiller` command, each feature's state in Settings, and its own faults.

mod command;
pub mod faults;
mod status;

pub use command::TillerCommand;
pub use status::{FeatureStatus, RowFacts, SettingInput, SettingStatus, StatusFacts, TillerStatus, describe};
