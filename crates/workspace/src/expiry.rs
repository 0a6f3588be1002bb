//! Which snapshots a sweep removes.

use serde::{Deserialize, Serialize};

use crate::WorkspaceLimits;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct StoreUse {
    pub bytes: u64,
    /// For each snapshot, the time since it was last used.
    pub idle_ms: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SweepPlan {
    /// Remove the snapshots unused for this long, then measure and ask again. Absent when the sweep is done.
    pub remove_idle_ms: Option<u64>,
    /// Past the cap, with nothing left that may go.
    pub full: bool,
}

impl StoreUse {
    /// Snapshots share their files, so what removing one frees is known only afterwards. Past the cap, each
    /// round takes the older half.
    pub fn plan(&self, limits: &WorkspaceLimits) -> SweepPlan {
        let mut old: Vec<_> = self.idle_ms.iter().copied().filter(|&idle| idle > limits.recent_ms).collect();
        old.sort_unstable();
        let over = self.bytes > limits.store_bytes;
        let expired = old.iter().find(|&&idle| idle >= limits.expiry_ms);
        let remove_idle_ms = expired.or(old.get(old.len() / 2).filter(|_| over)).copied();
        SweepPlan { remove_idle_ms, full: over && remove_idle_ms.is_none() }
    }
}
