//! Turns that the person asks an agent to take for the tree: asking, starting and settling them.

use std::collections::BTreeSet;

use crate::draft::{Decided, Draft};
use crate::member::{self, Member};
use crate::prompt;
use crate::record::{Change, Child, Lapse};
use crate::scene::{BrainstormStep, ErrandEnding, ErrandTicket};
use crate::text::{self, say};
use crate::tree::{Asked, Node};
use crate::wire::{Errand, MAX_TITLE_CHARS, NodeId, NodeKind, NodeVerb};

const MOST_SUGGESTED: u32 = 4;
const LONGEST_FAILURE: usize = 300;

impl Draft {
    fn ask(
        &mut self,
        node: &Node,
        errand: Errand,
        words: Option<String>,
        sources: Vec<NodeId>,
    ) -> ErrandTicket {
        self.changes.push(Change::Ask { node: node.id, errand, words, sources });
        ErrandTicket { node: node.id, number: node.errands + 1 }
    }

    fn dispatch(
        &mut self,
        member: &Member,
        agent: &Node,
        ticket: ErrandTicket,
        text: String,
        summary: String,
    ) {
        let session = self.wake(member, agent);
        self.then.push(BrainstormStep::Ask { session, ticket, text, summary });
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
        let ticket = draft.ask(node, Errand::Suggest, words, Vec::new());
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
        let ticket = draft.ask(child, Errand::Handoff, None, Vec::new());
        let summary = say!(self.lang, "Write the handoff for {it}", "为 {it}撰写交接内容");
        draft.dispatch(self, parent, ticket, prompt::handoff(child), summary);
    }

    pub fn refresh(&self, node: &Node) -> Decided {
        let it = node.label();
        let mut draft = Draft::new(self);
        let ticket = draft.ask(node, Errand::Refresh, None, Vec::new());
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
        let ticket = draft.ask(node, Errand::Return, None, Vec::new());
        let summary = say!(self.lang, "Return a conclusion", "返回结论");
        draft.dispatch(self, node, ticket, prompt::RETURN.into(), summary);
        draft.saying(say!(self.lang, "Asked {it} for its conclusion.", "已请 {it}返回结论。"))
    }

    pub fn sleeping(&self) -> Vec<NodeId> {
        let nodes = self.tree.subtree(self.tree.root());
        nodes.filter(|node| self.check(NodeVerb::Explore, node).is_ok()).map(|node| node.id).collect()
    }

