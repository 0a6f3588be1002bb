//! Seeded properties. `TILLER_FUZZ_ROUNDS` raises the number of rounds.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::Value;

use super::*;

fn config() -> ProptestConfig {
    let rounds = std::env::var("TILLER_FUZZ_ROUNDS");
    ProptestConfig {
        cases: rounds.map_or(256, |rounds| rounds.parse().expect("TILLER_FUZZ_ROUNDS is a whole number")),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Text made of everything that means something to JSON or to Markdown.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = vec![
        "\"", "\\", "{", "}", "[", "]", ",", ":", "\n", "\r\n", "\t", " ", "    ", "```", "~~~", "`", "> ",
        "- ", "1. ", "md", "the", ". ", "模", "：", "😀", "\u{1}", "<think>", "</think>",
    ];
    vec(select(pieces), 0..12).prop_map(|pieces| pieces.concat())
}

/// A call's whole arguments, compact or indented.
fn arguments() -> impl Strategy<Value = String> {
    let object = |values| btree_map(awkward_text(), values, 0..3).prop_map(Value::from_iter);
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<i32>().prop_map(Value::from),
        awkward_text().prop_map(Value::from)
    ];
    let value = leaf.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![vec(inner.clone(), 0..3).prop_map(Value::from), object(inner)]
    });
    (object(value.boxed()), any::<bool>())
        .prop_map(|(value, indented)| if indented { format!("{value:#}") } else { value.to_string() })
}

/// Reads `raw` in pieces, packing the state between them as the server does.
fn read_split(raw: &str, splits: &[Index]) -> Arguments {
    let mut points: Vec<usize> = splits.iter().map(|split| split.index(raw.len() + 1)).collect();
    points.extend([0, raw.len()]);
    points.retain(|&at| raw.is_char_boundary(at));
    points.sort_unstable();
    let read = |state: u32, piece: &[usize]| Arguments::from(state).read(&raw[piece[0]..piece[1]]).into();
    points.windows(2).fold(0, read).into()
}

fn any_ending() -> impl Strategy<Value = Ending> {
    let parameters =
        select(vec![Parameters::None, Parameters::Optional, Parameters::Required, Parameters::Unknown]);
    let raw = prop_oneof![Just(String::new()), Just("{}".to_owned()), awkward_text()];
    let content = prop_oneof![
        4 => awkward_text().prop_map(Content::Text),
        2 => (raw, parameters).prop_map(|(raw, parameters)| call(&raw, parameters)),
        1 => select(vec![Content::Reasoning, Content::Other]),
    ];
    let block = (prop::bool::weighted(0.8), content).prop_map(|(closed, content)| Block { closed, content });
    let finish = prop_oneof![
        4 => select(PROTOCOLS.to_vec()).prop_map(error),
        1 => awkward_text().prop_map(|message| error(&message)),
        2 => any::<bool>().prop_map(|replayable| Finish::Success { replayable }),
        1 => select(vec![Finish::Aborted, Finish::MaxTokens]),
    ];
    let purpose = select(vec![Purpose::Reply, Purpose::Reply, Purpose::Title, Purpose::Other]);
    let tokens = || select(vec![None, Some(0.0), Some(9.0), Some(-1.0), Some(f64::NAN)]);
    (any::<bool>(), purpose, finish, vec(block, 0..4), tokens(), tokens()).prop_map(
        |(covered, purpose, finish, blocks, output_tokens, max_tokens)| Ending {
            covered,
            purpose,
            finish,
            blocks,
            output_tokens,
            max_tokens,
            ..Ending::default()
        },
    )
}

