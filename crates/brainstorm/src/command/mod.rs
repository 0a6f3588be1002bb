//! `/brainstorm`: plain words to actions.

mod naming;
mod verbs;

use std::collections::BTreeSet;

use tiller_text::{Words, say, typed};

use self::naming::{SENTENCE_ENDS, unquoted};
use self::verbs::Verb;
use crate::act;
use crate::draft::{self, Decided, Draft};
use crate::forest::Forest;
use crate::member::Member;
use crate::situation::{BrainstormSituation, TreeSurvey};
use crate::wire::{BrainstormAction, HandoffKind, NodeId, TrialChoice};

pub(crate) fn run(forest: &Forest, situation: &BrainstormSituation, input: &str) -> Decided {
    let (word, rest) = typed::split_verb(input);
    let found = Member::find(forest, situation);
    let verb = match word.as_str() {
        "" if found.is_ok() => Verb::Status,
        "" => Verb::Help,
        word => Verb::named(word, input, situation.lang)?,
    };
    match (verb, found) {
        (Verb::Help, _) => Draft::default().saying(verbs::usage(situation.lang)),
        (Verb::Start, _) => act::act(forest, situation, BrainstormAction::Start { topic: rest.to_owned() }),
        (_, Ok(member)) => member.command(verb, rest),
        (Verb::Split | Verb::Suggest, Err(_)) => {
            draft::in_new_tree(forest, situation, "", "", situation.lang, |member| member.command(verb, rest))
        }
        (_, Err(outside)) => Err(outside.explain(situation.lang)),
    }
    .map(Draft::unannounced)
}

pub fn command_description() -> Words {
    Words::from_fn(|lang| {
        say!(
            lang,
            "Explore directions in separate sessions, try them in code, then merge and plan",
            "在独立的会话中探索多个方向，用代码试做，合并后制定计划"
        )
    })
}

pub(crate) fn survey(input: &str) -> TreeSurvey {
    let (word, _) = typed::split_verb(input);
    let verb = if word.is_empty() { Some(Verb::Status) } else { Verb::find(&word) };
    let replies = matches!(verb, Some(Verb::Show | Verb::Compare | Verb::Export));
    let evidence = replies || verb == Some(Verb::Status);
    TreeSurvey {
        every_tree: evidence || matches!(verb, Some(Verb::List | Verb::Diff | Verb::Apply)),
        replies,
        evidence,
    }
}

/// Whether the command's output is Markdown to be drawn. An export is its source, to be copied.
pub fn prints_reports(input: &str) -> bool {
    matches!(Verb::find(&typed::split_verb(input).0), Some(Verb::Show | Verb::Compare))
}

