//! Plan this: a Plan-mode session made from a conclusion or a brief.

use tiller_text::say;

use crate::draft::{Decided, Draft};
use crate::member::Member;
use crate::record::{Change, MemberRole};
use crate::situation::BrainstormStep;
use crate::tree::Node;
use crate::wire::{PlanStage, SessionPresence};

impl Member<'_> {
    pub fn plan(&self, node: &Node) -> Decided {
        let (it, title) = (node.label(), &node.title);
        let mut draft = Draft::new(self);
        let latest = node.plans.last().map(|plan| &plan.session);
        let kept = latest
            .filter(|session| !node.plan_is_outdated() && self.presence(session) == SessionPresence::Present);
        let session = match kept {
            Some(session) if !self.lost_its_request(session) => {
                draft.session = Some(session.clone());
                return draft.saying(say!(
                    self.lang,
                    "{it} already has a plan session.",
                    "{it}已有计划会话。"
                ));
            }
            Some(session) => session.clone(),
            None => {
                // It would go on building an earlier conclusion in the same folder.
                let running = latest.filter(|session| self.is_busy(session));
                draft.then.extend(running.map(|session| BrainstormStep::Halt { session: session.clone() }));
                let name = say!(self.lang, "Plan: {title}", "计划：{title}");
                let session = draft.open(self, node, MemberRole::Plan, name, None);
                draft.changes.push(Change::Plan { node: node.id, session: session.clone() });
                session
            }
        };
        // In the person's voice, so it holds nothing a model wrote; the conclusion comes framed beside it.
        let text = say!(
            self.lang,
            "Implement the conclusion of the brainstorm. Start with a plan for my approval.",
            "请实现头脑风暴的结论。先给出计划供我批准。"
        );
        draft.then.push(BrainstormStep::Say { session: session.clone(), text });
        draft.session = Some(session);
        draft.announcing(say!(self.lang, "Opened a plan session for {it}.", "已为 {it}打开计划会话。"))
    }

    /// A crash, a stop or a failure came before it had a plan.
    fn lost_its_request(&self, session: &str) -> bool {
        let Some(facts) = self.facts(session).filter(|facts| !facts.running) else { return false };
        match self.plan_stage(session) {
            PlanStage::NotStarted => true,
            PlanStage::Interrupted => facts.in_plan_mode,
            PlanStage::Planning | PlanStage::BuildEnded => false,
        }
    }
}
