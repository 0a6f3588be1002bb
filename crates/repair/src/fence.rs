//! Whether Markdown ends inside a fenced code block.
//!
//! A CommonMark parser answers a different question. Models indent fences freely, let code fall out of its list
//! item and nest fences of one length in a `markdown` block; a parser would call those whole replies cut.

/// How far a closing fence may be indented past its opening one. Any further, it is code.
const MAX_EXTRA_INDENT: usize = 3;
const MIN_LENGTH: usize = 3;

#[derive(Clone, Copy)]
struct Fence<'a> {
    marker: char,
    length: usize,
    column: usize,
    quotes: usize,
    info: &'a str,
}

pub(crate) fn ends_inside_fence(text: &str) -> bool {
    let mut open: Vec<Fence> = Vec::new();
    for line in text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()) {
        let margin = &line[..line.len() - line.trim_start_matches([' ', '\t', '>']).len()];
        let quotes = margin.matches('>').count();
        // A block quote takes its fence with it when it ends.
        if open.first().is_some_and(|outer| quotes < outer.quotes) {
            open.clear();
        }
        let Some(&inner) = open.last() else {
            open.extend(opening(line));
            continue;
        };
        let Some(fence) = Fence::at(line, margin.len()).filter(|fence| fence.pairs_with(&inner)) else {
            continue;
        };
        if fence.info.is_empty() {
            open.pop();
        } else if ["md", "markdown"].iter().any(|name| inner.info.eq_ignore_ascii_case(name)) {
            open.push(fence);
        }
    }
    !open.is_empty()
}

fn opening(line: &str) -> Option<Fence<'_>> {
    let mut rest = line.trim_start_matches([' ', '\t', '>']);
    while let Some(item) = strip_list_marker(rest) {
        rest = item.trim_start_matches([' ', '\t', '>']);
    }
    Fence::at(line, line.len() - rest.len()).or_else(|| opening_after_colon(line))
}

/// "Run this: ```sh", with the code on the next line.
fn opening_after_colon(line: &str) -> Option<Fence<'_>> {
    let start = line.find("```")?;
    let fence = Fence::at(line, start)?;
    let introduced = line[..start].trim_end().ends_with([':', '：']);
    let is_language = !fence.info.is_empty() && fence.info.chars().all(|c| c.is_ascii_alphanumeric());
    (introduced && is_language).then_some(fence)
}

pub(crate) fn strip_list_marker(line: &str) -> Option<&str> {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[char] = if unnumbered.len() < line.len() { &['.', ')'] } else { &['-', '*', '+'] };
    unnumbered.strip_prefix(markers)?.strip_prefix([' ', '\t'])
}

impl<'a> Fence<'a> {
    fn at(line: &'a str, start: usize) -> Option<Self> {
        let (margin, rest) = line.split_at(start);
        let marker = rest.chars().next().filter(|c| matches!(c, '`' | '~'))?;
        let info = rest.trim_start_matches(marker);
        let length = rest.len() - info.len();
        // The marker again on the same line makes it inline code or strikethrough.
        (length >= MIN_LENGTH && !info.contains(marker)).then(|| Self {
            marker,
            length,
            column: margin
                .chars()
                .fold(0, |column, c| if c == '\t' { column / 4 * 4 + 4 } else { column + 1 }),
            quotes: margin.chars().take_while(|c| !c.is_alphabetic()).filter(|&c| c == '>').count(),
            info: info.trim(),
        })
    }

    fn pairs_with(&self, opening: &Self) -> bool {
        self.marker == opening.marker
            && self.length >= opening.length
            && self.quotes == opening.quotes
            && self.column <= opening.column + MAX_EXTRA_INDENT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(texts: &[&str], inside: bool) {
        for text in texts {
            for newline in ["\n", "\r\n", "\r"] {
                assert_eq!(
                    ends_inside_fence(&text.replace('\n', newline)),
                    inside,
                    "{text:?} with {newline:?}"
                );
            }
        }
    }

    #[test]
    fn finds_an_open_fence() {
        check(
            &[
                "```",
                "Here:\n```py",
                "```py\nprint(1)\n",
                "```py\nprint(1)\n``",
                "~~~\ncode",
                "~~~\ncode\n```",
                "```\ncode\n~~~",
                "````\n```js\ncode\n```",
                "```\na\n```\nThen:\n```\nb",
                "```\ncode\n```js",
                "```\nlet fence = \"```\"",
                "```\ncode\n    ```",
                "```\ncode\n> ```",
                "```\ncode\n- ```",
                "   ```\ncode",
                "\t```\n\tcode",
                "1. Run:\n\n    ```sh\n    ls",
                "- ```sh\n  ls",
                "10) - ~~~\n      ls",
                "> ```\n> code\n",
                "- > ```\n  > code",
                "```markdown\n# Title\n```js\ncode\n```\nMore",
                "Run this: ```sh\nls",
                "运行：```sh\nls",
            ],
            true,
        );
    }

    #[test]
    fn lets_closed_fences_and_lookalikes_be() {
        check(
            &[
                "",
                "```py\nprint(1)\n```",
                "```py\nprint(1)\n```  \n\nDone.",
                "```\ncode\n`````",
                "~~~\n```\n~~~",
                "````md\n```js\ncode\n````",
                "```markdown\n```js\ncode\n```\n```",
                "```sh\ncat <<E\n```js\nE\n```",
                "```\ncode\n   ```",
                "1. Run:\n   ```sh\nls\n   ```",
                "1. Run:\n    ```sh\n    ls\n```",
                "- ```sh\n  ls\n  ```",
                "> ```\n> code\n> ```",
                "> ```\n> code\n\nThe quote is over.",
                "Open a block with ``` and close it likewise.",
                "The marker is: ```",
                "```inline``` code",
                "~~~gone~~~",
                "~~struck~~ and ``double``",
                "Run this: ```sh\nls\n```",
            ],
            false,
        );
    }
}
