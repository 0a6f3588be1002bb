//! What a confined command is launched with, and when a probe is believed.

use tiller_workspace::*;

fn confinement(means: ConfineMeans, writes: WorkspaceWrites) -> Confinement {
    let [root, temp, caches, run, stage] =
        ["", "/t", "/c", "-run", "-stage"].map(|end| format!("/home/a/s{end}"));
    let folders = ScratchFolders { root, temp, caches, run, stage };
    Confinement {
        means,
        workspace: "/run/media/a/my disk".into(),
        connected: false,
        writes,
        folders,
        cover: None,
        stand_in: None,
    }
}

/// The table that is read back, and the one that must succeed.
fn tables(writes: WorkspaceWrites) -> [String; 2] {
    let machine = Machine {
        uid: 1000,
        env: vec![("HOME".into(), "/home/a".into())],
        mounts: "1 0 8:1 / / rw,relatime - ext4 a rw\n\
                 2 1 8:2 / /run/media/a/my\\040disk rw,nosuid,nodev,relatime - ext4 b rw\n\
                 3 1 8:3 / /snap/a ro - squashfs c ro\n\
                 4 1 8:4 / /var/lib/unreachable rw - overlay d rw\n\
                 5 1 0:4 mnt:[1] /run/snapd/ns/a.mnt rw - nsfs nsfs rw\n\
                 6 1 8:6 / /mnt/hidden rw - ext4 e rw\n\
                 7 6 8:7 / /mnt/hidden/too rw - ext4 f rw\n\
                 8 1 8:8 / /mnt rw - ext4 g rw\n\
                 9 8 8:9 / /mnt/shown rw - ext4 h rw\n"
            .into(),
        sockets: "0: 2 0 10000 1 1 7 /var/lib/my db.sock\n0: 2 0 10000 1 1 8 @abstract\n".into(),
        ..Machine::default()
    };
    let confinement = confinement(ConfineMeans::Namespaces, writes);
    let paths =
        confinement.paths_of_interest("ls", &machine).into_iter().filter(|it| !it.contains("unreach"));
    let kind = |path: &str| if path.ends_with(".sock") { PathKind::Channel } else { PathKind::Folder };
    let found: Vec<_> = paths
        .map(|path| FoundPath { real: path.clone(), kind: kind(&path), path, bytes: 0.0, modified: 0.0 })
        .collect();
    let tables = confinement.launch("ls", &machine, &found).mount_tables;
    <[_; 2]>::try_from(tables).unwrap().map(|(_, table)| table)
}

#[test]
fn a_mount_may_have_gone_unless_it_hid_another() {
    let [_, required] = tables(WorkspaceWrites::Refused);
    let remounts = required.lines().filter(|line| line.contains("remount,"));
    assert_eq!(remounts.filter_map(|line| line.split(' ').nth(1)).collect::<Vec<_>>(), ["/.", "/mnt"]);
}

#[test]
fn each_writable_mount_is_made_read_only_and_each_socket_covered() {
    let table = tables(WorkspaceWrites::Refused).concat();
    for line in [
        "remounted /. none remount,bind,ro 0 0",
        "remounted /mnt none remount,bind,ro 0 0",
        "remounted /mnt/shown none remount,bind,ro 0 0",
        r"remounted /run/media/a/my\040disk none remount,bind,ro,nosuid,nodev 0 0",
        r"/run/media/a/my\040disk /home/a/s-stage/run/media/a/my\040disk none rbind,nofail,X-mount.mkdir 0 0",
        r"/dev/null /var/lib/my\040db.sock none bind 0 0",
        "/dev/null /home/a/.docker/run/docker.sock none bind 0 0",
    ] {
        assert!(table.lines().any(|it| it == line), "{line} in\n{table}");
    }
    assert!(
        !table.contains("snap") && !table.contains("unreachable") && !table.contains("hidden"),
        "{table}"
    );
}

#[test]
fn a_copy_of_the_project_does_not_share_cargos_target_folder() {
    let confinement = confinement(ConfineMeans::HostSandbox, WorkspaceWrites::Discarded);
    let shares = |command, directory: &str| {
        let launch =
            confinement.launch(command, &Machine { directory: directory.into(), ..Machine::default() }, &[]);
        launch.env.iter().any(|(name, _)| name == "CARGO_TARGET_DIR")
    };
    assert!(shares("cargo test > $TMPDIR/log", &confinement.workspace));
    assert!(!shares("cd $TMPDIR/copy && cargo test", &confinement.workspace));
    assert!(!shares("cargo test", "/home/a/s/t/copy"));
}

#[test]
fn a_workspace_whose_writes_are_kept_stays_writable() {
    let table = tables(WorkspaceWrites::Kept).concat();
    assert!(table.starts_with(r"/run/media/a/my\040disk /run/media/a/my\040disk none rbind"), "{table}");
    assert!(!table.contains(r"disk none remount"), "{table}");
    let profile =
        |writes| confinement(ConfineMeans::Seatbelt, writes).launch("ls", &Machine::default(), &[]).line;
    assert!(profile(WorkspaceWrites::Kept).contains("my disk"));
    assert!(!profile(WorkspaceWrites::Discarded).contains("my disk"));
}

#[test]
fn a_probe_is_believed_only_if_it_ran_and_reached_nothing() {
    let good = ProbeFindings {
        output: "finished".into(),
        wrote_scratch: true,
        content_changed: false,
        mode_changed: false,
    };
    let holds = |findings: ProbeFindings| {
        [ConfineMeans::Namespaces, ConfineMeans::HostSandbox].map(|means| findings.holds(means, false))
    };
    assert_eq!(holds(good.clone()), [true, true]);
    assert_eq!(holds(ProbeFindings { output: String::new(), ..good.clone() }), [false, false]);
    assert_eq!(holds(ProbeFindings { wrote_scratch: false, ..good.clone() }), [false, false]);
    assert_eq!(holds(ProbeFindings { content_changed: true, ..good.clone() }), [false, false]);
    assert_eq!(holds(ProbeFindings { mode_changed: true, ..good.clone() }), [false, true]);
    assert_eq!(holds(ProbeFindings { output: "reached port\nfinished".into(), ..good }), [false, true]);
    assert_eq!(ConfineMeans::of_platform("win32"), []);
}
