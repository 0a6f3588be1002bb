//! What a branch or a plan session was given, read back from its first notice for the person to see.

use crate::delivery::opens_a_member;
use crate::wire::HandoffKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GivenKind {
    Topic,
    WordsAtSplit,
    Constraint,
    Handoff(HandoffKind),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Given<'a> {
    pub kind: GivenKind,
    /// The id and quoted title of the node that wrote it. Empty for the session's own.
    pub from: &'a str,
    pub text: &'a str,
}

/// How the line above each fence begins. Stored notices have these, so none may be dropped.
const LEADS: [(&str, GivenKind); 8] = [
    ("The brainstorm's topic", GivenKind::Topic),
    ("What the user said", GivenKind::WordsAtSplit),
    ("The user's constraint", GivenKind::Constraint),
    ("Handoff from", GivenKind::Handoff(HandoffKind::Inherited)),
    ("This branch's stored state", GivenKind::Handoff(HandoffKind::State)),
    ("Current state", GivenKind::Handoff(HandoffKind::State)),
    ("This branch's stored conclusion", GivenKind::Handoff(HandoffKind::Conclusion)),
    ("Conclusion", GivenKind::Handoff(HandoffKind::Conclusion)),
];

/// Empty for any other notice.
pub fn given(notice: &str) -> Vec<Given<'_>> {
    let mut found = Vec::new();
    let mut rest = if opens_a_member(notice) { notice } else { "" };
    while let Some((lead, text, after)) = next_fence(rest) {
        let kind = LEADS.iter().find(|(opening, _)| lead.starts_with(opening));
        let from = lead.find('#').zip(lead.rfind('"')).and_then(|(start, end)| lead.get(start..=end));
        found.extend(kind.map(|&(_, kind)| Given { kind, from: from.unwrap_or_default(), text }));
        rest = after;
    }
    found
}

/// The line above the next fence, the text inside it, and what follows.
fn next_fence(notice: &str) -> Option<(&str, &str, &str)> {
    let (before, fenced) = notice.split_at(notice.find("\n````")?);
    let (fence, inside) = fenced.split_at(fenced[1..].find('\n')? + 1);
    let (text, after) = inside[1..].split_once(fence)?;
    Some((before.rsplit('\n').next()?, text, after))
}
