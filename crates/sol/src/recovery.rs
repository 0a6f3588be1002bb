//! Whether a failed request may be tried again. Sol can only veto: the host does all the retrying.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Deserialize;
use tiller_repair::is_stream_fault;
use tiller_text::{Phrase, say};

use crate::SolConfig;

/// A provider failure, as the host reports it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolFailure {
    pub code: String,
    /// Only its hash is kept, since a provider may echo a key in it.
    pub message: String,
}

impl SolFailure {
    pub(crate) fn short_code(&self) -> String {
        self.code.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').take(40).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FailureKind {
    Quota,
    Auth,
    /// Sending the same request again cannot succeed.
    Protocol,
    /// A rate limit or a server error: waiting is the cure.
    Busy,
    /// Compaction's to handle.
    Overflow,
    Other,
}

impl FailureKind {
    pub fn of(code: &str) -> Self {
        match code {
            _ if code == "HTTP_402" || code.contains("QUOTA") => Self::Quota,
            _ if code == "AUTH" || code.contains("CREDENTIAL") => Self::Auth,
            "INVALID_REQUEST" | "NO_ADAPTER" | "UNKNOWN_MODEL" => Self::Protocol,
            "RATE_LIMIT" | "SERVER" => Self::Busy,
            "CONTEXT_WINDOW_EXCEEDED" => Self::Overflow,
            "HTTP_408" => Self::Other,
            _ if code.starts_with("UNSUPPORTED_") || code.starts_with("HTTP_4") => Self::Protocol,
            _ => Self::Other,
        }
    }

    pub fn is_permanent(self) -> bool {
        matches!(self, Self::Quota | Self::Auth | Self::Protocol)
    }

    pub fn advice(self) -> Phrase {
        match self {
            Self::Quota => say!(
                "The provider's quota is used up. Add credit or pick another model, then send a message.",
                "提供方的额度已用完。请充值或更换模型，然后发送消息。",
            ),
            Self::Auth => say!(
                "The provider did not accept the API key. Fix it in Settings, then send a message.",
                "提供方未接受 API 密钥。请在设置中修正，然后发送消息。",
            ),
            Self::Protocol => say!(
                "The provider rejected the request itself. Check the model's settings, then send a message.",
                "提供方拒绝了请求本身。请检查模型设置，然后发送消息。",
            ),
            Self::Overflow => say!(
                "The conversation no longer fits the model. Run /compact, then send a message.",
                "对话已超出模型的上下文。请运行 /compact，然后发送消息。",
            ),
            Self::Busy | Self::Other => say!(
                "The request kept failing. Send a message to try again.",
                "请求持续失败。发送消息即可重试。",
            ),
        }
    }
}

/// The requests that have failed since the last reply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FailureStreak {
    pub length: u64,
    last: u64,
    /// How many at its end were the same failure.
    identical: u64,
}

impl FailureStreak {
    pub fn with(self, failure: &SolFailure) -> Self {
        let mut hasher = DefaultHasher::new();
        failure.code.hash(&mut hasher);
        // Request ids, ports and times make the same failure read differently.
        let words =
            failure.message.split_whitespace().filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
        words.for_each(|word| word.hash(&mut hasher));
        let last = hasher.finish();
        Self {
            length: self.length + 1,
            last,
            identical: if last == self.last { self.identical + 1 } else { 1 },
        }
    }

    /// Whether the host may go on to handle `failure`, which follows this streak.
    pub fn allows_retry(self, failure: &SolFailure, config: &SolConfig) -> bool {
        let streak = self.with(failure);
        let within_budget = streak.length < config.max_consecutive_request_errors;
        let is_left_to_host = within_budget || !config.hard_budget_enforcement;
        match FailureKind::of(&failure.code) {
            FailureKind::Quota | FailureKind::Auth | FailureKind::Protocol => false,
            FailureKind::Overflow => true,
            FailureKind::Busy => is_left_to_host,
            FailureKind::Other if is_stream_fault(&failure.message) => is_left_to_host,
            FailureKind::Other => within_budget && streak.identical <= config.max_identical_error_retries,
        }
    }
}
