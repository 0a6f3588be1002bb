//! Sol's config keys. Apart from the three about checks, names and defaults are Sol Kit's.

use tiller_text::say;

use crate::key::{main, more};
use crate::{Key, Kind};

pub const KEYS: &[Key] = &[
    main(
        "enabled",
        Kind::Flag(true),
        say!("Use Sol", "启用 Sol"),
        say!("Turns Sol on for matching routes.", "对匹配的路由启用 Sol。"),
    ),
    main(
        "modelPatterns",
        Kind::Names(&["gpt-5.6-sol"]),
        say!("Models", "模型"),
        say!(
            "Part of a model id, provider/model, or a glob with *. A single * turns Sol on for every model.",
            "模型 ID 的一部分、提供方/模型，或带 * 的通配式。只填 * 即对所有模型启用。",
        ),
    ),
    more(
        "providerPattern",
        Kind::Name,
        say!("Provider", "提供方"),
        say!(
            "Part of a provider id, or a glob with *. Empty matches all.",
            "提供方 ID 的一部分，或带 * 的通配式；留空匹配全部。",
        ),
    ),
    more(
        "defaultMode",
        Kind::Choice(&["auto", "balanced", "coding", "frontend", "review", "deep-analysis", "max", "pro"]),
        say!("Default Sol mode", "Sol 默认模式"),
        say!(
            "The mode until one is chosen. auto reads each task.",
            "未手动选择时的模式。auto 会逐个判断任务。",
        ),
    ),
    more(
        "checkCommands",
        Kind::Commands,
        say!("Your own checks", "自定义检查"),
        say!(
            "Command prefixes that count as a test run, such as ./scripts/ci.",
            "视为测试运行的命令前缀，例如 ./scripts/ci。",
        ),
    ),
    more(
        "runChecks",
        Kind::Flag(true),
        say!("Let Sol run checks", "允许 Sol 运行检查"),
        say!(
            "When the model stops, Sol runs its stale checks, the plan's checks and the original tests.",
            "模型停止时，Sol 会运行已过期的检查、计划中的检查和原有的测试。",
        ),
    ),
    more(
        "checkTimeoutSeconds",
        // DSH's shell ends any command after ten minutes.
        Kind::Count { default: Some(300), min: 1, max: 600 },
        say!("Seconds for each", "每次运行的秒数"),
        say!("How long one run of Sol's own may take.", "Sol 自己的每次运行最多可用的时间。"),
    ),
    more(
        "hardBudgetEnforcement",
        Kind::Flag(false),
        say!("Stop at a budget", "达到预算即停止"),
        say!(
            "A spent budget stops new work until you raise it. When off, it only warns.",
            "预算用尽后停止新的工作，提高预算即可继续。关闭时只发出警告。",
        ),
    ),
    more(
        "maxWorkflowSteps",
        Kind::at_least(1, 200),
        say!("Steps", "步数"),
        say!("Model requests per task.", "每个任务的模型请求数。"),
    ),
    more(
        "maxFixRounds",
        Kind::at_least(0, 2),
        say!("Fix rounds", "修复轮数"),
        say!(
            "Times per task that the model is sent back to check or fix.",
            "每个任务中让模型回去检查或修复的次数。",
        ),
    ),
    more(
        "maxWallTimeMinutes",
        Kind::Amount(Some(120.0)),
        say!("Minutes", "分钟"),
        say!("Working time per task.", "每个任务的工作时长。"),
    ),
    more(
        "maxInputTokens",
        Kind::OPTIONAL_COUNT,
        say!("Input tokens", "输入 token"),
        say!("Uncached input per session, child agents included.", "每个会话未命中缓存的输入，含子代理。"),
    ),
    more(
        "maxOutputTokensTotal",
        Kind::OPTIONAL_COUNT,
        say!("Output tokens", "输出 token"),
        say!("Output per session, child agents included.", "每个会话的输出，含子代理。"),
    ),
    more(
        "maxSessionCost",
        Kind::Amount(None),
        say!("Cost", "费用"),
        say!(
            "Cost per session. Needs the input and output prices.",
            "每个会话的费用。需要先填写输入和输出价格。",
        ),
    ),
    more(
        "inputPricePerMillion",
        Kind::Amount(None),
        say!("Input price", "输入价格"),
        say!("Per million uncached input tokens.", "每百万未命中缓存的输入 token。"),
    ),
    more(
        "cachedInputPricePerMillion",
        Kind::Amount(None),
        say!("Cached input price", "缓存输入价格"),
        say!(
            "Per million cached input tokens. Unset means the input price.",
            "每百万命中缓存的输入 token；未设置时按输入价格计。",
        ),
    ),
    more(
        "outputPricePerMillion",
        Kind::Amount(None),
        say!("Output price", "输出价格"),
        say!("Per million output tokens.", "每百万输出 token。"),
    ),
    more(
        "currency",
        Kind::Text("USD"),
        say!("Currency", "货币"),
        say!("Shown beside costs.", "显示在费用旁。"),
    ),
    more(
        "perRequestBudget",
        Kind::Amount(None),
        say!("Cost guide per request", "单次请求参考费用"),
        say!(
            "Shown beside the last request's cost. Stops nothing.",
            "显示在最近一次请求的费用旁，不会停止工作。",
        ),
    ),
    more(
        "perSessionBudget",
        Kind::Amount(None),
        say!("Cost guide per session", "单个会话参考费用"),
        say!("Shown beside the session's cost. Stops nothing.", "显示在会话费用旁，不会停止工作。"),
    ),
    more(
        "maxConsecutiveToolErrors",
        Kind::at_least(1, 10),
        say!("Tool errors in a row", "连续工具错误"),
        say!("The budget for tool calls that fail one after another.", "工具调用连续失败的预算。"),
    ),
    more(
        "maxConsecutiveRequestErrors",
        Kind::at_least(1, 4),
        say!("Request errors in a row", "连续请求错误"),
        say!("The budget for model requests that fail one after another.", "模型请求连续失败的预算。"),
    ),
    more(
        "maxIdenticalErrorRetries",
        Kind::at_least(0, 1),
        say!("Retries of the same failure", "相同错误的重试次数"),
        say!(
            "Rate limits, server errors and broken replies keep DSH's own backoff.",
            "限流、服务器错误和损坏的回复仍沿用 DSH 自己的退避策略。",
        ),
    ),
    more(
        "contextSoftLimit",
        Kind::OPTIONAL_COUNT,
        say!("Context warning, in tokens", "上下文警告（token）"),
        say!(
            "Unset means the warning percentage of the model's window.",
            "未设置时按模型窗口的警告百分比计算。",
        ),
    ),
    more(
        "contextHardLimit",
        Kind::OPTIONAL_COUNT,
        say!("Context limit, in tokens", "上下文上限（token）"),
        say!(
            "Unset means the compaction percentage of the model's window.",
            "未设置时按模型窗口的压缩百分比计算。",
        ),
    ),
    more(
        "warnAtPercent",
        Kind::Count { default: Some(75), min: 1, max: 99 },
        say!("Warn at, percent", "警告百分比"),
        say!("Must be below the compaction percentage.", "必须小于压缩百分比。"),
    ),
    more(
        "compactAtPercent",
        Kind::Count { default: Some(85), min: 2, max: 100 },
        say!("Advise compaction at, percent", "建议压缩百分比"),
        say!("Of the model's context window.", "占模型上下文窗口的比例。"),
    ),
    more(
        "applyReasoningOverrides",
        Kind::Flag(false),
        say!("Set effort by mode", "按模式设置推理强度"),
        say!(
            "A mode you choose sets the reasoning effort, unless the request has one. max and pro always set it.",
            "手动选择的模式会设置推理强度；请求已有设置时不覆盖。max 和 pro 始终会设置。",
        ),
    ),
    more(
        "defaultReasoning",
        Kind::Text(""),
        say!("Default effort", "默认推理强度"),
        say!("Shown in /sol status. Never sent.", "仅显示在 /sol status 中，不会发送。"),
    ),
    more(
        "maxOutputTokens",
        Kind::at_least(0, 0),
        say!("Output cap per request", "单次请求输出上限"),
        say!("Used where the request has none. 0 is off.", "请求未设置时使用；0 表示关闭。"),
    ),
    more(
        "maxRequiresConfirmation",
        Kind::Flag(true),
        say!("Confirm max mode", "max 模式需确认"),
        say!("Choosing max needs --confirm.", "选择 max 需要加 --confirm。"),
    ),
    more(
        "proRequiresConfirmation",
        Kind::Flag(true),
        say!("Confirm pro mode", "pro 模式需确认"),
        say!("Choosing pro needs --confirm.", "选择 pro 需要加 --confirm。"),
    ),
];

/// In each pair, the first must stay below the second.
pub const ORDERED: [(&str, &str); 2] =
    [("warnAtPercent", "compactAtPercent"), ("contextSoftLimit", "contextHardLimit")];
