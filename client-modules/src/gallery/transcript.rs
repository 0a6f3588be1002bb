use leptos::prelude::*;

use super::Exhibit;
use crate::transcript::{
    CommandRowProps, NoticeRowProps, RefusalRowProps, command_row, notice_row, refusal_row,
};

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
    let notice = notice_row(Signal::stored(NoticeRowProps {
        summary: "INCOMPLETE: sent back to check (1 of 2)".into(),
        text: "[Sol: check] Your changes are not verified yet.".into(),
    }));
    let refusal = refusal_row(Signal::stored(RefusalRowProps {
        call: "rm -r build".into(),
        text: "Plan mode is read-only, so this bash call was denied: `rm` deletes files.".into(),
    }));
    (SAMPLES.map(sample).collect_view(), notice, refusal).into_any()
}
