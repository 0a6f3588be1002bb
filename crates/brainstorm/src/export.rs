//! The tree as text: the Markdown export, and what the reading commands print.

use std::fmt::Write;

use tiller_text::say;

use crate::forest::Forest;
use crate::member::Member;
use crate::situation::BrainstormSituation;
use crate::text;
use crate::tree::{Handoff, Node};
use crate::wire::{Answer, HandoffKind, NodeKind, NodeState, PlanStage, SessionPresence, TreeExport};

const LONGEST_FILE_STEM: usize = 48;

pub fn export(forest: &Forest, situation: &BrainstormSituation) -> Answer<TreeExport> {
    crate::answer(Member::require(forest, situation).map(|member| TreeExport {
        file_name: file_name(&member.tree.root().title),
        markdown: member.markdown(),
    }))
}

fn file_name(title: &str) -> String {
    let title = title.to_lowercase();
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !["", "brainstorm"].contains(word));
    let stem = std::iter::once("brainstorm").chain(words).collect::<Vec<_>>().join("-");
    format!("{}.md", text::head(&stem, LONGEST_FILE_STEM).trim_end_matches('-'))
}

/// A title as Markdown text.
fn escaped(title: &str) -> String {
    let mut text = String::new();
    for (at, c) in title.char_indices() {
        if "\\`*_[]<>~#".contains(c) || begins_entity(&title[at..]) {
            text.push('\\');
        }
        text.push(c);
    }
    text
}

/// As `&copy;` does, which Markdown would turn into another character.
fn begins_entity(text: &str) -> bool {
    let name = text.strip_prefix('&').and_then(|rest| rest.split_once(';')).map(|(name, _)| name);
    name.is_some_and(|name| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric()))
}

/// Quoting keeps a handoff's own headings and unclosed fences from reaching the rest of the page.
fn quoted(text: &str) -> String {
    text.lines()
        .map(|line| if line.is_empty() { ">".into() } else { format!("> {line}") })
        .collect::<Vec<_>>()
        .join("\n")
}

