//! The two tools: what the model is offered, and what a call does.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tiller_text::{Lang, say, typed};

use crate::draft::{self, Decided, Draft};
use crate::forest::Forest;
use crate::member::Member;
use crate::prompt;
use crate::record::{Change, Child, MemberRole};
use crate::situation::BrainstormSituation;
use crate::text;
use crate::tree::Node;
use crate::wire::{Assignment, HandoffKind, NodeId, NodeKind};

/// The most of a person's message that a split copies to its children.
const LONGEST_WORDS: usize = 32_000;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(tsify::Tsify))]
pub struct BrainstormTool {
    pub name: String,
    pub description: String,
    /// A JSON Schema, as JSON.
    pub parameters: String,
}

/// Part of every request, so every word counts.
pub fn split_tool() -> BrainstormTool {
    let direction = json!({
        "type": "object",
        "properties": {
            "title": { "type": "string" },
            "handoff": {
                "type": "string",
                "description": "All the branch will know, in Markdown: objective, decisions, rejected options, exact figures, open questions.",
            },
        },
        "required": ["title", "handoff"],
    });
    BrainstormTool {
        name: "brainstorm_split".into(),
        description:
            "When the user asks to brainstorm or to explore options separately, give 2-4 distinct directions \
            (prefer 4) with short titles. Each becomes its own session, asleep until the user wakes it."
                .into(),
        parameters: json!({
            "type": "object",
            "properties": { "directions": { "type": "array", "items": direction } },
            "required": ["directions"],
        })
        .to_string(),
    }
}

pub fn report_tool() -> BrainstormTool {
    let handoff = format!(
        "Markdown that stands alone and replaces your last report. Use the headings that apply: {}. Keep numbers, \
         names and exceptions exact.",
        prompt::HEADINGS
    );
    BrainstormTool {
        name: "brainstorm_report".into(),
        description: "Report on this brainstorm branch. \"state\" tells sibling branches where you stand: send it after \
            your first useful result and when that changes. \"return\" gives your conclusion to the parent and ends \
            the turn: send it when the user asks you to conclude or to explore on your own."
            .into(),
        parameters: json!({
            "type": "object",
            "properties": {
                "kind": { "type": "string", "enum": ["state", "return"] },
                "handoff": { "type": "string", "description": handoff },
            },
            "required": ["kind", "handoff"],
        })
        .to_string(),
    }
}

#[derive(Deserialize)]
struct SplitArguments {
    directions: Vec<Direction>,
}

#[derive(Deserialize)]
struct Direction {
    title: String,
    handoff: String,
}

#[derive(Deserialize)]
struct ReportArguments {
    kind: String,
    handoff: String,
}

pub(crate) fn parse<'a, T: Deserialize<'a>>(arguments: &'a str, shape: &str) -> Result<T, String> {
    serde_json::from_str(arguments)
        .map_err(|error| format!("Bad arguments: {}. Send {shape}.", text::clip(&error.to_string(), 200)))
}

/// Refusals go to the model, and so are English; the transcript's line is in the person's language.
pub(crate) fn for_model(situation: &BrainstormSituation) -> BrainstormSituation {
    BrainstormSituation { lang: Lang::En, ..situation.clone() }
}

