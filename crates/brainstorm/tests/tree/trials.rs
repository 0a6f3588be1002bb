//! Try in code, with the host's part on disk played by hand.

use tiller_brainstorm::wire::*;
use tiller_brainstorm::*;
use tiller_workspace::{Rewritten, TrialCopyState, TrialFailure};

use crate::host::*;

impl Host {
    fn queue_trials(&mut self, line: &str) {
        let decision = self.run(line).unwrap();
        self.prepare_trials(decision);
    }

    fn finish_trials(&mut self, line: &str) {
        self.queue_trials(line);
        self.begin_queued();
        self.end_turn(AssignmentEnding::Replied("Done.".into()));
    }

    fn write(&mut self, node: u32, id: &str, is_undo: bool) {
        let rewrite = Rewritten { id: id.into(), is_undo, paths: vec!["a\n.txt".into()] };
        self.handle(ROOT, BrainstormEvent::Written { node: NodeId(node), rewrite }).unwrap();
    }
}

#[test]
fn names_and_words_are_read_as_people_type_them() {
    let mut host = Host::with(&["Redis: hot keys", "Cron", "All"]);
    for (line, nodes, expected) in [
        ("try cron", vec![2], None),
        ("TRY  Redis: hot keys，cron：  Keep ＡＢ: as is ", vec![1, 2], Some("Keep ＡＢ: as is")),
        ("try #2 #2 #1", vec![2, 1], None),
        ("try ALL。", vec![1, 2, 3], None),
        ("try all : go", vec![1, 2, 3], Some("go")),
    ] {
        let Some(TrialJob::Measure { choices, words }) = host.run(line).unwrap().job else {
            panic!("{line}")
        };
        let chosen: Vec<_> = choices.iter().map(|choice| choice.node.0).collect();
        assert_eq!((chosen, words.as_deref()), (nodes, expected), "{line}");
    }
    assert_refused(host.run("try"), "Usage: /brainstorm try");
    assert_refused(host.run("try #0"), "is the root");
    assert_refused(host.run("try Cronn: go"), "The nearest is #2");
    assert_refused(host.run("apply"), "Usage: /brainstorm apply");
    assert_refused(host.run("diff cron"), "has no trial");
}

#[test]
fn nothing_is_stored_unless_there_is_room() {
    let mut host = Host::with(&["A", "B"]);
    let decision = host.run("try all").unwrap();
    let why = TrialFailure::TooLarge { megabytes: 5000 };
    assert_refused(host.end_job(decision, TrialJobResult::Failed { why }), "too large to copy: 5000 MB");
    let decision = host.run("try all").unwrap();
    host.ok("discard B");
    assert_refused(
        host.end_job(decision, TrialJobResult::Measured { snapshot: String::new() }),
        "is discarded",
    );
    host.config.max_nodes = 3;
    assert_refused(host.run("try A"), "maxNodes");
    assert_eq!(host.titles().len(), 3);
}

#[test]
fn a_trial_of_a_brief_gets_what_led_to_it_and_no_news_of_others() {
    let mut host = Host::with(&["A", "B", "C"]);
    for node in 1..=3 {
        host.conclude(node, &format!("Conclusion {node}."));
    }
    host.ok("merge A, B: no new service");
    host.end_turn(AssignmentEnding::Replied("The brief.".into()));
    host.finish_trials("try #4: ```keep it small");
    let session = host.session_of(5);
    let notice = host.step(&session);
    for given in ["The brief.", "no new service", "Look into A.", "Look into B."] {
        assert_has(&notice, given);
    }
    assert!(!notice.contains("Conclusion 3."));
    assert_has(&host.at(&session).asked[0], "````\n```keep it small\n````");
    assert_refused(host.split(&session, &["Nested"], ""), "is a trial");
    assert_refused(host.run("try #5"), "has finished");
    assert_eq!(host.node(5).problem, None);
}

#[test]
fn a_trial_that_is_stopped_while_it_is_copied_gets_no_session() {
    let mut host = Host::with(&["A"]);
    host.queue_trials("try A");
    let decision = host.handle(ROOT, BrainstormEvent::Begin(host.queued[0])).unwrap();
    host.ok("stop A");
    host.end_job(decision, TrialJobResult::Copied { folder: String::new() }).unwrap();
    assert_eq!(host.node(2).session, None);
    assert_refused(host.run("enter #2"), "has not begun");
    host.finish_trials("try #2");
    assert!(host.node(2).session.is_some());
    assert_eq!(host.titles().len(), 3);
}

#[test]
fn copies_follow_discards_and_the_end() {
    let mut host = Host::with(&["A", "B"]);
    host.finish_trials("try all");
    let mut after = |line: &str| -> Vec<bool> {
        host.ok(line);
        let wanted = host.read(ROOT, copies_wanted);
        for CopyWanted { copy, present, .. } in &wanted {
            let trial = host.trials.iter_mut().find(|trial| trial.copy == *copy).unwrap();
            trial.copy_state = if *present { TrialCopyState::Present } else { TrialCopyState::Removed };
        }
        wanted.iter().map(|wanted| wanted.present).collect()
    };
    assert!(after("rename A: Z").is_empty());
    assert_eq!(after("discard Z"), [false]);
    assert_eq!(after("end"), [false]);
    assert_eq!(after("reopen"), [true]);
    assert_eq!(after("reopen Z"), [true]);
}

#[test]
fn the_root_is_told_of_each_apply_once_and_undo_takes_the_last() {
    let mut host = Host::with(&["A", "B"]);
    host.finish_trials("try all");
    host.write(3, "first", false);
    host.write(3, "first", false);
    assert_eq!(
        host.step(ROOT)
            .matches(r#"applied trial #3 "Trial of A" to this workspace, which changed: "a\n.txt"."#)
            .count(),
        1
    );
    host.at(ROOT).receipts.visible.clear();
    assert!(!host.step(ROOT).contains("applied"), "a compaction must not bring old news back");

    host.write(4, "second", false);
    let undo = |host: &mut Host| host.run("apply undo").map(|decision| decision.job.unwrap());
    assert_eq!(undo(&mut host), Ok(TrialJob::Undo { node: NodeId(4), rewrite: "second".into() }));
    host.write(4, "second", true);
    assert_eq!(host.step(ROOT), "", "the model never saw that one");
    host.write(3, "first", true);
    assert_has(&host.step(ROOT), "took back trial #3");
    assert!(undo(&mut host).is_err());
}

#[test]
fn eight_begin_at_once_and_other_assignments_take_no_place() {
    use AssignmentStage::*;
    let stages = [Direct, Running, Running, Starting].into_iter().chain([Waiting; 7]);
    let underway: Vec<_> = (stages.zip(0..))
        .map(|(stage, node)| Underway { ticket: AssignmentTicket { node: NodeId(node), number: 1 }, stage })
        .collect();
    let next: Vec<_> = next_in_queue(&underway).iter().map(|ticket| ticket.node.0).collect();
    assert_eq!(next, [4, 5, 6, 7, 8]);
}

#[test]
fn a_pass_is_shown_only_while_the_copy_can_be_read() {
    let mut host = Host::with(&["A"]);
    host.finish_trials("try A");
    let trial = host.session_of(2);
    host.at(&trial).facts.sol = passing();
    let verdict = |host: &Host| host.node(2).trial.unwrap().sol.unwrap().verdict.name();
    assert_eq!(verdict(&host), "PASS");
    host.trials[0].gaps = None;
    assert_eq!(verdict(&host), "INCOMPLETE");
}
