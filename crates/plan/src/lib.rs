//! Build and Plan: the control's state, the default mode, and each mode's model.
//!
//! The host owns the mode itself, and `tiller-gate` enforces it. The browser uses this crate
//! too, so it must not depend on the gate or its shell parser.

mod config;
mod control;
pub mod jobs;
mod mode;
mod models;
mod route;
mod settle;

pub use config::PlanConfig;
pub use control::{Control, ControlInput, PlanStanding, describe, enforcement};
pub use mode::{PlanMode, PlanProjection};
pub use models::{ModelChange, ModelFacts, ModelStay, ModelUse, model_change};
pub use route::{ModeModel, ModeRoute};
pub use settle::{ModeFacts, ModeMoment, ModeSwitch, mode_to_set};
