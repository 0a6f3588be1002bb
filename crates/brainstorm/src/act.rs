//! What the person does to the tree, from the view or by command.

use tiller_text::say;

use crate::draft::{self, Decided, Draft};
use crate::forest::Forest;
use crate::member::Member;
use crate::record::{Change, MemberRole};
use crate::situation::{BrainstormSituation, BrainstormStep};
use crate::text;
use crate::tree::Node;
use crate::wire::{BrainstormAction, HandoffKind, NodeId, NodeVerb};

pub(crate) fn act(forest: &Forest, situation: &BrainstormSituation, action: BrainstormAction) -> Decided {
    match action {
        BrainstormAction::Start { topic } => start(forest, situation, &topic),
        action => Member::require(forest, situation)?.act(action),
    }
}

fn start(forest: &Forest, situation: &BrainstormSituation, topic: &str) -> Decided {
    match draft::open_tree(forest, situation) {
        Some(member) => member.start_again(topic),
        None => draft::in_new_tree(forest, situation, topic, "", situation.lang, |member| {
            let title = &member.node.title;
            let mut draft = Draft::new(member);
            draft.node = Some(member.node.id);
            draft.announcing(say!(member.lang, "Started “{title}”.", "已开始“{title}”。"))
        }),
    }
}

/// After a message typed in a branch's own composer.
pub(crate) fn heard(forest: &Forest, situation: &BrainstormSituation) -> Draft {
    let Some(member) = draft::open_tree(forest, situation) else { return Draft::default() };
    let mut draft = Draft::new(&member);
    if member.in_play(member.node).is_ok() {
        draft.address(&member, member.node);
    }
    draft
}

/// After the person renamed a branch's session in the session list.
pub(crate) fn retitled(forest: &Forest, situation: &BrainstormSituation, typed: &str) -> Draft {
    let Some(member) = own_node(forest, situation) else { return Draft::default() };
    let (node, typed) = (member.node, text::one_line(typed));
    let mut draft = Draft::new(&member);
    let Some(parent) = member.tree.parent(node).filter(|_| !typed.is_empty()) else { return draft };
    let title = member.tree.unused_title(parent, &typed, Some(node.id));
    if title != node.title {
        draft.changes.push(Change::Rename { node: node.id, title: title.clone() });
    }
    if title != typed {
        draft.then.push(BrainstormStep::Retitle { session: situation.session.clone(), title });
    }
    draft
}

pub(crate) fn allow_changes(forest: &Forest, situation: &BrainstormSituation) -> Draft {
    let Some(member) = own_node(forest, situation) else { return Draft::default() };
    let mut draft = Draft::new(&member);
    if !member.node.may_change_files {
        let it = member.node.label();
        draft.changes.push(Change::AllowChanges { node: member.node.id });
        draft.line = Some(match member.role {
            MemberRole::Trial => say!(
                situation.lang,
                "You let {it} run what cannot be kept inside its copy.",
                "你已允许 {it}运行无法限制在副本内的操作。"
            ),
            _ => say!(
                situation.lang,
                "You let {it} change files in this folder.",
                "你已允许 {it}修改此文件夹中的文件。"
            ),
        });
    }
    draft
}

/// The asking session, if it is a branch or a trial of a tree that can still take a record.
fn own_node<'a>(forest: &'a Forest, situation: &'a BrainstormSituation) -> Option<Member<'a>> {
    Member::find(forest, situation)
        .ok()
        .filter(|member| matches!(member.role, MemberRole::Branch | MemberRole::Trial) && !member.superseded)
}

impl<'a> Member<'a> {
    pub fn act(&self, action: BrainstormAction) -> Decided {
        use BrainstormAction as A;
        use NodeVerb as V;
        match action {
            A::Start { topic } => self.start_again(&topic),
            A::Suggest { node, words } => self.suggest(self.target(V::Suggest, node)?, &words),
            A::Split { node, title, words } => self.split(self.target(V::Split, node)?, &title, &words),
            A::Handoff { node } => self.ask_for_handoff(self.target(V::Handoff, node)?),
            A::Rename { node, title } => self.rename(self.target(V::Rename, node)?, &title),
            A::Send { node, text } => self.send(self.target(V::Send, node)?, &text),
            A::Enter { node } => self.enter(self.target(V::Enter, node)?),
            A::Explore { nodes } => self.explore(&nodes),
            A::Stop { node: Some(node) } => self.stop(self.target(V::Stop, node)?),
            A::Stop { node: None } => self.stop_all(),
            A::Refresh { node } => self.refresh(self.target(V::Refresh, node)?),
            A::Return { node } => self.ask_to_return(self.target(V::Return, node)?),
            A::Correct { node, kind, text, revision } => {
                self.correct(self.target(V::Correct, node)?, kind, &text, revision)
            }
            A::Merge { nodes, constraint } => self.merge(&nodes, &constraint),
            A::MergeAgain { node } => self.merge_again(self.target(V::MergeAgain, node)?),
            A::Plan { node } => self.plan(self.target(V::Plan, node)?),
            A::Try { trials, words } => self.try_in_code(trials, &words),
            A::Apply { node, key } => self.apply(self.get(node)?, key),
            A::ApplyByModel { node } => self.diff(self.get(node)?, true),
            A::UndoApply => self.undo_apply(),
            A::Discard { node } => self.discard(self.target(V::Discard, node)?),
            A::Reopen { node } => self.reopen(self.target(V::Reopen, node)?),
            A::Restart { node } => self.restart(self.target(V::Restart, node)?),
            A::End => self.end(false),
            A::StopAndEnd => self.end(true),
        }
    }

