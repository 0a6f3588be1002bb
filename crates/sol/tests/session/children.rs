use super::*;

const CHILD: &str = "child-1";

impl Host {
    fn child(&mut self, event: SolEvent) -> &mut Self {
        self.sol.apply_child(CHILD, self.now, &event);
        if let Some(record) = self.sol.children_record() {
            self.log(SolEvent::Record { json: record.json() });
            assert_eq!(self.sol.children_record(), None);
        }
        self
    }

    fn child_ends(&mut self) -> &mut Self {
        self.child(SolEvent::TurnEnded { completed: true, failure: None })
    }

    pub fn child_does(&mut self, call: Call) -> &mut Self {
        self.execute(&call, None);
        self.child(SolEvent::Called(call.logged("of-child")))
    }
}

#[test]
fn a_childs_change_and_its_check_count_and_survive_a_restart() {
    let mut host = Host::new();
    host.asks(CHANGE).does(edit("a.js")).does(passing());
    let recorded = host.records().len();
    assert_eq!(host.child_does(read("b.js")).records().len(), recorded);
    host.child_does(edit("b.js"));
    assert_eq!(host.verdict(), "INCOMPLETE");
    assert_eq!(host.restart().changed(), ["a.js", "b.js"]);
    assert_eq!(host.verdict(), "INCOMPLETE");

    host.child_does(bash("TOKEN=hunter2 npm test", "hunter2\nTests 3 passed (3)")).child_ends();
    assert_eq!(host.finishes().restart().verdict(), "PASS");
    assert!(!host.records().concat().contains("hunter2"));
}

#[test]
fn a_childs_check_goes_stale_through_the_parents_change() {
    let mut host = Host::new();
    host.asks(CHANGE).does(read("a.js")).child_does(edit("b.js")).child_does(passing()).is("PASS");
    let live = host.does(edit("a.js")).child_ends().is("INCOMPLETE").view();
    assert_eq!(host.restart().view(), live);
}

#[test]
fn a_childs_tokens_count_at_once_and_only_once() {
    let mut host = Host::with(json!({ "maxInputTokens": 1000, "hardBudgetEnforcement": true }));
    host.asks(CHANGE).spends(SolUsage { input: 600, ..SMALL }, read("a.js"));
    assert_eq!(host.sol.child_step(CHILD, Lang::En).stop, None);
    host.child(SolEvent::Reply { usage: SolUsage { input: 500, ..SMALL }, calls_tools: true });
    assert!(host.sol.child_step(CHILD, Lang::En).stop.is_some());
    assert_eq!(host.child_ends().line("budget", "Input tokens"), "1100 / 1000");
    assert_eq!(host.restart().line("budget", "Input tokens"), "1100 / 1000");
    assert!(host.begin_step().stop.is_some());
}

#[test]
fn a_looping_child_is_stopped_and_its_parent_told_but_not_stopped() {
    let mut host = Host::new();
    host.asks(CHANGE).does(read("a.js"));
    let stopped = (0..20).find_map(|n| {
        let step = host.sol.child_step(CHILD, Lang::En);
        for notice in step.notices {
            host.child(SolEvent::Notice { text: notice.text });
        }
        host.child_does(bash("ls", "a.js"));
        step.stop.and(step.for_parent).map(|notice| (n, notice.text))
    });
    let (calls, told) = stopped.unwrap();
    assert_eq!(calls, 8);
    assert!(told.contains(CHILD) && told.contains("repeated 8 times"));
    assert_eq!(host.child_ends().begin_step().stop, None);
}

#[test]
fn a_parent_that_waits_for_its_child_is_sent_back_only_afterwards() {
    let mut host = Host::new();
    host.asks(CHANGE).does(read("a.js")).child_does(edit("b.js"));
    assert!(!host.tries_to_finish());
    assert!(host.child_ends().log(SolEvent::TurnStarted).tries_to_finish());
}