impl Member<'_> {
    fn command(&self, verb: Verb, rest: &str) -> Decided {
        use BrainstormAction as A;
        let bare = typed::fold(rest);
        let bare = bare.trim_end_matches(SENTENCE_ENDS).trim();
        let rest = if bare.is_empty() { "" } else { rest };
        let print = |text: String| Draft::new(self).saying(text);
        let misuse = || verb.misuse(self.lang);
        let named = || if rest.is_empty() { Err(misuse()) } else { self.branch_named(rest) };
        let named_or_here = || if rest.is_empty() { Ok(self.node.id) } else { self.branch_named(rest) };
        let all = bare == "all";
        // Reading reaches the session's earlier trees too.
        let holder = self.tree_with(rest).filter(|_| !rest.is_empty());
        let tree = || if rest.is_empty() { Ok(self) } else { holder.as_ref().ok_or_else(misuse) };
        self.act(match verb {
            Verb::Help => return print(verbs::usage(self.lang)),
            Verb::List if rest.is_empty() || all => return print(self.list()),
            Verb::List => return Err(misuse()),
            Verb::Status => return print(tree()?.outline()),
            Verb::Export if all => return print(self.markdown_of_all()),
            Verb::Export => return print(tree()?.markdown()),
            Verb::Show if rest.is_empty() => return print(self.shown(self.node)),
            Verb::Show => {
                let holder = holder.as_ref().unwrap_or(self);
                return print(holder.shown(holder.get(holder.branch_named(rest)?)?));
            }
            Verb::Compare => {
                let nodes = self.distinct(&self.branches_named(rest)?)?;
                return if nodes.len() < 2 { Err(misuse()) } else { print(self.comparison(&nodes)) };
            }
            Verb::Apply if bare == "undo" => A::UndoApply,
            Verb::Diff | Verb::Apply => {
                let (name, by_model) = without_by_model(rest);
                let holder = self.tree_with(name).filter(|_| !name.is_empty());
                let holder = holder.as_ref().unwrap_or(self);
                let node =
                    if name.is_empty() { self.node } else { holder.get(holder.branch_named(name)?)? };
                return match (verb, by_model) {
                    _ if name.is_empty() && node.parent.is_none() => Err(misuse()),
                    (Verb::Diff, true) => Err(misuse()),
                    (Verb::Apply, false) => holder.apply(node, None),
                    _ => holder.diff(node, by_model),
                };
            }
            Verb::Try if rest.is_empty() => return Err(misuse()),
            Verb::Try => {
                let chosen = |names: &str| match typed::fold(names).trim_end_matches(SENTENCE_ENDS) {
                    "all" => Ok(self.untried()),
                    _ => {
                        Ok(self.distinct(&self.branches_named(names)?)?.iter().map(|node| node.id).collect())
                    }
                };
                let (nodes, words): (Vec<_>, _) = match chosen(rest) {
                    Ok(nodes) => (nodes, ""),
                    Err(why) => self.before_colon(rest, chosen)?.ok_or::<String>(why)?,
                };
                let trials = nodes.into_iter().map(|node| TrialChoice { node, model: None }).collect();
                A::Try { trials, words: words.to_owned() }
            }
            Verb::Start => A::Start { topic: rest.to_owned() },
            Verb::Suggest => {
                let (node, words) = self.under(rest)?;
                A::Suggest { node, words: words.to_owned() }
            }
            Verb::Split => {
                let (node, rest) = self.under(rest)?;
                let (title, words) = title_and_words(rest);
                A::Split { node, title: unquoted(title).to_owned(), words: words.to_owned() }
            }
            Verb::Send => {
                let (node, text) =
                    self.before_colon(rest, |name| self.branch_named(name))?.ok_or_else(misuse)?;
                A::Send { node, text: text.to_owned() }
            }
            Verb::Rename => {
                let (node, title) =
                    self.before_colon(rest, |name| self.branch_named(name))?.ok_or_else(misuse)?;
                A::Rename { node, title: unquoted(title).to_owned() }
            }
            Verb::Correct => {
                let target = |head: &str| {
                    let (name, kind) = head.trim().rsplit_once(char::is_whitespace).unwrap_or(("", head));
                    let kind = handoff_kind(kind).ok_or_else(misuse)?;
                    Ok((if name.is_empty() { self.node.id } else { self.branch_named(name)? }, kind))
                };
                let ((node, kind), text) = self.before_colon(rest, target)?.ok_or_else(misuse)?;
                A::Correct { node, kind, text: text.to_owned(), revision: None }
            }
            Verb::Merge if rest.is_empty() => match self.unmerged().collect::<Vec<_>>()[..] {
                [(parent, _)] => A::MergeAgain { node: parent.id },
                _ => return Err(misuse()),
            },
            Verb::Merge => match self.branches_named(rest) {
                // Naming the branches of a merge that failed repeats it. A colon replaces its constraint.
                Ok(nodes) => match self.unmerged().find(|(_, merge)| same_nodes(&merge.sources, &nodes)) {
                    Some((parent, _)) => A::MergeAgain { node: parent.id },
                    None => A::Merge { nodes, constraint: String::new() },
                },
                Err(why) => {
                    let (nodes, constraint) =
                        self.before_colon(rest, |names| self.branches_named(names))?.ok_or(why)?;
                    A::Merge { nodes, constraint: constraint.to_owned() }
                }
            },
            Verb::Explore if rest.is_empty() && !self.sleeping().is_empty() => {
                return print(self.explorable());
            }
            Verb::Explore if all => A::Explore { nodes: self.sleeping() },
            Verb::Explore => A::Explore { nodes: self.branches_named(rest)? },
            Verb::Stop if all || rest.is_empty() => A::Stop { node: None },
            Verb::Stop => A::Stop { node: Some(named()?) },
            Verb::Enter => A::Enter { node: named()? },
            Verb::Handoff => A::Handoff { node: named_or_here()? },
            Verb::Refresh => A::Refresh { node: named_or_here()? },
            Verb::Return => A::Return { node: named_or_here()? },
            Verb::Plan => A::Plan { node: named_or_here()? },
            Verb::Discard => A::Discard { node: named_or_here()? },
            Verb::Reopen if rest.is_empty() && self.tree.ended => A::Reopen { node: self.tree.root().id },
            Verb::Reopen => A::Reopen { node: named_or_here()? },
            Verb::Restart => A::Restart { node: named()? },
            Verb::End => match bare.trim_start_matches(['-', '—', '–']) {
                "" => A::End,
                "confirm" => A::StopAndEnd,
                _ => return Err(misuse()),
            },
        })
    }

    fn explorable(&self) -> String {
        let nodes = self.sleeping();
        let unfinished = nodes.iter().filter(|&&id| self.tree.get(id).is_some_and(|node| node.woken)).count();
        let asleep = nodes.len() - unfinished;
        let again = if unfinished == 0 {
            String::new()
        } else {
            say!(self.lang, " Unfinished: {unfinished}.", "未完成：{unfinished} 个。")
        };
        say!(
            self.lang,
            "Asleep: {asleep}.{again} /brainstorm explore all wakes them, each in a session of its own.",
            "休眠中：{asleep} 个。{again}/brainstorm explore all 会唤醒它们，各用一个会话。"
        )
    }

    /// Reads an optional `under <branch>:`. Without a colon or a branch, "under" is just a word.
    fn under<'t>(&self, input: &'t str) -> Result<(NodeId, &'t str), String> {
        let (word, rest) = typed::split_verb(input);
        if word != "under" {
            return Ok((self.node.id, input));
        }
        if let Ok(node) = self.branch_named(rest) {
            return Ok((node, ""));
        }
        Ok(self.before_colon(rest, |name| self.branch_named(name))?.unwrap_or((self.node.id, input)))
    }
}

