//! What a task and its session have used, against the limits set for them.

use tiller_text::{Lang, Phrase, say};

use crate::{SolConfig, SolUsage};

/// Logged notices are recognised by these words, so they never change.
pub(crate) const LIMIT_REACHED: &str = "Budget limit reached";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Budget {
    Steps,
    FixRounds,
    Minutes,
    ToolErrors,
    RequestErrors,
    InputTokens,
    CachedTokens,
    OutputTokens,
    Cost,
}

/// Everything that budgets count.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spending {
    pub steps: u64,
    pub fix_rounds: u64,
    pub working_ms: f64,
    pub tool_errors: u64,
    pub request_errors: u64,
    pub tokens: SolUsage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Meter {
    pub budget: Budget,
    /// Unknown for a cost without prices.
    pub used: Option<f64>,
    pub limit: Option<f64>,
    pub estimated: bool,
}

impl Budget {
    pub const ALL: [Self; 9] = [
        Self::Steps,
        Self::FixRounds,
        Self::Minutes,
        Self::ToolErrors,
        Self::RequestErrors,
        Self::InputTokens,
        Self::CachedTokens,
        Self::OutputTokens,
        Self::Cost,
    ];

    /// Its id, the config key of its limit, and its label.
    fn names(self) -> (&'static str, &'static str, Phrase) {
        match self {
            Self::Steps => ("steps", "maxWorkflowSteps", say!("Steps", "步数")),
            Self::FixRounds => ("fixRounds", "maxFixRounds", say!("Fix rounds", "修复轮数")),
            Self::Minutes => ("minutes", "maxWallTimeMinutes", say!("Working minutes", "工作时长（分钟）")),
            Self::ToolErrors => {
                ("toolErrors", "maxConsecutiveToolErrors", say!("Tool errors in a row", "连续工具错误"))
            }
            Self::RequestErrors => (
                "requestErrors",
                "maxConsecutiveRequestErrors",
                say!("Request errors in a row", "连续请求错误"),
            ),
            Self::InputTokens => ("inputTokens", "maxInputTokens", say!("Input tokens", "输入 token")),
            Self::CachedTokens => ("cachedTokens", "", say!("Cached tokens", "缓存 token")),
            Self::OutputTokens => {
                ("outputTokens", "maxOutputTokensTotal", say!("Output tokens", "输出 token"))
            }
            Self::Cost => ("cost", "maxSessionCost", say!("Session cost", "会话费用")),
        }
    }

    pub fn id(self) -> &'static str {
        self.names().0
    }

    pub fn key(self) -> &'static str {
        self.names().1
    }

    pub fn label(self) -> Phrase {
        self.names().2
    }

    /// Counted over the session, so a new task does not start it afresh.
    pub fn spans_session(self) -> bool {
        matches!(self, Self::InputTokens | Self::CachedTokens | Self::OutputTokens | Self::Cost)
    }

    pub fn meter(self, spent: &Spending, config: &SolConfig) -> Meter {
        let count = |used: u64, limit: Option<u64>| (Some(used as f64), limit.map(|limit| limit as f64));
        let (used, limit) = match self {
            Self::Steps => count(spent.steps, Some(config.max_workflow_steps)),
            Self::FixRounds => count(spent.fix_rounds, Some(config.max_fix_rounds)),
            Self::Minutes => (Some(spent.working_ms / 60_000.0), config.max_wall_time_minutes),
            Self::ToolErrors => count(spent.tool_errors, Some(config.max_consecutive_tool_errors)),
            Self::RequestErrors => count(spent.request_errors, Some(config.max_consecutive_request_errors)),
            Self::InputTokens => count(spent.tokens.input, config.max_input_tokens),
            Self::CachedTokens => count(spent.tokens.cached, None),
            Self::OutputTokens => count(spent.tokens.output, config.max_output_tokens_total),
            Self::Cost => (spent.tokens.cost(config), config.max_session_cost),
        };
        let may_be_estimated = matches!(self, Self::InputTokens | Self::OutputTokens | Self::Cost);
        Meter {
            budget: self,
            used,
            limit,
            estimated: may_be_estimated && spent.tokens.estimated && used.is_some(),
        }
    }
}

