use leptos::prelude::*;

use super::Exhibit;
use crate::transcript::{CommandRowProps, command_row};

const SAMPLES: [(&str, &str, &str, bool); 8] = [
    ("tiller", " check git status", "allow: it only reads", false),
    ("sol", " verify", "PASS\nChanged:\n- src/cart.ts\nChecks:\n- pnpm test: passed, fresh", false),
    ("sol-record", r#" {"kind":"ruling"}"#, "This task may change files", false),
    ("tiller-allow", " {}", "Allowed for this session: pnpm test", false),
    ("tiller-repair", " {}", "Repaired: the reply below had no end marker.", false),
    ("brainstorm-record", " {}", "Exploring 4 directions.", false),
    ("brainstorm", " status", "#1 Keep open boards in sync\n  #2 WebSocket push (asleep)", false),
    ("brainstorm", " return", "#1 is the root. Choose a branch.", true),
];

pub(super) const EXHIBIT: Exhibit = Exhibit { title: "Transcript", view: samples, answers: |_, _| None };

fn samples() -> AnyView {
    let sample = |(name, args, outcome, failed): (&str, &str, &str, bool)| {
        let props = CommandRowProps { name: name.into(), args: args.into(), outcome: outcome.into(), failed };
        command_row(Signal::stored(props))
    };
    SAMPLES.map(sample).collect_view().into_any()
}
