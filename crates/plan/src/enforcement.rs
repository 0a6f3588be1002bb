//! Whether Plan refuses changes, and if not, why.

use tiller_text::{Lang, say};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Enforcement {
    Enforced,
    TurnedOff,
    GateDetached,
    /// These tools are listed as read-only, and can make changes.
    Bypassed(Vec<String>),
}

impl Enforcement {
    pub fn of(enforce: bool, gate_attached: bool, changing_tools: Vec<String>) -> Self {
        match (enforce, gate_attached) {
            (false, _) => Self::TurnedOff,
            (true, false) => Self::GateDetached,
            (true, true) if changing_tools.is_empty() => Self::Enforced,
            (true, true) => Self::Bypassed(changing_tools),
        }
    }

    /// The line under Plan in `/tiller` and Settings.
    pub fn line(&self, lang: Lang) -> String {
        match self {
            Self::Enforced => {
                say!(lang, "Plan is enforced: changes are refused.", "Plan 已强制执行：修改会被拒绝。")
            }
            Self::TurnedOff => say!(
                lang,
                "Plan is not enforced, because “Enforce Plan” is off. The model is only asked to plan.",
                "“强制执行 Plan”已关闭，Plan 不会强制执行，只会请模型先做方案。",
            ),
            Self::GateDetached => say!(
                lang,
                "Plan is not enforced, because the gate could not attach to this DSH's tools.",
                "无法接入当前 DSH 的工具，Plan 不会强制执行。",
            ),
            Self::Bypassed(tools) => {
                let tools = tools.join(say!(", ", "、").get(lang));
                say!(
                    lang,
                    "Plan is not enforced, because “Read-only tools” lists {tools}, which can make changes.",
                    "“只读工具”中列有可以做出修改的 {tools}，因此 Plan 不会强制执行。",
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plan_is_called_enforced_only_if_nothing_gets_past_it() {
        assert_eq!(Enforcement::of(true, true, vec![]), Enforcement::Enforced);
        assert_eq!(Enforcement::of(false, true, vec![]), Enforcement::TurnedOff);
        assert_eq!(Enforcement::of(true, false, vec![]), Enforcement::GateDetached);
        let bypassed = Enforcement::of(true, true, vec!["bash".into(), "edit".into()]);
        assert!(
            bypassed.line(Lang::En).contains("not enforced, because “Read-only tools” lists bash, edit,")
        );
    }
}
