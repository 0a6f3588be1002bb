//! The tree as text: the Markdown export, and what the reading commands print.

use std::fmt::Write;

use tiller_text::say;

use crate::ledger::Ledger;
use crate::member::Member;
use crate::scene::BrainstormScene;
use crate::text;
use crate::tree::{Handoff, Node};
use crate::wire::{Answer, HandoffKind, NodeKind, NodeState, PlanStage, SessionPresence, TreeExport};

const LONGEST_FILE_STEM: usize = 48;

pub fn export(ledger: &Ledger, scene: &BrainstormScene) -> Answer<TreeExport> {
    crate::answer(Member::require(ledger, scene).map(|member| TreeExport {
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
            let _ =
                writeln!(page, "{indent}- {} {} ({})", node.id, escaped(&node.title), self.standing(node));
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

    pub fn comparison(&self, nodes: &[&Node]) -> String {
        let column = |node: &&Node| {
            let report = match node.latest_report() {
                Some((kind, _)) => self.handoff_text(node, kind),
                None => {
                    say!(self.lang, "\nNo state or conclusion yet.\n", "\n还没有状态或结论。\n")
                        + &self.reply_text(node)
                }
            };
            self.heading(node) + &report
        };
        nodes.iter().map(column).collect::<Vec<_>>().join("\n")
    }

    pub fn outline(&self) -> String {
        let line = |node: &Node| {
            let indent = "  ".repeat(node.depth as usize);
            let here = if node.id == self.node.id { self.lang.pick(" ← here", " ← 当前") } else { "" };
            let problem = self.problem(node).map(|problem| format!(" {problem}")).unwrap_or_default();
            format!("{indent}{} {} ({}){here}{problem}", node.id, node.title, self.standing(node))
        };
        self.tree.subtree(self.tree.root()).map(line).collect::<Vec<_>>().join("\n")
    }

    /// Every tree that the session has had.
    pub fn list(&self) -> String {
        let line = |member: Member| {
            let root = member.tree.root();
            let (standing, count) = (member.standing(root), member.tree.nodes.len() - 1);
            let size = if count == 1 {
                say!(self.lang, "1 node", "1 个节点")
            } else {
                say!(self.lang, "{count} nodes", "{count} 个节点")
            };
            format!("{} {} ({standing}{}{size})", root.id, root.title, self.lang.pick(", ", "，"))
        };
        Member::all(self.ledger, self.scene).map(line).collect::<Vec<_>>().join("\n")
    }

    pub fn markdown_of_all(&self) -> String {
        Member::all(self.ledger, self.scene).map(|member| member.markdown()).collect::<Vec<_>>().join("\n")
    }

    fn heading(&self, node: &Node) -> String {
        let lang = self.lang;
        let mut facts = vec![self.standing(node)];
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
        format!("## {} {}\n\n{}\n{problem}", node.id, escaped(&node.title), facts.join(" · "))
    }

    fn handoffs(&self, node: &Node) -> String {
        let lang = self.lang;
        let lead = match node.kind {
            NodeKind::Root => self.lang.pick("Topic", "主题"),
            NodeKind::Branch => self.lang.pick("Said at the split", "拆分时的原话"),
            NodeKind::Brief => self.lang.pick("Constraint", "约束"),
        };
        let words = node.words.as_ref().map(|words| format!("\n**{lead}**\n\n{}\n", quoted(words)));
        let kinds = [HandoffKind::Inherited, HandoffKind::State, HandoffKind::Conclusion];
        let earlier = node.earlier.iter().map(|(kind, handoff)| {
            self.under_heading(
                *kind,
                lang.pick(" (earlier, as you corrected it)", "（较早的版本，由你修正）"),
                handoff,
            )
        });
        let current = kinds.map(|kind| self.handoff_text(node, kind));
        words.into_iter().chain(current).chain(earlier).chain([self.reply_text(node)]).collect()
    }

    fn handoff_text(&self, node: &Node, kind: HandoffKind) -> String {
        let Some(handoff) = node.handoff(kind) else { return String::new() };
        let corrected =
            if handoff.corrected { self.lang.pick(" (corrected)", "（已修正）") } else { "" };
        let is_older = kind == HandoffKind::Conclusion && node.state_is_later;
        let older = if is_older {
            self.lang.pick(" (before its current state)", "（早于当前状态）")
        } else {
            ""
        };
        self.under_heading(kind, &[corrected, older].concat(), handoff)
    }

    fn under_heading(&self, kind: HandoffKind, remark: &str, handoff: &Handoff) -> String {
        let lead = match kind {
            HandoffKind::Inherited => self.lang.pick("Inherited", "继承的交接"),
            HandoffKind::State => self.lang.pick("Current state", "当前状态"),
            HandoffKind::Conclusion => self.lang.pick("Conclusion", "结论"),
        };
        format!("\n**{lead}**{remark}\n\n{}\n", quoted(&handoff.text))
    }

    /// What a branch that has not returned last said, which may be all that it found.
    fn reply_text(&self, node: &Node) -> String {
        let reply = self.reply(node).filter(|_| node.kind == NodeKind::Branch && !node.returned);
        let lead = self.lang.pick("Latest reply", "最新回复");
        reply.map(|reply| format!("\n**{lead}**\n\n{}\n", quoted(&text::tidy(reply)))).unwrap_or_default()
    }

    fn standing(&self, node: &Node) -> String {
        let lang = self.lang;
        let mut words = vec![match (node.kind, self.tree.state(node)) {
            (NodeKind::Root, _) if self.tree.ended => lang.pick("ended", "已结束"),
            (NodeKind::Root, _) => lang.pick("root", "根节点"),
            (_, NodeState::Discarded) => lang.pick("discarded", "已舍弃"),
            (NodeKind::Brief, _) => lang.pick("brief", "简报"),
            _ if self.problem(node).is_some() && !self.running(node) => lang.pick("unfinished", "未完成"),
            (_, NodeState::Asleep) => lang.pick("asleep", "休眠"),
            (_, NodeState::Awake) => lang.pick("awake", "已唤醒"),
            (_, NodeState::Returned) => lang.pick("returned", "已返回"),
        }];
        if self.running(node) {
            words.push(lang.pick("running", "运行中"));
        } else if self.pending(node).is_some() {
            words.push(lang.pick("waiting", "等待中"));
        } else if node.kind == NodeKind::Branch && self.facts_of(node).is_some_and(|facts| facts.background) {
            words.push(lang.pick("background work", "后台运行中"));
        }
        match node.session_id().map(|session| self.presence(session)) {
            Some(SessionPresence::Archived) => words.push(lang.pick("archived", "已归档")),
            Some(SessionPresence::Missing) => words.push(lang.pick("session missing", "会话丢失")),
            Some(SessionPresence::Present) | None => {}
        }
        if let Some(plan) = node.plans.last() {
            let is_running = self.facts(&plan.session).is_some_and(|facts| facts.running);
            words.push(match self.plan_stage(&plan.session) {
                _ if is_running => lang.pick("plan running", "计划运行中"),
                PlanStage::NotStarted => lang.pick("plan not started", "计划尚未开始"),
                PlanStage::Interrupted => lang.pick("plan interrupted", "计划已中断"),
                PlanStage::Planning | PlanStage::BuildEnded => lang.pick("planned", "已有计划"),
            });
            words.extend(self.verdict(node).filter(|_| !is_running));
            words.extend(node.plan_is_outdated().then(|| lang.pick("out of date", "已过时")));
        }
        words.join(lang.pick(", ", "，"))
    }
}
