//! Turns that the person asks an agent to take for the tree: asking for, beginning and ending them.

use std::collections::BTreeSet;

use tiller_text::say;

use crate::draft::{Decided, Draft};
use crate::member::{self, Member};
use crate::prompt;
use crate::record::{Change, Child, Unfinished};
use crate::situation::{AssignmentEnding, AssignmentTicket, BrainstormStep};
use crate::text;
use crate::tree::{Asked, Node};
use crate::wire::{Assignment, NodeId, NodeKind, NodeVerb};

const MOST_SUGGESTED: u32 = 4;
const LONGEST_FAILURE: usize = 300;

impl Draft {
    fn ask(&mut self, node: &Node, assignment: Assignment, words: Option<String>) -> AssignmentTicket {
        self.changes.push(Change::Ask {
            node: node.id,
            assignment,
            words,
            sources: Vec::new(),
            shortens: false,
        });
        member::next_ticket(node)
    }

    fn dispatch(
        &mut self,
        member: &Member,
        agent: &Node,
        ticket: AssignmentTicket,
        text: String,
        summary: String,
    ) {
        let session = self.wake(member, agent);
        self.then.push(BrainstormStep::Ask { session, ticket, text, summary, alone: false });
    }
}

impl<'a> Member<'a> {
    pub fn suggest(&self, node: &Node, words: &str) -> Decided {
        let words = text::bounded(words, self.config.max_handoff_chars, self.lang)?;
        if node.kind == NodeKind::Root && words.is_none() && node.words.is_none() && !self.conversed(node) {
            return Err(say!(
                self.lang,
                "There is nothing to go on yet. Say what to brainstorm about.",
                "还没有可依据的内容。请说明要讨论什么。"
            ));
        }
        let most = (1..=MOST_SUGGESTED).rev().find(|&count| self.room(node, count).is_ok()).unwrap_or(1);
        let text = prompt::suggest(self.tree, node, most, words.as_deref());
        let mut draft = Draft::new(self);
        let ticket = draft.ask(node, Assignment::Suggest, words);
        draft.dispatch(self, node, ticket, text, say!(self.lang, "Suggest directions", "建议方向"));
        let it = node.label();
        draft.saying(say!(self.lang, "Asked {it} for directions.", "已请 {it}建议方向。"))
    }

    pub fn split(&self, parent: &Node, title: &str, words: &str) -> Decided {
        let title = self.free_title(parent, title, None)?;
        let words = text::bounded(words, self.config.max_handoff_chars, self.lang)?;
        let writes = self.conversed(parent) && self.reachable(parent).is_ok();
        // A parent with nothing of its own to say passes on what it was given.
        let handoff = parent.inherited.as_ref().filter(|_| !writes).map(|handoff| handoff.text.clone());
        let mut child = Node::new(self.next_id, NodeKind::Branch, title.clone());
        child.words = words.as_deref().map(Into::into);

        let mut draft = Draft::new(self);
        draft.node = Some(child.id);
        let children = vec![Child { node: child.id, title, handoff }];
        draft.changes.push(Change::Split { parent: parent.id, words, children });
        if writes {
            self.request_handoff(&mut draft, parent, &child);
        }
        let it = child.label();
        draft.announcing(say!(self.lang, "Split off {it}.", "已拆分出 {it}。"))
    }

    pub fn ask_for_handoff(&self, child: &Node) -> Decided {
        let mut draft = Draft::new(self);
        self.request_handoff(&mut draft, self.tree.parent(child).unwrap_or(self.tree.root()), child);
        let it = child.label();
        draft.saying(say!(self.lang, "Asked again for the handoff of {it}.", "已再次请求 {it}的交接内容。"))
    }

    fn request_handoff(&self, draft: &mut Draft, parent: &Node, child: &Node) {
        let it = child.label();
        let ticket = draft.ask(child, Assignment::Handoff, None);
        let summary = say!(self.lang, "Write the handoff for {it}", "为 {it}撰写交接内容");
        draft.dispatch(self, parent, ticket, prompt::handoff(child), summary);
    }

