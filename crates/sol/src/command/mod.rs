//! `/sol`: reads what was typed, and answers with text and whatever has to be stored or done.

mod reports;

use serde::Deserialize;
use tiller_gate::PersonDecision;
use tiller_text::typed::{fold, is_confirm_flag, nearest, split_verb};
use tiller_text::{Lang, Phrase, say};

use self::reports::Reports;
use crate::evidence::copy_check::Finding;
use crate::{SolAnswer, SolCapabilities, SolHostAction, SolMode, SolRecord, SolRoute, SolSession};

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct SolCommand {
    /// What follows `/sol`.
    pub input: String,
    /// The route selected now.
    pub route: SolRoute,
    pub model: SolCapabilities,
    pub lang: Lang,
}

/// For the host's list of commands.
pub const COMMAND_DESCRIPTION: Phrase = say!(
    "Show Sol's status or verdict, turn it on or off, or choose its mode",
    "查看 Sol 的状态或判定，开启或关闭它，或选择它的模式"
);

const VERBS: &[(&str, &str, Phrase)] = &[
    ("status", "", say!("route, mode, profile, phase and usage", "路由、模式、任务类型、阶段和用量")),
    ("verify", "", say!("the verdict and its evidence; runs nothing", "判定及其证据；不运行任何命令")),
    ("accept", "", say!("vouch for old failures and changed tests", "接受旧的失败和被改动的测试")),
    (
        "prove",
        "",
        say!("check in copies that a test fails without the change", "在副本中验证：去掉改动后会有测试失败",),
    ),
    ("stop", "", say!("stop the check that Sol is running", "停止 Sol 正在运行的检查")),
    ("continue", "", say!("go on after a limit was raised", "提高上限后继续工作")),
    (
        "restore",
        " [--confirm | undo]",
        say!("go back to the last PASS, after a preview", "预览后回到上次 PASS"),
    ),
    ("on", "", say!("turn Sol on for this session, on any model", "为此会话开启 Sol，不论使用哪个模型")),
    ("off", "", say!("turn Sol off for this session", "为此会话关闭 Sol")),
    ("mode", " [name] [--confirm]", say!("list the modes, or choose one", "列出或选择模式")),
    ("review", "", say!("the same as /sol mode review", "等同于 /sol mode review")),
    ("phase", "", say!("where the task stands", "任务的进展")),
    ("workflow", " [reset]", say!("the same, or forget the mode and the task", "同上，或清除模式和任务")),
    ("budget", "", say!("usage against each limit", "各项用量和上限")),
    ("capabilities", "", say!("what the model declares", "模型声明的能力")),
    ("confirm", "", say!("let this task publish, deploy and delete", "允许此任务发布、部署和删除")),
    ("preset", "", say!("add the Sol agent preset", "添加 Sol 的 Agent 预设")),
    (
        "reset",
        " [--confirm]",
        say!(
            "clear Sol's saved settings, the mode and the task, after a preview",
            "预览后清除 Sol 已保存的设置、模式和任务",
        ),
    ),
];

impl SolSession {
    pub fn command(&self, command: &SolCommand) -> SolAnswer {
        let lang = command.lang;
        let reports = Reports {
            session: self,
            report: self.report(),
            route: &command.route,
            model: &command.model,
            lang,
        };
        let (verb, rest) = split_verb(&command.input);
        let forgotten = say!(lang, "The chosen mode and the task are forgotten.", "已清除所选模式和任务。");
        match (verb.as_str(), fold(rest).as_str()) {
            ("" | "status", "") => SolAnswer::say(reports.status()),
            ("verify", "") => SolAnswer::say(reports.verify()),
            ("accept", "") => accept(&reports),
            ("prove", "") => self.prove(&reports),
            ("stop", "") if self.activity.is_some() => {
                SolAnswer { stops: true, ..SolAnswer::say(say!(lang, "Stopped.", "已停止。")) }
            }
            ("stop", "") => {
                SolAnswer::refuse(say!(lang, "Sol is running nothing.", "Sol 没有正在运行的检查。"))
            }
            ("continue", "") if self.can_continue() && reports.why_inactive().is_none() => SolAnswer {
                wake: self.resumption(lang),
                ..SolAnswer::say(say!(lang, "Continuing.", "继续工作。"))
            },
            ("continue", "") => {
                SolAnswer::refuse(self.blocked(lang).unwrap_or_else(|| {
                    say!(lang, "No work is waiting on a limit.", "没有因上限而暂停的工作。")
                }))
            }
            ("on" | "off", "") => self.switch(verb == "on", &reports),
            ("restore", words) => self.restore_command(words, reports.why_inactive(), lang),
            ("phase" | "workflow", "") => SolAnswer::say(reports.workflow()),
            ("budget", "") => SolAnswer::say(reports.budget()),
            ("capabilities", "") => SolAnswer::say(reports.capabilities()),
            ("mode", "") => SolAnswer::say(reports.modes()),
            ("mode", choice) => self.choose(choice, &reports),
            ("review", "") => self.choose("review", &reports),
            ("workflow", "reset") => SolAnswer::store(SolRecord::Reset, forgotten),
            ("reset", "") => SolAnswer { action: Some(SolHostAction::ListSettings), ..SolAnswer::default() },
            ("reset", flag) if is_confirm_flag(flag) => SolAnswer {
                action: Some(SolHostAction::ClearSettings),
                ..SolAnswer::store(SolRecord::Reset, forgotten)
            },
            ("confirm", "") => SolAnswer::store(
                SolRecord::Decision { decision: PersonDecision::RiskConfirmed },
                say!(
                    lang,
                    "Confirmed: publishing, deploying and deleting will not ask again in this task, nor in the one \
                     your next message starts.",
                    "已确认：在此任务以及下一条消息开始的任务中，发布、部署和删除不再询问。"
                ),
            ),
            ("preset", "") => SolAnswer { action: Some(SolHostAction::AddPreset), ..SolAnswer::default() },
            ("help", _) => SolAnswer::say(usage(lang)),
            _ => SolAnswer::refuse(format!("{}\n{}", mistake(&verb, lang), usage(lang))),
        }
    }

