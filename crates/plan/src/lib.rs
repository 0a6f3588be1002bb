//! Build and Plan: the control's state, the default mode, and each mode's model.
//!
//! The host owns the mode itself, and `tiller-gate` enforces it. The browser uses this crate
//! too, so it must not depend on the gate or its shell parser.

mod config;
mod control;
mod enforcement;
pub mod jobs;
mod mode;
mod models;
mod route;
mod sync;

pub use config::PlanConfig;
pub use control::{Control, ControlInput, PlanStatus, describe};
pub use enforcement::Enforcement;
pub use mode::{PlanMode, PlanProjection};
pub use models::{AppliedModel, LoadedModel, ModelChange, ModelFacts, ModelLog, ModelUse, model_change};
pub use route::{ModeModel, ModeRoute};
pub use sync::{ModeFacts, ModeMoment, ModeSwitch, mode_to_carry, mode_to_set};
