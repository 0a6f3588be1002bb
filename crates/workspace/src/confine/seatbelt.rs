//! Sealing on macOS. Seatbelt cannot tell a test's own loopback server from a service, so it denies both.

use super::{Confinement, RUN_COMMAND, quoted};

const FILES: &str = r#"(version 1) (allow default) (deny file-write*) (deny user-preference-write)
(allow file-write-data (literal "/dev/null" "/dev/zero" "/dev/tty" "/dev/dtracehelper") (subpath "/dev/fd"))"#;
const APART: &str = "(deny network*) (deny signal) (allow signal (target same-sandbox)) (deny appleevent-send) \
                     (deny lsopen) (deny job-creation)";

pub fn line(confinement: &Confinement) -> String {
    let subpath =
        |folder: &str| format!(r#" (subpath "{}")"#, folder.replace('\\', r"\\").replace('"', "\\\""));
    let writable: String = confinement.writable().map(subpath).collect();
    let apart = if confinement.connected { "" } else { APART };
    let profile = format!("{FILES} (allow file-write*{writable}) {apart}");
    format!(r#"{RUN_COMMAND}exec sandbox-exec -p {} bash -c "$1""#, quoted(&profile))
}
