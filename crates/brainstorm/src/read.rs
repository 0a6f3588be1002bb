//! The tool with which a model reads what a notice had no room for.

use serde::Deserialize;
use serde_json::{Value, json};
use tiller_text::{fenced, typed};

use crate::delivery::{self, CAUTION};
use crate::fit::{self, ReaderContext, TOKEN};
use crate::forest::Forest;
use crate::member::Member;
use crate::quote::Part;
use crate::situation::BrainstormSituation;
use crate::tool::{self, BrainstormTool};
use crate::wire::Answer;

const SHAPE: &str = r#"{"node":3,"part":"conclusion","offset":0}"#;
const SMALLEST_PAGE: usize = 200 * TOKEN;

pub fn read_tool() -> BrainstormTool {
    BrainstormTool {
        name: "brainstorm_read".into(),
        description: "Read a text that a brainstorm notice shortened or left out.".into(),
        parameters: json!({
            "type": "object",
            "properties": {
                "node": { "type": "integer" },
                "part": { "type": "string", "enum": Part::ALL.map(Part::name) },
                "offset": { "type": "integer" },
            },
            "required": ["node", "part"],
        })
        .to_string(),
    }
}

#[derive(Deserialize)]
struct ReadArguments {
    /// Notices write it as `#3`, and so may a model.
    node: Value,
    part: String,
    offset: Option<usize>,
}

pub fn read(
    forest: &Forest,
    situation: &BrainstormSituation,
    arguments: &str,
    reader: ReaderContext,
) -> Answer<String> {
    crate::answer(page(forest, &tool::for_model(situation), arguments, reader.room()))
}

fn page(
    forest: &Forest,
    situation: &BrainstormSituation,
    arguments: &str,
    room: usize,
) -> Result<String, String> {
    let ReadArguments { node, part, offset } = tool::parse(arguments, SHAPE)?;
    let (node, part) = (node.to_string().trim_matches(['"', '#']).parse().ok(), typed::fold(&part));
    let member = Member::require(forest, situation)?;
    let quotes = delivery::readable(&member);
    let quote = (quotes.iter().find(|quote| Some(quote.of.0) == node && quote.part.name() == part))
        .ok_or(format!("This session was sent no such text. Name one from a notice, as in {SHAPE}."))?;
    let (offset, length) = (offset.unwrap_or(0), quote.text.chars().count());
    let Some((from, _)) = quote.text.char_indices().nth(offset) else {
        return Err(format!("The text has only {length} characters."));
    };
    if room < SMALLEST_PAGE {
        return Err(
            "Your context has no room for more. Finish with what you have, and say what you could not read."
                .into(),
        );
    }
    let shown = fit::start(&quote.text[from..], room);
    let end = offset + shown.chars().count();
    let caution = if quote.part == Part::Words { String::new() } else { format!("{CAUTION}\n\n") };
    let more = if end < length { format!("\nThe rest begins at offset {end}.") } else { String::new() };
    Ok(format!(
        "{caution}{}, characters {offset} to {end} of {length}:\n{}{more}",
        quote.heading,
        fenced(shown)
    ))
}
