//! Brainstorm. The records live in JavaScript; the trees folded from them are only cached here.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use tiller_brainstorm::wire::{
    Answer, BrainstormView, MarkdownRequest, NodeDetail, NodeId, ParsedMarkdown, TreeExport,
};
use tiller_brainstorm::{
    BrainstormDecision, BrainstormEvent, BrainstormNotice, BrainstormScene, BrainstormTool, ConductFacts,
    Ledger, MemberConduct, MemberSession, Membership, NoticeReceipts, ReaderContext,
};
use tiller_text::Lang;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::boundary::{Reply, read, reply};

const MOST_CACHED: usize = 16;

thread_local! {
    /// By root session, the most recently used last.
    static LEDGERS: RefCell<Vec<(String, Ledger)>> = const { RefCell::new(Vec::new()) };
}

/// Makes `root` the session that the calls below are about, and says how many of its `stored`
/// records have been folded.
#[wasm_bindgen(js_name = brainstormSelect)]
pub fn select(root: &str, stored: u32) -> u32 {
    LEDGERS.with_borrow_mut(|ledgers| {
        ledgers.retain(|(_, ledger)| ledger.revision() > 0);
        let cached = ledgers.iter().position(|(id, _)| id == root).map(|index| ledgers.remove(index).1);
        let ledger = cached.filter(|ledger| ledger.revision() <= stored).unwrap_or_default();
        if ledgers.len() == MOST_CACHED {
            ledgers.remove(0);
        }
        let folded = ledger.revision();
        ledgers.push((root.to_owned(), ledger));
        folded
    })
}

fn selected<T>(with: impl FnOnce(&mut Ledger) -> T) -> T {
    LEDGERS.with_borrow_mut(|ledgers| with(&mut ledgers.last_mut().expect("a root is selected first").1))
}

#[wasm_bindgen(js_name = brainstormFold)]
pub fn fold(record: &str) {
    selected(|ledger| ledger.push(record));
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
pub struct ReadAnswer(Answer<String>);

#[derive(Deserialize, Tsify)]
pub struct NodeIds(Vec<NodeId>);

#[wasm_bindgen(js_name = brainstormSessions)]
pub fn sessions(scene: Ts<BrainstormScene>, every_tree: bool) -> Reply<MemberSessions> {
    let scene = read(&scene)?;
    reply(&MemberSessions(selected(|ledger| tiller_brainstorm::sessions(ledger, &scene, every_tree))))
}

#[wasm_bindgen(js_name = brainstormDecide)]
pub fn decide(scene: Ts<BrainstormScene>, event: Ts<BrainstormEvent>) -> Reply<BrainstormAnswer> {
    let (scene, event) = (read(&scene)?, read(&event)?);
    reply(&BrainstormAnswer(selected(|ledger| tiller_brainstorm::decide(ledger, &scene, event))))
}

#[wasm_bindgen(js_name = brainstormView)]
pub fn view(scene: Ts<BrainstormScene>) -> Reply<BrainstormView> {
    let scene = read(&scene)?;
    reply(&selected(|ledger| tiller_brainstorm::view(ledger, &scene)))
}

#[wasm_bindgen(js_name = brainstormDetails)]
pub fn details(scene: Ts<BrainstormScene>, nodes: Ts<NodeIds>) -> Reply<DetailAnswer> {
    let (scene, NodeIds(nodes)) = (read(&scene)?, read(&nodes)?);
    reply(&DetailAnswer(selected(|ledger| tiller_brainstorm::details(ledger, &scene, &nodes))))
}

#[wasm_bindgen(js_name = brainstormExport)]
pub fn export(scene: Ts<BrainstormScene>) -> Reply<ExportAnswer> {
    let scene = read(&scene)?;
    reply(&ExportAnswer(selected(|ledger| tiller_brainstorm::export(ledger, &scene))))
}

#[wasm_bindgen(js_name = brainstormNotice)]
pub fn notice(
    scene: Ts<BrainstormScene>,
    receipts: Ts<NoticeReceipts>,
    reader: Ts<ReaderContext>,
) -> Result<Option<Ts<BrainstormNotice>>, JsError> {
    let (scene, receipts, reader) = (read(&scene)?, read(&receipts)?, read(&reader)?);
    selected(|ledger| tiller_brainstorm::notice(ledger, &scene, &receipts, reader))
        .as_ref()
        .map(reply)
        .transpose()
}

#[wasm_bindgen(js_name = brainstormRead)]
pub fn read_text(
    scene: Ts<BrainstormScene>,
    arguments: &str,
    reader: Ts<ReaderContext>,
) -> Reply<ReadAnswer> {
    let (scene, reader) = (read(&scene)?, read(&reader)?);
    reply(&ReadAnswer(selected(|ledger| tiller_brainstorm::read(ledger, &scene, arguments, reader))))
}

#[wasm_bindgen(js_name = brainstormConduct)]
pub fn conduct(scene: Ts<BrainstormScene>, facts: Ts<ConductFacts>) -> Reply<MemberConduct> {
    let (scene, facts) = (read(&scene)?, read(&facts)?);
    reply(&selected(|ledger| tiller_brainstorm::conduct(ledger, &scene, facts)))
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