/// Inside a string `[` changes nothing; inside a bracket `]` changes something.
fn stops_in_the_middle(call: &RawCall) -> bool {
    let state = call.arguments.read("x");
    state.read("[") == state || state.read("]") != state
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_split_of_a_healthy_stream_passes(
        answer in awkward_text(),
        calls in vec((arguments(), vec(any::<Index>(), 0..20)), 0..3),
        covered: bool,
        replayable: bool,
    ) {
        let mut contents = vec![text(&answer)];
        for (raw, splits) in &calls {
            let arguments = read_split(raw, splits);
            prop_assert_eq!(arguments, Arguments::default().read(raw));
            contents.push(Content::Call(RawCall { named: true, arguments, parameters: Parameters::Required }));
        }
        let healthy = Ending { covered, ..ending(Finish::Success { replayable }, true, &contents) };
        prop_assert_eq!(remedy(&healthy), Remedy::Pass);
    }

    #[test]
    fn whole_arguments_are_accepted_and_no_strict_prefix_is(raw in arguments(), sibling in arguments()) {
        for protocol in PROTOCOLS {
            prop_assert_eq!(remedy(&failed(protocol, &[write(&sibling), write(&raw)])), repaired(Repaired::ToolCalls));
        }
        let sibling = write(&sibling);
        for (at, _) in raw.char_indices() {
            let contents = [sibling.clone(), write(&raw[..at]), sibling.clone()];
            for protocol in PROTOCOLS {
                prop_assert_eq!(remedy(&failed(protocol, &contents)), refused(Refusal::CutCall));
            }
            // With a normal finish, no arguments at all is the model's own mistake, which the tool reports.
            if at > 0 {
                prop_assert_eq!(remedy(&Ending { covered: false, ..finished(&contents) }), refused(Refusal::CutCall));
            }
        }
    }

    #[test]
    fn a_fenced_block_is_whole_only_once_it_is_closed(
        (first, margin) in select(vec![("", ""), ("  ", "  "), ("\t", "\t"), ("- ", "  "), ("12. ", "    "), ("> ", "> ")]),
        marker in select(vec!["`", "~"]),
        length in 3..6usize,
        lines in vec(select(vec!["x = 1", "", "``", "~~", "a ``` b", "\t\t~~~~~~", "- ``````"]), 0..4),
        newline in select(vec!["\n", "\r\n"]),
    ) {
        let fence = marker.repeat(length);
        let opening = format!("Here it is.{newline}{first}{fence}");
        let code: String = lines.iter().map(|line| format!("{margin}{line}{newline}")).collect();
        let whole = format!("{opening}py{newline}{code}{margin}{fence}");
        prop_assert_eq!(remedy(&failed(DEEPSEEK, &[text(&whole)])), repaired(Repaired::Stop));
        for at in opening.len()..whole.len() {
            prop_assert_eq!(remedy(&failed(DEEPSEEK, &[text(&whole[..at])])), refused(Refusal::OpenFence));
        }
    }

    #[test]
    fn no_ending_breaks_the_rules(ending in any_ending()) {
        let remedy = remedy(&ending);
        let cut = ending.blocks.iter().any(|block| matches!(&block.content, Content::Call(call) if stops_in_the_middle(call)));
        if let Remedy::Repair { reason } = remedy {
            let unterminated = match &ending.finish {
                Finish::Error { message, .. } => PROTOCOLS.contains(&message.as_str()),
                finish => *finish == Finish::Success { replayable: false },
            };
            prop_assert!(unterminated && (ending.covered || reason == Repaired::MaxTokens) && ending.purpose != Purpose::Other);
            // The host runs no call after that finish.
            prop_assert!(!cut || reason == Repaired::MaxTokens);
        }
        match ending.finish {
            Finish::Aborted | Finish::MaxTokens => prop_assert_eq!(remedy, Remedy::Pass),
            Finish::Success { .. } if cut && ending.purpose == Purpose::Reply => {
                prop_assert_eq!(remedy, refused(Refusal::CutCall));
            }
            Finish::Error { .. } if !ending.covered && !cut => {
                let is_at_limit = ending.output_tokens.zip(ending.max_tokens).is_some_and(|(used, limit)| used >= limit);
                let finishes = is_at_limit && remedy == Remedy::Repair { reason: Repaired::MaxTokens };
                prop_assert!(finishes || remedy == Remedy::Pass);
            }
            _ => {}
        }
    }
}
