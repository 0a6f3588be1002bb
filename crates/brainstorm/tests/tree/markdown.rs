use tiller_brainstorm::markdown::parse;
use tiller_brainstorm::wire::MarkdownNode::{self, *};
use tiller_brainstorm::wire::MarkdownTag::*;

use crate::host::Host;

fn text(text: &str) -> MarkdownNode {
    Text(text.into())
}

fn paragraph(children: Vec<MarkdownNode>) -> Vec<MarkdownNode> {
    vec![Element(Paragraph, children)]
}

#[test]
fn structure_survives() {
    let row = |cell, word| Element(Row, vec![Element(cell, vec![text(word)])]);
    assert_eq!(
        parse("## H\n\n3. [x] **b** `c`\n\n| h |\n|-|\n| d |\n\n```rust\n<x>\n```"),
        [
            Element(Heading(2), vec![text("H")]),
            Element(
                NumberedList(3),
                vec![Element(
                    Item,
                    vec![Checkbox(true), Element(Strong, vec![text("b")]), text(" "), Code("c".into())]
                )]
            ),
            Element(Table, vec![row(HeaderCell, "h"), row(Cell, "d")]),
            CodeBlock("<x>".into()),
        ]
    );
}

#[test]
fn html_is_text() {
    for html in ["<script>alert(1)</script>", "a <img src=x onerror=alert(1)> b"] {
        assert_eq!(parse(html), paragraph(vec![text(html)]));
    }
}

#[test]
fn only_web_and_mail_links_are_links_and_images_do_not_load() {
    for url in
        ["javascript:alert(1)", "JaVaScRiPt:x", "java&#9;script:x", "data:text/html,x", "//host", "file:///x"]
    {
        assert_eq!(parse(&format!("[a]({url})")), paragraph(vec![text("a")]), "{url}");
    }
    let link = |url: &str, label| paragraph(vec![Element(Link(url.into()), vec![text(label)])]);
    assert_eq!(parse("![a](HTTPS://example.com/i)"), link("https://example.com/i", "a"));
    assert_eq!(parse("![](https://example.com/i)"), link("https://example.com/i", "https://example.com/i"));
    assert_eq!(parse("[![a](https://example.com/i)](https://example.com)"), link("https://example.com", "a"));
    assert_eq!(parse("<a@example.com>"), link("mailto:a@example.com", "a@example.com"));
}

#[test]
fn nesting_is_bounded_and_keeps_the_text() {
    let (mut nodes, mut depth) = (parse(&(">".repeat(7000) + " deep")), 0);
    while let [Element(_, children)] = &mut nodes[..] {
        (nodes, depth) = (std::mem::take(children), depth + 1);
    }
    assert_eq!((nodes, depth), (vec![text("deep")], 12));
}

#[test]
fn a_gist_is_plain_and_skips_the_headings() {
    for (conclusion, gist) in [
        ("## Summary\nUse a **que**ue.\n## Risks\n- one\n- `two`", "Use a queue. one two"),
        ("# Only a heading", "Only a heading"),
    ] {
        let mut host = Host::with(&["A"]);
        host.conclude(1, conclusion);
        assert_eq!(host.node(1).gist, gist);
    }
}