    pub fn target(&self, verb: NodeVerb, id: NodeId) -> Result<&'a Node, String> {
        let node = self.get(id)?;
        self.allow(verb, node).map(|()| node)
    }

    /// A title that no other child of `parent` has.
    pub fn free_title(&self, parent: &Node, title: &str, own: Option<NodeId>) -> Result<String, String> {
        let title = text::title(title, self.lang)?;
        match self.tree.child_titled(parent, &title).filter(|other| Some(other.id) != own) {
            None => Ok(title),
            Some(other) => {
                let it = other.label();
                Err(if other.discarded {
                    say!(
                        self.lang,
                        "{it} was discarded and keeps its title. Choose another, or reopen it.",
                        "{it}已被舍弃，但仍占用这个标题。请换一个，或重新打开它。"
                    )
                } else {
                    say!(
                        self.lang,
                        "{it} already has that title. Choose another.",
                        "{it}已使用这个标题，请换一个。"
                    )
                })
            }
        }
    }

    /// Starting twice, as from two tabs, is harmless; a different topic must not be dropped.
    fn start_again(&self, topic: &str) -> Decided {
        let root = self.tree.root();
        let (title, topic) = (&root.title, text::tidy(topic));
        if !topic.is_empty() && root.words.as_deref() != Some(&topic) {
            return Err(say!(
                self.lang,
                "This session is already part of “{title}”. End that first, or split the new topic off.",
                "此会话已属于“{title}”。请先结束它，或把新主题拆分出来。"
            ));
        }
        let mut draft = Draft::new(self);
        draft.node = Some(root.id);
        draft.saying(say!(self.lang, "“{title}” has already started.", "“{title}”已经开始。"))
    }

    fn rename(&self, node: &Node, title: &str) -> Decided {
        let title = match self.tree.parent(node) {
            Some(parent) => self.free_title(parent, title, Some(node.id))?,
            None => text::title(title, self.lang)?,
        };
        let mut draft = Draft::new(self);
        if title != node.title {
            draft.changes.push(Change::Rename { node: node.id, title: title.clone() });
            // A root's session was the person's before the brainstorm, and keeps its name.
            let ours = node.has_own_session() && self.reachable(node).is_ok();
            if let Some(session) = node.session_id().filter(|_| ours) {
                draft.then.push(BrainstormStep::Retitle { session: session.to_owned(), title });
            }
        }
        let id = node.id;
        draft.saying(say!(self.lang, "Renamed {id}.", "已重命名 {id}。"))
    }

    fn send(&self, node: &Node, text: &str) -> Decided {
        let (it, text) = (node.label(), text::tidy(text));
        if text.is_empty() {
            return Err(say!(
                self.lang,
                "The message is empty. Write what to send.",
                "消息为空，请填写要发送的内容。"
            ));
        }
        let mut draft = Draft::new(self);
        let session = draft.address(self, node);
        draft.then.push(BrainstormStep::Say { session, text });
        draft.saying(if self.running(node) {
            say!(self.lang, "Queued for {it}, which is still working.", "{it}仍在运行，消息已排队。")
        } else {
            say!(self.lang, "Sent to {it}.", "已发送给 {it}。")
        })
    }

    fn enter(&self, node: &Node) -> Decided {
        let it = node.label();
        let mut draft = Draft::new(self);
        draft.session = Some(draft.seat(self, node));
        draft.saying(say!(self.lang, "{it} is ready in the session list.", "{it}已在会话列表中。"))
    }

    fn correct(&self, node: &Node, kind: HandoffKind, text: &str, edited: Option<u32>) -> Decided {
        let it = node.label();
        if !node.can_hold(kind) {
            return Err(say!(
                self.lang,
                "{it} is a brief and has only a conclusion. Correct that.",
                "{it}是简报，只有结论。请修正它的结论。"
            ));
        }
        let text = text::handoff(text, self.config.max_handoff_chars, self.lang)?;
        let mut draft = Draft::new(self);
        match node.handoff(kind) {
            Some(current) if current.text == text => {
                return draft.saying(say!(self.lang, "Nothing changed.", "没有改动。"));
            }
            Some(current) if edited.is_some_and(|edited| edited != current.revision) => {
                return Err(say!(
                    self.lang,
                    "This handoff changed while you were editing it. Read the new text, then correct that.",
                    "在你编辑期间，这份交接内容已有变动。请先查看新内容，再作修正。"
                ));
            }
            _ => draft.changes.push(Change::Write { node: node.id, kind, text, corrected: true }),
        }
        draft.announcing(say!(self.lang, "Corrected a handoff of {it}.", "已修正 {it}的交接内容。"))
    }
}
