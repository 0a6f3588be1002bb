//! Draws the Markdown that the server parsed. Nothing here reads HTML or loads anything.

use leptos::html::custom;
use leptos::prelude::*;
use tiller_brainstorm::wire::{MarkdownNode, MarkdownTag};

use super::detail::scroller;
use super::kit::{el, text, words};

pub fn markdown(nodes: &[MarkdownNode]) -> AnyView {
    el("div", "tiller-markdown", nodes.iter().map(draw).collect())
}

fn draw(node: &MarkdownNode) -> AnyView {
    match node {
        MarkdownNode::Text(plain) => words(plain),
        MarkdownNode::Code(code) => text("code", "", code),
        MarkdownNode::CodeBlock(code) => text("pre", "", code),
        MarkdownNode::LineBreak => el("br", "", vec![]),
        MarkdownNode::Rule => el("hr", "", vec![]),
        MarkdownNode::Checkbox(ticked) => words(if *ticked { "☑ " } else { "☐ " }),
        MarkdownNode::Element(tag, children) => element(tag, children.iter().map(draw).collect()),
    }
}

fn element(tag: &MarkdownTag, children: Vec<AnyView>) -> AnyView {
    let name = match tag {
        MarkdownTag::Link(address) => {
            let link = custom("a").attr("href", address.clone()).attr("title", address.clone());
            return link
                .attr("target", "_blank")
                .attr("rel", "noopener noreferrer")
                .child(children)
                .into_any();
        }
        MarkdownTag::NumberedList(first) => {
            return custom("ol").attr("start", first.to_string()).child(children).into_any();
        }
        MarkdownTag::Table => return scroller("tiller-table", vec![el("table", "", children)]),
        // The pane's own headings rank above a handoff's.
        MarkdownTag::Heading(..=2) => "h4",
        MarkdownTag::Heading(_) => "h5",
        MarkdownTag::Paragraph => "p",
        MarkdownTag::Quote => "blockquote",
        MarkdownTag::BulletList => "ul",
        MarkdownTag::Item => "li",
        MarkdownTag::Row => "tr",
        MarkdownTag::HeaderCell => "th",
        MarkdownTag::Cell => "td",
        MarkdownTag::Emphasis => "em",
        MarkdownTag::Strong => "strong",
        MarkdownTag::Strikethrough => "del",
    };
    el(name, "", children)
}
