//! Having a parent write one brief from several reports.

use tiller_text::say;

use crate::draft::{Decided, Draft};
use crate::member::{self, Member};
use crate::prompt;
use crate::record::Change;
use crate::situation::BrainstormStep;
use crate::text;
use crate::tree::{Asked, Merge, Node};
use crate::wire::{Assignment, MAX_TITLE_CHARS, NodeId, NodeVerb};

impl Member<'_> {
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
        let summary = say!(self.lang, "Merge {count} branches into a brief", "把 {count} 个分支合并为简报");
        let merge = Merge { sources: sources.iter().map(|node| node.id).collect(), constraint };
        self.request_brief(parent, merge, false, text, summary).saying(say!(
            self.lang,
            "Asked {it} to merge {count} branches.",
            "已请 {it}合并 {count} 个分支。"
        ))
    }

    pub fn merge_again(&self, parent: &Node) -> Decided {
        let (sources, constraint) =
            parent.merge.clone().map(|merge| (merge.sources, merge.constraint)).unwrap_or_default();
        let draft = self.merge(&sources, constraint.as_deref().unwrap_or_default())?;
        let it = parent.label();
        draft.saying(match constraint.map(|words| text::clip(&text::one_line(&words), MAX_TITLE_CHARS)) {
            Some(words) => say!(
                self.lang,
                "Asked {it} to merge again, with the constraint “{words}”.",
                "已请 {it}重新合并，约束为“{words}”。"
            ),
            None => say!(self.lang, "Asked {it} to merge again.", "已请 {it}重新合并。"),
        })
    }

    /// The nodes with a merge that gave no brief.
    pub fn unmerged(&self) -> impl Iterator<Item = (&Node, &Merge)> {
        let retriable = self.tree.nodes.iter().filter(|node| self.check(NodeVerb::MergeAgain, node).is_ok());
        retriable.filter_map(|node| Some((node, node.merge.as_ref()?)))
    }

    fn request_brief(
        &self,
        parent: &Node,
        merge: Merge,
        shortens: bool,
        text: String,
        summary: String,
    ) -> Draft {
        let mut draft = Draft::new(self);
        let Merge { sources, constraint: words } = merge;
        draft.changes.push(Change::Ask {
            node: parent.id,
            assignment: Assignment::Merge,
            words,
            sources,
            shortens,
        });
        let (session, ticket) = (draft.wake(self, parent), member::next_ticket(parent));
        draft.then.push(BrainstormStep::Ask { session, ticket, text, summary, alone: true });
        draft
    }

    /// Stores the reply as the brief, or asks once for a shorter one.
    pub fn take_brief(&self, parent: &Node, asked: &Asked, reply: &str) -> Decided {
        self.explained(self.room_in_tree(1), parent)?;
        let (text, limit) = (text::tidy(reply), self.config.max_handoff_chars);
        let (sources, constraint) = (asked.sources.clone(), asked.words.clone());
        let length = text.chars().count();
        if length > limit as usize && asked.shortens {
            return Err(say!(
                self.lang,
                "even shortened, the reply has {length} characters, and the limit is {limit} (maxHandoffChars).",
                "缩短后的回复仍有 {length} 个字符，上限为 {limit}（maxHandoffChars）。"
            ));
        }
        if length > limit as usize {
            let request = prompt::shorten(length, limit, constraint.as_deref());
            let summary = say!(self.lang, "Shorten the brief", "缩短简报");
            return Ok(self.request_brief(parent, Merge { sources, constraint }, true, request, summary));
        }
        let titles: Vec<_> = sources.iter().filter_map(|&id| self.tree.get(id)).map(|n| &*n.title).collect();
        let titles = titles.join(" + ");
        let title =
            self.tree.unused_title(parent, &say!(self.lang, "Brief: {titles}", "简报：{titles}"), None);
        let node = self.next_id;
        let line = say!(self.lang, "Merged into {node} “{title}”.", "已合并为 {node} “{title}”。");
        let mut draft = Draft::new(self);
        draft.changes.push(Change::Brief { parent: parent.id, node, title, sources, constraint, text });
        draft.announcing(line)
    }
}
