//! Sol's settings. `tiller-config` declares the keys and validates them; every key arrives here.

use serde::Deserialize;

use crate::SolMode;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SolConfig {
    pub enabled: bool,
    pub provider_pattern: String,
    pub model_patterns: Vec<String>,
    pub check_commands: Vec<String>,
    pub run_checks: bool,
    pub check_timeout_seconds: u32,

    pub default_mode: SolMode,
    pub max_requires_confirmation: bool,
    pub pro_requires_confirmation: bool,
    pub default_reasoning: String,
    pub apply_reasoning_overrides: bool,
    pub max_output_tokens: u64,

    pub context_soft_limit: Option<u64>,
    pub context_hard_limit: Option<u64>,
    pub warn_at_percent: u64,
    pub compact_at_percent: u64,

    pub currency: String,
    pub input_price_per_million: Option<f64>,
    pub cached_input_price_per_million: Option<f64>,
    pub output_price_per_million: Option<f64>,
    pub per_request_budget: Option<f64>,
    pub per_session_budget: Option<f64>,

    pub hard_budget_enforcement: bool,
    pub max_workflow_steps: u64,
    pub max_fix_rounds: u64,
    pub max_wall_time_minutes: Option<f64>,
    pub max_consecutive_tool_errors: u64,
    pub max_consecutive_request_errors: u64,
    pub max_identical_error_retries: u64,
    pub max_input_tokens: Option<u64>,
    pub max_output_tokens_total: Option<u64>,
    pub max_session_cost: Option<f64>,
}

impl SolConfig {
    pub(crate) fn needs_confirmation(&self, mode: SolMode) -> bool {
        match mode {
            SolMode::Max => self.max_requires_confirmation,
            SolMode::Pro => self.pro_requires_confirmation,
            _ => false,
        }
    }
}