    /// Those that have woken since the person chose them are left alone.
    pub fn explore(&self, ids: &[NodeId]) -> Decided {
        let chosen = self.distinct(ids)?;
        let mut draft = Draft::new(self);
        for node in chosen.iter().filter(|node| self.check(NodeVerb::Explore, node).is_ok()) {
            let ticket = draft.ask(node, Errand::Explore, None, Vec::new());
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

    pub fn merge(&self, ids: &[NodeId], constraint: &str) -> Decided {
        let sources = self.distinct(ids)?;
        if sources.len() < 2 {
            return Err(say!(
                self.lang,
                "Choose at least two branches to merge.",
                "请至少选择两个分支来合并。"
            ));
        }
        sources.iter().try_for_each(|node| self.allow(NodeVerb::Merge, node))?;
        let constraint = text::bounded(constraint, self.config.max_handoff_chars, self.lang)?;
        let parent = self.tree.common_parent(&sources);
        self.explained(self.room_in_tree(1).and_then(|()| self.available(parent)), parent)?;

        let (it, count) = (parent.label(), sources.len());
        let text = prompt::merge(&sources, constraint.as_deref(), self.config.max_handoff_chars);
        let mut draft = Draft::new(self);
        let ticket =
            draft.ask(parent, Errand::Merge, constraint, sources.iter().map(|node| node.id).collect());
        let summary = say!(self.lang, "Merge {count} branches into a brief", "把 {count} 个分支合并为简报");
        draft.dispatch(self, parent, ticket, text, summary);
        draft.saying(say!(
            self.lang,
            "Asked {it} to merge {count} branches.",
            "已请 {it}合并 {count} 个分支。"
        ))
    }

    pub fn distinct(&self, ids: &[NodeId]) -> Result<Vec<&'a Node>, String> {
        let mut seen = BTreeSet::new();
        ids.iter().filter(|&&id| seen.insert(id)).map(|&id| self.get(id)).collect()
    }

    /// The ticket's errand, unless it has been delivered, stopped or replaced.
    fn outstanding(&self, ticket: ErrandTicket) -> Option<(&'a Node, &'a Asked)> {
        let node = self.tree.get(ticket.node).filter(|node| member::ticket(node) == ticket)?;
        Some((node, self.pending(node)?))
    }

    pub fn begin(&self, ticket: ErrandTicket) -> Decided {
        let mut draft = Draft::new(self);
        match self.outstanding(ticket) {
            // The person spoke to it while it waited, so it is theirs to lead.
            Some((node, _)) if node.woken => draft.changes.push(Change::Dismiss { node: node.id }),
            Some((node, _)) => {
                let summary = say!(self.lang, "Explore this direction", "探索这个方向");
                draft.dispatch(self, node, ticket, prompt::EXPLORE.into(), summary);
            }
            None => {}
        }
        Ok(draft)
    }

    pub fn settle(&self, ticket: ErrandTicket, ending: ErrandEnding) -> Decided {
        let mut draft = Draft::new(self);
        let Some((node, asked)) = self.outstanding(ticket) else { return Ok(draft) };
        let cause = match ending {
            ErrandEnding::Replied(reply) if asked.errand == Errand::Merge && !reply.trim().is_empty() => {
                match self.keep_brief(node, asked, &reply) {
                    Ok(kept) => return Ok(kept),
                    Err(why) => Lapse::Failed(why),
                }
            }
            ErrandEnding::Replied(_) => Lapse::Ignored,
            ErrandEnding::Stopped => Lapse::Stopped,
            ErrandEnding::CutOff => Lapse::Failed(say!(
                self.lang,
                "the reply reached the model's output limit.",
                "回复达到了模型的输出上限。"
            )),
            ErrandEnding::Blocked => Lapse::Failed(say!(
                self.lang,
                "a budget or a hook blocked the turn. Its conversation says more.",
                "预算或钩子阻止了这一轮，详情见其对话。"
            )),
            ErrandEnding::Failed(why) => Lapse::Failed(text::clip(&text::one_line(&why), LONGEST_FAILURE)),
        };
        draft.changes.push(Change::Lapse { node: node.id, cause });
        Ok(draft)
    }

    fn keep_brief(&self, parent: &Node, asked: &Asked, reply: &str) -> Decided {
        self.explained(self.room_in_tree(1), parent)?;
        let text = text::handoff(reply, self.config.max_handoff_chars, self.lang)?;
        let (node, title) = (self.next_id, self.brief_title(parent, &asked.sources));
        let line = say!(self.lang, "Merged into {node} “{title}”.", "已合并为 {node} “{title}”。");
        let (sources, constraint) = (asked.sources.clone(), asked.words.clone());
        let mut draft = Draft::new(self);
        draft.changes.push(Change::Brief { parent: parent.id, node, title, sources, constraint, text });
        draft.announcing(line)
    }

    fn brief_title(&self, parent: &Node, sources: &[NodeId]) -> String {
        let titles: Vec<_> = sources.iter().filter_map(|&id| self.tree.get(id)).map(|n| &*n.title).collect();
        let titles = titles.join(" + ");
        let name = say!(self.lang, "Brief: {titles}", "简报：{titles}");
        let mut title = text::clip(&name, MAX_TITLE_CHARS);
        let mut copy = 1;
        while self.tree.child_titled(parent, &title).is_some() {
            copy += 1;
            let suffix = format!(" ({copy})");
            title = text::clip(&name, MAX_TITLE_CHARS - suffix.len()) + &suffix;
        }
        title
    }

    /// Why the last thing asked of this node came to nothing.
    pub fn problem(&self, node: &Node) -> Option<String> {
        let lang = self.lang;
        let failed = |why: &str| say!(lang, "It failed: {why}", "失败：{why}");
        let Some(asked) = &node.asked else {
            let why = self.facts_of(node)?.failure.as_ref()?;
            return Some(failed(&text::clip(&text::one_line(why), LONGEST_FAILURE)));
        };
        let what = match asked.errand {
            Errand::Suggest => lang.pick("any directions", "方向"),
            Errand::Handoff => lang.pick("the handoff", "交接内容"),
            Errand::Refresh => lang.pick("its state", "状态"),
            Errand::Return | Errand::Explore => lang.pick("a conclusion", "结论"),
            Errand::Merge => lang.pick("the brief", "简报"),
        };
        Some(match &asked.lapse {
            None if self.pending(node).is_some() => return None,
            None => say!(
                lang,
                "A restart came before the agent gave {what}. Ask again.",
                "智能体给出{what}之前发生了重启。请重试。"
            ),
            Some(Lapse::Ignored) => say!(
                lang,
                "The agent finished without giving {what}. Read its reply, or ask again.",
                "智能体已结束，但没有给出{what}。请查看它的回复，或重试。"
            ),
            Some(Lapse::Stopped) => {
                say!(lang, "Stopped before the agent gave {what}.", "在智能体给出{what}之前已停止。")
            }
            Some(Lapse::Failed(why)) => failed(why),
        })
    }
}
