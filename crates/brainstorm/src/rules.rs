//! What may be done to a node now. The view's buttons and the refusals both come from here.

use tiller_text::{Lang, say};
use tiller_workspace::{TrialCopyState, TrialFailure};

use crate::member::Member;
use crate::tree::Node;
use crate::wire::{NodeId, NodeKind, NodeState, NodeVerb, SessionPresence};

pub(crate) const VERBS: [NodeVerb; 21] = {
    use NodeVerb::*;
    [
        Send, Enter, Explore, Stop, Suggest, Split, Handoff, Rename, Refresh, Return, Correct, Merge,
        MergeAgain, Plan, Try, Diff, Apply, UndoApply, Discard, Reopen, Restart,
    ]
};

/// The fewest directions worth asking for.
const FEWEST_SUGGESTED: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Ended,
    Superseded,
    Discarded(NodeId),
    IsRoot,
    IsBrief,
    IsTrial,
    NotBegun,
    NoFiles,
    StillBuilding,
    TrialFinished,
    NotAppliedLast,
    Asleep,
    NotAsleep,
    Returned,
    NotClosed,
    Busy,
    Idle,
    Missing(NodeId),
    Left(NodeId),
    Archived,
    SessionIntact,
    HasHandoff,
    SilentParent,
    NoReport,
    NoFailedMerge,
    NoConclusion,
    MaxDepth(u32),
    MaxBranches(NodeId, u32),
    MaxNodes(u32),
}

type Check = Result<(), Obstacle>;

fn unless(blocked: bool, obstacle: Obstacle) -> Check {
    if blocked { Err(obstacle) } else { Ok(()) }
}

