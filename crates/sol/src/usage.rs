//! Tokens and what they cost.

use serde::{Deserialize, Serialize};

use crate::SolConfig;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolUsage {
    /// Input that was not read from the provider's cache.
    pub input: u64,
    pub cached: u64,
    pub output: u64,
}

impl SolUsage {
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            input: self.input.saturating_add(other.input),
            cached: self.cached.saturating_add(other.cached),
            output: self.output.saturating_add(other.output),
        }
    }

    pub(crate) fn total(self) -> u64 {
        self.input.saturating_add(self.cached).saturating_add(self.output)
    }

    /// Unknown without both an input and an output price.
    pub(crate) fn cost(self, config: &SolConfig) -> Option<f64> {
        let (input, output) = (config.input_price_per_million?, config.output_price_per_million?);
        let cached = config.cached_input_price_per_million.unwrap_or(input);
        Some((self.input as f64 * input + self.cached as f64 * cached + self.output as f64 * output) / 1e6)
    }
}
