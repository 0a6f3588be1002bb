//! Reading a trial's diff, bringing it into the workspace, and taking that back.

use tiller_text::say;
use tiller_workspace::{ApplyPreview, RewriteOutcome, Rewritten};

use crate::draft::{Decided, Draft};
use crate::member::Member;
use crate::record::Change;
use crate::situation::{BrainstormStep, TrialCopy, TrialJob};
use crate::tree::Node;
use crate::wire::{NodeId, NodeVerb};
use crate::{prompt, text};

/// A command's output is stored in the session's log.
const LONGEST_PRINTED_DIFF: usize = 1_000_000;
/// A record, a message and the model are given this many names.
const MOST_NAMED: usize = 30;

fn named<'p>(paths: impl ExactSizeIterator<Item = &'p String>) -> String {
    let more = (paths.len() > MOST_NAMED).then(|| "…".to_owned());
    paths.take(MOST_NAMED).map(|path| text::one_line(path)).chain(more).collect::<Vec<_>>().join(", ")
}

impl<'a> Member<'a> {
    /// In any of the root's trees, since a trial can be applied after its own has ended.
    pub fn node_anywhere(&self, id: NodeId) -> Result<&'a Node, String> {
        self.forest.node_anywhere(id).map_or_else(|| self.get(id), Ok)
    }

    pub fn copy_for(&self, verb: NodeVerb, node: &'a Node) -> Result<TrialCopy, String> {
        let node = self.trial_of(node)?;
        self.allow(verb, node)?;
        let last_apply = self.forest.applies().iter().rfind(|it| it.node == node.id && !it.undone);
        Ok(TrialCopy {
            name: node.trial.iter().map(|trial| &trial.copy[..]).collect(),
            last_apply: last_apply.map(|it| it.rewrite.clone()),
        })
    }

    pub fn diff(&self, node: &'a Node, for_model: bool) -> Decided {
        let copy = self.copy_for(if for_model { NodeVerb::Apply } else { NodeVerb::Diff }, node)?.name;
        Draft::new(self).running(TrialJob::Diff { node: self.trial_of(node)?.id, copy, for_model })
    }

    pub fn apply(&self, node: &'a Node, key: Option<String>) -> Decided {
        let copy = self.copy_for(NodeVerb::Apply, node)?;
        Draft::new(self).running(TrialJob::Apply { node: self.trial_of(node)?.id, copy, key })
    }

    pub fn undo_apply(&self) -> Decided {
        let Some(last) = self.forest.last_apply() else {
            return Err(say!(
                self.lang,
                "No trial has been applied, so there is nothing to undo.",
                "还没有应用过试做，无可撤销。"
            ));
        };
        Draft::new(self).running(TrialJob::Undo { node: last.node, rewrite: last.rewrite.clone() })
    }

    /// The files are written. One that was interrupted just after its record is reported twice.
    pub fn written(&self, node: NodeId, Rewritten { id, is_undo, paths }: Rewritten) -> Decided {
        let mut draft = Draft::new(self);
        let is_applied = self.forest.applies().iter().find(|it| it.rewrite == id).map(|it| !it.undone);
        match (is_undo, is_applied) {
            (true, Some(true)) => draft.changes.push(Change::UndoApply { rewrite: id }),
            (false, None) => {
                let (count, files) = (paths.len() as u32, paths.into_iter().take(MOST_NAMED).collect());
                draft.changes.push(Change::Apply { node, rewrite: id, files, count });
            }
            _ => {}
        }
        Ok(draft)
    }

    pub(super) fn applied(
        &self,
        node: &Node,
        preview: &ApplyPreview,
        outcome: Option<&RewriteOutcome>,
    ) -> Decided {
        let (lang, it, id) = (self.lang, node.label(), node.id);
        if !preview.conflicts.is_empty() {
            let files = named(preview.conflicts.iter());
            return Err(say!(
                lang,
                "Nothing was changed: {it} conflicts with the workspace in {files}.\n/brainstorm apply {id} --by-model hands its diff to the model.",
                "未作任何改动：{it}与工作区在 {files} 上有冲突。\n可用 /brainstorm apply {id} --by-model 把它的差异交给模型处理。"
            ));
        }
        let mut lines = match outcome {
            Some(outcome) if outcome.failure.is_some() => return Err(outcome.text(lang)),
            Some(outcome) => {
                let files = named(preview.files.iter().map(|file| &file.path));
                let done = say!(
                    lang,
                    "Applied {it}: {files}. Nothing is committed or checked here yet. /brainstorm apply undo takes it back.",
                    "已应用 {it}：{files}。尚未提交，也未在此处检查。可用 /brainstorm apply undo 撤销。"
                );
                vec![done, outcome.text(lang)]
            }
            None => vec![say!(
                lang,
                "Nothing to apply: {it} has no change that the workspace lacks.",
                "无可应用：{it}没有工作区所缺的改动。"
            )],
        };
        lines.extend(preview.left.iter().take(MOST_NAMED).map(|file| {
            let (path, why) = (text::one_line(&file.path), file.why.text(lang));
            say!(lang, "Left out: {path} ({why})", "未应用：{path}（{why}）")
        }));
        lines.retain(|line| !line.is_empty());
        Draft::new(self).announcing(lines.join("\n"))
    }

    pub(super) fn undone(&self, node: &Node, outcome: &RewriteOutcome) -> Decided {
        let (it, trouble) = (node.label(), outcome.text(self.lang));
        if outcome.failure.is_some() {
            return Err(trouble);
        }
        let done = say!(
            self.lang,
            "Took back {it}: its files are as they were before.",
            "已撤销 {it}：相关文件与应用前相同。"
        );
        Draft::new(self).announcing(format!("{done}\n{trouble}").trim_end().to_owned())
    }

    pub(super) fn print_diff(&self, node: &Node, diff: &str, file: &str, hidden: &[String]) -> Decided {
        let (lang, it) = (self.lang, node.label());
        let mut printed = text::head(diff, LONGEST_PRINTED_DIFF).to_owned();
        if printed.len() < diff.len() {
            printed += &say!(lang, "\n\nThe whole diff is in {file}\n", "\n\n完整的差异在 {file}\n");
        }
        if !hidden.is_empty() {
            let files = named(hidden.iter());
            printed += &say!(
                lang,
                "\nAlso changed, but not shown (binary, large, secret or a link): {files}",
                "\n另有改动但未显示（二进制、过大、疑似机密或链接）：{files}"
            );
        }
        if printed.is_empty() {
            printed = say!(lang, "{it} has changed nothing.", "{it}没有任何改动。");
        }
        Draft::new(self).saying(printed)
    }

    pub(super) fn hand_over(&self, node: &Node, diff: &str, file: &str, hidden: &[String]) -> Decided {
        let (lang, it, id) = (self.lang, node.label(), node.id);
        if diff.is_empty() {
            return Err(say!(lang, "{it} has no diff to hand over.", "{it}没有可交给模型的差异。"));
        }
        let session = self.tree.root_session.clone();
        let fits = text::head(diff, self.config.max_handoff_chars as usize).len() == diff.len();
        let mut draft = Draft::new(self);
        draft.then.push(BrainstormStep::Inform {
            session: session.clone(),
            text: prompt::trial_diff(node, fits.then_some(diff), file, &named(hidden.iter())),
            summary: say!(lang, "The diff of {id}", "{id} 的差异"),
        });
        // In the person's voice, so it holds nothing that a model wrote.
        let text = say!(
            lang,
            "Make the changes of trial {id} in this workspace. Keep the other edits here, resolve the conflicts, and run the tests.",
            "请在此工作区中实现试做 {id} 的改动：保留这里的其他修改，解决冲突，然后运行测试。"
        );
        draft.then.push(BrainstormStep::Say { session, text });
        draft.saying(say!(
            lang,
            "Handed the diff of {it} to the root's model.",
            "已把 {it}的差异交给根会话的模型。"
        ))
    }
}