pub(crate) fn split(
    forest: &Forest,
    situation: &BrainstormSituation,
    arguments: &str,
    said: &str,
) -> Decided {
    let SplitArguments { directions } = parse(arguments, r#"{"directions":[{"title":"…","handoff":"…"}]}"#)?;
    let english = for_model(situation);
    let decide = |member: &Member| member.add_directions(&directions, said, situation.lang);
    match draft::open_tree(forest, &english) {
        Some(member) => decide(&member),
        None => draft::in_new_tree(forest, &english, "", said, situation.lang, decide),
    }
    .map_err(|why| format!("{why} Nothing was created."))
}

pub(crate) fn report(forest: &Forest, situation: &BrainstormSituation, arguments: &str) -> Decided {
    let ReportArguments { kind, handoff } =
        parse(arguments, r#"{"kind":"state" or "return","handoff":"…"}"#)?;
    let kind = match typed::fold(&kind).as_str() {
        "state" => HandoffKind::State,
        "return" => HandoffKind::Conclusion,
        _ => return Err(r#"kind must be "state" or "return"."#.into()),
    };
    let english = for_model(situation);
    let unheard =
        |why: String| format!("{why} The report was not stored: give it to the user in your reply.");
    let member = Member::require(forest, &english).map_err(unheard)?;
    if member.role != MemberRole::Branch {
        return Err(unheard("Only a branch can report.".into()));
    }
    member.explained(member.in_play(member.node), member.node).map_err(unheard)?;
    let text = text::handoff(&handoff, situation.config.max_handoff_chars, Lang::En)?;
    member.take_report(kind, text, situation.lang)
}

impl Member<'_> {
    fn add_directions(&self, directions: &[Direction], said: &str, lang: Lang) -> Decided {
        let parent = self.node;
        self.explained(self.in_play(parent), parent)?;
        if directions.is_empty() {
            return Err("There are no directions. Give two to four.".into());
        }
        let mut draft = Draft::new(self);
        let mut children = Vec::new();
        let mut titles = BTreeSet::new();
        for (number, direction) in (1..).zip(directions) {
            let located = |why: String| format!("Direction {number}: {why}");
            let text = text::handoff(&direction.handoff, self.config.max_handoff_chars, Lang::En)
                .map_err(located)?;
            if !titles.insert(text::title_key(&text::one_line(&direction.title))) {
                return Err(located("An earlier one has the same title. Make them differ.".into()));
            }
            if let Some(child) = self.awaiting_handoff(&direction.title, directions.len(), said) {
                let kind = HandoffKind::Inherited;
                draft.changes.push(Change::Write { node: child.id, kind, text, corrected: false });
                continue;
            }
            let title = self.free_title(parent, &direction.title, None).map_err(located)?;
            let node = NodeId(self.next_id.0 + children.len() as u32);
            children.push(Child { node, title, handoff: Some(text) });
            self.explained(self.room(parent, children.len() as u32), parent)?;
        }
        if children.is_empty() {
            draft.ends_turn = said.trim().is_empty();
            return draft.saying("The handoff is stored. The branch sleeps until the user wakes it.".into());
        }
        let made: Vec<_> = children.iter().map(|child| format!("{} “{}”", child.node, child.title)).collect();
        let (count, made) = (made.len(), made.join(", "));
        draft.line = Some(match count {
            1 => say!(lang, "Split off {made}.", "已拆分出 {made}。"),
            _ => say!(lang, "Added {count} directions.", "新增了 {count} 个方向。"),
        });
        draft.changes.push(Change::Split { parent: parent.id, words: self.words_at_split(said), children });
        draft.saying(format!(
            "Created, asleep: {made}. Do not explore them here. Tell the user briefly what each is for; they wake \
             one in the Brainstorm tab or with /brainstorm send. Conclusions will reach you when branches return."
        ))
    }

    /// The child that the person split off and this direction is the handoff for.
    fn awaiting_handoff(&self, title: &str, directions: usize, said: &str) -> Option<&Node> {
        let waits =
            |child: &&Node| child.kind == NodeKind::Branch && child.inherited.is_none() && !child.discarded;
        if let Some(child) = self.tree.child_titled(self.node, &text::one_line(title)) {
            return Some(child).filter(waits);
        }
        // Models reword titles. One direction, in a turn that only a handoff request can have
        // started, answers the oldest such request.
        let asked_only_that = directions == 1 && said.trim().is_empty() && self.pending(self.node).is_none();
        let requested =
            |child: &&Node| self.pending(child).is_some_and(|asked| asked.assignment == Assignment::Handoff);
        self.tree.children(self.node).filter(waits).find(requested).filter(|_| asked_only_that)
    }

    /// What the person said in this turn, else with the request for directions, else when this
    /// branch was made.
    fn words_at_split(&self, said: &str) -> Option<String> {
        let said = text::tidy(said);
        let length = said.chars().count();
        if length > LONGEST_WORDS {
            let tail = &said[text::head(&said, length - LONGEST_WORDS / 2).len()..];
            let head = text::head(&said, LONGEST_WORDS / 2);
            return Some(format!("{head}\n[{} characters left out]\n{tail}", length - LONGEST_WORDS));
        }
        let suggested = self.pending(self.node).filter(|asked| asked.assignment == Assignment::Suggest);
        // The root's words are the topic, which every branch is told anyway.
        let own = self.node.words.as_deref().filter(|_| self.node.kind == NodeKind::Branch);
        Some(said)
            .filter(|said| !said.is_empty())
            .or_else(|| suggested.and_then(|asked| asked.words.clone()))
            .or_else(|| own.map(str::to_owned))
    }

    fn take_report(&self, kind: HandoffKind, text: String, lang: Lang) -> Decided {
        let (node, it) = (self.node, self.node.label());
        let returns = kind == HandoffKind::Conclusion;
        let mut draft = Draft::new(self);
        draft.wake(self, node);
        let repeated = node.handoff(kind).is_some_and(|old| old.text == text) && node.returned == returns;
        if !repeated || node.asked.is_some() {
            draft.changes.push(Change::Write { node: node.id, kind, text, corrected: false });
        }
        if !returns {
            draft.ends_turn = self.pending(node).is_some_and(|asked| asked.assignment == Assignment::Refresh);
            return draft.saying("The state is stored. Sibling branches see it at their next step.".into());
        }
        if node.conclusion.is_none() {
            draft.line = Some(say!(lang, "{it} returned its conclusion.", "{it}已返回结论。"));
        }
        draft.ends_turn = true;
        draft.saying("The conclusion is stored. The parent sees it at its next step.".into())
    }
}