impl Member<'_> {
    pub fn markdown(&self) -> String {
        let root = self.tree.root();
        let mut page = format!("# {}\n", escaped(&root.title));
        if !root.children.is_empty() {
            page.push('\n');
        }
        for node in self.tree.subtree(root).skip(1) {
            let indent = "  ".repeat(node.depth as usize - 1);
            let _ = writeln!(page, "{indent}- {} {} ({})", node.id, escaped(&node.title), self.status(node));
        }
        page += &self.handoffs(root);
        for node in self.tree.subtree(root).skip(1) {
            let _ = write!(page, "\n{}", self.section(node));
        }
        page
    }

    pub fn section(&self, node: &Node) -> String {
        self.heading(node) + &self.handoffs(node)
    }

    /// With its trials.
    pub fn shown(&self, node: &Node) -> String {
        self.with_trials(node).map(|node| self.section(node)).collect::<Vec<_>>().join("\n")
    }

    pub fn comparison(&self, nodes: &[&Node]) -> String {
        let column = |node: &Node| {
            let report = match node.latest_report() {
                Some((kind, _)) => self.handoff_text(node, kind),
                None if node.kind == NodeKind::Trial => self.reply_text(node),
                None => {
                    say!(self.lang, "\nNo state or conclusion yet.\n", "\n还没有状态或结论。\n")
                        + &self.reply_text(node)
                }
            };
            self.heading(node) + &report
        };
        let is_listed = |trial: &Node| nodes.iter().any(|node| node.id == trial.id);
        let columns = nodes
            .iter()
            .flat_map(|node| self.with_trials(node).filter(|it| it.id == node.id || !is_listed(it)));
        let note = Some(self.different_starts(nodes)).filter(|note| !note.is_empty()).map(|note| note + "\n");
        note.into_iter().chain(columns.map(column)).collect::<Vec<_>>().join("\n")
    }

    pub fn outline(&self) -> String {
        let line = |node: &Node| {
            let indent = "  ".repeat(node.depth as usize);
            let here =
                if node.id == self.node.id { say!(" ← here", " ← 当前").get(self.lang) } else { "" };
            let problem = self.problem(node).map(|problem| format!(" {problem}")).unwrap_or_default();
            format!("{indent}{} {} ({}){here}{problem}", node.id, node.title, self.status(node))
        };
        self.tree.subtree(self.tree.root()).map(line).collect::<Vec<_>>().join("\n")
    }

    /// Every tree that the session has had.
    pub fn list(&self) -> String {
        let line = |member: Member| {
            let root = member.tree.root();
            let (status, count) = (member.status(root), member.tree.nodes.len() - 1);
            let size = if count == 1 {
                say!(self.lang, "1 node", "1 个节点")
            } else {
                say!(self.lang, "{count} nodes", "{count} 个节点")
            };
            format!("{} {} ({status}{}{size})", root.id, root.title, say!(", ", "，").get(self.lang))
        };
        Member::all(self.forest, self.situation).map(line).collect::<Vec<_>>().join("\n")
    }

    pub fn markdown_of_all(&self) -> String {
        Member::all(self.forest, self.situation)
            .map(|member| member.markdown())
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn heading(&self, node: &Node) -> String {
        let lang = self.lang;
        let mut facts = vec![self.status(node)];
        if let Some(parent) = node.parent {
            facts.push(say!(lang, "under {parent}", "上级 {parent}"));
        }
        if !node.sources.is_empty() {
            let sources = node.sources.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
            facts.push(say!(lang, "merged from {sources}", "合并自 {sources}"));
        }
        if let Some(spent) = self.facts_of(node).map(|facts| facts.tokens).filter(|spent| spent.fresh > 0) {
            let (fresh, cached) = (spent.fresh, spent.cached);
            facts.push(say!(
                lang,
                "{fresh} tokens, plus {cached} cached",
                "{fresh} token，另有 {cached} 来自缓存"
            ));
        }
        let problem =
            self.problem(node).map(|problem| format!("\n{}\n", escaped(&problem))).unwrap_or_default();
        let evidence = self.evidence_text(node, escaped);
        format!("## {} {}\n\n{}\n{problem}{evidence}", node.id, escaped(&node.title), facts.join(" · "))
    }

    fn handoffs(&self, node: &Node) -> String {
        let lang = self.lang;
        let lead = match node.kind {
            NodeKind::Root => say!("Topic", "主题").get(self.lang),
            NodeKind::Branch => say!("Said at the split", "拆分时的原话").get(self.lang),
            NodeKind::Trial => say!("Your words", "你的原话").get(self.lang),
            NodeKind::Brief => say!("Constraint", "约束").get(self.lang),
        };
        let words = node.words.as_ref().map(|words| format!("\n**{lead}**\n\n{}\n", quoted(words)));
        let kinds = [HandoffKind::Inherited, HandoffKind::State, HandoffKind::Conclusion];
        let earlier = node.earlier.iter().map(|(kind, handoff)| {
            self.under_heading(
                *kind,
                say!(" (earlier, as you corrected it)", "（较早的版本，由你修正）").get(lang),
                handoff,
            )
        });
        let current = kinds.map(|kind| self.handoff_text(node, kind));
        words.into_iter().chain(current).chain(earlier).chain([self.reply_text(node)]).collect()
    }

    fn handoff_text(&self, node: &Node, kind: HandoffKind) -> String {
        let Some(handoff) = node.handoff(kind) else { return String::new() };
        let corrected =
            if handoff.corrected { say!(" (corrected)", "（已修正）").get(self.lang) } else { "" };
        let is_older = kind == HandoffKind::Conclusion && node.state_is_later;
        let older = if is_older {
            say!(" (before its current state)", "（早于当前状态）").get(self.lang)
        } else {
            ""
        };
        self.under_heading(kind, &[corrected, older].concat(), handoff)
    }

    fn under_heading(&self, kind: HandoffKind, remark: &str, handoff: &Handoff) -> String {
        let lead = match kind {
            HandoffKind::Inherited => say!("Inherited", "继承的交接").get(self.lang),
            HandoffKind::State => say!("Current state", "当前状态").get(self.lang),
            HandoffKind::Conclusion => say!("Conclusion", "结论").get(self.lang),
        };
        format!("\n**{lead}**{remark}\n\n{}\n", quoted(&handoff.text))
    }

    /// What a branch that has not returned last said, which may be all that it found.
    fn reply_text(&self, node: &Node) -> String {
        let reply = self.reply(node).filter(|_| node.has_own_session() && !node.returned);
        let lead = say!("Latest reply", "最新回复").get(self.lang);
        reply.map(|reply| format!("\n**{lead}**\n\n{}\n", quoted(&text::tidy(reply)))).unwrap_or_default()
    }

    fn status(&self, node: &Node) -> String {
        let lang = self.lang;
        let mut words = vec![match (node.kind, self.tree.state(node)) {
            (NodeKind::Root, _) if self.tree.ended => say!("ended", "已结束").get(lang),
            (NodeKind::Root, _) => say!("root", "根节点").get(lang),
            (_, NodeState::Discarded) => say!("discarded", "已舍弃").get(lang),
            (NodeKind::Brief, _) => say!("brief", "简报").get(lang),
            _ if self.problem(node).is_some() && !self.running(node) => {
                say!("unfinished", "未完成").get(lang)
            }
            (NodeKind::Trial, _) => say!("trial", "试做").get(lang),
            (_, NodeState::Asleep) => say!("asleep", "休眠").get(lang),
            (_, NodeState::Awake) => say!("awake", "已唤醒").get(lang),
            (_, NodeState::Returned) => say!("returned", "已返回").get(lang),
        }];
        if self.running(node) {
            words.push(say!("running", "运行中").get(lang));
        } else if self.pending(node).is_some() {
            words.push(say!("waiting", "等待中").get(lang));
        } else if node.has_own_session() && self.facts_of(node).is_some_and(|facts| facts.background) {
            words.push(say!("background work", "后台运行中").get(lang));
        }
        match node.session_id().map(|session| self.presence(session)) {
            Some(SessionPresence::Archived) => words.push(say!("archived", "已归档").get(lang)),
            Some(SessionPresence::Missing) => words.push(say!("session missing", "会话丢失").get(lang)),
            Some(SessionPresence::Present) | None => {}
        }
        if let Some(trial) = self.trial_view(node) {
            words.extend(trial.sol.map(|sol| sol.verdict.name()));
            words.extend(trial.applied.then(|| say!("applied", "已应用").get(lang)));
        }
        if let Some(plan) = node.plans.last() {
            let is_running = self.facts(&plan.session).is_some_and(|facts| facts.running);
            words.push(match self.plan_stage(&plan.session) {
                _ if is_running => say!("plan running", "计划运行中").get(lang),
                PlanStage::NotStarted => say!("plan not started", "计划尚未开始").get(lang),
                PlanStage::Interrupted => say!("plan interrupted", "计划已中断").get(lang),
                PlanStage::Planning | PlanStage::BuildEnded => say!("planned", "已有计划").get(lang),
            });
            words.extend(self.verdict(node).filter(|_| !is_running).map(|verdict| verdict.name()));
            words.extend(node.plan_is_outdated().then(|| say!("out of date", "已过时").get(lang)));
        }
        words.join(say!(", ", "，").get(lang))
    }
}
