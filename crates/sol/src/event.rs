//! The host's log, narrowed to what Sol folds.

use serde::Deserialize;
use serde_json::Value;

use crate::policy::STOP_DENIAL;
use crate::{SolFailure, SolUsage, loops};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum SolEvent {
    /// The person wrote.
    Message {
        text: String,
    },
    /// One of Sol's own notices reached the model.
    Notice {
        text: String,
    },
    TurnStarted,
    TurnEnded {
        completed: bool,
        failure: Option<SolFailure>,
    },
    /// Requests go this way from now on, offering these tools.
    Route {
        provider: String,
        model: String,
        tools: Vec<String>,
        /// The prompt has Sol's section, so Sol was on at the time, whatever the patterns say now.
        guided: bool,
    },
    Window {
        tokens: Option<u64>,
    },
    Reply {
        usage: SolUsage,
        calls_tools: bool,
    },
    /// An attempt that was paid for and not kept.
    Discarded {
        usage: SolUsage,
    },
    /// The host told the model that it is repeating a call.
    Reminded,
    StepEnded,
    /// A request failed and the host will try it again.
    Retried {
        failure: SolFailure,
    },
    Called(SolCall),
    /// The time since the last event was spent waiting for the person, or with DSH down.
    Waited,
    Compacted {
        usage: SolUsage,
    },
    Plan {
        active: bool,
    },
    /// A [`crate::SolRecord`], as JSON.
    Record {
        json: String,
    },
    /// In place of a message of the person's that could not be folded. It may have forbidden changes.
    MissedMessage,
    /// In place of a tool result that could not be folded. The call may have changed anything.
    MissedCall,
}

/// A finished tool call.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SolCall {
    pub id: String,
    pub tool: String,
    /// JSON, as the model wrote it.
    pub arguments: String,
    pub output: String,
    pub is_error: bool,
    /// The host's error code.
    pub code: Option<String>,
    /// The person did not approve it, or the sandbox denied its write.
    pub refused: bool,
    /// The host asked the person about it, and they agreed.
    pub approved: bool,
    /// Made by a Code Mode program, so the model did not choose it or see its result.
    pub nested: bool,
}

/// Arguments that label a call or set its timeout, and do not change what it does.
const COSMETIC: &[&str] = &["description", "justification", "timeoutMs", "timeout_ms"];

/// A blocking wait at least this long is not counted as a loop.
const REAL_WAIT_MS: f64 = 10_000.0;

/// Words with which a command waits, as in `sleep 30`, `kubectl wait` and `gh run watch`.
const WAITS: &[&str] = &["sleep", "/bin/sleep", "start-sleep", "wait", "--wait", "watch", "--watch"];

impl SolCall {
    pub(crate) fn parsed_arguments(&self) -> Option<Value> {
        if self.arguments.is_empty() {
            return Some(Value::Null);
        }
        // JavaScript accepts half a surrogate pair, so the call ran; any other character will do here.
        let mended = || self.arguments.replace("\\ud", "\\u0").replace("\\uD", "\\u0");
        serde_json::from_str(&self.arguments).or_else(|_| serde_json::from_str(&mended())).ok()
    }

    pub(crate) fn failed(&self) -> bool {
        self.is_error || self.logged_exit_code().is_some()
    }

    /// The log shows only a status other than 0, and not always that.
    pub(crate) fn logged_exit_code(&self) -> Option<i64> {
        let last_line =
            self.output.trim_end().lines().next_back().filter(|_| matches!(&*self.tool, "bash" | "pwsh"))?;
        last_line.strip_prefix("[exit code: ")?.strip_suffix(']')?.parse().ok()
    }

    /// It may have run in part.
    pub(crate) fn was_cut_off(&self) -> bool {
        matches!(self.code.as_deref(), Some("TOOL_OUTCOME_UNKNOWN" | "ABORTED" | "TOOL_TIMEOUT"))
    }

    pub(crate) fn waits_for_person(&self) -> bool {
        matches!(&*self.tool, "ask_user_question" | "exit_plan_mode")
    }

    pub(crate) fn delegates(&self) -> bool {
        self.tool.starts_with("subagent") || matches!(&*self.tool, "workflow" | "ralph" | "send_message")
    }

    /// Sol's own stop refused it, which says nothing about the model's work.
    pub(crate) fn was_stopped(&self) -> bool {
        self.is_error && self.output.contains(STOP_DENIAL)
    }

    fn polls(&self) -> bool {
        matches!(&*self.tool, "job_output" | "wait_agent")
    }

    /// It set out to wait, and did. A command that is merely slow does not count.
    pub(crate) fn waited(&self, arguments: Option<&Value>, took_ms: f64) -> bool {
        let command = arguments.and_then(|all| all["command"].as_str()).unwrap_or_default();
        let mut words = command.split(|c: char| c.is_whitespace() || ";&|()'\"".contains(c));
        let is_wait = |word: &str| WAITS.iter().any(|wait| word.eq_ignore_ascii_case(wait));
        took_ms >= REAL_WAIT_MS && (self.polls() || words.any(is_wait))
    }

    /// What makes this call the same as another, unless it is of a kind that may repeat.
    pub(crate) fn fingerprint(&self, arguments: Option<Value>, is_check: bool) -> Option<u64> {
        if self.nested || self.was_stopped() {
            return None;
        }
        let essence = match arguments {
            Some(Value::Object(mut fields)) => {
                fields.retain(|key, _| !COSMETIC.contains(&key.as_str()));
                fields.sort_keys();
                Value::Object(fields).to_string()
            }
            _ => self.arguments.clone(),
        };
        // In a check that is still running, a changing figure is its progress.
        Some(loops::fingerprint(&self.tool, &essence, &self.output, is_check && !self.polls()))
    }
}
