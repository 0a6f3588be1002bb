//! How a command and an installer's files are led to a copy at another path.

use tiller_workspace::*;

fn way() -> CopyMove {
    CopyMove {
        from: vec!["/home/a/my shop".into()],
        to: "/d/it's/my shop".into(),
        user_home: "/home/a".into(),
    }
}

fn moved(command: &str) -> String {
    match way().command(command, false) {
        MovedCommand::Moved { line, .. } => line,
        MovedCommand::Refused { why } => format!("{why:?}"),
    }
}

#[test]
fn a_command_names_the_copy_however_it_quoted_the_workspace() {
    let cases = [
        ("cd '/home/a/my shop/x' && make", r"cd '/d/it'\''s/my shop/x' && make"),
        (r#"cd "$HOME/my shop""#, r#"cd "/d/it's/my shop""#),
        (r"cc -I/home/a/my\ shop ~/my\ shop/a.c", r"cc -I/d/it\'s/my\ shop /d/it\'s/my\ shop/a.c"),
        ("ls '/home/a/my shop2' '/old/home/a/my shop'", "ls '/home/a/my shop2' '/old/home/a/my shop'"),
        (r#"cd "$HOME"/'my shop'"#, r#"LoadsOriginal { through: "$HOME/my shop" }"#),
        ("CARGO_TARGET_DIR=/tmp/t cargo test", r#"LoadsOriginal { through: "CARGO_TARGET_DIR" }"#),
        ("poetry run pytest", r#"LoadsOriginal { through: "poetry run" }"#),
    ];
    for (command, expected) in cases {
        assert_eq!(moved(command), expected);
    }
}

#[test]
fn an_installers_files_name_the_copy() {
    assert_eq!(way().text("M = {'a': '/home/a/my shop/a'}"), "M = {'a': '/d/it's/my shop/a'}");
    let plain =
        CopyMove { from: vec!["/shop".into()], to: "/my home/shop".into(), user_home: "/home/a".into() };
    assert_eq!(plain.text("export VIRTUAL_ENV=/shop/.venv"), r"export VIRTUAL_ENV=/my\ home/shop/.venv");
    assert_eq!(
        plain.text("#!/shop/.venv/bin/python3\nmain()"),
        "#!/bin/sh\n'''exec' \"/my home/shop/.venv/bin/python3\" \"$0\" \"$@\"\n' '''\nmain()"
    );
}

#[test]
fn a_full_disk_is_told_from_other_errors() {
    assert_eq!(
        CopyFailure::of_error("cp: error writing 'a': No space left on device"),
        CopyFailure::DiskFull
    );
    assert_eq!(CopyFailure::of_error("git:\n bad"), CopyFailure::Other { message: "git: bad".into() });
}
