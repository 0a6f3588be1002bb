//! Brainstorm. The records live in JavaScript; the trees folded from them are only cached here.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use tiller_brainstorm::wire::{
    Answer, BrainstormView, MarkdownRequest, NodeDetail, NodeId, NodeVerb, ParsedMarkdown, TreeExport,
};
use tiller_brainstorm::{
    AssignmentTicket, BrainstormDecision, BrainstormEvent, BrainstormNotice, BrainstormSituation,
    BrainstormTool, ConductFacts, CopyWanted, Forest, MemberConduct, MemberSession, Membership,
    NoticeReceipts, ReaderContext, TreeSurvey, TrialCopy, Underway,
};
use tiller_text::{Lang, Words};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::boundary::{Reply, read, reply};

const MOST_CACHED: usize = 16;

thread_local! {
    /// By root session, the most recently used last.
    static FORESTS: RefCell<Vec<(String, Forest)>> = const { RefCell::new(Vec::new()) };
}

/// Makes `root` the session that the calls below are about, and says how many of its `stored`
/// records have been folded.
#[wasm_bindgen(js_name = brainstormSelect)]
pub fn select(root: &str, stored: u32) -> u32 {
    FORESTS.with_borrow_mut(|forests| {
        forests.retain(|(_, forest)| forest.revision() > 0);
        let cached = forests.iter().position(|(id, _)| id == root).map(|index| forests.remove(index).1);
        let forest = cached.filter(|forest| forest.revision() <= stored).unwrap_or_default();
        if forests.len() == MOST_CACHED {
            forests.remove(0);
        }
        let folded = forest.revision();
        forests.push((root.to_owned(), forest));
        folded
    })
}

fn selected<T>(with: impl FnOnce(&mut Forest) -> T) -> T {
    FORESTS.with_borrow_mut(|forests| with(&mut forests.last_mut().expect("a root is selected first").1))
}

#[wasm_bindgen(js_name = brainstormFold)]
pub fn fold(record: &str) {
    selected(|forest| forest.push(record));
}

// The boundary carries named types only, so lists and generic answers get a name here.

#[derive(Serialize, Tsify)]
pub struct MemberSessions(Vec<MemberSession>);

#[derive(Serialize, Tsify)]
pub struct BrainstormAnswer(Answer<BrainstormDecision>);

#[derive(Serialize, Tsify)]
pub struct DetailAnswer(Answer<Vec<NodeDetail>>);

#[derive(Serialize, Tsify)]
pub struct ExportAnswer(Answer<TreeExport>);

#[derive(Serialize, Tsify)]
pub struct TextAnswer(Answer<String>);

#[derive(Serialize, Tsify)]
pub struct CopyAnswer(Answer<TrialCopy>);

#[derive(Deserialize, Tsify)]
pub struct NodeIds(Vec<NodeId>);

#[wasm_bindgen(js_name = brainstormSessions)]
pub fn sessions(situation: Ts<BrainstormSituation>, every_tree: bool) -> Reply<MemberSessions> {
    let situation = read(&situation)?;
    reply(&MemberSessions(selected(|forest| tiller_brainstorm::sessions(forest, &situation, every_tree))))
}

#[wasm_bindgen(js_name = brainstormSurvey)]
pub fn survey(event: Ts<BrainstormEvent>) -> Result<Option<Ts<TreeSurvey>>, JsError> {
    read(&event)?.survey().as_ref().map(reply).transpose()
}

#[wasm_bindgen(js_name = brainstormNextInQueue)]
pub fn next_in_queue(underway: Vec<Ts<Underway>>) -> Result<Vec<Ts<AssignmentTicket>>, JsError> {
    let underway = underway.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    tiller_brainstorm::next_in_queue(&underway).iter().map(reply).collect()
}

#[wasm_bindgen(js_name = brainstormCopiesWanted)]
pub fn copies_wanted(situation: Ts<BrainstormSituation>) -> Result<Vec<Ts<CopyWanted>>, JsError> {
    let situation = read(&situation)?;
    selected(|forest| tiller_brainstorm::copies_wanted(forest, &situation)).iter().map(reply).collect()
}

#[wasm_bindgen(js_name = brainstormCopyOf)]
pub fn copy_of(
    situation: Ts<BrainstormSituation>,
    node: Ts<NodeId>,
    verb: Ts<NodeVerb>,
) -> Reply<CopyAnswer> {
    let (situation, node, verb) = (read(&situation)?, read(&node)?, read(&verb)?);
    reply(&CopyAnswer(selected(|forest| tiller_brainstorm::copy_of(forest, &situation, node, verb))))
}

