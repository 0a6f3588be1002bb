//! What a snapshot and the store may cost.

use serde::{Deserialize, Serialize};

use crate::looks_secret;

const MB: u64 = 1 << 20;
const HOUR_MS: u64 = 3_600_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct WorkspaceLimits {
    pub files: u32,
    /// What one snapshot may read, and how much of that it may keep.
    pub read_bytes: u64,
    pub kept_bytes: u64,
    pub scan_ms: u32,
    /// After a scan that hit a limit, the next waits this many times as long as that one took.
    pub rest_factor: u32,
    pub listed_changes: u32,
    /// The largest file that is read or compared as text.
    pub text_bytes: u64,
    pub store_bytes: u64,
    /// A snapshot unused for this long is removed.
    pub expiry_ms: u64,
    /// One used within this time stays, even past the cap.
    pub recent_ms: u64,
    pub sweep_every_ms: u64,
    /// A sweep waits this long after the snapshot that calls for it.
    pub sweep_delay_ms: u32,
}

impl Default for WorkspaceLimits {
    fn default() -> Self {
        Self {
            files: 200_000,
            read_bytes: 4096 * MB,
            kept_bytes: 1024 * MB,
            scan_ms: 60_000,
            rest_factor: 20,
            listed_changes: 5_000,
            text_bytes: MB,
            store_bytes: 4096 * MB,
            expiry_ms: 14 * 24 * HOUR_MS,
            recent_ms: HOUR_MS,
            sweep_every_ms: 6 * HOUR_MS,
            sweep_delay_ms: 30_000,
        }
    }
}

impl WorkspaceLimits {
    const KEPT_FILE_BYTES: u64 = 8 * MB;

    /// Whether a file's content is stored. Any other is only hashed, which gives the snapshot the same id.
    pub fn keeps(path: &str, bytes: u64) -> bool {
        bytes <= Self::KEPT_FILE_BYTES && !looks_secret(path)
    }
}
