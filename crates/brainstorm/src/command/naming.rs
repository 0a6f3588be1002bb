//! Finding the branches that typed words name. Titles may themselves hold colons and commas.

use tiller_text::{say, typed};

use crate::member::Member;
use crate::text;
use crate::tree::Node;
use crate::wire::{MAX_TITLE_CHARS, NodeId};

/// Bounds the readings tried, however many colons or commas the text holds.
const MOST_SEPARATORS: usize = 16;
const MOST_LISTED: usize = 8;
const QUOTES: [char; 10] = ['"', '\'', '`', '“', '”', '‘', '’', '「', '」', '＂'];

/// What people put at the end of a line without meaning it as part of a name.
pub(super) const SENTENCE_ENDS: [char; 4] = ['。', '.', '!', '！'];

fn id_in(key: &str) -> Option<NodeId> {
    key.strip_prefix('#').unwrap_or(key).trim_end_matches(SENTENCE_ENDS).trim().parse().ok().map(NodeId)
}

/// A title without a closing `。`, or the one pair of quotes that it was typed in.
pub(super) fn unquoted(title: &str) -> &str {
    let title = text::without_full_stop(title);
    let inside = |(open, close): (char, char)| {
        title.trim().strip_prefix(open)?.strip_suffix(close).filter(|text| !text.contains([open, close]))
    };
    [('"', '"'), ('\'', '\''), ('“', '”'), ('「', '」'), ('＂', '＂')]
        .into_iter()
        .find_map(inside)
        .unwrap_or(title)
}

impl<'a> Member<'a> {
    fn matching(&self, name: &str) -> Vec<&'a Node> {
        // Spacing aside, nothing this long is a title.
        if name.len() > MAX_TITLE_CHARS * 16 {
            return Vec::new();
        }
        let key = text::title_key(name);
        let bare = key.trim_matches(QUOTES).trim();
        let numbered = id_in(bare).and_then(|id| self.tree.get(id));
        // `#3` is always the id, so every node has a name that cannot be ambiguous.
        if bare.starts_with('#') && numbered.is_some() {
            return numbered.into_iter().collect();
        }
        let titled =
            |wanted: &str| -> Vec<_> { self.tree.nodes.iter().filter(|node| node.key == wanted).collect() };
        let unclosed = key.trim_end_matches(SENTENCE_ENDS).trim();
        let readings = [&key, bare, unclosed, unclosed.trim_matches(QUOTES).trim()];
        let mut found = readings.into_iter().map(titled).find(|found| !found.is_empty()).unwrap_or_default();
        if let Some(numbered) = numbered.filter(|numbered| found.iter().all(|node| node.id != numbered.id)) {
            found.push(numbered);
        }
        found
    }

    /// The latest of the session's trees that has a node of this name.
    pub(super) fn tree_with(&self, name: &str) -> Option<Member<'a>> {
        Member::all(self.forest, self.situation).rev().find(|member| !member.matching(name).is_empty())
    }

    pub(super) fn branch_named(&self, name: &str) -> Result<NodeId, String> {
        let found = self.matching(name);
        if let [only] = found[..] {
            return Ok(only.id);
        }
        let name = text::clip(&text::one_line(text::head(name, MAX_TITLE_CHARS * 2)), MAX_TITLE_CHARS);
        if !found.is_empty() {
            let ids: Vec<_> = found.iter().take(MOST_LISTED).map(|node| node.id.to_string()).collect();
            let ids = ids.join(", ");
            return Err(say!(
                self.lang,
                "“{name}” names more than one branch: {ids}. Use the id.",
                "“{name}”对应多个分支：{ids}。请改用编号。"
            ));
        }
        if let Some(id) = id_in(&typed::fold(&name)) {
            return self.get(id).map(|node| node.id);
        }
        let nearest = typed::nearest(&name, self.tree.nodes.iter().map(|node| node.title.as_str()));
        let nearest = self.tree.nodes.iter().find(|node| Some(node.title.as_str()) == nearest);
        let nearest = nearest.unwrap_or(self.node).label();
        Err(say!(
            self.lang,
            "No branch is called “{name}”. The nearest is {nearest}; /brainstorm status lists them all.",
            "没有名为“{name}”的分支。最接近的是 {nearest}；/brainstorm status 会列出全部。"
        ))
    }

    /// Names separated by commas or plus signs; ids need only spaces.
    pub(super) fn branches_named(&self, list: &str) -> Result<Vec<NodeId>, String> {
        let is_separator = |c: char| matches!(c, ',' | '，' | '、' | '+' | '＋' | '\n');
        let mut ids = Vec::new();
        let mut rest = list.trim();
        while !rest.is_empty() {
            if ids.len() > self.tree.nodes.len() {
                return Err(say!(
                    self.lang,
                    "That lists more branches than there are. Name each once.",
                    "列出的分支比实际的还多。每个只需写一次。"
                ));
            }
            let ends = rest.match_indices(is_separator).map(|(end, _)| end).chain([rest.len()]);
            let ends: Vec<_> = ends.take(MOST_SEPARATORS).collect();
            let longest = ends.iter().rev().find(|&&end| !self.matching(&rest[..end]).is_empty());
            let (name, after) = rest.split_at(*longest.unwrap_or(&ends[0]));
            let numbers: Option<Vec<_>> =
                name.split_whitespace().map(|word| id_in(&typed::fold(word))).collect();
            match numbers.filter(|_| longest.is_none()) {
                Some(numbers) => ids.extend(numbers),
                None => ids.push(self.branch_named(name)?),
            }
            rest = after.trim_start_matches(|c: char| is_separator(c) || c.is_whitespace());
        }
        Ok(ids)
    }

    /// Splits at the one colon whose left side `read` accepts. `None` if there is no colon.
    pub(super) fn before_colon<'t, T>(
        &self,
        input: &'t str,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<(T, &'t str)>, String> {
        let mut readings = Vec::new();
        let mut first_refusal = None;
        for (at, colon) in input.match_indices([':', '：']).take(MOST_SEPARATORS) {
            match read(&input[..at]) {
                Ok(target) => readings.push((at, target, input[at + colon.len()..].trim())),
                Err(why) => first_refusal = first_refusal.or(Some(why)),
            }
        }
        if let [(short, ..), (long, ..), ..] = readings[..] {
            let (short, long) = (text::one_line(&input[..short]), text::one_line(&input[..long]));
            return Err(say!(
                self.lang,
                "That could mean “{short}” or “{long}”. Use the branch's id.",
                "这既可能指“{short}”，也可能指“{long}”。请改用分支编号。"
            ));
        }
        match readings.pop() {
            Some((_, target, rest)) => Ok(Some((target, rest))),
            None => first_refusal.map_or(Ok(None), Err),
        }
    }
}