/// What stands before a closing `--by-model`, and whether that is there.
fn without_by_model(input: &str) -> (&str, bool) {
    let (name, last) = input.rsplit_once(char::is_whitespace).unwrap_or(("", input));
    let flag = typed::fold(last);
    let is_flag = flag.trim_start_matches(['-', '—', '–']).trim_end_matches(SENTENCE_ENDS) == "by-model";
    if is_flag { (name.trim(), true) } else { (input, false) }
}

fn same_nodes(one: &[NodeId], other: &[NodeId]) -> bool {
    BTreeSet::from_iter(one) == BTreeSet::from_iter(other)
}

/// A title may hold a colon, so the person's words follow a line break or a double dash.
fn title_and_words(input: &str) -> (&str, &str) {
    let splits = ["\n", "\r", " -- ", "\u{3000}--\u{3000}", "——", "－－"]
        .into_iter()
        .filter_map(|gap| input.split_once(gap));
    splits.min_by_key(|(title, _)| title.len()).unwrap_or((input, ""))
}

fn handoff_kind(word: &str) -> Option<HandoffKind> {
    match typed::fold(word).as_str() {
        "inherited" | "handoff" => Some(HandoffKind::Inherited),
        "state" => Some(HandoffKind::State),
        "conclusion" | "return" | "brief" => Some(HandoffKind::Conclusion),
        _ => None,
    }
}