impl Member<'_> {
    pub fn allow(&self, verb: NodeVerb, node: &Node) -> Result<(), String> {
        self.explained(self.check(verb, node), node)
    }

    pub fn explained(&self, check: Check, node: &Node) -> Result<(), String> {
        check.map_err(|obstacle| obstacle.explain(node, self.lang))
    }

    pub fn check(&self, verb: NodeVerb, node: &Node) -> Check {
        use NodeVerb::*;
        match verb {
            Stop => {
                let root_runs = node.kind == NodeKind::Root && self.running(node);
                let works = self.with_trials(node).any(|node| self.at_work(node));
                return unless(!root_runs && !works, Obstacle::Idle);
            }
            // A trial's changes outlast its copy and its tree.
            Diff => return self.has_files(node),
            Apply => {
                return self
                    .has_files(node)
                    .and_then(|()| unless(self.at_work(node), Obstacle::StillBuilding));
            }
            UndoApply => {
                return unless(
                    self.forest.last_apply().is_none_or(|last| last.node != node.id),
                    Obstacle::NotAppliedLast,
                );
            }
            Reopen => return self.can_reopen(node),
            Enter if node.session.is_some() => {}
            _ => self.in_play(node)?,
        }
        if matches!(
            verb,
            Explore | Handoff | Refresh | Return | Correct | Merge | Plan | Try | Discard | Restart
        ) {
            unless(node.kind == NodeKind::Root, Obstacle::IsRoot)?;
        }
        if !matches!(verb, Rename | Correct | Merge | Plan | Try | Discard) {
            unless(node.kind == NodeKind::Brief, Obstacle::IsBrief)?;
        }
        if node.kind == NodeKind::Trial {
            unless(!matches!(verb, Send | Enter | Rename | Try | Discard), Obstacle::IsTrial)?;
            unless(matches!(verb, Send | Enter) && node.session.is_none(), Obstacle::NotBegun)?;
        }
        let presence = node.session_id().map(|session| self.presence(session));
        match verb {
            Send => self.reachable(node),
            Enter => {
                unless(presence == Some(SessionPresence::Missing), Obstacle::Missing(node.id))?;
                unless(presence == Some(SessionPresence::Archived), Obstacle::Archived)
            }
            Explore => {
                unless(node.returned || (node.woken && !node.exploring), Obstacle::NotAsleep)?;
                unless(node.exploring && self.running(node), Obstacle::Busy)?;
                self.available(node)
            }
            Suggest => self.room(node, FEWEST_SUGGESTED).and_then(|()| self.available(node)),
            Split => self.room(node, 1),
            Handoff => {
                unless(node.inherited.is_some(), Obstacle::HasHandoff)?;
                unless(self.pending(node).is_some(), Obstacle::Busy)?;
                let parent = self.tree.parent(node).ok_or(Obstacle::IsRoot)?;
                self.reachable(parent)?;
                unless(!self.conversed(parent), Obstacle::SilentParent)
            }
            Refresh | Return => {
                unless(node.returned, Obstacle::Returned)?;
                unless(!node.woken, Obstacle::Asleep)?;
                self.available(node)
            }
            Merge => unless(node.latest_report().is_none(), Obstacle::NoReport),
            MergeAgain => {
                let can_merge =
                    |&id: &NodeId| self.tree.get(id).is_some_and(|source| self.in_play(source).is_ok());
                let is_left = node.merge.as_ref().is_some_and(|merge| merge.sources.iter().all(can_merge));
                unless(!is_left, Obstacle::NoFailedMerge)?;
                self.available(node)
            }
            Plan => unless(node.conclusion.is_none(), Obstacle::NoConclusion),
            Try if node.kind == NodeKind::Trial => {
                unless(node.asked.is_none(), Obstacle::TrialFinished)?;
                unless(self.running(node), Obstacle::Busy)?;
                self.available(node)
            }
            Try => self.room_in_tree(1),
            Restart => {
                let lost = presence.is_some_and(|presence| presence != SessionPresence::Present);
                unless(!lost && !self.has_left(node), Obstacle::SessionIntact)
            }
            Rename | Correct | Discard | Stop | Diff | Apply | UndoApply | Reopen => Ok(()),
        }
    }

    fn has_files(&self, node: &Node) -> Check {
        unless(node.kind != NodeKind::Trial || node.session.is_none(), Obstacle::NotBegun)?;
        unless(self.copy_state(node) == Some(TrialCopyState::Absent), Obstacle::NoFiles)
    }

    pub fn in_play(&self, node: &Node) -> Check {
        unless(self.superseded, Obstacle::Superseded)?;
        unless(self.tree.ended, Obstacle::Ended)?;
        match self.tree.lineage(node).filter(|node| node.discarded).last() {
            Some(highest) => Err(Obstacle::Discarded(highest.id)),
            None => Ok(()),
        }
    }

    pub fn reachable(&self, node: &Node) -> Check {
        let missing = node.session_id().is_some_and(|id| self.presence(id) == SessionPresence::Missing);
        unless(missing, Obstacle::Missing(node.id))?;
        unless(self.has_left(node), Obstacle::Left(node.id))
    }

    /// Whether it can be given an assignment.
    pub fn available(&self, node: &Node) -> Check {
        unless(self.pending(node).is_some(), Obstacle::Busy)?;
        self.reachable(node)
    }

    pub fn room(&self, parent: &Node, count: u32) -> Check {
        unless(parent.kind == NodeKind::Trial, Obstacle::IsTrial)?;
        unless(parent.depth >= self.config.max_depth, Obstacle::MaxDepth(self.config.max_depth))?;
        self.room_among_children(parent, count)?;
        self.room_in_tree(count)
    }

    pub fn room_in_tree(&self, count: u32) -> Check {
        let limit = self.config.max_nodes;
        unless(self.tree.nodes.len() + count as usize > limit as usize, Obstacle::MaxNodes(limit))
    }

    fn room_among_children(&self, parent: &Node, count: u32) -> Check {
        let limit = self.config.max_branches;
        let kept = self.tree.children(parent).filter(|c| c.kind == NodeKind::Branch && !c.discarded).count();
        unless(kept + count as usize > limit as usize, Obstacle::MaxBranches(parent.id, limit))
    }

    fn can_reopen(&self, node: &Node) -> Check {
        unless(self.superseded, Obstacle::Superseded)?;
        let Some(parent) = self.tree.parent(node) else {
            return unless(!self.tree.ended, Obstacle::NotClosed);
        };
        self.in_play(parent)?;
        match (node.kind, self.tree.state(node)) {
            (NodeKind::Brief | NodeKind::Trial, NodeState::Discarded) => Ok(()),
            (NodeKind::Brief, _) => Err(Obstacle::IsBrief),
            (_, NodeState::Discarded) => self.room_among_children(parent, 1),
            (_, state) => unless(state != NodeState::Returned, Obstacle::NotClosed),
        }
    }
}