impl Spending {
    /// The limits that warn or stop. Spent fix rounds only end the sending back.
    pub fn overruns(self, config: &SolConfig) -> impl Iterator<Item = Meter> {
        let counted = Budget::ALL.into_iter().filter(|&budget| budget != Budget::FixRounds);
        counted.map(move |budget| budget.meter(&self, config)).filter(Meter::is_reached)
    }
}

impl Meter {
    pub fn is_reached(&self) -> bool {
        self.used.zip(self.limit).is_some_and(|(used, limit)| used >= limit)
    }

    /// Such as `12 / 40`.
    pub fn text(&self, config: &SolConfig, lang: Lang) -> String {
        let figures = match self.budget {
            Budget::Cost => cost_text(self.used, self.limit, config, lang),
            _ => against(number(self.used.unwrap_or_default(), 2), self.limit.map(|limit| number(limit, 2))),
        };
        if self.estimated { say!(lang, "{figures} estimated", "{figures} 估算值") } else { figures }
    }

    pub(crate) fn warning(&self, config: &SolConfig, lang: Lang) -> String {
        let account = self.account(config, lang);
        say!(lang, "{LIMIT_REACHED}: {account}.", "已达到预算上限：{account}。")
    }

    /// Such as `Steps 40 / 40 (maxWorkflowSteps)`.
    pub fn account(&self, config: &SolConfig, lang: Lang) -> String {
        format!("{} {} ({})", self.budget.label().get(lang), self.text(config, lang), self.budget.key())
    }
}

pub(crate) fn cost_text(cost: Option<f64>, limit: Option<f64>, config: &SolConfig, lang: Lang) -> String {
    let Some(cost) = cost else {
        return say!(lang, "unknown (no prices set)", "未知（未设置价格）");
    };
    format!("{} {}", against(number(cost, 6), limit.map(|limit| number(limit, 6))), config.currency)
}

fn against(used: String, limit: Option<String>) -> String {
    limit.map(|limit| format!("{used} / {limit}")).unwrap_or(used)
}

/// With at most `decimals` decimals, and no trailing zeros.
fn number(value: f64, decimals: usize) -> String {
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').into()
}

/// How full the model's context is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pressure {
    #[default]
    Low,
    High,
    Full,
}

impl Pressure {
    pub(crate) fn warning(self, tokens: u64, lang: Lang) -> String {
        match self {
            Self::Full => say!(
                lang,
                "The context is nearly full ({tokens} tokens). Run /compact.",
                "上下文即将用满（{tokens} token）。请运行 /compact。"
            ),
            _ => say!(
                lang,
                "The context is filling up ({tokens} tokens).",
                "上下文正在变满（{tokens} token）。"
            ),
        }
    }
}

/// A limit that is neither set nor derivable from a known window stays unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ContextLimits {
    pub soft: Option<u64>,
    pub hard: Option<u64>,
}

impl ContextLimits {
    pub fn new(window: Option<u64>, config: &SolConfig) -> Self {
        let share = |percent: u64| window.map(|window| window.saturating_mul(percent) / 100);
        Self {
            soft: config.context_soft_limit.or(share(config.warn_at_percent)),
            hard: config.context_hard_limit.or(share(config.compact_at_percent)),
        }
    }

    pub fn pressure(self, tokens: u64) -> Pressure {
        let reaches = |limit: Option<u64>| tokens > 0 && limit.is_some_and(|limit| tokens >= limit);
        if reaches(self.hard) {
            Pressure::Full
        } else if reaches(self.soft) {
            Pressure::High
        } else {
            Pressure::Low
        }
    }
}

#[cfg(test)]
mod tests {
    use super::number;

    #[test]
    fn a_number_keeps_only_the_digits_that_matter() {
        let shown =
            [(0.0, 2), (100.0, 2), (0.5, 2), (0.004, 2), (0.0012, 6)].map(|(n, places)| number(n, places));
        assert_eq!(shown, ["0", "100", "0.5", "0", "0.0012"]);
    }
}