    pub fn refresh(&self, node: &Node) -> Decided {
        let it = node.label();
        let mut draft = Draft::new(self);
        let ticket = draft.ask(node, Assignment::Refresh, None);
        draft.dispatch(
            self,
            node,
            ticket,
            prompt::REFRESH.into(),
            say!(self.lang, "Report the state", "汇报状态"),
        );
        draft.saying(say!(self.lang, "Asked {it} for its state.", "已请 {it}汇报状态。"))
    }

    pub fn ask_to_return(&self, node: &Node) -> Decided {
        let it = node.label();
        let mut draft = Draft::new(self);
        let ticket = draft.ask(node, Assignment::Return, None);
        let summary = say!(self.lang, "Return a conclusion", "返回结论");
        draft.dispatch(self, node, ticket, prompt::RETURN.into(), summary);
        draft.saying(say!(self.lang, "Asked {it} for its conclusion.", "已请 {it}返回结论。"))
    }

    /// Those asleep, and those whose exploring came to nothing.
    pub fn sleeping(&self) -> Vec<NodeId> {
        let nodes = self.tree.subtree(self.tree.root());
        nodes.filter(|node| self.check(NodeVerb::Explore, node).is_ok()).map(|node| node.id).collect()
    }

    /// Those that have woken since the person chose them are left alone.
    pub fn explore(&self, ids: &[NodeId]) -> Decided {
        let chosen = self.distinct(ids)?;
        let mut draft = Draft::new(self);
        for node in chosen.iter().filter(|node| self.check(NodeVerb::Explore, node).is_ok()) {
            let ticket = draft.ask(node, Assignment::Explore, None);
            draft.then.push(BrainstormStep::Queue { ticket });
        }
        match draft.then.len() {
            0 => {
                self.explained(self.in_play(self.tree.root()), self.tree.root())?;
                chosen.iter().try_for_each(|node| self.allow(NodeVerb::Explore, node))?;
                Err(say!(
                    self.lang,
                    "No direction is asleep. Suggest or split some first.",
                    "没有休眠中的方向。请先建议或拆分方向。"
                ))
            }
            1 => draft.announcing(say!(self.lang, "Exploring 1 direction.", "正在探索 1 个方向。")),
            count => draft.announcing(say!(
                self.lang,
                "Exploring {count} directions.",
                "正在探索 {count} 个方向。"
            )),
        }
    }

