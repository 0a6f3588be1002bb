//! What is stored in the log, by this release and by earlier ones.

use super::*;

/// A subagent changed a file and passed the tests, as release 0.1.0 recorded it.
const CHILDREN_V1: &str = r#"{"v":1,"kind":"children","tokens":{"input":300,"cached":0,"output":30},"childCalls":2,
"ownEvents":1,"work":{"evidence":{"clock":2,"changedAt":1,"codeChangedAt":1,"forgottenScriptAt":0,"browsedAt":0,
"files":["a.js"],"moreFiles":false,"commands":[],"runs":[{"step":{"command":"node --test","directory":"",
"deed":{"check":{"runner":"node","kind":"test","ecosystem":"js","via":"runner","scope":{"directory":"","targets":[],
"filters":[],"extras":[]},"hollow":null}},"trusted":true,"showedTests":true,"starts":[3763199607,3414217219],
"spelling":3414217219},"result":"passed","started":2,"ended":2}],"forgottenFailureAt":0,"jobs":[],"refusals":[],
"provider":null,"shellDirectory":""},"activity":"checking","visited":["inspect","implement","review","verify"]}}"#;

/// A call with every field, as version 2 writes it.
const CALL_V2: &str = r#"{"v":2,"kind":"call","id":"c1",
"disk":{"snapshot":{"kind":"taken","id":"s2"},"files":["a.js"],"more":true,"products":["dist/"]},
"runs":[{"command":"npm test","directory":"web","starts":[1,2],"spelling":3,
"check":{"runner":"package script","kind":"test","ecosystem":"js","via":"script","directory":"web","targets":["a"],
"filters":["-t=a"],"extras":["--coverage"]},"trueKind":"browser",
"standsFor":{"runner":"playwright","kind":"browser","ecosystem":"js","via":"runner"},
"selection":{"names":["a"],"excluded":["b"],"packages":["c"],"unknown":true},"result":"failed","ranOn":{"snapshot":"s1"},
"failures":{"tests":[["a.test.js","adds"]],"complete":true,"ranTests":true,"stoppedEarly":true,"digest":4},"job":"bash-1","followed":true,"began":6}],
"outside":[{"path":"/other/a.js","ignoredFolder":null}],"browsed":true,"refused":{"what":"rm a","edits":true},
"allowed":["git push"],"start":{"directory":"web","asked":true},"planned":{"line":5,"succeeded":false}}"#;

fn record(json: &str) -> SolEvent {
    SolEvent::Record { json: json.into() }
}

#[test]
fn every_kind_of_version_2_record_is_written_as_it_was_read() {
    for json in [
        CALL_V2,
        r#"{"v":2,"kind":"mode","mode":"review","on":true}"#,
        r#"{"v":2,"kind":"switch","on":false}"#,
        r#"{"v":2,"kind":"ruling","ruling":"riskConfirmed"}"#,
        r#"{"v":2,"kind":"reset"}"#,
        r#"{"v":2,"kind":"waited"}"#,
        r#"{"v":2,"kind":"tuned","own":{"reasoningEffort":"max","maxTokens":null},"displaced":"low"}"#,
        r#"{"v":2,"kind":"children","tokens":{"input":3,"cached":0,"output":1,"estimated":true}}"#,
        r#"{"v":2,"kind":"restore","restore":{"previewed":{"key":"ab12"}}}"#,
        r#"{"v":2,"kind":"restore","restore":{"restored":{"written":{"id":"r1","snapshot":{"kind":"taken","id":"s1"},"files":["a.js"],"count":2},"whole":true}}}"#,
        r#"{"v":2,"kind":"children","tokens":{"input":3,"cached":2,"output":1}}"#,
        r#"{"v":2,"kind":"look","disk":{"snapshot":{"kind":"failed","why":{"kind":"noGit"}}},"byModel":false}"#,
        r#"{"v":2,"kind":"trial","purpose":"proof","from":"s1","snapshot":"s2","finding":{"kind":"proven","tests":["a"],"byMissingName":true}}"#,
        r#"{"v":2,"kind":"trial","purpose":"originalTests","from":"s1","snapshot":"s2","finding":{"kind":"unknown","why":{"kind":"copy","failure":{"kind":"diskFull"}}}}"#,
        r#"{"v":2,"kind":"passed","snapshot":"s1"}"#,
        r#"{"v":2,"kind":"accepted","keys":[1,4294967295]}"#,
    ] {
        let written = SolRecord::read(json).unwrap_or_else(|| panic!("{json}")).json();
        let value = |json: &str| serde_json::from_str::<Value>(json).unwrap();
        assert_eq!(value(&written), value(json));
    }
}

#[test]
fn a_mode_of_version_1_does_not_turn_sol_on() {
    let old = SolRecord::read(r#"{"v":1,"kind":"mode","mode":"review"}"#).unwrap();
    assert_eq!(old.switch(), None);
}

#[test]
fn a_subagents_work_of_version_1_stays_open_until_the_whole_suite_passes() {
    let mut host = Host::new();
    host.asks(CHANGE).begin_step();
    host.log(record(CHILDREN_V1)).restart();
    assert_eq!(host.line("budget", "Input tokens"), "300");
    assert_eq!(host.is("INCOMPLETE").says("node --test (test): passed, stale").changed(), ["a.js"]);
    host.does(bash("node --test a.test.js", "ℹ pass 1")).is("INCOMPLETE");
    host.does(bash("node --test", "ℹ pass 2")).is("PASS").restart().is("PASS");
}

#[test]
fn calls_that_were_logged_without_records_keep_their_checks_and_never_pass() {
    for (calls, verdict, listed) in [
        (vec![read("a.js")], "UNCHANGED", "Checks: none"),
        (vec![edit("a.js"), failing()], "FAIL", "npm test (test): failed"),
        (vec![edit("a.js"), passing()], "INCOMPLETE", "npm test (test): "),
    ] {
        let mut host = Host::new();
        host.asks(CHANGE).begin_step();
        calls.iter().for_each(|call| _ = host.log(SolEvent::Called(call.logged("old"))));
        host.restart().is(verdict).says(listed);
    }
}
