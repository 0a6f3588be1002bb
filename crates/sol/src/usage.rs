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
    /// Some of it was worked out from sizes, since the endpoint did not say.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub estimated: bool,
}

/// One request and its reply, in bytes of UTF-8.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolExchange {
    pub sent: u64,
    pub written: u64,
    /// The endpoint itself finished the reply.
    pub finished: bool,
}

/// The host's own rule for English. Counted in bytes, it is near for Chinese too.
const BYTES_PER_TOKEN: u64 = 4;

impl SolUsage {
    /// Fills in what the endpoint left out.
    pub fn or_estimate(self, exchange: SolExchange) -> Self {
        let [input, output] = [exchange.sent, exchange.written].map(|bytes| bytes.div_ceil(BYTES_PER_TOKEN));
        match self.total() {
            // A request that was turned away is not billed.
            0 if output > 0 => Self { input, cached: 0, output, estimated: true },
            // Messages opens with an output of 1, and corrects it only at the finish.
            _ if !exchange.finished && self.output <= 1 && output > 1 => {
                Self { output, estimated: true, ..self }
            }
            _ => self,
        }
    }

    /// An estimate takes the share of cached input that the endpoint last reported.
    pub(crate) fn cached_as(self, reported: Self) -> Self {
        if !self.estimated || self.cached > 0 || reported.cached == 0 {
            return self;
        }
        let share = reported.cached as f64 / reported.cached.saturating_add(reported.input) as f64;
        let cached = (self.input as f64 * share) as u64;
        Self { input: self.input.saturating_sub(cached), cached, ..self }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            input: self.input.saturating_add(other.input),
            cached: self.cached.saturating_add(other.cached),
            output: self.output.saturating_add(other.output),
            estimated: self.estimated || other.estimated,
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