    pub fn distinct(&self, ids: &[NodeId]) -> Result<Vec<&'a Node>, String> {
        let mut seen = BTreeSet::new();
        ids.iter().filter(|&&id| seen.insert(id)).map(|&id| self.get(id)).collect()
    }

    /// The ticket's assignment, unless it has been delivered, stopped or replaced.
    pub fn outstanding(&self, ticket: AssignmentTicket) -> Option<(&'a Node, &'a Asked)> {
        let node = self.tree.get(ticket.node).filter(|node| member::ticket(node) == ticket)?;
        Some((node, self.pending(node)?))
    }

    pub fn begin(&self, ticket: AssignmentTicket) -> Decided {
        let mut draft = Draft::new(self);
        match self.outstanding(ticket) {
            // A message of the person's has just entered, so it is theirs to lead.
            Some((node, _)) if self.running(node) => draft.changes.push(Change::Dismiss { node: node.id }),
            Some((node @ Node { trial: Some(trial), .. }, _)) => {
                return self.begin_trial(ticket, node, trial);
            }
            Some((node, _)) => {
                let summary = say!(self.lang, "Explore this direction", "探索这个方向");
                let text = if self.conversed(node) { prompt::EXPLORE_AGAIN } else { "" };
                draft.dispatch(self, node, ticket, [prompt::EXPLORE, text].concat(), summary);
            }
            None => {}
        }
        Ok(draft)
    }

    pub fn end_turn(&self, ticket: AssignmentTicket, ending: AssignmentEnding) -> Decided {
        let mut draft = Draft::new(self);
        let Some((node, asked)) = self.outstanding(ticket) else { return Ok(draft) };
        let cause = match ending {
            AssignmentEnding::Replied(reply)
                if asked.assignment == Assignment::Merge && !reply.trim().is_empty() =>
            {
                match self.take_brief(node, asked, &reply) {
                    Ok(kept) => return Ok(kept),
                    Err(why) => Unfinished::Failed(why),
                }
            }
            // What a trial delivers is on disk.
            AssignmentEnding::Replied(_) if asked.assignment == Assignment::Try => {
                draft.changes.push(Change::Dismiss { node: node.id });
                return Ok(draft);
            }
            AssignmentEnding::Replied(_) => Unfinished::Ignored,
            AssignmentEnding::Stopped => Unfinished::Stopped,
            AssignmentEnding::CutOff => Unfinished::Failed(say!(
                self.lang,
                "the reply reached the model's output limit.",
                "回复达到了模型的输出上限。"
            )),
            AssignmentEnding::Blocked => Unfinished::Failed(say!(
                self.lang,
                "a budget or a hook blocked the turn. Its conversation says more.",
                "预算或钩子阻止了这一轮，详情见其对话。"
            )),
            AssignmentEnding::Failed(why) => {
                Unfinished::Failed(text::clip(&text::one_line(&why), LONGEST_FAILURE))
            }
        };
        if asked.assignment == Assignment::Merge && cause != Unfinished::Stopped {
            let why = self.explain_unfinished(asked.assignment, Some(&cause));
            draft.line = Some(say!(self.lang, "No brief was made. {why}", "没有生成简报。{why}"));
        }
        draft.changes.push(Change::Unfinished { node: node.id, cause });
        Ok(draft)
    }

    /// Why the last thing asked of this node came to nothing.
    pub fn problem(&self, node: &Node) -> Option<String> {
        match &node.asked {
            Some(_) if self.pending(node).is_some() => None,
            Some(asked) => Some(self.explain_unfinished(asked.assignment, asked.unfinished.as_ref())),
            None => Some(self.failure(&text::clip(
                &text::one_line(self.facts_of(node)?.failure.as_ref()?),
                LONGEST_FAILURE,
            ))),
        }
    }

    fn failure(&self, why: &str) -> String {
        say!(self.lang, "It failed: {why}", "失败：{why}")
    }

    /// With no cause, a restart cut it short.
    fn explain_unfinished(&self, assignment: Assignment, cause: Option<&Unfinished>) -> String {
        let lang = self.lang;
        let what = match assignment {
            Assignment::Suggest => say!("any directions", "方向").get(lang),
            Assignment::Handoff => say!("the handoff", "交接内容").get(lang),
            Assignment::Refresh => say!("its state", "状态").get(lang),
            Assignment::Return | Assignment::Explore => say!("a conclusion", "结论").get(lang),
            Assignment::Try => say!("a result", "结果").get(lang),
            Assignment::Merge => say!("the brief", "简报").get(lang),
        };
        let why = match cause {
            None => say!(
                lang,
                "A restart came before the agent gave {what}. Ask again.",
                "智能体给出{what}之前发生了重启。请重试。"
            ),
            Some(Unfinished::Ignored) => say!(
                lang,
                "The agent finished without giving {what}. Read its reply, or ask again.",
                "智能体已结束，但没有给出{what}。请查看它的回复，或重试。"
            ),
            Some(Unfinished::Stopped) => {
                say!(lang, "Stopped before the agent gave {what}.", "在智能体给出{what}之前已停止。")
            }
            Some(Unfinished::Failed(why)) => self.failure(why),
        };
        match assignment {
            Assignment::Merge => say!(
                lang,
                "{why} /brainstorm merge tries again, with the same branches and constraint.",
                "{why} /brainstorm merge 会以相同的分支和约束重试。"
            ),
            _ => why,
        }
    }
}
