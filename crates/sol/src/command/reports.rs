//! The answers to the verbs that only look: `Label: value` lines.

use tiller_intent::SolProfile;
use tiller_text::{Lang, Phrase, say};

use crate::budget::{Budget, cost_text};
use crate::evidence::{EvidenceReport, SolVerdict};
use crate::policy::Policy;
use crate::{SolCapabilities, SolMode, SolRoute, SolSession, SolTuning};

pub(super) struct Reports<'a> {
    pub session: &'a SolSession,
    pub report: EvidenceReport,
    pub route: &'a SolRoute,
    pub model: &'a SolCapabilities,
    pub lang: Lang,
}

const UNKNOWN: Phrase = say!("unknown", "未知");
const NONE: Phrase = say!("none", "无");

impl Reports<'_> {
    fn line(&self, label: Phrase, value: impl std::fmt::Display) -> String {
        format!("{}: {value}", label.get(self.lang))
    }

    fn or_unknown(&self, value: Option<impl ToString>) -> String {
        value.map_or_else(|| UNKNOWN.get(self.lang).into(), |value| value.to_string())
    }

    fn yes_no(&self, answer: bool) -> String {
        if answer { say!(self.lang, "yes", "是") } else { say!(self.lang, "no", "否") }
    }

    pub fn why_inactive(&self) -> Option<String> {
        let (config, route, lang) = (&self.session.config, self.route.name(), self.lang);
        let why = if config.governs(self.route) {
            return None;
        } else if !config.enabled {
            say!(
                lang,
                "inactive. It is turned off in Settings (enabled).",
                "未启用。已在设置中关闭（enabled）。"
            )
        } else if self.route.switched.is_some() {
            say!(
                lang,
                "inactive. It is off for this session; /sol on turns it on.",
                "未启用。已为此会话关闭；/sol on 可开启。"
            )
        } else {
            say!(
                lang,
                "inactive. {route} does not match its patterns, so nothing is enforced or counted. Run /sol on for \
                 this session, or add the model in Settings (modelPatterns).",
                "未启用。{route} 不在匹配范围内，因此不会限制或统计任何内容。可运行 /sol on 为此会话开启，或在设置中添加该模型（modelPatterns）。"
            )
        };
        Some(format!("Sol: {why}"))
    }

    pub fn status(&self) -> String {
        let (session, lang) = (self.session, self.lang);
        let route = self.line(say!("Route", "路由"), self.route.name());
        let source = if session.chosen_mode.is_some() {
            say!(lang, "chosen", "手动选择")
        } else {
            say!(lang, "default", "默认")
        };
        let mode = self.line(say!("Mode", "模式"), format!("{} ({source})", session.mode().name()));
        if let Some(why) = self.why_inactive() {
            return [why, route, mode, "Profile: none".into(), "Phase: idle".into()].join("\n");
        }
        let active = match self.route.has_sol_preset() {
            true => say!(lang, "Sol: active (Sol preset)", "Sol: 已启用（Sol 预设）"),
            false => say!(lang, "Sol: active", "Sol: 已启用"),
        };
        let mut lines = vec![active, route, mode];
        lines.extend(self.progress_lines());
        lines.extend(self.permissions());
        lines.extend(self.tuning());
        lines.push(self.context());
        lines.extend(
            [Budget::InputTokens, Budget::CachedTokens, Budget::OutputTokens, Budget::Cost]
                .map(|it| self.meter(it)),
        );
        lines.extend(self.alerts());
        lines.join("\n")
    }

    /// These labels are public names, the same in both languages.
    fn progress_lines(&self) -> [String; 3] {
        let session = self.session;
        [
            format!("Profile: {}", session.profile().map_or("none", SolProfile::name)),
            format!("Phase: {}", session.phase(&self.report).name()),
            self.line(say!("Verdict", "判定"), self.report.verdict.name()),
        ]
    }

    fn permissions(&self) -> [String; 3] {
        let (session, lang) = (self.session, self.lang);
        let denied = match session.policy() {
            Policy::Stopped => say!("all", "全部"),
            Policy::ReadOnlyMode(_) | Policy::Forbidden => say!(
                "write, edit, and any command or tool that changes something",
                "write、edit，以及任何会造成改动的命令或工具",
            ),
            Policy::Guessed | Policy::Open => NONE,
        };
        let risky = if session.is_risk_confirmed() {
            say!("confirmed", "已确认")
        } else {
            say!("ask first", "先询问")
        };
        [
            self.line(say!("Policy", "权限"), session.policy().description().get(lang)),
            self.line(say!("Denied tools", "被拒绝的工具"), denied.get(lang)),
            self.line(say!("Risky actions", "高风险操作"), risky.get(lang)),
        ]
    }

    fn tuning(&self) -> [String; 2] {
        let (config, lang) = (&self.session.config, self.lang);
        let wanted = SolTuning::wanted(self.session.chosen_mode, self.model, config).reasoning_effort;
        let unchanged = say!(lang, "left as it is", "保持不变");
        let effort = match wanted {
            Some(effort) if self.session.mode().is_about_effort() => effort,
            Some(effort) => {
                say!(lang, "{effort} (unless the request has its own)", "{effort} （请求已有设置时除外）")
            }
            None if config.default_reasoning.is_empty() => unchanged,
            None => format!("{unchanged} (defaultReasoning: {})", config.default_reasoning),
        };
        [
            self.line(say!("Effort", "推理强度"), effort),
            self.line(
                say!("Reasoning overrides", "按模式设置推理强度"),
                self.yes_no(config.apply_reasoning_overrides),
            ),
        ]
    }

    fn context(&self) -> String {
        let limits = self.session.context_limits(self.model.context_window);
        let (tokens, soft, hard) =
            (self.session.context_tokens(), self.or_unknown(limits.soft), self.or_unknown(limits.hard));
        say!(
            self.lang,
            "Context: {tokens} tokens (warn at {soft}, compact at {hard})",
            "上下文: {tokens} token（警告线 {soft}，压缩线 {hard}）"
        )
    }

    fn meter(&self, budget: Budget) -> String {
        let config = &self.session.config;
        let meter = budget.meter(&self.session.spending(), config);
        format!("{}: {}", budget.label().get(self.lang), meter.text(config, self.lang))
    }

    fn alerts(&self) -> Vec<String> {
        let blocked = self.session.blocked(self.lang).map(|why| self.line(say!("Blocked", "受阻"), why));
        let warnings = self.session.warnings(self.model, self.lang);
        let paused = self.session.can_continue().then(|| {
            let way_on =
                say!("The limit was raised. Run /sol continue.", "上限已提高。请运行 /sol continue。");
            self.line(say!("Paused", "已暂停"), way_on.get(self.lang))
        });
        blocked
            .into_iter()
            .chain(paused)
            .chain(warnings.iter().map(|warning| self.line(say!("Warning", "警告"), warning)))
            .collect()
    }

    pub fn verify(&self) -> String {
        match self.why_inactive() {
            Some(why) => format!("{}\n{why}", SolVerdict::Incomplete.name()),
            None => {
                let [profile, phase, _] = self.progress_lines();
                [self.report.text(self.lang), profile, phase].join("\n")
            }
        }
    }

    pub fn workflow(&self) -> String {
        self.why_inactive().unwrap_or_else(|| {
            let mut lines = Vec::from(self.progress_lines());
            lines.extend([Budget::Steps, Budget::FixRounds].map(|budget| self.meter(budget)));
            lines.push(self.line(
                say!("Last error", "最近的错误"),
                self.session.last_error().unwrap_or(NONE.get(self.lang)),
            ));
            lines.extend(self.alerts());
            lines.join("\n")
        })
    }

    pub fn budget(&self) -> String {
        self.why_inactive().unwrap_or_else(|| {
            let (session, lang) = (self.session, self.lang);
            let config = &session.config;
            let effect = if config.hard_budget_enforcement {
                say!("stop the work", "达到即停止")
            } else {
                say!("warn only", "仅警告")
            };
            let mut lines = vec![self.line(say!("Limits", "上限"), effect.get(lang))];
            lines.extend(Budget::ALL.map(|budget| self.meter(budget)));
            let request =
                cost_text(session.last_request.cost(config), config.per_request_budget, config, lang);
            lines.push(self.line(say!("Last request cost", "最近一次请求的费用"), request));
            if config.per_session_budget.is_some() {
                let cost = cost_text(
                    session.spending().tokens.cost(config),
                    config.per_session_budget,
                    config,
                    lang,
                );
                lines.push(self.line(say!("Session cost guide", "会话参考费用"), cost));
            }
            if session.child_tokens() > 0 {
                lines.push(
                    self.line(say!("Tokens used by subagents", "子代理使用的 token"), session.child_tokens()),
                );
            }
            lines.push(self.context());
            lines.extend(self.alerts());
            lines.join("\n")
        })
    }

    pub fn capabilities(&self) -> String {
        let model = self.model;
        let images = model
            .input_modalities
            .as_ref()
            .map(|kinds| self.yes_no(kinds.iter().any(|kind| kind == "image")));
        [
            self.line(say!("Route", "路由"), self.route.name()),
            self.line(say!("Source", "来源"), "resolveModelInfo()"),
            self.line(say!("Protocol", "协议"), UNKNOWN.get(self.lang)),
            self.line(say!("Image input", "图片输入"), self.or_unknown(images)),
            self.line(
                say!("Reasoning efforts", "推理强度"),
                self.or_unknown(model.efforts.as_ref().map(|all| all.join(", "))),
            ),
            self.line(say!("Default effort", "默认推理强度"), self.or_unknown(model.default_effort.as_ref())),
            self.line(say!("Context window", "上下文窗口"), self.or_unknown(model.context_window)),
            self.line(say!("Output cap", "输出上限"), self.or_unknown(model.max_output_tokens)),
        ]
        .join("\n")
    }

    pub fn modes(&self) -> String {
        let describe = |mode: SolMode| {
            let flag = if self.session.config.needs_confirmation(mode) { " --confirm" } else { "" };
            format!("- {}{flag}: {}", mode.name(), mode.description().get(self.lang))
        };
        format!(
            "{}: {}\n{}",
            say!(self.lang, "Mode", "模式"),
            self.session.mode().name(),
            SolMode::ALL.map(describe).join("\n")
        )
    }
}
