//! Recognises the uses of `exit` that pass a failure on.

use brush_parser::ast::{self, Command, CompoundCommand};

use super::syntax::Script;

/// The status given to `exit`, if the pipeline is just that.
fn exit_status(script: &Script, pipeline: &ast::Pipeline) -> Option<String> {
    let [Command::Simple(command)] = pipeline.seq.as_slice() else { return None };
    script.word(&command.word_or_name.as_ref()?.value)?.bare().filter(|name| *name == "exit")?;
    match command.suffix.as_ref().map(|suffix| suffix.0.as_slice()) {
        None => Some("$?".into()),
        Some([ast::CommandPrefixOrSuffixItem::Word(status)]) => Some(script.word(&status.value)?.text()),
        Some(_) => None,
    }
}

pub fn exits_with_last_status(script: &Script, chain: &ast::AndOrList) -> bool {
    exit_status(script, &chain.first).is_some_and(|status| status == "$?")
}

/// Whether `next` is `exit ${PIPESTATUS[0]}`, and the one pipe it can mean ends `chain`.
pub fn exits_with_first_stage(script: &Script, chain: &ast::AndOrList, next: &ast::AndOrList) -> bool {
    let links = chain.additional.iter().map(|(ast::AndOr::And(link) | ast::AndOr::Or(link))| link);
    let mut earlier = [&chain.first].into_iter().chain(links).take(chain.additional.len());
    exit_status(script, &next.first).is_some_and(|status| status == "${PIPESTATUS[0]}")
        && earlier.all(|pipeline| pipeline.seq.len() == 1 && !pipeline.bang)
}

pub fn is_failure(status: &str) -> bool {
    status.parse::<u8>().is_ok_and(|status| status > 0)
}

/// Whether a fallback such as `exit 1` or `{ echo failed; exit 1; }` keeps the failure it follows.
pub fn exits_failing(script: &Script, fallback: &ast::Pipeline) -> bool {
    if let [Command::Compound(CompoundCommand::BraceGroup(group), _)] = fallback.seq.as_slice() {
        let first_exit = group.list.0.iter().find_map(|item| exit_status(script, &item.0.first));
        return first_exit.is_some_and(|status| is_failure(&status));
    }
    exit_status(script, fallback).is_some_and(|status| status == "$?" || is_failure(&status))
}
