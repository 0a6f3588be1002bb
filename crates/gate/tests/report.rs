//! What the model and Sol are told of a confined command's end.

use serde_json::json;
use tiller_gate::*;

/// `more` is laid over a sealed script that has ended.
fn after(command: &str, failed: bool, stdout: &str, more: serde_json::Value) -> RunReport {
    let mut ended = json!({
        "command": command, "directory": "/p", "escalates": false, "hasEnded": true, "discarded": [],
        "throughTmp": [], "writesNothing": false, "foreign": false, "knowsTmp": true, "delegated": false,
        "end": {"failed": failed, "stdout": stdout, "stderr": more.get("stderr").unwrap_or(&json!(""))},
        "confinement": {
            "means": "namespaces", "workspace": "/p", "connected": more.get("connected").is_some(),
            "writes": "discarded", "folders": {"root": "/s", "temp": "/s/t", "caches": "", "run": "", "stage": ""},
        },
    });
    ended.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    report_run(&serde_json::from_value(ended).unwrap())
}

fn told(command: &str, failed: bool, stdout: &str, more: serde_json::Value) -> &'static str {
    let RunReport { stopped, note, .. } = after(command, failed, stdout, more);
    match (stopped, note) {
        (false, None) => "nothing",
        (false, Some(_)) => "remark",
        (true, Some(note)) if note.contains("may be a real fault") => "perhaps",
        (true, Some(_)) => "stopped",
        (true, None) => "untold",
    }
}

#[test]
fn a_real_failure_is_not_put_down_to_confinement() {
    for (command, failed, stdout, expected) in [
        ("sh gen.sh", true, "Error: connect ECONNREFUSED 127.0.0.1:5432", "stopped"),
        ("pytest", true, "OSError: [Errno 30] Read-only file system: 'a'\n1 failed in 0.1s", "perhaps"),
        ("node a.js | tail", false, "Error: connect ECONNREFUSED 127.0.0.1:5432", "perhaps"),
        ("pytest", true, "assert 4 == 5\n1 failed in 0.1s", "nothing"),
        ("pytest", true, "PytestCacheWarning: Read-only file system\n1 failed in 0.1s", "nothing"),
        ("npm run build", true, "✘ [ERROR] Could not resolve \"./sum\"", "nothing"),
        ("npm test", true, "ok 1 - retries on connection refused\nnot ok 2 - adds\n# fail 1", "nothing"),
        ("python3 summarise.py app.log", false, "12 connection refused", "remark"),
        ("pytest", false, "retrying: connection refused\n3 passed in 0.1s", "nothing"),
        ("pytest", false, "SKIPPED: connection refused\n3 passed, 2 skipped in 0.1s", "perhaps"),
        ("pytest", false, "3 passed, 2 skipped in 0.1s", "remark"),
        ("npx jest", false, "Tests: 5 passed, 0 skipped, 5 total", "nothing"),
        ("curl -s a | python3 -m json.tool", true, "Expecting value: line 1", "remark"),
        ("sqlite3 d.db .tables", true, "Error: unable to open database file", "stopped"),
        ("git ls-remote", true, "Bad owner or permissions on /etc/ssh/ssh_config.d/a.conf", "stopped"),
        ("cat a", true, "cat: a: Permission denied", "nothing"),
    ] {
        assert_eq!(told(command, failed, stdout, json!({})), expected, "{command}: {stdout}");
    }
    assert_eq!(told("cat a", true, "cat: a: Permission denied", json!({"foreign": true})), "stopped");
    assert_eq!(told("grep -r E .", false, "a.c: /* EROFS */", json!({"connected": true})), "nothing");
    assert_eq!(told("curl a", true, "curl: (7) Failed to connect", json!({"connected": true})), "nothing");
}

#[test]
fn a_pass_does_not_excuse_a_refused_write() {
    let (line, old) = ("pytest > /tmp/d/log; tail /tmp/d/log", "3 passed in 0.1s");
    let refused = "bash: line 1: /tmp/d/log: Read-only file system";
    assert_eq!(told(line, false, old, json!({"stderr": refused})), "stopped");
    assert_eq!(told(line, false, &format!("{refused}\n{old}"), json!({})), "stopped");
    assert_eq!(told(line, false, old, json!({"earlierSign": "refused"})), "stopped");
    assert_eq!(told("pytest", false, old, json!({"earlierSign": "mentioned"})), "nothing");
}

#[test]
fn a_result_counts_unless_it_rests_on_discarded_work() {
    let stops = |command, path: &str, is_new: bool| {
        after(command, false, "", json!({"discarded": [{"path": path, "isNew": is_new}]})).stopped
    };
    let with_script = "sh gen.sh && npm test";
    for path in ["sum.mjs", "conftest.py", "migrations", "src/build/a.js", "test.json", "fixtures/report.xml"]
    {
        assert!(stops(with_script, path, true) && stops("npm test", path, false), "{path}");
        assert!(!stops("git status && npm test", path, true), "{path}");
    }
    let products = ".git/index .eslintcache junit.xml coverage.xml .phpunit.result.cache .hypothesis dist \
                    src/a/__pycache__";
    for path in products.split(' ') {
        assert!(!stops(with_script, path, true) && !stops(with_script, path, false), "{path}");
    }
    assert!(!stops("cargo run", "Cargo.lock", true) && stops(with_script, ".git/HEAD", false));
}

#[test]
fn the_note_says_what_will_work() {
    let note = |command, failed, stdout, more| after(command, failed, stdout, more).note.unwrap_or_default();
    let refused = "Read-only file system";
    assert!(note("./a", true, refused, json!({})).contains("even where approval prompts are disabled"));
    assert!(note("./a", true, refused, json!({"writesNothing": true})).contains("can write nowhere"));
    assert!(note("./target/debug/a", false, "", json!({})).contains("Use cargo run"));
    let built = || json!({"discarded": [{"path": "target", "isNew": true}]});
    assert!(note("cargo build", false, "", built()).contains("build and run in one command"));
    assert_eq!(note("cargo build && ./target/debug/a", false, "", built()), "");

    let RunReport { note, key, .. } = after("sh /tmp/a.sh", true, refused, json!({"throughTmp": ["a.sh"]}));
    assert!(note.unwrap().contains("$TMPDIR in place of /tmp for a.sh"));
    let repeats = |command, directory| run_key(command, directory, Some("/s/t")) == key;
    assert!(repeats("sh \"${TMPDIR}/a.sh\"", "/p") && repeats("sh /s/t/a.sh", "/p"));
    assert!(!repeats("sh /tmp/a.sh", "/p") && !repeats("sh $TMPDIR/a.sh", "/p/other"));
}
