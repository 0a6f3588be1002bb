//! Finds a tool call that the endpoint failed to parse, and sent as text.

use crate::arguments::{Arguments, Shape};
use crate::fence::ends_inside_fence;

const OPEN: &str = "<tool_call>";
const CLOSE: &str = "</tool_call>";

/// The tool that some markup calls.
enum Name<'a> {
    Whole(&'a str),
    /// The text ends here, in the name or before it.
    Cut(&'a str),
}

/// Whether `text` ends in markup, whole or cut, that calls one of `tools` and is not shown as an example.
pub(crate) fn ends_in_call(text: &str, tools: &[String]) -> bool {
    [tagged_call(text), dsml_call(text)].into_iter().flatten().any(|(at, name)| {
        let line = text[..at].rsplit(['\n', '\r']).next().unwrap_or_default();
        let is_offered = |tool: &String| match name {
            Name::Whole(name) => tool == name,
            // A sentence can end on the bare tag.
            Name::Cut("") => line.trim().is_empty() || text[at..].trim_end() != OPEN,
            Name::Cut(start) => tool.starts_with(start),
        };
        let is_quoted = line.matches('`').count() % 2 == 1 || line.trim_start().starts_with('>');
        tools.iter().any(is_offered) && !is_quoted && !ends_inside_fence(&text[..at])
    })
}

/// The last `<tool_call>`, if nothing but markup follows. It holds JSON, `<function=name>`, or a bare name.
fn tagged_call(text: &str) -> Option<(usize, Name<'_>)> {
    let at = text.rfind(OPEN)?;
    let rest = &text[at + OPEN.len()..];
    let (body, after) = rest.rsplit_once(CLOSE).unwrap_or((rest, ""));
    let body = body.trim_start();
    let name = if body.starts_with('{') {
        json_name(body)?
    } else if "<function=".starts_with(body) {
        Name::Cut("")
    } else {
        let (name, arguments) = split_name(body.strip_prefix("<function=").unwrap_or(body));
        let arguments = arguments.trim_start_matches('>').trim_start();
        (arguments.is_empty() || arguments.starts_with(['<', '{', '('])).then_some(())?;
        is_only_tags(arguments.rsplit_once("</function>").map_or("", |(_, after)| after)).then_some(name)?
    };
    let is_empty_pair = rest.contains(CLOSE) && matches!(name, Name::Cut(""));
    (is_only_tags(after) && !is_empty_pair).then_some((at, name))
}

fn json_name(body: &str) -> Option<Name<'_>> {
    let is_cut = Arguments::default().read(body).shape() == Shape::Open;
    (is_cut || is_only_tags(body.rsplit_once('}')?.1)).then_some(())?;
    // Arguments that come first can hold a `name` of their own.
    let name_is_first = body[1..].trim_start().starts_with("\"name\"");
    match if name_is_first { body.split_once("\"name\"") } else { body.rsplit_once("\"name\"") } {
        Some((_, value)) => Some(split_name(value.trim_start_matches([':', ' ', '\n', '"'])).0),
        None => is_cut.then_some(Name::Cut("")),
    }
}

/// The last `<｜DSML｜invoke name="…">`, if nothing but markup follows, or the tag that comes before the first.
fn dsml_call(text: &str) -> Option<(usize, Name<'_>)> {
    let tags = || text.rmatch_indices('<').filter_map(|(at, _)| Some((at, dsml_tag(&text[at + 1..])?)));
    let Some((at, rest)) = tags().find_map(|(at, tag)| Some((at, tag.strip_prefix("invoke")?))) else {
        let (at, _) = tags().find(|(_, tag)| split_name(tag).0.ends_with("calls"))?;
        let is_alone = text[..at].rsplit('\n').next()?.trim().is_empty();
        return (is_alone && is_only_tags(&text[at..])).then_some((at, Name::Cut("")));
    };
    let Some((_, named)) = rest.split_once('"').filter(|(before, _)| before.trim() == "name=") else {
        return "name=".starts_with(rest.trim()).then_some((at, Name::Cut("")));
    };
    let (name, arguments) = split_name(named);
    let arguments = arguments.trim_start_matches(['"', '>']).trim_start();
    let ends_here = match arguments.rsplit_once("invoke>") {
        Some((_, after)) => is_only_tags(after),
        None => arguments.is_empty() || arguments.starts_with(['<', '{']),
    };
    ends_here.then_some((at, name))
}

