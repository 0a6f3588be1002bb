//! What branches may do in the shared folder, and what a stop reaches.

use tiller_brainstorm::wire::*;
use tiller_brainstorm::*;
use tiller_gate::GateRestriction;

use crate::host::*;

fn held(host: &Host, session: &str, facts: ConductFacts) -> &'static str {
    match host.read(session, |forest, situation| conduct(forest, situation, facts)).restrictions[..] {
        [] => "free",
        [GateRestriction::ReadOnly { .. }] => "read-only",
        [GateRestriction::SharedFolder] => "asks",
        ref other => panic!("{other:?}"),
    }
}

const PLAIN: ConductFacts = ConductFacts { banned: false, declined: false, copy: None };

#[test]
fn a_branch_changes_files_only_while_the_person_leads_it_and_has_agreed() {
    let mut host = Host::with(&["A", "B"]);
    host.ok("explore A");
    host.begin_queued();
    let a = host.session_of(1);
    assert_eq!([held(&host, &a, PLAIN), held(&host, ROOT, PLAIN)], ["read-only", "free"]);
    host.end_turn(AssignmentEnding::Stopped);
    assert_eq!(held(&host, &a, PLAIN), "read-only");

    host.wake(1);
    assert_eq!(held(&host, &a, PLAIN), "asks");
    assert_eq!(held(&host, &a, ConductFacts { declined: true, ..PLAIN }), "read-only");
    host.handle(&a, BrainstormEvent::ChangesAllowed).unwrap();
    let b = host.wake(2);
    assert_eq!([held(&host, &a, PLAIN), held(&host, &b, PLAIN)], ["free", "asks"]);
    assert_eq!(held(&host, &a, ConductFacts { banned: true, ..PLAIN }), "read-only");

    // Even once it has delivered, a request's turn is not the person's.
    host.ok("refresh A");
    host.report(&a, "state", "Here.").unwrap();
    assert_eq!(held(&host, &a, PLAIN), "read-only");
    host.end_turn(AssignmentEnding::Replied(String::new()));
    assert_eq!(held(&host, &a, PLAIN), "free");
}

#[test]
fn a_branch_inherits_from_every_session_above_it() {
    let mut host = Host::with(&["A"]);
    let a = host.wake(1);
    host.split(&a, &["Deep"], "").unwrap();
    let deep = host.wake(2);
    assert_eq!(
        host.read(&deep, |forest, situation| conduct(forest, situation, PLAIN)).above,
        [a, ROOT.into()]
    );
}

#[test]
fn a_discard_halts_and_tells_every_session_beneath_and_their_plans() {
    let mut host = Host::with(&["A", "B"]);
    let (a, b) = (host.wake(1), host.wake(2));
    host.split(&a, &["Deep"], "").unwrap();
    let deep = host.conclude(3, "Found.");
    let plan = host.run("plan Deep").unwrap().outcome.session.unwrap();
    assert_eq!(held(&host, &plan, PLAIN), "free");
    host.ok("discard A");
    let silenced = |host: &Host, session: &str| host.read(session, |l, s| conduct(l, s, PLAIN)).silenced;
    for session in [&a, &deep, &plan] {
        assert_eq!((host.at(session).halts, held(&host, session, PLAIN)), (1, "read-only"));
        assert!(silenced(&host, session));
        assert_has(host.at(session).lines.last().unwrap(), "#1 “A” is discarded");
        assert_has(&host.step(session), "The user discarded this part");
    }
    assert_eq!((host.at(&b).halts, silenced(&host, &b)), (0, false));
    host.ok("reopen A");
    assert_eq!((held(&host, &plan, PLAIN), silenced(&host, &plan)), ("free", false));
    assert_has(&host.step(&plan), "The user reopened");
    assert_eq!(host.step(&plan), "");
}

#[test]
fn stop_and_end_count_background_work_and_plans_but_not_the_roots_own_turn() {
    let mut host = Host::with(&["A", "B"]);
    let a = host.wake(1);
    host.conclude(2, "Found.");
    let plan = host.run("plan B").unwrap().outcome.session.unwrap();
    let set_to_work = |host: &mut Host| {
        host.at(ROOT).facts.running = true;
        host.at(&a).facts.background = true;
        host.at(&plan).facts.running = true;
    };
    set_to_work(&mut host);
    assert_eq!(host.ok("stop"), "Stopped 2 branches.");
    set_to_work(&mut host);
    assert_refused(host.run("end"), "Still running: #1, #2");
    assert_refused(host.act(BrainstormAction::End), "end --confirm");
    assert!(!host.tree_from(ROOT).ended);
    host.ok("end ——CONFIRM。");
    assert_eq!([&a, &plan, ROOT].map(|session| host.at(session).halts), [2, 2, 0]);
    assert!(host.tree_from(ROOT).ended && host.at(ROOT).facts.running);
}
