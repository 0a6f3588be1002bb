//! Stopping work, setting it aside, and taking that back.

use tiller_text::say;

use crate::draft::{Decided, Draft};
use crate::member::Member;
use crate::record::Change;
use crate::situation::BrainstormStep;
use crate::tree::Node;
use crate::wire::{NodeKind, NodeState};

impl<'a> Member<'a> {
    /// The nodes that ending the tree would stop.
    pub fn working(&self) -> impl Iterator<Item = &'a Node> {
        self.tree.nodes.iter().filter(|node| self.at_work(node))
    }

    pub fn stop(&self, node: &Node) -> Decided {
        let it = node.label();
        let mut draft = Draft::new(self);
        self.with_trials(node).for_each(|node| draft.stop(self, node));
        if node.kind == NodeKind::Root && self.running(node) {
            draft.then.push(BrainstormStep::Cancel { session: self.tree.root_session.clone() });
        }
        draft.saying(say!(self.lang, "Stopped {it}.", "已停止 {it}。"))
    }

    pub fn stop_all(&self) -> Decided {
        let mut draft = Draft::new(self);
        let working: Vec<_> = self.tree.nodes[1..].iter().filter(|node| self.at_work(node)).collect();
        for node in &working {
            draft.stop(self, node);
        }
        draft.saying(match working.len() {
            0 => say!(self.lang, "No branch is running.", "没有正在运行的分支。"),
            1 => say!(self.lang, "Stopped 1 branch.", "已停止 1 个分支。"),
            count => say!(self.lang, "Stopped {count} branches.", "已停止 {count} 个分支。"),
        })
    }

    pub fn discard(&self, top: &Node) -> Decided {
        let (it, id) = (top.label(), top.id);
        let line = say!(
            self.lang,
            "{it} is discarded, so this session is stopped and read-only. /brainstorm reopen {id} takes that back.",
            "{it}已被舍弃，此会话已停止并变为只读。可用 /brainstorm reopen {id} 撤销。"
        );
        let mut draft = Draft::new(self);
        let in_play: Vec<_> =
            self.tree.subtree(top).filter(|node| self.tree.state(node) != NodeState::Discarded).collect();
        // All are stopped first, since telling one may have to load it.
        in_play.iter().for_each(|node| draft.stop(self, node));
        in_play.iter().for_each(|node| draft.tell(self, node, &line));
        draft.changes.push(Change::Discard { node: id });
        draft.announcing(say!(self.lang, "Discarded {it}.", "已舍弃 {it}。"))
    }

    pub fn reopen(&self, top: &Node) -> Decided {
        let it = top.label();
        let line = say!(self.lang, "Reopened {it}.", "已重新打开 {it}。");
        let mut draft = Draft::new(self);
        draft.changes.push(match top.kind {
            NodeKind::Root => Change::Resume,
            _ if top.discarded => Change::Restore { node: top.id },
            _ => Change::Reopen { node: top.id },
        });
        if top.discarded {
            let comes_back =
                |node: &&Node| self.tree.lineage(node).all(|above| above.id == top.id || !above.discarded);
            self.tree.subtree(top).filter(comes_back).for_each(|node| draft.tell(self, node, &line));
        }
        draft.announcing(line)
    }

    pub fn restart(&self, node: &Node) -> Decided {
        let it = node.label();
        let mut draft = Draft::new(self);
        draft.withdraw(self, node);
        let own = node.session_id().filter(|_| !self.has_left(node));
        draft.then.extend(own.map(|session| BrainstormStep::Halt { session: session.to_owned() }));
        draft.changes.push(Change::Unseat { node: node.id });
        draft.announcing(say!(
            self.lang,
            "{it} is asleep again, with its handoffs.",
            "{it}已重新休眠，交接内容仍在。"
        ))
    }

    pub fn end(&self, confirmed: bool) -> Decided {
        let title = &self.tree.root().title;
        let mut draft = Draft::new(self);
        if self.tree.ended {
            return draft.saying(say!(self.lang, "“{title}” has already ended.", "“{title}”已经结束。"));
        }
        let working: Vec<_> = self.working().collect();
        if !working.is_empty() && !confirmed {
            let ids = working.iter().map(|node| node.id.to_string()).collect::<Vec<_>>().join(", ");
            return Err(say!(
                self.lang,
                "Still running: {ids}. Stop that and end? /brainstorm end --confirm does both.",
                "仍在运行：{ids}。要停止并结束吗？/brainstorm end --confirm 会一并完成。"
            ));
        }
        for node in working {
            draft.stop(self, node);
        }
        draft.changes.push(Change::End);
        draft.announcing(say!(
            self.lang,
            "Ended “{title}”. Its sessions remain.",
            "已结束“{title}”，各会话仍保留。"
        ))
    }
}