    fn prove(&self, reports: &Reports) -> SolAnswer {
        let lang = reports.lang;
        if let Some(why) =
            reports.why_inactive().or(reports.report.snapshot_failure.as_ref().map(|why| why.text(lang)))
        {
            return SolAnswer::say(format!("UNKNOWN\n{why}"));
        }
        match self.asked_copy_checks() {
            none if none.is_empty() => {
                SolAnswer::say(format!("{}\n{}", Finding::NoChange.name(), Finding::NoChange.text(lang)))
            }
            copy_checks => SolAnswer { copy_checks, ..SolAnswer::default() },
        }
    }

    fn switch(&self, on: bool, reports: &Reports) -> SolAnswer {
        let text = match on {
            true => {
                say!("Sol is on for this session, on any model.", "已为此会话开启 Sol，不论使用哪个模型。")
            }
            false => say!(
                "Sol is off for this session. /sol on turns it on again.",
                "已为此会话关闭 Sol。/sol on 可重新开启。",
            ),
        };
        match reports.why_inactive().filter(|_| on && !self.config.enabled) {
            Some(why) => SolAnswer::refuse(why),
            None => {
                SolAnswer { stops: !on, ..SolAnswer::store(SolRecord::Switch { on }, text.get(reports.lang)) }
            }
        }
    }

    fn choose(&self, choice: &str, reports: &Reports) -> SolAnswer {
        let lang = reports.lang;
        let (flags, words): (Vec<&str>, Vec<&str>) =
            choice.split_whitespace().partition(|word| is_confirm_flag(word));
        let Some(mode) = SolMode::named(&words.concat()) else {
            let near = nearest(&words.concat(), SolMode::ALL.map(SolMode::name)).unwrap_or_default();
            let question = say!(
                lang,
                "There is no such mode. Did you mean /sol mode {near}?",
                "没有这个模式。是否想输入 /sol mode {near}？"
            );
            return SolAnswer::refuse(format!("{question}\n{}", reports.modes()));
        };
        let name = mode.name();
        if let Some(objection) = reports.model.objection(mode) {
            return SolAnswer::refuse(objection.get(lang));
        }
        if self.config.needs_confirmation(mode) && flags.is_empty() {
            return SolAnswer::refuse(say!(
                lang,
                "{name} mode can cost much more. To choose it, run /sol mode {name} --confirm.",
                "{name} 模式的费用可能高得多。如需使用，请运行 /sol mode {name} --confirm。"
            ));
        }
        let description = mode.description().get(lang);
        let chosen = say!(lang, "Mode: {name} ({description})", "模式: {name} ({description})");
        let note = reports.why_inactive().map(|why| match self.config.enabled {
            true => say!(lang, "Sol is now on for this session.", "已为此会话开启 Sol。"),
            false => why,
        });
        let no_effort = (mode.is_about_effort() && reports.model.effort_for(mode).is_none()).then(|| {
            say!(
                lang,
                "This model offers no effort to set, so it works as in coding mode.",
                "此模型没有可设置的推理强度，效果与 coding 模式相同。"
            )
        });
        let lines: Vec<String> = [chosen].into_iter().chain(no_effort).chain(note).collect();
        SolAnswer::store(SolRecord::Mode { mode, on: true }, lines.join("\n"))
    }
}

fn accept(reports: &Reports) -> SolAnswer {
    let (report, lang) = (&reports.report, reports.lang);
    if let Some(why) = reports.why_inactive() {
        return SolAnswer::refuse(why);
    }
    if report.acceptable.is_empty() {
        let nothing = say!(
            lang,
            "There is nothing to accept. You can vouch for old failures and changed tests, but not for unchecked work.",
            "没有可接受的内容。可以接受旧的失败和被改动的测试，但不能接受未经检查的工作。"
        );
        return SolAnswer::refuse(format!("{nothing}\n{}", report.text(lang)));
    }
    let record = SolRecord::Accepted { keys: report.acceptable.clone() };
    SolAnswer { shows_verdict: true, ..SolAnswer::store(record, say!(lang, "Accepted.", "已接受。")) }
}

fn mistake(verb: &str, lang: Lang) -> String {
    if VERBS.iter().any(|known| known.0 == verb) {
        return say!(
            lang,
            "/sol {verb} does not take those words, so nothing was done.",
            "/sol {verb} 不接受这些参数，未执行任何操作。"
        );
    }
    let near = match SolMode::named(verb) {
        Some(mode) => format!("mode {}", mode.name()),
        None => nearest(verb, VERBS.iter().map(|known| known.0)).unwrap_or_default().into(),
    };
    say!(lang, "Unknown verb. Did you mean /sol {near}?", "未知的子命令。是否想输入 /sol {near}？")
}

fn usage(lang: Lang) -> String {
    let lines =
        VERBS.iter().map(|(verb, arguments, what)| format!("\n/sol {verb}{arguments}: {}", what.get(lang)));
    lines.fold(say!(lang, "Usage:", "用法："), |all, line| all + &line)
}
