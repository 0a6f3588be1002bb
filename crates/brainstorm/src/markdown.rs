//! Markdown to nodes that are safe to draw.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::text;
use crate::wire::{MarkdownNode, MarkdownTag};

/// Deeper elements give their content to the one above, so no reader recurses far.
const DEEPEST: usize = 12;
const GIST_CHARS: usize = 140;
/// How much of a handoff is read to find its gist.
const GIST_SOURCE_CHARS: usize = 600;

fn parser(source: &str) -> Parser<'_> {
    Parser::new_ext(
        source,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS,
    )
}

#[derive(Default)]
struct Builder {
    /// The children of the innermost open element.
    nodes: Vec<MarkdownNode>,
    /// Each open element, with the siblings that came before it.
    open: Vec<(MarkdownTag, Vec<MarkdownNode>)>,
    /// For each tag the parser has open, whether it opened an element.
    kept: Vec<bool>,
    code: Option<String>,
    in_table_head: bool,
}

pub fn parse(source: &str) -> Vec<MarkdownNode> {
    let mut builder = Builder::default();
    for event in parser(source) {
        builder.take(event);
    }
    builder.nodes
}

impl Builder {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => self.code = Some(String::new()),
            Event::End(TagEnd::CodeBlock) => {
                let code = self.code.take().unwrap_or_default();
                self.nodes.push(MarkdownNode::CodeBlock(code.trim_end_matches('\n').to_owned()));
            }
            Event::Start(tag) => {
                let tag = self.element(tag).filter(|_| self.open.len() < DEEPEST);
                self.kept.push(tag.is_some());
                if let Some(tag) = tag {
                    self.open.push((tag, std::mem::take(&mut self.nodes)));
                }
            }
            Event::End(_) => self.close(),
            Event::Text(text)
            | Event::Html(text)
            | Event::InlineHtml(text)
            | Event::InlineMath(text)
            | Event::DisplayMath(text)
            | Event::FootnoteReference(text) => self.text(&text),
            Event::Code(code) => self.nodes.push(MarkdownNode::Code(code.into_string())),
            Event::SoftBreak | Event::HardBreak => self.nodes.push(MarkdownNode::LineBreak),
            Event::Rule => self.nodes.push(MarkdownNode::Rule),
            Event::TaskListMarker(ticked) => self.nodes.push(MarkdownNode::Checkbox(ticked)),
        }
    }

    fn text(&mut self, text: &str) {
        match (&mut self.code, self.nodes.last_mut()) {
            (Some(before), _) | (None, Some(MarkdownNode::Text(before))) => before.push_str(text),
            _ => self.nodes.push(MarkdownNode::Text(text.to_owned())),
        }
    }

    fn close(&mut self) {
        if self.kept.pop() == Some(true)
            && let Some((tag, siblings)) = self.open.pop()
        {
            let mut children = std::mem::replace(&mut self.nodes, siblings);
            if let (MarkdownTag::Link(url), true) = (&tag, children.is_empty()) {
                children.push(MarkdownNode::Text(url.clone()));
            }
            self.nodes.push(MarkdownNode::Element(tag, children));
        }
    }

    fn element(&mut self, tag: Tag) -> Option<MarkdownTag> {
        Some(match tag {
            Tag::Paragraph | Tag::HtmlBlock => MarkdownTag::Paragraph,
            Tag::Heading { level, .. } => MarkdownTag::Heading(level as u8),
            Tag::BlockQuote(_) => MarkdownTag::Quote,
            Tag::List(None) => MarkdownTag::BulletList,
            Tag::List(Some(first)) => MarkdownTag::NumberedList(u32::try_from(first).unwrap_or(1)),
            Tag::Item => MarkdownTag::Item,
            Tag::Table(_) => MarkdownTag::Table,
            Tag::TableHead | Tag::TableRow => {
                self.in_table_head = tag == Tag::TableHead;
                MarkdownTag::Row
            }
            Tag::TableCell if self.in_table_head => MarkdownTag::HeaderCell,
            Tag::TableCell => MarkdownTag::Cell,
            Tag::Emphasis => MarkdownTag::Emphasis,
            Tag::Strong => MarkdownTag::Strong,
            Tag::Strikethrough => MarkdownTag::Strikethrough,
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                self.link(&format!("mailto:{dest_url}"))?
            }
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => self.link(&dest_url)?,
            _ => return None,
        })
    }

    fn link(&self, url: &str) -> Option<MarkdownTag> {
        let (scheme, rest) = url.split_once(':')?;
        let scheme = scheme.to_ascii_lowercase();
        let nested = self.open.iter().any(|(tag, _)| matches!(tag, MarkdownTag::Link(_)));
        (["http", "https", "mailto"].contains(&scheme.as_str()) && !nested)
            .then(|| MarkdownTag::Link(format!("{scheme}:{rest}")))
    }
}

/// The opening words as plain text. Headings count only when there is nothing else, since most
/// handoffs share them.
pub(crate) fn gist(source: &str) -> String {
    let (mut headings, mut body) = (String::new(), String::new());
    let mut in_heading = false;
    for event in parser(text::head(source, GIST_SOURCE_CHARS)) {
        let words = if in_heading { &mut headings } else { &mut body };
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                words.push_str(&text);
            }
            Event::Start(Tag::Heading { .. }) => in_heading = true,
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. })
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link) => {}
            other => {
                words.push(' ');
                in_heading &= !matches!(other, Event::End(TagEnd::Heading(_)));
            }
        }
    }
    text::clip(&text::one_line(if body.trim().is_empty() { &headings } else { &body }), GIST_CHARS)
}