#[wasm_bindgen(js_name = brainstormCommandDescription)]
pub fn command_description() -> Reply<Words> {
    reply(&tiller_brainstorm::command_description())
}

#[wasm_bindgen(js_name = brainstormDecide)]
pub fn decide(situation: Ts<BrainstormSituation>, event: Ts<BrainstormEvent>) -> Reply<BrainstormAnswer> {
    let (situation, event) = (read(&situation)?, read(&event)?);
    reply(&BrainstormAnswer(selected(|forest| tiller_brainstorm::decide(forest, &situation, event))))
}

#[wasm_bindgen(js_name = brainstormView)]
pub fn view(situation: Ts<BrainstormSituation>) -> Reply<BrainstormView> {
    let situation = read(&situation)?;
    reply(&selected(|forest| tiller_brainstorm::view(forest, &situation)))
}

#[wasm_bindgen(js_name = brainstormDetails)]
pub fn details(situation: Ts<BrainstormSituation>, nodes: Ts<NodeIds>) -> Reply<DetailAnswer> {
    let (situation, NodeIds(nodes)) = (read(&situation)?, read(&nodes)?);
    reply(&DetailAnswer(selected(|forest| tiller_brainstorm::details(forest, &situation, &nodes))))
}

#[wasm_bindgen(js_name = brainstormExport)]
pub fn export(situation: Ts<BrainstormSituation>) -> Reply<ExportAnswer> {
    let situation = read(&situation)?;
    reply(&ExportAnswer(selected(|forest| tiller_brainstorm::export(forest, &situation))))
}

#[wasm_bindgen(js_name = brainstormNotice)]
pub fn notice(
    situation: Ts<BrainstormSituation>,
    receipts: Ts<NoticeReceipts>,
    reader: Ts<ReaderContext>,
) -> Result<Option<Ts<BrainstormNotice>>, JsError> {
    let (situation, receipts, reader) = (read(&situation)?, read(&receipts)?, read(&reader)?);
    selected(|forest| tiller_brainstorm::notice(forest, &situation, &receipts, reader))
        .as_ref()
        .map(reply)
        .transpose()
}

#[wasm_bindgen(js_name = brainstormRead)]
pub fn read_text(
    situation: Ts<BrainstormSituation>,
    arguments: &str,
    reader: Ts<ReaderContext>,
) -> Reply<TextAnswer> {
    let (situation, reader) = (read(&situation)?, read(&reader)?);
    reply(&TextAnswer(selected(|forest| tiller_brainstorm::read(forest, &situation, arguments, reader))))
}

#[wasm_bindgen(js_name = brainstormConduct)]
pub fn conduct(situation: Ts<BrainstormSituation>, facts: Ts<ConductFacts>) -> Reply<MemberConduct> {
    let (situation, facts) = (read(&situation)?, read(&facts)?);
    reply(&selected(|forest| tiller_brainstorm::conduct(forest, &situation, facts)))
}

#[wasm_bindgen(js_name = brainstormMarkdown)]
pub fn markdown(request: Ts<MarkdownRequest>) -> Reply<ParsedMarkdown> {
    reply(&ParsedMarkdown { nodes: tiller_brainstorm::markdown::parse(&read(&request)?.text) })
}

#[wasm_bindgen(js_name = brainstormMembership)]
pub fn membership(record: &str) -> Result<Option<Ts<Membership>>, JsError> {
    Membership::read(record).as_ref().map(reply).transpose()
}

#[wasm_bindgen(js_name = brainstormJoinRecord)]
pub fn join_record(membership: Ts<Membership>) -> Result<String, JsError> {
    Ok(read(&membership)?.into_record())
}

#[wasm_bindgen(js_name = brainstormSplitTool)]
pub fn split_tool() -> Reply<BrainstormTool> {
    reply(&tiller_brainstorm::split_tool())
}

#[wasm_bindgen(js_name = brainstormReportTool)]
pub fn report_tool() -> Reply<BrainstormTool> {
    reply(&tiller_brainstorm::report_tool())
}

#[wasm_bindgen(js_name = brainstormReadTool)]
pub fn read_tool() -> Reply<BrainstormTool> {
    reply(&tiller_brainstorm::read_tool())
}

#[wasm_bindgen(js_name = brainstormFault)]
pub fn fault(fault: Ts<tiller_brainstorm::HostFault>, lang: Ts<Lang>) -> Result<String, JsError> {
    Ok(read(&fault)?.explain(read(&lang)?))
}
