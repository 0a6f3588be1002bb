//! The answers to the verbs that only look: `Label: value` lines.

use tiller_intent::SolProfile;
use tiller_text::{Lang, Phrase};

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

const UNKNOWN: Phrase = Phrase("unknown", "未知");
const NONE: Phrase = Phrase("none", "无");

impl Reports<'_> {
    fn line(&self, en: &str, zh: &str, value: impl std::fmt::Display) -> String {
        format!("{}: {value}", self.lang.pick(en, zh))
    }

    fn or_unknown(&self, value: Option<impl ToString>) -> String {
        value.map_or_else(|| UNKNOWN.get(self.lang).into(), |value| value.to_string())
    }

    fn yes_no(&self, answer: bool) -> &'static str {
        if answer { self.lang.pick("yes", "是") } else { self.lang.pick("no", "否") }
    }

    pub fn why_inactive(&self) -> Option<String> {
        let (config, route) = (&self.session.config, self.route.name());
        let why = match self.lang {
            _ if config.governs(self.route) => return None,
            Lang::En if !config.enabled => "inactive. It is turned off in Settings (enabled).".into(),
            Lang::Zh if !config.enabled => "未启用。已在设置中关闭（enabled）。".into(),
            Lang::En if self.route.switched.is_some() => {
                "inactive. It is off for this session; /sol on turns it on.".into()
            }
            Lang::Zh if self.route.switched.is_some() => "未启用。已为此会话关闭；/sol on 可开启。".into(),
            Lang::En => format!(
                "inactive. {route} does not match its patterns, so nothing is enforced or counted. Run /sol on for \
                 this session, or add the model in Settings (modelPatterns)."
            ),
            Lang::Zh => format!(
                "未启用。{route} 不在匹配范围内，因此不会限制或统计任何内容。可运行 /sol on 为此会话开启，或在设置中添加该模型（modelPatterns）。"
            ),
        };
        Some(format!("Sol: {why}"))
    }

    pub fn status(&self) -> String {
        let (session, lang) = (self.session, self.lang);
        let route = self.line("Route", "路由", self.route.name());
        let source = if session.chosen_mode.is_some() {
            lang.pick("chosen", "手动选择")
        } else {
            lang.pick("default", "默认")
        };
        let mode = self.line("Mode", "模式", format!("{} ({source})", session.mode().name()));
        if let Some(why) = self.why_inactive() {
            return [why, route, mode, "Profile: none".into(), "Phase: idle".into()].join("\n");
        }
        let active = match self.route.has_sol_preset() {
            true => lang.pick("Sol: active (Sol preset)", "Sol: 已启用（Sol 预设）"),
            false => lang.pick("Sol: active", "Sol: 已启用"),
        };
        let mut lines = vec![active.into(), route, mode];
        lines.extend(self.standing());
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
    fn standing(&self) -> [String; 3] {
        let session = self.session;
        [
            format!("Profile: {}", session.profile().map_or("none", SolProfile::name)),
            format!("Phase: {}", session.phase(&self.report).name()),
            self.line("Verdict", "判定", self.report.verdict.name()),
        ]
    }

    fn permissions(&self) -> [String; 3] {
        let (session, lang) = (self.session, self.lang);
        let denied = match session.policy() {
            Policy::Stopped => Phrase("all", "全部"),
            Policy::ReadOnlyMode(_) | Policy::Forbidden => Phrase(
                "write, edit, and any command or tool that changes something",
                "write、edit，以及任何会造成改动的命令或工具",
            ),
            Policy::Guessed | Policy::Open => NONE,
        };
        let risky = if session.is_risk_confirmed() {
            Phrase("confirmed", "已确认")
        } else {
            Phrase("ask first", "先询问")
        };
        [
            self.line("Policy", "权限", session.policy().description().get(lang)),
            self.line("Denied tools", "被拒绝的工具", denied.get(lang)),
            self.line("Risky actions", "高风险操作", risky.get(lang)),
        ]
    }

    fn tuning(&self) -> [String; 2] {
        let (config, lang) = (&self.session.config, self.lang);
        let wanted = SolTuning::wanted(self.session.chosen_mode, self.model, config).reasoning_effort;
        let effort = match wanted {
            Some(effort) if self.session.mode().is_about_effort() => effort,
            Some(effort) => format!(
                "{effort} {}",
                lang.pick("(unless the request has its own)", "（请求已有设置时除外）")
            ),
            None if config.default_reasoning.is_empty() => lang.pick("left as it is", "保持不变").into(),
            None => format!(
                "{} (defaultReasoning: {})",
                lang.pick("left as it is", "保持不变"),
                config.default_reasoning
            ),
        };
        [
            self.line("Effort", "推理强度", effort),
            self.line(
                "Reasoning overrides",
                "按模式设置推理强度",
                self.yes_no(config.apply_reasoning_overrides),
            ),
        ]
    }

    fn context(&self) -> String {
        let limits = self.session.context_limits(self.model.context_window);
        let (tokens, soft, hard) =
            (self.session.context_tokens(), self.or_unknown(limits.soft), self.or_unknown(limits.hard));
        self.lang.pick(
            format!("Context: {tokens} tokens (warn at {soft}, compact at {hard})"),
            format!("上下文: {tokens} token（警告线 {soft}，压缩线 {hard}）"),
        )
    }

    fn meter(&self, budget: Budget) -> String {
        let config = &self.session.config;
        let meter = budget.meter(&self.session.spending(), config);
        format!("{}: {}", budget.label().get(self.lang), meter.text(config, self.lang))
    }

    fn alerts(&self) -> Vec<String> {
        let blocked = self.session.blocked(self.lang).map(|why| self.line("Blocked", "受阻", why));
        let warnings = self.session.warnings(self.model, self.lang);
        let paused = self.session.can_continue().then(|| {
            let way_on =
                Phrase("The limit was raised. Run /sol continue.", "上限已提高。请运行 /sol continue。");
            self.line("Paused", "已暂停", way_on.get(self.lang))
        });
        blocked
            .into_iter()
            .chain(paused)
            .chain(warnings.iter().map(|warning| self.line("Warning", "警告", warning)))
            .collect()
    }

    pub fn verify(&self) -> String {
        match self.why_inactive() {
            Some(why) => format!("{}\n{why}", SolVerdict::Incomplete.name()),
            None => {
                let [profile, phase, _] = self.standing();
                [self.report.text(self.lang), profile, phase].join("\n")
            }
        }
    }

    pub fn workflow(&self) -> String {
        self.why_inactive().unwrap_or_else(|| {
            let mut lines = Vec::from(self.standing());
            lines.extend([Budget::Steps, Budget::FixRounds].map(|budget| self.meter(budget)));
            lines.push(self.line(
                "Last error",
                "最近的错误",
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
                Phrase("stop the work", "达到即停止")
            } else {
                Phrase("warn only", "仅警告")
            };
            let mut lines = vec![self.line("Limits", "上限", effect.get(lang))];
            lines.extend(Budget::ALL.map(|budget| self.meter(budget)));
            let request =
                cost_text(session.last_request.cost(config), config.per_request_budget, config, lang);
            lines.push(self.line("Last request cost", "最近一次请求的费用", request));
            if config.per_session_budget.is_some() {
                let cost = cost_text(
                    session.spending().tokens.cost(config),
                    config.per_session_budget,
                    config,
                    lang,
                );
                lines.push(self.line("Session cost guide", "会话参考费用", cost));
            }
            if session.child_tokens() > 0 {
                lines.push(self.line(
                    "Tokens used by subagents",
                    "子代理使用的 token",
                    session.child_tokens(),
                ));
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
            self.line("Route", "路由", self.route.name()),
            self.line("Source", "来源", "resolveModelInfo()"),
            self.line("Protocol", "协议", UNKNOWN.get(self.lang)),
            self.line("Image input", "图片输入", self.or_unknown(images)),
            self.line(
                "Reasoning efforts",
                "推理强度",
                self.or_unknown(model.efforts.as_ref().map(|all| all.join(", "))),
            ),
            self.line("Default effort", "默认推理强度", self.or_unknown(model.default_effort.as_ref())),
            self.line("Context window", "上下文窗口", self.or_unknown(model.context_window)),
            self.line("Output cap", "输出上限", self.or_unknown(model.max_output_tokens)),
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
            self.lang.pick("Mode", "模式"),
            self.session.mode().name(),
            SolMode::ALL.map(describe).join("\n")
        )
    }
}
