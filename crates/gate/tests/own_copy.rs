//! A trial's calls.

use tiller_gate::*;
use tiller_workspace::CopyMove;

fn request(tool: &str, input: Option<&str>, stays_in_copy: Option<bool>, allowed: bool) -> GateRequest {
    let paths = CopyMove {
        from: vec!["/home/me/shop".into()],
        to: "/trials/shop".into(),
        user_home: "/home/me".into(),
    };
    GateRequest {
        call: GateCall {
            tool: tool.into(),
            input: input.map(Into::into),
            stays_in_copy,
            ..GateCall::default()
        },
        restrictions: vec![
            GateRestriction::OwnCopy { paths, may_run_unconfined: allowed },
            GateRestriction::ConfirmRisky,
        ],
        ..GateRequest::default()
    }
}

#[test]
fn only_what_stays_in_the_copy_runs_unasked() {
    for (tool, input, stays, allowed, expected) in [
        ("write", None, Some(true), false, "allow"),
        ("write", None, Some(false), true, "deny"),
        ("str_replace_editor", Some("view"), Some(false), false, "allow"),
        ("bash", Some("rm a.txt && npm test"), Some(true), false, "allow"),
        ("bash", Some("cat /home/me/shop/a.txt"), Some(true), false, "allow"),
        ("bash", Some("cd ~/shop && npm test"), Some(true), true, "deny"),
        ("bash", Some("touch \"$HOME\"/shop/a.txt"), None, true, "deny"),
        ("bash", Some("touch /home/me/shopping"), Some(true), false, "allow"),
        ("bash", Some("git push"), Some(true), true, "ask"),
        ("bash", Some("ls"), None, false, "allow"),
        ("bash", Some("npm test"), None, false, "ask"),
        ("bash", Some("npm test"), None, true, "allow"),
        ("mcp__files__save", None, None, false, "ask"),
        ("job_kill", None, None, false, "allow"),
    ] {
        let verdict = match judge(&request(tool, input, stays, allowed)) {
            GateVerdict::Allow => "allow",
            GateVerdict::Ask => "ask",
            GateVerdict::Deny { .. } => "deny",
        };
        assert_eq!(verdict, expected, "{tool} {input:?}");
    }
}

#[test]
fn only_a_check_has_its_python_path_altered() {
    let line = |command| match how_to_run(&request("bash", Some(command), Some(true), false)) {
        GateRun::InCopy { line } => line,
        other => panic!("{other:?}"),
    };
    assert_eq!(line("PYTHONPATH=src pytest"), "PYTHONPATH=\"$TILLER_PYTHON_GUARD\":src pytest");
    for kept in ["echo PYTHONPATH=src >> Makefile && pytest", "grep PYTHONPATH= Makefile"] {
        assert_eq!(line(kept), kept);
    }
}