/// What follows `｜DSML｜`. Gateways pass its bars on narrow, doubled or spaced.
fn dsml_tag(text: &str) -> Option<&str> {
    const BARS: [char; 3] = ['｜', '|', ' '];
    Some(text.trim_start_matches(BARS).strip_prefix("DSML")?.trim_start_matches(BARS))
}

fn split_name(text: &str) -> (Name<'_>, &str) {
    match text.find(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c)) {
        Some(end) => (Name::Whole(&text[..end]), &text[end..]),
        None => (Name::Cut(text), ""),
    }
}

impl Name<'_> {
    fn ends_with(&self, end: &str) -> bool {
        let (Self::Whole(name) | Self::Cut(name)) = self;
        name.ends_with(end)
    }
}

/// The last of them may be cut.
fn is_only_tags(text: &str) -> bool {
    text.split('>').map(str::trim).all(|piece| piece.is_empty() || piece.starts_with('<'))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CALLS: &[&str] = &[
        "<tool_call>\n{\"name\": \"write\", \"arguments\": {\"content\": \"```\\n}\"}}\n</tool_call>",
        "<tool_call>{\"arguments\": {\"path\": \"a\"}, \"name\": \"write\"}</tool_call>",
        "<tool_call>\n<function=write>\n<parameter=content>\n```js\na > b\n```\n</parameter>\n</function>\n</tool_call>",
        "<tool_call>write\n<arg_key>path</arg_key>\n<arg_value>a.txt</arg_value>\n</tool_call>",
        "<｜DSML｜function_calls>\n<｜DSML｜invoke name=\"write\">\n<｜DSML｜parameter name=\"path\" \
         string=\"true\">a.txt</｜DSML｜parameter>\n</｜DSML｜invoke>\n</｜DSML｜function_calls>",
        "<||DSML||tool_calls>\n<||DSML||invoke name=\"write\">\n</||DSML||invoke>\n</||DSML||tool_calls>",
        "<｜DSML｜ calls>\n<｜DSML｜ invoke name=\"write\">\n</｜DSML｜ invoke>\n</｜DSML｜ calls>",
    ];

    fn leaks(text: &str) -> bool {
        ends_in_call(text, &["bash".into(), "write".into()])
    }

    #[test]
    fn finds_a_call_cut_anywhere_after_its_first_tag() {
        for call in CALLS {
            for end in (call.find('>').unwrap() + 1..=call.len()).filter(|&end| call.is_char_boundary(end)) {
                assert!(leaks(&format!("```\nls\n```\nNow the file.\n{}", &call[..end])), "{}", &call[..end]);
            }
            assert!(leaks(&format!("I will write it.{call}\n")), "{call}");
            assert!(leaks(&format!("{call}\n{call}<|im_end|>")), "{call}");
        }
    }

    #[test]
    fn lets_examples_and_other_tools_be() {
        for call in CALLS {
            for text in [
                format!("Like this:\n```xml\n{call}"),
                format!("Like this:\n~~~\n{call}\n~~~"),
                format!("{call}\nThat is how a call looks."),
                format!("It sent `{}`", call.replace('\n', "")),
                format!("> {}", call.replace('\n', "\n> ")),
                call.replace("write", "get_weather"),
            ] {
                assert!(!leaks(&text), "{text}");
            }
            assert!(!ends_in_call(call, &[]));
        }
        for text in [
            "The tag is <tool_call>",
            "Qwen wraps calls in <tool_call></tool_call>",
            "After <tool_call> bash is named.",
            "It begins <tool_call>{\"name\": \"bash\"} and never closes.",
            "It begins <｜DSML｜invoke name=\"bash\"> and never closes.",
            "The tag is <｜DSML｜function_calls>",
        ] {
            assert!(!leaks(text), "{text}");
        }
    }
}
