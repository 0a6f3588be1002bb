//! What a trial has to show: for its card, and as text.

use tiller_sol::{SolSummary, SolVerdict};
use tiller_text::{Lang, say};
use tiller_workspace::{LineCounts, TrialCopyState, TrialGaps};

use crate::member::Member;
use crate::situation::TrialFacts;
use crate::tree::Node;
use crate::wire::TrialView;

impl<'a> Member<'a> {
    pub fn trial_facts(&self, node: &Node) -> Option<&'a TrialFacts> {
        let copy = &node.trial.as_ref()?.copy;
        self.situation.trials.iter().find(|facts| facts.copy == *copy)
    }

    pub fn trial_view(&self, node: &Node) -> Option<TrialView> {
        let (trial, facts, session) = (node.trial.as_ref()?, self.trial_facts(node), self.facts_of(node));
        let changes = facts.and_then(|facts| facts.changes.as_ref());
        let counts = changes.into_iter().flat_map(|changes| &changes.files).filter_map(|file| file.lines);
        let picked = trial.model.as_ref().map(|it| it.model.clone());
        let gaps = facts.and_then(|facts| facts.gaps.as_ref());
        let doubt_of = |sol: &SolSummary| match gaps {
            Some(gaps) => gaps.doubt(sol.tests.as_ref().map(|run| run.time), self.lang),
            None => Some(say!(
                self.lang,
                "The trial's copy could not be read just now. Look again.",
                "暂时无法读取这次试做的副本。请稍后再看。"
            )),
        };
        let with_doubt = |sol: SolSummary| match doubt_of(&sol) {
            Some(doubt) if matches!(sol.verdict, SolVerdict::Pass | SolVerdict::Unchanged) => {
                SolSummary { verdict: SolVerdict::Incomplete, next_action: Some(doubt), ..sol }
            }
            _ => sol,
        };
        Some(TrialView {
            model: session.and_then(|session| session.model.clone()).or(picked),
            start: trial.snapshot.clone(),
            copy_state: facts.map(|facts| facts.copy_state).unwrap_or_default(),
            bytes: facts.map_or(0, |facts| facts.bytes),
            lacks: gaps.and_then(TrialGaps::lacking),
            // While it works, an earlier verdict is about to change.
            sol: session
                .filter(|_| !self.running(node))
                .and_then(|session| session.sol.clone())
                .map(with_doubt),
            files: changes.map(|changes| changes.files.len() as u32),
            lines: counts.fold(LineCounts::default(), |sum, lines| LineCounts {
                added: sum.added + lines.added,
                removed: sum.removed + lines.removed,
            }),
            seconds: session.map_or(0, |session| (session.worked_ms / 1000.0).ceil() as u32),
            applied: self.forest.applies().iter().any(|it| it.node == node.id && !it.undone),
        })
    }

    /// A Markdown list. Empty for any other node.
    pub fn evidence_text(&self, node: &Node, escaped: fn(&str) -> String) -> String {
        let Some(trial) = self.trial_view(node) else { return String::new() };
        let rows = trial
            .rows(true, self.lang)
            .into_iter()
            .map(|(name, value)| format!("- {name}: {}\n", escaped(&value)));
        std::iter::once("\n".to_owned()).chain(rows).collect()
    }

    /// Empty unless the trials of these nodes began from different files.
    pub fn different_starts(&self, nodes: &[&Node]) -> String {
        let trials =
            nodes.iter().flat_map(|node| self.with_trials(node)).filter_map(|node| node.trial.as_ref());
        let starts: Vec<_> = trials.map(|trial| trial.snapshot.clone()).collect();
        TrialView::different_starts(&starts, self.lang)
    }

    /// The node, then its trials that are not discarded.
    pub fn with_trials<'n>(&self, node: &'n Node) -> impl Iterator<Item = &'n Node> + use<'n, 'a>
    where
        'a: 'n,
    {
        std::iter::once(node).chain(self.tree.trials(node).filter(|trial| !trial.discarded))
    }
}

impl TrialView {
    /// Each fact that is known, with its name.
    pub fn rows(&self, with_verdict: bool, lang: Lang) -> Vec<(&'static str, String)> {
        let sol = self.sol.as_ref();
        let tests = sol.map(|sol| match &sol.tests {
            Some(run) => format!("{} · {}", run.result, run.command),
            None => say!(lang, "None ran on these files", "没有在这些文件上运行过"),
        });
        let copy = match self.copy_state {
            TrialCopyState::Present => Some(Self::size(self.bytes)),
            TrialCopyState::Removed | TrialCopyState::HalfRemoved => {
                Some(say!(lang, "Removed; the diff is kept", "已删除，差异仍保留"))
            }
            TrialCopyState::Absent => None,
        };
        [
            (say!("Verdict", "判定"), sol.filter(|_| with_verdict).map(|sol| sol.verdict.name().into())),
            (say!("Tests", "测试"), tests),
            (say!("Proof", "证明"), sol.and_then(|sol| sol.proof.clone())),
            (say!("Changed", "改动"), self.changed(lang)),
            (say!("Model", "模型"), self.model.clone()),
            (say!("Time", "用时"), self.time(lang)),
            (say!("Copy", "副本"), copy),
            (say!("Not copied", "未复制"), self.lacks.clone()),
            (say!("Next", "下一步"), sol.and_then(|sol| sol.next_action.clone())),
        ]
        .into_iter()
        .filter_map(|(name, value)| Some((name.get(lang), value?)))
        .collect()
    }

    pub fn changed(&self, lang: Lang) -> Option<String> {
        let LineCounts { added, removed } = self.lines;
        self.files.map(|files| match files {
            1 => say!(lang, "1 file, +{added} −{removed}", "1 个文件，+{added} −{removed}"),
            _ => say!(lang, "{files} files, +{added} −{removed}", "{files} 个文件，+{added} −{removed}"),
        })
    }

    pub fn time(&self, lang: Lang) -> Option<String> {
        match (self.seconds / 60, self.seconds % 60) {
            (0, 0) => None,
            (0, seconds) => Some(say!(lang, "{seconds} s", "{seconds} 秒")),
            (minutes, seconds) => Some(say!(lang, "{minutes} min {seconds} s", "{minutes} 分 {seconds} 秒")),
        }
    }

    pub fn size(bytes: u64) -> String {
        format!("{} MB", bytes.div_ceil(1 << 20))
    }

    /// Empty if all of these snapshots are the same.
    pub fn different_starts(starts: &[String], lang: Lang) -> String {
        if starts.iter().all(|start| *start == starts[0]) {
            return String::new();
        }
        say!(
            lang,
            "These trials began from different states of the workspace, so their results may differ for that reason.",
            "这些试做开始时的工作区状态不同，结果的差别也可能由此而来。"
        )
    }
}
