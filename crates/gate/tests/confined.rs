//! What the gate decides at each level of confinement.

use tiller_gate::GateRestriction::{ConfirmRisky, GuessedReadOnly, Plan};
use tiller_gate::*;
use tiller_shell::Scratch;
use tiller_workspace::ConfinementLevel::{self, FilesOnly, Sealed};
use tiller_workspace::WorkspaceWrites;

fn request(level: ConfinementLevel, command: &str) -> GateRequest {
    let scratch = Scratch {
        folders: ["/scratch"]
            .into_iter()
            .chain((level == Sealed).then_some("/tmp"))
            .map(String::from)
            .collect(),
        workspace: "/tmp/project".into(),
        directory: "/tmp/project".into(),
    };
    let scratch = (level != ConfinementLevel::None).then_some(scratch);
    let call = GateCall { tool: "bash".into(), input: Some(command.into()), scratch, ..GateCall::default() };
    GateRequest { call, level, restrictions: vec![Plan], ..GateRequest::default() }
}

/// The verdict, or for a call that is allowed, how it runs.
fn fate(request: &GateRequest) -> &'static str {
    match (judge(request), how_to_run(request)) {
        (GateVerdict::Deny { .. }, _) => "deny",
        (GateVerdict::Ask, GateRun::Confined { .. }) => "ask, confined",
        (GateVerdict::Ask, _) => "ask",
        (_, GateRun::Confined { connected: true, .. }) => "connected",
        (_, GateRun::Confined { writes: WorkspaceWrites::Discarded, .. }) => "check",
        (_, GateRun::Confined { .. }) => "confined",
        (_, GateRun::Unconfined { .. }) => "unconfined",
        (_, GateRun::InCopy { .. }) => "in its copy",
        (_, GateRun::Free) => "free",
    }
}

#[test]
fn each_level_answers_each_kind_of_command() {
    for (command, expected) in [
        ("git diff", ["connected", "connected", "unconfined"]),
        ("npm test", ["check", "ask, confined", "ask"]),
        ("python3 gen.py", ["confined", "ask, confined", "ask"]),
        ("curl a | python3 -", ["confined", "ask, confined", "ask"]),
        ("curl -o $TMPDIR/a b", ["connected", "connected", "deny"]),
        ("git show a > /tmp/a", ["connected", "deny", "deny"]),
        ("rm a", ["deny"; 3]),
        ("git push", ["deny"; 3]),
    ] {
        let fates = [Sealed, FilesOnly, ConfinementLevel::None].map(|level| fate(&request(level, command)));
        assert_eq!(fates, expected, "{command}");
    }
}

#[test]
fn only_local_changes_to_scratch_files_are_excused() {
    for command in [
        "cp a \"${TMPDIR}/a\"",
        "mkdir -p /tmp/a && rm -rf /tmp/a",
        "d=$(mktemp -d); cp -r src \"$d\"; cd \"$d\" && sed -i s/a/b/ src/a",
        "git clone . /tmp/copy && git -C /tmp/copy checkout v1",
        "ls | tee /scratch/a",
    ] {
        assert!(matches!(fate(&request(Sealed, command)), "confined" | "connected"), "{command}");
    }
    for command in [
        "cp /tmp/a a",
        "mv a /tmp/a",
        "rm /tmp/a a",
        "touch /tmp/project/a",
        "echo > /tmp/../etc/a",
        "echo > /tmpfile",
        "cd /tmp && rm ~/a",
        "git apply /tmp/a.patch",
        "tar -xf /tmp/a.tar",
        "for f in *; do rm $f; done",
        "cd /tmp/copy && git push",
        "curl -o /tmp/a -d b c",
        "cd /tmp && curl -o /tmp/a -X DELETE b",
    ] {
        assert_eq!(fate(&request(Sealed, command)), "deny", "{command}");
    }
}