impl Obstacle {
    fn explain(self, node: &Node, lang: Lang) -> String {
        let it = node.label();
        match self {
            Self::Ended => say!(
                lang,
                "This brainstorm has ended. Reopen its root to go on, or start another.",
                "这次头脑风暴已结束。重新打开根节点即可继续，也可以另起一次。"
            ),
            Self::Superseded => say!(
                lang,
                "This brainstorm has ended and its root has started another. It can still be read and exported.",
                "这次头脑风暴已结束，其根会话已另起一次。仍可查看和导出。"
            ),
            Self::Discarded(top) => {
                say!(lang, "{it} is discarded. Reopen {top} first.", "{it}已被舍弃。请先重新打开 {top}。")
            }
            Self::IsRoot => {
                say!(lang, "{it} is the root. Choose a branch.", "{it}是根节点。请选择一个分支。")
            }
            Self::IsBrief => say!(
                lang,
                "{it} is a brief and has no conversation. Correct it, merge it, try it or plan from it.",
                "{it}是简报，没有对话。可以修正、合并、试做，或据此制定计划。"
            ),
            Self::IsTrial => say!(
                lang,
                "{it} is a trial. It can be sent a message, compared, applied or discarded; for the rest, choose its direction.",
                "{it}是一次试做，可以给它发消息、比较、应用或舍弃；其他操作请选择它的方向。"
            ),
            Self::NotBegun => say!(
                lang,
                "{it} has not begun. Wait for its turn, or try it again if it was stopped.",
                "{it}尚未开始。请等它排到；若已停止，可再试一次。"
            ),
            Self::NoFiles => TrialFailure::Gone.text(lang),
            Self::StillBuilding => say!(
                lang,
                "{it} is still at work. Let it finish, or stop it.",
                "{it}仍在运行。请等它结束，或停止它。"
            ),
            Self::TrialFinished => say!(
                lang,
                "{it} has finished. Send it a message, or try its direction again.",
                "{it}已经完成。可以给它发消息，或重新试做它的方向。"
            ),
            Self::NotAppliedLast => {
                say!(lang, "{it} is not the trial that was applied last.", "{it}不是最近应用的试做。")
            }
            Self::Asleep => say!(
                lang,
                "{it} is asleep and has nothing to report. Explore it, send it a message or discard it.",
                "{it}仍在休眠，没有可汇报的内容。可以探索它、给它发消息，或舍弃它。"
            ),
            Self::NotAsleep => {
                say!(
                    lang,
                    "{it} is not asleep. Send it a message instead.",
                    "{it}不在休眠中。请直接给它发消息。"
                )
            }
            Self::Returned => say!(
                lang,
                "{it} has already returned. Reopen it, or correct its conclusion.",
                "{it}已经返回结论。可以重新打开它，或修正结论。"
            ),
            Self::NotClosed => say!(lang, "{it} is already open.", "{it}本来就是打开的。"),
            Self::Busy => say!(
                lang,
                "{it} is still waiting on an earlier request. Let it finish, or stop it.",
                "{it}的上一个请求尚未完成。请等它结束，或停止它。"
            ),
            Self::Idle => say!(lang, "{it} is not running.", "{it}没有在运行。"),
            Self::Missing(_) if node.kind == NodeKind::Trial => say!(
                lang,
                "The session of {it} is gone. Its changes can still be read and applied.",
                "{it}的会话已不存在，它的改动仍可查看和应用。"
            ),
            Self::Missing(id) => say!(
                lang,
                "The session of {id} is gone. Restart {id} to go on from its handoffs.",
                "{id} 的会话已不存在。重启 {id} 即可从交接内容继续。"
            ),
            Self::Left(id) => say!(
                lang,
                "The session of {id} has started a brainstorm of its own. Restart {id} to go on from its handoffs.",
                "{id} 的会话已另起一次头脑风暴。重启 {id} 即可从交接内容继续。"
            ),
            Self::Archived => say!(
                lang,
                "The session of {it} is archived and cannot be shown. It still takes messages; a branch can also be restarted.",
                "{it}的会话已归档，无法显示。仍可给它发消息；分支也可以重启。"
            ),
            Self::SessionIntact => say!(
                lang,
                "{it} has lost no session, so there is nothing to restart.",
                "{it}没有丢失会话，无需重启。"
            ),
            Self::HasHandoff => say!(
                lang,
                "{it} already has its handoff. Correct it to change it.",
                "{it}已有交接内容。如需改动，请修正它。"
            ),
            Self::SilentParent => say!(
                lang,
                "The parent of {it} has no conversation to hand over. Write the handoff yourself, or send it a message.",
                "{it}的上级还没有可交接的对话。可以自己写交接内容，或直接给它发消息。"
            ),
            Self::NoReport => say!(
                lang,
                "{it} has no state or conclusion yet. Explore it or refresh its state first.",
                "{it}还没有状态或结论。请先探索它，或刷新它的状态。"
            ),
            Self::NoFailedMerge => say!(
                lang,
                "{it} has no unfinished merge. Choose the branches to merge.",
                "{it}没有未完成的合并。请选择要合并的分支。"
            ),
            Self::NoConclusion => {
                say!(
                    lang,
                    "{it} has no conclusion yet. Have it return first.",
                    "{it}还没有结论。请先让它返回。"
                )
            }
            Self::MaxDepth(limit) => say!(
                lang,
                "{it} is at the deepest level allowed, {limit} (maxDepth). Split higher up, or raise the limit.",
                "{it}已在允许的最深层级 {limit}（maxDepth）。请在更上层拆分，或调高上限。"
            ),
            Self::MaxBranches(parent, limit) => say!(
                lang,
                "That would give {parent} more than {limit} branches (maxBranches). Add fewer, discard one, or raise the limit.",
                "这会使 {parent} 的分支超过 {limit} 个（maxBranches）。请少加几个、舍弃一个，或调高上限。"
            ),
            Self::MaxNodes(limit) => say!(
                lang,
                "That would take this brainstorm past {limit} nodes (maxNodes). Add fewer, start another, or raise the limit.",
                "这会使节点超过 {limit} 个（maxNodes）。请少加几个、另起一次，或调高上限。"
            ),
        }
    }
}