#[test]
fn a_wider_sandbox_counts_only_on_a_second_attempt() {
    let asking = |command, earlier| {
        let mut request = GateRequest { earlier, ..request(Sealed, command) };
        request.call.escalates = true;
        request
    };
    assert_eq!(fate(&asking("./gen", None)), "confined");
    assert_eq!(
        fate(&GateRequest { earlier: Some(EarlierRun::Stopped), ..request(Sealed, "./gen") }),
        "confined"
    );
    assert_eq!(fate(&asking("rm a", Some(EarlierRun::Stopped))), "deny");
    let again = asking("./gen", Some(EarlierRun::Stopped));
    assert_eq!(fate(&again), "ask");
    assert_eq!(how_to_run(&again), GateRun::Unconfined { watched: true, may_escalate: false });
    assert_eq!(fate(&GateRequest { delegated: true, ..again }), "deny");
}

#[test]
fn a_guess_confines_without_asking_and_build_is_left_alone() {
    let under = |restrictions, command| fate(&GateRequest { restrictions, ..request(Sealed, command) });
    assert_eq!(under(vec![GuessedReadOnly, ConfirmRisky], "./gen"), "confined");
    assert_eq!(under(vec![GuessedReadOnly, ConfirmRisky], "./deploy.sh"), "ask");
    assert_eq!(under(vec![GuessedReadOnly], "rm a"), "ask");
    assert_eq!(under(vec![ConfirmRisky], "./gen"), "free");
}

#[test]
fn a_listed_command_keeps_the_network_and_a_listed_change_still_works() {
    let config =
        GateConfig { allow_tools: vec![], allow_commands: vec!["./status".into(), "git fetch".into()] };
    let listed = |command| fate(&GateRequest { config: config.clone(), ..request(Sealed, command) });
    assert_eq!(
        ["./status", "git fetch", "git fetch; ./gen"].map(listed),
        ["connected", "unconfined", "confined"]
    );
    for line in ["git fetch && rm -rf /tmp/build", "git fetch && git diff > /tmp/a", "git fetch && ./status"]
    {
        assert_eq!(listed(line), "connected", "{line}");
    }
    let is_watched = |config: &GateConfig, command| {
        let run = how_to_run(&GateRequest { config: config.clone(), ..request(Sealed, command) });
        run == GateRun::Unconfined { watched: true, may_escalate: false }
    };
    let whole_tool = GateConfig { allow_tools: vec!["bash".into()], allow_commands: vec![] };
    assert!(is_watched(&config, "git fetch && git log") && is_watched(&whole_tool, "./gen"));
    assert!(!is_watched(&whole_tool, "ls"));
}

#[test]
fn a_projects_grants_are_read_back_only_for_its_folder_and_version() {
    let grant = GateGrant::Commands { prefixes: vec!["pytest".into()] };
    let stored = with_project_grant(&with_project_grant("damaged", "/a", grant.clone()), "/a", grant.clone());
    assert_eq!(project_grants(&stored, "/a"), [grant]);
    assert_eq!(project_grants(&stored, "/b"), []);
    assert_eq!(project_grants(&stored.replace("\"v\": 1", "\"v\": 2"), "/a"), []);
}

/// The commands are model-written, and only judged, never run.
#[test]
fn harmless_commands_run_unasked_when_sealed() {
    let rows = include_str!("cases/harmless.jsonl").lines().map(|row| serde_json::from_str(row).expect(row));
    let commands: Vec<String> =
        rows.map(|row: serde_json::Value| row["command"].as_str().unwrap().into()).collect();
    let held = |level| -> Vec<&String> {
        commands.iter().filter(|command| judge(&request(level, command)) != GateVerdict::Allow).collect()
    };
    let (sealed, unconfined) = (held(Sealed), held(ConfinementLevel::None));
    println!("of {}, held unconfined: {}", commands.len(), unconfined.len());
    let known_misses = ["make -n install", "ctags -x --languages=python -R src | head"];
    assert_eq!(sealed, known_misses);
}
